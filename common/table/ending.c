#include "table/ending.h"

#include "base/memory.h"

static bool is_call_of_any(Text name, const char *const *openings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_starts(name, openings[i]) && name.bytes[name.length - 1] == ')')
            return true;
    return false;
}

static bool is_prediction(Text name)
{
    static const char *const openings[] = {"pred(",   "prob(", "logit(", "odds(",
                                           "filled(", "low(",  "high(",  "outside("};
    return is_call_of_any(name, openings, COUNT_OF(openings));
}

static bool is_role(Text name)
{
    static const char *const openings[] = {"as_weight(", "as_count(", "as_offset(", "as_group(",
                                           "as_keep("};
    return is_call_of_any(name, openings, COUNT_OF(openings));
}

// A user's column may be called bias too, but ours stands before the target and holds 1.
// A row that is cut before its last field needs no such test, for it is too short.
static bool has_bias(const Dialect *dialect, Text row)
{
    if (dialect->width < 2 || !text_is(dialect->columns[dialect->width - 2].name, "bias"))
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
    if (is_prediction(dialect->columns[dialect->width - 1].name))
        return "table of predictions";
    for (size_t column = 0; column < dialect->width; column++)
        if (is_role(dialect->columns[column].name))
            return "design";
    return has_bias(dialect, last_row) ? "design" : NULL;
}
