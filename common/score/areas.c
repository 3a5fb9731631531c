#include "score/areas.h"

#include "base/memory.h"

typedef struct {
    Areas *areas;
    bool probabilities;
    const Pick *pick;
} Survey;

// Thresholds come from the highest down.
static void consider_threshold(const Pick *pick, Areas *areas, double threshold, Outcomes outcomes)
{
    double measure = pick_measure(pick, &outcomes);
    if (!pick_prefers(pick, measure, areas->best))
        return;
    areas->best = measure;
    areas->threshold = threshold;
    areas->outcomes = outcomes;
}

static void consider_cut(const Pick *pick, Areas *areas, const Cut *cut)
{
    // It may be cheapest to call no row positive.
    const Outcomes *all = &cut->outcomes;
    if (cut->first && pick->cost)
        consider_threshold(pick, areas, INFINITY,
                           (Outcomes){.fn = all->tp + all->fn, .tn = all->fp + all->tn});
    consider_threshold(pick, areas, cut->tie.score, cut->outcomes);
}

static void add_losses(Areas *areas, const Tie *tie)
{
    double p = tie->score;
    if (tie->positives > 0)
        loss_add(&areas->loss, -log(p), tie->positives);
    if (tie->negatives > 0)
        loss_add(&areas->loss, -log1p(-p), tie->negatives);
    double squared_errors = tie->positives * (1 - p) * (1 - p) + tie->negatives * p * p;
    dd_accumulate(&areas->brier, dd(squared_errors));
    dd_accumulate(&areas->probability, dd(p * (tie->positives + tie->negatives)));
}

static void add_to_roc(Areas *areas, const Tie *tie)
{
    if (tie->negatives > 0) {
        double positives_above = areas->positives + tie->positives / 2;
        dd_accumulate(&areas->concordant, dd(tie->negatives * positives_above));
    }
    areas->positives += tie->positives;
    areas->negatives += tie->negatives;
}

static void survey_cut(void *context, const Cut *cut)
{
    const Survey *survey = context;
    const Tie *tie = &cut->tie;
    const Outcomes *outcomes = &cut->outcomes;
    Areas *areas = &survey->areas[tie->group];
    add_to_roc(areas, tie);
    if (tie->positives > 0)
        dd_accumulate(&areas->precision, dd(tie->positives * rate_of(PRECISION, outcomes)));
    double distance = fabs(ratio(outcomes->tp, outcomes->tp + outcomes->fn) -
                           ratio(outcomes->fp, outcomes->fp + outcomes->tn));
    if (cut->first || distance > areas->ks)
        areas->ks = distance;
    if (survey->probabilities)
        add_losses(areas, tie);
    if (survey->pick)
        consider_cut(survey->pick, areas, cut);
}

Areas *areas_measure(Tally *tally, const Pick *pick, Error *error)
{
    Areas *areas = NEW(Areas, tally->group_count);
    for (size_t group = 0; group < tally->group_count; group++)
        areas[group] =
            (Areas){.ks = NAN, .threshold = NAN, .best = NAN, .outcomes = {NAN, NAN, NAN, NAN}};
    Survey survey = {areas, tally->predictions.score_is_probability, pick};
    if (!is_bound(tally->predictions.score) || sweep_cuts(tally, survey_cut, &survey, error))
        return areas;
    free(areas);
    return NULL;
}

static void survey_class(void *context, const Tie *tie)
{
    Areas *areas = context;
    add_to_roc(&areas[tie->group], tie);
}

Areas *areas_of_classes(Tally *tally, Error *error)
{
    Areas *areas = NEW(Areas, tally->group_count * tally->predictions.classes.count);
    if (ranking_sweep(&tally->ranking, 1, survey_class, areas, error))
        return areas;
    free(areas);
    return NULL;
}
