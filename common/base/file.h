// Whole reads and writes on descriptors. On failure, errno says why.
#pragma once

#include <sys/types.h>

#include "base/error.h"

bool file_write(int descriptor, const void *bytes, size_t size);
bool file_write_both(int descriptor, Text first, Text second); // in one call, if they fit
bool file_read_at(int descriptor, void *bytes, size_t size, off_t offset);

bool file_replace(const char *path, Text contents, Error *error);

// Fills the place of a closed standard input, output or error, which the next file would take.
void file_reserve_standard_descriptors(void);

// Adds to the bytes that have passed through a descriptor. Once they are many, a pipe is widened to
// 1 MiB, which spares most switches between its two ends. Not sooner, since all the user's pipes
// share one allowance (see pipe(7)).
void file_count_flow(int descriptor, size_t *total, size_t more);

const char *file_base_name(const char *path); // what follows the last slash

// A file in $TMPDIR that has no name, so that nothing is left behind however the process ends.
bool file_open_unnamed(int *descriptor, Error *error);
const char *file_temporary_folder(void);
