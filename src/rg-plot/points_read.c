// The pass over the table that turns its rows into points.
#include "base/memory.h"
#include "points.h"

typedef struct {
    Observations observations;
    LabelColumn *labels; // for each variable
    size_t width;
    Buffer points;
    const Block *block;  // that is being merged
    size_t offset, line; // how far its lines have been counted
} Worker;

static void read_block(void *context, void *state, Block *block)
{
    const Points *points = context;
    Worker *worker = state;
    observations_read(&worker->observations, &points->predictions, block);
    if (!worker->labels) {
        worker->labels = NEW(LabelColumn, points->width);
        worker->width = points->width;
    }
    for (size_t i = 0; i < points->width; i++)
        if (points->variables[i].origin == FROM_LABELS)
            label_column_read(&worker->labels[i], &worker->observations.frame, block,
                              points->variables[i].operand);
}

static double code_at(const LabelColumn *labels, size_t row)
{
    return labels->codes[row] == NO_LEVEL ? NAN : (double)labels->codes[row];
}

// Rows must be asked for in order.
static double line_at(Worker *worker, size_t row)
{
    const char *text = worker->block->text;
    size_t offset = block_row_offset(worker->block, row);
    worker->line += text_count_lines(text_between(text + worker->offset, text + offset));
    worker->offset = offset;
    return (double)worker->line;
}

// Of two classes, 1 for the positive, which is the first label; or the share of successes.
static double outcome_at(const Observations *observed, size_t row)
{
    if (observed->trials)
        return observed->truth[row] / observed->trials[row];
    int32_t label = observed->true_labels.codes[row];
    if (label == NO_LEVEL)
        return NAN;
    return label == 0 ? 1 : 0;
}

static double value_at(Points *points, Worker *worker, size_t variable, size_t row,
                       const double *point)
{
    const Variable *wanted = &points->variables[variable];
    const Observations *observed = &worker->observations;
    switch (wanted->origin) {
    case FROM_NUMBERS:
        return unit_convert(wanted->conversion,
                            frame_values(&observed->frame, wanted->operand.step)[row]);
    case FROM_LABELS: return code_at(&worker->labels[variable], row);
    case FROM_FORMULA: return wanted->formula(wanted->context, point);
    case FROM_LINE: return line_at(worker, row);
    case FROM_GROUP: return (double)observations_group(observed, row, &points->seen);
    case FROM_OUTCOME: return outcome_at(observed, row);
    case FROM_TRUE_CLASS: return code_at(&observed->true_labels, row);
    case FROM_PREDICTED_CLASS: return code_at(&observed->predicted_labels, row);
    default:
        return factor_at(observed->count, row) * factor_at(observed->trials, row) *
               factor_at(observed->weight, row);
    }
}

// False if the row is no point.
static bool make_point(Points *points, Worker *worker, size_t row, double *point)
{
    for (size_t i = 0; i < points->width; i++) {
        Variable *variable = &points->variables[i];
        point[i] = value_at(points, worker, i, row, point);
        if (point[i] <= 0) {
            variable->nonpositive++;
            if (variable->logarithmic)
                point[i] = NAN;
        }
    }
    if (points->required != NO_VARIABLE && isnan(point[points->required]))
        return false;
    for (size_t i = 0; i < points->width; i++) {
        Variable *variable = &points->variables[i];
        extent_include(&variable->extent, point[i]);
        if (point[i] > 0 && point[i] < variable->least_positive)
            variable->least_positive = point[i];
    }
    return true;
}

static bool check_levels(const Points *points, Error *error)
{
    for (size_t i = 0; i < points->width; i++) {
        const Names *levels = points_levels(points, i);
        size_t most = i == points->group ? points->most_groups : points->most_levels;
        if (!levels || levels->count <= most)
            continue;
        const char *label = points->variables[i].label;
        return fail(error,
                    "%s: %s has over %zu different values, which is the limit for this picture\n"
                    "Pick some of them with --where, or name another column.",
                    points->table.name, SHOWN_STRING(label ? label : points->target), most);
    }
    return true;
}

static bool keep_block(void *context, void *state, Block *block, Error *error)
{
    Points *points = context;
    Worker *worker = state;
    observations_merge(&worker->observations, &points->predictions, block, &points->seen);
    for (size_t i = 0; i < points->width; i++)
        if (points->variables[i].origin == FROM_LABELS)
            label_column_resolve(&worker->labels[i], block, &points->variables[i].levels);

    worker->block = block;
    worker->offset = 0;
    worker->line = block->first_line;
    size_t point_size = points->width * sizeof(double), kept = 0;
    double *listed = scratch_aligned(&worker->points, block->rows * point_size);
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row) ||
            !make_point(points, worker, row, listed + kept * points->width))
            continue;
        kept++;
        double count = factor_at(worker->observations.count, row);
        if (!isnan(count))
            points->rows += count;
    }
    points->count += kept;
    if (!check_levels(points, error))
        return false;
    return kept == 0 || spool_add(&points->spool, listed, kept * point_size, error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    observations_free(&worker->observations);
    for (size_t i = 0; i < worker->width; i++)
        label_column_free(&worker->labels[i]);
    free(worker->labels);
    buffer_free(&worker->points);
}

void points_make_logarithmic(Points *points, size_t variable)
{
    Variable *own = &points->variables[variable];
    own->logarithmic = true;
    own->extent.least = own->least_positive;
    if (own->nonpositive)
        context_note(points->settings.context,
                     "a logarithmic scale leaves out %zu value%s of %s at or below 0",
                     own->nonpositive, plural(own->nonpositive),
                     SHOWN_STRING(own->label ? own->label : points->target));
}

bool points_read(Points *points, size_t needed, Error *error)
{
    seen_init(&points->seen, &points->predictions);
    BlockJob job = {points, sizeof(Worker), read_block, keep_block, release_worker};
    if (!table_run(&points->table, &job, error))
        return false;
    if (!observations_finish(&points->predictions, &points->seen, error))
        return false;
    for (size_t i = 0; i < points->width; i++)
        if (points->variables[i].logarithmic)
            points_make_logarithmic(points, i);
    if (extent_is_empty(points_extent(points, needed)))
        return fail(error, "%s: no row has a value to draw", points->table.name);
    return true;
}

bool points_visit(const Points *points, PointVisitor *visit, void *context, Error *error)
{
    Buffer scratch = {0};
    bool ok = true;
    for (size_t chunk = 0; chunk < points->spool.count; chunk++) {
        const double *listed = spool_get(&points->spool, chunk, &scratch, error);
        if (!listed) {
            ok = false;
            break;
        }
        size_t numbers = points->spool.chunks[chunk].size / sizeof *listed;
        for (size_t at = 0; at < numbers; at += points->width)
            visit(context, listed + at);
    }
    buffer_free(&scratch);
    return ok;
}
