// Finds our own columns, such as pred(DTS) and as_count(n), in a table's header.
#pragma once

#include "header/vocabulary.h"
#include "table/table.h"
#include "term/term.h"

// The term within TAG(...), which the caller frees; NULL if the header is anything else.
Term *header_term(Text header, Tag tag);

// The last column before `end` that is TAG(of), or TAG(anything) if `of` is NULL; or NOT_FOUND.
size_t header_find(const Table *table, Tag tag, const Term *of, size_t end);
