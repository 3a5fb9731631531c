// One line on a terminal's standard error, once work has lasted a second. The stages of a pipe
// share that line: it belongs to whichever holds a lock on the terminal.
#pragma once

#include <stddef.h>

void progress_start(void);
void progress_reading(size_t bytes, size_t total_bytes, size_t rows); // a total of 0 is unknown
void progress_iterating(size_t iteration, double loss);
void progress_clear(void); // erases the line, and lets another stage have it
