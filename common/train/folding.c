#include "train/folding.h"

#include "base/memory.h"
#include "term/levels.h"

enum { DEFAULT_FOLDS = 5 };

static bool check_enough(size_t folds, size_t units, const char *noun, const HeldOut *outer,
                         Error *error)
{
    if (units >= folds)
        return true;
    const char *verb = units == 1 ? "is" : "are";
    if (outer)
        return fail(error,
                    "choosing a penalty needs %zu %s, and there %s %zu\nGive it a number, not cv.",
                    folds, noun, verb, units);
    return fail(error, "%zu folds need as many %s, and there %s %zu\nAsk for fewer with --folds.",
                folds, noun, verb, units);
}

// A choice holds, for each fold, its sums, the others', and two matrices of all the coefficients.
static bool check_memory(const Training *training, const Method *method, size_t folds, Error *error)
{
    enum { MODEL_BYTES_A_COLUMN = 72 }; // its coefficient, estimate, error, status and alias test
    size_t columns = training->design.layout.columns;
    double fold_size = (double)(columns * MODEL_BYTES_A_COLUMN + sizeof(Model));
    if (!training->design.layout.absorbs)
        fold_size += (double)(triangle_start(columns) * sizeof(DoubleDouble));
    if (method->chosen != CHOSEN_NONE) {
        double size = (double)(columns * equations_for(training->design.classes.count, method));
        fold_size = 2 * fold_size + 2 * size * size * sizeof(double);
    }
    if ((double)folds * fold_size <= (double)spool_budget(0))
        return true;
    return fail(error, "the sums of %zu folds would not fit in memory\nAsk for fewer with --folds.",
                folds);
}

// Random folds take the groups in sort order, so that they do not depend on the order of the rows.
// The caller frees the list.
static size_t *list_groups(const Names *groups, bool contiguous, const HeldOut *outer,
                           size_t *count)
{
    size_t *order = levels_sorted(groups);
    *count = 0;
    for (size_t i = 0; i < groups->count; i++) {
        size_t code = contiguous ? i : order[i];
        if (!outer || outer->folds->of_group[code] != outer->fold)
            order[(*count)++] = code;
    }
    return order;
}

static bool deal_groups(Folds *folds, const Training *training, const FitSettings *settings,
                        const HeldOut *outer, Error *error)
{
    const Design *design = &training->design;
    FoldSettings asked = settings->folds;
    size_t groups;
    size_t *order = list_groups(&design->groups, asked.contiguous, outer, &groups);
    if (!asked.count || (outer && asked.count > groups))
        asked.count = larger(groups, 2);
    bool ok = check_enough(asked.count, groups, "groups", outer, error) &&
              check_memory(training, &settings->method, asked.count, error);
    if (ok && asked.seed && asked.count == groups && !outer)
        context_note(training->context,
                     "--seed has no effect where each group is a fold of its own");
    if (ok)
        folds_of_groups(folds, &design->layout, &asked, order, groups, design->groups.count);
    free(order);
    return ok;
}

static bool deal_rows(Folds *folds, const Training *training, const FitSettings *settings,
                      const HeldOut *outer, Error *error)
{
    FoldSettings asked = settings->folds;
    if (!asked.count)
        asked.count = DEFAULT_FOLDS;
    if (!check_memory(training, &settings->method, asked.count, error))
        return false;
    Dataset data = training_dataset(training);
    if (outer)
        data.filter = folds_filter(outer);
    size_t memory = larger(spool_budget(settings->memory) / 16, 1), rows;
    if (!folds_of_rows(folds, &data, &asked, memory, &rows, error))
        return false;
    if (outer && rows < asked.count && rows >= 2) {
        asked.count = rows; // as when each row is a fold
        folds_free(folds);
        return folds_of_rows(folds, &data, &asked, memory, &rows, error);
    }
    return check_enough(asked.count, rows, "complete rows", outer, error);
}

bool folding_make(Folds *folds, const Training *training, const FitSettings *settings,
                  const HeldOut *outer, Error *error)
{
    *folds = (Folds){0};
    if (training->design.layout.grouped)
        return deal_groups(folds, training, settings, outer, error);
    return deal_rows(folds, training, settings, outer, error);
}

bool folding_is_affordable(const Training *training, const FitSettings *settings, bool nested,
                           Error *error)
{
    enum {
        FEW_GROUPS = 100, // so many are left out one at a time, whatever it takes
        PASSES_TO_FIT = 4,
        PASSES_TO_ABSORB = 20, // or what takes as long
        PASSES_TO_CHOOSE = 100,
        ROWS_LIKE_A_PATH = 10000, // a linear path takes as long as a pass over these
    };
    const double most_rows_visited = 4e8; // some seconds for a few columns, and minutes for many

    size_t groups = training->design.groups.count;
    if (!training->design.layout.grouped || settings->folds.count || groups <= FEW_GROUPS)
        return true;
    bool chooses = settings->method.chosen != CHOSEN_NONE;
    double rows = (double)training->rows, folds = (double)groups, visited = 0;
    if (training->design.layout.absorbs) {
        visited = folds * rows * PASSES_TO_ABSORB;
    } else if (!settings->family->is_least_squares) {
        visited = folds * rows * (chooses ? PASSES_TO_CHOOSE : PASSES_TO_FIT);
        if (nested)
            visited *= folds;
    } else if (nested) {
        visited = folds * (rows + folds * ROWS_LIKE_A_PATH);
    }
    if (visited <= most_rows_visited)
        return true;
    return fail(
        error,
        "leaving out each of %zu groups in turn would take too many fits of %zu rows\n"
        "Say --folds 10, which keeps the groups whole; or --folds %zu to wait for them all.",
        groups, training->rows, groups);
}
