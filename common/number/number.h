// Numbers to and from text, exactly, whatever the locale.
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "kernel/kernel.h"

// Reads the whole of [sign] digits [point digits] [e [sign] digits], correctly rounded. Either
// run of digits may be absent, but not both. Words, hexadecimal and overflow are not numbers.
bool number_read(Text text, char point, double *value);

// As number_read, with the whole part in groups of three: 1,234,567.8 or 1.234.567,8.
bool number_read_grouped(Text text, char point, double *value);

// Writes the fewest digits that read back as `value`, nothing for NaN, and returns the end.
// It needs NUMBER_ROOM bytes.
char *number_write(char *out, double value);

void buffer_put_number(Buffer *buffer, double value);

// The same digits, with zeros in place of an exponent.
void buffer_put_number_in_full(Buffer *buffer, double value);

// As number_write, at several times its speed. The strings have lengths, but no NUL.
void number_write_all(NumberString *out, const double *values, size_t count);

NumberString number_string(double value);
#define SHOWN_NUMBER(value) (number_string(value).string)
