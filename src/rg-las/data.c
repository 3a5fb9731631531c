#include <math.h>

#include "csv/limits.h"
#include "las.h"
#include "number/number.h"

static inline bool is_delimiter(char c, char delimiter)
{
    return delimiter == ' ' ? is_blank(c) : c == delimiter;
}

// Takes one value off the front of `rest`, without its quotes.
static Text cut_value(Text *rest, char delimiter)
{
    const char *next = rest->bytes, *end = next + rest->length;
    while (next < end && is_blank(*next) && (delimiter == ' ' || *next != delimiter))
        next++;
    const char *start = next, *closing = NULL;
    if (next < end && *next == '"')
        closing = memchr(next + 1, '"', (size_t)(end - next - 1));
    if (closing)
        next = closing;
    while (next < end && !is_delimiter(*next, delimiter))
        next++;
    *rest = text_between(next, end);
    return closing ? text_between(start + 1, closing) : text_trim(text_between(start, next));
}

// Returns how many values the step has with this line's. The record may yet move, hence offsets.
static size_t split_line(Las *las, Text line, char delimiter, size_t count)
{
    Text rest = delimiter == ' ' ? text_trim(line) : line;
    for (;;) {
        Text value = cut_value(&rest, delimiter);
        if (count < las->log->count) {
            las->starts[count] = (size_t)(value.bytes - las->record.bytes);
            las->values[count].length = value.length;
        }
        count++;
        if (!rest.length)
            return count;
        rest = text_after(rest, 1);
    }
}

// Whether the line is values with that mark between them, rather than with decimal commas.
static bool is_delimited_by(const Las *las, Text line, char mark)
{
    size_t count = 0;
    for (Text rest = line; rest.length; count++) {
        Text value = text_trim(text_cut(&rest, mark));
        if (text_has_any(value, " \t") && !text_starts(value, "\""))
            return false;
    }
    if (las->wrapped)
        return mark != ',' || text_has_any(line, ".");
    bool ends_with_gap = line.bytes[line.length - 1] == mark && count + 1 == las->log->count;
    return count == las->log->count || ends_with_gap;
}

// Before 3.0 only blanks are allowed, but spreadsheets write commas or semicolons all the same.
// The first step decides.
static void settle_delimiter(Las *las, Text line)
{
    for (const char *mark = ";,"; *mark; mark++) {
        if (memchr(line.bytes, *mark, line.length) && is_delimited_by(las, line, *mark)) {
            las->delimiter = *mark;
            las->delimiter_is_settled = true;
            return;
        }
    }
}

// A delimiter after the last value of a step, or of a wrapped line, starts no other.
static bool ends_with_spare_delimiter(const Las *las, Text line)
{
    line = text_trim(line);
    if (las->delimiter == ' ' || line.bytes[line.length - 1] != las->delimiter)
        return false;
    return las->value_count == las->log->count + 1 || (las->wrapped && las->version < 3);
}

static bool add_data_line(Las *las, Text line, Error *error)
{
    size_t curves = las->log->count, before = las->value_count;
    if (!las->delimiter_is_settled && !las->rows)
        settle_delimiter(las, text_trim(line));
    las->value_count = split_line(las, line, las->delimiter, before);
    las->ends_with_delimiter = ends_with_spare_delimiter(las, line);
    if (las->ends_with_delimiter)
        las->value_count--;
    if (las->delimiter == '\t' && las->value_count != curves)
        las->value_count = split_line(las, line, ' ', before); // tabs that only line the columns up
    las->shares_depth_line = !before && las->value_count > 1;
    if (las->wrapped && las->shares_depth_line && las->value_count < curves)
        return fail(
            error,
            "%s:%zu: in a wrapped file each step starts with the depth alone on a line, and this line has %zu values\n"
            "A value is missing or spare in the step above.",
            las->name, las->lines.number, las->value_count);
    if (las->value_count == curves || (las->wrapped && las->value_count < curves))
        return true;
    return fail(error,
                "%s:%zu: this depth step has %zu value%s, where %zu curves are defined\n"
                "Look for values that have run together, or a wrong WRAP or DLM line.",
                las->name, las->lines.number, las->value_count, plural(las->value_count), curves);
}

static bool read_step(Las *las, Error *error)
{
    Text line;
    while (las->value_count < las->log->count && lines_next(&las->lines, &line, error)) {
        las->last_line = las->record.length;
        las->ending = las->lines.ending.length;
        buffer_put(&las->record, (Text){line.bytes, line.length + las->ending});
        if (las->record.length > LONGEST_RECORD)
            return fail(error, "%s:%zu: the depth step is longer than the limit of 16 MiB",
                        las->name, las->lines.number);
        line.bytes = las->record.bytes + las->last_line;
        Text content = text_trim(line);
        if (text_starts(content, "~")) {
            if (las_opens_log(las, content))
                las->logs_seen++;
            break;
        }
        if (content.length && content.bytes[0] != '#' && content.bytes[0] != '\x1a' &&
            !add_data_line(las, line, error))
            return false;
    }
    if (las->lines.failed)
        return false;
    if (las->value_count && las->value_count != las->log->count)
        return fail(error,
                    "%s:%zu: the data ends in the middle of a depth step, so the file is cut short",
                    las->name, las->lines.number);
    return true;
}

bool las_next(Las *las, Error *error)
{
    las->record.length = las->value_count = 0;
    las->failed = !read_step(las, error);
    if (las->failed || !las->value_count)
        return false;
    for (size_t i = 0; i < las->value_count; i++)
        las->values[i].bytes = las->record.bytes + las->starts[i];
    double previous = las->rows ? las->depth : NAN;
    if (las_value(las, 0, &las->depth) != VALUE_NUMBER)
        las->depth = NAN;
    las->step = las->depth - previous;
    las->rows++;
    return true;
}

// Headers often give STOP with fewer decimals than the data: three, or five digits in all.
static bool misses_stop(const Las *las)
{
    return fabs(las->depth - las->stop) > 1e-3 * fmax(1, fabs(las->stop) / 100);
}

bool las_finish(Las *las, Buffer *rest, Error *error)
{
    bool ended_whole = las->ending;
    for (Text line; lines_next(&las->lines, &line, error);) {
        if (rest)
            buffer_put(rest, (Text){line.bytes, line.length + las->lines.ending.length});
        if (text_starts(text_trim(line), "~") && las_opens_log(las, text_trim(line)))
            las->logs_seen++;
    }
    if (las->lines.failed)
        return false;
    if (!las->wanted_log && las->logs_seen > 1)
        return fail(error, "%s: it holds %zu logs\nChoose one with --log N.", las->name,
                    las->logs_seen);
    if (!las->rows || las->logs_seen > 1 || !misses_stop(las))
        return true;
    if (!ended_whole)
        return fail(
            error,
            "%s:%zu: the file ends within a line at depth %s, short of its STOP of %s, so it is cut short",
            las->name, las->lines.number, SHOWN_NUMBER(las->depth), SHOWN_NUMBER(las->stop));
    // STOP may lie between two steps. No row is lacking then, if the margin allows for rounding.
    if (fabs(las->depth - las->stop) < 0.9 * fabs(las->step))
        return true;
    context_note(first_file_note(las->notes ? las->notes : &(FileNotes){las->context},
                                 "the data does not end at STOP"),
                 "%s: the data ends at %s, though STOP says %s", las->name,
                 SHOWN_NUMBER(las->depth), SHOWN_NUMBER(las->stop));
    return true;
}
