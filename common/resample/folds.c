#include "resample/folds.h"

#include "base/memory.h"
#include "resample/dealer.h"

// A chunk of `dealt` is a fold for each row; or, where counts are split, these in order of row.
typedef struct {
    uint32_t row, fold;
    double count;
} Share;

enum { LISTS, SPLIT_ROWS, KEPT_ROWS }; // what a visit's filter memory holds

void folds_of_groups(Folds *folds, const RowLayout *layout, const FoldSettings *settings,
                     const size_t *order, size_t groups, size_t codes)
{
    *folds = (Folds){.count = settings->count, .layout = layout, .of_group = NEW(uint32_t, codes)};
    Dealer dealer = {.settings = *settings, .total = groups};
    for (size_t i = 0; i < groups; i++)
        folds->of_group[order[i]] = settings->count == groups ? (uint32_t)i : dealer_next(&dealer);
}

// A stratum is a class, or else all the rows.
typedef struct {
    size_t rows;
    double count;
} Stratum;

typedef struct {
    Folds *folds;
    bool stratified, counts_are_whole;
    Stratum *strata;
    size_t stratum_count;
    Dealer *dealers; // one for each

    Buffer chunk;
    uint32_t row;     // that is being shared out
    size_t first;     // of its shares in the chunk
    size_t *share_of; // for each fold, where its latest share is
} Dealing;

static size_t stratum_of(const Dealing *dealing, const Rows *rows, size_t row)
{
    return dealing->stratified ? (size_t)(int)rows->target[row] : 0;
}

// Dealing is in order, so there is nothing to do in parallel.
static void do_nothing(void *context, void *state)
{
    (void)context;
    (void)state;
}

static bool visit_in_order(const Dataset *dataset, Dealing *dealing,
                           bool (*step)(void *, void *, Error *), Error *error)
{
    Visitor visitor = {dealing, sizeof(Visit), do_nothing, step, .sees_empty = true};
    bool ok = dataset_visit(dataset, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}

static bool count_strata(void *context, void *state, Error *error)
{
    (void)error;
    Dealing *dealing = context;
    const Rows *rows = &((Visit *)state)->rows;
    if (!dealing->stratified && !dealing->folds->layout->counted) {
        dealing->strata[0].rows += rows->count;
        return true;
    }
    for (size_t row = 0; row < rows->count; row++) {
        size_t number = stratum_of(dealing, rows, row);
        while (dealing->stratum_count <= number)
            APPEND(dealing->strata, dealing->stratum_count, (Stratum){0});
        dealing->strata[number].rows++;
        dealing->strata[number].count += rows->frequency[row];
        if (dealing->folds->layout->counted && rows->frequency[row] != floor(rows->frequency[row]))
            dealing->counts_are_whole = false;
    }
    return true;
}

static void add_share(void *context, uint32_t fold, size_t items)
{
    Dealing *dealing = context;
    Share *shares = (Share *)dealing->chunk.bytes;
    size_t count = dealing->chunk.length / sizeof(Share), latest = dealing->share_of[fold];
    if (latest >= dealing->first && latest < count && shares[latest].fold == fold) {
        shares[latest].count += (double)items;
        return;
    }
    dealing->share_of[fold] = count;
    Share share = {dealing->row, fold, (double)items};
    buffer_put(&dealing->chunk, (Text){(const char *)&share, sizeof share});
}

static bool deal_chunk(void *context, void *state, Error *error)
{
    Dealing *dealing = context;
    const Rows *rows = &((Visit *)state)->rows;
    dealing->chunk.length = 0;
    uint32_t *fold = (uint32_t *)buffer_reserve(&dealing->chunk, rows->count * sizeof *fold);
    if (dealing->folds->splits_counts) {
        for (uint32_t row = 0; row < rows->count; row++) {
            dealing->row = row;
            dealing->first = dealing->chunk.length / sizeof(Share);
            dealer_deal_many(&dealing->dealers[stratum_of(dealing, rows, row)],
                             (size_t)rows->frequency[row], add_share, dealing);
        }
    } else {
        for (size_t row = 0; row < rows->count; row++)
            fold[row] = dealer_next(&dealing->dealers[stratum_of(dealing, rows, row)]);
        dealing->chunk.length = rows->count * sizeof *fold;
    }
    return spool_add(&dealing->folds->dealt, dealing->chunk.bytes, dealing->chunk.length, error);
}

// Each stratum's extra items go to the folds after the last one's, so that sizes stay even.
// Returns how many items there are in all.
static size_t make_dealers(Dealing *dealing, const FoldSettings *settings)
{
    const double most_counted = 0x1p53; // past this, doubles lose count
    Folds *folds = dealing->folds;
    folds->splits_counts = folds->layout->counted && dealing->counts_are_whole;
    for (size_t i = 0; i < dealing->stratum_count; i++)
        if (dealing->strata[i].count > most_counted)
            folds->splits_counts = false;

    dealing->dealers = NEW(Dealer, dealing->stratum_count);
    size_t items = 0;
    for (size_t i = 0; i < dealing->stratum_count; i++) {
        size_t total =
            folds->splits_counts ? (size_t)dealing->strata[i].count : dealing->strata[i].rows;
        dealing->dealers[i] =
            (Dealer){*settings, total, .stream = i, .rotation = items % settings->count};
        items += total;
    }
    return items;
}

bool folds_of_rows(Folds *folds, const Dataset *dataset, const FoldSettings *settings,
                   size_t memory, size_t *units, Error *error)
{
    const RowLayout *layout = dataset->layout;
    *folds = (Folds){.count = settings->count, .layout = layout};
    spool_init(&folds->dealt, memory);
    Dealing dealing = {.folds = folds,
                       .stratified = layout_has_labels(layout) && !settings->contiguous,
                       .counts_are_whole = true};
    APPEND(dealing.strata, dealing.stratum_count, (Stratum){0});
    bool ok = visit_in_order(dataset, &dealing, count_strata, error);
    *units = make_dealers(&dealing, settings);
    if (ok && *units >= folds->count) {
        dealing.share_of = NEW(size_t, folds->count);
        ok = visit_in_order(dataset, &dealing, deal_chunk, error);
    }
    free(dealing.strata);
    free(dealing.dealers);
    free(dealing.share_of);
    buffer_free(&dealing.chunk);
    return ok;
}

void folds_free(Folds *folds)
{
    free(folds->of_group);
    spool_free(&folds->dealt);
}

static DealtRows split_rows(const Folds *folds, Visit *visit, const Share *shares, size_t count)
{
    uint32_t *fold = scratch_aligned(&visit->filter_memory[LISTS], 2 * count * sizeof *fold);
    uint32_t *source = fold + count;
    for (size_t i = 0; i < count; i++) {
        fold[i] = shares[i].fold;
        source[i] = shares[i].row;
    }
    Rows rows =
        rows_select(folds->layout, &visit->rows, source, count, &visit->filter_memory[SPLIT_ROWS]);
    for (size_t i = 0; i < count; i++) {
        rows.weight[i] = rows.weight[i] / rows.frequency[i] * shares[i].count;
        rows.frequency[i] = shares[i].count;
    }
    return (DealtRows){rows, fold, source};
}

DealtRows folds_deal(const Folds *folds, Visit *visit)
{
    const Rows *rows = &visit->rows;
    Buffer *lists = &visit->filter_memory[LISTS];
    if (folds->of_group) {
        uint32_t *fold = scratch_aligned(lists, rows->count * sizeof *fold);
        for (size_t row = 0; row < rows->count; row++)
            fold[row] = folds->of_group[rows->group[row]];
        return (DealtRows){*rows, fold};
    }
    const void *dealt = spool_get(&folds->dealt, visit->chunk,
                                  folds->splits_counts ? &visit->scratch : lists, &visit->error);
    if (!dealt) {
        visit->failed = true;
        return (DealtRows){0};
    }
    if (folds->splits_counts)
        return split_rows(folds, visit, dealt,
                          folds->dealt.chunks[visit->chunk].size / sizeof(Share));
    return (DealtRows){*rows, dealt};
}

static void hide_fold(const void *context, Visit *visit)
{
    const HeldOut *held_out = context;
    DealtRows dealt = folds_deal(held_out->folds, visit);
    uint32_t *kept = scratch_aligned(&visit->scratch, dealt.rows.count * sizeof *kept);
    size_t count = 0;
    for (uint32_t row = 0; row < dealt.rows.count; row++) {
        // Written whether kept or not: a branch on a random fold would be mispredicted.
        kept[count] = row;
        count += dealt.fold[row] == held_out->fold ? 0 : 1;
    }
    if (count < dealt.rows.count)
        visit->rows = rows_select(held_out->folds->layout, &dealt.rows, kept, count,
                                  &visit->filter_memory[KEPT_ROWS]);
}

RowFilter folds_filter(const HeldOut *held_out)
{
    return (RowFilter){hide_fold, held_out};
}
