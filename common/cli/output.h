// Where results go. A file is written beside its place and renamed once the tool has succeeded.
// A stream that breaks off is kept from passing for a whole one in two ways:
//
// 1. It ends with a line that starts with FAILURE_MARK, which makes the next tool fail too.
//    If the tool cannot write that line, its watcher does (cli/watcher.h).
// 2. The last line end of each write waits for the next write, or for success. So the stream
//    ends within a row even if the watcher is killed along with the tool.
//
// A result that fits one atomic write is held back whole, so that jobs which share a pipe or a file
// do not mix their lines.
//
// Any thread may write. A signal handler may call only the functions that say so.
#pragma once

#include "base/error.h"
#include "header/vocabulary.h"

typedef struct Output Output;

// A path of NULL or "-" is standard output. A tool has at most three outputs.
Output *output_open(const char *path, Error *error);
bool output_is_terminal(const Output *output);

// Gives the tool's main output a watcher, if it is a pipe or a redirected file.
void output_watch(Output *output);

// From now on a failure is marked in a redirected file too, even if nothing has been written.
void output_begin(Output *output);

bool output_write(Output *output, Text text, Error *error);
bool output_write_and_free(Output *output, Buffer *text, Error *error);

// Writes the text and empties it, once there is enough to be worth a write.
static inline bool output_write_when_full(Output *output, Buffer *text, Error *error)
{
    enum { WORTH_A_WRITE = 1 << 18 };
    if (text->length < WORTH_A_WRITE)
        return true;
    Text all = buffer_text(text);
    text->length = 0;
    return output_write(output, all, error);
}

// Writes the line ends that are waiting, so that a message does not land in the middle of a row.
void outputs_end_lines(void);

// While a live tool waits for input nothing is held back, for its reader may be waiting too.
void outputs_set_waiting(bool waiting);

// The path of an empty file in $TMPDIR that goes when the tool ends. NULL after a fault.
const char *output_scratch_file(Error *error);

// Completes an output now, so that it stays whatever becomes of the tool.
bool output_keep(Output *output, Error *error);

// A tool ends with one of these three.
bool outputs_commit(Error *error);
void outputs_discard_files(void); // streams are whole, but no file is replaced
void outputs_abandon(void);       // streams are marked as failed; safe in a signal handler
