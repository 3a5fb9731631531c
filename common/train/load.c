#include "train/load.h"

#include "base/memory.h"
#include "train/absorbing.h"
#include "train/classes.h"
#include "train/design_rows.h"
#include "train/window_groups.h"

static bool read_header(Training *training, const Table *table, const Family *family, Error *error)
{
    if (!training->no_bias && table_column_named(table, text_of(BIAS_NAME)) == NOT_FOUND)
        return fail(error,
                    "the table has no bias column, so it is not a design\n"
                    "Pass it through rg-design first. To fit through the origin, say --no-bias.");
    Text *headers = NEW(Text, table->width);
    for (size_t i = 0; i < table->width; i++)
        headers[i] = table->columns[i].name;
    bool ok = design_make(&training->design, headers, table->width, family, error);
    free(headers);
    return ok;
}

// The design's own clusters make clustered errors the default. Without any, its groups serve.
static bool choose_clusters(Training *training, Error *error)
{
    Design *design = &training->design;
    Method *method = &training->method;
    if (design->cluster_columns && method->errors_by_default && !method->without_errors) {
        if (training->is_shard)
            return fail(error,
                        "clustered errors need all the rows in one place, not in shards\n"
                        "Leave out rg-design --cluster, or name all the designs to one fitter.");
        method->errors = ERRORS_CLUSTER;
    }
    if (method->errors != ERRORS_CLUSTER)
        return true;
    design->layout.clusterings = design->cluster_columns == 2 ? MOST_CLUSTER_CODES : 1;
    return design->cluster_columns || design->group ||
           fail_usage(error, "--errors cluster needs groups\n"
                             "Name them with rg-design --cluster or --group.");
}

// The column of --by is the group, or else a kept one.
static bool choose_subsets(Design *design, const char *by, Error *error)
{
    Term *wanted = term_of_header(text_of(by));
    const DesignColumn *found = NULL;
    for (const DesignColumn *column = design->columns; column < design->columns + design->count;
         column++)
        if ((column->role == TAG_GROUP || (column->role == TAG_KEEP && !found)) &&
            term_equal(column->term, wanted))
            found = column;
    term_free(wanted);
    if (!found)
        return fail_usage(
            error,
            "--by names %s, which is neither the design's group nor a kept column\nGive it to rg-design --keep, or --group.",
            SHOWN_STRING(by));
    if (found->role == TAG_GROUP) {
        design->layout.grouped = true;
    } else {
        design->layout.has_subsets = true;
        design->subset_column = found;
    }
    return true;
}

// Later files must have the same columns, but need not carry what terms learnt from.
static void use_columns(Table *table, const Design *design)
{
    for (size_t column = 0; column < table->width; column++)
        table->used[column] = design->columns[column].role != TAG_SOURCE;
}

bool training_open(Training *training, Table *table, const FitSettings *settings, Strings paths,
                   bool for_folds, Error *error)
{
    Design *design = &training->design;
    if (!table_open(table, &(TableOptions){.skip = FIND_THE_HEADER, .design = true}, paths,
                    training->context, error))
        return false;
    if (!read_header(training, table, settings->family, error)) {
        error_prefix(error, "%s: ", table->name);
        return false;
    }
    use_columns(table, design);
    if (design->layout.has_trials) {
        names_add(&design->classes, text_of("0"));
        names_add(&design->classes, text_of("1"));
    }
    if (!choose_clusters(training, error))
        return false;
    bool groups_are_clusters = design->layout.clusterings && !design->cluster_columns;
    design->layout.grouped = design->group && (for_folds || groups_are_clusters ||
                                               training->method.errors == ERRORS_HAC);
    if (settings->by && !choose_subsets(design, settings->by, error))
        return false;
    if (design->group && !design->layout.grouped && !design_has_windows(design))
        context_note(
            training->context,
            "the group has no effect on this fit: only --errors cluster, rg-cv and a penalty of cv use it");
    return fit_settings_suit(settings, &design->layout, 0, error);
}

typedef struct {
    Training *training;
    const LoadNeeds *needs;
    bool lists_window_groups;
} Loader;

typedef struct {
    DesignRows read;
    Sums part;
    Buffer scratch, side_text;
} Worker;

static void read_block(void *context, void *state, Block *block)
{
    const Loader *loader = context;
    const Design *design = &loader->training->design;
    const SideText *side_text = loader->needs->side_text;
    Worker *worker = state;
    design_rows_read(&worker->read, design, block);
    if (block->fault.found)
        return;
    if (!loader->needs->skip_sums)
        sums_begin(&worker->part, &design->layout, &worker->read.rows, &worker->scratch);
    worker->side_text.length = 0;
    if (side_text)
        side_text->write(side_text->context, block, &worker->side_text);
}

static void count_rows(Training *training, const DesignRows *read, const Block *block)
{
    const Design *design = &training->design;
    for (size_t i = 0; i < design->count; i++)
        training_count_missing(training, text_of(design->columns[i].header), read->missing[i]);
    training->dropped += block->dropped - read->zero_weight;
    training->zero_weight += read->zero_weight;
    training->rows += read->rows.count;
}

static void hash_class_order(Training *training, const Rows *rows)
{
    const Design *design = &training->design;
    for (size_t row = 0; row < rows->count; row++) {
        uint64_t class;
        if (design->layout.has_trials)
            memcpy(&class, &rows->target[row], sizeof class);
        else
            class = design->classes.entries[(int)rows->target[row]].hash;
        training->class_order = 31 * training->class_order + class;
    }
}

static bool add_block(void *context, void *state, Block *block, Error *error)
{
    const Loader *loader = context;
    const LoadNeeds *needs = loader->needs;
    Training *training = loader->training;
    Design *design = &training->design;
    Worker *worker = state;
    const Rows *rows = &worker->read.rows;
    if (block->fault.found)
        return true; // the table reports it

    if (loader->lists_window_groups)
        window_groups_add(&training->window_groups, design, block);
    size_t known_classes = design->classes.count;
    design_rows_resolve(&worker->read, design);
    if (design->classes.count > known_classes &&
        !check_class_labels(design, training->context, error))
        return false;
    if (!design_admit_levels(design, error) || !check_absorbing(training, error))
        return false;
    count_rows(training, &worker->read, block);
    if (design->layout.family->has_classes)
        hash_class_order(training, rows);

    if (!needs->skip_sums)
        sums_finish(&training->sums, &worker->part, &design->layout, rows, &worker->scratch);
    if (needs->keep_rows) {
        Text packed = rows_pack(&design->layout, rows, &worker->scratch);
        if (!spool_add(&training->spool, packed.bytes, packed.length, error))
            return false;
    }
    return !needs->side_text || spool_add(&needs->side_text->spool, worker->side_text.bytes,
                                          worker->side_text.length, error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    design_rows_free(&worker->read);
    sums_free(&worker->part);
    buffer_free(&worker->scratch);
    buffer_free(&worker->side_text);
}

static size_t width_without_sources(const Dialect *dialect)
{
    size_t width = 0;
    for (size_t field = 0; field < dialect->width; field++)
        width += header_tag(dialect->columns[field].name, NULL) == TAG_SOURCE ? 0 : 1;
    return width;
}

static bool check_later_widths(const Table *table, Error *error)
{
    size_t width = width_without_sources(&table->files[0]->dialect);
    for (size_t i = 1; i < table->file_count; i++) {
        const Dialect *later = &table->files[i]->dialect;
        if (width_without_sources(later) != width)
            return fail(
                error,
                "%s: it has %zu columns, where %s has %zu\nGive all the files the same columns.",
                later->name, width_without_sources(later), table->name, width);
    }
    return true;
}

static bool add_later_recipes(Training *training, const Table *table, Error *error)
{
    size_t bias = table_column_named(table, text_of(BIAS_NAME));
    if (bias == NOT_FOUND)
        return true;
    for (size_t i = 1; i < table->file_count; i++) {
        const TableFile *file = table->files[i];
        Recipe recipe = {0};
        recipe_read_header(&recipe, file->dialect.columns[file->field_of[bias]].name);
        bool ok = training_add_recipe(training, &recipe, error);
        recipe_free(&recipe);
        if (!ok) {
            error_prefix(error, "%s: ", file->dialect.name);
            return false;
        }
    }
    return true;
}

bool training_load(Training *training, Table *table, const LoadNeeds *needs, Error *error)
{
    Loader loader = {training, needs, training->is_shard && design_has_windows(&training->design)};
    BlockJob job = {&loader, sizeof(Worker), read_block, add_block, release_worker};
    return table_run(table, &job, error) && check_later_widths(table, error) &&
           add_later_recipes(training, table, error);
}

bool training_read(Training *training, const FitSettings *settings, Strings paths, Error *error)
{
    Table table;
    bool ok = training_open(training, &table, settings, paths, false, error);
    if (ok) {
        LoadNeeds needs = {.keep_rows = settings->by ||
                                        !layout_sums_target(&training->design.layout) ||
                                        training->method.errors != ERRORS_CLASSICAL};
        ok = training_load(training, &table, &needs, error);
    }
    table_close(&table);
    return ok;
}

bool training_read_for_folds(Training *training, const FitSettings *settings, Strings paths,
                             SideText *side_text, Error *error)
{
    Table table;
    LoadNeeds needs = {.keep_rows = true, .skip_sums = true, .side_text = side_text};
    bool ok = training_open(training, &table, settings, paths, true, error) &&
              training_load(training, &table, &needs, error);
    table_close(&table);
    return ok && training_review(training, error);
}
