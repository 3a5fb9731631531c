#include "train/enrolment.h"

#include "base/memory.h"
#include "term/codes.h"

static size_t place_of(const Design *design, const DesignColumn *column)
{
    return column ? (size_t)(column - design->columns) : NOT_FOUND;
}

void enrolment_init(Enrolment *enrolment, const Design *design, const DesignColumn *forward,
                    size_t memory)
{
    const DesignColumn *group = design_role(design, TAG_GROUP);
    const DesignColumn *classes =
        layout_has_labels(&design->layout) && !group ? design_target(design) : NULL;
    *enrolment = (Enrolment){.is_forward = forward != NULL,
                             .group_column = place_of(design, group),
                             .label_column = place_of(design, forward ? forward : classes)};
    spool_init(&enrolment->roster, memory);
}

void enrolment_free(Enrolment *enrolment)
{
    spool_free(&enrolment->roster);
    names_free(&enrolment->groups);
    names_free(&enrolment->labels);
    free(enrolment->chunk_of_block);
}

// Returns NULL if there is no such column.
static int32_t *read_codes(LabelCache *cache, const Design *design, size_t column,
                           const Block *block, int32_t *codes)
{
    if (column == NOT_FOUND)
        return NULL;
    label_cache_trim(cache);
    cache->holds_codes = term_has_codes(design->columns[column].term, &design->recipe);
    label_cache_add_all(cache, block_column_strip(block, column), block->rows, codes);
    return codes;
}

void enrolment_read(EnrolledBlock *own, const Enrolment *enrolment, const Design *design,
                    const DesignRows *read, const Block *block)
{
    size_t rows = block->rows;
    int32_t *codes =
        scratch_aligned(&own->memory, rows * (2 * sizeof *codes + sizeof(RosterEntry)));
    own->entries = (RosterEntry *)(codes + 2 * rows);
    own->group_codes = read_codes(&own->groups, design, enrolment->group_column, block, codes);
    own->label_codes =
        read_codes(&own->labels, design, enrolment->label_column, block, codes + rows);
    for (size_t row = 0; row < rows; row++) {
        bool is_fitted = block_keeps(block, row);
        own->entries[row] = (RosterEntry){
            read->all.frequency[row], NO_LEVEL, NO_LEVEL,
            is_fitted || design_row_has_outcome(read, &design->layout, row), is_fitted};
    }
}

bool enrolment_add(Enrolment *enrolment, EnrolledBlock *own, const Block *block, Error *error)
{
    if (own->group_codes) {
        label_cache_resolve(&own->groups, '.', &enrolment->groups, own->group_codes, block->rows);
        for (size_t row = 0; row < block->rows; row++)
            own->entries[row].group = own->group_codes[row];
    }
    if (own->label_codes) {
        label_cache_resolve(&own->labels, '.', &enrolment->labels, own->label_codes, block->rows);
        for (size_t row = 0; row < block->rows; row++)
            own->entries[row].label = own->label_codes[row];
    }
    while (enrolment->block_count <= block->number)
        APPEND(enrolment->chunk_of_block, enrolment->block_count, enrolment->roster.count);
    return spool_add(&enrolment->roster, own->entries, block->rows * sizeof *own->entries, error);
}

void enrolled_block_free(EnrolledBlock *own)
{
    label_cache_free(&own->groups);
    label_cache_free(&own->labels);
    buffer_free(&own->memory);
}
