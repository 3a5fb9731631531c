#include "term/learn.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "number/number.h"
#include "number/quantiles.h"
#include "term/categories.h"
#include "term/frame.h"
#include "term/label_column.h"
#include "term/label_kernels.h"
#include "term/learners.h"
#include "term/scope.h"

// A call that is ready to learn, since nothing within it has yet to.
typedef struct {
    Term *call;
    Pupil *pupil;   // NULL if it is within a definition
    size_t visible; // how many definitions it sees
    Operand operand;

    Evidence evidence;
    ValueSet values, repeats; // the second only where rows have counts
    double different[MOST_SHARES];
    Names labels;
    size_t *rows, row_count;
} Lesson;

// One pass.
typedef struct {
    Program program;
    Lesson *lessons;
    size_t count;
    Spool spool; // the values of them all

    const Term *repeats; // how many rows each stands for; or NULL
    Operand repeats_operand;
    double expanded_rows;
} Round;

static const Learner *learner_of(const Lesson *lesson)
{
    return lesson->call->function->learner;
}

// Finding the lessons

static bool waits_to_learn(Scope scope, const Term *term)
{
    const Definition *definition = scope_definition(scope, term);
    if (definition)
        return waits_to_learn(scope_within(scope, definition), definition->term);
    for (size_t i = 0; i < term->count; i++)
        if (waits_to_learn(scope, term->arguments[i]))
            return true;
    return term_has_yet_to_learn(term);
}

// A missing label needs no learning: it is a level of its own.
static void impute_labels(Term *call)
{
    const Term *labels = call->arguments[0];
    bool is_cat = term_is_plain_category(labels);
    Term *coalesce = term_call("coalesce", term_copy(is_cat ? labels->arguments[0] : labels));
    term_add_argument(coalesce, term_literal(text_of(MISSING_LABEL)));
    if (is_cat) {
        Term *cat = term_copy(labels);
        term_replace(cat->arguments[0], coalesce);
        term_replace(call, cat);
    } else {
        term_replace(call, coalesce);
    }
}

static void find_lessons(Round *round, Scope scope, Term *term, Pupil *pupil)
{
    if (term_calls(term, "impute") && scope_is_text(scope, term))
        impute_labels(term);
    for (size_t i = 0; i < term->count; i++)
        find_lessons(round, scope, term->arguments[i], pupil);
    if (term_has_yet_to_learn(term) && !waits_to_learn(scope, term->arguments[0])) {
        Lesson lesson = {.call = term, .pupil = pupil, .visible = scope.visible};
        lesson.evidence.is_lenient = pupil && pupil->is_lenient;
        APPEND(round->lessons, round->count, lesson);
    }
}

// Those of one definition, or of the term itself, that the term cannot do without.
static void find_first_lessons(Round *round, Scope scope, Term *term)
{
    const Definition *definition = scope_definition(scope, term);
    if (definition)
        find_first_lessons(round, scope_within(scope, definition), definition->term);
    for (size_t i = 0; i < term->count; i++)
        find_first_lessons(round, scope, term->arguments[i]);
    if (!round->count)
        find_lessons(round, scope, term, NULL);
}

static void find_all_lessons(Round *round, const Program *scope, Term *repeats, Pupil *pupils,
                             size_t count)
{
    // The counts cannot wait for themselves, so they learn first, from the rows as they stand.
    if (repeats)
        find_first_lessons(round, scope_of(scope), repeats);
    if (round->count)
        return;
    round->repeats = repeats;
    for (size_t i = 0; i < scope->definition_count; i++)
        find_lessons(round, (Scope){scope, i}, scope->definitions[i].term, NULL);
    for (size_t i = 0; i < count; i++)
        find_lessons(round, scope_of(scope), pupils[i].term, &pupils[i]);
}

static void copy_scope(Program *program, const Program *scope)
{
    program_init(program, scope->table);
    for (size_t i = 0; i < scope->definition_count; i++) {
        Definition copy = {term_copy(scope->definitions[i].name),
                           term_copy(scope->definitions[i].term), NOT_FOUND};
        APPEND(program->definitions, program->definition_count, copy);
    }
    program->visible = program->definition_count;
    program->group = scope->group ? term_copy(scope->group) : NULL;
}

static bool bind_lessons(Round *round, const Term *filter, Error *error)
{
    Program *program = &round->program;
    Term *own_filter = filter ? term_copy(filter) : NULL;
    bool ok = !filter || program_add_filter(program, own_filter, error);
    term_free(own_filter);
    if (!ok)
        return false;
    Term *repeats = round->repeats ? term_copy(round->repeats) : NULL;
    ok = !repeats || program_add_numbers(program, repeats, &round->repeats_operand, error);
    term_free(repeats);
    if (!ok)
        return false;
    for (size_t i = 0; i < round->count; i++) {
        Lesson *lesson = &round->lessons[i];
        Term *argument = lesson->call->arguments[0];
        program->visible = lesson->visible;
        if (learner_of(lesson)->counts_labels
                ? !program_add_labels(program, argument, &lesson->operand, error)
                : !program_add_numbers(program, argument, &lesson->operand, error))
            return false;
    }
    return true;
}

// The pass

// One lesson's share of a block.
typedef struct {
    double *present; // the values that are not missing
    double *repeats; // of each of those, where rows have counts
    size_t count, capacity, repeats_capacity;
    LabelColumn labels;
} Gathered;

typedef struct {
    Frame frame;
    Gathered *gathered; // for each lesson
    size_t count;
    const double *repeats; // for each row; or NULL
} Worker;

// How many rows of the expanded table it is. The fitter leaves out a row without a count.
static size_t repeats_of(const Worker *worker, const Block *block, size_t row)
{
    if (!block_keeps(block, row))
        return 0;
    if (!worker->repeats)
        return 1;
    return isnan(worker->repeats[row]) ? 0 : (size_t)worker->repeats[row];
}

// Up to here a double tells every rank from the next.
static const double MOST_EXPANDED_ROWS = 1e15;

static void refuse_odd_repeats(const double *repeats, Block *block)
{
    for (size_t row = 0; row < block->rows; row++) {
        double value = repeats[row];
        if (!block_keeps(block, row) || isnan(value))
            continue;
        if (value < 0 || value > MOST_EXPANDED_ROWS || value != floor(value))
            block_refuse(block, row,
                         "a term cannot learn from a row that stands for %s rows\n"
                         "Give --count whole numbers from 0 to 1e15. For weights, say --weight.",
                         SHOWN_NUMBER(value));
    }
}

static void gather_repeated(Gathered *own, const Worker *worker, const Block *block,
                            const double *values)
{
    RESERVE(own->repeats, own->repeats_capacity, block->rows);
    own->count = 0;
    for (size_t row = 0; row < block->rows; row++) {
        if (isnan(values[row]) || !repeats_of(worker, block, row))
            continue;
        own->present[own->count] = values[row];
        own->repeats[own->count++] = worker->repeats[row];
    }
}

static void gather_values(void *context, void *state, Block *block)
{
    const Round *round = context;
    Worker *worker = state;
    if (!worker->gathered) {
        worker->count = round->count;
        worker->gathered = NEW(Gathered, round->count);
    }
    frame_run(&worker->frame, &round->program, block);
    if (round->repeats) {
        worker->repeats = frame_values(&worker->frame, round->repeats_operand.step);
        refuse_odd_repeats(worker->repeats, block);
    }
    for (size_t i = 0; i < round->count; i++) {
        const Lesson *lesson = &round->lessons[i];
        Gathered *own = &worker->gathered[i];
        if (learner_of(lesson)->counts_labels) {
            label_column_read(&own->labels, &worker->frame, block, lesson->operand);
            continue;
        }
        const double *values = frame_values(&worker->frame, lesson->operand.step);
        RESERVE(own->present, own->capacity, block->rows);
        if (worker->repeats) {
            gather_repeated(own, worker, block, values);
            continue;
        }
        for (size_t row = 0; row < block->rows; row++)
            own->present[row] = block_keeps(block, row) ? values[row] : NAN;
        own->count = keep_present(own->present, block->rows);
    }
}

// Returns how many rows have one.
static size_t count_labels(Lesson *lesson, Gathered *own, const Worker *worker, const Block *block)
{
    label_column_resolve(&own->labels, block, &lesson->labels);
    while (lesson->row_count < lesson->labels.count)
        APPEND(lesson->rows, lesson->row_count, 0);
    size_t present = 0;
    for (size_t row = 0; row < block->rows; row++) {
        if (own->labels.codes[row] != NO_LEVEL) {
            size_t repeats = repeats_of(worker, block, row);
            lesson->rows[own->labels.codes[row]] += repeats;
            present += repeats;
        }
    }
    return present;
}

// Only until there are as many as the lesson has quantiles, which for most columns is at once.
static void count_different(Lesson *lesson, const Gathered *own)
{
    double shares[MOST_SHARES];
    size_t enough = learner_of(lesson)->shares(lesson->call, shares),
           *known = &lesson->evidence.different;
    for (size_t i = 0; i < own->count; i++) {
        if (*known == enough)
            return;
        size_t place = 0;
        while (place < *known && lesson->different[place] != own->present[i])
            place++;
        if (place == *known)
            lesson->different[(*known)++] = own->present[i];
    }
}

// Sets `present` to how many rows they stand for.
static bool keep_numbers(Round *round, Lesson *lesson, const Gathered *own, size_t *present,
                         Error *error)
{
    count_different(lesson, own);
    if (!value_set_add(&lesson->values, &round->spool, own->present, own->count, error))
        return false;
    *present = round->repeats ? 0 : own->count;
    if (!round->repeats)
        return true;
    for (size_t i = 0; i < own->count; i++)
        *present += (size_t)own->repeats[i];
    return value_set_add(&lesson->repeats, &round->spool, own->repeats, own->count, error);
}

static double expanded_rows(const Worker *worker, const Block *block)
{
    if (!worker->repeats)
        return (double)(block->rows - block->dropped);
    double rows = 0;
    for (size_t row = 0; row < block->rows; row++)
        rows += (double)repeats_of(worker, block, row);
    return rows;
}

static bool keep_values(void *context, void *state, Block *block, Error *error)
{
    Round *round = context;
    Worker *worker = state;
    double rows = expanded_rows(worker, block);
    round->expanded_rows += rows;
    if (round->expanded_rows > MOST_EXPANDED_ROWS)
        return fail(
            error,
            "%s: the counts add up to more than the limit of 1e15 rows that a term can learn from\nIf they are weights, say --weight.",
            round->program.table->name);
    for (size_t i = 0; i < round->count; i++) {
        Lesson *lesson = &round->lessons[i];
        Gathered *own = &worker->gathered[i];
        size_t present;
        if (learner_of(lesson)->counts_labels)
            present = count_labels(lesson, own, worker, block);
        else if (!keep_numbers(round, lesson, own, &present, error))
            return false;
        lesson->evidence.present += present;
        lesson->evidence.missing += (size_t)rows - present;
    }
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    for (size_t i = 0; i < worker->count; i++) {
        free(worker->gathered[i].present);
        free(worker->gathered[i].repeats);
        label_column_free(&worker->gathered[i].labels);
    }
    free(worker->gathered);
    frame_free(&worker->frame);
}

// The conclusions: quantiles in parallel, and then each term in its turn.

typedef struct {
    Round *round;
    size_t next;
} Conclusions;

typedef struct {
    Lesson *lesson;
    bool ok;
    Error error;
} Conclusion;

static bool take_lesson(void *context, void *state)
{
    Conclusions *all = context;
    if (all->next == all->round->count)
        return false;
    ((Conclusion *)state)->lesson = &all->round->lessons[all->next++];
    return true;
}

static void find_quantiles(void *context, void *state)
{
    const Round *round = ((Conclusions *)context)->round;
    Conclusion *own = state;
    Lesson *lesson = own->lesson;
    own->ok = true;
    if (!lesson->values.count)
        return;
    double shares[MOST_SHARES];
    size_t count = learner_of(lesson)->shares(lesson->call, shares);
    if (round->repeats)
        own->ok = repeated_quantiles(&lesson->values, &lesson->repeats, lesson->evidence.present,
                                     &round->spool, shares, count, lesson->evidence.quantiles,
                                     &own->error);
    else
        own->ok = value_set_quantiles(&lesson->values, &round->spool, shares, count,
                                      lesson->evidence.quantiles, &own->error);
}

static Term *learnt_term(Lesson *lesson, Error *error)
{
    lesson->evidence.labels = &lesson->labels;
    lesson->evidence.rows = lesson->rows;
    if (lesson->evidence.present)
        return learner_of(lesson)->conclude(lesson->call, &lesson->evidence, error);
    error_set(error, STATUS_FAILED,
              "there are no values to learn from\nLeave the column out, or check any --where.");
    return NULL;
}

static bool replace_call(void *context, void *state, Error *error)
{
    const Round *round = ((Conclusions *)context)->round;
    const Conclusion *own = state;
    Lesson *lesson = own->lesson;
    if (!own->ok) {
        *error = own->error;
        return false;
    }
    Term *learnt = learnt_term(lesson, error);
    if (!learnt) {
        char *title = term_title(lesson->call);
        error_prefix(error, "%s: %s: ", round->program.table->name, SHOWN_STRING(title));
        free(title);
        return false;
    }
    const Learner *learner = learner_of(lesson);
    Term *companion = lesson->pupil && learner->companion
                          ? learner->companion(lesson->call, &lesson->evidence)
                          : NULL;
    if (companion)
        APPEND(lesson->pupil->companions, lesson->pupil->companion_count, companion);
    term_replace(lesson->call, learnt);
    return true;
}

static bool conclude_all(Round *round, Error *error)
{
    size_t threads = smaller(parallel_threads(), round->count);
    Conclusions all = {round};
    Conclusion *states = NEW(Conclusion, threads);
    Loop loop = {&all, states, sizeof *states, threads, take_lesson, find_quantiles, replace_call};
    bool ok = parallel_run(&loop, error);
    free(states);
    return ok;
}

static void round_free(Round *round)
{
    for (size_t i = 0; i < round->count; i++) {
        value_set_free(&round->lessons[i].values);
        value_set_free(&round->lessons[i].repeats);
        names_free(&round->lessons[i].labels);
        free(round->lessons[i].rows);
    }
    free(round->lessons);
    spool_free(&round->spool);
    program_free(&round->program);
}

// Later files are matched to the first as they are opened, which is in the first pass.
static bool claim_columns(const Program *scope, const Term *filter, const Pupil *pupils,
                          size_t count, Error *error)
{
    bool *used = scope->table->used;
    if (filter)
        program_mark_sources(scope, filter, used);
    for (size_t i = 0; i < count; i++) {
        if (!program_require(scope, pupils[i].term, error))
            return false;
        program_mark_sources(scope, pupils[i].term, used);
    }
    return true;
}

bool learn_terms(Program *scope, const Term *filter, Term *repeats, Pupil *pupils, size_t count,
                 size_t memory, Error *error)
{
    Table *table = scope->table;
    size_t half = larger(spool_budget(memory) / 2, 1); // for the values; and the other for the text
    for (;;) {
        Round round = {0};
        find_all_lessons(&round, scope, repeats, pupils, count);
        if (!round.count)
            return true;
        copy_scope(&round.program, scope);
        spool_init(&round.spool, half);
        BlockJob job = {&round, sizeof(Worker), gather_values, keep_values, release_worker};
        bool ok = claim_columns(scope, filter, pupils, count, error) &&
                  bind_lessons(&round, filter, error) && table_rehearse(table, &job, half, error) &&
                  conclude_all(&round, error);
        table->stage = NULL;
        round_free(&round);
        if (!ok)
            return false;
    }
}
