#include "score/curves.h"

#include "base/memory.h"

static bool sweep_ties(Tally *tally, TieVisitor *visit, void *context, Error *error)
{
    return ranking_sweep(&tally->ranking, (uint32_t)tally->order[1], visit, context, error);
}

typedef struct {
    double positives, negatives;
} ClassTotals;

typedef struct {
    const Tally *tally;
    ClassTotals *totals; // of each group, if the rows are weighted
    ClassTotals total;   // of the group at hand
    Cut cut;
    CutVisitor *visit;
    void *context;
} Sweep;

static void add_to_totals(void *context, const Tie *tie)
{
    ClassTotals *totals = context;
    totals[tie->group].positives += tie->positives;
    totals[tie->group].negatives += tie->negatives;
}

static ClassTotals totals_of(const Sweep *sweep, size_t group)
{
    if (sweep->totals)
        return sweep->totals[group];
    return (ClassTotals){tally_actual(sweep->tally, group, 1),
                         tally_actual(sweep->tally, group, 0)};
}

static void lower_cut(void *context, const Tie *tie)
{
    Sweep *sweep = context;
    Cut *cut = &sweep->cut;
    if (tie->positives + tie->negatives == 0)
        return;
    cut->first = cut->tie.group != tie->group;
    if (cut->first) {
        sweep->total = totals_of(sweep, tie->group);
        cut->outcomes = (Outcomes){0};
    }
    cut->tie = *tie;
    cut->outcomes.tp += tie->positives;
    cut->outcomes.fp += tie->negatives;
    cut->outcomes.fn = sweep->total.positives - cut->outcomes.tp;
    cut->outcomes.tn = sweep->total.negatives - cut->outcomes.fp;
    sweep->visit(sweep->context, cut);
}

bool sweep_cuts(Tally *tally, CutVisitor *visit, void *context, Error *error)
{
    Sweep sweep = {.tally = tally, .cut.tie.group = SIZE_MAX, .visit = visit, .context = context};
    bool ok = true;

    // Fractions must be totalled in the order of the sweep, or the last recall is not exactly 1.
    if (tally->ranking.weighted) {
        sweep.totals = NEW(ClassTotals, tally->group_count);
        ok = sweep_ties(tally, add_to_totals, sweep.totals, error);
    }
    if (ok)
        ok = sweep_ties(tally, lower_cut, &sweep, error);
    free(sweep.totals);
    return ok;
}

const char *curve_header(CurveKind kind)
{
    switch (kind) {
    case CURVE_ROC: return "threshold,fpr,tpr";
    case CURVE_PR: return "threshold,recall,precision";
    default: return "bin,mean_prob,frequency,n";
    }
}

// Calibration bins hold equal weight, so that a rare class does not fall wholly into one of them.
enum { BINS = 10 };

typedef struct {
    double least; // probability
    double rows, weight, positives;
    DoubleDouble probability;
} Bin;

typedef struct {
    const Tally *tally;
    CurveVisitor *visit;
    void *context;
    size_t group;   // that the bins are of
    double above;   // its weight at higher probabilities
    Bin bins[BINS]; // from the highest probabilities down
} Tracer;

static void empty_bins(Tracer *tracer)
{
    for (size_t i = BINS; i-- > 0;) {
        Bin *bin = &tracer->bins[i];
        const double point[] = {bin->least, ratio(bin->probability.hi, bin->weight),
                                ratio(bin->positives, bin->weight), bin->rows};
        if (bin->weight > 0)
            tracer->visit(tracer->context, tracer->group, point, COUNT_OF(point));
        *bin = (Bin){0};
    }
    tracer->above = 0;
}

// Rows of one probability stay together, in the bin that holds the middle of them.
static void add_to_bin(void *context, const Tie *tie)
{
    Tracer *tracer = context;
    if (tie->group != tracer->group)
        empty_bins(tracer);
    tracer->group = tie->group;
    double total =
        tally_actual(tracer->tally, tie->group, 0) + tally_actual(tracer->tally, tie->group, 1);
    if (total == 0)
        return;
    double weight = tie->positives + tie->negatives;
    double middle = tracer->above + weight / 2;
    tracer->above += weight;

    Bin *bin = &tracer->bins[smaller((size_t)(BINS * middle / total), BINS - 1)];
    bin->least = tie->score;
    bin->rows += tie->rows;
    bin->weight += weight;
    bin->positives += tie->positives;
    dd_accumulate(&bin->probability, dd(tie->score * weight));
}

static void trace_roc(void *context, const Cut *cut)
{
    const Tracer *tracer = context;
    const Outcomes *outcomes = &cut->outcomes;
    double positives = outcomes->tp + outcomes->fn, negatives = outcomes->fp + outcomes->tn;
    if (cut->first) {
        const double origin[] = {INFINITY, ratio(0, negatives), ratio(0, positives)};
        tracer->visit(tracer->context, cut->tie.group, origin, COUNT_OF(origin));
    }
    const double point[] = {cut->tie.score, ratio(outcomes->fp, negatives),
                            ratio(outcomes->tp, positives)};
    tracer->visit(tracer->context, cut->tie.group, point, COUNT_OF(point));
}

static void trace_precision_recall(void *context, const Cut *cut)
{
    const Tracer *tracer = context;
    const double point[] = {cut->tie.score, rate_of(RECALL, &cut->outcomes),
                            rate_of(PRECISION, &cut->outcomes)};
    tracer->visit(tracer->context, cut->tie.group, point, COUNT_OF(point));
}

bool trace_curve(Tally *tally, CurveKind kind, CurveVisitor *visit, void *context, Error *error)
{
    Tracer tracer = {.tally = tally, .visit = visit, .context = context};
    if (kind == CURVE_ROC)
        return sweep_cuts(tally, trace_roc, &tracer, error);
    if (kind == CURVE_PR)
        return sweep_cuts(tally, trace_precision_recall, &tracer, error);
    if (!tally->predictions.score_is_probability)
        return fail_usage(error, "calibration needs probabilities\nName them with --prob.");
    if (!sweep_ties(tally, add_to_bin, &tracer, error))
        return false;
    empty_bins(&tracer);
    return true;
}
