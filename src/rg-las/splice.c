#include "splice.h"

#include <math.h>

#include "base/memory.h"
#include "digits.h"
#include "number/number.h"

enum { VALUE_WIDTH = 12, WRAPPED_WIDTH = 78 }; // the standard allows 80, with CR and LF

// New text, in place of the header's from `start` up to `end`.
typedef struct {
    size_t start, end;
    Buffer text;
} Edit;

static Edit null_edit(const Las *las)
{
    Edit edit = {las->well_end, las->well_end};
    if (las->null_text)
        return edit;
    if (las->blank_null_end) {
        edit.start = las->blank_null_start;
        edit.end = las->blank_null_end;
    } else if (!las->well_end) {
        edit.start = edit.end = las->log->start;
        buffer_printf(&edit.text, "~Well%s", las->newline);
    }
    buffer_printf(&edit.text, " NULL .  %s : NULL VALUE%s", SHOWN_NUMBER(CUSTOMARY_NULL),
                  las->newline);
    return edit;
}

static Edit definitions_edit(const Las *las, const NewCurve *curves, size_t count)
{
    Edit edit = {las->log->end, las->log->end};
    for (size_t i = 0; i < count; i++) {
        new_curve_put_definition(&edit.text, &curves[i]);
        buffer_printf(&edit.text, "%s%s", las->version >= 3 ? " {F}" : "", las->newline);
    }
    return edit;
}

static bool ends_with_word(Text text, Text word)
{
    text = text_trim(text);
    if (text.length <= word.length || !is_blank(text.bytes[text.length - word.length - 1]))
        return false;
    return text_equal(text_after(text, text.length - word.length), word);
}

// If the ~A line names the columns, the new ones are named there too.
static Edit titles_edit(const Las *las, const NewCurve *curves, size_t count)
{
    Text header = buffer_text(&las->header);
    while (header.length && is_break(header.bytes[header.length - 1]))
        header.length--;
    Edit edit = {header.length, header.length};
    const char *last = las->log->curves[las->log->count - 1].mnemonic;
    if (las->wrapped || !ends_with_word(header, text_of(last)))
        return edit;
    for (size_t i = 0; i < count; i++)
        buffer_printf(&edit.text, " %*s", VALUE_WIDTH, curves[i].name);
    return edit;
}

void splice_header(Buffer *out, const Las *las, const NewCurve *curves, size_t count)
{
    Edit null = null_edit(las), definitions = definitions_edit(las, curves, count);
    bool null_is_first = null.start < definitions.start;
    Edit edits[] = {null_is_first ? null : definitions, null_is_first ? definitions : null,
                    titles_edit(las, curves, count)};
    Text header = buffer_text(&las->header);
    size_t done = 0;
    for (Edit *edit = edits; edit < edits + COUNT_OF(edits); edit++) {
        buffer_put(out, text_between(header.bytes + done, header.bytes + edit->start));
        buffer_put(out, buffer_text(&edit->text));
        buffer_free(&edit->text);
        done = edit->end;
    }
    buffer_put(out, text_after(header, done));
}

static Text value_text(const Las *las, double value, int decimals, Buffer *scratch)
{
    if (isnan(value) && las->null_text)
        return text_of(las->null_text);
    scratch->length = 0;
    if (isnan(value))
        buffer_put_number(scratch, CUSTOMARY_NULL);
    else
        buffer_put_decimals(scratch, value, decimals);
    return buffer_text(scratch);
}

void splice_step(Buffer *out, const Las *las, const double *values, size_t count, int decimals,
                 Buffer *scratch)
{
    Text lines = {las->record.bytes, las->record.length - las->ending};
    size_t line_width = lines.length - las->last_line;
    size_t least_width = las->delimiter == ' ' ? VALUE_WIDTH : 0;
    // A step that shares its line with the depth is not wrapped, whatever the header says.
    bool may_wrap = las->wrapped && !las->shares_depth_line;
    buffer_put(out, lines);
    for (size_t i = 0; i < count; i++) {
        Text value = value_text(las, values[i], decimals, scratch);
        size_t width = 1 + larger(value.length, least_width);
        bool follows_depth = i == 0 && las->log->count == 1; // which has a line to itself
        bool starts_line = may_wrap && (line_width + width > WRAPPED_WIDTH || follows_depth);
        if (starts_line) {
            buffer_puts(out, las->newline);
            line_width = 0;
        }
        line_width += width;
        bool is_delimited = starts_line || (i == 0 && las->ends_with_delimiter);
        if (las->delimiter == ' ' || !is_delimited)
            buffer_put_char(out, las->delimiter);
        put_padding(out, value.length, least_width);
        buffer_put(out, value);
    }
    buffer_put(out, text_after(buffer_text(&las->record), lines.length));
}
