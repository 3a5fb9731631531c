#include "points.h"

#include "base/memory.h"

typedef struct {
    Points *points;
    Program *program;
    Operand operands[VALUE_KINDS], by;
    Names labels; // the positive first, if the truth is labels
} Reader;

typedef struct {
    Frame frame;
    LabelCache groups, labels;
    Buffer memory;
    Point *points;
    int32_t *group_codes, *label_codes;
} Worker;

static void read_block(void *context, void *state, Block *block)
{
    const Reader *reader = context;
    Worker *worker = state;
    frame_run(&worker->frame, reader->program, block);
    worker->points =
        scratch_aligned(&worker->memory, block->rows * (sizeof(Point) + 2 * sizeof(int32_t)));
    worker->group_codes = (int32_t *)(worker->points + block->rows);
    worker->label_codes = worker->group_codes + block->rows;
    for (ValueKind kind = 0; kind < VALUE_KINDS; kind++)
        for (size_t row = 0, step = reader->operands[kind].step; row < block->rows; row++)
            worker->points[row].values[kind] =
                step == NOT_FOUND ? NAN : frame_values(&worker->frame, step)[row];
    if (is_bound(reader->by))
        frame_cache_labels(&worker->frame, block, reader->by, &worker->groups, worker->group_codes);
    if (reader->points->probabilities)
        frame_cache_labels(&worker->frame, block, reader->operands[VALUE_TRUTH], &worker->labels,
                           worker->label_codes);
}

static bool keep_block(void *context, void *state, Block *block, Error *error)
{
    Reader *reader = context;
    Points *points = reader->points;
    Worker *worker = state;
    char mark = block->file->dialect.point;
    frame_merge(&worker->frame, reader->program, block);
    if (is_bound(reader->by))
        label_cache_resolve(&worker->groups, mark, &points->groups, worker->group_codes,
                            block->rows);
    if (points->probabilities)
        label_cache_resolve(&worker->labels, mark, &reader->labels, worker->label_codes,
                            block->rows);
    for (size_t row = 0; row < block->rows; row++) {
        Point *point = &worker->points[row];
        int32_t group = is_bound(reader->by) ? worker->group_codes[row] : 0;
        point->group = group == NO_LEVEL ? names_add(&points->groups, text_of("")) : (size_t)group;
        if (points->probabilities)
            point->values[VALUE_TRUTH] = worker->label_codes[row] == NO_LEVEL
                                             ? NAN
                                             : (double)(worker->label_codes[row] == 0);
        point->values[VALUE_RESIDUAL] = point->values[VALUE_TRUTH] - point->values[VALUE_PREDICTED];
        for (ValueKind kind = 0; kind < VALUE_KINDS; kind++)
            extent_include(&points->extents[kind], point->values[kind]);
    }
    points->count += block->rows;
    return spool_add(&points->spool, worker->points, block->rows * sizeof(Point), error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    frame_free(&worker->frame);
    label_cache_free(&worker->groups);
    label_cache_free(&worker->labels);
    buffer_free(&worker->memory);
}

static void start_reader(Reader *reader, Points *points, Program *program, size_t memory)
{
    *reader = (Reader){.points = points, .program = program, .by = NO_OPERAND};
    *points = (Points){0};
    spool_init(&points->spool, memory);
    for (ValueKind kind = 0; kind < VALUE_KINDS; kind++) {
        points->extents[kind] = EMPTY_EXTENT;
        reader->operands[kind] = NO_OPERAND;
    }
}

static bool bind_value(Reader *reader, ValueKind kind, const char *text, Error *error)
{
    Term *term = program_parse(reader->program, text_of(text), error);
    bool ok = term && program_add_numbers(reader->program, term, &reader->operands[kind], error);
    term_free(term);
    return ok;
}

static bool read_points(Reader *reader, Table *table, Error *error)
{
    const Extent *extent = &reader->points->extents[VALUE_PREDICTED];
    return table_run(table,
                     &(BlockJob){reader, sizeof(Worker), read_block, keep_block, release_worker},
                     error) &&
           program_finish(reader->program, error) &&
           (extent->least <= extent->most ||
            fail(error, "%s: no row has a value to draw", table->name));
}

// The interval's columns, if the table has them, bear the name that the prediction's does.
static bool bind_interval(Reader *reader, const Table *table, Error *error)
{
    bool ok = true;
    for (ValueKind kind = VALUE_LOW; ok && kind <= VALUE_HIGH; kind++) {
        Term *target = term_of_header(text_of(reader->points->target));
        char *spelling = term_spelling(target),
             *name = string_printf("%s(%s)", kind == VALUE_LOW ? "low" : "high", spelling);
        ok = table_column_named(table, text_of(name)) == NOT_FOUND ||
             bind_value(reader, kind, name, error);
        free(name);
        free(spelling);
        term_free(target);
    }
    return ok;
}

static bool bind_predictions(Reader *reader, Predictions *predictions, Table *table, const char *x,
                             Error *error)
{
    Points *points = reader->points;
    points->target = text_copy(text_of(predictions->target));
    points->probabilities = !predictions->regression;
    if (points->probabilities && (!is_bound(predictions->score) || predictions->classes.count != 1))
        return fail_usage(
            error, "this picture needs predicted numbers, or the probability of one class\n"
                   "Name that class with --positive; for many classes, draw rg-plot confusion.");
    if (points->probabilities)
        names_add(&reader->labels, names_text(&predictions->classes, 0));
    reader->operands[VALUE_TRUTH] = predictions->truth;
    reader->operands[VALUE_PREDICTED] =
        points->probabilities ? predictions->score : predictions->predicted;
    reader->by = predictions->by;
    return (!x || bind_value(reader, VALUE_X, x, error)) && bind_interval(reader, table, error);
}

bool points_read(Points *points, Strings paths, const ScoreSettings *settings, const char *x,
                 bool by_well, Error *error)
{
    Table table;
    Predictions predictions = {0};
    Reader reader;
    ScoreSettings own = *settings;
    start_reader(&reader, points, &predictions.program, settings->memory);
    bool ok = table_open(&table, &settings->table, paths, error);
    if (ok && by_well && !own.by && table_column_like(&table, text_of("WELL")) != NOT_FOUND)
        own.by = "WELL";
    ok = ok && predictions_bind(&predictions, &table, &own, error) &&
         bind_predictions(&reader, &predictions, &table, x, error) &&
         read_points(&reader, &table, error);
    names_free(&reader.labels);
    predictions_free(&predictions);
    table_close(&table);
    return ok;
}

bool points_read_trace(Points *points, Strings paths, const TableOptions *options, Error *error)
{
    Table table;
    Program program;
    Reader reader;
    program_init(&program, &table);
    start_reader(&reader, points, &program, 0);
    bool ok = table_open(&table, options, paths, error) &&
              bind_value(&reader, VALUE_X, "iteration", error) &&
              bind_value(&reader, VALUE_PREDICTED, "loss", error) &&
              read_points(&reader, &table, error);
    program_free(&program);
    table_close(&table);
    return ok;
}

void points_free(Points *points)
{
    spool_free(&points->spool);
    names_free(&points->groups);
    free(points->target);
}
