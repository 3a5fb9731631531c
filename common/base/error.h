// Shared code returns false and a reason; the tool prints it, once, and exits with its status.
#pragma once

#include <stdarg.h>

#include "base/text.h"

typedef enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_NOT_MET } Status;

typedef struct {
    Status status;
    int reason;         // 0, unless the module that failed has codes of its own
    char message[2048]; // the cause; a remedy follows on a line of its own
} Error;

PRINTF_LIKE(3) void error_set(Error *error, Status status, const char *format, ...);
__attribute__((format(printf, 3, 0))) void error_set_list(Error *error, Status status,
                                                          const char *format, va_list arguments);
PRINTF_LIKE(2) void error_prefix(Error *error, const char *format, ...);

#define fail(error, ...) (error_set(error, STATUS_FAILED, __VA_ARGS__), false)
#define fail_usage(error, ...) (error_set(error, STATUS_USAGE, __VA_ARGS__), false)

// Users' text made fit for a message: shortened, with its control characters escaped.
typedef struct {
    char string[400];
} Shown;

Shown text_shown(Text text);
#define SHOWN(text) (text_shown(text).string)
#define SHOWN_STRING(string) SHOWN(text_of(string))

void buffer_put_escaped(Buffer *buffer, Text text);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
