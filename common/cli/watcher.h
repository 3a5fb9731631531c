// A tool that is killed, or interrupted while its pipe is full, cannot say that it failed.
// So a second process sleeps beside it, and writes the failure line for it once it has gone.
// It holds the stream open until then, so a reader cannot meet the end of a pipe before it.
#pragma once

#include "base/text.h"

// Call it once, while the tool is still small and has one thread. False if no process can be had.
bool watcher_start(int descriptor, Text failure_line);

// Ends the watcher, if there is one, with nothing written. Safe in a signal handler.
void watcher_dismiss(void);
