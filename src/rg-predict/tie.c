#include "tie.h"

#include "base/memory.h"
#include "depth_grid.h"
#include "sniff/depths.h"
#include "variogram.h"

// A longer group is tied in stretches, which overlap by a margin that no correlation crosses.
enum { MARGIN = 16 * LONGEST_SCALE, MOST_ROWS = 16 * MARGIN, MOST_BYTES = 64 << 20 };

bool tie_accepts(const Predictor *predictor, Error *error)
{
    if (!predictor->settings.fill)
        return fail_usage(error, "--tie moves the values that --fill adds\nSay --fill --tie.");
    if (predictor->design->layout.family->mean_function)
        return fail(error,
                    "--tie is for a linear model, and this one predicts %s\n"
                    "Leave it out: --fill works by itself.",
                    predictor->class_count ? "classes" : "counts");
    return true;
}

// No correlation runs from one well into the next, whether or not they were named as the group.
static bool bind_group(Tie *tie, Program *program, Error *error)
{
    if (program->group) {
        tie->has_groups = true;
        return program_add_labels(program, program->group, &tie->group, error);
    }
    tie->group = (Operand){table_well_column(program->table), NOT_FOUND};
    tie->has_groups = tie->group.column != NOT_FOUND;
    return !tie->has_groups || table_use(program->table, tie->group.column, error);
}

static size_t count_moving_fields(const Tie *tie)
{
    return tie->has_band ? 3 : 1;
}

bool tie_plan(Tie *tie, const Outputs *outputs, Program *program, Error *error)
{
    if (!outputs->has_measured)
        return true;
    const Predictor *predictor = outputs->predictor;
    tie->outputs = outputs;
    while (predictor->columns[tie->filled].tag != TAG_FILLED)
        tie->filled++;
    tie->has_band = interval_has_noise(predictor);
    tie->quantile = quantile_for(predictor->settings.level, INFINITY);
    tie->fields_after =
        predictor->count - tie->filled - count_moving_fields(tie) + outputs_count_answers(outputs);
    tie->lets_groups_return = context_trusts(program->table->context, GUARD_WINDOW);
    return bind_group(tie, program, error);
}

static void series_free(Series *series)
{
    free(series->residuals);
    free(series->depths);
    free(series->gaps);
}

void tie_free(Tie *tie)
{
    series_free(&tie->series);
    names_free(&tie->groups.labels);
    buffer_free(&tie->held);
}

static void add_residual(Series *series, double residual, double depth)
{
    if (series->count == series->capacity) {
        RESERVE(series->residuals, series->capacity, series->count + 1);
        RESIZE(series->depths, series->capacity);
    }
    series->depths[series->count] = depth;
    series->residuals[series->count++] = residual;
}

static void add_gap(Series *series, GapRow gap)
{
    RESERVE(series->gaps, series->gap_capacity, series->gap_count + 1);
    series->gaps[series->gap_count++] = gap;
}

// A model of a logarithm errs by factors.
static bool is_by_factors(const Tie *tie)
{
    return tie->outputs->predictor->settings.unlog;
}

static double distance_to(const Tie *tie, double from, double to)
{
    return is_by_factors(tie) ? log(to / from) : to - from;
}

static double moved_by(const Tie *tie, double value, double distance)
{
    return is_by_factors(tie) ? value * exp(distance) : value + distance;
}

// In parallel

size_t *tie_row_ends(TieBlock *own, const Block *block)
{
    return RESERVE(own->row_ends, own->capacity, block->rows);
}

static size_t field_start(Text text, size_t end)
{
    while (text.bytes[end - 1] != ',')
        end--;
    return end;
}

// The fields from the filled one on are numbers, so none holds a comma.
static void find_moving_fields(const Tie *tie, Text text, size_t row_end, GapRow *gap)
{
    gap->end = row_end - 1;
    for (size_t i = 0; i < tie->fields_after; i++)
        gap->end = field_start(text, gap->end) - 1;
    gap->start = field_start(text, gap->end);
    for (size_t i = 1; i < count_moving_fields(tie); i++)
        gap->start = field_start(text, gap->start - 1);
}

void tie_scan(const Tie *tie, TieBlock *own, const Block *block, BlockResults results, Text text)
{
    const Frame *frame = &results.input->frame;
    const double *measured = frame_values(frame, tie->outputs->measured.step);
    size_t stride = results.predicted->stride;
    const double *predicted = results.predicted->values + tie->filled * stride;
    own->series.count = own->series.gap_count = 0;
    for (size_t row = 0; row < block->rows; row++) {
        double residual = distance_to(tie, predicted[row], measured[row]);
        add_residual(&own->series, isfinite(residual) ? residual : NAN, block_depth(block, row));
        if (!block_keeps(block, row) || !isnan(measured[row]))
            continue;
        GapRow gap = {row, row ? own->row_ends[row - 1] : 0, .prediction = predicted[row]};
        find_moving_fields(tie, text, own->row_ends[row], &gap);
        if (tie->has_band) {
            gap.low = predicted[stride + row];
            gap.high = predicted[2 * stride + row];
        }
        if (text.bytes[gap.start] != ',' && gap.start < gap.end && isfinite(gap.prediction))
            add_gap(&own->series, gap);
    }
    if (tie->has_groups)
        group_starts_find(&own->starts, frame, block, tie->group);
}

void tie_block_free(TieBlock *own)
{
    free(own->row_ends);
    series_free(&own->series);
    group_starts_free(&own->starts);
}

// In order

static bool has_residuals(const Series *series)
{
    for (size_t row = 0; row < series->count; row++)
        if (!isnan(series->residuals[row]))
            return true;
    return false;
}

// Beside a measurement the error is that of the kriging. Far from any it is the model's own, which
// also allows for a group that differs from all that the model knows.
static double tied_reach(const Tie *tie, const GapRow *gap, double plain_limit, Kriged kriged)
{
    double near = tie->quantile * sqrt((1 - kriged.unknown) * kriged.variance);
    return hypot(near, kriged.unknown * distance_to(tie, gap->prediction, plain_limit));
}

static void put_moved_fields(Buffer *out, const Tie *tie, const GapRow *gap, Kriged kriged)
{
    double filled = moved_by(tie, gap->prediction, kriged.estimate);
    buffer_put_number_cell(out, filled);
    if (tie->has_band) {
        buffer_put_number_cell(out, moved_by(tie, filled, -tied_reach(tie, gap, gap->low, kriged)));
        buffer_put_number_cell(out, moved_by(tie, filled, tied_reach(tie, gap, gap->high, kriged)));
    }
    out->length--; // the last comma
}

// Puts the held text up to the first gap row that is not due, with those before it tied.
// Returns how much of the text that is.
static size_t put_tied(Buffer *out, Tie *tie, size_t due)
{
    const Series *series = &tie->series;
    const char *text = buffer_text(&tie->held).bytes;
    size_t done = 0, end = due < series->gap_count ? series->gaps[due].row_start : tie->held.length;
    if (due && has_residuals(series)) {
        Kriged *kriged = NEW(Kriged, series->count);
        krige_by_depth(series->residuals, series->depths, series->count, tie->has_band, kriged);
        for (const GapRow *gap = series->gaps; gap < series->gaps + due; gap++) {
            buffer_put(out, text_between(text + done, text + gap->start));
            put_moved_fields(out, tie, gap, kriged[gap->row]);
            done = gap->end;
        }
        free(kriged);
    } else {
        tie->untied += due;
    }
    buffer_put(out, text_between(text + done, text + end));
    return end;
}

static void end_group(Buffer *out, Tie *tie)
{
    put_tied(out, tie, tie->series.gap_count);
    tie->series.count = tie->series.gap_count = tie->held.length = 0;
}

// The same gap, at another place among the rows and in the text.
static GapRow gap_moved(GapRow gap, size_t row, size_t row_start)
{
    gap.start = row_start + (gap.start - gap.row_start);
    gap.end = row_start + (gap.end - gap.row_start);
    gap.row = row;
    gap.row_start = row_start;
    return gap;
}

// The gap rows in the last margin wait for the next stretch, which also sees the margin before.
static void end_stretch(Buffer *out, Tie *tie)
{
    Series *series = &tie->series;
    size_t cut = series->count - smaller(MARGIN, series->count), due = 0;
    while (due < series->gap_count &&
           (series->gaps[due].row < cut ||
            tie->held.length - series->gaps[due].row_start > MOST_BYTES / 2))
        due++;
    size_t written = put_tied(out, tie, due), forgotten = cut - smaller(MARGIN, cut);

    tie->held.length -= written;
    if (written)
        memmove(tie->held.bytes, tie->held.bytes + written, tie->held.length);
    series->count -= forgotten;
    memmove(series->residuals, series->residuals + forgotten, series->count * sizeof(double));
    memmove(series->depths, series->depths + forgotten, series->count * sizeof(double));
    series->gap_count -= due;
    for (size_t i = 0; i < series->gap_count; i++) {
        GapRow gap = series->gaps[due + i];
        series->gaps[i] = gap_moved(gap, gap.row - forgotten, gap.row_start - written);
    }
}

// `gap` is the row's place in its block, or NULL if it is no gap row.
static void add_row(Buffer *out, Tie *tie, Text row, double residual, double depth,
                    const GapRow *gap)
{
    Series *series = &tie->series;
    if (gap)
        add_gap(series, gap_moved(*gap, series->count, tie->held.length));
    add_residual(series, residual, depth);
    buffer_put(series->gap_count ? &tie->held : out, row);
    if (series->count >= MOST_ROWS || tie->held.length >= MOST_BYTES)
        end_stretch(out, tie);
}

bool tie_write(Tie *tie, const TieBlock *own, Block *block, Text text, Output *output, Error *error)
{
    const Series *series = &own->series;
    const GroupStarts *starts = &own->starts;
    const char *needs_together = tie->lets_groups_return ? NULL : "--tie";
    Buffer out = {0};
    size_t start = 0, run = 0, entered = NOT_FOUND, gaps = 0;
    for (size_t row = 0; row < block->rows; row++) {
        if (run < starts->count && starts->rows[run] == row)
            run++;
        if (!block_keeps(block, row))
            continue;
        if (tie->has_groups && run != entered &&
            groups_enter(&tie->groups, starts, run, block, needs_together))
            end_group(&out, tie);
        entered = run;
        if (row >= block->rows)
            break; // the group was refused
        const GapRow *gap = NULL;
        if (gaps < series->gap_count && series->gaps[gaps].row == row)
            gap = &series->gaps[gaps++];
        size_t end = own->row_ends[row];
        add_row(&out, tie, text_between(text.bytes + start, text.bytes + end),
                series->residuals[row], series->depths[row], gap);
        start = end;
    }
    return output_write_and_free(output, &out, error);
}

bool tie_finish(Tie *tie, Output *output, Error *error)
{
    Buffer out = {0};
    end_group(&out, tie);
    return output_write_and_free(output, &out, error);
}
