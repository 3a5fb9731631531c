#include "compare.h"

#include "base/memory.h"
#include "gate.h"
#include "unit/units.h"

// What is kept of one file, once its rows are gone.
typedef struct {
    const char *path;
    Metrics metrics;
    Names groups; // without --by, one that has no name
    char *target;
    char *unit, *positive; // either may be NULL
    bool is_regression;
    double rows;
} ScoredFile;

typedef struct {
    const Settings *settings;
    ScoredFile *files;
    size_t count;
    Error unmet; // the first requirement that a file did not meet
} Comparison;

static void keep_labels(ScoredFile *file, const Tally *tally)
{
    bool has_groups = is_bound(tally->predictions.by);
    for (size_t group = 0; group < tally->group_count; group++) {
        names_add(&file->groups, has_groups ? tally_group_name(tally, group) : text_of(""));
        file->rows += tally->groups[group].rows;
    }
    file->target = text_copy(text_of(tally->predictions.target));
    if (tally->predictions.unit)
        file->unit = text_copy(text_of(tally->predictions.unit));
    file->is_regression = tally->predictions.regression;
    if (file->metrics.positive != NOT_FOUND)
        file->positive = text_copy(tally_class_name(tally, 1));
}

static bool score_tally(Comparison *comparison, ScoredFile *file, Tally *tally,
                        const Condition *pick, Error *error)
{
    if (!metrics_compute(&file->metrics, tally, pick, error)) {
        error_prefix(error, "%s: ", SHOWN_STRING(file->path));
        return false;
    }
    keep_labels(file, tally);
    Error *unmet = &comparison->unmet;
    if (!unmet->status &&
        !gate_check(comparison->settings->requirements, tally, &file->metrics, unmet))
        error_prefix(unmet, "%s: ", SHOWN_STRING(file->path));
    return true;
}

static bool check_comparable(const ScoredFile *earlier, const ScoredFile *file,
                             const Context *context, Error *error)
{
    if (file->is_regression != earlier->is_regression)
        return fail(error,
                    "%s predicts numbers and %s classes, so they have no score in common\n"
                    "To score numbers as classes, say --threshold or --labels.",
                    SHOWN_STRING(file->is_regression ? file->path : earlier->path),
                    SHOWN_STRING(file->is_regression ? earlier->path : file->path));
    if (!earlier->unit || !file->unit || context_trusts(context, GUARD_UNITS) ||
        units_are_same(text_of(earlier->unit), text_of(file->unit)))
        return true;
    return fail(error,
                "the errors of %s are in %s, but those of %s in %s\n"
                "Give each model the same table, or say --trust=units.",
                SHOWN_STRING(earlier->path), SHOWN_STRING(earlier->unit), SHOWN_STRING(file->path),
                SHOWN_STRING(file->unit));
}

static bool score_file(Comparison *comparison, Strings path, const Condition *pick, Error *error)
{
    const ScoreSettings *settings = &comparison->settings->score;
    ScoredFile *file = &comparison->files[comparison->count++];
    file->path = path.items[0];
    Tally tally;
    bool ok = tally_read(&tally, path, settings, error) &&
              score_tally(comparison, file, &tally, pick, error);
    tally_free(&tally);
    for (const ScoredFile *earlier = comparison->files; ok && earlier < file; earlier++)
        ok = check_comparable(earlier, file, settings->context, error);
    return ok;
}

// A model that skips the hard rows, or predicts a logarithm, only seems the better.
static void note_differences(const Comparison *comparison)
{
    const Context *context = comparison->settings->score.context;
    const ScoredFile *first = comparison->files;
    for (size_t i = 1; i < comparison->count; i++) {
        const ScoredFile *file = &comparison->files[i];
        if (strcmp(file->target, first->target) != 0)
            context_note(context, "%s is scored on %s, but %s on %s", SHOWN_STRING(first->path),
                         SHOWN_STRING(first->target), SHOWN_STRING(file->path),
                         SHOWN_STRING(file->target));
        else if (file->rows != first->rows)
            context_note(context, "%s is scored on %s rows, but %s on %s",
                         SHOWN_STRING(first->path), SHOWN_NUMBER(first->rows),
                         SHOWN_STRING(file->path), SHOWN_NUMBER(file->rows));
    }
}

// All that any file has, or the one that -m names.
static bool list_metrics(const Comparison *comparison, Names *listed, Error *error)
{
    const char *wanted = comparison->settings->metric;
    Metrics all = {0};
    for (size_t i = 0; i < comparison->count; i++)
        names_add_all(&all.names, &comparison->files[i].metrics.names);
    bool ok = !wanted || metrics_find(&all, text_of(wanted), &(size_t){0}, error);
    if (wanted)
        names_add(listed, text_of(wanted));
    else
        names_add_all(listed, &all.names);
    metrics_free(&all);
    return ok;
}

static void put_cell(Sheet *sheet, const ScoredFile *file, Text group_name, Text metric_name)
{
    size_t group = names_find(&file->groups, group_name);
    size_t metric = names_find(&file->metrics.names, metric_name);
    if (group == NOT_FOUND || metric == NOT_FOUND)
        sheet_add_heading(sheet, text_of(""));
    else if (metric == file->metrics.positive)
        sheet_add_heading(sheet, text_of(file->positive));
    else
        report_put_score(sheet, &file->metrics, group, metric);
}

static void put_table(Sheet *sheet, const Comparison *comparison, const Names *groups,
                      const Names *metrics)
{
    const char *by = comparison->settings->score.by;
    if (by)
        sheet_add_text(sheet, text_of(by));
    sheet_add_text(sheet, text_of("metric"));
    for (size_t i = 0; i < comparison->count; i++)
        sheet_add_heading(sheet, text_of(comparison->files[i].path));
    sheet_end_row(sheet);

    for (size_t group = 0; group < groups->count; group++) {
        for (size_t metric = 0; metric < metrics->count; metric++) {
            if (by)
                sheet_add_text(sheet, names_text(groups, group));
            sheet_add_text(sheet, names_text(metrics, metric));
            for (size_t i = 0; i < comparison->count; i++)
                put_cell(sheet, &comparison->files[i], names_text(groups, group),
                         names_text(metrics, metric));
            sheet_end_row(sheet);
        }
    }
}

static bool write_comparison(const Comparison *comparison, Output *output, Error *error)
{
    Names groups = {0}, metrics = {0};
    Sheet sheet = {.output = output, .aligned = output_is_terminal(output)};
    for (size_t i = 0; i < comparison->count; i++)
        names_add_all(&groups, &comparison->files[i].groups);
    bool ok = list_metrics(comparison, &metrics, error);
    if (ok) {
        note_differences(comparison);
        for (size_t i = 0; i < comparison->count; i++)
            for (size_t metric = 0; metric < metrics.count; metric++)
                report_note_if_unreachable(comparison->settings->score.context,
                                           &comparison->files[i].metrics,
                                           names_text(&metrics, metric));
        put_table(&sheet, comparison, &groups, &metrics);
        ok = sheet_finish(&sheet, error);
    }
    sheet_free(&sheet);
    names_free(&groups);
    names_free(&metrics);
    return ok;
}

static void comparison_free(Comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        ScoredFile *file = &comparison->files[i];
        metrics_free(&file->metrics);
        names_free(&file->groups);
        free(file->target);
        free(file->unit);
        free(file->positive);
    }
    free(comparison->files);
}

bool compare_files(Strings paths, const Settings *settings, const Condition *pick, Output *output,
                   Error *error)
{
    if (!paths.count)
        return fail_usage(error, "--compare needs the files named, as in --compare a.csv b.csv");
    Comparison comparison = {settings, NEW(ScoredFile, paths.count)};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = score_file(&comparison, (Strings){paths.items + i, 1}, pick, error);
    ok = ok && write_comparison(&comparison, output, error);
    if (ok && comparison.unmet.status) {
        *error = comparison.unmet;
        ok = false;
    }
    comparison_free(&comparison);
    return ok;
}
