#include "csv/lines.h"

#include "csv/failure.h"
#include "csv/limits.h"

bool lines_open(LineReader *reader, const char *path, Error *error)
{
    *reader = (LineReader){0};
    return source_open(&reader->source, path, error);
}

static bool read_more(LineReader *reader, Error *error)
{
    enum { STEP = 1 << 16 };
    Buffer *held = &reader->held;
    held->length -= reader->next;
    if (held->length > LONGEST_RECORD)
        return fail(error, "%s:%zu: the line is longer than the limit of 16 MiB",
                    reader->source.name, reader->number + 1);
    if (reader->next)
        memmove(held->bytes, held->bytes + reader->next, held->length);
    reader->next = 0;
    return source_read(&reader->source, held, STEP, error);
}

static bool read_line(LineReader *reader, Text *line, Error *error)
{
    for (size_t searched = 0;;) {
        const char *start = buffer_string(&reader->held) + reader->next;
        size_t held = reader->held.length - reader->next;
        while (searched < held && !is_break(start[searched]))
            searched += 1 + strcspn(start + searched + 1, "\r\n");
        // A CR at the very end may be half of a CRLF.
        bool whole = searched < held && (start[searched] == '\n' || searched + 1 < held);
        if (whole || source_at_end(&reader->source)) {
            Text rest = {start + searched, held - searched};
            text_cut_line(&rest);
            *line = (Text){start, searched};
            reader->ending = text_between(start + searched, rest.bytes);
            reader->next += searched + reader->ending.length;
            if (!held)
                return false;
            reader->number++;
            return true;
        }
        reader->failed = !read_more(reader, error);
        if (reader->failed)
            return false;
    }
}

bool lines_next(LineReader *reader, Text *line, Error *error)
{
    if (!read_line(reader, line, error))
        return false;
    if (refuse_failure_line(*line, error))
        return true;
    reader->failed = true;
    return false;
}

void lines_close(LineReader *reader)
{
    source_close(&reader->source);
    buffer_free(&reader->held);
}
