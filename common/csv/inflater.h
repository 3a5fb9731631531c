// Unpacks one gzip member after another, from input that may come a byte at a time.
#pragma once

#include "base/text.h"

typedef struct Inflater Inflater;

typedef enum { INFLATE_GOES_ON, INFLATE_ENDED_MEMBER, INFLATE_DAMAGED } InflateResult;

Inflater *inflater_new(void);
void inflater_start_member(Inflater *inflater); // for each after the first
void inflater_free(Inflater *inflater);

// Takes what it uses off the front of `packed`, and writes `got` bytes, of `most` at most.
InflateResult inflater_run(Inflater *inflater, Text *packed, char *out, size_t most, size_t *got);
