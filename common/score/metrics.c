#include "score/metrics.h"

#include "base/memory.h"
#include "score/areas.h"

// Every group must add the same names in the same order. Returns the score's number.
static size_t add(Metrics *metrics, const char *name, double value)
{
    APPEND(metrics->values, metrics->count, value);
    return names_add(&metrics->names, text_of(name));
}

static void add_scaled(Metrics *metrics, const char *name, ScaledScore score)
{
    double value = ldexp(score.fraction, score.exponent);
    bool underflows = value == 0 && score.fraction != 0;
    if (underflows || isinf(value))
        names_add(&metrics->unreachable, text_of(name));
    add(metrics, name, underflows ? NAN : value);
}

static void add_regression(Metrics *metrics, const Tally *tally, size_t group)
{
    RegressionScores scores = regression_scores(&tally->groups[group].regression);
    add_scaled(metrics, "mse", scores.mse);
    add_scaled(metrics, "rmse", scores.rmse);
    add_scaled(metrics, "mae", scores.mae);
    add_scaled(metrics, "r2", scores.r2);
    add_scaled(metrics, "pearson", scores.pearson);
    add_scaled(metrics, "mean_error", scores.mean_error);
    add_scaled(metrics, "max_error", scores.max_error);
    if (predictions_have_interval(&tally->predictions))
        add(metrics, "coverage", ratio(tally->groups[group].covered, tally->groups[group].bounded));
}

static void add_outcomes(Metrics *metrics, Outcomes outcomes)
{
    add(metrics, "tp", outcomes.tp);
    add(metrics, "fp", outcomes.fp);
    add(metrics, "fn", outcomes.fn);
    add(metrics, "tn", outcomes.tn);
    for (Rate rate = ACCURACY; rate < RATES; rate++)
        add(metrics, rate_name(rate), rate_of(rate, &outcomes));
}

static void add_two_classes(Metrics *metrics, const Tally *tally, size_t group, const Areas *areas,
                            const Pick *pick)
{
    enum { NEGATIVE, POSITIVE };
    const Predictions *predictions = &tally->predictions;
    if (!pick) {
        add_outcomes(metrics, (Outcomes){.tp = tally_cell(tally, group, POSITIVE, POSITIVE),
                                         .fp = tally_cell(tally, group, NEGATIVE, POSITIVE),
                                         .fn = tally_cell(tally, group, POSITIVE, NEGATIVE),
                                         .tn = tally_cell(tally, group, NEGATIVE, NEGATIVE)});
    } else {
        add(metrics, "threshold", areas->threshold);
        if (pick->cost)
            add(metrics, "cost", areas->best);
        add_outcomes(metrics, areas->outcomes);
    }
    const GroupTally *sums = &tally->groups[group];
    add(metrics, "base_rate",
        bounded_ratio(tally_actual(tally, group, POSITIVE), sums->class_weight));
    if (predictions->score_is_probability) {
        add(metrics, "mean_prob", bounded_ratio(areas->probability.hi, sums->class_weight));
        const LossSum *loss = is_bound(predictions->logit) ? &sums->loss : &areas->loss;
        add(metrics, "log_loss", loss_mean(loss, sums->class_weight));
        add(metrics, "brier", bounded_ratio(areas->brier.hi, sums->class_weight));
    }
    if (is_bound(predictions->score)) {
        add(metrics, "roc_auc", areas_roc(areas));
        add(metrics, "average_precision", areas_average_precision(areas));
        add(metrics, "ks", areas->ks);
    }
}

// One class against the rest. No score of a single class needs the true negatives.
static Outcomes outcomes_of_class(const Tally *tally, size_t group, size_t place)
{
    double tp = tally_cell(tally, group, place, place);
    return (Outcomes){.tp = tp,
                      .fp = tally_predicted(tally, group, place) - tp,
                      .fn = tally_actual(tally, group, place) - tp,
                      .tn = NAN};
}

static void add_of_class(Metrics *metrics, const char *score, Text label, double value)
{
    Buffer name = {0};
    buffer_printf(&name, "%s(", score);
    escape_text(&name, label);
    buffer_put_char(&name, ')');
    add(metrics, buffer_string(&name), value);
    buffer_free(&name);
}

static void add_each_class(Metrics *metrics, const Tally *tally, size_t group)
{
    static const Rate rates[] = {PRECISION, RECALL, F1};
    for (size_t k = 0; k < tally_class_count(tally); k++) {
        Text label = tally_class_name(tally, k);
        Outcomes outcomes = outcomes_of_class(tally, group, k);
        for (size_t i = 0; i < COUNT_OF(rates); i++)
            add_of_class(metrics, rate_name(rates[i]), label, rate_of(rates[i], &outcomes));
        add_of_class(metrics, "support", label, tally_actual(tally, group, k));
    }
}

// Gorodkin's (2004) correlation. Each margin has a total of its own, so that its spread is exactly
// 0 where it has one class, however the weights round.
static double many_class_correlation(const Tally *tally, size_t group)
{
    double right = 0, by_chance = 0;
    double actual_total = 0, actual_squares = 0, predicted_total = 0, predicted_squares = 0;
    for (size_t k = 0; k < tally_class_count(tally); k++) {
        double actual = tally_actual(tally, group, k), predicted = tally_predicted(tally, group, k);
        right += tally_cell(tally, group, k, k);
        by_chance += actual * predicted;
        actual_total += actual;
        actual_squares += actual * actual;
        predicted_total += predicted;
        predicted_squares += predicted * predicted;
    }
    double actual_spread = actual_total * actual_total - actual_squares;
    double predicted_spread = predicted_total * predicted_total - predicted_squares;
    return bounded_ratio(right * actual_total - by_chance, sqrt(actual_spread * predicted_spread));
}

// The mean over the classes that the group has. One without a probability ranks no row above
// another.
static double mean_class_area(const Tally *tally, size_t group, const Areas *areas)
{
    size_t ranked = tally->predictions.classes.count;
    double sum = 0, classes = 0;
    for (size_t k = 0; k < tally_class_count(tally); k++) {
        if (tally_actual(tally, group, k) == 0)
            continue;
        size_t label = tally->order[k];
        sum += label < ranked ? areas_roc(&areas[group * ranked + label]) : 0.5;
        classes++;
    }
    return classes > 1 ? sum / classes : NAN;
}

static void add_many_classes(Metrics *metrics, const Tally *tally, size_t group, const Areas *areas)
{
    double total = 0, right = 0, recalls = 0, f1s = 0, weighted_f1s = 0;
    double true_classes = 0, met_classes = 0; // among the truths; among those or the predictions
    for (size_t k = 0; k < tally_class_count(tally); k++) {
        Outcomes outcomes = outcomes_of_class(tally, group, k);
        double actual = tally_actual(tally, group, k), f1 = rate_of(F1, &outcomes);
        total += actual;
        right += outcomes.tp;
        if (actual > 0) {
            true_classes++;
            recalls += rate_of(RECALL, &outcomes);
        }
        if (!isnan(f1)) {
            met_classes++;
            f1s += f1;
            weighted_f1s += actual * f1;
        }
    }
    add(metrics, "accuracy", ratio(right, total));
    add(metrics, "balanced_accuracy", ratio(recalls, true_classes));
    add(metrics, "macro_f1", ratio(f1s, met_classes));
    add(metrics, "weighted_f1", ratio(weighted_f1s, total));
    add(metrics, "mcc", many_class_correlation(tally, group));
    if (tally->predictions.probabilities)
        add(metrics, "log_loss", loss_mean(&tally->groups[group].loss, total));
    if (tally->ranks_classes)
        add(metrics, "roc_auc", mean_class_area(tally, group, areas));
}

static void add_group(Metrics *metrics, const Tally *tally, size_t group, const Areas *areas,
                      const Pick *pick, const LossDifference *differences)
{
    bool has_classes = !tally->predictions.regression;
    bool has_two = has_classes && tally_class_count(tally) == 2;
    names_add(&metrics->groups,
              is_bound(tally->predictions.by) ? tally_group_name(tally, group) : text_of(""));
    add(metrics, "n", tally->groups[group].rows);
    add(metrics, "n_skipped", tally->groups[group].skipped);
    if (has_two)
        add_two_classes(metrics, tally, group, &areas[group], pick);
    else if (has_classes)
        add_many_classes(metrics, tally, group, areas);
    else
        add_regression(metrics, tally, group);
    if (differences) {
        add(metrics, "loss_difference", differences[group].mean);
        add(metrics, "loss_difference_error", differences[group].std_error);
    }
    if (has_two)
        metrics->positive = add(metrics, "positive", NAN);
    else if (has_classes)
        add_each_class(metrics, tally, group);
}

bool metrics_compute(Metrics *metrics, Tally *tally, const Pick *pick,
                     const LossDifference *differences, Error *error)
{
    *metrics = (Metrics){.positive = NOT_FOUND};
    Areas *areas =
        tally->ranks_classes ? areas_of_classes(tally, error) : areas_measure(tally, pick, error);
    bool ok = areas != NULL;
    if (ok && pick && !is_bound(tally->predictions.by) && isnan(areas->best))
        ok = fail(error, "no threshold gives %s\nSee what can be reached with --curve pr.",
                  SHOWN_STRING(pick->goal.text));
    for (size_t group = 0; ok && group < tally->group_count; group++)
        add_group(metrics, tally, group, areas, pick, differences);
    if (metrics->positive != NOT_FOUND)
        metrics->positive_label = text_copy(tally_class_name(tally, 1));
    free(areas);
    return ok;
}

void metrics_free(Metrics *metrics)
{
    names_free(&metrics->names);
    names_free(&metrics->unreachable);
    names_free(&metrics->groups);
    free(metrics->values);
    free(metrics->positive_label);
}

bool metrics_find(const Metrics *metrics, Text name, size_t *metric, Error *error)
{
    enum { MOST_LISTED = 26 };
    *metric = names_find(&metrics->names, name);
    if (*metric != NOT_FOUND)
        return true;
    Buffer list = {0};
    size_t listed = smaller(metrics->names.count, MOST_LISTED);
    for (size_t i = 0; i < listed; i++)
        buffer_printf(&list, " %s", names_text(&metrics->names, i).bytes);
    error_set(error, STATUS_USAGE, "these predictions have no score named %s\nThey have:%s%s",
              SHOWN(name), buffer_string(&list),
              text_is(name, "coverage")
                  ? ". Coverage needs low(T) and high(T) for a truth named T, as --interval writes."
                  : "");
    buffer_free(&list);
    return false;
}
