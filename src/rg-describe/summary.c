#include "summary.h"

#include "base/memory.h"
#include "base/parallel.h"

enum {
    LEAST_BUDGET = 4 << 20, // for each thread: less would only multiply the passes
    // A thread takes small series several at a time, lest it spend its time waiting for its turn.
    MOST_AT_ONCE = 64,
    ENOUGH_VALUES = 1 << 16,
};

typedef struct {
    const Survey *survey;
    const size_t *group_order;
    SummaryVisitor *visit;
    void *context;
    size_t next; // the place, in the output, of the first series that no thread has taken
} Work;

typedef struct {
    size_t first, count;
    Summary summaries[MOST_AT_ONCE];
    DistinctCounter counter;
    bool ok;
    Error error;
} Worker;

static const Series *series_at(const Work *work, size_t place)
{
    size_t width = work->survey->table->width;
    return &work->survey->series[work->group_order[place / width] * width + place % width];
}

static bool take_series(void *context, void *state)
{
    Work *work = context;
    Worker *worker = state;
    worker->first = work->next;
    size_t end = smaller(work->next + MOST_AT_ONCE, work->survey->series_count), values = 0;
    for (; work->next < end && values < ENOUGH_VALUES; work->next++) {
        const Series *series = series_at(work, work->next);
        values += series->values.count + series->words.records;
    }
    worker->count = work->next - worker->first;
    return worker->count > 0;
}

// Huge numbers were counted as words, but belong with the numbers.
static void return_huge_numbers(Summary *summary)
{
    WordFigures *words = &summary->words;
    const WordTally *long_ones = &words->kinds[WORD_LONG_NUMBER],
                    *others = &words->kinds[WORD_HUGE_NUMBER];
    words->count -= long_ones->count + others->count;
    words->distinct -= long_ones->distinct + others->distinct;
    summary->numbers.distinct += long_ones->distinct + others->distinct;
    summary->long_numbers = long_ones->count;
}

static void summarise_series(void *context, void *state)
{
    const Work *work = context;
    Worker *worker = state;
    const Table *table = work->survey->table;
    const Spool *spool = &work->survey->spool;
    worker->ok = true;
    for (size_t i = 0; worker->ok && i < worker->count; i++) {
        const Series *series = series_at(work, worker->first + i);
        Summary *summary = &worker->summaries[i];
        word_figures_free(&summary->words);
        *summary = (Summary){work->survey, &table->columns[(worker->first + i) % table->width],
                             series->missing, series->doubtful, series->has_leading_zeros};
        worker->ok =
            figures_of(&summary->numbers, &series->values, spool, &worker->counter, &worker->error);
        if (worker->ok && series->words.records) {
            distinct_counter_free(&worker->counter); // the words need its share of the memory
            summary->words.sets_huge_apart = summary->column->type == COLUMN_NUMBER;
            worker->ok = word_figures_of(&summary->words, &series->words, spool,
                                         worker->counter.budget, &worker->error);
            return_huge_numbers(summary);
        }
    }
}

static bool visit_series(void *context, void *state, Error *error)
{
    const Work *work = context;
    const Worker *worker = state;
    if (!worker->ok) {
        *error = worker->error;
        return false;
    }
    size_t width = work->survey->table->width;
    for (size_t i = 0; i < worker->count; i++) {
        size_t place = worker->first + i;
        if (place % width == work->survey->by)
            continue;
        if (!work->visit(work->context, work->group_order[place / width], &worker->summaries[i],
                         error))
            return false;
    }
    return true;
}

bool summarise(const Survey *survey, const size_t *group_order, SummaryVisitor *visit,
               void *context, Error *error)
{
    size_t threads = parallel_threads();
    Worker *workers = NEW(Worker, threads);
    // The spool has half of the memory, and what waited for it had an eighth.
    for (size_t i = 0; i < threads; i++)
        workers[i].counter.budget = larger(survey->memory / 8 * 3 / threads, LEAST_BUDGET);
    Work work = {survey, group_order, visit, context};
    Loop loop = {&work,       workers,          sizeof *workers, threads,
                 take_series, summarise_series, visit_series};
    bool ok = parallel_run(&loop, error);
    for (size_t i = 0; i < threads; i++) {
        for (size_t j = 0; j < MOST_AT_ONCE; j++)
            word_figures_free(&workers[i].summaries[j].words);
        distinct_counter_free(&workers[i].counter);
    }
    free(workers);
    return ok;
}
