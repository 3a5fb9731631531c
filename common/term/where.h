// The table option --where: rows for which a condition is not true are dropped from their block,
// after windows have seen them and before the tool does.
#pragma once

#include "term/program.h"

// All the conditions as one term, which the caller frees; NULL if there are none.
bool where_parse(const Program *program, Term **filter, Error *error);

// For a tool that has a program: once that has its definitions and its group, and before any other
// term is added.
bool program_add_where(Program *program, Error *error);

// For a tool that has none: in place of table_run.
bool table_run_where(Table *table, const BlockJob *job, Error *error);
