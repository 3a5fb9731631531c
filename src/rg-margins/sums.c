// With eta = x'b for each equation, an outcome m(eta) has the gradient m' x. Its slope in a
// variable is s = m' eta_v, where eta_v = x_v'b and x_v is the derivative of the row. That has the
// gradient m' x_v + (ds/d eta) x. Each is a projection of the rows, or of their few columns that
// the variable moves.
#include "sums.h"

#include "base/memory.h"
#include "base/spool.h"
#include "family/link.h"

Question question_of(const Model *model, const Plan *plan)
{
    const Fit *fit = &model->fit;
    bool needs_gradient = fit_test_root(fit)->alone || fit->aliases.direction;
    return (Question){model, plan, model->class_count > 2 ? model->class_count : 1,
                      needs_gradient ? fit->equations * fit->width : 0};
}

static size_t totals_size(const Question *question)
{
    return question->plan->count * question->outcomes * (1 + question->gradient_size);
}

// The outcomes at some rows. Each member has an array for each equation or outcome.
typedef struct {
    double *eta, *mean;
    double *slope; // of a single outcome: m'
} Outcomes;

// A block's rows that have a prediction, and arrays as long as those rows'.
typedef struct {
    const Question *question;
    const Model *model;
    const RowLayout *layout;
    Summer *summer;
    const Block *block;
    size_t count, stride, next_cache;
    uint32_t *listed; // each row's place in the block
    int32_t *codes;
    Rows rows, changed;
    Outcomes own, moved;
    double *weight;
    double *bend;        // of a single outcome, at the rows' own values: m''
    double *eta_slope;   // for each equation
    double *mean_change; // of many classes: the mean of eta_slope under their probabilities
    double *values, *factors;
} Work;

static double *take_arrays(double **room, size_t count, size_t stride)
{
    double *arrays = *room;
    *room += count * stride;
    return arrays;
}

static Outcomes take_outcomes(double **room, size_t many, size_t stride)
{
    double *eta = take_arrays(room, 2 * many + 1, stride);
    return (Outcomes){eta, eta + many * stride, eta + 2 * many * stride};
}

static void make_room(Work *work, size_t stride)
{
    size_t many = work->question->outcomes;
    size_t size = (5 * many + 8) * stride * sizeof(double);
    double *room = memset(scratch_aligned(&work->summer->memory, size), 0, size);
    work->own = take_outcomes(&room, many, stride);
    work->moved = take_outcomes(&room, many, stride);
    work->eta_slope = take_arrays(&room, many, stride);
    work->weight = take_arrays(&room, 1, stride);
    work->bend = take_arrays(&room, 1, stride);
    work->mean_change = take_arrays(&room, 1, stride);
    work->values = take_arrays(&room, 1, stride);
    work->factors = take_arrays(&room, 1, stride);
    work->listed = (uint32_t *)room;
    work->codes = (int32_t *)(work->listed + stride);
}

static void choose_rows(Work *work)
{
    Summer *summer = work->summer;
    const Rows *all = &summer->input.rows;
    const Frame *frame = &summer->input.frame;
    const Plan *plan = work->question->plan;
    double *eta = work->own.eta;
    rows_combine(work->layout, all, work->model->fit.estimate, all->offset, false, eta);
    alias_test_blank(&work->model->fit.aliases, work->layout, all, eta, &summer->scratch);
    for (uint32_t row = 0; row < all->count; row++) {
        double weight =
            value_or_one(frame, plan->frequency, row) * value_or_one(frame, plan->trials, row);
        if (!block_keeps(work->block, row) || weight == 0)
            continue;
        if (!isfinite(eta[row]) || !(weight > 0)) {
            summer->totals.unpredicted++;
            continue;
        }
        summer->totals.weight += weight;
        work->weight[work->count] = weight;
        work->listed[work->count++] = row;
    }
    summer->totals.rows = work->count;
    work->rows = rows_select(work->layout, all, work->listed, work->count, &summer->own_rows);
    work->stride = work->rows.stride;
}

static void find_outcomes(const Work *work, const Rows *rows, Outcomes out)
{
    const Fit *fit = &work->model->fit;
    for (size_t e = 0; e < fit->equations; e++)
        rows_combine(work->layout, rows, fit->estimate + e * fit->width, rows->offset, true,
                     out.eta + e * work->stride);
    if (work->question->outcomes > 1) {
        softmax(out.eta, fit->equations, work->question->outcomes, work->stride, out.mean,
                out.slope);
        return;
    }
    const Family *family = work->layout->family;
    for (size_t row = 0; row < work->count; row++) {
        out.mean[row] = family->mean(out.eta[row]);
        out.slope[row] = family->mean_slope(out.eta[row]);
    }
}

// The place among the classes of an equation's own.
static size_t class_of(const Work *work, size_t equation)
{
    return work->question->outcomes - work->model->fit.equations + equation;
}

// Sets `factors` to each row's weight times the derivative of an outcome in an equation's eta.
static void weigh_derivatives(const Work *work, Outcomes at, size_t outcome, size_t equation)
{
    if (work->question->outcomes == 1) {
        for (size_t row = 0; row < work->count; row++)
            work->factors[row] = work->weight[row] * at.slope[row];
        return;
    }
    size_t other = class_of(work, equation);
    const double *p = at.mean + outcome * work->stride, *q = at.mean + other * work->stride;
    double same = other == outcome ? 1 : 0;
    for (size_t row = 0; row < work->count; row++)
        work->factors[row] = work->weight[row] * p[row] * (same - q[row]);
}

static double sum_of_products(const Work *work, const double *a, const double *b)
{
    DoubleDouble sum = dd(0);
    kernels->project(&(Matrix){a, work->stride, 1, work->count}, b, false, &sum);
    return sum.hi;
}

static void gather_numbers(const Work *work, Operand operand, double *out)
{
    const double *values = frame_values(&work->summer->input.frame, operand.step);
    for (size_t row = 0; row < work->count; row++)
        out[row] = values[work->listed[row]];
}

// Predictions with a variable set to a value

// False if some row has no level.
static bool gather_levels(Work *work, const Change *change, int32_t *out)
{
    Summer *summer = work->summer;
    if (!is_bound(change->operand)) {
        for (size_t row = 0; row < work->count; row++)
            out[row] = change->level;
        return true;
    }
    if (work->next_cache == summer->cache_count)
        APPEND(summer->caches, summer->cache_count, (LabelCache){0});
    LabelCache *cache = &summer->caches[work->next_cache++];
    const Names *levels = design_levels(work->model->design, change->source);
    frame_cache_labels(&summer->input.frame, work->block, change->operand, cache, work->codes);
    bool is_whole = true;
    for (size_t row = 0; row < work->count; row++) {
        out[row] = work->codes[work->listed[row]];
        if (out[row] != NO_LEVEL)
            out[row] = level_of_cached(cache, out[row], levels, work->block, change->operand,
                                       &summer->scratch);
        is_whole = is_whole && out[row] != NO_LEVEL;
    }
    return is_whole;
}

static double *numbers_in(const Rows *rows, const Change *change)
{
    const DesignColumn *source = change->source;
    return source->role == TAG_OFFSET ? rows->offset
                                      : rows_column(rows, source->slot + change->part);
}

static bool apply_change(Work *work, const Change *change)
{
    if (change->source->kind == DESIGN_CATEGORY)
        return gather_levels(work, change, rows_codes(&work->changed, change->source->slot));
    gather_numbers(work, change->operand, numbers_in(&work->changed, change));
    return true;
}

static void undo_change(const Work *work, const Change *change)
{
    size_t category = change->source->slot;
    if (change->source->kind == DESIGN_CATEGORY)
        memcpy(rows_codes(&work->changed, category), rows_codes(&work->rows, category),
               work->count * sizeof(int32_t));
    else
        memcpy(numbers_in(&work->changed, change), numbers_in(&work->rows, change),
               work->count * sizeof(double));
}

static void add_prediction(Work *work, size_t place)
{
    const Question *question = work->question;
    const Average *average = &question->plan->averages[place];
    const Fit *fit = &work->model->fit;
    if (!work->changed.dense)
        work->changed = rows_select(work->layout, &work->summer->input.rows, work->listed,
                                    work->count, &work->summer->changed_rows);
    bool is_whole = true;
    for (size_t i = 0; i < average->change_count; i++)
        is_whole = apply_change(work, &average->changes[i]) && is_whole;
    if (is_whole)
        find_outcomes(work, &work->changed, work->moved);
    for (size_t outcome = 0; outcome < question->outcomes; outcome++) {
        DoubleDouble *sums = totals_at(&work->summer->totals, question, place, outcome);
        const double *mean = work->moved.mean + outcome * work->stride;
        sums[0] = dd(is_whole ? sum_of_products(work, mean, work->weight) : NAN);
        for (size_t e = 0; is_whole && question->gradient_size && e < fit->equations; e++) {
            weigh_derivatives(work, work->moved, outcome, e);
            rows_project(work->layout, &work->changed, work->factors, false,
                         sums + 1 + e * fit->width);
        }
    }
    for (size_t i = 0; i < average->change_count; i++)
        undo_change(work, &average->changes[i]);
}

// Slopes

// out += x_v'b, for the columns that one slot goes into. `values` has the slot's derivative.
static void add_to_eta_slope(const Work *work, const Change *change, const double *b, double *out)
{
    bool is_offset = change->source->role == TAG_OFFSET;
    size_t column = change->source->slot + change->part;
    double coefficient = is_offset ? 1 : b[column];
    for (size_t row = 0; row < work->count; row++)
        out[row] += coefficient * work->values[row];
    for (size_t f = 0; !is_offset && f < work->layout->factor_count; f++) {
        const Factor *factor = &work->layout->factors[f];
        const int32_t *codes = rows_codes(&work->rows, factor->category);
        for (size_t row = 0; factor->partner == column && row < work->count; row++)
            out[row] += b[factor->column[codes[row]]] * work->values[row];
    }
}

// gradient += the sum of x_v times `factors`, likewise.
static void project_change(const Work *work, const Change *change, DoubleDouble *gradient)
{
    if (change->source->role == TAG_OFFSET)
        return;
    size_t column = change->source->slot + change->part;
    dd_accumulate(&gradient[column], dd(sum_of_products(work, work->values, work->factors)));
    for (size_t f = 0; f < work->layout->factor_count; f++) {
        const Factor *factor = &work->layout->factors[f];
        const int32_t *codes = rows_codes(&work->rows, factor->category);
        for (size_t row = 0; factor->partner == column && row < work->count; row++)
            gradient[factor->column[codes[row]]].hi += work->values[row] * work->factors[row];
    }
}

static void find_eta_slopes(const Work *work, const Average *average)
{
    const Fit *fit = &work->model->fit;
    memset(work->eta_slope, 0, fit->equations * work->stride * sizeof(double));
    for (size_t i = 0; i < average->change_count; i++) {
        gather_numbers(work, average->changes[i].operand, work->values);
        for (size_t e = 0; e < fit->equations; e++)
            add_to_eta_slope(work, &average->changes[i], fit->estimate + e * fit->width,
                             work->eta_slope + e * work->stride);
    }
    if (work->question->outcomes == 1)
        return;
    memset(work->mean_change, 0, work->stride * sizeof(double));
    for (size_t e = 0; e < fit->equations; e++)
        for (size_t row = 0; row < work->count; row++)
            work->mean_change[row] += work->own.mean[class_of(work, e) * work->stride + row] *
                                      work->eta_slope[e * work->stride + row];
}

// By how much a class's linear predictor outruns the mean of all. Its slope is its probability
// times this.
static double lead_of(const Work *work, size_t class, size_t row)
{
    size_t first = class_of(work, 0);
    double own = class < first ? 0 : work->eta_slope[(class - first) * work->stride + row];
    return own - work->mean_change[row];
}

// Turns `factors` from the weighted derivatives of an outcome into those of its slope.
static void weigh_derivatives_of_slope(const Work *work, size_t outcome, size_t equation)
{
    if (work->question->outcomes == 1) {
        for (size_t row = 0; row < work->count; row++)
            work->factors[row] = work->weight[row] * work->bend[row] * work->eta_slope[row];
        return;
    }
    size_t other = class_of(work, equation);
    const double *p = work->own.mean + outcome * work->stride;
    const double *q = work->own.mean + other * work->stride;
    for (size_t row = 0; row < work->count; row++)
        work->factors[row] = work->factors[row] * lead_of(work, outcome, row) -
                             work->weight[row] * p[row] * q[row] * lead_of(work, other, row);
}

static void add_slope(const Work *work, size_t place)
{
    const Question *question = work->question;
    const Average *average = &question->plan->averages[place];
    const Fit *fit = &work->model->fit;
    find_eta_slopes(work, average);
    for (size_t outcome = 0; outcome < question->outcomes; outcome++) {
        DoubleDouble *sums = totals_at(&work->summer->totals, question, place, outcome);
        for (size_t e = 0; e < fit->equations; e++) {
            weigh_derivatives(work, work->own, outcome, e);
            const double *eta_slope = work->eta_slope + e * work->stride;
            dd_accumulate(sums, dd(sum_of_products(work, eta_slope, work->factors)));
            if (!question->gradient_size)
                continue;
            DoubleDouble *gradient = sums + 1 + e * fit->width;
            for (size_t i = 0; i < average->change_count; i++) {
                gather_numbers(work, average->changes[i].operand, work->values);
                project_change(work, &average->changes[i], gradient);
            }
            if (!work->layout->family->mean_function)
                continue;
            weigh_derivatives_of_slope(work, outcome, e);
            rows_project(work->layout, &work->rows, work->factors, false, gradient);
        }
    }
}

// By a central difference, which has about ten digits. It bears only on the errors.
static void find_bends(const Work *work)
{
    const double step = 0x1p-16;
    double (*slope)(double) = work->layout->family->mean_slope;
    for (size_t row = 0; row < work->count; row++)
        work->bend[row] =
            (slope(work->own.eta[row] + step) - slope(work->own.eta[row] - step)) / (2 * step);
}

void summer_add_block(Summer *summer, const Question *question, const Block *block)
{
    DoubleDouble *numbers = summer->totals.numbers;
    summer->totals = (Totals){RESIZE(numbers, totals_size(question))};
    memset(numbers, 0, totals_size(question) * sizeof *numbers);
    Work work = {question, question->model, &question->model->design->layout, summer, block};
    make_room(&work, summer->input.rows.stride);
    choose_rows(&work);
    if (!work.count)
        return;
    find_outcomes(&work, &work.rows, work.own);
    if (question->outcomes == 1 && question->gradient_size)
        find_bends(&work);
    for (size_t place = 0; place < question->plan->count; place++) {
        if (question->plan->averages[place].is_slope)
            add_slope(&work, place);
        else
            add_prediction(&work, place);
    }
}

void summer_free(Summer *summer)
{
    input_block_free(&summer->input);
    for (size_t i = 0; i < summer->cache_count; i++)
        label_cache_free(&summer->caches[i]);
    free(summer->caches);
    free(summer->totals.numbers);
    buffer_free(&summer->memory);
    buffer_free(&summer->own_rows);
    buffer_free(&summer->changed_rows);
    buffer_free(&summer->scratch);
}

void totals_add(Totals *all, const Totals *more, const Question *question)
{
    if (!all->numbers)
        all->numbers = NEW(DoubleDouble, totals_size(question));
    for (size_t i = 0; i < totals_size(question); i++)
        dd_accumulate(&all->numbers[i], more->numbers[i]);
    all->weight += more->weight;
    all->rows += more->rows;
    all->unpredicted += more->unpredicted;
}
