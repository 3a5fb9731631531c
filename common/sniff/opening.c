#include "sniff/opening.h"

#include "base/memory.h"
#include "csv/failure.h"
#include "csv/limits.h"

enum {
    SAMPLE_BYTES = 512 << 10, // the guesses run on one thread, so a wide table gives fewer lines
    FEWEST_LINES = 32,        // but enough to get past titles, header and units
    READ_STEP = 1 << 16,
};

// Whether a stream that has paused has shown enough. Only a row can tell the decimal mark.
static bool shows_enough(const Opening *opening, size_t lines)
{
    if (lines != 1)
        return lines > 1;
    Text line = {opening->read.bytes, opening->text.length};
    if (line.bytes[0] == '#' || text_starts(line, "sep="))
        return false;
    if (opening->options->names)
        return true; // the line is a row
    // It is a header. Commas between its names rule out the decimal comma, and nothing else does.
    if (text_has_any(line, ";|\t"))
        return false;
    return text_has_any(line, ",") || !text_has_any(line, " ");
}

static bool wants_more(const Opening *opening, size_t lines, size_t wanted)
{
    if (lines >= wanted)
        return false;
    return opening->text.length < SAMPLE_BYTES || lines < FEWEST_LINES;
}

// A CR at the very end may be half of a CRLF, for as long as more may follow.
static bool can_step_past(const Buffer *read, size_t at, bool more_may_follow)
{
    if (at >= read->length)
        return false;
    return at + 1 < read->length || read->bytes[at] == '\n' || !more_may_follow;
}

// The lines are cut by content, never by what a read returned, unless the stream is live.
static bool read_lines(Opening *opening, size_t wanted, Error *error)
{
    Buffer *read = &opening->read;
    size_t lines = 0, at = 0;
    read->length = 0;
    opening->text.length = 0;
    while (wants_more(opening, lines, wanted) && at <= LONGEST_RECORD) {
        if (at < read->length)
            at += strcspn(buffer_string(read) + at, "\r\n"); // which stops at a NUL too
        bool paused = at + 1 >= read->length && opening->options->live &&
                      source_is_idle(opening->source, LIVE_PATIENCE);
        bool ended = source_at_end(opening->source);
        if (can_step_past(read, at, !ended && !paused)) {
            bool ends_line = is_break(read->bytes[at]);
            at += text_starts(text_after(buffer_text(read), at), "\r\n") ? 2 : 1;
            if (ends_line) {
                lines++;
                opening->text.length = at;
            }
        } else if (ended || (paused && shows_enough(opening, lines))) {
            break;
        } else if (!source_read(opening->source, read, READ_STEP, error)) {
            return false;
        }
    }
    bool all_seen = source_at_end(opening->source) && at >= read->length;
    if (all_seen && opening->text.length < read->length) {
        *buffer_reserve(read, 1) = '\n'; // for the sample alone: it is not given back
        opening->text.length = read->length + 1;
    }
    opening->text.bytes = buffer_text(read).bytes;
    if (!lines && at > LONGEST_RECORD)
        return fail(error, "%s:%zu: the record is longer than the limit of 16 MiB",
                    opening->source->name, opening->line);
    return true;
}

static bool skip_lines(Opening *opening, size_t count, Error *error)
{
    while (opening->line <= count && !source_at_end(opening->source)) {
        size_t left = count + 1 - opening->line;
        if (!read_lines(opening, smaller(left, SAMPLE_RECORDS), error))
            return false;
        if (!refuse_failure_among(opening->text, error))
            return false;
        opening_pass_over(opening, opening->text.length);
        opening_give_back(opening);
    }
    return true;
}

bool opening_read(Opening *opening, Error *error)
{
    size_t skip = opening->options->skip;
    if (skip != FIND_THE_HEADER && !skip_lines(opening, skip, error))
        return false;
    if (!read_lines(opening, SAMPLE_RECORDS, error))
        return false;
    if (text_starts(opening->text, BYTE_ORDER_MARK))
        opening_pass_over(opening, strlen(BYTE_ORDER_MARK));
    return true;
}

void opening_pass_over(Opening *opening, size_t bytes)
{
    opening->line += text_count_lines((Text){opening->text.bytes, bytes});
    opening->text = text_after(opening->text, bytes);
}

void opening_give_back(Opening *opening)
{
    Text read = buffer_text(&opening->read);
    size_t passed = (size_t)(opening->text.bytes - read.bytes);
    source_unread(opening->source, text_after(read, smaller(passed, read.length)));
}

void opening_free(Opening *opening)
{
    buffer_free(&opening->read);
}
