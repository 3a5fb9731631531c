#include "score/areas.h"

typedef struct {
    Areas *areas;
    bool probabilities;
    const Condition *pick;
    Rate goal;
} Survey;

// Thresholds come from the highest down.
static bool is_better(const Survey *survey, const Areas *areas, double rate)
{
    if (!survey->pick->has_bound)
        return areas->picked ? rate > areas->best : !isnan(rate);
    if (survey->goal == RECALL && areas->picked)
        return false; // recall wants the highest that reaches its floor; the others, the lowest
    return condition_holds(survey->pick, rate);
}

static void consider_threshold(const Survey *survey, Areas *areas, const Cut *cut)
{
    double rate = rate_of(survey->goal, &cut->outcomes);
    if (!is_better(survey, areas, rate))
        return;
    areas->picked = true;
    areas->best = rate;
    areas->threshold = cut->tie.score;
    areas->outcomes = cut->outcomes;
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
}

static void survey_cut(void *context, const Cut *cut)
{
    const Survey *survey = context;
    const Tie *tie = &cut->tie;
    Areas *areas = &survey->areas[tie->group];
    areas->positives = cut->outcomes.tp; // after the last cut, all of them
    areas->negatives = cut->outcomes.fp;
    if (tie->negatives > 0) {
        double positives_above = cut->outcomes.tp - tie->positives / 2;
        dd_accumulate(&areas->concordant, dd(tie->negatives * positives_above));
    }
    if (tie->positives > 0)
        dd_accumulate(&areas->precision, dd(tie->positives * rate_of(PRECISION, &cut->outcomes)));
    if (survey->probabilities)
        add_losses(areas, tie);
    if (survey->pick)
        consider_threshold(survey, areas, cut);
}

bool areas_measure(Areas *areas, Tally *tally, const Condition *pick, Error *error)
{
    Survey survey = {areas, tally->predictions.score_is_probability, pick, RATES};
    if (pick)
        survey.goal = rate_named(pick->metric);
    return sweep_cuts(tally, survey_cut, &survey, error);
}
