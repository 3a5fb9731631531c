// The cells of a column that are no numbers: its labels, or the strays among its numbers.
#pragma once

#include "base/names.h"
#include "base/spool.h"

// Words with how often each stands, in chunks of a spool. A word may have several records, each
//
//     uint32_t count, length;  char bytes[length];
//
// Zeroed, it is empty.
typedef struct {
    size_t *chunks;
    size_t chunk_count, records;
} WordSet;

// A whole number, written out, whose last digits a double loses.
bool is_long_number(Text word);

void word_record_put(Buffer *records, Text word, size_t count);

// By one thread at a time.
bool word_set_add(WordSet *set, Spool *spool, Text records, Error *error);
void word_set_free(WordSet *set);

// Some of a column's words, and the commonest of them; of equals, the first in byte order.
typedef struct {
    size_t count, distinct;
    char *example;
    size_t example_count;
} WordTally;

typedef enum {
    WORD_PLAIN,
    WORD_NUMBER,      // 12, or 1,234
    WORD_LIMIT,       // <0.01
    WORD_WITH_UNIT,   // 3 ft
    WORD_IN_BRACKETS, // (100.00)
    WORD_DATE,
    WORD_LONG_NUMBER, // 12345678901234567890
    WORD_HUGE_NUMBER, // 1e+30
    WORD_KINDS,
} WordKind;

typedef struct {
    bool sets_huge_apart; // set by the caller; or else those two kinds are WORD_NUMBER
    size_t count, distinct;
    WordTally kinds[WORD_KINDS];
    char *alike[2]; // two labels that may be meant as one; else NULL
} WordFigures;

// Goes through a temporary file where the different words outgrow the budget, which is in bytes.
// Any number of threads may do this at once.
bool word_figures_of(WordFigures *figures, const WordSet *set, const Spool *spool, size_t budget,
                     Error *error);
void word_figures_free(WordFigures *figures);
