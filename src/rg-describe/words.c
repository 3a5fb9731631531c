#include "words.h"

#include "base/memory.h"
#include "base/random.h"
#include "number/date.h"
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
};

typedef struct {
    uint32_t count, length;
} RecordHead;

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
    set->bytes += records.length;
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

static size_t pass_of(Text word, size_t passes)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < word.length; i++)
        hash = hash * 257 + (unsigned char)word.bytes[i];
    return scramble(hash) % passes;
}

static void count_records(WordCounts *counted, Text records, size_t pass, size_t passes)
{
    while (records.length) {
        size_t count, known = counted->words.count;
        Text word = take_record(&records, &count);
        if (passes > 1 && pass_of(word, passes) != pass)
            continue;
        size_t number = names_add(&counted->words, word);
        if (number == known)
            APPEND(counted->counts, known, count);
        else
            counted->counts[number] += count;
    }
}

static WordKind word_kind(Text word)
{
    Figure figure;
    if (date_is_spelt(word))
        return WORD_DATE;
    if (!figure_split(word, &figure) || number_kind(figure.digits) == CELL_WORD)
        return WORD_PLAIN;
    if (figure.bound)
        return WORD_LIMIT;
    if (!figure.unit.length)
        return WORD_NUMBER;
    // 12B is likelier a code.
    bool is_unit = !figure.unit_touches || figure.is_money || unit_is_known(figure.unit);
    return is_unit ? WORD_WITH_UNIT : WORD_PLAIN;
}

static void tally_word(WordFigures *figures, Text word, size_t count)
{
    WordTally *tally = &figures->kinds[word_kind(word)];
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
static bool count_pass(WordCounts *counted, const WordSet *set, const Spool *spool, size_t pass,
                       size_t passes, size_t budget, Error *error)
{
    Buffer loaded = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < set->chunk_count && memory_of(counted) <= budget; i++) {
        const char *bytes = spool_get(spool, set->chunks[i], &loaded, error);
        ok = bytes != NULL;
        if (ok)
            count_records(counted, (Text){bytes, spool->chunks[set->chunks[i]].size}, pass, passes);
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
    if (words->count > MOST_COMPARED || !levels_look_alike(words, &first, &second))
        return;
    figures->alike[0] = text_copy(names_text(words, first));
    figures->alike[1] = text_copy(names_text(words, second));
}

static void tally_words(WordFigures *figures, const WordCounts *counted)
{
    for (size_t i = 0; i < counted->words.count; i++)
        tally_word(figures, names_text(&counted->words, i), counted->counts[i]);
}

// So many that each pass keeps within the budget even if no word stands twice.
static bool tally_in_passes(WordFigures *figures, const WordSet *set, const Spool *spool,
                            size_t budget, Error *error)
{
    size_t passes = (set->records * BYTES_A_WORD + 2 * set->bytes) / budget + 1;
    bool ok = true;
    for (size_t pass = 0; ok && pass < passes; pass++) {
        WordCounts counted = {0};
        ok = count_pass(&counted, set, spool, pass, passes, SIZE_MAX, error);
        tally_words(figures, &counted);
        word_counts_free(&counted);
    }
    return ok;
}

bool word_figures_of(WordFigures *figures, const WordSet *set, const Spool *spool, size_t budget,
                     Error *error)
{
    WordCounts counted = {0};
    bool ok = count_pass(&counted, set, spool, 0, 1, budget, error);
    bool fits = memory_of(&counted) <= budget;
    if (fits) {
        tally_words(figures, &counted);
        find_alike(figures, &counted.words);
    }
    word_counts_free(&counted);
    return ok && (fits || tally_in_passes(figures, set, spool, budget, error));
}

void word_figures_free(WordFigures *figures)
{
    for (size_t kind = 0; kind < WORD_KINDS; kind++)
        free(figures->kinds[kind].example);
    free(figures->alike[0]);
    free(figures->alike[1]);
}
