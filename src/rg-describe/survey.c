#include "survey.h"

#include "base/memory.h"
#include "batch.h"
#include "term/where.h"

// Less than this waits for more, so that many small groups do not make many small chunks.
enum { WORTH_A_CHUNK = 2048 };

static size_t pairs_a_group(const Survey *survey)
{
    return survey->correlates ? pair_count(survey->numeric_count) : 0;
}

static bool fail_on_size(const Survey *survey, Error *error)
{
    const Table *table = survey->table;
    if (survey->series_count + table->width > MOST_SERIES)
        return fail(
            error,
            "%s: %s has over %zu values, which is past the limit of 1,000,000 for groups times columns\n"
            "Give --by a column with fewer values, or pick columns with cut.",
            table->name, SHOWN(table->columns[survey->by].name), MOST_SERIES / table->width);
    return fail(
        error,
        "%s: there are more than the limit of 2,000,000 correlations\nPick some columns with cut%s.",
        table->name, survey->by == NOT_FOUND ? "" : ", or give --by a column with fewer values");
}

static bool find_group(Survey *survey, Text label, size_t *group, Error *error)
{
    size_t known = survey->groups.count, width = survey->table->width,
           pairs = pairs_a_group(survey);
    *group = names_add(&survey->groups, label);
    if (*group < known)
        return true;
    if ((known + 1) * width > MOST_SERIES || (known + 1) * pairs > MOST_PAIRS)
        return fail_on_size(survey, error);
    survey->series_count += width;
    RESERVE(survey->series, survey->series_capacity, survey->series_count);
    memset(survey->series + known * width, 0, width * sizeof *survey->series);
    RESERVE(survey->pairs, survey->pair_capacity, (known + 1) * pairs);
    memset(survey->pairs + known * pairs, 0, pairs * sizeof *survey->pairs);
    return true;
}

static void stop_waiting(Survey *survey, Buffer *waiting)
{
    survey->waiting_bytes -= waiting->capacity;
    buffer_free(waiting);
}

static bool store_waiting_values(Survey *survey, Series *series, Error *error)
{
    Buffer *waiting = &series->waiting_values;
    if (!waiting->length)
        return true;
    survey->packed.length = 0;
    Packing packing =
        values_pack(&survey->packed, (double *)waiting->bytes, waiting->length / sizeof(double));
    stop_waiting(survey, waiting);
    return value_set_add_packed(&series->values, &survey->spool, survey->packed.bytes, packing,
                                error);
}

static bool store_waiting_words(Survey *survey, Series *series, Error *error)
{
    Buffer *waiting = &series->waiting_words;
    if (!waiting->length)
        return true;
    bool ok = word_set_add(&series->words, &survey->spool, buffer_text(waiting), error);
    stop_waiting(survey, waiting);
    return ok;
}

static bool store_all_waiting(Survey *survey, Error *error)
{
    for (size_t i = 0; i < survey->series_count; i++) {
        Series *series = &survey->series[i];
        if (!store_waiting_values(survey, series, error) ||
            !store_waiting_words(survey, series, error))
            return false;
    }
    return true;
}

// True once there is enough for a chunk.
static bool add_waiting(Survey *survey, Buffer *waiting, Text bytes)
{
    if (!bytes.length)
        return false;
    survey->waiting_bytes -= waiting->capacity;
    buffer_put(waiting, bytes);
    survey->waiting_bytes += waiting->capacity;
    return waiting->length >= WORTH_A_CHUNK;
}

static bool merge_slice(Survey *survey, Series *series, const Batch *batch, const Slice *slice,
                        Error *error)
{
    series->missing += slice->missing;
    series->doubtful += slice->doubtful;
    if (slice->has_leading_zeros)
        series->has_leading_zeros = true;
    Text words = {batch->words.bytes + slice->words_start, slice->words_size};
    if (add_waiting(survey, &series->waiting_words, words) &&
        !store_waiting_words(survey, series, error))
        return false;
    if (slice->packing.count)
        return store_waiting_values(survey, series, error) &&
               value_set_add_packed(&series->values, &survey->spool,
                                    batch->packed.bytes + slice->packed_start, slice->packing,
                                    error);
    Text values = {(const char *)slice->values, slice->count * sizeof(double)};
    if (add_waiting(survey, &series->waiting_values, values))
        return store_waiting_values(survey, series, error);
    return true;
}

// An eighth of the memory, and besides that a little for each series.
static size_t room_for_waiting(const Survey *survey)
{
    return survey->memory / 8 + survey->series_count * WORTH_A_CHUNK / 2;
}

static bool merge_batch(void *context, void *state, Block *block, Error *error)
{
    Survey *survey = context;
    const Batch *batch = state;
    const size_t width = survey->table->width, pairs = pairs_a_group(survey);
    if (batch->too_large)
        return fail_on_size(survey, error);
    survey->unread_rows += block->skipped;
    survey->doubtful_groups += batch->doubtful_groups;
    for (size_t own = 0; own < batch->groups.count; own++) {
        size_t group;
        if (!find_group(survey, names_text(&batch->groups, own), &group, error))
            return false;
        for (size_t column = 0; column < width; column++)
            if (!merge_slice(survey, &survey->series[group * width + column], batch,
                             &batch->slices[own * width + column], error))
                return false;
        if (pairs)
            pairs_merge(survey->pairs + group * pairs, batch->pairs + own * pairs, pairs);
    }
    return survey->waiting_bytes <= room_for_waiting(survey) || store_all_waiting(survey, error);
}

static void make_batch(void *context, void *state, Block *block)
{
    batch_make(state, context, block);
}

static void release_batch(void *state)
{
    batch_free(state);
}

// The other watches find rows that are misread, of which no true description can be given.
static bool excuse(void *context, Guard guard, const Error *refusal)
{
    Survey *survey = context;
    if (guard != GUARD_TOTAL && guard != GUARD_UNITS)
        return false;
    if (guard == GUARD_UNITS || !survey->has_totals_row)
        context_note(survey->table->context, "%.*s", (int)strcspn(refusal->message, "\n"),
                     refusal->message);
    if (guard == GUARD_TOTAL)
        survey->has_totals_row = true;
    return true;
}

static void note_doubtful_groups(const Survey *survey)
{
    if (survey->doubtful_groups)
        context_note(
            survey->table->context,
            "%s: what may be a label was taken for a missing value in %zu row%s (see --na)",
            SHOWN(survey->table->columns[survey->by].name), survey->doubtful_groups,
            plural(survey->doubtful_groups));
}

bool survey_run(Survey *survey, Error *error)
{
    Table *table = survey->table;
    spool_init(&survey->spool, larger(survey->memory / 2, 1));
    for (size_t column = 0; column < table->width; column++)
        if (table_column_type(table, column) != COLUMN_TEXT && column != survey->by)
            APPEND(survey->numeric, survey->numeric_count, column);
    if (survey->correlates && !survey->numeric_count)
        return fail(error, "%s: no column holds numbers, so there are no correlations",
                    table->name);
    size_t group;
    if (survey->by == NOT_FOUND && !find_group(survey, text_of(""), &group, error))
        return false;
    table_pass_all(table);
    BlockJob job = {survey, sizeof(Batch), make_batch, merge_batch, release_batch, excuse};
    if (!table_run_where(table, &job, error))
        return false;
    note_doubtful_groups(survey);
    return store_all_waiting(survey, error);
}

void survey_free(Survey *survey)
{
    for (size_t i = 0; i < survey->series_count; i++) {
        Series *series = &survey->series[i];
        value_set_free(&series->values);
        word_set_free(&series->words);
        buffer_free(&series->waiting_values);
        buffer_free(&series->waiting_words);
    }
    free(survey->series);
    free(survey->pairs);
    free(survey->numeric);
    names_free(&survey->groups);
    spool_free(&survey->spool);
    buffer_free(&survey->packed);
}
