// How the user, or the tool, says a table is to be read.
#pragma once

#include "base/error.h"

enum { DECIMAL_POINT = 1, DECIMAL_COMMA };
enum { BAD_ROWS_FAIL = 1, BAD_ROWS_SKIP };
enum { CENSORED_LIMIT = 1, CENSORED_HALF, CENSORED_MISSING };
#define CENSORED_CHOICES "limit|half|missing"

#define FIND_THE_HEADER ((size_t)-1)

typedef struct {
    const char *separator, *names;
    Strings missing_marks;
    Strings where;         // conditions on rows, which term/where.h applies
    size_t recorded_marks; // the first so many come from a model, and their columns may be absent
    size_t skip;           // lines, or FIND_THE_HEADER
    int decimal, bad_rows, censored;
    int dates;          // a DateOrder, which holds whatever the values say
    int recorded_dates; // a model's, for a column whose own values do not tell
    bool header, no_header;

    bool design;      // guess nothing: commas, a header, a final newline, and no marks
    bool live;        // hand on whole rows as soon as the input pauses
    bool mixes_zones; // times with a zone may stand among those without one
} TableOptions;

#define DEFAULT_TABLE_OPTIONS ((TableOptions){.skip = FIND_THE_HEADER})

// The separator that the user chose, or 0.
bool table_options_separator(const TableOptions *options, char *separator, Error *error);
