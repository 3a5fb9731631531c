// rg-summary: the report of a saved model, and the questions that it can answer alone.

#include "base/memory.h"
#include "cli/tool.h"
#include "export.h"
#include "model/report.h"
#include "questions.h"

typedef struct {
    bool anova, vif, compare, ratios;
    Strings contrasts;
    int language; // from 1; 0 for no export
    const char *class_label;
    double level; // NaN unless given
    bool markdown;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option question_options[] = {
    {"ratios", 0, OPTION_FLAG, AT(ratios), NULL, "print odds ratios, or rate ratios"},
    {"anova", 0, OPTION_FLAG, AT(anova), NULL,
     "test each term; or nested models against each other"},
    {"test", 0, OPTION_REPEATED, AT(contrasts), "CONTRAST",
     "test a sum of coefficients, such as 'GR-2*RHOB'"},
    {"vif", 0, OPTION_FLAG, AT(vif), NULL, "print each term's variance inflation"},
    {"compare", 0, OPTION_FLAG, AT(compare), NULL, "set models side by side"},
    {"export", 0, OPTION_CHOICE, AT(language), "excel|sql|python",
     "write the prediction in that language"},
    {"class", 0, OPTION_TEXT, AT(class_label), "LABEL", "export the probability of this class"},
    {0},
};

static const Option form_options[] = {
    {"level", 0, OPTION_NUMBER, AT(level), "P", "the level of the intervals (0.95)", 0, 100},
    {"markdown", 0, OPTION_FLAG, AT(markdown), NULL, "write the report or table in Markdown"},
    {0},
};

static size_t count_questions(const Settings *settings)
{
    const bool asked[] = {settings->anova,  settings->contrasts.count > 0,
                          settings->vif,    settings->compare,
                          settings->ratios, settings->language > 0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(asked); i++)
        if (asked[i])
            count++;
    return count;
}

static bool check_settings(const Settings *settings, size_t models, Error *error)
{
    if (count_questions(settings) > 1)
        return fail_usage(
            error,
            "--ratios, --anova, --test, --vif, --compare and --export each choose the output, so give only one");
    if (settings->class_label && !settings->language)
        return fail_usage(error, "--class is for --export");
    if (models > 1 && count_questions(settings) && !settings->anova && !settings->compare)
        return fail_usage(error, "--ratios, --test, --vif and --export take one model");
    if (settings->markdown && settings->language)
        return fail_usage(error, "--markdown is for reports and tables, and not for --export");
    if (!isnan(settings->level) && count_questions(settings) && !settings->ratios &&
        !settings->contrasts.count)
        return fail_usage(error, "--level is for the intervals of the report, --ratios and --test");
    return check_level(settings->level, error);
}

static double level_of(const Settings *settings)
{
    return isnan(settings->level) ? USUAL_LEVEL : settings->level;
}

static bool load(Model *model, const char *path, const Settings *settings, Error *error)
{
    bool needs_covariance = settings->anova || settings->vif || settings->contrasts.count;
    if (!model_load(model, path, needs_covariance, error))
        return false;
    if (model->fit.profile && !isnan(settings->level))
        return fail(
            error,
            "%s: --level cannot be met: the intervals are from the profile likelihood, and a "
            "model has no rows to profile again\nLeave it out, for intervals of 95%%.",
            SHOWN_STRING(path));
    return true;
}

static bool write_reports(const Settings *settings, Strings paths, Output *output, Error *error)
{
    Buffer report = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        Model model;
        ok = load(&model, paths.items[i], settings, error);
        ReportStyle style = {level_of(settings), settings->markdown,
                             paths.count > 1 ? paths.items[i] : NULL};
        if (i)
            buffer_put_char(&report, '\n');
        if (ok)
            report_put_styled(&report, &model, style);
        model_free(&model);
    }
    ok = ok && output_write(output, buffer_text(&report), error);
    buffer_free(&report);
    return ok;
}

static bool write_export(const Settings *settings, const char *path, const Invocation *invocation,
                         Error *error)
{
    static const Language *const languages[] = {&excel_language, &sql_language, &python_language};
    Model model;
    Buffer text = {0};
    bool ok = model_load(&model, path, false, error) &&
              export_put(&text, &model, languages[settings->language - 1], settings->class_label,
                         &invocation->context, error) &&
              output_write(invocation->output, buffer_text(&text), error);
    buffer_free(&text);
    model_free(&model);
    return ok;
}

static bool answer(const Settings *settings, Inquiry *inquiry, Error *error)
{
    if (settings->compare)
        return answer_side_by_side(inquiry, error);
    if (settings->ratios)
        return answer_ratios(inquiry, error);
    if (settings->vif)
        return answer_inflation(inquiry, error);
    if (settings->contrasts.count)
        return answer_contrasts(inquiry, settings->contrasts, error);
    if (inquiry->count > 1)
        return answer_nested_models(inquiry, error);
    return answer_terms(inquiry, error);
}

static bool write_answer(const Settings *settings, Strings paths, const Invocation *invocation,
                         Error *error)
{
    Inquiry inquiry = {NEW(Model, paths.count),
                       paths.items,
                       paths.count,
                       &invocation->context,
                       level_of(settings),
                       sheet_open(invocation->output, settings->markdown)};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = load(&inquiry.models[i], paths.items[i], settings, error);
    ok = ok && answer(settings, &inquiry, error) && sheet_finish(&inquiry.sheet, error);
    for (size_t i = 0; i < paths.count; i++)
        model_free(&inquiry.models[i]);
    free(inquiry.models);
    sheet_free(&inquiry.sheet);
    return ok;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    const Settings *settings = context;
    Strings paths = invocation->operands;
    if (!check_settings(settings, paths.count, error))
        return false;
    if (!source_paths_or_standard_input(&paths, "name a model, or pipe one in", error))
        return false;
    if (settings->language)
        return write_export(settings, paths.items[0], invocation, error);
    if (count_questions(settings))
        return write_answer(settings, paths, invocation, error);
    return write_reports(settings, paths, invocation->output, error);
}

int main(int argc, char **argv)
{
    Settings settings = {.level = NAN};
    const OptionGroup groups[] = {
        {"Questions", question_options, &settings}, {"Form", form_options, &settings}, {0}};
    const Tool tool = {"rg-summary",
                       "[MODEL]...",
                       "Print a saved model as a report; test, compare or export it.",
                       "rg-summary --anova dts.model",
                       groups,
                       &settings,
                       run,
                       .most_used = "ratios|anova|compare|export|markdown"};
    return tool_main(&tool, argc, argv);
}
