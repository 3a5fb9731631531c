#include "csv/failure.h"

#include "header/vocabulary.h"

bool fail_after_upstream(Text line, Error *error)
{
    Text tool = text_trim(text_after(line, strlen(FAILURE_MARK)));
    return fail(error, "the input breaks off because %s failed",
                tool.length ? SHOWN(tool) : "an earlier tool");
}

// The line stands alone, unless what went before it in the pipe had no last newline.
bool refuse_failure_line(Text line, Error *error)
{
    const char *hash = line.length ? memrchr(line.bytes, '#', line.length) : NULL;
    if (!hash)
        return true;
    Text from_hash = text_between(hash, line.bytes + line.length);
    bool alone = !text_trim(text_between(line.bytes, hash)).length;
    if (alone && text_starts(from_hash, FAILURE_MARK))
        return fail_after_upstream(from_hash, error);
    if (text_starts(from_hash, FAILURE_MARK " rg-") && !text_has_any(from_hash, "\",;\t"))
        return fail_after_upstream(from_hash, error);
    return true;
}

bool refuse_failure_among(Text lines, Error *error)
{
    if (!lines.length || !memchr(lines.bytes, '#', lines.length))
        return true;
    while (lines.length)
        if (!refuse_failure_line(text_cut_line(&lines), error))
            return false;
    return true;
}
