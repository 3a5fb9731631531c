// A source read line by line, for the formats that are not tables.
#pragma once

#include "csv/source.h"

typedef struct {
    Source source;
    Buffer held;
    size_t next;   // where the next line starts in `held`
    size_t number; // of the line last returned
    Text ending;   // that line's LF, CRLF or CR; empty if the input ended first
    bool failed;
} LineReader;

bool lines_open(LineReader *reader, const char *path, Error *error);

// False at the end, or with `failed` set, as it is by the failure line of an earlier tool.
// The line lives until the next call; its ending follows it in memory.
bool lines_next(LineReader *reader, Text *line, Error *error);
void lines_close(LineReader *reader);
