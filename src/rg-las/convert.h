// The four things that rg-las writes.
#pragma once

#include "cli/output.h"
#include "csv/options.h"
#include "las.h"

typedef struct {
    const Context *context;
    bool list_curves, bare, create;
    size_t log;
    const char *into;
    Strings aliases, curves;
    TableOptions table;
} LasSettings;

// alias.c: --alias NAME=CURVE,... gives one name to what vendors call by several.
bool aliases_check(Strings aliases, Error *error);

// As las_open, and renames the curves. Unless `met` is NULL, it marks each alias that the log has.
bool las_open_aliased(Las *las, const char *path, const LasSettings *settings, bool *met,
                      Error *error);

bool write_table(Strings paths, const LasSettings *settings, Output *output, Error *error);
bool write_curve_list(Strings paths, const LasSettings *settings, Output *output, Error *error);
bool write_into(Strings tables, const LasSettings *settings, Output *output, Error *error);
bool write_created(Strings tables, const LasSettings *settings, Output *output, Error *error);
