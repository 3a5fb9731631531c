// Finding a column by its name, within this folder. Others use table_find and its kin.
#pragma once

#include "table/table.h"

// What a column is found by: the bias is one column, whatever recipe it carries.
Text lookup_key(const Column *column);

void column_index_make(ColumnIndex *index, const Dialect *dialect);
void column_index_free(ColumnIndex *index);

// The use of the name, or else of the only one that differs just in case; or NULL.
const NameUse *column_index_find(const ColumnIndex *index, Text name);

// Both always return false.
bool fail_on_name(const Names *names, const char *file, Text name, Error *error);
bool fail_on_twin(const char *file, Text name, Error *error);
