// Another program, run with its standard output piped to us. No shell stands between.
// A tool has one child at a time.
#pragma once

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    pid_t process;
    int output;
} Child;

// `input` is the descriptor that it reads, or -1 for nothing.
bool child_start(Child *child, const char *const *arguments, int input, Error *error);

// Ends the child that is running, if any, and all that it has started. Safe in a signal handler.
void child_terminate(void);

// Closes the pipe and waits. False unless it exits with status 0.
bool child_finish(Child *child, const char *name, Error *error);
