#include "train/load.h"

#include "base/memory.h"
#include "train/absorbing.h"
#include "train/classes.h"
#include "train/held_out.h"
#include "train/refit.h"
#include "train/waiting_rows.h"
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

// The column that an option names is the group, or else a kept one. Its case may differ.
static bool find_carried(const Design *design, const char *option, const char *name,
                         const DesignColumn **found, Error *error)
{
    Term *wanted = term_of_header(text_of(name));
    const DesignColumn *exact = NULL, *alike = NULL;
    for (const DesignColumn *at = design->columns; at < design->columns + design->count; at++) {
        if (at->role != TAG_GROUP && at->role != TAG_KEEP)
            continue;
        if (!exact && term_equal(at->term, wanted))
            exact = at;
        if (!alike && at->term->kind == TERM_COLUMN &&
            text_equal_ignoring_case(at->term->text, text_of(name)))
            alike = at;
    }
    term_free(wanted);
    *found = exact ? exact : alike;
    return *found ||
           fail_usage(
               error,
               "%s names %s, which is neither the design's group nor a kept column\nGive it to rg-design --keep, or --group.",
               option, SHOWN_STRING(name));
}

static bool choose_subsets(Design *design, const char *by, Error *error)
{
    const DesignColumn *found;
    if (!find_carried(design, "--by", by, &found, error))
        return false;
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
    if (design->group && !design->layout.grouped && !design_has_windows(design) &&
        !held_out_is_wanted(training))
        context_note(
            training->context,
            "the group has no effect on this fit: only --errors cluster, rg-cv and a penalty of cv use it");
    return fit_settings_suit(settings, &design->layout, 0, error);
}

void training_start_load(Training *training, const LoadNeeds *needs)
{
    training->rows_wait = !needs->skip_sums && rows_should_wait(training);
}

void training_begin_block(LoadedBlock *own, const Training *training, const LoadNeeds *needs,
                          Block *block, const ComputedColumns *computed)
{
    const Design *design = &training->design;
    design_rows_read(&own->read, design, block, computed);
    own->is_summed = !block->fault.found && !needs->skip_sums && !training->rows_wait;
    if (!own->is_summed)
        return;
    if (training->group_sums)
        group_sums_begin(&own->groups, training->group_sums, design, &own->read.rows, block);
    else
        sums_begin(&own->part, &design->layout, &own->read.rows, &own->scratch);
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

bool training_finish_block(Training *training, LoadedBlock *own, const LoadNeeds *needs,
                           const Block *block, Error *error)
{
    Design *design = &training->design;
    const Rows *rows = &own->read.rows;
    size_t known_classes = design->classes.count;
    design_rows_resolve(&own->read, design);
    if (design->classes.count > known_classes &&
        !check_class_labels(design, training->context, error))
        return false;
    if (!design_admit_levels(design, error) || !check_absorbing(training, error))
        return false;
    count_rows(training, &own->read, block);
    if (design->classes.count)
        hash_class_order(training, rows);

    if (training->group_sums) {
        if (!group_sums_finish(training->group_sums, &own->groups, &design->layout, &training->sums,
                               error))
            return false;
    } else if (!needs->skip_sums && !training->rows_wait) {
        if (!own->is_summed) // rows were still waiting when it was read
            sums_begin(&own->part, &design->layout, rows, &own->scratch);
        sums_finish(&training->sums, &own->part, &design->layout, rows, &own->scratch);
    }
    if (!needs->keep_rows && !training->rows_wait)
        return true;
    Text packed = rows_pack(&design->layout, rows, &own->scratch);
    return spool_add(&training->spool, packed.bytes, packed.length, error) &&
           (!training->rows_wait || waiting_rows_sum_if_enough(training, needs->keep_rows, error));
}

bool training_finish_load(Training *training, const LoadNeeds *needs, Error *error)
{
    if (training->group_sums)
        group_sums_total(training->group_sums, &training->sums);
    return waiting_rows_finish(training, needs->keep_rows, error);
}

void loaded_block_free(LoadedBlock *own)
{
    design_rows_free(&own->read);
    sums_free(&own->part);
    group_block_free(&own->groups);
    buffer_free(&own->scratch);
}

typedef struct {
    Training *training;
    const LoadNeeds *needs;
    bool lists_window_groups, enrols;
} Loader;

typedef struct {
    LoadedBlock loaded;
    EnrolledBlock enrolled;
    Buffer side_text;
} Worker;

static void read_block(void *context, void *state, Block *block)
{
    const Loader *loader = context;
    const Training *training = loader->training;
    const SideText *side_text = loader->needs->side_text;
    Worker *worker = state;
    training_begin_block(&worker->loaded, training, loader->needs, block, NULL);
    if (block->fault.found)
        return;
    if (loader->enrols)
        enrolment_read(&worker->enrolled, &training->enrolment, &training->design,
                       &worker->loaded.read, block);
    worker->side_text.length = 0;
    if (side_text)
        side_text->write(side_text->context, block, &worker->side_text);
}

static bool add_block(void *context, void *state, Block *block, Error *error)
{
    const Loader *loader = context;
    Training *training = loader->training;
    SideText *side_text = loader->needs->side_text;
    Worker *worker = state;
    if (block->fault.found)
        return true; // the table reports it
    if (loader->lists_window_groups)
        window_groups_add(&training->window_groups, &training->design, block);
    return training_finish_block(training, &worker->loaded, loader->needs, block, error) &&
           (!loader->enrols ||
            enrolment_add(&training->enrolment, &worker->enrolled, block, error)) &&
           (!side_text ||
            spool_add(&side_text->spool, worker->side_text.bytes, worker->side_text.length, error));
}

static void release_worker(void *state)
{
    Worker *worker = state;
    loaded_block_free(&worker->loaded);
    enrolled_block_free(&worker->enrolled);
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
    Loader loader = {training, needs, training->is_shard && design_has_windows(&training->design),
                     .enrols = training->enrolment.roster.budget > 0};
    BlockJob job = {&loader, sizeof(Worker), read_block, add_block, release_worker};
    training_start_load(training, needs);
    // Of the memory for rows, the text takes half, and leaves the rest to each fold in turn.
    bool ok = loader.enrols && design_learns(&training->design)
                  ? table_rehearse(table, &job, larger(training->spool.budget / 2, 1), error)
                  : table_run(table, &job, error);
    return ok && training_finish_load(training, needs, error) && check_later_widths(table, error) &&
           add_later_recipes(training, table, error);
}

static bool open_own_table(Training *training, const FitSettings *settings, Strings paths,
                           bool for_folds, Error *error)
{
    training->table = NEW(Table, 1);
    return training_open(training, training->table, settings, paths, for_folds, error);
}

static bool load_own_table(Training *training, LoadNeeds needs, Error *error)
{
    bool ok = training_load(training, training->table, &needs, error);
    if (!training->table->recording.is_complete) {
        table_close(training->table);
        free(training->table);
        training->table = NULL;
    }
    return ok;
}

static void enrol(Training *training, const DesignColumn *forward)
{
    enrolment_init(&training->enrolment, &training->design, forward,
                   larger(training->spool.budget / 16, 1));
}

// A design whose terms cannot learn again is still fitted, but without that figure. Returns whether
// the figure will need the rows.
static bool prepare_held_out(Training *training)
{
    Error cause;
    const Design *design = &training->design;
    if (!held_out_is_wanted(training))
        return false;
    if (!refit_is_possible(design, &cause)) {
        held_out_note_failure(training->context, &cause);
        return false;
    }
    // A penalised fit has no interval without the figure, so it gets one however wide it is.
    bool is_narrow = design->layout.dense <= MOST_COLUMNS_BY_GROUP;
    bool needs_rows =
        training->method.chosen != CHOSEN_NONE || (!is_narrow && is_penalised(&training->method));
    if (needs_rows || design_learns(design))
        enrol(training, NULL);
    else if (is_narrow)
        training->group_sums = group_sums_new(design);
    return needs_rows && !design_learns(design);
}

bool training_read(Training *training, const FitSettings *settings, Strings paths, Error *error)
{
    if (!open_own_table(training, settings, paths, false, error))
        return false;
    bool keep_rows = settings->by || prepare_held_out(training) || training_needs_rows(training);
    return load_own_table(training, (LoadNeeds){keep_rows}, error);
}

bool training_read_for_choice(Training *training, const FitSettings *settings, Strings paths,
                              Error *error)
{
    if (!open_own_table(training, settings, paths, true, error))
        return false;
    prepare_held_out(training);
    return load_own_table(training, (LoadNeeds){.keep_rows = true, .skip_sums = true}, error) &&
           training_review(training, error);
}

bool training_read_to_validate(Training *training, const FitSettings *settings, Strings paths,
                               const char *forward, SideText *side_text, Error *error)
{
    const Design *design = &training->design;
    const DesignColumn *times = NULL;
    if (!open_own_table(training, settings, paths, true, error) ||
        (forward && !find_carried(design, "--forward", forward, &times, error)) ||
        !refit_is_possible(design, error))
        return false;
    enrol(training, times);
    // Folds that learn load rows of their own, and need to be told only the classes.
    bool learns = design_learns(design);
    LoadNeeds needs = {.keep_rows = !learns,
                       .skip_sums = !learns || layout_sums_target(&design->layout),
                       .side_text = side_text};
    return load_own_table(training, needs, error) && training_review(training, error);
}
