// The four things that rg-las writes.
#pragma once

#include "base/context.h"
#include "cli/output.h"
#include "csv/options.h"

typedef struct {
    const Context *context;
    bool list_curves, bare, create;
    size_t log;
    const char *into;
    Strings aliases, curves;
    TableOptions table;
} LasSettings;

bool write_table(Strings paths, const LasSettings *settings, Output *output, Error *error);
bool write_curve_list(Strings paths, const LasSettings *settings, Output *output, Error *error);
bool write_into(Strings tables, const LasSettings *settings, Output *output, Error *error);
bool write_created(Strings tables, const LasSettings *settings, Output *output, Error *error);
