// One pass over a table, which keeps each column of each group for the statistics.
#pragma once

#include "number/values.h"
#include "pairs.h"
#include "table/table.h"
#include "words.h"

// Each takes several hundred bytes, whatever --memory says.
enum { MOST_SERIES = 1000000, MOST_PAIRS = 2000000 };

// One column of one group.
typedef struct {
    size_t missing;
    size_t doubtful;        // cells that were read in one of two ways: NA among codes, or 1.100
    bool has_leading_zeros; // as 02134 has
    ValueSet values;
    WordSet words;
    Buffer waiting_values, waiting_words; // too few as yet for a chunk of their own
} Series;

// While the table runs, threads read the first part and only the merging one touches the rest.
typedef struct {
    Table *table;
    size_t by; // a column, or NOT_FOUND
    bool correlates, remarks_on_unread_rows;
    size_t *numeric, numeric_count; // the columns of numbers or dates, but for `by`
    size_t memory;

    Names groups;       // without `by`, there is one, with an empty label
    Series *series;     // for each group, one for each of the table's columns
    PairMoments *pairs; // for each group, a triangle of the numeric columns
    size_t series_count, series_capacity, pair_capacity;
    bool has_totals_row;
    size_t unread_rows;     // which do not have the table's columns
    size_t doubtful_groups; // rows whose group is NA among codes
    Spool spool;
    size_t waiting_bytes;
    Buffer packed;
} Survey;

// Set the first part, but for `numeric`. Free it even if this fails.
bool survey_run(Survey *survey, Error *error);
void survey_free(Survey *survey);
