#include "score/metrics.h"

#include "base/memory.h"

bool condition_parse(Condition *condition, const char *text)
{
    // The last comparison counts, since a class's name may hold one.
    const char *sign = text + strlen(text);
    while (sign > text && !strchr("<>=)", sign[-1]))
        sign--;
    const char *bound = sign;
    while (sign > text && strchr("<>=", sign[-1]))
        sign--;
    *condition = (Condition){text, text_trim(text_of(text)), TERM_COLUMN};
    if (sign == bound)
        return true;
    static const TermKind kinds[] = {TERM_COLUMN,   TERM_LESS, TERM_AT_MOST, TERM_GREATER,
                                     TERM_AT_LEAST, TERM_IS,   TERM_IS};
    char *symbol = text_copy(text_between(sign, bound));
    condition->kind = kinds[choice_number("<|<=|>|>=|=|==", symbol)];
    condition->metric = text_trim(text_between(text, sign));
    free(symbol);
    return condition->kind != TERM_COLUMN &&
           number_read(text_trim(text_of(bound)), '.', &condition->bound);
}

bool condition_holds(const Condition *condition, double value)
{
    switch (condition->kind) {
    case TERM_LESS: return value < condition->bound;
    case TERM_AT_MOST: return value <= condition->bound;
    case TERM_GREATER: return value > condition->bound;
    case TERM_AT_LEAST: return value >= condition->bound;
    default: return value == condition->bound;
    }
}

typedef enum { ACCURACY, PRECISION, RECALL, SPECIFICITY, F1, BALANCED_ACCURACY, MCC, RATES } Rate;

static const char *const rate_names[RATES] = {
    "accuracy", "precision", "recall", "specificity", "f1", "balanced_accuracy", "mcc"};

static double rate_of(Rate rate, Outcomes o)
{
    switch (rate) {
    case ACCURACY: return ratio(o.tp + o.tn, o.tp + o.fp + o.fn + o.tn);
    case PRECISION: return ratio(o.tp, o.tp + o.fp);
    case RECALL: return ratio(o.tp, o.tp + o.fn);
    case SPECIFICITY: return ratio(o.tn, o.tn + o.fp);
    case F1: return ratio(2 * o.tp, 2 * o.tp + o.fp + o.fn);
    case BALANCED_ACCURACY: return (ratio(o.tp, o.tp + o.fn) + ratio(o.tn, o.tn + o.fp)) / 2;
    default:
        return ratio(o.tp * o.tn - o.fp * o.fn,
                     sqrt((o.tp + o.fp) * (o.tp + o.fn) * (o.tn + o.fp) * (o.tn + o.fn)));
    }
}

static Rate rate_named(Text name)
{
    Rate rate = ACCURACY;
    while (rate < RATES && !text_is(name, rate_names[rate]))
        rate++;
    return rate;
}

bool pick_parse(Condition *pick, const char *text, Error *error)
{
    bool parsed = condition_parse(pick, text);
    Rate rate = rate_named(pick->metric);
    bool is_floor = pick->kind == TERM_AT_LEAST || pick->kind == TERM_GREATER;
    if (parsed && rate < RATES &&
        (rate >= PRECISION && rate <= SPECIFICITY ? is_floor : pick->kind == TERM_COLUMN))
        return true;
    return fail_usage(error,
                      "--pick takes f1, accuracy, balanced_accuracy or mcc, or a floor such as "
                      "'recall>=0.95', 'precision>=0.9' or 'specificity>=0.9'");
}

typedef struct {
    Wide log_loss, brier, concordant, precision;
    bool certain_mistake, picked;
    double best, threshold;
    Outcomes outcomes; // at that threshold
} Areas;

typedef struct {
    Areas *areas;
    bool probabilities;
    const Condition *pick;
    Rate rate;
} Survey;

static void consider_threshold(const Survey *survey, Areas *areas, const Cut *cut)
{
    double value = rate_of(survey->rate, cut->outcomes);
    bool better =
        survey->pick->kind == TERM_COLUMN
            ? !isnan(value) && (!areas->picked || value > areas->best)
            : condition_holds(survey->pick, value) && !(survey->rate == RECALL && areas->picked);
    if (better) {
        areas->picked = true;
        areas->best = value;
        areas->threshold = cut->tie.score;
        areas->outcomes = cut->outcomes;
    }
}

static void survey_cut(void *context, const Cut *cut)
{
    const Survey *survey = context;
    const Tie *tie = &cut->tie;
    Areas *areas = &survey->areas[tie->group];
    wide_accumulate(&areas->concordant,
                    wide(tie->negatives * (cut->outcomes.tp - tie->positives / 2)));
    wide_accumulate(&areas->precision, wide(tie->positives * rate_of(PRECISION, cut->outcomes)));
    if (survey->probabilities) {
        double p = tie->score;
        double loss = (tie->positives > 0 ? -tie->positives * log(p) : 0) +
                      (tie->negatives > 0 ? -tie->negatives * log1p(-p) : 0);
        areas->certain_mistake |= isinf(loss) != 0;
        wide_accumulate(&areas->log_loss, wide(loss));
        wide_accumulate(&areas->brier,
                        wide(tie->positives * (1 - p) * (1 - p) + tie->negatives * p * p));
    }
    if (survey->pick)
        consider_threshold(survey, areas, cut);
}

// Every group must add the same names in the same order.
static void add(Metrics *metrics, const char *name, double value)
{
    names_add(&metrics->names, text_of(name));
    APPEND(metrics->values, metrics->count, value);
}

static double centred(const GroupTally *group, SumKind products, SumKind first, SumKind second)
{
    Wide mean = wide_divide(group->sums[first], wide(group->count));
    return wide_subtract(group->sums[products], wide_multiply(mean, group->sums[second])).hi;
}

static void add_regression(Metrics *metrics, const GroupTally *group)
{
    double n = group->count, squares = group->sums[SUM_ERROR_SQUARED].hi;
    double truths = centred(group, SUM_TRUTH_SQUARED, SUM_TRUTH, SUM_TRUTH);
    double preds = centred(group, SUM_PRED_SQUARED, SUM_PRED, SUM_PRED);
    double pearson =
        ratio(centred(group, SUM_PRODUCT, SUM_TRUTH, SUM_PRED), sqrt(truths) * sqrt(preds));
    add(metrics, "mse", ratio(squares, n));
    add(metrics, "rmse", sqrt(ratio(squares, n)));
    add(metrics, "mae", ratio(group->sums[SUM_ERROR_SIZE].hi, n));
    add(metrics, "r2", 1 - ratio(squares, truths));
    add(metrics, "pearson", fabs(pearson) > 1 ? copysign(1, pearson) : pearson);
    add(metrics, "mean_error", ratio(group->sums[SUM_ERROR].hi, n));
    add(metrics, "max_error", n > 0 ? group->max_error : NAN);
}

static Outcomes outcomes_of(const Tally *tally, size_t group, size_t class)
{
    double tp = tally_cell(tally, group, class, class);
    double fp = tally_predicted(tally, group, class) - tp,
           fn = tally_actual(tally, group, class) - tp;
    return (Outcomes){tp, fp, fn, tally->groups[group].count - tp - fp - fn};
}

static void add_two_classes(Metrics *metrics, const Tally *tally, size_t group,
                            const Survey *survey)
{
    const Areas *areas = &survey->areas[group];
    Outcomes o = survey->pick ? areas->outcomes : outcomes_of(tally, group, 1);
    double n = tally->groups[group].count, positives = tally_actual(tally, group, 1);
    if (survey->pick && !areas->picked)
        o = (Outcomes){NAN, NAN, NAN, NAN};
    if (survey->pick)
        add(metrics, "threshold", areas->picked ? areas->threshold : NAN);
    add(metrics, "tp", o.tp);
    add(metrics, "fp", o.fp);
    add(metrics, "fn", o.fn);
    add(metrics, "tn", o.tn);
    for (Rate rate = ACCURACY; rate < RATES; rate++)
        add(metrics, rate_names[rate], rate_of(rate, o));
    if (survey->probabilities) {
        add(metrics, "log_loss", areas->certain_mistake ? INFINITY : ratio(areas->log_loss.hi, n));
        add(metrics, "brier", ratio(areas->brier.hi, n));
    }
    if (is_bound(tally->predictions.score)) {
        add(metrics, "roc_auc", ratio(areas->concordant.hi, positives * (n - positives)));
        add(metrics, "average_precision", ratio(areas->precision.hi, positives));
    }
}

static void add_each_class(Metrics *metrics, const Tally *tally, size_t group)
{
    static const Rate rates[] = {PRECISION, RECALL, F1, RATES};
    for (size_t k = 0; k < tally->labels.count; k++) {
        Outcomes o = outcomes_of(tally, group, k);
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            Buffer name = {0};
            buffer_printf(&name, "%s(", rates[i] == RATES ? "support" : rate_names[rates[i]]);
            escape_text(&name, names_text(&tally->labels, tally->order[k]));
            buffer_put_char(&name, ')');
            add(metrics, buffer_string(&name),
                rates[i] == RATES ? o.tp + o.fn : rate_of(rates[i], o));
            buffer_free(&name);
        }
    }
}

// The correlation is Gorodkin's (2004).
static void add_many_classes(Metrics *metrics, const Tally *tally, size_t group)
{
    double n = tally->groups[group].count, right = 0, recalls = 0, f1s = 0, weighted = 0,
           present = 0, named = 0;
    double by_chance = 0, actual_squares = 0, predicted_squares = 0;
    for (size_t k = 0; k < tally->labels.count; k++) {
        Outcomes o = outcomes_of(tally, group, k);
        double actual = o.tp + o.fn, predicted = o.tp + o.fp,
               f1 = actual + predicted > 0 ? rate_of(F1, o) : 0;
        right += o.tp;
        recalls += actual > 0 ? rate_of(RECALL, o) : 0;
        present += actual > 0;
        named += actual + predicted > 0;
        f1s += f1;
        weighted += actual * f1;
        by_chance += actual * predicted;
        actual_squares += actual * actual;
        predicted_squares += predicted * predicted;
    }
    add(metrics, "accuracy", ratio(right, n));
    add(metrics, "balanced_accuracy", ratio(recalls, present));
    add(metrics, "macro_f1", ratio(f1s, named));
    add(metrics, "weighted_f1", ratio(weighted, n));
    add(metrics, "mcc",
        ratio(right * n - by_chance, sqrt((n * n - actual_squares) * (n * n - predicted_squares))));
    if (tally->predictions.classes.count > 1)
        add(metrics, "log_loss", ratio(tally->groups[group].log_loss.hi, n));
    add_each_class(metrics, tally, group);
}

bool metrics_compute(Metrics *metrics, Tally *tally, const Condition *pick, Error *error)
{
    const Predictions *predictions = &tally->predictions;
    Survey survey = {NEW(Areas, tally->group_count), predictions->score_is_probability, pick,
                     pick ? rate_named(pick->metric) : RATES};
    *metrics = (Metrics){0};
    bool ok = !is_bound(predictions->score) || sweep_cuts(tally, survey_cut, &survey, error);
    if (ok && pick && !is_bound(predictions->by) && !survey.areas->picked)
        ok = fail(error, "no threshold gives %s\nSee what can be reached with --curve pr.",
                  SHOWN_STRING(pick->text));
    for (size_t group = 0; ok && group < tally->group_count; group++) {
        add(metrics, "n", tally->groups[group].count);
        add(metrics, "n_skipped", tally->groups[group].skipped);
        if (predictions->regression)
            add_regression(metrics, &tally->groups[group]);
        else if (tally->two_classes)
            add_two_classes(metrics, tally, group, &survey);
        else
            add_many_classes(metrics, tally, group);
    }
    free(survey.areas);
    return ok;
}

void metrics_free(Metrics *metrics)
{
    names_free(&metrics->names);
    free(metrics->values);
}
