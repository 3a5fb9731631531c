#include "train/design_rows.h"

#include "base/memory.h"
#include "base/spool.h"
#include "number/number.h"
#include "term/codes.h"

// Where a column's values go, if they are numbers; else NULL.
static double *numbers_of(const Design *design, const DesignColumn *column, const Rows *rows)
{
    if (column->kind == DESIGN_NUMBER)
        return rows_column(rows, column->slot);
    if (column->kind == DESIGN_TARGET)
        return layout_has_labels(&design->layout) ? NULL : rows->target;
    switch (column->role) {
    case TAG_WEIGHT: return rows->weight;
    case TAG_COUNT: return rows->frequency;
    case TAG_TRIALS: return rows->trials;
    case TAG_OFFSET: return rows->offset;
    default: return NULL;
    }
}

// Likewise, if they are labels.
static int32_t *codes_of(const Design *design, const DesignColumn *column, const DesignRows *own)
{
    if (column->kind == DESIGN_CATEGORY)
        return rows_codes(&own->rows, design_factor(design, column)->category);
    if (column->kind == DESIGN_TARGET && layout_has_labels(&design->layout))
        return own->class_codes;
    if (column->role == TAG_CLUSTER && design->layout.clusterings)
        return rows_clusters(&own->rows, column->slot);
    if (column == design->subset_column)
        return own->rows.subset;
    return column->role == TAG_GROUP ? own->rows.group : NULL;
}

static void check_unusual_bias(Block *block, size_t row, Text field)
{
    double value;
    if (number_read(field, '.', &value) && value == 1)
        return;
    if (header_is_bias(field))
        block_refuse(
            block, row,
            "this is the header of another design\n"
            "Name the designs as arguments instead of joining them: they are then matched by name.");
    else
        block_refuse(
            block, row,
            "column bias: \"%s\" is not 1, so this is not a design\nPass the table through rg-design first.",
            SHOWN(field));
}

static void check_bias(const Design *design, Block *block)
{
    const size_t count = block->rows;
    const DesignColumn *bias = design_find(design, DESIGN_BIAS);
    if (!bias)
        return;
    const FieldStrip fields = block_column_strip(block, (size_t)(bias - design->columns));
    for (size_t row = 0; row < count; row++) {
        Text field = strip_text(fields, row);
        if (field.length != 1 || field.bytes[0] != '1')
            check_unusual_bias(block, row, field);
    }
}

static void copy_numbers(NumberColumn *column, const Design *design, const Block *block,
                         const ComputedColumns *computed)
{
    bool is_count = design->columns[column->column].role == TAG_COUNT;
    const double *values =
        is_count && computed->counts
            ? computed->counts
            : frame_values(computed->frame, computed->operands[column->column].step);
    memcpy(column->values, values, block->rows * sizeof *values);
    column->gaps = true;
}

static void read_numbers(DesignRows *own, const Design *design, Block *block,
                         const ComputedColumns *computed)
{
    size_t count = 0;
    for (size_t i = 0; i < design->count; i++) {
        double *values = numbers_of(design, &design->columns[i], &own->rows);
        if (values)
            own->numbers[count++] = (NumberColumn){.column = i, .values = values};
    }
    if (!computed)
        block_read_numbers(block, own->numbers, count);
    for (size_t i = 0; computed && i < count; i++)
        copy_numbers(&own->numbers[i], design, block, computed);
    for (size_t i = 0; i < count; i++) {
        const NumberColumn *column = &own->numbers[i];
        if (!column->gaps)
            continue;
        for (size_t row = 0; row < block->rows; row++) {
            if (isnan(column->values[row])) {
                own->missing[column->column]++;
                block_drop(block, row);
            }
        }
    }
}

// A class's code is kept as a double, so that the kernels can compare it.
static void store_classes(const DesignRows *own, size_t count)
{
    for (size_t row = 0; row < count; row++)
        own->rows.target[row] = own->class_codes[row];
}

static void drop_rows_without_a_level(Block *block, const int32_t *codes)
{
    for (size_t row = 0; row < block->rows; row++)
        if (codes[row] == NO_LEVEL)
            block_drop(block, row);
}

static void read_labels(DesignRows *own, const Design *design, Block *block,
                        const ComputedColumns *computed)
{
    for (size_t i = 0; i < design->count; i++) {
        int32_t *codes = codes_of(design, &design->columns[i], own);
        if (!codes)
            continue;
        label_cache_trim(&own->caches[i]);
        if (computed)
            frame_cache_labels(computed->frame, block, computed->operands[i], &own->caches[i],
                               codes);
        else
            own->missing[i] = label_cache_add_all(&own->caches[i], block_column_strip(block, i),
                                                  block->rows, codes);
        if (computed || own->missing[i])
            drop_rows_without_a_level(block, codes);
    }
    if (layout_has_labels(&design->layout))
        store_classes(own, block->rows);
}

static void refuse_negative(const Design *design, Tag role, const char *noun, const double *values,
                            Block *block)
{
    const DesignColumn *column = design_role(design, role);
    if (!column)
        return;
    for (size_t row = 0; row < block->rows; row++)
        if (values[row] < 0)
            block_refuse(
                block, row,
                "column %s: the %s %s is negative\nLeave such rows out with rg-design --where.",
                SHOWN_STRING(column->header), noun, SHOWN_NUMBER(values[row]));
}

static void refuse_impossible_targets(const Design *design, const Rows *rows, Block *block)
{
    const Family *family = design->layout.family;
    for (size_t row = 0; family->fault_in_target && row < block->rows; row++) {
        double y = rows->target[row];
        const char *fault = isnan(y) ? NULL : family->fault_in_target(y);
        if (fault)
            block_refuse(
                block, row,
                "column %s: %s %s\nLeave such rows out with rg-design --where, or use rg-linfit.",
                SHOWN_STRING(design_target(design)->header), SHOWN_NUMBER(y), fault);
    }
}

static void turn_successes_into_shares(const Design *design, const Rows *rows, Block *block)
{
    for (size_t row = 0; row < block->rows; row++) {
        double successes = rows->target[row], trials = rows->trials[row];
        if (isnan(successes) || isnan(trials))
            continue;
        if (successes < 0 || successes > trials || successes != floor(successes) ||
            trials != floor(trials))
            block_refuse(
                block, row,
                "column %s: there cannot be %s successes in %s trials\n"
                "With --trials both are whole numbers, and the target counts the successes: not their share.",
                SHOWN_STRING(design_target(design)->header), SHOWN_NUMBER(successes),
                SHOWN_NUMBER(trials));
        rows->target[row] = successes / trials;
    }
}

static void combine_weights(DesignRows *own, const Design *design, Block *block)
{
    const Rows *rows = &own->rows;
    refuse_negative(design, TAG_WEIGHT, "weight", rows->weight, block);
    refuse_negative(design, TAG_COUNT, "count", rows->frequency, block);
    if (design->layout.has_trials)
        turn_successes_into_shares(design, rows, block);
    for (size_t row = 0; row < block->rows; row++) {
        double precision = design->layout.weighted ? rows->weight[row] : 1;
        rows->weight[row] = precision * rows->frequency[row] * rows->trials[row];
        if (rows->weight[row] == 0 && block_keeps(block, row)) {
            own->zero_weight++;
            block_drop(block, row);
        }
    }
}

static void keep_complete_rows(DesignRows *own, const RowLayout *layout, const Block *block)
{
    uint32_t *listed = scratch_aligned(&own->kept_list, block->rows * sizeof *listed);
    size_t count = 0;
    for (uint32_t row = 0; row < block->rows; row++) {
        // Written whether kept or not: a branch on scattered gaps would be mispredicted.
        listed[count] = row;
        count += block_keeps(block, row) ? 1 : 0;
    }
    own->rows = rows_select(layout, &own->rows, listed, count, &own->kept_rows);
}

static void start_block(DesignRows *own, const Design *design, const Block *block)
{
    if (!own->numbers) {
        own->column_count = design->count;
        own->numbers = NEW(NumberColumn, design->count);
        own->caches = NEW(LabelCache, design->count);
        own->missing = NEW(size_t, design->count);
        for (size_t i = 0; i < design->count; i++)
            if (design->columns[i].kind != DESIGN_NUMBER && design->columns[i].term)
                own->caches[i].holds_codes =
                    term_has_codes(design->columns[i].term, &design->recipe);
    }
    memset(own->missing, 0, design->count * sizeof *own->missing);
    own->zero_weight = 0;
    RESERVE(own->class_codes, own->class_capacity, block->rows);
    own->rows = own->all = rows_make(&design->layout, block->rows, &own->all_rows);
}

void design_rows_read(DesignRows *own, const Design *design, Block *block,
                      const ComputedColumns *computed)
{
    const RowLayout *layout = &design->layout;
    start_block(own, design, block);
    rows_fill_bias(&own->rows);
    if (!computed)
        check_bias(design, block);
    read_numbers(own, design, block, computed);
    read_labels(own, design, block, computed);
    refuse_impossible_targets(design, &own->rows, block);
    if (layout_has_weights(layout))
        combine_weights(own, design, block);
    if (block->fault.found)
        return;
    rows_clear_padding(layout, &own->rows);
    if (block->dropped)
        keep_complete_rows(own, layout, block);
    rows_take_offset_off_target(layout, &own->rows);
    design_expand_splines(design, &own->rows);
}

static Names *labels_of(Design *design, const DesignColumn *column)
{
    if (column->kind == DESIGN_CATEGORY)
        return design_levels(design, column);
    if (column->role == TAG_CLUSTER)
        return &design->clusters[column->slot];
    if (column == design->subset_column)
        return &design->subsets;
    return column->role == TAG_GROUP ? &design->groups : &design->classes;
}

// A design without clusters of its own has its groups for them. With two columns of clusters, a
// third clustering is their crossing.
static void complete_clusters(Design *design, const Rows *rows)
{
    if (!design->cluster_columns)
        memcpy(rows_clusters(rows, 0), rows->group, rows->count * sizeof *rows->group);
    for (size_t row = 0; design->cluster_columns == 2 && row < rows->count; row++) {
        const int32_t pair[] = {rows_clusters(rows, 0)[row], rows_clusters(rows, 1)[row]};
        rows_clusters(rows, 2)[row] =
            (int32_t)names_add(&design->clusters[2], (Text){(const char *)pair, sizeof pair});
    }
}

void design_rows_resolve(DesignRows *own, Design *design)
{
    size_t count = own->rows.count;
    if (layout_has_labels(&design->layout))
        for (size_t row = 0; row < count; row++)
            own->class_codes[row] = (int32_t)own->rows.target[row];
    for (size_t i = 0; i < design->count; i++) {
        int32_t *codes = codes_of(design, &design->columns[i], own);
        if (codes)
            label_cache_resolve(&own->caches[i], '.', labels_of(design, &design->columns[i]), codes,
                                count);
    }
    if (layout_has_labels(&design->layout))
        store_classes(own, count);
    if (design->layout.clusterings)
        complete_clusters(design, &own->rows);
}

void design_rows_free(DesignRows *own)
{
    for (size_t i = 0; i < own->column_count; i++)
        label_cache_free(&own->caches[i]);
    free(own->numbers);
    free(own->caches);
    free(own->missing);
    free(own->class_codes);
    buffer_free(&own->all_rows);
    buffer_free(&own->kept_rows);
    buffer_free(&own->kept_list);
}
