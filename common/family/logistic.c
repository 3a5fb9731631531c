// The logistic family: the log-odds of two classes, of successes out of trials, or of each of many
// classes against the first. The loss is the cross-entropy.
#include "base/memory.h"
#include "family/link.h"

static double logistic(double eta)
{
    return 1 / (1 + exp(-eta));
}

static double logistic_slope(double eta)
{
    double odds = exp(-fabs(eta));
    return odds / ((1 + odds) * (1 + odds));
}

// Each row's place among the classes.
static void find_classes(const Equations *equations, const Rows *rows, double *out)
{
    size_t code_count = 0;
    for (size_t place = 0; place < equations->class_count; place++)
        code_count = larger(code_count, equations->classes[place] + 1);
    double *place_of = NEW(double, code_count + 1); // the last is for any class that the fit lacks
    for (size_t place = 1; place < equations->class_count; place++)
        place_of[equations->classes[place]] = (double)place;
    for (size_t row = 0; row < rows->count; row++)
        out[row] = place_of[smaller((size_t)(int)rows->target[row], code_count)];
    for (size_t row = rows->count; row < rows->stride; row++)
        out[row] = 0;
    free(place_of);
}

static void outcome_shares(const Link *link, const Rows *rows, size_t outcome, double *out)
{
    if (link->equations.layout->has_trials) {
        for (size_t row = 0; row < rows->count; row++)
            out[row] = outcome ? rows->target[row] : 1 - rows->target[row];
        return;
    }
    double code = (double)link->equations.classes[outcome];
    for (size_t row = 0; row < rows->count; row++)
        out[row] = rows->target[row] == code;
}

// A row is its successes and its failures, each with its share of the weight.
static void derive_trials(Link *link, const Rows *rows)
{
    size_t stride = rows->stride;
    const double *ones = rows_column(rows, BIAS_COLUMN);
    double *weight = link->spare, *residual = weight + stride, *curvature = residual + stride;

    for (size_t row = 0; row < stride; row++)
        weight[row] = rows->weight[row] * rows->target[row];
    link->loss =
        kernels->logistic(link->eta, ones, 1, weight, stride, link->residual, link->curvature);

    for (size_t row = 0; row < stride; row++)
        weight[row] = rows->weight[row] * (1 - rows->target[row]);
    link->loss += kernels->logistic(link->eta, ones, 0, weight, stride, residual, curvature);

    for (size_t row = 0; row < stride; row++) {
        link->residual[row] += residual[row];
        link->curvature[row] += curvature[row];
    }
}

static void derive_many_classes(Link *link, const Rows *rows)
{
    size_t equations = link->equations.count, classes = link->equations.class_count;
    size_t stride = rows->stride;
    size_t first = classes - equations; // the class of equation 0
    double *own_class = link->spare, *log_totals = own_class + stride;
    double *probability = link->cross_factor - first * stride;
    find_classes(&link->equations, rows, own_class);
    softmax(link->eta, equations, classes, stride, probability, log_totals);
    ClassRows class_rows = {classes,     equations,  stride,    link->eta,
                            probability, log_totals, own_class, rows->weight};
    link->loss = kernels->many_classes(&class_rows, link->residual, link->curvature);
    for (size_t row = 0; row < stride; row++)
        link->cross_scale[row] = -rows->weight[row];
}

static void derive(Link *link, const Rows *rows)
{
    const Equations *equations = &link->equations;
    if (equations->layout->has_trials)
        derive_trials(link, rows);
    else if (equations->class_count > 2)
        derive_many_classes(link, rows);
    else
        link->loss = kernels->logistic(link->eta, rows->target, (double)equations->classes[1],
                                       rows->weight, rows->stride, link->residual, link->curvature);
}

// share * log(share / p), where p is the probability at these log-odds.
static double divergence(double share, double eta)
{
    if (share == 0)
        return 0;
    double loss = fmax(-eta, 0) + log1p(exp(-fabs(eta)));
    return share == 1 ? loss : share * (log(share) + loss);
}

static Residual residual_of(double eta, double share, double weight, double variance)
{
    // (share - p) / sqrt(p q), in a form that keeps its digits where p or q is near 0.
    double root_odds = exp(eta / 2), root_curvature = 1 / (root_odds + 1 / root_odds);
    double above = share > 0 ? share / root_odds : 0;
    double below = share < 1 ? (1 - share) * root_odds : 0;
    double deviance = 2 * (divergence(share, eta) + divergence(1 - share, -eta));
    return (Residual){weight * root_curvature * root_curvature * variance,
                      sqrt(weight) * (above - below), weight * fmax(deviance, 0)};
}

static double entropy(double share)
{
    if (share <= 0 || share >= 1)
        return 0;
    return -share * log(share) - (1 - share) * log1p(-share);
}

// With trials, as in R: the binomial coefficient, and the loss at each row's own share.
static void add_constants(LikelihoodConstants *total, const RowLayout *layout, const Rows *rows)
{
    if (!layout->has_trials)
        return;
    for (size_t row = 0; row < rows->count; row++) {
        double trials = rows->trials[row], successes = trials * rows->target[row];
        double log_ways =
            log_factorial(trials) - log_factorial(successes) - log_factorial(trials - successes);
        dd_accumulate(&total->log_factor, dd(rows->weight[row] / trials * log_ways));
        dd_accumulate(&total->saturated_loss, dd(rows->weight[row] * entropy(rows->target[row])));
    }
}

static double null_model(const TargetTotals *totals, double *biases)
{
    const double *weights = totals->class_weights;
    size_t first = totals->class_count - totals->equations; // the class of equation 0
    for (size_t e = 0; e < totals->equations; e++)
        biases[e] = log(weights[first + e] / weights[0]);
    double loss = 0;
    for (size_t place = 0; place < totals->class_count; place++)
        loss -= weights[place] * log(weights[place] / totals->weight);
    return loss;
}

// p (1 - p) is at most a quarter; for many classes the bound is Boehning's (1992).
static double greatest_curvature(const TargetTotals *totals)
{
    return totals->class_count == 2 ? 0.25 : 0.5;
}

// It is as if each row had its leverage more in weight, half of it in each class (Heinze and
// Schemper, 2002).
static void add_firth_terms(Link *link, const Rows *rows, const double *leverage)
{
    double *y = link->spare;
    outcome_shares(link, rows, 1, y);
    for (size_t row = 0; row < rows->count; row++) {
        double share = leverage[row] / rows->weight[row];
        link->residual[row] += share * link->residual[row] + leverage[row] * (0.5 - y[row]);
        link->curvature[row] *= 1 + share;
    }
}

// Each row's own class's value less that of class `rival`: 0 where they are the same.
static void margins_over(const Equations *equations, const Rows *rows, const double *own_class,
                         size_t rival, const double *values, double *out)
{
    size_t first = equations->class_count - equations->count; // classes before it have 0
    for (size_t row = 0; row < rows->stride; row++) {
        size_t own = (size_t)(int)own_class[row];
        double for_own = own < first ? 0 : values[(own - first) * rows->stride + row];
        double for_rival = rival < first ? 0 : values[(rival - first) * rows->stride + row];
        out[row] = for_own - for_rival;
    }
}

// A row of trials is of the other class than `rival` if any of its trials is.
static void classes_of_trials(const Rows *rows, size_t rival, double *own_class)
{
    for (size_t row = 0; row < rows->stride; row++) {
        bool is_success = rival == 0 ? rows->target[row] > 0 : rows->target[row] == 1;
        own_class[row] = is_success ? 1 : 0;
    }
}

// A row's margin against a rival class is its log-odds in favour of its own.
static void measure_step(const Link *link, const Rows *rows, const double *change,
                         const double *scale, StepEvidence *evidence)
{
    const Equations *equations = &link->equations;
    bool has_trials = equations->layout->has_trials;
    if (equations->class_count == 2 && !has_trials && !scale) {
        evidence->margins = rows->count;
        kernels->step_effect(link->eta, change, rows->target, (double)equations->classes[1],
                             rows->stride, &evidence->effect);
        return;
    }
    double *own_class = link->spare, *margin = own_class + rows->stride;
    double *gain = margin + rows->stride;
    find_classes(equations, rows, own_class);
    for (size_t rival = 0; rival < equations->class_count; rival++) {
        if (has_trials)
            classes_of_trials(rows, rival, own_class);
        for (size_t row = 0; row < rows->count; row++)
            if (own_class[row] != (double)rival)
                evidence->margins++;
        margins_over(equations, rows, own_class, rival, link->eta, margin);
        margins_over(equations, rows, own_class, rival, change, gain);
        kernels->step_effect(margin, gain, rows_column(rows, BIAS_COLUMN), 1, rows->stride,
                             &evidence->effect);
        for (size_t row = 0; scale && row < rows->count; row++)
            if (margin_has_fallen(gain[row], scale[row]))
                evidence->losing_margins++;
    }
}

// An event is any class but the commonest of the table. Of two that tie, it is the one that the
// level has more of, so that their names cannot matter.
static EventCount count_events(const double *level, const double *table, const TargetTotals *totals)
{
    const double tie = 1e-9;
    double commonest = 0, all = 0, usual = INFINITY;
    for (size_t place = 0; place < totals->class_count; place++) {
        commonest = fmax(commonest, table[place]);
        all += level[place];
    }
    for (size_t place = 0; place < totals->class_count; place++)
        if (table[place] >= commonest * (1 - tie))
            usual = fmin(usual, level[place]);
    return (EventCount){all - usual, all * (1 - commonest / totals->weight)};
}

const Family logistic_family = {
    .name = "logistic",
    .title = "Logistic",
    .program = "rg-logfit",
    .first_format = 1,
    .has_classes = true,
    .add_constants = add_constants,
    .mean = logistic,
    .mean_slope = logistic_slope,
    .mean_function = "logistic",
    .ratio_name = "odds ratio",
    .derive = derive,
    .residual = residual_of,
    .greatest_curvature = greatest_curvature,
    .null_model = null_model,
    .add_firth_terms = add_firth_terms,
    .separation = "the classes are separated",
    .measure_step = measure_step,
    .outcome_shares = outcome_shares,
    .count_events = count_events,
};
