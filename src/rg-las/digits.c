#include "digits.h"

#include <math.h>

#include "base/memory.h"
#include "number/number.h"

int count_decimals(Text number)
{
    size_t start = number.length;
    while (start && is_digit(number.bytes[start - 1]))
        start--;
    if (!start || (number.bytes[start - 1] != '.' && number.bytes[start - 1] != ','))
        return 0;
    return (int)(number.length - start);
}

double round_to_digits(double value, int decimals, int significant)
{
    // Those that a double holds exactly.
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (size_t place = (size_t)decimals; place < COUNT_OF(powers); place++) {
        double scaled = value * powers[place];
        if (fabs(scaled) >= 0x1p53) // it has no more digits than that
            return value;
        if (fabs(scaled) >= powers[significant - 1])
            return rint(scaled) / powers[place];
    }
    return value;
}

void buffer_put_decimals(Buffer *out, double value, int decimals)
{
    enum { MOST_PADDED = 10 }; // a file with more has no fixed count, but all of a double's digits
    size_t start = out->length;
    buffer_put_number_in_full(out, value);
    if (decimals > MOST_PADDED)
        return;
    int written = count_decimals(text_after(buffer_text(out), start));
    if (!written && decimals)
        buffer_put_char(out, '.');
    for (; written < decimals; written++)
        buffer_put_char(out, '0');
}
