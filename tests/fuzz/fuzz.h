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

// A path at which the bytes can be read, until the next call.
static inline const char *as_file(const uint8_t *data, size_t size)
{
    static int file = -1;
    static char path[32];
    if (file < 0) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);

        parallel_set_threads(1);
    }
    if (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0 || !file_write(file, data, size))
        abort();
    return path;
}
