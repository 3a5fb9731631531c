#include "points.h"

#include "base/memory.h"
#include "score/observations.h"

typedef struct {
    Points *points;
    Predictions predictions;
    Operand x;
    Seen seen;
} Reader;

typedef struct {
    Observations observations;
    Buffer points;
} Worker;

static void points_init(Points *points, size_t memory)
{
    *points = (Points){0};
    spool_init(&points->spool, memory);
    for (ValueKind kind = 0; kind < VALUE_KINDS; kind++)
        points->extents[kind] = EMPTY_EXTENT;
}

static bool points_add(Points *points, const Point *listed, size_t count, Error *error)
{
    if (!count)
        return true;
    for (size_t i = 0; i < count; i++) {
        for (ValueKind kind = 0; kind < VALUE_RESIDUAL; kind++)
            extent_include(&points->extents[kind], listed[i].values[kind]);
        extent_include(&points->extents[VALUE_RESIDUAL], point_value(&listed[i], VALUE_RESIDUAL));
    }
    points->count += count;
    return spool_add(&points->spool, listed, count * sizeof *listed, error);
}

static double value_at(const double *values, size_t row)
{
    return values ? values[row] : NAN;
}

// Of two classes, 1 for the positive, which is the first label; or the share of successes.
static double truth_at(const Observations *observations, size_t row)
{
    if (observations->trials)
        return observations->truth[row] / observations->trials[row];
    if (!observations->true_labels.codes)
        return observations->truth[row];
    int32_t label = observations->true_labels.codes[row];
    if (label == NO_LEVEL)
        return NAN;
    return label == 0 ? 1 : 0;
}

static void read_block(void *context, void *state, Block *block)
{
    const Reader *reader = context;
    Worker *worker = state;
    observations_read(&worker->observations, &reader->predictions, block);
}

static bool keep_block(void *context, void *state, Block *block, Error *error)
{
    Reader *reader = context;
    Points *points = reader->points;
    Worker *worker = state;
    Observations *observed = &worker->observations;
    observations_merge(observed, &reader->predictions, block, &reader->seen);
    const double *x = is_bound(reader->x) ? frame_values(&observed->frame, reader->x.step) : NULL;
    const double *predicted = points->probabilities ? observed->score : observed->predicted;

    Point *listed = scratch_aligned(&worker->points, block->rows * sizeof *listed);
    size_t kept = 0;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        double count = factor_at(observed->count, row);
        listed[kept++] = (Point){.values = {[VALUE_X] = value_at(x, row),
                                            [VALUE_TRUTH] = truth_at(observed, row),
                                            [VALUE_PREDICTED] = predicted[row],
                                            [VALUE_LOW] = value_at(observed->low, row),
                                            [VALUE_HIGH] = value_at(observed->high, row)},
                                 .weight = count * factor_at(observed->trials, row) *
                                           factor_at(observed->weight, row),
                                 .group = observations_group(observed, row, &reader->seen)};
        if (!isnan(count))
            points->rows += count;
    }
    return points_add(points, listed, kept, error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    observations_free(&worker->observations);
    buffer_free(&worker->points);
}

static bool bind_numbers(Program *program, const char *text, Operand *operand, Error *error)
{
    Term *term = program_parse(program, text_of(text), error);
    bool ok = term && program_add_numbers(program, term, operand, error);
    term_free(term);
    return ok;
}

static bool read_points(Reader *reader, Table *table, const char *x, Error *error)
{
    if (x && !bind_numbers(&reader->predictions.program, x, &reader->x, error))
        return false;
    seen_init(&reader->seen, &reader->predictions);
    BlockJob job = {reader, sizeof(Worker), read_block, keep_block, release_worker};
    if (!table_run(table, &job, error) ||
        !observations_finish(&reader->predictions, &reader->seen, error))
        return false;
    Points *points = reader->points;
    points->groups = reader->seen.groups;
    reader->seen.groups = (Names){0};
    if (points->extents[VALUE_PREDICTED].least > points->extents[VALUE_PREDICTED].most)
        return fail(error, "%s: no row has a value to draw", table->name);
    return true;
}

static bool bind_predictions(Reader *reader, Table *table, const ScoreSettings *settings,
                             Error *error)
{
    Predictions *predictions = &reader->predictions;
    Points *points = reader->points;
    if (!predictions_bind(predictions, table, settings, error))
        return false;
    points->target = text_copy(text_of(predictions->target));
    points->probabilities = !predictions->regression;
    points->shares = is_bound(predictions->trials);
    points->weighted = is_bound(predictions->weight);
    if (points->probabilities && (!is_bound(predictions->score) || predictions->classes.count != 1))
        return fail_usage(
            error, "this picture needs predicted numbers, or the probability of one class\n"
                   "Name that class with --positive; for many classes, draw rg-plot confusion.");
    if (points->probabilities)
        predictions->predicted = NO_OPERAND; // its labels are not drawn, and need not be read
    return true;
}

bool points_read(Points *points, Strings paths, const ScoreSettings *settings, const char *x,
                 bool by_well, Error *error)
{
    Reader reader = {.points = points, .x = NO_OPERAND};
    ScoreSettings own = *settings;
    own.wants_rows = true;
    points_init(points, settings->memory);
    Table table;
    bool ok = table_open(&table, &settings->table, paths, settings->context, error);
    if (ok && by_well && !own.by && table_column_like(&table, text_of("WELL")) != NOT_FOUND)
        own.by = "WELL";
    if (ok)
        ok = bind_predictions(&reader, &table, &own, error) &&
             read_points(&reader, &table, x, error);
    seen_free(&reader.seen);
    predictions_free(&reader.predictions);
    table_close(&table);
    return ok;
}

// A trace is read as a regression whose truth and prediction are both the loss.
bool points_read_trace(Points *points, Strings paths, const ScoreSettings *settings, Error *error)
{
    Reader reader = {.points = points, .x = NO_OPERAND};
    Predictions *predictions = &reader.predictions;
    points_init(points, 0);
    Table table;
    predictions_init(predictions, &table);
    predictions->regression = true;
    bool ok = table_open(&table, &settings->table, paths, settings->context, error) &&
              bind_numbers(&predictions->program, "loss", &predictions->predicted, error);
    predictions->truth = predictions->predicted;
    if (ok)
        ok = read_points(&reader, &table, "iteration", error);
    seen_free(&reader.seen);
    predictions_free(predictions);
    table_close(&table);
    return ok;
}

void points_free(Points *points)
{
    spool_free(&points->spool);
    names_free(&points->groups);
    free(points->target);
}
