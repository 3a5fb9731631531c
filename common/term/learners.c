#include "term/learners.h"

#include <math.h>

#include "base/memory.h"
#include "number/number.h"
#include "term/categories.h"
#include "term/label_kernels.h"
#include "term/levels.h"

bool term_has_yet_to_learn(const Term *term)
{
    if (term->kind != TERM_CALL || !term->function->learner)
        return false;
    // A function that stays itself has what it has learnt as further arguments.
    size_t given = term->function->arguments_in_title;
    return !given || term->count <= given;
}

static Term *argument_of(const Term *call)
{
    return term_copy(call->arguments[0]);
}

static double setting_of(const Term *call, double by_default)
{
    double value = by_default;
    if (call->count > 1)
        term_is_constant(call->arguments[1], &value);
    return value;
}

// winsor

static size_t winsor_shares(const Term *call, double *shares)
{
    shares[0] = setting_of(call, 0.01);
    shares[1] = 1 - shares[0];
    return 2;
}

// Interpolation leaves noise in a quantile's last digits, which a reader could do without.
static Term *quantile_term(double quantile)
{
    char *digits = string_printf("%.15g", quantile);
    double rounded = quantile;
    number_read(text_of(digits), '.', &rounded);
    free(digits);
    bool is_noise = fabs(rounded - quantile) <= 4e-16 * fabs(quantile); // two or three ulps
    return term_number(is_noise ? rounded : quantile);
}

static Term *conclude_winsor(const Term *call, const Evidence *evidence, Error *error)
{
    (void)error;
    // Clipping would leave nothing of a rare flag.
    if (evidence->quantiles[0] == evidence->quantiles[1])
        return argument_of(call);
    Term *clip = term_call("clip", argument_of(call));
    term_add_argument(clip, quantile_term(evidence->quantiles[0]));
    term_add_argument(clip, quantile_term(evidence->quantiles[1]));
    return clip;
}

static bool is_left_alone(const Term *call, const Term *learnt)
{
    return term_equal(learnt, call->arguments[0]);
}

const Learner winsor_learner = {winsor_shares, conclude_winsor, is_left_alone};

// impute

static size_t impute_shares(const Term *call, double *shares)
{
    (void)call;
    shares[0] = 0.5;
    return 1;
}

static Term *conclude_impute(const Term *call, const Evidence *evidence, Error *error)
{
    (void)error;
    Term *coalesce = term_call("coalesce", argument_of(call));
    term_add_argument(coalesce, quantile_term(evidence->quantiles[0]));
    return coalesce;
}

static Term *flag_of_missing(const Term *call, const Evidence *evidence)
{
    return evidence->has_gaps ? term_call("missing", argument_of(call)) : NULL;
}

const Learner impute_learner = {
    .shares = impute_shares, .conclude = conclude_impute, .companion = flag_of_missing};

// A tie goes to the first in sort order.
static Text commonest_label(const Evidence *evidence)
{
    size_t *sorted = levels_sorted(evidence->labels), best = sorted[0];
    for (size_t i = 1; i < evidence->labels->count; i++)
        if (evidence->rows[sorted[i]] > evidence->rows[best])
            best = sorted[i];
    free(sorted);
    return names_text(evidence->labels, best);
}

// Gaps are a level of their own. Where there are none, that level would have no estimate.
static Term *conclude_impute_label(const Term *call, const Evidence *evidence, Error *error)
{
    (void)error;
    Term *filling = term_literal(text_of(MISSING_LABEL));
    if (!evidence->has_gaps)
        term_set_text(filling, commonest_label(evidence));
    Term *learnt = argument_of(call);
    Term *labels = term_is_plain_category(learnt) ? learnt->arguments[0] : learnt;
    Term *coalesce = term_call("coalesce", term_copy(labels));
    term_add_argument(coalesce, filling);
    term_replace(labels, coalesce);
    return learnt;
}

const Learner impute_label_learner = {.conclude = conclude_impute_label};

// lump

static Term *conclude_lump(const Term *call, const Evidence *evidence, Error *error)
{
    double fewest = setting_of(call, 0);
    Term *lump = term_copy(call);
    size_t *sorted = levels_sorted(evidence->labels), most_rows = 0;
    Names common = {0}; // by their looks
    Buffer scratch = {0};
    for (size_t i = 0; i < evidence->labels->count; i++) {
        most_rows = larger(most_rows, evidence->rows[i]);
        if ((double)evidence->rows[i] >= fewest)
            names_add(&common, label_looks(names_text(evidence->labels, i), &scratch));
    }
    // A rare spelling of a common level stays too, so that the fitter remarks on the pair.
    for (size_t i = 0; i < evidence->labels->count; i++) {
        Text label = names_text(evidence->labels, sorted[i]);
        if (evidence->rows[sorted[i]] &&
            names_find(&common, label_looks(label, &scratch)) != NOT_FOUND)
            term_add_argument(lump, term_literal(label));
    }
    names_free(&common);
    buffer_free(&scratch);
    free(sorted);
    if (!term_has_yet_to_learn(lump))
        return lump;
    term_free(lump);
    error_set(
        error, STATUS_FAILED,
        "no level has so many rows, for the largest has %zu\nAsk for fewer, or leave the column out.",
        most_rows);
    return NULL;
}

const Learner lump_learner = {.conclude = conclude_lump};

// spline

// As R's seq.int(0, 1, length.out = DF + 1) has them.
static size_t even_shares(const Term *call, double *shares)
{
    size_t degrees = (size_t)setting_of(call, 0);
    for (size_t k = 0; k < degrees; k++)
        shares[k] = (double)k * (1 / (double)degrees);
    shares[degrees] = 1;
    return degrees + 1;
}

// Those quantiles that differ, and no more than the values can bear. Returns how many.
static size_t list_knots(const Evidence *evidence, size_t wanted, double *knots)
{
    size_t count = 0;
    for (size_t k = 0; k < wanted; k++)
        if (!count || evidence->quantiles[k] > knots[count - 1])
            knots[count++] = evidence->quantiles[k];
    if (count > evidence->different) {
        knots[evidence->different - 1] = knots[count - 1];
        count = evidence->different;
    }
    return count;
}

static Term *conclude_spline(const Term *call, const Evidence *evidence, Error *error)
{
    (void)error;
    double knots[MOST_SHARES];
    size_t wanted = (size_t)setting_of(call, 0) + 1, count = list_knots(evidence, wanted, knots);
    if (count < wanted && count <= 2)
        return argument_of(call);
    Term *spline = term_call("spline", argument_of(call));
    term_add_argument(spline, term_number((double)count - 1));
    for (size_t k = 0; k < count; k++)
        term_add_argument(spline, term_number(knots[k]));
    return spline;
}

static bool has_fewer_knots(const Term *call, const Term *learnt)
{
    return is_left_alone(call, learnt) || setting_of(learnt, 0) < setting_of(call, 0);
}

const Learner spline_learner = {even_shares, conclude_spline, has_fewer_knots};

// bins

static Term *conclude_bins(const Term *call, const Evidence *evidence, Error *error)
{
    (void)error;
    size_t bins = (size_t)setting_of(call, 0);
    const double *quantiles = evidence->quantiles;
    Term *cut = term_call("cut", argument_of(call));
    double last = -INFINITY;
    for (size_t k = 1; k < bins; k++) {
        double limit = quantiles[k];
        if (limit > last && limit < quantiles[bins])
            term_add_argument(cut, term_number(limit));
        last = fmax(last, limit);
    }
    if (cut->count == 1)
        term_add_argument(cut, term_number(quantiles[0]));
    return cut;
}

static bool has_fewer_bins(const Term *call, const Term *learnt)
{
    return (double)learnt->count < setting_of(call, 0);
}

const Learner bins_learner = {even_shares, conclude_bins, has_fewer_bins};
