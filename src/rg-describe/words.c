#include "words.h"

#include "base/memory.h"
#include "base/random.h"
#include "distinct.h"
#include "number/date.h"
#include "number/number.h"
#include "shares.h"
#include "sniff/cell.h"
#include "sniff/figure.h"
#include "term/levels.h"
#include "unit/units.h"

enum {
    // What a different word takes besides its bytes: an entry, slots and a count, with room to
    // grow.
    BYTES_A_WORD = 96,
    // Labels are compared by their looks only up to here. Among more, some are bound to be alike.
    MOST_COMPARED = 1000,
    DEEPEST_SHARE = 5,
};

typedef struct {
    uint32_t count, length;
} RecordHead;

bool is_long_number(Text word)
{
    double value;
    return number_read(word, '.', &value) && is_huge(value) && !text_has_any(word, ".eE");
}

void word_record_put(Buffer *records, Text word, size_t count)
{
    RecordHead head = {(uint32_t)count, (uint32_t)word.length};
    char *out = buffer_reserve(records, sizeof head + word.length);
    memcpy(out, &head, sizeof head);
    memcpy(out + sizeof head, word.bytes, word.length);
    records->length += sizeof head + word.length;
}

static Text take_record(Text *records, size_t *count)
{
    RecordHead head;
    memcpy(&head, records->bytes, sizeof head);
    Text word = {records->bytes + sizeof head, head.length};
    *records = text_after(*records, sizeof head + head.length);
    *count = head.count;
    return word;
}

bool word_set_add(WordSet *set, Spool *spool, Text records, Error *error)
{
    size_t count;
    for (Text rest = records; rest.length; set->records++)
        take_record(&rest, &count);
    APPEND(set->chunks, set->chunk_count, spool->count);
    return spool_add(spool, records.bytes, records.length, error);
}

void word_set_free(WordSet *set)
{
    free(set->chunks);
    *set = (WordSet){0};
}

typedef struct {
    Names words;
    size_t *counts;
} WordCounts;

static void count_records(WordCounts *counted, Text records)
{
    while (records.length) {
        size_t count, known = counted->words.count;
        size_t number = names_add(&counted->words, take_record(&records, &count));
        if (number == known)
            APPEND(counted->counts, known, count);
        else
            counted->counts[number] += count;
    }
}

static WordKind word_kind(Text word, bool sets_huge_apart)
{
    double value;
    if (sets_huge_apart && number_read(word, '.', &value) && is_huge(value))
        return is_long_number(word) ? WORD_LONG_NUMBER : WORD_HUGE_NUMBER;
    Figure figure;
    if (date_is_spelt(word))
        return WORD_DATE;
    if (!figure_split(word, &figure) || number_kind(figure.digits) == CELL_WORD)
        return WORD_PLAIN;
    if (figure.bound)
        return WORD_LIMIT;
    if (!figure.unit.length)
        return figure.in_brackets ? WORD_IN_BRACKETS : WORD_NUMBER;
    // 12B is likelier a code.
    bool is_unit = !figure.unit_touches || figure.is_money || unit_is_known(figure.unit);
    return is_unit ? WORD_WITH_UNIT : WORD_PLAIN;
}

static void tally_word(WordFigures *figures, Text word, size_t count)
{
    WordTally *tally = &figures->kinds[word_kind(word, figures->sets_huge_apart)];
    figures->count += count;
    figures->distinct++;
    tally->count += count;
    tally->distinct++;
    if (count < tally->example_count)
        return;
    if (count == tally->example_count && strcmp(word.bytes, tally->example) >= 0)
        return;
    free(tally->example);
    tally->example = text_copy(word);
    tally->example_count = count;
}

static size_t memory_of(const WordCounts *counted)
{
    return counted->words.count * BYTES_A_WORD + 2 * counted->words.pool.length;
}

// Stops early once it holds more than the budget.
static bool count_words(WordCounts *counted, const WordSet *set, const Spool *spool, size_t budget,
                        Error *error)
{
    Buffer loaded = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < set->chunk_count && memory_of(counted) <= budget; i++) {
        Text records = spool_text(spool, set->chunks[i], &loaded, error);
        ok = records.bytes != NULL;
        if (ok)
            count_records(counted, records);
    }
    buffer_free(&loaded);
    return ok;
}

static void word_counts_free(WordCounts *counted)
{
    names_free(&counted->words);
    free(counted->counts);
    *counted = (WordCounts){0};
}

static void find_alike(WordFigures *figures, const Names *words)
{
    size_t first, second;
    if (words->count < 2 || words->count > MOST_COMPARED)
        return;
    if (!levels_look_alike(words, &first, &second))
        return;
    figures->alike[0] = text_copy(names_text(words, first));
    figures->alike[1] = text_copy(names_text(words, second));
}

static void tally_words(WordFigures *figures, const WordCounts *counted)
{
    for (size_t i = 0; i < counted->words.count; i++)
        tally_word(figures, names_text(&counted->words, i), counted->counts[i]);
}

// FNV-1a, from another start at each depth, so that a share is split anew.
static uint64_t hash_at_depth(Text word, size_t depth)
{
    uint64_t hash = scramble(depth + 1);
    for (size_t i = 0; i < word.length; i++)
        hash = (hash ^ (unsigned char)word.bytes[i]) * 0x100000001b3;
    return scramble(hash);
}

static bool deal_records(Shares *shares, Text records, size_t depth, Error *error)
{
    while (records.length) {
        const char *start = records.bytes;
        uint64_t hash = hash_at_depth(take_record(&records, &(size_t){0}), depth);
        if (!shares_add(shares, hash, text_between(start, records.bytes), error))
            return false;
    }
    return true;
}

static bool deal_words(Shares *shares, const WordSet *set, const Spool *spool, size_t depth,
                       Error *error)
{
    Buffer loaded = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < set->chunk_count; i++) {
        Text records = spool_text(spool, set->chunks[i], &loaded, error);
        ok = records.bytes && deal_records(shares, records, depth, error);
    }
    buffer_free(&loaded);
    return ok && shares_finish(shares, error);
}

static bool tally_set(WordFigures *figures, const WordSet *set, const Spool *spool, size_t budget,
                      size_t depth, Error *error)
{
    // Only a word that is itself past the budget can come this far.
    if (depth == DEEPEST_SHARE)
        budget = SIZE_MAX;
    WordCounts counted = {0};
    bool ok = count_words(&counted, set, spool, budget, error);
    bool fits = memory_of(&counted) <= budget;
    if (fits)
        tally_words(figures, &counted);
    if (fits && depth == 0)
        find_alike(figures, &counted.words);
    word_counts_free(&counted);
    if (!ok || fits)
        return ok;

    Shares shares;
    shares_init(&shares);
    ok = deal_words(&shares, set, spool, depth, error);
    for (size_t i = 0; ok && i < SHARE_COUNT; i++) {
        WordSet share = {shares.items[i].chunks, shares.items[i].chunk_count};
        ok = tally_set(figures, &share, &shares.spool, budget, depth + 1, error);
    }
    shares_free(&shares);
    return ok;
}

bool word_figures_of(WordFigures *figures, const WordSet *set, const Spool *spool, size_t budget,
                     Error *error)
{
    return tally_set(figures, set, spool, budget, 0, error);
}

void word_figures_free(WordFigures *figures)
{
    for (size_t kind = 0; kind < WORD_KINDS; kind++)
        free(figures->kinds[kind].example);
    free(figures->alike[0]);
    free(figures->alike[1]);
}
