// rg-split: the train or the test part of a table. The rows wait in a spool until they have been
// counted, so that the test part has exactly its share.
#include "base/memory.h"
#include "base/random.h"
#include "base/spool.h"
#include "cli/tool.h"
#include "table/write.h"
#include "term/frame.h"

enum { PART_TRAIN = 1, PART_TEST };

typedef struct {
    int part;
    double share;
    size_t seed, memory;
    const char *group;
    TableOptions table;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option split_options[] = {
    {"part", 0, OPTION_CHOICE, AT(part), "train|test", "the part to write"},
    {"test", 0, OPTION_NUMBER, AT(share), "SHARE", "the test part's share (0.2)", 0, 1},
    {"seed", 0, OPTION_COUNT, AT(seed), "N", "which split to make (0)", 0, 1e15},
    {"group", 0, OPTION_TEXT, AT(group), "COL", "keep the rows of each value of COL together"},
    {"memory", 0, OPTION_SIZE, AT(memory), "SIZE", "keep this much of the rows in memory"},
    {0},
};

typedef struct {
    Program program;
    Operand group;
    bool grouped;
    Names groups;
    Spool spool; // a chunk is its count of rows, their groups, where their texts end, and the text
} Splitter;

typedef struct {
    Frame frame;
    LabelCache cache;
    Buffer chunk;
} Worker;

typedef struct {
    uint32_t count, *ends;
    int32_t *groups;
    char *text;
} Chunk;

static Chunk chunk_at(void *bytes)
{
    uint32_t *words = bytes, count = words[0];
    return (Chunk){count, words + 1 + count, (int32_t *)(words + 1),
                   (char *)(words + 1 + 2 * (size_t)count)};
}

static void read_block(void *context, void *state, Block *block)
{
    const Splitter *splitter = context;
    Worker *worker = state;
    ColumnRun all = {0, splitter->program.table->width};
    bool verbatim = run_is_verbatim(block, all);
    frame_run(&worker->frame, &splitter->program, block);
    size_t room = (1 + 2 * block->rows) * sizeof(uint32_t) + block_room(block);
    worker->chunk.length = 0;
    Chunk chunk = chunk_at(memcpy(buffer_reserve(&worker->chunk, room),
                                  &(uint32_t){(uint32_t)block->rows}, sizeof(uint32_t)));
    if (splitter->grouped)
        frame_cache_labels(&worker->frame, block, splitter->group, &worker->cache, chunk.groups);
    else
        memset(chunk.groups, 0, block->rows * sizeof *chunk.groups);
    char *out = chunk.text;
    for (size_t row = 0; row < block->rows; row++) {
        if (block_keeps(block, row)) {
            out = put_run(out, block, row, all, verbatim);
            out[-1] = '\n';
        }
        chunk.ends[row] = (uint32_t)(out - chunk.text);
    }
    buffer_commit(&worker->chunk, out);
}

static bool keep_block(void *context, void *state, Block *block, Error *error)
{
    Splitter *splitter = context;
    Worker *worker = state;
    Chunk chunk = chunk_at(worker->chunk.bytes);
    frame_merge(&worker->frame, &splitter->program, block);
    if (splitter->grouped)
        label_cache_resolve(&worker->cache, block->file->dialect.point, &splitter->groups,
                            chunk.groups, chunk.count);
    for (size_t row = 0; row < chunk.count; row++)
        if (chunk.groups[row] == NO_LEVEL && block_keeps(block, row))
            chunk.groups[row] = (int32_t)names_add(&splitter->groups, text_of(""));
    return spool_add(&splitter->spool, worker->chunk.bytes, worker->chunk.length, error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    frame_free(&worker->frame);
    label_cache_free(&worker->cache);
    buffer_free(&worker->chunk);
}

// Selection sampling: every set of the wanted size is as likely as any other.
typedef struct {
    Random random;
    size_t left, wanted;
} Draw;

static bool draws_next(Draw *draw)
{
    bool drawn = random_below(&draw->random, draw->left--) < draw->wanted;
    draw->wanted -= drawn;
    return drawn;
}

// In sort order, so that the split does not depend on the order of the rows.
static bool *draw_groups(const Names *groups, Draw *draw)
{
    size_t *sorted = levels_sorted(groups);
    bool *tested = NEW(bool, groups->count);
    for (size_t i = 0; i < groups->count; i++)
        tested[sorted[i]] = draws_next(draw);
    free(sorted);
    return tested;
}

static bool write_part(const Splitter *splitter, const Settings *settings, Output *output,
                       Error *error)
{
    const Table *table = splitter->program.table;
    size_t units = splitter->grouped ? splitter->groups.count : table->rows;
    if (units < 2)
        return fail(error, "%s: a split needs two %s or more", table->name,
                    splitter->grouped ? "groups" : "rows");
    Draw draw = {{scramble(settings->seed)},
                 units,
                 smaller(larger((size_t)round(settings->share * (double)units), 1), units - 1)};
    bool *tested = draw_groups(&splitter->groups, &draw), ok = true;
    Buffer out = {0}, scratch = {0};
    for (size_t column = 0; column < table->width; column++)
        buffer_put_cell(&out, table->columns[column].name);
    buffer_end_row(&out);
    for (size_t i = 0; ok && i < splitter->spool.count; i++, out.length = 0) {
        void *bytes = spool_get(&splitter->spool, i, &scratch, error);
        Chunk chunk = bytes ? chunk_at(bytes) : (Chunk){0};
        for (uint32_t row = 0, start = 0; row < chunk.count; start = chunk.ends[row++])
            if (chunk.ends[row] > start &&
                (splitter->grouped ? tested[chunk.groups[row]] : draws_next(&draw)) ==
                    (settings->part == PART_TEST))
                buffer_put(&out, text_between(chunk.text + start, chunk.text + chunk.ends[row]));
        ok = bytes && output_write(output, buffer_text(&out), error);
    }
    free(tested);
    buffer_free(&out);
    buffer_free(&scratch);
    return ok;
}

static bool split_table(Splitter *splitter, Table *table, const Settings *settings, Output *output,
                        Error *error)
{
    program_init(&splitter->program, table);
    Term *group =
        settings->group ? program_parse(&splitter->program, text_of(settings->group), error) : NULL;
    bool ok = !settings->group ||
              (group && program_add_labels(&splitter->program, group, &splitter->group, error));
    term_free(group);
    table_pass_all(table);
    return ok &&
           table_run(table,
                     &(BlockJob){splitter, sizeof(Worker), read_block, keep_block, release_worker},
                     error) &&
           program_finish(&splitter->program, error) &&
           write_part(splitter, settings, output, error);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    const Settings *settings = context;
    if (!settings->part)
        return fail_usage(error, "say which part to write: --part train or --part test");
    if (settings->share == 0 || settings->share == 1)
        return fail_usage(error, "--test must lie between 0 and 1, so that neither part is empty");
    Table table;
    Splitter splitter = {.grouped = settings->group};
    spool_init(&splitter.spool, settings->memory);
    bool ok = table_open(&table, &settings->table, invocation->operands, error) &&
              split_table(&splitter, &table, settings, invocation->output, error);
    program_free(&splitter.program);
    names_free(&splitter.groups);
    spool_free(&splitter.spool);
    table_close(&table);
    return ok;
}

int main(int argc, char **argv)
{
    Settings settings = {.share = 0.2, .table = DEFAULT_TABLE_OPTIONS};
    const OptionGroup groups[] = {
        {"Splitting", split_options, &settings}, {"Tables", table_options, &settings.table}, {0}};
    const Tool tool = {"rg-split",
                       "[FILE]...",
                       "Write the train or the test part of a table.",
                       "rg-split --part test --group WELL wells.csv > blind.csv",
                       groups,
                       &settings,
                       run};
    return tool_main(&tool, argc, argv);
}
