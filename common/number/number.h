// Numbers to and from text, exactly, whatever the locale.
#pragma once

#include <stdint.h>

#include "base/text.h"

// Reads the whole of [sign] digits [point digits] [e [sign] digits], correctly rounded. Either
// run of digits may be absent, but not both. Words, hexadecimal and overflow are not numbers.
bool number_read(Text text, char point, double *value);

// As number_read, with the whole part in groups of three: 1,234,567.8 or 1.234.567,8.
bool number_read_grouped(Text text, char point, double *value);

// The room that number_write needs; the text itself is at most 24 bytes.
enum { NUMBER_ROOM = 39 };

// Writes the fewest digits that read back as `value`, nothing for NaN, and returns the end.
char *number_write(char *out, double value);

void buffer_put_number(Buffer *buffer, double value);

// The same digits, with zeros in place of an exponent.
void buffer_put_number_in_full(Buffer *buffer, double value);

typedef struct {
    char string[NUMBER_ROOM];
    uint8_t length;
} NumberString;

// As number_write, at twice its speed. The strings have lengths, but no NUL.
void number_write_all(NumberString *out, const double *values, size_t count);

// The same for dates, at a third of the cost. The digits read back exactly, but may be one or two
// more than the fewest.
void number_write_days(NumberString *out, const double *days, size_t count);

NumberString number_string(double value);
#define SHOWN_NUMBER(value) (number_string(value).string)
