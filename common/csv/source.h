// The bytes of one file or of standard input, unpacked if they are gzip.
#pragma once

#include <stdatomic.h>

#include "base/error.h"

typedef struct Unpacker Unpacker;

typedef struct {
    const char *name; // for messages
    int descriptor;
    bool regular, ended;
    size_t consumed;       // bytes read, from all files so far
    size_t flowed;         // those from the descriptor
    atomic_bool cancelled; // set from any thread, to end a read that is waiting
    Buffer returned;       // given back, and read again from `returned_at`
    size_t returned_at;
    Unpacker *unpacker;
    void (*on_waiting)(bool waiting); // if set, is told as each wait for input starts and ends
} Source;

bool source_open(Source *source, const char *path, Error *error); // "-" is standard input
void source_close(Source *source);

// Makes no paths stand for standard input, unless that is a terminal. `remedy` is for that refusal.
bool source_paths_or_standard_input(Strings *paths, const char *remedy, Error *error);

// Appends from 1 to `most` bytes, waiting for the first; or none, at the end.
bool source_read(Source *source, Buffer *into, size_t most, Error *error);
bool source_at_end(const Source *source);

enum { LIVE_PATIENCE = 200 }; // milliseconds: long for a busy writer, short for a person

// Whether a read would still be waiting after so many milliseconds.
bool source_is_idle(const Source *source, int patience);

// Gives back the bytes that were read last.
void source_unread(Source *source, Text text);

// The size of the files together, or 0 if any is a stream.
size_t source_total_size(const char *const *paths, size_t count);
