// An option is declared once. Parsing, --help and the shell completions all come from that.
#pragma once

#include "base/error.h"

typedef enum {
    OPTION_FLAG,            // bool
    OPTION_TEXT,            // const char *
    OPTION_REPEATED,        // Strings
    OPTION_NUMBER,          // double, from `least` to `most`
    OPTION_COUNT,           // size_t, from `least` to `most`
    OPTION_SIZE,            // size_t bytes, with K, M, G or T
    OPTION_CHOICE,          // int: 1 for the first word of "a|b|c", and so on
    OPTION_OPTIONAL_CHOICE, // the same; alone, it is the first word
    OPTION_OPTIONAL_SET,    // uint32_t: the bit 1 << i for each of `names` in "a,b"; alone, all
} OptionKind;

typedef struct {
    const char *name; // NULL ends a table
    char letter;
    OptionKind kind;
    size_t offset; // of its value in the group's settings
    const char *argument, *help;
    double least, most;
    const char *const *names; // of a set's members
    size_t name_count;
} Option;

// Such a value must be joined to its option by "=".
static inline bool option_value_is_optional(const Option *option)
{
    return option->kind == OPTION_OPTIONAL_CHOICE || option->kind == OPTION_OPTIONAL_SET;
}

// Writes the names of a set's members.
void option_put_names(Buffer *out, const Option *option, const char *separator);

typedef struct {
    const char *title; // NULL ends a list; "" goes on under the title before
    const Option *options;
    void *settings;
    const char *summary; // lines that --help shows in place of the options; or NULL
} OptionGroup;

// What is not an option is left in `operands`.
bool options_parse(const OptionGroup *groups, int argc, char **argv, Strings *operands,
                   Error *error);
void options_free(const OptionGroup *groups);
