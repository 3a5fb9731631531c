// The figures of every series of a survey, worked out on every core.
#pragma once

#include "figures.h"
#include "survey.h"

typedef struct {
    const Survey *survey;
    const Column *column;
    size_t missing, doubtful;
    bool has_leading_zeros;
    Figures numbers;
    WordFigures words;   // in a column of numbers, only the strays
    size_t long_numbers; // whose last digits are lost
} Summary;

typedef bool SummaryVisitor(void *context, size_t group, const Summary *summary, Error *error);

// Visits each column but that of --by, group by group in the order given, one at a time.
bool summarise(const Survey *survey, const size_t *group_order, SummaryVisitor *visit,
               void *context, Error *error);
