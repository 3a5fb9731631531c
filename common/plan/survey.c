#include "plan/survey.h"

#include "base/memory.h"
#include "term/label_column.h"

// Up to here a double tells every rank from the next.
static const double MOST_EXPANDED_ROWS = 1e15;

// A large category looks like an identifier until its levels come round again.
enum { FEWEST_CATEGORY_VALUES = 50000, MOST_IDENTIFIER_VALUES = 2000000 };

// One variable's share of a block.
typedef struct {
    double *values, *repeats; // of the rows that have a value; the second only if rows have repeats
    size_t count, capacity, repeats_capacity;
    Buffer packed;
    Packing packing;
    LabelColumn labels;
    bool has_gaps;
} Gathered;

typedef struct {
    Frame frame;
    Gathered *gathered; // for each variable
    size_t count;
    double *repeats; // for each row, and 0 if it is left out; NULL if no row stands for several
    Buffer chosen, repeats_memory;
} Worker;

static size_t repeats_of(const Worker *worker, const Block *block, size_t row)
{
    if (worker->repeats)
        return (size_t)worker->repeats[row];
    return block_keeps(block, row) ? 1 : 0;
}

// The fitter leaves out a row without a count, and so do we.
static void multiply_repeats(const Survey *survey, double *repeats, const double *factors,
                             Block *block)
{
    for (size_t row = 0; factors && row < block->rows; row++) {
        double value = survey->takes_fractions ? ceil(factors[row]) : factors[row];
        if (repeats[row] == 0 || isnan(value)) {
            repeats[row] = 0;
            continue;
        }
        repeats[row] *= value;
        if (value < 0 || repeats[row] > MOST_EXPANDED_ROWS || value != floor(value))
            block_refuse(
                block, row,
                "a term cannot learn from a row that stands for %s rows\n"
                "Give --count and --trials whole numbers from 0 to 1e15. For weights, say --weight.",
                SHOWN_NUMBER(repeats[row]));
    }
}

static const double *values_if_bound(const Frame *frame, Operand operand)
{
    return is_bound(operand) ? frame_values(frame, operand.step) : NULL;
}

static void find_repeats(Worker *worker, const Survey *survey, const double *counts, Block *block)
{
    const double *trials = values_if_bound(&worker->frame, survey->trials_operand);
    if (!counts)
        counts = values_if_bound(&worker->frame, survey->count_operand);
    if (!counts && !trials)
        return;
    worker->repeats = scratch_aligned(&worker->repeats_memory, block->rows * sizeof(double));
    for (size_t row = 0; row < block->rows; row++)
        worker->repeats[row] = block_keeps(block, row) ? 1 : 0;
    multiply_repeats(survey, worker->repeats, counts, block);
    multiply_repeats(survey, worker->repeats, trials, block);
}

static bool has_target(const Survey *survey, const Frame *frame, const Block *block, size_t row)
{
    NumberString room;
    Operand target = survey->target_operand;
    return !is_bound(target) || frame_label(frame, block, target, row, &room).length;
}

static bool has_gaps(const Survey *survey, const Worker *worker, const Block *block,
                     const double *values, const int32_t *codes)
{
    for (size_t row = 0; row < block->rows; row++) {
        bool is_gap = values ? isnan(values[row]) : codes[row] == NO_LEVEL;
        if (is_gap && repeats_of(worker, block, row) &&
            has_target(survey, &worker->frame, block, row))
            return true;
    }
    return false;
}

static void gather_numbers(Gathered *own, const Worker *worker, const Block *block,
                           const double *values)
{
    RESERVE(own->values, own->capacity, block->rows);
    size_t count = 0;
    if (worker->repeats) {
        RESERVE(own->repeats, own->repeats_capacity, block->rows);
        for (size_t row = 0; row < block->rows; row++) {
            own->values[count] = values[row];
            own->repeats[count] = worker->repeats[row];
            count += !isnan(values[row]) && worker->repeats[row] > 0 ? 1 : 0;
        }
    } else {
        // Written whether kept or not: a branch on scattered gaps would be mispredicted.
        for (size_t row = 0; row < block->rows; row++) {
            own->values[count] = values[row];
            count += (size_t)!isnan(values[row]) & (size_t)block_keeps(block, row);
        }
    }
    own->count = count;
    own->packed.length = 0;
    if (count)
        own->packing = values_pack(&own->packed, own->values, count);
}

static void gather(void *context, void *state, Block *block)
{
    const Survey *survey = context;
    const RowChoice *choice = &survey->rows.choice;
    Worker *worker = state;
    if (!worker->gathered) {
        worker->count = survey->count;
        worker->gathered = NEW(Gathered, survey->count);
    }
    frame_run(&worker->frame, &survey->program, block);
    const double *counts =
        choice->apply ? choice->apply(choice->context, block, &worker->chosen) : NULL;
    find_repeats(worker, survey, counts, block);
    for (size_t i = 0; i < survey->count; i++) {
        const Variable *variable = &survey->variables[i];
        Gathered *own = &worker->gathered[i];
        const double *values = NULL;
        if (variable->quantiles) {
            values = frame_values(&worker->frame, variable->operand.step);
            gather_numbers(own, worker, block, values);
        } else {
            label_cache_trim(&own->labels.cache);
            label_column_read(&own->labels, &worker->frame, block, variable->operand);
        }
        own->has_gaps =
            variable->seeks_gaps && has_gaps(survey, worker, block, values, own->labels.codes);
    }
}

// The verdict on an identifier is then in.
static bool has_come_round(const Variable *variable)
{
    const Evidence *evidence = &variable->evidence;
    return variable->seeks_identifier && (evidence->present > MOST_IDENTIFIER_VALUES ||
                                          (evidence->present > FEWEST_CATEGORY_VALUES &&
                                           evidence->present > 2 * evidence->different));
}

static bool has_seen_enough(const void *context)
{
    const Survey *survey = context;
    for (size_t i = 0; i < survey->count; i++)
        if (!has_come_round(&survey->variables[i]))
            return false;
    return true;
}

static void count_labels(Variable *variable, Gathered *own, const Worker *worker,
                         const Block *block)
{
    Evidence *evidence = &variable->evidence;
    if (has_come_round(variable))
        return;
    label_column_resolve(&own->labels, block, &variable->labels);
    while (variable->row_count < variable->labels.count)
        APPEND(variable->rows, variable->row_count, 0);
    for (size_t row = 0; row < block->rows; row++) {
        size_t repeats = repeats_of(worker, block, row);
        if (own->labels.codes[row] == NO_LEVEL || !repeats)
            continue;
        size_t *rows = &variable->rows[own->labels.codes[row]];
        evidence->different += *rows ? 0 : 1;
        evidence->present += repeats;
        *rows += repeats;
    }
    evidence->labels = &variable->labels;
    evidence->rows = variable->rows;
}

// Only until there are as many as quantiles, which for most columns is at once.
static void count_different(Variable *variable, const Gathered *own)
{
    size_t *known = &variable->evidence.different;
    for (size_t i = 0; i < own->count && *known < variable->quantiles; i++) {
        size_t place = 0;
        while (place < *known && variable->different[place] != own->values[i])
            place++;
        if (place == *known)
            APPEND(variable->different, *known, own->values[i]);
    }
}

static bool keep_numbers(Survey *survey, Variable *variable, const Gathered *own, bool has_repeats,
                         Error *error)
{
    if (!own->count)
        return true;
    count_different(variable, own);
    if (!value_set_add_packed(&variable->values, &survey->spool, own->packed.bytes, own->packing,
                              error))
        return false;
    if (!has_repeats) {
        variable->evidence.present += own->count;
        return true;
    }
    for (size_t i = 0; i < own->count; i++)
        variable->evidence.present += (size_t)own->repeats[i];
    return value_set_add(&variable->repeats, &survey->spool, own->repeats, own->count, error);
}

static bool keep(void *context, void *state, Block *block, Error *error)
{
    Survey *survey = context;
    Worker *worker = state;
    if (block->fault.found)
        return true; // the table reports it
    for (size_t row = 0; worker->repeats && row < block->rows; row++)
        survey->expanded_rows += worker->repeats[row];
    if (survey->expanded_rows > MOST_EXPANDED_ROWS)
        return fail(
            error,
            "%s: the counts add up to more than the limit of 1e15 rows that a term can learn from\nIf they are weights, say --weight.",
            survey->program.table->name);
    for (size_t i = 0; i < survey->count; i++) {
        Variable *variable = &survey->variables[i];
        Gathered *own = &worker->gathered[i];
        if (own->has_gaps)
            variable->evidence.has_gaps = true;
        if (!variable->quantiles)
            count_labels(variable, own, worker, block);
        else if (!keep_numbers(survey, variable, own, worker->repeats != NULL, error))
            return false;
    }
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    for (size_t i = 0; i < worker->count; i++) {
        free(worker->gathered[i].values);
        free(worker->gathered[i].repeats);
        buffer_free(&worker->gathered[i].packed);
        label_column_free(&worker->gathered[i].labels);
    }
    free(worker->gathered);
    buffer_free(&worker->chosen);
    buffer_free(&worker->repeats_memory);
    frame_free(&worker->frame);
}

typedef bool Binder(Program *program, Term *term, Operand *operand, Error *error);

// A term that is NULL gets no operand.
static bool bind_copy(Program *program, const Term *term, Binder *bind, Operand *operand,
                      Error *error)
{
    *operand = NO_OPERAND;
    Term *copy = term ? term_copy(term) : NULL;
    bool ok = !copy || bind(program, copy, operand, error);
    term_free(copy);
    return ok;
}

static bool bind_filter(Program *program, Term *term, Operand *operand, Error *error)
{
    (void)operand;
    return program_add_filter(program, term, error);
}

static bool bind_all(Survey *survey, Error *error)
{
    Program *program = &survey->program;
    const LearningRows *rows = &survey->rows;
    const Term *target = NULL;
    for (size_t i = 0; i < survey->count; i++)
        if (survey->variables[i].seeks_gaps)
            target = rows->target;
    if (target && term_waits_to_learn(program, target))
        target = NULL;
    if (!bind_copy(program, rows->filter, bind_filter, &(Operand){0}, error) ||
        !bind_copy(program, rows->count, program_add_numbers, &survey->count_operand, error) ||
        !bind_copy(program, rows->trials, program_add_numbers, &survey->trials_operand, error) ||
        !bind_copy(program, target, program_add_values, &survey->target_operand, error))
        return false;
    for (size_t i = 0; i < survey->count; i++) {
        Variable *variable = &survey->variables[i];
        Binder *bind = variable->quantiles ? program_add_numbers : program_add_labels;
        program->visible = variable->visible;
        if (!bind(program, variable->term, &variable->operand, error))
            return false;
    }
    return true;
}

bool survey_run(Survey *survey, const Program *scope, Error *error)
{
    Table *table = scope->table;
    // One half for the values, and the other for the text.
    size_t half = larger(spool_budget(survey->rows.memory) / 2, 1);
    program_init_like(&survey->program, scope);
    spool_init(&survey->spool, half);
    BlockJob job = {survey, sizeof(Worker), gather,
                    keep,   release_worker, .has_seen_enough = has_seen_enough};
    bool ok = bind_all(survey, error) && table_rehearse(table, &job, half, error);
    table->stage = NULL;
    return ok;
}

void survey_free(Survey *survey)
{
    for (size_t i = 0; i < survey->count; i++) {
        Variable *variable = &survey->variables[i];
        value_set_free(&variable->values);
        value_set_free(&variable->repeats);
        free(variable->different);
        names_free(&variable->labels);
        free(variable->rows);
    }
    free(survey->variables);
    spool_free(&survey->spool);
    program_free(&survey->program);
}
