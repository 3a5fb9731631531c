// Some refusals are judgements of plausibility, and --trust turns those off.
#pragma once

#include <stdbool.h>

void trust_set(bool trusted);
bool input_is_trusted(void);
