#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"

typedef struct {
    const Loop *loop;
    Error *error;
    pthread_mutex_t taking, merging;
    pthread_cond_t turn_changed;
    size_t taken, merged;
    bool drained;
    atomic_bool failed;
} Run;

typedef struct {
    Run *run;
    void *state;
    pthread_t thread;
} Worker;

static atomic_size_t chosen_threads;

void parallel_set_threads(size_t threads)
{
    chosen_threads = threads;
}

size_t parallel_threads(void)
{
    enum { MOST_BY_DEFAULT = 16 }; // past this, the pipe is the limit and threads only cost memory
    if (!chosen_threads)
        chosen_threads = smaller(system_processors(), MOST_BY_DEFAULT);
    return chosen_threads;
}

static bool take_item(Run *run, void *state, size_t *turn)
{
    pthread_mutex_lock(&run->taking);
    run->drained = run->drained || run->failed || !run->loop->take(run->loop->context, state);
    bool taken = !run->drained;
    *turn = run->taken++;
    pthread_mutex_unlock(&run->taking);
    return taken;
}

static void merge_item(Run *run, void *state, size_t turn)
{
    pthread_mutex_lock(&run->merging);
    while (run->merged != turn)
        pthread_cond_wait(&run->turn_changed, &run->merging);
    pthread_mutex_unlock(&run->merging);

    if (!run->failed && !run->loop->merge(run->loop->context, state, run->error))
        run->failed = true;

    pthread_mutex_lock(&run->merging);
    run->merged++;
    pthread_mutex_unlock(&run->merging);
    pthread_cond_broadcast(&run->turn_changed);
}

static void *work_through_items(void *argument)
{
    Worker *worker = argument;
    for (size_t turn; take_item(worker->run, worker->state, &turn);) {
        worker->run->loop->work(worker->run->loop->context, worker->state);
        merge_item(worker->run, worker->state, turn);
    }
    return NULL;
}

// The first worker is the caller. A thread that cannot start only makes the work slower.
static void run_on_threads(Worker *workers, size_t wanted, void *(*work)(void *))
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    size_t count = 1;
    while (count < wanted &&
           pthread_create(&workers[count].thread, &attributes, work, &workers[count]) == 0)
        count++;
    pthread_attr_destroy(&attributes);
    work(&workers[0]);
    for (size_t i = 1; i < count; i++)
        pthread_join(workers[i].thread, NULL);
}

bool parallel_run(const Loop *loop, Error *error)
{
    Run run = {.loop = loop,
               .error = error,
               .taking = PTHREAD_MUTEX_INITIALIZER,
               .merging = PTHREAD_MUTEX_INITIALIZER,
               .turn_changed = PTHREAD_COND_INITIALIZER};
    Worker *workers = NEW(Worker, loop->threads);
    for (size_t i = 0; i < loop->threads; i++)
        workers[i] = (Worker){.run = &run, .state = (char *)loop->states + i * loop->state_size};
    run_on_threads(workers, loop->threads, work_through_items);
    free(workers);
    return !run.failed;
}

typedef struct {
    size_t count;
    void (*work)(void *context, size_t task);
    void *context;
    atomic_size_t next;
} Tasks;

static void *work_through_tasks(void *argument)
{
    Tasks *tasks = ((Worker *)argument)->state;
    for (size_t task; (task = tasks->next++) < tasks->count;)
        tasks->work(tasks->context, task);
    return NULL;
}

void parallel_each(size_t tasks, size_t threads, void (*work)(void *context, size_t task),
                   void *context)
{
    Tasks shared = {tasks, work, context};
    threads = larger(smaller(threads, tasks), 1);
    Worker *workers = NEW(Worker, threads);
    for (size_t i = 0; i < threads; i++)
        workers[i].state = &shared;
    run_on_threads(workers, threads, work_through_tasks);
    free(workers);
}
