// What shared code needs of the program around it: where to say things, and which guards are off.
// Zeroed, it is silent and trusts nothing.
#pragma once

#include "base/error.h"
#include "base/guard.h"

// Any function may be NULL. Each is called by one thread at a time.
typedef struct {
    GuardSet trusted;
    void (*note)(const char *message);
    void (*show_reading)(size_t bytes, size_t total_bytes, size_t rows); // a total of 0 is unknown
    void (*show_iteration)(size_t iteration, double mean_loss);
    void (*end_reading)(void);
    void (*wait_for_input)(bool waiting); // as a live stream pauses, and goes on

    // If set, it takes the notes in place of `note`. Notes of one kind have the same format.
    void (*hold_note)(void *holder, const char *format, const char *message);
    void *holder;
} Context;

// Something the user should know of a result that is right all the same.
PRINTF_LIKE(2) void context_note(const Context *context, const char *format, ...);

static inline bool context_trusts(const Context *context, Guard guard)
{
    return (context->trusted & 1U << guard) != 0;
}
