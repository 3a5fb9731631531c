// Notes that each of many files may call for. Only the first of each kind is given in full, and the
// rest are counted.
#pragma once

#include "base/context.h"

enum { MOST_FILE_NOTES = 4 };

// For one thread at a time. Set the context, and zero the rest.
typedef struct {
    const Context *context;
    const char *kinds[MOST_FILE_NOTES];
    size_t later_files[MOST_FILE_NOTES];
} FileNotes;

// The context to give the note to, which is silent for all but the first. `kind` is a constant that
// reads well before "in 3 more files".
const Context *first_file_note(FileNotes *notes, const char *kind);
void file_notes_finish(const FileNotes *notes);
