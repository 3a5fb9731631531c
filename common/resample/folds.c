#include "resample/folds.h"

#include "base/memory.h"
#include "resample/dealer.h"

// A chunk of `dealt` is a uint32_t fold for each row; or, where counts are split, the shares.

enum { LISTS, SPLIT_ROWS, KEPT_ROWS }; // what a visit's filter memory holds

void folds_init(Folds *folds, size_t count, const RowLayout *layout, size_t memory)
{
    *folds = (Folds){.count = count, .layout = layout};
    spool_init(&folds->dealt, larger(memory / 2, 1));
    spool_init(&folds->places, larger(memory / 2, 1));
}

void folds_free(Folds *folds)
{
    spool_free(&folds->dealt);
    spool_free(&folds->places);
}

// A stratum is a class, or else all the rows. They are numbered as they first appear.
typedef struct {
    size_t rows;
    double count;
} Stratum;

typedef struct {
    Folds *folds;
    bool stratified, counts_are_whole;
    Stratum *strata;
    size_t stratum_count;
    size_t *number_of, label_count; // for each label, its stratum's number plus 1; or 0
    Dealer *dealers;                // one for each stratum

    Buffer chunk;
    uint32_t row;     // that is being shared out
    size_t first;     // of its shares in the chunk
    size_t *share_of; // for each fold, where its latest share is
} Dealing;

static size_t stratum_of(Dealing *dealing, const RosterEntry *entry)
{
    size_t label = dealing->stratified ? (size_t)entry->label : 0;
    while (dealing->label_count <= label)
        APPEND(dealing->number_of, dealing->label_count, 0);
    if (!dealing->number_of[label]) {
        APPEND(dealing->strata, dealing->stratum_count, (Stratum){0});
        dealing->number_of[label] = dealing->stratum_count;
    }
    return dealing->number_of[label] - 1;
}

static void count_strata(Dealing *dealing, RosterChunk chunk)
{
    for (const RosterEntry *entry = chunk.entries; entry < chunk.entries + chunk.count; entry++) {
        if (!entry->is_dealt)
            continue;
        size_t number = stratum_of(dealing, entry);
        dealing->strata[number].rows++;
        if (!dealing->folds->layout->counted)
            continue;
        dealing->strata[number].count += entry->count;
        if (entry->count != floor(entry->count))
            dealing->counts_are_whole = false;
    }
}

static void put_share(Buffer *chunk, RowShare share)
{
    buffer_put(chunk, (Text){(const char *)&share, sizeof share});
}

static void add_share(void *context, uint32_t fold, size_t items)
{
    Dealing *dealing = context;
    RowShare *shares = (RowShare *)dealing->chunk.bytes;
    size_t count = dealing->chunk.length / sizeof(RowShare), latest = dealing->share_of[fold];
    if (latest >= dealing->first && latest < count && shares[latest].fold == fold) {
        shares[latest].count += (double)items;
        return;
    }
    dealing->share_of[fold] = count;
    put_share(&dealing->chunk, (RowShare){dealing->row, fold, (double)items});
}

static void share_out_chunk(Dealing *dealing, RosterChunk chunk)
{
    for (uint32_t row = 0; row < chunk.count; row++) {
        const RosterEntry *entry = &chunk.entries[row];
        dealing->row = row;
        dealing->first = dealing->chunk.length / sizeof(RowShare);
        if (entry->is_dealt)
            dealer_deal_many(&dealing->dealers[stratum_of(dealing, entry)], (size_t)entry->count,
                             add_share, dealing);
        else
            put_share(&dealing->chunk, (RowShare){row, NO_FOLD, entry->count});
    }
}

static bool deal_chunk(Dealing *dealing, RosterChunk chunk, Error *error)
{
    dealing->chunk.length = 0;
    uint32_t *fold = (uint32_t *)buffer_reserve(&dealing->chunk, chunk.count * sizeof *fold);
    if (dealing->folds->splits_counts) {
        share_out_chunk(dealing, chunk);
    } else {
        for (size_t row = 0; row < chunk.count; row++) {
            const RosterEntry *entry = &chunk.entries[row];
            fold[row] = entry->is_dealt ? dealer_next(&dealing->dealers[stratum_of(dealing, entry)])
                                        : NO_FOLD;
        }
        dealing->chunk.length = chunk.count * sizeof *fold;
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

bool folds_deal_rows(Folds *folds, const Spool *roster, const FoldSettings *settings, size_t *units,
                     Error *error)
{
    Dealing dealing = {.folds = folds,
                       .stratified = layout_has_labels(folds->layout) && !settings->contiguous,
                       .counts_are_whole = true,
                       .strata = NEW(Stratum, 1),
                       .number_of = NEW(size_t, 1)};
    Buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < roster->count; i++) {
        RosterChunk chunk = roster_chunk(roster, i, &scratch, error);
        ok = chunk.entries != NULL;
        count_strata(&dealing, chunk);
    }
    *units = make_dealers(&dealing, settings);
    if (*units >= folds->count)
        dealing.share_of = NEW(size_t, folds->count);
    for (size_t i = 0; ok && dealing.share_of && i < roster->count; i++) {
        RosterChunk chunk = roster_chunk(roster, i, &scratch, error);
        ok = chunk.entries && deal_chunk(&dealing, chunk, error);
    }
    free(dealing.strata);
    free(dealing.number_of);
    free(dealing.dealers);
    free(dealing.share_of);
    buffer_free(&dealing.chunk);
    buffer_free(&scratch);
    return ok;
}

// Folds with groups or times never split their counts, so an outer chunk has a fold for each row.
static void assign_chunk(const Folds *folds, RosterChunk chunk, const uint32_t *fold_of,
                         const HeldOut *outer, const uint32_t *outer_fold, uint32_t *fold)
{
    for (size_t row = 0; row < chunk.count; row++) {
        int32_t code = folds->forward ? chunk.entries[row].label : chunk.entries[row].group;
        fold[row] = code < 0 ? NO_FOLD : fold_of[code];
        if (outer && !is_training_fold(outer, outer_fold[row]))
            fold[row] = HIDDEN_FOLD;
    }
}

bool folds_assign(Folds *folds, const Spool *roster, const uint32_t *fold_of, const HeldOut *outer,
                  Error *error)
{
    Buffer entries = {0}, outer_memory = {0}, memory = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < roster->count; i++) {
        RosterChunk chunk = roster_chunk(roster, i, &entries, error);
        const uint32_t *outer_fold =
            outer ? spool_get(&outer->folds->dealt, i, &outer_memory, error) : NULL;
        uint32_t *fold = scratch_aligned(&memory, chunk.count * sizeof *fold);
        ok = chunk.entries && (!outer || outer_fold);
        if (ok)
            assign_chunk(folds, chunk, fold_of, outer, outer_fold, fold);
        ok = ok && spool_add(&folds->dealt, fold, chunk.count * sizeof *fold, error);
    }
    buffer_free(&entries);
    buffer_free(&outer_memory);
    buffer_free(&memory);
    return ok;
}

RowShares folds_shares(const Folds *folds, size_t chunk, Buffer *memory, Error *error)
{
    size_t size = folds->dealt.chunks[chunk].size;
    if (folds->splits_counts) {
        const RowShare *shares = spool_get(&folds->dealt, chunk, memory, error);
        return (RowShares){shares, shares ? size / sizeof *shares : 0};
    }
    Buffer loaded = {0};
    const uint32_t *fold = spool_get(&folds->dealt, chunk, &loaded, error);
    size_t count = fold ? size / sizeof *fold : 0;
    RowShare *shares = scratch_aligned(memory, count * sizeof *shares);
    for (uint32_t row = 0; row < count; row++)
        shares[row] = (RowShare){row, fold[row]};
    buffer_free(&loaded);
    return (RowShares){fold ? shares : NULL, count};
}

static bool keep_fitted_shares(Folds *fitted, RosterChunk chunk, RowShares shares, Buffer *dealt,
                               Buffer *memory, Error *error)
{
    uint32_t *places = scratch_aligned(memory, 2 * shares.count * sizeof *places);
    uint32_t *folds = places + shares.count, fitted_rows = 0;
    size_t count = 0;
    dealt->length = 0;
    buffer_reserve(dealt, 0);
    for (uint32_t place = 0; place < shares.count; place++) {
        RowShare share = shares.items[place];
        if (!chunk.entries[share.row].is_fitted)
            continue;
        if (!place || shares.items[place - 1].row != share.row)
            fitted_rows++;
        if (fitted->splits_counts)
            put_share(dealt, (RowShare){fitted_rows - 1, share.fold, share.count});
        folds[count] = share.fold;
        places[count++] = place;
    }
    if (!fitted->splits_counts)
        buffer_put(dealt, (Text){(const char *)folds, count * sizeof *folds});
    return spool_add(&fitted->dealt, dealt->bytes, dealt->length, error) &&
           spool_add(&fitted->places, places, count * sizeof *places, error);
}

bool folds_of_fitted_rows(Folds *fitted, const Folds *all, const Spool *roster, Error *error)
{
    folds_init(fitted, all->count, all->layout, 2 * all->dealt.budget);
    fitted->forward = all->forward;
    fitted->splits_counts = all->splits_counts;
    Buffer memory[4] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < roster->count; i++) {
        RosterChunk chunk = roster_chunk(roster, i, &memory[0], error);
        RowShares shares = folds_shares(all, i, &memory[1], error);
        ok = chunk.entries && shares.items &&
             keep_fitted_shares(fitted, chunk, shares, &memory[2], &memory[3], error);
    }
    for (size_t i = 0; i < COUNT_OF(memory); i++)
        buffer_free(&memory[i]);
    return ok;
}

static DealtRows split_rows(const Folds *folds, Visit *visit, const RowShare *shares, size_t count)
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
    return (DealtRows){rows, fold};
}

DealtRows folds_deal(const Folds *folds, Visit *visit)
{
    const Rows *rows = &visit->rows;
    Buffer *lists = &visit->filter_memory[LISTS];
    const void *dealt = spool_get(&folds->dealt, visit->chunk,
                                  folds->splits_counts ? &visit->scratch : lists, &visit->error);
    if (!dealt) {
        visit->failed = true;
        return (DealtRows){0};
    }
    if (folds->splits_counts)
        return split_rows(folds, visit, dealt,
                          folds->dealt.chunks[visit->chunk].size / sizeof(RowShare));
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
        count += dealt.fold[row] != NO_FOLD && is_training_fold(held_out, dealt.fold[row]) ? 1 : 0;
    }
    if (count < dealt.rows.count)
        visit->rows = rows_select(held_out->folds->layout, &dealt.rows, kept, count,
                                  &visit->filter_memory[KEPT_ROWS]);
}

RowFilter folds_filter(const HeldOut *held_out)
{
    return (RowFilter){hide_fold, held_out};
}
