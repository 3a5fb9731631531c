#include "compare.h"

#include "base/memory.h"
#include "gate.h"
#include "unit/units.h"

// Each table is read twice: once to pair its rows with those of the others, and once to score them.
typedef struct {
    const Settings *settings;
    ScoreSettings share; // with each file's share of the memory
    const char *const *paths;
    Table *tables; // for each file, as are these:
    PairedRows *rows;
    Metrics *metrics;
    size_t opened, count;
    Pairing pairing;
    Error unmet; // the first requirement that a file did not meet
} Comparison;

static bool check_comparable(const Comparison *comparison, size_t earlier, size_t later,
                             Error *error)
{
    const Predictions *a = &comparison->rows[earlier].predictions;
    const Predictions *b = &comparison->rows[later].predictions;
    const char *a_path = comparison->paths[earlier], *b_path = comparison->paths[later];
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
    Table *table = &comparison->tables[comparison->opened++];
    if (!table_open(table, &settings->table, path, settings->context, error))
        return false;
    size_t number = comparison->count++;
    bool ok = paired_rows_read(&comparison->rows[number], table, settings, error);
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
                         SHOWN_STRING(comparison->paths[0]), SHOWN_STRING(first),
                         SHOWN_STRING(comparison->paths[i]), SHOWN_STRING(target));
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

static bool score_tally(Comparison *comparison, size_t number, Tally *tally, const Pick *pick,
                        Error *error)
{
    Metrics *metrics = &comparison->metrics[number];
    const PairedRows *first = comparison->rows, *rows = &comparison->rows[number];
    LossDifference *differences = NULL;
    if (comparison->pairing.is_paired && first->has_loss && rows->has_loss) {
        differences = pairing_differences(&comparison->pairing, first, rows, error);
        if (!differences)
            return false;
    }
    bool ok = metrics_compute(metrics, tally, pick, differences, error);
    free(differences);
    if (!ok) {
        error_prefix(error, "%s: ", SHOWN_STRING(comparison->paths[number]));
        return false;
    }
    Error *unmet = &comparison->unmet;
    if (!unmet->status && !gate_check(comparison->settings->requirements, tally, metrics, unmet))
        error_prefix(unmet, "%s: ", SHOWN_STRING(comparison->paths[number]));
    return true;
}

static bool score_file(Comparison *comparison, size_t number, const Pick *pick, Error *error)
{
    Tally tally;
    bool ok = tally_run(&tally, &comparison->tables[number], &comparison->share,
                        comparison->pairing.is_shared, error) &&
              score_tally(comparison, number, &tally, pick, error);
    tally_free(&tally);
    return ok;
}

static void comparison_free(Comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        paired_rows_free(&comparison->rows[i]);
        metrics_free(&comparison->metrics[i]);
    }
    for (size_t i = 0; i < comparison->opened; i++)
        table_close(&comparison->tables[i]);
    free(comparison->tables);
    free(comparison->rows);
    free(comparison->metrics);
    free(comparison->pairing.is_shared);
}

bool compare_files(Strings paths, const Settings *settings, const Pick *pick, Output *output,
                   Error *error)
{
    if (!paths.count)
        return fail_usage(error, "--compare needs the files named, as in --compare a.csv b.csv");
    Comparison comparison = {settings,
                             settings->score,
                             paths.items,
                             NEW(Table, paths.count),
                             NEW(PairedRows, paths.count),
                             NEW(Metrics, paths.count)};
    // Each file keeps its text and its paired rows, and one at a time is ranked.
    comparison.share.memory = spool_budget(settings->score.memory) / (2 * paths.count + 1) + 1;
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = read_next_file(&comparison, (Strings){paths.items + i, 1}, error);
    ok = ok && pair_files(&comparison, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = score_file(&comparison, i, pick, error);
    ok = ok && report_scores(comparison.metrics, paths, settings, output, error);
    if (ok && comparison.unmet.status) {
        *error = comparison.unmet;
        ok = false;
    }
    comparison_free(&comparison);
    return ok;
}
