#include "diagnostics.h"

#include <float.h>

#include "base/memory.h"
#include "base/spool.h"
#include "infer/influence.h"

// Two sums of the same rows agree far more closely than this, and those of other rows seldom do.
static const double agreement = 1e-6;

bool diagnostics_accept(const Model *model, Error *error)
{
    const Fit *fit = &model->fit;
    if (model->class_count > 2)
        return fail(error, "--influence is not offered for more than two classes\n"
                           "Fit one class against the rest, as in rg-design -y FACIES=sand.");
    if (!check_none_absorbed(model, "--influence", error))
        return false;
    if (fit->kind != FIT_LEAST_SQUARES && fit->kind != FIT_MAXIMUM_LIKELIHOOD)
        return fail(error,
                    "--influence is for a fit by least squares or maximum likelihood, and this "
                    "one's method is %s\n%s",
                    fit_kind_name(fit->kind),
                    model->facts.separated_by
                        ? "Fit it without the terms that separate its rows, or lump rare levels."
                        : "Fit the same design plainly to see which rows drive it.");
    if (!(fit->df_residual > 0) || fit->sigma == 0)
        return fail(error, "--influence needs residuals, and this fit is exact");
    if (!fit->root.alone)
        return fail(
            error, "--influence needs the model's covariance, and this one has none\n%s",
            remedy_for_covariance(
                model, "It was too large to keep: fit it with fewer levels, as lump() gives."));
    if (model_has_robust_errors(model) && !fit->bread.alone)
        return fail(error, "this model has robust errors, and is too old to give leverages\n"
                           "Fit it again.");
    return true;
}

// Planning

static bool check_has_training_terms(const Inputs *inputs, Error *error)
{
    const Design *design = inputs->model->design;
    for (const DesignColumn *at = design->columns; at < design->columns + design->count; at++) {
        if (has_effect(at) || at->kind == DESIGN_BIAS || program_has(&inputs->program, at->term))
            continue;
        char *title = term_title(at->term);
        error_set(
            error, STATUS_FAILED,
            "%s: --influence needs %s, which the table lacks\n"
            "It is for the rows that the model was fitted to: give that table, or its design.",
            inputs->program.table->name, SHOWN_STRING(title));
        free(title);
        return false;
    }
    return true;
}

// A clustered fit leaves out the rows that have no cluster.
static bool bind_clusters(Diagnostics *diagnostics, Inputs *inputs, Error *error)
{
    const char *spellings[MOST_CLUSTERINGS];
    bool ok = true;
    for (size_t i = 0, count = model_cluster_terms(inputs->model, spellings); ok && i < count;
         i++) {
        Term *cluster = term_of_header(text_of(spellings[i]));
        if (program_has(&inputs->program, cluster))
            ok = inputs_bind_term(inputs, cluster, program_add_labels,
                                  &diagnostics->clusters[diagnostics->cluster_count++], error);
        term_free(cluster);
    }
    return ok;
}

bool diagnostics_plan(Diagnostics *diagnostics, const Predictor *predictor, Inputs *inputs,
                      Error *error)
{
    static const Tag tags[] = {[AT_RESIDUAL] = TAG_RESIDUAL,
                               [AT_LEVERAGE] = TAG_LEVERAGE,
                               [AT_STUDENTIZED] = TAG_STUDENTIZED,
                               [AT_COOKS] = TAG_COOKS};
    const Model *model = inputs->model;
    *diagnostics = (Diagnostics){inputs, predictor, .count = DIAGNOSTIC_COLUMNS,
                                 .fitted = {model->facts.rows, model_deviance(model)}};
    diagnostics->rank = round(diagnostics->fitted.rows - model->fit.df_residual);
    for (size_t i = 0; i < DIAGNOSTIC_COLUMNS; i++)
        diagnostics->headers[i] = term_header(tags[i], predictor->target);

    return check_has_training_terms(inputs, error) &&
           inputs_bind_term(inputs, design_target(model->design)->term,
                            layout_has_labels(&model->design->layout) ? program_add_labels
                                                                      : program_add_numbers,
                            &diagnostics->truth, error) &&
           inputs_bind_role(inputs, TAG_WEIGHT, &diagnostics->weight, error) &&
           inputs_bind_role(inputs, TAG_COUNT, &diagnostics->frequency, error) &&
           inputs_bind_role(inputs, TAG_TRIALS, &diagnostics->trials, error) &&
           bind_clusters(diagnostics, inputs, error);
}

void diagnostics_free(Diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->count; i++)
        free(diagnostics->headers[i]);
}

// A block's rows

// One row, as the fit saw it.
typedef struct {
    double eta;
    double truth;     // a number, or the share of the positive class
    double weight;    // of one observation, with its trials; 0 or NaN if the fit left it out
    double frequency; // of such observations
    double variance;  // x' inverse(X'WX) x
    double magnitude; // of the parts that eta is summed from
} Observation;

// Arrays with a number for each row.
typedef struct {
    double *truth, *variance, *magnitude;
    int32_t *classes;
} RowArrays;

static RowArrays make_room(DiagnosticBlock *own, size_t stride)
{
    size_t row_size = (DIAGNOSTIC_COLUMNS + 3) * sizeof(double) + sizeof(int32_t);
    own->values = scratch_aligned(&own->memory, stride * row_size);
    RowArrays arrays = {.truth = own->values + DIAGNOSTIC_COLUMNS * stride};
    arrays.variance = arrays.truth + stride;
    arrays.magnitude = arrays.variance + stride;
    arrays.classes = (int32_t *)(arrays.magnitude + stride);
    return arrays;
}

// A model that was read has the positive class second.
static void find_truths(const Diagnostics *diagnostics, DiagnosticBlock *own, const Frame *frame,
                        const Block *block, const RowArrays *arrays)
{
    const Model *model = diagnostics->inputs->model;
    if (!layout_has_labels(&model->design->layout)) {
        for (size_t row = 0; row < block->rows; row++)
            arrays->truth[row] = frame_values(frame, diagnostics->truth.step)[row] /
                                 value_or_one(frame, diagnostics->trials, row);
        return;
    }
    frame_cache_labels(frame, block, diagnostics->truth, &own->classes, arrays->classes);
    for (size_t row = 0; row < block->rows; row++) {
        int32_t class = arrays->classes[row];
        if (class != NO_LEVEL)
            class = level_of_cached(&own->classes, class, &model->design->classes, block,
                                    diagnostics->truth, &own->scratch);
        arrays->truth[row] = class == NO_LEVEL ? NAN : (double)class;
    }
}

static double weight_of(const Diagnostics *diagnostics, const Frame *frame, const Block *block,
                        size_t row)
{
    NumberString room;
    for (size_t i = 0; i < diagnostics->cluster_count; i++)
        if (!frame_label(frame, block, diagnostics->clusters[i], row, &room).length)
            return NAN;
    return value_or_one(frame, diagnostics->weight, row) *
           value_or_one(frame, diagnostics->trials, row);
}

// Under --balanced, each class's weight was multiplied by a factor of its own.
static Observation reweighted(Observation row, const double *by_class)
{
    if (by_class[0] == by_class[1]) {
        row.weight *= by_class[0];
        return row;
    }
    double successes = by_class[1] * row.truth, both = successes + by_class[0] * (1 - row.truth);
    row.truth = successes / both;
    row.weight *= both;
    return row;
}

static Influence judge(const Diagnostics *diagnostics, Observation row, Evidence *evidence)
{
    const Model *model = diagnostics->inputs->model;
    const Fit *fit = &model->fit;
    row = reweighted(row, fit->weight_factors);
    Residual residual = model_family(model)->residual(row.eta, row.truth, row.weight, row.variance);
    evidence->deviance += row.frequency * residual.deviance;
    Influence influence = influence_of(residual, diagnostics->rank, fit->sigma, fit->df_residual);
    if (!model_has_sigma(model))
        return influence;

    // Each coefficient was rounded, and so were eta and the truth.
    double rounding = sqrt(row.weight) * 2 * DBL_EPSILON * (row.magnitude + fabs(row.truth));
    evidence->rounding += row.frequency * rounding * rounding;
    if (rounding > fit->sigma)
        influence.studentized = influence.cooks = NAN;
    return influence;
}

static void diagnose(const Diagnostics *diagnostics, Observation row, Evidence *evidence,
                     double *out, size_t stride)
{
    const Predictor *predictor = diagnostics->predictor;
    const Family *family = predictor->design->layout.family;
    Influence influence = {NAN, NAN, NAN};
    if (!isunordered(row.eta, row.truth) && row.weight > 0 && row.frequency > 0) {
        evidence->rows += row.frequency;
        influence = judge(diagnostics, row, evidence);
    }
    double residual = row.truth - family->mean(row.eta);
    if (predictor->settings.unlog)
        residual = unlogged(predictor->design, row.truth) - unlogged(predictor->design, row.eta);
    out[AT_RESIDUAL * stride] = unit_convert_difference(predictor->to_unit, residual);
    out[AT_LEVERAGE * stride] = influence.leverage;
    out[AT_STUDENTIZED * stride] = influence.studentized;
    out[AT_COOKS * stride] = influence.cooks;
}

void diagnostics_find(const Diagnostics *diagnostics, DiagnosticBlock *own, const InputBlock *input,
                      const Predicted *predicted, const Block *block)
{
    const Model *model = diagnostics->inputs->model;
    const Rows *rows = &input->rows;
    const Frame *frame = &input->frame;
    RowArrays arrays = make_room(own, rows->stride);
    find_truths(diagnostics, own, frame, block, &arrays);
    find_leverages(model, rows, arrays.variance, &own->scratch);
    memset(arrays.magnitude, 0, rows->stride * sizeof *arrays.magnitude);
    if (model_has_sigma(model))
        rows_add_magnitudes(&model->design->layout, rows, model->fit.estimate, arrays.magnitude);

    own->evidence = (Evidence){0};
    for (size_t row = 0; row < block->rows; row++) {
        Observation observation = {.eta = block_keeps(block, row) ? predicted->eta[row] : NAN,
                                   .truth = arrays.truth[row],
                                   .weight = weight_of(diagnostics, frame, block, row),
                                   .frequency = value_or_one(frame, diagnostics->frequency, row),
                                   .variance = arrays.variance[row],
                                   .magnitude = arrays.magnitude[row]};
        diagnose(diagnostics, observation, &own->evidence, own->values + row, rows->stride);
    }
}

void diagnostic_block_free(DiagnosticBlock *own)
{
    label_cache_free(&own->classes);
    buffer_free(&own->memory);
    buffer_free(&own->scratch);
}

// The guard

static bool is_guarded(const Diagnostics *diagnostics)
{
    return diagnostics->count && !context_trusts(diagnostics->inputs->context, GUARD_TRAINING);
}

// Puts what that means, and the remedies, around the reason that `error` has.
static bool fail_as_other_rows(const Diagnostics *diagnostics, Error *error)
{
    Error reason = *error;
    return fail(error,
                "%s: --influence is for the rows that the model was fitted to, and %s\n"
                "Give it that table, with the --where of its design if that had one. "
                "For some of those rows only, say --trust=training.",
                diagnostics->inputs->program.table->name, reason.message);
}

// Counts may have fractions, whose sum is rounded.
static double rows_beyond_fit(const Diagnostics *diagnostics)
{
    double excess = diagnostics->seen.rows - diagnostics->fitted.rows;
    return fabs(excess) > 1e-10 * diagnostics->fitted.rows ? excess : 0;
}

bool diagnostics_merge(Diagnostics *diagnostics, const DiagnosticBlock *own, Error *error)
{
    diagnostics->seen.rows += own->evidence.rows;
    diagnostics->seen.deviance += own->evidence.deviance;
    diagnostics->seen.rounding += own->evidence.rounding;
    if (!is_guarded(diagnostics) || rows_beyond_fit(diagnostics) <= 0)
        return true;
    error_set(error, STATUS_FAILED, "this table has more than those %s",
              SHOWN_NUMBER(diagnostics->fitted.rows));
    return fail_as_other_rows(diagnostics, error);
}

bool diagnostics_finish(const Diagnostics *diagnostics, Error *error)
{
    if (!is_guarded(diagnostics))
        return true;
    Evidence fitted = diagnostics->fitted, seen = diagnostics->seen;
    double gap = fabs(sqrt(seen.deviance) - sqrt(fitted.deviance));
    if (rows_beyond_fit(diagnostics) != 0)
        error_set(error, STATUS_FAILED, "this table has %s complete rows, not %s",
                  SHOWN_NUMBER(seen.rows), SHOWN_NUMBER(fitted.rows));
    else if (!(gap <= agreement * sqrt(fitted.deviance) + sqrt(seen.rounding)))
        error_set(error, STATUS_FAILED, "these leave a deviance of %.7g, not %.7g", seen.deviance,
                  fitted.deviance);
    else
        return true;
    return fail_as_other_rows(diagnostics, error);
}
