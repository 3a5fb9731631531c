// From a design's text to rows of numbers, and their sums.
#include "base/memory.h"
#include "cli/message.h"
#include "cli/trust.h"
#include "number/number.h"
#include "table/numbers.h"
#include "term/levels.h"
#include "train/training.h"

enum { MOST_CLASSES = 100 };

typedef struct {
    Training *training;
    const Needs *needs;
} Loader;

typedef struct {
    Rows rows;
    Sums part;
    NumberColumn *numbers;
    size_t number_count;
    LabelCache *caches; // by part
    size_t *missing;    // likewise
    size_t part_count, zero_weight;
    int32_t *classes;
    size_t class_capacity;
    Buffer whole, complete, scratch, carried;
} Worker;

bool training_open(Training *training, Table *table, const FitSettings *settings, Strings paths,
                   bool grouped, Error *error)
{
    *training = (Training){0};
    spool_init(&training->spool, settings->memory);
    if (!table_open(table, &(TableOptions){.skip = FIND_THE_HEADER, .design = true}, paths, error))
        return false;
    if (!settings->no_bias && table_column_named(table, text_of("bias")) == NOT_FOUND)
        return fail(error,
                    "%s: the table has no bias column, so it is not a design\n"
                    "Pass it through rg-design first. To fit through the origin, say --no-bias.",
                    table->name);
    Text *headers = NEW(Text, table->width);
    for (size_t i = 0; i < table->width; i++)
        headers[i] = table->columns[i].name;
    bool ok = layout_make(&training->layout, headers, table->width, settings->linear, error);
    free(headers);
    table_pass_all(table);
    if (!ok) {
        error_prefix(error, "%s: ", table->name);
        return false;
    }
    training->layout.shape.grouped = grouped && layout_find(&training->layout, PART_GROUP);
    if (!grouped && layout_find(&training->layout, PART_GROUP))
        note("the group has no effect on this fit: only --errors cluster and rg-cv use it");
    return fit_settings_suit(settings, &training->layout.shape, 0, error);
}

static double *numbers_of(const Layout *layout, const Part *part, const Rows *rows)
{
    switch (part->kind) {
    case PART_NUMBER: return rows_column(rows, part->slot);
    case PART_WEIGHT: return rows->weight;
    case PART_COUNT: return rows->frequency;
    case PART_OFFSET: return rows->offset;
    default: return part->kind == PART_TARGET && layout->shape.linear ? rows->target : NULL;
    }
}

static int32_t *codes_of(const Layout *layout, const Part *part, const Rows *rows, int32_t *classes)
{
    switch (part->kind) {
    case PART_CATEGORY: return rows_codes(rows, layout_factor(layout, part)->category);
    case PART_GROUP: return rows->group;
    default: return part->kind == PART_TARGET && !layout->shape.linear ? classes : NULL;
    }
}

static void read_numbers(Worker *worker, const Layout *layout, Block *block)
{
    worker->number_count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        double *values = numbers_of(layout, &layout->parts[i], &worker->rows);
        if (values)
            worker->numbers[worker->number_count++] = (NumberColumn){.column = i, .values = values};
    }
    block_read_numbers(block, worker->numbers, worker->number_count);
    for (const NumberColumn *column = worker->numbers;
         column < worker->numbers + worker->number_count; column++) {
        for (size_t row = 0; column->gaps && row < block->rows; row++) {
            if (isnan(column->values[row])) {
                worker->missing[column->column]++;
                block_drop(block, row);
            }
        }
    }
}

static void read_labels(Worker *worker, const Layout *layout, Block *block)
{
    for (size_t i = 0; i < layout->count; i++) {
        int32_t *codes = codes_of(layout, &layout->parts[i], &worker->rows, worker->classes);
        for (size_t row = 0; codes && row < block->rows; row++) {
            codes[row] = label_cache_add(&worker->caches[i], block_field(block, row, i));
            if (codes[row] == NO_LEVEL) {
                worker->missing[i]++;
                block_drop(block, row);
            }
        }
    }
    for (size_t row = 0; !layout->shape.linear && row < block->rows; row++)
        worker->rows.target[row] = worker->classes[row];
}

static void read_bias(const Layout *layout, Block *block, const Rows *rows)
{
    const Part *bias = layout_find(layout, PART_BIAS);
    for (size_t row = 0; row < block->rows; row++)
        rows_column(rows, BIAS_COLUMN)[row] = 1;
    for (size_t row = 0; bias && row < block->rows; row++) {
        Text field = block_field(block, row, (size_t)(bias - layout->parts));
        double value;
        if (!text_is(field, "1") && !(number_read(field, '.', &value) && value == 1))
            block_refuse(
                block, row,
                "column bias: \"%s\" is not 1, so this is not a design\nPass the table through rg-design first.",
                SHOWN(field));
    }
}

static void apply_weights(Worker *worker, const Layout *layout, Block *block)
{
    const Shape *shape = &layout->shape;
    const Rows *rows = &worker->rows;
    for (size_t row = 0; row < block->rows; row++) {
        double precision = shape->weighted ? rows->weight[row] : 1,
               frequency = rows->frequency[row];
        if (precision < 0 || frequency < 0)
            block_refuse(
                block, row,
                "column %s: the %s %s is negative\nLeave such rows out with rg-design --where.",
                SHOWN_STRING(layout_find(layout, precision < 0 ? PART_WEIGHT : PART_COUNT)->header),
                precision < 0 ? "weight" : "count",
                SHOWN_NUMBER(precision < 0 ? precision : frequency));
        rows->weight[row] = precision * frequency;
        if (rows->weight[row] == 0 && block_keeps(block, row)) {
            worker->zero_weight++;
            block_drop(block, row);
        }
    }
}

static void keep_complete_rows(Worker *worker, const Shape *shape, const Block *block)
{
    uint32_t *listed = scratch_aligned(&worker->scratch, block->rows * sizeof *listed);
    size_t count = 0;
    for (uint32_t row = 0; row < block->rows; row++) {
        listed[count] = row;
        count += block_keeps(block, row);
    }
    worker->rows = rows_select(shape, &worker->rows, listed, count, &worker->complete);
}

static void start_block(Worker *worker, const Layout *layout, const Block *block)
{
    if (!worker->numbers) {
        worker->part_count = layout->count;
        worker->numbers = NEW(NumberColumn, layout->count);
        worker->caches = NEW(LabelCache, layout->count);
        worker->missing = NEW(size_t, layout->count);
    }
    memset(worker->missing, 0, layout->count * sizeof *worker->missing);
    worker->zero_weight = worker->carried.length = 0;
    RESERVE(worker->classes, worker->class_capacity, block->rows);
    worker->rows = rows_make(&layout->shape, block->rows, &worker->whole);
}

static void read_block(void *context, void *state, Block *block)
{
    const Loader *loader = context;
    const Layout *layout = &loader->training->layout;
    const Shape *shape = &layout->shape;
    Worker *worker = state;
    start_block(worker, layout, block);
    read_bias(layout, block, &worker->rows);
    read_numbers(worker, layout, block);
    read_labels(worker, layout, block);
    if (shape->weighted || shape->counted)
        apply_weights(worker, layout, block);
    if (block->fault.found)
        return;
    for (size_t row = 0; shape->linear && shape->offset && row < block->rows; row++)
        worker->rows.target[row] -= worker->rows.offset[row];
    rows_clear_padding(shape, &worker->rows);
    if (block->dropped)
        keep_complete_rows(worker, shape, block);
    if (!loader->needs->skip_sums)
        sums_begin(&worker->part, shape, &worker->rows, &worker->scratch);
    if (loader->needs->carrier)
        loader->needs->carrier->write(loader->needs->carrier->context, block, &worker->carried);
}

static bool check_classes(const Layout *layout, Error *error)
{
    const Names *classes = &layout->classes;
    bool fractions = false;
    for (size_t code = 0; code < classes->count && !is_trusted(GUARD_CLASSES); code++) {
        double value;
        fractions |= label_is_number(names_text(classes, code), &value) && value != floor(value);
    }
    if (classes->count > MOST_CLASSES || (classes->count > 2 && fractions))
        return fail(error,
                    "the target %s has %s, so it is no set of classes\n"
                    "Use rg-linfit, or make it a comparison: rg-design -y 'Y>10'.",
                    SHOWN_STRING(layout_target(layout)->header),
                    fractions ? "fractions among its values" : "more than the limit of 100 values");
    return true;
}

static bool resolve_labels(Worker *worker, Layout *layout, Error *error)
{
    const Rows *rows = &worker->rows;
    size_t classes = layout->classes.count;
    bool labelled = !layout->shape.linear && worker->classes;
    for (size_t row = 0; labelled && row < rows->count; row++)
        worker->classes[row] = (int32_t)rows->target[row];
    for (size_t i = 0; i < layout->count; i++) {
        const Part *part = &layout->parts[i];
        int32_t *codes = codes_of(layout, part, rows, worker->classes);
        if (codes)
            label_cache_resolve(&worker->caches[i], '.',
                                part->kind == PART_CATEGORY ? layout_levels(layout, part)
                                : part->kind == PART_GROUP  ? &layout->groups
                                                            : &layout->classes,
                                codes, rows->count);
    }
    for (size_t row = 0; labelled && row < rows->count; row++)
        rows->target[row] = worker->classes[row];
    return (classes == layout->classes.count || check_classes(layout, error)) &&
           layout_admit_levels(layout, error);
}

static bool add_block(void *context, void *state, Block *block, Error *error)
{
    const Loader *loader = context;
    const Needs *needs = loader->needs;
    Training *training = loader->training;
    Layout *layout = &training->layout;
    Worker *worker = state;
    if (block->fault.found)
        return true;
    if (!resolve_labels(worker, layout, error))
        return false;
    for (size_t i = 0; i < layout->count; i++)
        training_count_missing(training, text_of(layout->parts[i].header), worker->missing[i]);
    training->dropped += block->dropped - worker->zero_weight;
    training->zero_weight += worker->zero_weight;
    for (size_t row = 0; !layout->shape.linear && row < worker->rows.count; row++)
        training->class_order =
            31 * training->class_order + layout->classes.entries[worker->classes[row]].hash;
    rows_place(&worker->rows, training->rows);
    training->rows += worker->rows.count;
    if (!needs->skip_sums)
        sums_finish(&training->sums, &worker->part, &layout->shape, &worker->rows,
                    &worker->scratch);
    return (!needs->keep_rows || spool_add(&training->spool, worker->rows.bytes.bytes,
                                           worker->rows.bytes.length, error)) &&
           (!needs->carrier || spool_add(&needs->carrier->spool, worker->carried.bytes,
                                         worker->carried.length, error));
}

static void release_worker(void *state)
{
    Worker *worker = state;
    for (size_t i = 0; i < worker->part_count; i++)
        label_cache_free(&worker->caches[i]);
    free(worker->numbers);
    free(worker->caches);
    free(worker->missing);
    free(worker->classes);
    sums_free(&worker->part);
    buffer_free(&worker->whole);
    buffer_free(&worker->complete);
    buffer_free(&worker->scratch);
    buffer_free(&worker->carried);
}

bool training_load(Training *training, Table *table, const Needs *needs, Error *error)
{
    Loader loader = {training, needs};
    return table_run(
        table, &(BlockJob){&loader, sizeof(Worker), read_block, add_block, release_worker}, error);
}
