// Where results go. A file is written beside its place and renamed once the tool has succeeded.
// A stream that breaks off ends with a line that makes the next tool fail too.
#pragma once

#include "base/error.h"

#define FAILURE_MARK "#rg-failed:"

typedef struct Output Output;

// A path of NULL or "-" is standard output. A tool has at most two outputs.
Output *output_open(const char *path, Error *error);
bool output_is_terminal(const Output *output);

// From now on a failure is marked in the stream, even if nothing has been written.
void output_begin(Output *output);

bool output_write(Output *output, Text text, Error *error);

// As output_write for whole lines, but the last newline waits for the next write or the close.
// So even a tool that is killed outright leaves a table that is visibly cut short.
bool output_write_lines(Output *output, Text lines, Error *error);

// The path of an empty file in $TMPDIR that goes when the tool ends. NULL after a fault.
const char *output_scratch_file(Error *error);

// Puts a file in its place now, so that it stays whatever becomes of the tool.
bool output_keep(Output *output, Error *error);

bool outputs_commit(Error *error);

// Both are safe in a signal handler. The second also marks each stream as failed.
void outputs_discard_files(void);
void outputs_abandon(void);
