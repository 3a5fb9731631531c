// The values of a depth step: numbers as LAS writers spell them, nulls, and text.
#include <math.h>

#include "las.h"
#include "number/number.h"

enum { LONGEST_NUMBER = 64 };

char *las_put_number(char *out, Text number)
{
    for (size_t i = 0; i < number.length; i++) {
        char c = number.bytes[i];
        if (c == ',')
            c = '.';
        else if (c == 'D' || c == 'd')
            c = 'e';
        *out++ = c;
    }
    return out;
}

bool las_read_decimal(Text text, double *value)
{
    if (number_read(text, '.', value))
        return true;
    // Fortran always writes a point, so 12D3 is a code.
    if (text.length > LONGEST_NUMBER || !text_has_any(text, ".,"))
        return false;
    char plain[LONGEST_NUMBER];
    return number_read(text_between(plain, las_put_number(plain, text)), '.', value);
}

bool las_is_null(const Las *las, double number)
{
    return number == las->null || number == CUSTOMARY_NULL;
}

ValueKind las_value(const Las *las, size_t curve, double *number)
{
    Text value = las->values[curve];
    bool is_index = curve == 0;
    if (las_read_decimal(value, number)) {
        if (!is_index && las_is_null(las, *number))
            return VALUE_NULL;
        return las->log->curves[curve].is_text ? VALUE_TEXT : VALUE_NUMBER;
    }
    if (!value.length || (las->null_text && text_is(value, las->null_text)))
        return VALUE_NULL;
    bool says_nan = text_equal_ignoring_case(value, text_of("NaN"));
    return says_nan && !las->log->curves[curve].is_text ? VALUE_NULL : VALUE_TEXT;
}
