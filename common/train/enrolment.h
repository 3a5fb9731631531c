// A design's roster, which is made as its rows are loaded.
#pragma once

#include "resample/roster.h"
#include "train/design_rows.h"

// Zeroed, it is not in use.
typedef struct {
    Spool roster;
    bool is_forward;                   // then the labels are times, and else any classes
    size_t group_column, label_column; // of the design; or NOT_FOUND
    Names groups, labels;              // of all the rows, complete or not
    size_t *chunk_of_block, block_count;
} Enrolment;

// `forward` is the design's column of times, or NULL.
void enrolment_init(Enrolment *enrolment, const Design *design, const DesignColumn *forward,
                    size_t memory);
void enrolment_free(Enrolment *enrolment);

// One thread's. Zeroed, it is ready.
typedef struct {
    RosterEntry *entries;
    LabelCache groups, labels;
    int32_t *group_codes, *label_codes;
    Buffer memory;
} EnrolledBlock;

// In parallel, once the block's rows are read; and then in its turn.
void enrolment_read(EnrolledBlock *own, const Enrolment *enrolment, const Design *design,
                    const DesignRows *read, const Block *block);
bool enrolment_add(Enrolment *enrolment, EnrolledBlock *own, const Block *block, Error *error);
void enrolled_block_free(EnrolledBlock *own);
