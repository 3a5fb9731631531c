#include "score/curves.h"

#include "base/memory.h"

enum { BINS = 10 };

typedef struct {
    const Tally *tally;
    Cut cut;
    void (*visit)(void *context, const Cut *cut);
    void *context;
} Sweep;

static void lower_cut(void *context, const Tie *tie)
{
    Sweep *sweep = context;
    Cut *cut = &sweep->cut;
    cut->first = cut->tie.group != tie->group;
    if (cut->first)
        cut->outcomes = (Outcomes){.fn = tally_actual(sweep->tally, tie->group, 1),
                                   .tn = tally_actual(sweep->tally, tie->group, 0)};
    cut->tie = *tie;
    cut->outcomes.tp += tie->positives;
    cut->outcomes.fn -= tie->positives;
    cut->outcomes.fp += tie->negatives;
    cut->outcomes.tn -= tie->negatives;
    sweep->visit(sweep->context, cut);
}

bool sweep_cuts(Tally *tally, void (*visit)(void *context, const Cut *cut), void *context,
                Error *error)
{
    Sweep sweep = {tally, {.tie.group = SIZE_MAX}, visit, context};
    return ranking_sweep(&tally->ranking, (uint32_t)tally->order[1], lower_cut, &sweep, error);
}

const char *curve_header(CurveKind kind)
{
    return kind == CURVE_ROC  ? "threshold,fpr,tpr"
           : kind == CURVE_PR ? "threshold,recall,precision"
                              : "bin,mean_prob,frequency,n";
}

typedef struct {
    double count, positives;
    Wide probability;
} Bin;

typedef struct {
    CurveKind kind;
    CurveVisitor *visit;
    void *context;
    Bin bins[BINS];
} Tracer;

static void add_to_bins(Tracer *tracer, const Cut *cut)
{
    const Tie *tie = &cut->tie;
    Bin *bin = &tracer->bins[smaller((size_t)(tie->score * BINS), BINS - 1)];
    bin->count += tie->positives + tie->negatives;
    bin->positives += tie->positives;
    wide_accumulate(&bin->probability, wide(tie->score * (tie->positives + tie->negatives)));
    for (size_t i = 0; cut->outcomes.fn + cut->outcomes.tn == 0 && i < BINS; i++) {
        bin = &tracer->bins[i];
        const double point[] = {(double)i / BINS, ratio(bin->probability.hi, bin->count),
                                ratio(bin->positives, bin->count), bin->count};
        if (bin->count > 0)
            tracer->visit(tracer->context, tie->group, point, COUNT_OF(point));
        *bin = (Bin){0};
    }
}

static void trace_cut(void *context, const Cut *cut)
{
    Tracer *tracer = context;
    const Outcomes *o = &cut->outcomes;
    double recall = ratio(o->tp, o->tp + o->fn), fpr = ratio(o->fp, o->fp + o->tn);
    if (tracer->kind == CURVE_CALIBRATION) {
        add_to_bins(tracer, cut);
    } else if (tracer->kind == CURVE_PR) {
        tracer->visit(tracer->context, cut->tie.group,
                      (double[]){cut->tie.score, recall, ratio(o->tp, o->tp + o->fp)}, 3);
    } else {
        if (cut->first)
            tracer->visit(tracer->context, cut->tie.group,
                          (double[]){INFINITY, 0 * fpr, 0 * recall}, 3);
        tracer->visit(tracer->context, cut->tie.group, (double[]){cut->tie.score, fpr, recall}, 3);
    }
}

bool trace_curve(Tally *tally, CurveKind kind, CurveVisitor *visit, void *context, Error *error)
{
    if (kind == CURVE_CALIBRATION && !tally->predictions.score_is_probability)
        return fail_usage(error, "calibration needs probabilities\nName them with --prob.");
    return sweep_cuts(tally, trace_cut, &(Tracer){kind, visit, context}, error);
}
