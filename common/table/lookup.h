// Finding a column by its name, within this folder. Others use table_find and its kin.
#pragma once

#include "table/table.h"

// What a column is found by: the bias is one column, whatever recipe it carries.
Text lookup_key(const Column *column);

// The keys of a file's columns, then the whole names of those with units; and in step
// with them, where each is used.
void lookup_index(Names *names, NameUse **uses, const Dialect *dialect);

// The number of the name, or else of the only one that differs just in case; or NOT_FOUND.
size_t lookup_loosely(const Names *names, Text name);

// Both always return false.
bool fail_on_name(const Names *names, const char *file, Text name, Error *error);
bool fail_on_twin(const char *file, Text name, Error *error);
