// What a name in a term means: a definition, or else a column of the table.
#pragma once

#include "term/program.h"

// What a term can see: the table, and the first so many definitions.
typedef struct {
    const Program *program;
    size_t visible;
} Scope;

static inline Scope scope_of(const Program *program)
{
    return (Scope){program, program->visible};
}

// The definition that the term names; or NULL.
Definition *scope_definition(Scope scope, const Term *term);
Definition *scope_definition_named(Scope scope, Text name);

// What that definition's own term can see.
static inline Scope scope_within(Scope scope, const Definition *definition)
{
    return (Scope){scope.program, (size_t)(definition - scope.program->definitions)};
}

// The table's column that holds the whole term, seen through definitions that only rename; or
// NOT_FOUND.
size_t scope_column(Scope scope, const Term *term);

// The column whose header is the term's spelling, perhaps within a role or cat(); or NOT_FOUND.
size_t scope_ready_made(Scope scope, const Term *term);

bool scope_is_text(Scope scope, const Term *term);
bool scope_has_dates(Scope scope, const Term *term);
