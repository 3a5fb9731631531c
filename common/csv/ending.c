#include "csv/ending.h"

#include "header/vocabulary.h"

// A user's column may be called bias too, but ours stands before the target and holds 1.
// A row that is cut before its last field needs no such test, for it is too short.
static bool has_bias(const Dialect *dialect, Text row)
{
    if (dialect->width < 2 || !header_is_bias(dialect->columns[dialect->width - 2].name))
        return false;
    Text before_last = text_of("");
    while (text_has_any(row, ","))
        before_last = text_cut(&row, ',');
    return text_is(before_last, "1");
}

const char *own_stream_kind(const Dialect *dialect, Text last_row)
{
    if (dialect->separator != ',' || !dialect->width)
        return NULL;
    Tag last = header_tag(dialect->columns[dialect->width - 1].name, NULL);
    if (last != TAG_NONE && !tag_meanings[last].is_role)
        return "table of predictions";
    for (size_t column = 0; column < dialect->width; column++)
        if (tag_meanings[header_tag(dialect->columns[column].name, NULL)].is_role)
            return "design";
    return has_bias(dialect, last_row) ? "design" : NULL;
}
