#include "table/marks.h"

#include <ctype.h>

#include "base/memory.h"
#include "number/number.h"

static void add_mark(Marks *marks, Text mark)
{
    double value;
    if (number_read(mark, '.', &value)) {
        APPEND(marks->numbers, marks->number_count, value);
        for (const char *c = value < 0 ? "-" : "+-.,0123456789"; *c; c++)
            marks->may_start[(unsigned char)*c] = true;
    } else if (mark.length) {
        APPEND(marks->words, marks->word_count, mark);
        marks->may_start[tolower((unsigned char)mark.bytes[0])] = true;
        marks->may_start[toupper((unsigned char)mark.bytes[0])] = true;
    }
}

// Adds a list's marks, and returns whether it held the word "none".
static bool add_marks(Marks *marks, const char *list)
{
    bool none = false;
    for (Text rest = text_of(list); rest.length;) {
        Text mark = text_trim(text_cut(&rest, ','));
        if (text_is(mark, "none"))
            none = true;
        else
            add_mark(marks, mark);
    }
    return none;
}

void marks_init(Marks *marks, const TableOptions *options)
{
    *marks = (Marks){0};
    bool none = options->design;
    for (size_t i = 0; i < options->missing_marks.count; i++)
        none |= add_marks(marks, options->missing_marks.items[i]);
    if (!none)
        add_marks(marks, "NA,N/A,NaN,null,?,#N/A,-999.25");
}

void marks_free(Marks *marks)
{
    free(marks->words);
    free(marks->numbers);
}

bool marks_have_number(const Marks *marks, double value)
{
    for (size_t i = 0; i < marks->number_count; i++)
        if (value == marks->numbers[i])
            return true;
    return false;
}

bool marks_have(const Marks *marks, Text field, char point)
{
    for (size_t i = 0; i < marks->word_count; i++)
        if (field.length == marks->words[i].length &&
            text_equal_ignoring_case(field, marks->words[i]))
            return true;
    double value;
    return number_read(field, point, &value) && marks_have_number(marks, value);
}
