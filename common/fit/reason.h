// Why a fit failed. A solver states the cause, and its caller, who knows the options, the remedy.
#pragma once

#include "base/error.h"

typedef enum {
    REASON_OTHER,
    REASON_SEPARATED, // fit->separating says by which columns
    REASON_NOT_CONVERGED,
    REASON_PENALTY_TOO_SMALL,
    REASON_DESCENT_DIVERGED,
    REASON_LEVELS_UNLINKED,
    REASON_DECISIVE_ROW,
    REASON_GROUPS_INTERLEAVED,
    REASONS,
} Reason;

#define fail_because(error, why, ...)                                                              \
    (error_set(error, STATUS_FAILED, __VA_ARGS__), (error)->reason = (why), false)
