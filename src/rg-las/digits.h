// How many digits a value gets that we have worked out.
#pragma once

#include "base/text.h"

// Those after the point or comma; 0 for text, or for a number with an exponent.
int count_decimals(Text number);

// To that many decimals, or to as many more as it takes to keep `significant` digits.
double round_to_digits(double value, int decimals, int significant);

// Without an exponent, which LAS 2.0 does not allow, and with zeros up to `decimals`.
void buffer_put_decimals(Buffer *out, double value, int decimals);
