// Which columns a predictor writes.
#include "base/memory.h"
#include "csv/write.h"
#include "model/design_units.h"
#include "model/predictor.h"
#include "model/report.h"

static void add_column(Predictor *predictor, Tag tag, const Term *of, size_t code)
{
    bool is_label = predictor->class_count && (tag == TAG_PREDICTION || tag == TAG_FILLED);
    OutputColumn column = {tag, code, term_header(tag, of), is_label};
    APPEND(predictor->columns, predictor->count, column);
}

// Of TARGET=LABEL; or of the target alone, where that is itself the event.
static void add_event_column(Predictor *predictor, Tag tag, size_t code)
{
    Text label = names_text(&predictor->design->classes, code);
    Term *event = term_copy(predictor->target);
    bool counts_events = term_is_condition(event) || predictor->design->layout.has_trials;
    if (!counts_events || !text_is(label, "1"))
        event = term_is(event, label);
    add_column(predictor, tag, event, code);
    term_free(event);
}

static void add_columns(Predictor *predictor)
{
    const PredictSettings *settings = &predictor->settings;
    const size_t *classes = predictor->classes;
    if (predictor->class_count == 2)
        add_event_column(predictor, TAG_PROBABILITY, classes[1]);
    else
        for (size_t place = 0; place < predictor->class_count; place++)
            add_event_column(predictor, TAG_PROBABILITY, classes[place]);
    add_column(predictor, TAG_PREDICTION, predictor->target, 0);
    if (settings->odds) {
        add_event_column(predictor, TAG_LOGIT, classes[1]);
        add_event_column(predictor, TAG_ODDS, classes[1]);
    }
    if (settings->fill)
        add_column(predictor, TAG_FILLED, predictor->target, 0);
    if (settings->interval) {
        add_column(predictor, TAG_LOW, predictor->target, 0);
        add_column(predictor, TAG_HIGH, predictor->target, 0);
    }
    if (settings->outside == OUTSIDE_FLAG)
        add_column(predictor, TAG_OUTSIDE, predictor->target, 0);
}

// Y, of a target such as log10(Y) or 304800/Y; or NULL.
static const Term *transformed_in(const Term *target)
{
    double numerator;
    if (target->kind == TERM_DIVIDE && term_is_constant(target->arguments[0], &numerator))
        return numerator > 0 ? target->arguments[1] : NULL;
    bool is_logarithm =
        term_calls(target, "log") || term_calls(target, "log10") || term_calls(target, "log2");
    return is_logarithm ? target->arguments[0] : NULL;
}

double unlogged(const Design *design, double value)
{
    const Term *target = design_target(design)->term;
    double numerator;
    if (target->kind == TERM_DIVIDE && term_is_constant(target->arguments[0], &numerator))
        return numerator / value;
    if (term_calls(target, "log10"))
        return pow(10, value);
    return term_calls(target, "log2") ? exp2(value) : exp(value);
}

static bool check_settings(const PredictSettings *settings, const Design *design, size_t classes,
                           Error *error)
{
    if (classes != 2 && (settings->odds || !isnan(settings->threshold)))
        return fail_usage(
            error, "%s is for a logistic model of two classes\n%s",
            settings->odds ? "--odds" : "--threshold",
            classes ? "With more, the likeliest class is predicted."
                    : "To score predicted numbers as a classifier, use rg-metrics --threshold.");
    if (!isnan(settings->level) && !settings->interval)
        return fail_usage(error,
                          "--level is that of an interval\nAdd --interval or --interval=mean.");
    if (!check_level(settings->level, error))
        return false;
    if (classes > 2 && settings->interval)
        return fail_usage(error, "--interval is not offered for more than two classes");
    if (settings->fill && design->layout.has_trials)
        return fail_usage(
            error,
            "--fill is not for a model of trials, which predicts a probability and not a count");
    if (settings->unlog &&
        (design->layout.family->mean_function || !transformed_in(design_target(design)->term)))
        return fail_usage(
            error,
            "--unlog is for a linear model of a logarithm or a reciprocal, such as log10(PERM) or 1/DTS, and this is a %s model of %s",
            design->layout.family->name, SHOWN_STRING(design_target(design)->header));
    return true;
}

// Returns the length of the longest.
static size_t spell_labels(Predictor *predictor)
{
    const Names *classes = &predictor->design->classes;
    size_t longest = 0;
    for (size_t code = 0; code < classes->count; code++) {
        Buffer cell = {0};
        buffer_put_field(&cell, names_text(classes, code));
        names_add(&predictor->labels, buffer_text(&cell));
        longest = larger(longest, cell.length);
        buffer_free(&cell);
    }
    return longest;
}

bool predictor_init(Predictor *predictor, const PredictSettings *settings, const Design *design,
                    const size_t *classes, size_t class_count, Error *error)
{
    *predictor = (Predictor){.settings = *settings, .design = design};
    if (!check_settings(settings, design, class_count, error))
        return false;
    if (isnan(settings->threshold))
        predictor->settings.threshold = 0.5;
    if (isnan(settings->level))
        predictor->settings.level = USUAL_LEVEL;
    const Term *target = design_target(design)->term;
    predictor->target = term_copy(settings->unlog ? transformed_in(target) : target);
    predictor->unit = class_count ? text_of("") : recipe_unit(&design->recipe, predictor->target);
    predictor->classes = COPY_OF(classes, class_count);
    predictor->class_count = class_count;
    add_columns(predictor);
    predictor->row_room = predictor->count * (larger(spell_labels(predictor), NUMBER_ROOM) + 1);
    return true;
}

void predictor_free(Predictor *predictor)
{
    for (size_t i = 0; i < predictor->count; i++)
        free(predictor->columns[i].header);
    free(predictor->columns);
    free(predictor->classes);
    term_free(predictor->target);
    names_free(&predictor->labels);
}

void predictor_put_headers(Buffer *out, const Predictor *predictor)
{
    for (size_t i = 0; i < predictor->count; i++) {
        const OutputColumn *column = &predictor->columns[i];
        bool has_unit = tag_meanings[column->tag].has_its_terms_unit;
        buffer_put_name_cell(out, text_of(column->header),
                             has_unit ? predictor->unit : text_of(""));
    }
}

static bool lacks_an_error(const Fit *fit)
{
    for (size_t j = 0; j < fit->width; j++)
        if (fit->status[j] == COEFFICIENT_ESTIMATED && isnan(fit->std_error[j]))
            return true;
    return false;
}

bool check_none_absorbed(const Model *model, const char *option, Error *error)
{
    const char *absorbed = model_absorbed(model);
    if (!absorbed)
        return true;
    return fail(error,
                "%s needs the covariance of every level, and those of %s were absorbed\n"
                "Fit it with fewer levels, as lump() gives.",
                option, SHOWN_STRING(absorbed));
}

bool predictor_accepts(const Predictor *predictor, const Model *model, Error *error)
{
    if (!predictor->settings.interval || interval_is_held_out(predictor, model))
        return true;
    if (!check_none_absorbed(model, "--interval", error))
        return false;
    if (!model->fit.root.alone)
        return fail(
            error, "--interval needs the model's covariance, and this one has none\n%s",
            remedy_for_covariance(
                model,
                "Penalised, descent and major-axis fits have none, nor has a fit with no rows to spare. "
                "A penalised linear fit can bound a new observation if its design has a --group, or if its penalty is cv."));
    if (predictor->settings.interval == INTERVAL_MEAN && lacks_an_error(&model->fit))
        return fail(
            error,
            "--interval=mean needs an error for each coefficient, and this model lacks some\n"
            "Leave out the terms that have none, or cluster by something else.");
    return true;
}
