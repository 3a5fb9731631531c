#include "train/folding.h"

#include "base/memory.h"
#include "resample/dealer.h"
#include "train/times.h"

enum { DEFAULT_FOLDS = 5 };

// What is to be dealt.
typedef struct {
    const Training *training;
    const FitSettings *settings;
    const Spool *roster;
    const Names *groups; // NULL if the rows are dealt one by one
    bool chooses;        // a penalty
    bool is_nested;      // within a cross-validation, so that fewer folds than were asked will do
} Deck;

// The folds may take a sixteenth as much memory again as the rows.
static size_t fold_memory(const FitSettings *settings)
{
    return larger(spool_budget(settings->memory) / 16, 1);
}

static bool check_enough(const Deck *deck, size_t folds, size_t units, const char *noun,
                         Error *error)
{
    if (units >= folds)
        return true;
    const char *verb = units == 1 ? "is" : "are";
    if (deck->is_nested)
        return fail(error,
                    "choosing a penalty needs %zu %s, and there %s %zu\nGive it a number, not cv.",
                    folds, noun, verb, units);
    return fail(error, "%zu folds need as many %s, and there %s %zu\nAsk for fewer with --folds.",
                folds, noun, verb, units);
}

double folding_fold_size(const Training *training)
{
    enum { MODEL_BYTES_A_COLUMN = 72 }; // its coefficient, estimate, error, status and alias test
    const RowLayout *layout = &training->design.layout;
    size_t cells = layout->absorbs   ? 0
                   : layout->is_wide ? 3 * layout->columns
                                     : triangle_start(layout->columns);
    // The sums are made twice over by each thread, and a model may have a root of its covariance.
    return (double)(layout->columns * MODEL_BYTES_A_COLUMN + sizeof(Model) + sizeof(Sums)) +
           2 * (double)cells * sizeof(DoubleDouble);
}

// A choice holds, for each fold, its sums, the others', and two matrices of all the coefficients.
static bool check_memory(const Deck *deck, size_t folds, Error *error)
{
    const Design *design = &deck->training->design;
    double size = (double)(design->layout.columns *
                           equations_for(design->classes.count, &deck->settings->method));
    double side = design->layout.is_wide ? fmin((double)deck->training->rows, size) : size;
    double fold_size = folding_fold_size(deck->training) + 2 * side * side * sizeof(double);
    if (!deck->chooses || (double)folds * fold_size <= (double)spool_budget(0))
        return true;
    return fail(error, "the sums of %zu folds would not fit in memory\nAsk for fewer with --folds.",
                folds);
}

// Lists the groups, or the labels, that have a row which is dealt, as they first appear. With
// `only_fitted` the row must be complete. With `outer` it must be a training row there.
typedef struct {
    bool by_label, only_fitted;
    const HeldOut *outer;
    size_t *codes, count;
} Attendance;

static bool take_attendance(Attendance *found, const Spool *roster, size_t code_count, Error *error)
{
    bool *is_listed = NEW(bool, code_count), ok = true;
    Buffer entries = {0}, memory = {0};
    for (size_t i = 0; ok && i < roster->count; i++) {
        RosterChunk chunk = roster_chunk(roster, i, &entries, error);
        RowShares shares =
            found->outer ? folds_shares(found->outer->folds, i, &memory, error) : (RowShares){0};
        ok = chunk.entries && (!found->outer || shares.items);
        for (size_t row = 0; ok && row < chunk.count; row++) {
            const RosterEntry *entry = &chunk.entries[row];
            int32_t code = found->by_label ? entry->label : entry->group;
            if (code == NO_LEVEL || is_listed[code] ||
                !(found->only_fitted ? entry->is_fitted : entry->is_dealt) ||
                (found->outer && !is_training_fold(found->outer, shares.items[row].fold)))
                continue;
            is_listed[code] = true;
            APPEND(found->codes, found->count, (size_t)code);
        }
    }
    buffer_free(&entries);
    buffer_free(&memory);
    free(is_listed);
    return ok;
}

// A list with NO_FOLD for each code. The caller frees it.
static uint32_t *no_folds(size_t codes)
{
    uint32_t *fold_of = NEW(uint32_t, codes);
    for (size_t code = 0; code < codes; code++)
        fold_of[code] = NO_FOLD;
    return fold_of;
}

// Random folds take the groups in sort order, so that they do not depend on the order of the rows.
static void sort_groups(Attendance *found, const Names *groups)
{
    Names present = {0};
    for (size_t i = 0; i < found->count; i++)
        names_add(&present, names_text(groups, found->codes[i]));
    size_t *sorted = levels_sorted(&present);
    for (size_t i = 0; i < found->count; i++)
        sorted[i] = found->codes[sorted[i]];
    free(found->codes);
    found->codes = sorted;
    names_free(&present);
}

static bool deal_listed_groups(Folds *folds, const Deck *deck, Attendance *found, Error *error)
{
    FoldSettings asked = deck->settings->folds;
    size_t groups = found->count;
    if (!asked.count || (deck->is_nested && asked.count > groups))
        asked.count = larger(groups, 2);
    if (!check_enough(deck, asked.count, groups, "groups", error) ||
        !check_memory(deck, asked.count, error))
        return false;
    if (asked.seed && asked.count == groups && !deck->is_nested)
        context_note(deck->training->context,
                     "--seed has no effect where each group is a fold of its own");
    if (!asked.contiguous)
        sort_groups(found, deck->groups);
    uint32_t *fold_of = no_folds(deck->groups->count);
    Dealer dealer = {.settings = asked, .total = groups};
    for (size_t i = 0; i < groups; i++)
        fold_of[found->codes[i]] = asked.count == groups ? (uint32_t)i : dealer_next(&dealer);
    folds->count = asked.count;
    bool ok = folds_assign(folds, deck->roster, fold_of, NULL, error);
    free(fold_of);
    return ok;
}

static bool deal_rows(Folds *folds, const Deck *deck, Error *error)
{
    FoldSettings asked = deck->settings->folds;
    folds->count = asked.count = asked.count ? asked.count : DEFAULT_FOLDS;
    size_t rows;
    if (!check_memory(deck, asked.count, error) ||
        !folds_deal_rows(folds, deck->roster, &asked, &rows, error))
        return false;
    if (deck->is_nested && rows < asked.count && rows >= 2) {
        folds->count = asked.count = rows; // as when each row is a fold
        return folds_deal_rows(folds, deck->roster, &asked, &rows, error);
    }
    return check_enough(deck, asked.count, rows,
                        deck->chooses ? "complete rows" : "rows with a target", error);
}

static bool deal(Folds *folds, const Deck *deck, Error *error)
{
    if (!deck->groups)
        return deal_rows(folds, deck, error);
    Attendance found = {0};
    bool ok = take_attendance(&found, deck->roster, deck->groups->count, error) &&
              deal_listed_groups(folds, deck, &found, error);
    free(found.codes);
    return ok;
}

// A roster of stored rows, which are all complete.
typedef struct {
    const RowLayout *layout;
    Spool roster;
} RosterJob;

static void list_entries(void *context, void *state)
{
    const RowLayout *layout = ((RosterJob *)context)->layout;
    Visit *visit = state;
    const Rows *rows = &visit->rows;
    RosterEntry *entries = scratch_aligned(&visit->scratch, rows->count * sizeof *entries);
    for (size_t row = 0; row < rows->count; row++)
        entries[row] = (RosterEntry){
            rows->frequency[row], rows->group ? rows->group[row] : NO_LEVEL,
            layout_has_labels(layout) ? (int)rows->target[row] : NO_LEVEL, true, true};
}

static bool keep_entries(void *context, void *state, Error *error)
{
    Visit *visit = state;
    size_t size = visit->rows.count * sizeof(RosterEntry);
    // Asked for no more than it has, the scratch stays as it is.
    return spool_add(&((RosterJob *)context)->roster, scratch_aligned(&visit->scratch, size), size,
                     error);
}

bool folding_make(Folds *folds, const Training *training, const FitSettings *settings,
                  const Dataset *outer, Error *error)
{
    const Design *design = &training->design;
    folds_init(folds, 0, &design->layout, fold_memory(settings));
    Dataset data = outer ? *outer : training_dataset(training);
    RosterJob job = {&design->layout};
    spool_init(&job.roster, fold_memory(settings));
    Visitor visitor = {&job, sizeof(Visit), list_entries, keep_entries, .sees_empty = true};
    Deck deck = {training,        settings,
                 &job.roster,     design->layout.grouped ? &design->groups : NULL,
                 .chooses = true, .is_nested = outer != NULL};
    bool ok = dataset_visit(&data, 1, &visitor, error) && deal(folds, &deck, error);
    visitor_free(&visitor);
    spool_free(&job.roster);
    return ok;
}

// The times that have a target are cut into runs. Any other time joins the run before it.
static bool deal_ranked_times(Folds *folds, const Deck *deck, const Attendance *found,
                              const size_t *rank_of, Error *error)
{
    size_t labels = deck->training->enrolment.labels.count, times = 0;
    bool *is_dealt = NEW(bool, labels); // by rank
    for (size_t i = 0; i < found->count; i++) {
        times += is_dealt[rank_of[found->codes[i]]] ? 0 : 1;
        is_dealt[rank_of[found->codes[i]]] = true;
    }
    size_t asked = deck->settings->folds.count;
    folds->count = (asked ? asked : DEFAULT_FOLDS) + 1;
    bool ok = times >= folds->count ||
              fail(error,
                   "%zu folds with --forward need %zu different values, and there %s %zu\n"
                   "Ask for fewer with --folds.",
                   folds->count - 1, folds->count, times == 1 ? "is" : "are", times);
    uint32_t *fold_of_rank = NEW(uint32_t, labels), *fold_of = NEW(uint32_t, labels), fold = 0;
    Dealer dealer = {.settings = {folds->count, .contiguous = true}, .total = times};
    for (size_t rank = 0; ok && rank < labels; rank++)
        fold_of_rank[rank] = fold = is_dealt[rank] ? dealer_next(&dealer) : fold;
    for (size_t label = 0; label < labels; label++)
        fold_of[label] = fold_of_rank[rank_of[label]];
    ok = ok && folds_assign(folds, deck->roster, fold_of, NULL, error);
    free(is_dealt);
    free(fold_of_rank);
    free(fold_of);
    return ok;
}

static bool deal_times(Folds *folds, const Deck *deck, Error *error)
{
    const Enrolment *enrolment = &deck->training->enrolment;
    const Design *design = &deck->training->design;
    size_t *rank_of = NEW(size_t, enrolment->labels.count);
    Attendance found = {.by_label = true};
    folds->forward = true;
    bool ok = rank_times(&enrolment->labels, &design->recipe, rank_of, error) &&
              take_attendance(&found, deck->roster, enrolment->labels.count, error) &&
              deal_ranked_times(folds, deck, &found, rank_of, error);
    free(found.codes);
    free(rank_of);
    return ok;
}

bool folding_of_roster(Folds *folds, const Training *training, const FitSettings *settings,
                       Error *error)
{
    const Enrolment *enrolment = &training->enrolment;
    folds_init(folds, 0, &training->design.layout, fold_memory(settings));
    Deck deck = {training, settings, &enrolment->roster,
                 training->design.group ? &enrolment->groups : NULL};
    return enrolment->is_forward ? deal_times(folds, &deck, error) : deal(folds, &deck, error);
}

bool folding_by_labels(Folds *folds, const Training *training, const FitSettings *settings,
                       const HeldOut *outer, Error *error)
{
    const Enrolment *enrolment = &training->enrolment;
    const Names *groups = &enrolment->groups;
    Attendance found = {.only_fitted = true, .outer = outer};
    bool ok = take_attendance(&found, &enrolment->roster, groups->count, error);
    folds_init(folds, smaller(found.count, MOST_GROUP_FOLDS), &training->design.layout,
               fold_memory(settings));
    uint32_t *fold_of = no_folds(groups->count);
    for (size_t code = 0; found.count > MOST_GROUP_FOLDS && code < groups->count; code++)
        fold_of[code] = fold_of_label(groups, code);
    for (size_t i = 0; found.count <= MOST_GROUP_FOLDS && i < found.count; i++)
        fold_of[found.codes[i]] = (uint32_t)i;
    ok = ok && folds_assign(folds, &enrolment->roster, fold_of, outer, error);
    free(found.codes);
    free(fold_of);
    return ok;
}

bool folding_is_affordable(const Training *training, const FitSettings *settings, bool validates,
                           Error *error)
{
    enum {
        FEW_GROUPS = 100, // so many are left out one at a time, whatever it takes
        PASSES_TO_FIT = 4,
        PASSES_TO_ABSORB = 20, // or what takes as long
        PASSES_TO_LEARN = 10,
        PASSES_TO_CHOOSE = 100,
        ROWS_LIKE_A_PATH = 10000, // a linear path takes as long as a pass over these
    };
    const double most_rows_visited = 4e8; // some seconds for a few columns, and minutes for many

    size_t groups = training->design.groups.count;
    if (!training->design.layout.grouped || settings->folds.count ||
        training->enrolment.is_forward || groups <= FEW_GROUPS)
        return true;
    bool chooses = settings->method.chosen != CHOSEN_NONE, nested = chooses && validates;
    // An interval needs each fold's error on the other groups.
    if (validates && !settings->method.without_errors &&
        layout_sums_target(&training->design.layout))
        nested = true;
    double rows = (double)training->rows, folds = (double)groups, visited = 0;
    if (training->design.layout.absorbs) {
        visited = folds * rows * PASSES_TO_ABSORB;
    } else if (!layout_sums_target(&training->design.layout)) {
        visited = folds * rows * (chooses ? PASSES_TO_CHOOSE : PASSES_TO_FIT);
        if (nested)
            visited *= folds;
    } else if (nested) {
        visited = folds * (rows + folds * ROWS_LIKE_A_PATH);
    }
    if (validates && design_learns(&training->design))
        visited += folds * rows * PASSES_TO_LEARN;
    if (visited <= most_rows_visited)
        return true;
    return fail(
        error,
        "leaving out each of %zu groups in turn would take too many fits of %zu rows\n"
        "Say --folds 10, which keeps the groups whole; or --folds %zu to wait for them all.",
        groups, training->rows, groups);
}
