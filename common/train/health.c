#include "train/health.h"

#include "base/memory.h"

// Of one kind of note. The rest are counted.
enum { MOST_NOTES = 3 };

// Among fewer rows, a straight line through them all may well be chance.
enum { LEAST_ROWS = 8 };

// A numeric term that varies and has an estimate. A spline is judged by its first column, the
// number itself.
typedef struct {
    const Term *term;
    size_t column;
    double squares; // about its mean; or about 0, in a model without a bias
    double offset;  // that centre, times the root of the total weight
} NumericTerm;

typedef struct {
    const Context *context;
    const Model *model;
    const Sums *sums;
    NumericTerm *terms;
    size_t count;
} Checkup;

static double product_of(const Checkup *checkup, size_t i, size_t j)
{
    if (model_has_bias(checkup->model))
        return sums_centred(checkup->sums, i, j).hi;
    return sums_product(checkup->sums, i, j).hi;
}

static void list_terms(Checkup *checkup)
{
    const Design *design = checkup->model->design;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *source = &design->columns[i];
        if (source->kind != DESIGN_NUMBER || sums_deviation(checkup->sums, source->slot) == 0 ||
            checkup->model->fit.status[source->slot] == COEFFICIENT_ALIASED)
            continue;
        NumericTerm term = {first_slot_term(source), source->slot,
                            product_of(checkup, source->slot, source->slot)};
        if (model_has_bias(checkup->model))
            term.offset = sums_mean(checkup->sums, term.column) * sqrt(sums_weight(checkup->sums));
        APPEND(checkup->terms, checkup->count, term);
    }
}

// A few rows that hold a term's variance

// How far a column reaches on each side of its mean, in standard deviations.
typedef struct {
    double near, far;
    double near_value, far_value;
} Reach;

static Reach reach_of(const Sums *sums, size_t column)
{
    Extent range = sums_range(sums, column);
    double mean = sums_mean(sums, column), deviation = sums_deviation(sums, column);
    double below = (mean - range.least) / deviation, above = (range.most - mean) / deviation;
    if (below <= above)
        return (Reach){below, above, range.least, range.most};
    return (Reach){above, below, range.most, range.least};
}

// The product is 1 just where every value is at one end or the other (Bhatia and Davis, 2000), as
// in an indicator, which has no tail to clip.
static bool has_two_values(Reach reach)
{
    return reach.near * reach.far < 1 + 1e-6;
}

// The sums show the farthest row only. Spikes seldom come alone, so in a long table a fifth of the
// variance in that one is enough; the skewed columns of ordinary tables, such as fares and bank
// balances, have about a tenth. In a short table any row holds much, and it takes half.
static bool has_spike(Reach reach, double share)
{
    return (share >= 0.2 && reach.far >= 10) || (share >= 0.5 && reach.far >= 5);
}

// Many spikes drag the deviation far past the values on the mean's other side. With those within d
// deviations, the rows up to t = 1 / 2d - d from that end hold at most half of the variance, and by
// Markov's inequality at most d / t of the rows lie farther: for d = 0.1, one in 49.
// A column that is nearly always 0 looks the same, and is healthy.
static bool has_many_spikes(Reach reach)
{
    return reach.near < 0.1 && reach.near_value != 0;
}

// The share of the variance that the farthest row is known to hold. Its weight is not known.
static double share_of_farthest(const Checkup *checkup, Reach reach)
{
    if (checkup->model->design->layout.weighted)
        return 0;
    return fmin(reach.far * reach.far / sums_weight(checkup->sums), 1);
}

static void note_spike(const Checkup *checkup, const Term *term, Reach reach, double share)
{
    char *title = term_title(term);
    char *evidence =
        has_spike(reach, share)
            ? string_printf("one of %.6g holds %.0f%% of its variance", reach.far_value,
                            floor(100 * share))
            : string_printf("those towards %.6g hold most of its variance", reach.far_value);
    context_note(checkup->context,
                 "a few rows may decide the slope of %s: %s; if they are spikes, fit winsor(%s)",
                 SHOWN_STRING(title), evidence, SHOWN_STRING(title));
    free(evidence);
    free(title);
}

static void note_spikes(const Checkup *checkup)
{
    size_t found = 0;
    for (size_t i = 0; i < checkup->count; i++) {
        Reach reach = reach_of(checkup->sums, checkup->terms[i].column);
        double share = share_of_farthest(checkup, reach);
        if (has_two_values(reach) || !(has_spike(reach, share) || has_many_spikes(reach)))
            continue;
        found++;
        if (found <= MOST_NOTES)
            note_spike(checkup, checkup->terms[i].term, reach, share);
    }
    if (found > MOST_NOTES)
        context_note(checkup->context, "the same holds for %zu more term%s", found - MOST_NOTES,
                     plural(found - MOST_NOTES));
}

// Two terms that are nearly one

static double correlation_of(const Checkup *checkup, const NumericTerm *a, const NumericTerm *b)
{
    return product_of(checkup, a->column, b->column) / sqrt(a->squares) / sqrt(b->squares);
}

static bool share_a_column(const Term *a, const Term *b)
{
    if (a->kind == TERM_COLUMN && b->kind == TERM_COLUMN)
        return term_equal(a, b);
    if (a->kind == TERM_COLUMN)
        return share_a_column(b, a);
    for (size_t i = 0; i < a->count; i++)
        if (share_a_column(a->arguments[i], b))
            return true;
    return false;
}

// Judged in doubles, with room for their rounding, since there may be millions of pairs.
static bool are_plainly_apart(const Checkup *checkup, const NumericTerm *a, const NumericTerm *b)
{
    double raw = sums_product(checkup->sums, a->column, b->column).hi;
    double most = fabs(raw - a->offset * b->offset) + 1e-14 * fabs(raw);
    return most * most < 0.9 * a->squares * b->squares;
}

// The first earlier term that is nearly this one, or NULL. Terms such as x and x^2 are meant to be
// read together.
static const NumericTerm *twin_of(const Checkup *checkup, const NumericTerm *term)
{
    // Each error is then over 30 times what it would be alone. Longley's table reaches 100.
    const double most_inflation = 1000;
    for (const NumericTerm *earlier = checkup->terms; earlier < term; earlier++) {
        if (are_plainly_apart(checkup, earlier, term))
            continue;
        double correlation = correlation_of(checkup, earlier, term);
        if (1 - correlation * correlation < 1 / most_inflation &&
            !share_a_column(earlier->term, term->term))
            return earlier;
    }
    return NULL;
}

static void note_twin(const Checkup *checkup, const NumericTerm *a, const NumericTerm *b)
{
    char *first = term_title(a->term), *second = term_title(b->term);
    double correlation = correlation_of(checkup, a, b);
    double gap = 1 - correlation * correlation;
    char *inflation = gap > 1e-6 ? string_printf("%.0f or more", floor(1 / gap))
                                 : string_printf("over a million");
    context_note(checkup->context,
                 "%s and %s are nearly one term, with a variance inflation of %s, so neither "
                 "slope means much alone; drop one",
                 SHOWN_STRING(first), SHOWN_STRING(second), inflation);
    free(inflation);
    free(first);
    free(second);
}

static void note_twins(const Checkup *checkup)
{
    size_t found = 0;
    for (size_t i = 0; i < checkup->count; i++) {
        const NumericTerm *twin = twin_of(checkup, &checkup->terms[i]);
        if (!twin)
            continue;
        found++;
        if (found <= MOST_NOTES)
            note_twin(checkup, twin, &checkup->terms[i]);
    }
    if (found > MOST_NOTES)
        context_note(checkup->context, "the same holds for %zu more pair%s", found - MOST_NOTES,
                     plural(found - MOST_NOTES));
}

// One term that gives the target

// What is left of the target's squares once each level has its mean.
static double squares_within_levels(const Sums *sums, const Factor *factor, size_t target)
{
    DoubleDouble left = sums_product(sums, target, target);
    for (size_t level = 0; level < factor->levels; level++) {
        DoubleDouble weight = sums_product(sums, factor->column[level], BIAS_COLUMN);
        DoubleDouble total = sums_product(sums, factor->column[level], target);
        if (weight.hi > 0)
            left = dd_subtract(left, dd_multiply(total, dd_divide(total, weight)));
    }
    return left.hi;
}

static const Term *term_giving_target(const Checkup *checkup)
{
    // The share of the squares that a copy in other units leaves, if it was written to six digits.
    const double rounding = 1e-10;
    const Design *design = checkup->model->design;
    NumericTerm target = {.column = design_target(design)->slot};
    if (sums_deviation(checkup->sums, target.column) == 0)
        return NULL;
    target.squares = product_of(checkup, target.column, target.column);
    for (size_t i = 0; i < checkup->count; i++) {
        double correlation = correlation_of(checkup, &checkup->terms[i], &target);
        if (1 - correlation * correlation < rounding)
            return checkup->terms[i].term;
    }

    // Under a penalty, a level for each row is not noticed; and it gives any target.
    const Fit *fit = &checkup->model->fit;
    double least = rounding * fit->null_deviance;
    if (is_penalised_kind(fit->kind) || fit->deviance > least)
        return NULL;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *source = &design->columns[i];
        if (source->kind == DESIGN_CATEGORY &&
            squares_within_levels(checkup->sums, design_factor(design, source), target.column) <
                least)
            return source->term;
    }
    return NULL;
}

static void note_leak(const Checkup *checkup)
{
    const Term *term = term_giving_target(checkup);
    if (!term)
        return;
    char *title = term_title(term);
    context_note(checkup->context,
                 "%s alone gives the target exactly; if it was made from the target, drop it",
                 SHOWN_STRING(title));
    free(title);
}

void note_health(const Context *context, const Model *model, const Sums *sums)
{
    const Fit *fit = &model->fit;
    bool is_penalised = is_penalised_kind(fit->kind);
    if (sums_frequency(sums) < LEAST_ROWS || (!is_penalised && fit->df_residual <= 0))
        return;
    Checkup checkup = {context, model, sums};
    list_terms(&checkup);
    note_spikes(&checkup);
    if (!is_penalised) // a penalty is the usual remedy
        note_twins(&checkup);
    // Other families' sums lack the target, and so do those of a wide table.
    if (layout_sums_target(&model->design->layout) && !model->design->layout.is_wide)
        note_leak(&checkup);
    free(checkup.terms);
}
