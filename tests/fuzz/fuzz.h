// What the fuzz targets share. Each may refuse its input, but must not crash, leak or hang.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/context.h"
#include "base/file.h"
#include "base/parallel.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const Context silent = {0};

// Zeroed, it is ready.
typedef struct {
    int descriptor;
    char path[32];
} MemoryFile;

// Replaces its contents, and gives a path at which they can be read.
static inline const char *memory_file_fill(MemoryFile *file, Text contents)
{
    if (!*file->path) {
        file->descriptor = memfd_create("input", 0);
        snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);

        parallel_set_threads(1);
    }
    if (ftruncate(file->descriptor, 0) != 0 || lseek(file->descriptor, 0, SEEK_SET) != 0 ||
        !file_write(file->descriptor, contents.bytes, contents.length))
        abort();
    return file->path;
}

// A path at which the bytes can be read, until the next call.
static inline const char *as_file(const uint8_t *data, size_t size)
{
    static MemoryFile file;
    return memory_file_fill(&file, (Text){(const char *)data, size});
}
