#include "sniff/codes.h"

#include <ctype.h>

#include "base/memory.h"

static bool is_all(Text label, int (*is_of_kind)(int))
{
    for (size_t i = 0; i < label.length; i++)
        if (!is_of_kind((unsigned char)label.bytes[i]))
            return false;
    return true;
}

// EU, or APAC.
static bool is_code(Text label)
{
    return label.length >= 2 && label.length <= 5 && is_all(label, isupper);
}

// K, or Mg.
static bool is_symbol(Text label)
{
    return label.length <= 2 && isupper((unsigned char)label.bytes[0]) &&
           is_all(text_after(label, 1), islower);
}

static bool is_small_word(Text label)
{
    return label.length >= 2 && is_all(label, islower);
}

// A column of two answers has no room for a third.
static bool is_answer(Text label)
{
    return text_is_any_of(label, "yes|true|false|off|ok|male|female");
}

typedef struct {
    const char *mark;
    bool (*is_of_kind)(Text label);
} LabelKind;

// All the labels are of the kind, and one is as long as the mark.
static bool are_of_kind(const Names *labels, LabelKind kind)
{
    bool one_as_long = false;
    for (size_t i = 0; i < labels->count; i++) {
        Text label = names_text(labels, i);
        if (!kind.is_of_kind(label) || is_answer(label))
            return false;
        one_as_long = one_as_long || label.length == strlen(kind.mark);
    }
    return one_as_long;
}

const char *mark_like_labels(const Names *labels, const MissingMarks *marks)
{
    static const LabelKind kinds[] = {{"NA", is_code}, {"Na", is_symbol}, {"null", is_small_word}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (marks_assume(marks, text_of(kinds[i].mark)) && are_of_kind(labels, kinds[i]))
            return kinds[i].mark;
    return NULL;
}

void refuse_mark_among_codes(Block *block, size_t column)
{
    const Column *own = block_column(block, column);
    if (!own->doubtful_mark)
        return;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row) ||
            !text_is(block_field(block, row, column), own->doubtful_mark))
            continue;
        block_refuse(block, row,
                     "column %s: %s stands among labels like it, so it may be one of them\n"
                     "If it is a label, say --na '%s=none'. If it marks a missing value, say "
                     "--na '%s=%s' (or --trust=code).",
                     SHOWN(own->name), own->doubtful_mark, SHOWN(own->name), SHOWN(own->name),
                     own->doubtful_mark);
    }
}
