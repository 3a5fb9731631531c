#include "compare.h"

#include "base/memory.h"
#include "gate.h"
#include "unit/units.h"

// Each table is read twice: once to pair its rows with those of the others, and once to score them.
typedef struct {
    const char *path;
    Table table;
    Metrics metrics;
    Names groups;   // without --by, one that has no name
    char *positive; // or NULL
} ScoredFile;

typedef struct {
    const Settings *settings;
    ScoreSettings share; // with each file's share of the memory
    ScoredFile *files;
    PairedRows *rows; // of each file
    size_t opened, count;
    Pairing pairing;
    Error unmet; // the first requirement that a file did not meet
} Comparison;

static bool check_comparable(const Comparison *comparison, size_t earlier, size_t later,
                             Error *error)
{
    const Predictions *a = &comparison->rows[earlier].predictions;
    const Predictions *b = &comparison->rows[later].predictions;
    const char *a_path = comparison->files[earlier].path, *b_path = comparison->files[later].path;
    if (a->regression != b->regression)
        return fail(error,
                    "%s predicts numbers and %s classes, so they have no score in common\n"
                    "To score numbers as classes, say --threshold or --labels.",
                    SHOWN_STRING(a->regression ? a_path : b_path),
                    SHOWN_STRING(a->regression ? b_path : a_path));
    if (!a->unit || !b->unit || context_trusts(comparison->share.context, GUARD_UNITS) ||
        units_are_same(text_of(a->unit), text_of(b->unit)))
        return true;
    return fail(error,
                "the errors of %s are in %s, but those of %s in %s\n"
                "Give each model the same table, or say --trust=units.",
                SHOWN_STRING(a_path), SHOWN_STRING(a->unit), SHOWN_STRING(b_path),
                SHOWN_STRING(b->unit));
}

static bool read_next_file(Comparison *comparison, Strings path, Error *error)
{
    const ScoreSettings *settings = &comparison->share;
    ScoredFile *file = &comparison->files[comparison->opened++];
    file->path = path.items[0];
    if (!table_open(&file->table, &settings->table, path, settings->context, error))
        return false;
    size_t number = comparison->count++;
    bool ok = paired_rows_read(&comparison->rows[number], &file->table, settings, error);
    for (size_t earlier = 0; ok && earlier < number; earlier++)
        ok = check_comparable(comparison, earlier, number, error);
    return ok;
}

// A model that skips the hard rows, or predicts a logarithm, only seems the better.
static void note_unpaired(const Comparison *comparison)
{
    const Context *context = comparison->share.context;
    const char *first = comparison->rows->predictions.target;
    for (size_t i = 1; i < comparison->count; i++) {
        const char *target = comparison->rows[i].predictions.target;
        if (strcmp(target, first) != 0)
            context_note(context, "%s is scored on %s, but %s on %s",
                         SHOWN_STRING(comparison->files->path), SHOWN_STRING(first),
                         SHOWN_STRING(comparison->files[i].path), SHOWN_STRING(target));
    }
    context_note(context, "the files do not have the same rows and truth in the same order, so "
                          "each is scored on its own rows");
}

static bool pair_files(Comparison *comparison, Error *error)
{
    Pairing *pairing = &comparison->pairing;
    if (!pairing_find(pairing, comparison->rows, comparison->count, error))
        return false;
    if (!pairing->is_paired)
        note_unpaired(comparison);
    if (pairing->lost && !pairing->shared)
        return fail(error, "no row has a prediction in every file, so they cannot be compared\n"
                           "Score each file alone.");
    if (pairing->lost)
        context_note(comparison->share.context,
                     "left out %zu row%s that only some of the files predict", pairing->lost,
                     plural(pairing->lost));
    return true;
}

static void keep_labels(ScoredFile *file, const Tally *tally)
{
    bool has_groups = is_bound(tally->predictions.by);
    for (size_t group = 0; group < tally->group_count; group++)
        names_add(&file->groups, has_groups ? tally_group_name(tally, group) : text_of(""));
    if (file->metrics.positive != NOT_FOUND)
        file->positive = text_copy(tally_class_name(tally, 1));
}

static bool score_tally(Comparison *comparison, size_t number, Tally *tally, const Pick *pick,
                        Error *error)
{
    ScoredFile *file = &comparison->files[number];
    const PairedRows *first = comparison->rows, *rows = &comparison->rows[number];
    LossDifference *differences = NULL;
    if (comparison->pairing.is_paired && first->has_loss && rows->has_loss) {
        differences = pairing_differences(&comparison->pairing, first, rows, error);
        if (!differences)
            return false;
    }
    bool ok = metrics_compute(&file->metrics, tally, pick, differences, error);
    free(differences);
    if (!ok) {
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

static bool score_file(Comparison *comparison, size_t number, const Pick *pick, Error *error)
{
    Tally tally;
    bool ok = tally_run(&tally, &comparison->files[number].table, &comparison->share,
                        comparison->pairing.is_shared, error) &&
              score_tally(comparison, number, &tally, pick, error);
    tally_free(&tally);
    return ok;
}

// From all that any file has.
static bool list_metrics(const Comparison *comparison, Names *listed, Error *error)
{
    Metrics all = {0};
    for (size_t i = 0; i < comparison->count; i++)
        names_add_all(&all.names, &comparison->files[i].metrics.names);
    bool ok = report_list_metrics(comparison->settings, &all, listed, error);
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
    Sheet sheet = sheet_open(output, comparison->settings->markdown);
    for (size_t i = 0; i < comparison->count; i++)
        names_add_all(&groups, &comparison->files[i].groups);
    bool ok = list_metrics(comparison, &metrics, error);
    if (ok) {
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
    for (size_t i = 0; i < comparison->count; i++)
        paired_rows_free(&comparison->rows[i]);
    for (size_t i = 0; i < comparison->opened; i++) {
        ScoredFile *file = &comparison->files[i];
        table_close(&file->table);
        metrics_free(&file->metrics);
        names_free(&file->groups);
        free(file->positive);
    }
    free(comparison->files);
    free(comparison->rows);
    free(comparison->pairing.is_shared);
}

bool compare_files(Strings paths, const Settings *settings, const Pick *pick, Output *output,
                   Error *error)
{
    if (!paths.count)
        return fail_usage(error, "--compare needs the files named, as in --compare a.csv b.csv");
    Comparison comparison = {settings, settings->score, NEW(ScoredFile, paths.count),
                             NEW(PairedRows, paths.count)};
    // Each file keeps its text and its paired rows, and one at a time is ranked.
    comparison.share.memory = spool_budget(settings->score.memory) / (2 * paths.count + 1) + 1;
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = read_next_file(&comparison, (Strings){paths.items + i, 1}, error);
    ok = ok && pair_files(&comparison, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = score_file(&comparison, i, pick, error);
    ok = ok && write_comparison(&comparison, output, error);
    if (ok && comparison.unmet.status) {
        *error = comparison.unmet;
        ok = false;
    }
    comparison_free(&comparison);
    return ok;
}
