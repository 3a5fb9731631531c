// What the options ask for, as terms that are not yet bound to the table.
#pragma once

#include "header/vocabulary.h"
#include "plan/learn.h"

typedef struct {
    const char *target, *weight, *count, *trials, *offset, *group;
    Strings predictors, drop, keep, clusters, definitions;
    bool one_hot;
    size_t memory;
    TableOptions table;
} DesignSettings;

typedef struct {
    Tag role;
    Term *term;
} RoleTerm;

// It owns its terms. Zeroed, it is empty.
typedef struct {
    Term *filter; // or NULL
    RoleTerm *roles;
    size_t role_count;
    Term *target;
    AskedTerm *predictors; // without dots
    size_t predictor_count;
} Request;

// The program has its definitions, and gains its group.
bool request_read(Request *request, Program *program, const DesignSettings *settings, Error *error);

// Reads the table, if any term has constants to learn.
bool request_learn(Request *request, Program *program, size_t memory, Error *error);
void request_free(Request *request);
