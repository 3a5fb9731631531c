#include "train/group_sums.h"

#include "base/memory.h"
#include "term/codes.h"

enum {
    NO_GROUP = MOST_GROUP_FOLDS,
    SMALL_TABLE = 4 << 20, // bytes of rows; and no more than this stay in memory
    IN_SEVERAL_FOLDS = UINT8_MAX,
};

GroupSums *group_sums_new(const Design *design)
{
    GroupSums *sums = NEW(GroupSums, 1);
    sums->column = (size_t)(design_role(design, TAG_GROUP) - design->columns);
    spool_init(&sums->kept, SMALL_TABLE);
    return sums;
}

static void forget_folds(GroupSums *sums)
{
    for (size_t fold = 0; fold < COUNT_OF(sums->each); fold++)
        sums_free(&sums->each[fold]);
    spool_free(&sums->kept);
}

void group_sums_free(GroupSums *sums)
{
    if (!sums)
        return;
    forget_folds(sums);
    names_free(&sums->groups);
    free(sums->kept_folds);
    free(sums->seen_in);
    free(sums);
}

// The groups of the rows that are kept, as numbers among the thread's own.
static void read_groups(GroupBlock *own, const Design *design, size_t column, const Block *block,
                        int32_t *codes)
{
    label_cache_trim(&own->cache);
    if (!own->cache.written.count)
        names_free(&own->groups);
    own->cache.keeps_case = true;
    own->cache.holds_codes = term_has_codes(design->columns[column].term, &design->recipe);
    label_cache_add_all(&own->cache, block_column_strip(block, column), block->rows, codes);
    size_t count = 0;
    for (size_t row = 0; block->dropped && row < block->rows; row++) {
        codes[count] = codes[row];
        count += block_keeps(block, row) ? 1 : 0;
    }
    label_cache_resolve(&own->cache, '.', &own->groups, codes, block->rows - block->dropped);
}

// False if the block has too many groups for each to be a part.
static bool part_by_group(GroupBlock *own, const int32_t *codes, size_t rows, uint32_t *parts)
{
    uint8_t *part_of = scratch_aligned(&own->scratch, own->groups.count); // plus 1
    for (size_t row = 0; row < rows; row++)
        if (codes[row] != NO_LEVEL)
            part_of[codes[row]] = 0;
    uint8_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        if (codes[row] != NO_LEVEL && !part_of[codes[row]]) {
            if (count == MOST_GROUP_FOLDS)
                return false;
            own->listed[count++] = (size_t)codes[row];
            part_of[codes[row]] = count;
        }
        parts[row] = codes[row] == NO_LEVEL ? NO_GROUP : part_of[codes[row]] - 1U;
    }
    return true;
}

void group_sums_begin(GroupBlock *own, const GroupSums *sums, const Design *design,
                      const Rows *rows, const Block *block)
{
    int32_t *codes = scratch_aligned(&own->lists, 2 * block->rows * sizeof *codes);
    uint32_t *parts = (uint32_t *)(codes + block->rows);
    read_groups(own, design, sums->column, block, codes);
    own->are_many = !part_by_group(own, codes, rows->count, parts);
    for (size_t row = 0; own->are_many && row < rows->count; row++)
        parts[row] =
            codes[row] == NO_LEVEL ? NO_GROUP : fold_of_label(&own->groups, (size_t)codes[row]);
    Partition *partition = &own->partition;
    partition_dealt_rows(partition, &design->layout, (DealtRows){*rows, parts},
                         (FoldSpan){0, NO_GROUP + 1, 1});
    for (FoldRows *part = partition->folds; part < partition->folds + partition->count; part++)
        sums_begin(&part->sums, &design->layout, &part->rows, &own->scratch);
}

static void deal_by_labels(GroupSums *sums)
{
    Sums *by_group = COPY_OF(sums->each, MOST_GROUP_FOLDS);
    memset(sums->each, 0, MOST_GROUP_FOLDS * sizeof *sums->each);
    for (size_t group = 0; group < smaller(sums->groups.count, MOST_GROUP_FOLDS); group++) {
        sums_add(&sums->each[fold_of_label(&sums->groups, group)], &by_group[group]);
        sums_free(&by_group[group]);
    }
    free(by_group);
    sums->are_many = true;
}

static KeptFold fold_of_part(GroupSums *sums, const GroupBlock *own, uint32_t part)
{
    if (part == NO_GROUP || own->are_many)
        return (KeptFold){part, part};
    KeptFold fold = {.of_label = fold_of_label(&own->groups, own->listed[part])};
    if (!sums->are_many)
        fold.of_group =
            (uint32_t)names_add(&sums->groups, names_text(&own->groups, own->listed[part]));
    return fold;
}

// Lists the rows that have a level which no other fold has had. Returns how many there are.
static size_t list_doubtful_rows(GroupSums *sums, const RowLayout *layout, const Rows *rows,
                                 uint8_t fold, uint32_t *listed)
{
    while (sums->seen_count < layout->columns)
        APPEND(sums->seen_in, sums->seen_count, 0);
    memset(listed, 0, rows->count * sizeof *listed);
    for (size_t category = 0; category < layout->categories; category++) {
        const uint32_t *column = layout->factors[category].column;
        const int32_t *codes = rows_codes(rows, category);
        for (size_t row = 0; row < rows->count; row++) {
            uint8_t *seen = &sums->seen_in[column[codes[row]]];
            if (*seen == IN_SEVERAL_FOLDS)
                continue;
            *seen = !*seen || *seen == fold + 1 ? fold + 1 : IN_SEVERAL_FOLDS;
            listed[row] |= *seen != IN_SEVERAL_FOLDS ? 1 : 0;
        }
    }
    size_t count = 0;
    for (uint32_t row = 0; row < rows->count; row++)
        if (listed[row])
            listed[count++] = row;
    return count;
}

static bool keep_rows(GroupSums *sums, GroupBlock *own, const RowLayout *layout, Rows rows,
                      KeptFold fold, Error *error)
{
    sums->lacks_rows = sums->lacks_rows || sums->kept.held >= SMALL_TABLE;
    if (sums->lacks_rows && !layout->categories)
        return true;
    uint32_t *listed = scratch_aligned(&own->scratch, rows.count * sizeof *listed);
    size_t count = list_doubtful_rows(sums, layout, &rows, (uint8_t)fold.of_label, listed);
    if (sums->lacks_rows && !count)
        return true;
    if (sums->lacks_rows)
        rows = rows_select(layout, &rows, listed, count, &own->packed);
    size_t chunks = sums->kept.count;
    APPEND(sums->kept_folds, chunks, fold);
    Text packed = rows_pack(layout, &rows, &own->scratch);
    return spool_add(&sums->kept, packed.bytes, packed.length, error);
}

// The part was copied out before the levels had their codes.
static void copy_codes(const FoldRows *part, const Rows *rows, const RowLayout *layout)
{
    for (size_t category = 0; part->rows.codes != rows->codes && category < layout->categories;
         category++) {
        const int32_t *from = rows_codes(rows, category);
        int32_t *to = rows_codes(&part->rows, category);
        for (size_t row = 0; row < part->rows.count; row++)
            to[row] = from[part->listed[row]];
    }
}

bool group_sums_finish(GroupSums *sums, GroupBlock *own, const RowLayout *layout, Sums *total,
                       Error *error)
{
    if (!sums->is_abandoned && (layout->absorbs || layout->columns > MOST_COLUMNS_BY_GROUP)) {
        group_sums_total(sums, total);
        forget_folds(sums);
        sums->is_abandoned = true;
    }
    const Partition *partition = &own->partition;
    for (const FoldRows *part = partition->folds; part < partition->folds + partition->count;
         part++) {
        KeptFold fold = fold_of_part(sums, own, (uint32_t)part->fold);
        if (!sums->are_many && (own->are_many || sums->groups.count > MOST_GROUP_FOLDS))
            deal_by_labels(sums);
        Sums *each = &sums->each[sums->are_many ? fold.of_label : fold.of_group];
        copy_codes(part, &partition->dealt.rows, layout);
        sums_finish(sums->is_abandoned ? total : each, &part->sums, layout, &part->rows,
                    &own->scratch);
        if (!sums->is_abandoned && part->fold != NO_GROUP &&
            !keep_rows(sums, own, layout, part->rows, fold, error))
            return false;
    }
    return true;
}

void group_sums_total(const GroupSums *sums, Sums *total)
{
    for (size_t fold = 0; fold < COUNT_OF(sums->each); fold++)
        sums_add(total, &sums->each[fold]);
}

void group_block_free(GroupBlock *own)
{
    label_cache_free(&own->cache);
    names_free(&own->groups);
    partition_free(&own->partition);
    buffer_free(&own->lists);
    buffer_free(&own->scratch);
    buffer_free(&own->packed);
}
