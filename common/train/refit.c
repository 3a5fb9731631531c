#include "train/refit.h"

#include "base/memory.h"
#include "number/number.h"
#include "plan/plan.h"
#include "plan/sources.h"
#include "sniff/values.h"
#include "term/categories.h"
#include "term/codes.h"
#include "term/functions.h"
#include "train/load.h"

#define TYPE_THE_CONSTANTS                                                                         \
    "type its constants as the design's header spells them, and every fold then shares those."

// Finding the sources

typedef struct {
    const Design *design;
    Names sources;
    size_t *columns; // in step with those
    Term *positions; // once a window has needed them
    Error *error;
} SourceIndex;

static void index_sources(SourceIndex *index, bool of_role)
{
    for (size_t i = 0; i < index->design->count; i++) {
        const DesignColumn *column = &index->design->columns[i];
        bool is_predictor = column->kind == DESIGN_NUMBER || column->kind == DESIGN_CATEGORY;
        if (of_role ? column->role != TAG_SOURCE : !is_predictor)
            continue;
        Term *source = source_of_column(column->term);
        size_t known = index->sources.count;
        if (names_add_term(&index->sources, source) == known)
            index->columns[known] = i;
        term_free(source);
    }
}

// A column of the role comes first, since a predictor of the same name may have been redefined.
static size_t find_source(const SourceIndex *index, const Term *term, bool as_labels)
{
    Term *category = term_call("cat", term_copy(term));
    size_t labels = names_find_term(&index->sources, category);
    size_t numbers = as_labels ? NOT_FOUND : names_find_term(&index->sources, term);
    term_free(category);
    size_t place = smaller(labels, numbers);
    bool is_role =
        place != NOT_FOUND && index->design->columns[index->columns[place]].role == TAG_SOURCE;
    if (numbers != NOT_FOUND && !is_role)
        place = numbers;
    return place == NOT_FOUND ? NOT_FOUND : index->columns[place];
}

static bool refuse_term(const Term *term, const char *cause, const char *remedy, Error *error)
{
    char *title = term_title(term);
    error_set(error, STATUS_FAILED, "each fold must learn its own constants, but %s %s\n%s",
              SHOWN_STRING(title), cause, remedy);
    free(title);
    return false;
}

// Each source becomes the name of its column in the design.
static bool locate_sources(SourceIndex *index, Term *term, bool as_labels)
{
    if (!term_contains(term, TERM_COLUMN))
        return true;
    size_t column = may_be_source(term) ? find_source(index, term, as_labels) : NOT_FOUND;
    if (column != NOT_FOUND) {
        term_replace(term, term_column(text_of(index->design->columns[column].header)));
        return true;
    }
    if (term->kind == TERM_COLUMN || (may_be_source(term) && term->kind != TERM_MULTIPLY))
        return refuse_term(term, "is not among the design's columns",
                           "Make the design again with rg-design, and keep its as_source columns.",
                           index->error);
    if (term->function->window && !index->positions) {
        index->positions = term_column(text_of(POSITION_SOURCE));
        if (!locate_sources(index, index->positions, false))
            return false;
    }
    for (size_t i = 0; i < term->count; i++)
        if (!locate_sources(index, term->arguments[i], reads_labels(term)))
            return false;
    return true;
}

static bool check_width(const Design *design, Error *error)
{
    const Strings *recorded = &design->recipe.steps[RECIPE_WIDTH];
    if (!recorded->count)
        return fail(
            error,
            "each fold must learn its own constants, which it cannot do from a --one-hot design\n"
            "Leave out --one-hot; or for each term that learns, " TYPE_THE_CONSTANTS);
    size_t width = 0;
    for (size_t i = 0; i < design->count; i++)
        width += design->columns[i].kind == DESIGN_NUMBER || is_factor(&design->columns[i]) ? 1 : 0;
    return strcmp(recorded->items[0], SHOWN_NUMBER((double)width)) == 0 ||
           fail(
               error,
               "each fold must learn its own constants, but columns have been added to the design or cut from it\n"
               "Choose the predictors with rg-design -x.");
}

// The folds were dealt by these, so they cannot change from fold to fold.
static bool decides_folds(const Design *design, Tag role)
{
    return role == TAG_COUNT || role == TAG_TRIALS ||
           (role == TAG_TRUTH && (layout_has_labels(&design->layout) || design->layout.has_trials));
}

static bool read_terms(Refit *refit, const Design *design, Error *error)
{
    AskedTerms *asked = &refit->asked;
    if (!design_read_asked(asked, design, error) || !check_width(design, error))
        return false;
    SourceIndex index = {design, .columns = NEW(size_t, design->count), .error = error};
    index_sources(&index, true);
    index_sources(&index, false);
    bool ok = true;
    for (size_t i = 0; ok && i < asked->count; i++)
        ok = decides_folds(design, asked->roles[i])
                 ? refuse_term(asked->terms[i],
                               "gives the classes or the counts, by which folds are dealt",
                               "For that term, " TYPE_THE_CONSTANTS, error)
                 : locate_sources(&index, asked->terms[i], false);
    refit->positions = index.positions;
    names_free(&index.sources);
    free(index.columns);
    return ok;
}

bool refit_is_possible(const Design *design, Error *error)
{
    Refit refit = {0};
    bool ok = !design_learns(design) || read_terms(&refit, design, error);
    refit_free(&refit);
    return ok;
}

static bool holds_labels(const Design *design, const DesignColumn *column)
{
    if (column->kind == DESIGN_TARGET)
        return layout_has_labels(&design->layout);
    return column->role == TAG_GROUP || (column->term && term_is_category(column->term));
}

// A design is read as numbers, unless a column is known to hold labels.
static void mark_as_labels(Table *table, size_t column, bool has_codes)
{
    for (size_t i = 0; i < table->file_count; i++) {
        Column *own = &table->files[i]->dialect.columns[table->files[i]->field_of[column]];
        column_set_type(own, COLUMN_TEXT);
        own->has_codes = has_codes;
        own->codes_are_known = true;
    }
}

bool refit_open(Refit *refit, const Training *whole, Error *error)
{
    const Design *design = &whole->design;
    *refit = (Refit){whole};
    if (!read_terms(refit, design, error))
        return false;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (!table_use(whole->table, i, error)) {
            error_prefix(error, "each fold must learn its own constants from every file: ");
            return false;
        }
        if (holds_labels(design, column))
            mark_as_labels(whole->table, i, term_has_codes(column->term, &design->recipe));
    }
    return true;
}

void refit_free(Refit *refit)
{
    asked_terms_free(&refit->asked);
    term_free(refit->positions);
}

// Choosing the rows

typedef struct {
    const Training *whole;
    const HeldOut *held_out;
} FoldChoice;

// What each of a block's rows is to a fold.
typedef struct {
    double *training, *held; // how many rows it stands for in each; 1 or 0 unless counts are split
    uint32_t *places;        // of its held-out share, among all the block's
} RowParts;

static RowParts find_parts(const FoldChoice *choice, Block *block, Buffer *memory)
{
    const HeldOut *held_out = choice->held_out;
    size_t rows = block->rows, size = rows * (2 * sizeof(double) + sizeof(uint32_t));
    RowParts parts = {memset(scratch_aligned(memory, size), 0, size)};
    parts.held = parts.training + rows;
    parts.places = (uint32_t *)(parts.held + rows);
    Buffer listed = {0};
    Error error;
    RowShares shares = folds_shares(
        held_out->folds, choice->whole->enrolment.chunk_of_block[block->number], &listed, &error);
    if (!shares.items)
        block_refuse(block, 0, "%s", error.message);
    for (uint32_t place = 0; shares.items && place < shares.count; place++) {
        const RowShare *share = &shares.items[place];
        if (share->row >= rows)
            continue; // a refusal has cut the block short
        double count = held_out->folds->splits_counts ? share->count : 1;
        parts.training[share->row] += is_training_fold(held_out, share->fold) ? count : 0;
        if (share->fold == held_out->fold) {
            parts.held[share->row] = count;
            parts.places[share->row] = place;
        }
    }
    buffer_free(&listed);
    return parts;
}

// Drops just the rows of no count. Returns the counts, if they stand in place of the design's.
static const double *keep_counted(const FoldChoice *choice, Block *block, const double *counts)
{
    uint8_t *flags = block->flags;
    size_t dropped = 0;
    for (size_t row = 0; row < block->rows; row++) {
        uint8_t is_dropped = counts[row] > 0 ? 0 : ROW_DROPPED;
        flags[row] = (flags[row] & (uint8_t)~ROW_DROPPED) | is_dropped;
        dropped += is_dropped;
    }
    block->dropped = dropped;
    return choice->held_out->folds->splits_counts ? counts : NULL;
}

static const double *choose_training_rows(const void *context, Block *block, Buffer *memory)
{
    return keep_counted(context, block, find_parts(context, block, memory).training);
}

// Puts back what each of the whole's columns stands for, so that messages name the user's terms.
static void restore_sources(const void *context, Term *term)
{
    const Training *whole = ((const FoldChoice *)context)->whole;
    for (size_t i = 0; i < term->count; i++)
        restore_sources(context, term->arguments[i]);
    if (term->kind != TERM_COLUMN)
        return;
    const DesignColumn *column =
        &whole->design.columns[table_column_named(whole->table, term->text)];
    const Term *source =
        term_is_plain_category(column->term) ? column->term->arguments[0] : first_slot_term(column);
    term_replace(term, term_copy(source));
}

// Planning the fold's design

typedef struct {
    const Refit *refit;
    FoldChoice choice;
    AskedTerm *terms; // the whole's roles and its target, in its order; and then the predictors
    size_t role_count, count;
    Plan plan;
    RefitFold *fold;
    LoadNeeds needs;
} Refitter;

static bool is_role_of_fold(const DesignColumn *column)
{
    return column->kind == DESIGN_TARGET ||
           (column->kind == DESIGN_ROLE && column->role != TAG_KEEP && column->role != TAG_SOURCE);
}

// As it was asked for, if it learns; and else the whole's own column.
static Term *role_term(const AskedTerms *asked, const DesignColumn *column)
{
    Tag role = column->kind == DESIGN_TARGET ? TAG_TRUTH : column->role;
    for (size_t i = 0; i < asked->count; i++)
        if (asked->roles[i] == role)
            return term_copy(asked->terms[i]);
    return term_column(text_of(column->header));
}

static bool learn_for_fold(Refitter *own, size_t memory, Error *error)
{
    const Design *design = &own->refit->whole->design;
    const AskedTerms *asked = &own->refit->asked;
    LearningRows rows = {.choice = {choose_training_rows, restore_sources, &own->choice},
                         .memory = memory};
    for (const DesignColumn *at = design->columns; at < design->columns + design->count; at++) {
        if (!is_role_of_fold(at))
            continue;
        Term *term = role_term(asked, at);
        APPEND(own->terms, own->count, (AskedTerm){term, .by_default = true});
        rows.count = at->role == TAG_COUNT ? term : rows.count;
        rows.trials = at->role == TAG_TRIALS ? term : rows.trials;
        rows.target = term; // which is last
    }
    own->role_count = own->count;
    for (size_t i = 0; i < asked->count; i++)
        if (asked->roles[i] == TAG_NONE)
            APPEND(own->terms, own->count,
                   (AskedTerm){term_copy(asked->terms[i]), .by_default = true});
    return learn_terms(&own->plan.program, &rows, own->terms, own->count, error);
}

static bool plan_roles(Refitter *own, Error *error)
{
    const Design *design = &own->refit->whole->design;
    Program *program = &own->plan.program;
    const AskedTerm *next = own->terms;
    for (const DesignColumn *at = design->columns; at < design->columns + design->count; at++) {
        if (!is_role_of_fold(at))
            continue;
        OutColumn column = {.role = at->role};
        if (tag_meanings[at->role].is_carried
                ? !program_add_labels(program, next->term, &column.operand, error)
                : !program_add_values(program, next->term, &column.operand, error))
            return false;
        column.term = term_copy(next++->term);
        plan_add_column(&own->plan, column);
    }
    return true;
}

static bool make_design(Refitter *own, Error *error)
{
    const Training *whole = own->refit->whole;
    const Plan *plan = &own->plan;
    Text *headers = NEW(Text, plan->count);
    for (size_t i = 0; i < plan->count; i++) {
        restore_sources(&own->choice, plan->columns[i].term);
        headers[i] = text_of(term_header(plan->columns[i].role, plan->columns[i].term));
    }
    Design *design = &own->fold->training.design;
    bool ok = design_make(design, headers, plan->count, whole->design.layout.family, error);
    for (size_t i = 0; i < plan->count; i++)
        free((char *)headers[i].bytes);
    free(headers);
    const Recipe *recipe = &whole->design.recipe;
    recipe_copy(&design->recipe, recipe, RECIPE_CODES);
    recipe_copy(&design->recipe, recipe, RECIPE_BASELINE);
    names_add_all(&design->classes, &whole->design.classes);
    design->layout.grouped = design->group != NULL;
    design->layout.clusterings =
        own->fold->training.method.without_errors ? 0 : whole->design.layout.clusterings;
    return ok;
}

// Loading its rows

typedef struct {
    Frame frame;
    Operand *operands;
    LoadedBlock training;
    DesignRows held;
    uint32_t *places; // of the held-out rows that are complete
    Buffer parts, scratch;
} Worker;

static void read_block(void *context, void *state, Block *block)
{
    const Refitter *own = context;
    const Training *training = &own->fold->training;
    Worker *worker = state;
    if (!worker->operands) {
        worker->operands = NEW(Operand, own->plan.count);
        for (size_t i = 0; i < own->plan.count; i++)
            worker->operands[i] = own->plan.columns[i].operand;
    }
    frame_run(&worker->frame, &own->plan.program, block);
    RowParts parts = find_parts(&own->choice, block, &worker->parts);
    ComputedColumns computed = {&worker->frame, worker->operands,
                                keep_counted(&own->choice, block, parts.held)};
    design_rows_read(&worker->held, &training->design, block, &computed);
    worker->places = parts.places;
    for (size_t row = 0, count = 0; row < block->rows; row++) {
        parts.places[count] = parts.places[row];
        count += block_keeps(block, row) ? 1 : 0;
    }
    computed.counts = keep_counted(&own->choice, block, parts.training);
    training_begin_block(&worker->training, training, &own->needs, block, &computed);
}

static bool keep_held_rows(RefitFold *fold, Worker *worker, uint32_t number, Error *error)
{
    const Rows *rows = &worker->held.rows;
    Text packed = rows_pack(&fold->training.design.layout, rows, &worker->scratch);
    if (!spool_add(&fold->held_rows, packed.bytes, packed.length, error))
        return false;
    size_t size = rows->count * sizeof number;
    uint32_t *folds = scratch_aligned(&worker->scratch, size);
    for (size_t row = 0; row < rows->count; row++)
        folds[row] = number;
    return spool_add(&fold->held_folds.dealt, folds, size, error) &&
           spool_add(&fold->held_folds.places, worker->places, size, error);
}

static bool add_block(void *context, void *state, Block *block, Error *error)
{
    Refitter *own = context;
    Training *training = &own->fold->training;
    Worker *worker = state;
    if (block->fault.found)
        return true; // the table reports it
    design_rows_resolve(&worker->held, &training->design);
    return training_finish_block(training, &worker->training, &own->needs, block, error) &&
           keep_held_rows(own->fold, worker, (uint32_t)own->choice.held_out->fold, error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    frame_free(&worker->frame);
    free(worker->operands);
    loaded_block_free(&worker->training);
    design_rows_free(&worker->held);
    buffer_free(&worker->parts);
    buffer_free(&worker->scratch);
}

static bool load_rows(Refitter *own, const FitSettings *settings, Error *error)
{
    const Training *whole = own->refit->whole, *training = &own->fold->training;
    own->needs.keep_rows = training_needs_rows(training) || settings->method.chosen != CHOSEN_NONE;
    BlockJob job = {own, sizeof(Worker), read_block, add_block, release_worker};
    training_start_load(&own->fold->training, &own->needs);
    if (!table_rehearse(whole->table, &job, 0, error) ||
        !training_finish_load(&own->fold->training, &own->needs, error))
        return false;
    return training->design.classes.count == whole->design.classes.count ||
           fail(
               error,
               "a class has complete rows only with this fold's constants\nLeave its rows out with rg-design --where.");
}

bool refit_load(RefitFold *fold, const Refit *refit, const HeldOut *held_out,
                const FitSettings *settings, Error *error)
{
    const Training *whole = refit->whole;
    size_t eighth = larger(whole->spool.budget / 8, 1);
    FitSettings own_settings = *settings;
    own_settings.memory = 3 * eighth;
    own_settings.method.errors =
        settings->method.without_errors ? ERRORS_CLASSICAL : whole->method.errors;
    training_init(&fold->training, &own_settings, whole->context);
    spool_init(&fold->held_rows, eighth);
    folds_init(&fold->held_folds, held_out->folds->count, &fold->training.design.layout, eighth);

    Refitter own = {refit, {whole, held_out}, .fold = fold};
    program_init(&own.plan.program, whole->table);
    own.plan.program.from_user = own.plan.program.reads_design = false;
    const DesignColumn *group = design_role(&whole->design, TAG_GROUP);
    own.plan.program.group = group ? term_column(text_of(group->header)) : NULL;
    own.plan.program.positions = refit->positions ? term_copy(refit->positions) : NULL;
    bool ok = learn_for_fold(&own, 8 * eighth, error) &&
              plan_add_predictors(&own.plan, own.terms + own.role_count, own.count - own.role_count,
                                  false, error) &&
              plan_roles(&own, error) && make_design(&own, error) &&
              load_rows(&own, settings, error);
    for (size_t i = 0; i < own.count; i++)
        asked_term_free(&own.terms[i]);
    free(own.terms);
    whole->table->stage = NULL; // of any windows
    plan_free(&own.plan);
    return ok;
}

void refit_fold_free(RefitFold *fold)
{
    training_free(&fold->training);
    spool_free(&fold->held_rows);
    folds_free(&fold->held_folds);
}
