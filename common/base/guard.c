#include "base/guard.h"

const char *const guard_names[GUARD_COUNT] = {
    [GUARD_NULL] = "null",
    [GUARD_CODE] = "code",
    [GUARD_TOTAL] = "total",
    [GUARD_TABLE] = "table",
    [GUARD_QUOTE] = "quote",
    [GUARD_LABEL] = "label",
    [GUARD_IDENTIFIER] = "identifier",
    [GUARD_SPARSE] = "sparse",
    [GUARD_CLASSES] = "classes",
    [GUARD_RANGE] = "range",
    [GUARD_UNITS] = "units",
    [GUARD_SHARD] = "shard",
    [GUARD_WINDOW] = "window",
    [GUARD_TRAINING] = "training",
};
