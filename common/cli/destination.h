// What the path of an output stands for, opened for writing.
#pragma once

#include <stdbool.h>

// A regular file is written under a temporary name beside its place. Anything else is a stream,
// and is written as it stands.
typedef struct {
    int descriptor;
    char *path;      // the file's place, with links followed; NULL for a stream
    char *temporary; // NULL for a stream
} Destination;

// A path of NULL or "-" is standard output. On failure, errno says why.
bool destination_open(Destination *destination, const char *path);

// Brings a file to the disk and closes it. A stream stays open.
bool destination_finish(Destination *destination);

// Puts a finished file in its place.
bool destination_install(const Destination *destination);

// Removes a file that is not in its place yet. Safe in a signal handler.
void destination_discard(const Destination *destination);
