#include "csv/missing.h"

#include <ctype.h>

#include "base/memory.h"
#include "number/number.h"

static void allow_first_bytes(MissingMarks *marks, const char *bytes)
{
    for (const char *byte = bytes; *byte; byte++)
        marks->may_start[(unsigned char)*byte] = true;
}

void marks_add(MissingMarks *marks, Text mark)
{
    double value;
    if (number_read(mark, '.', &value)) {
        APPEND(marks->numbers, marks->number_count, value);
        // A number is matched by value, so 5 may stand as +5, 05 or .5e1.
        allow_first_bytes(marks, value < 0 ? "-" : "+-.,0123456789");
    } else if (mark.length) {
        APPEND(marks->words, marks->word_count, mark);
        marks->may_start[tolower((unsigned char)mark.bytes[0])] = true;
        marks->may_start[toupper((unsigned char)mark.bytes[0])] = true;
    }
}

void marks_free(MissingMarks *marks)
{
    free(marks->words);
    free(marks->numbers);
}

bool marks_assume(const MissingMarks *marks, Text word)
{
    for (size_t i = 0; i < marks->word_count; i++)
        if (text_equal_ignoring_case(word, marks->words[i]))
            return i >= marks->declared_words;
    return false;
}

bool marks_have_number(const MissingMarks *marks, double value)
{
    for (size_t i = 0; i < marks->number_count; i++)
        if (value == marks->numbers[i])
            return true;
    return false;
}

bool marks_have(const MissingMarks *marks, Text field, char point)
{
    for (size_t i = 0; i < marks->word_count; i++)
        if (field.length == marks->words[i].length &&
            text_equal_ignoring_case(field, marks->words[i]))
            return true;
    double value;
    return number_read(field, point, &value) && marks_have_number(marks, value);
}
