// rg-split: the train or the test part of a table. The rows wait in a spool until they have been
// counted, so that the test part has exactly its share.
#include "base/memory.h"
#include "cli/table_options.h"
#include "cli/tool.h"
#include "csv/write.h"
#include "draw.h"
#include "rows.h"

enum { PART_TRAIN = 1, PART_TEST };

typedef struct {
    int part;
    double share;
    size_t seed, memory;
    const char *group, *stratify;
    TableOptions table;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option split_options[] = {
    {"part", 0, OPTION_CHOICE, AT(part), "train|test", "the part to write"},
    {"test", 0, OPTION_NUMBER, AT(share), "SHARE", "the test part's share (0.2)", 0, 1},
    {"seed", 0, OPTION_COUNT, AT(seed), "N", "which split to make (0)", 0, 1e15},
    {"group", 0, OPTION_TEXT, AT(group), "COL", "keep the rows of each value of COL together"},
    {"stratify", 0, OPTION_TEXT, AT(stratify), "COL",
     "give each value of COL its share of each part"},
    {"memory", 0, OPTION_SIZE, AT(memory), "SIZE", "keep this much of the rows in memory"},
    {0},
};

typedef struct {
    Draw draw;
    bool *tested_groups; // NULL where it is rows that are drawn
    bool writes_test;
} Split;

static Draw start_draw(const KeptRows *rows, const Settings *settings)
{
    size_t *order = settings->stratify ? levels_sorted(&rows->strata.labels) : NEW(size_t, 1);
    Draw draw = draw_start(rows->stratum_sizes, order, rows->stratum_count, settings->share,
                           settings->seed);
    free(order);
    return draw;
}

// In sort order, so that the split does not depend on the order of the rows.
static bool *draw_groups(const KeptRows *rows, Draw *draw)
{
    size_t *sorted = levels_sorted(&rows->groups.labels);
    bool *tested = NEW(bool, rows->group_count);
    for (size_t i = 0; i < rows->group_count; i++)
        tested[sorted[i]] = draw_next(draw, rows->stratum_of_group[sorted[i]]);
    free(sorted);
    return tested;
}

static void put_chunk(Buffer *out, Chunk chunk, Split *split)
{
    uint32_t start = 0;
    for (uint32_t row = 0; row < chunk.count; row++) {
        Text text = text_between(chunk.text + start, chunk.text + chunk.ends[row]);
        start = chunk.ends[row];
        if (!text.length)
            continue;
        size_t key = (size_t)chunk.keys[row];
        bool tested =
            split->tested_groups ? split->tested_groups[key] : draw_next(&split->draw, key);
        if (tested == split->writes_test)
            buffer_put(out, text);
    }
}

static bool write_part(const KeptRows *rows, Split *split, Output *output, Error *error)
{
    const Table *table = rows->program.table;
    Buffer out = {0}, scratch = {0};
    table_put_names(&out, table);
    buffer_end_row(&out);
    bool ok = true;
    for (size_t i = 0; ok && i < rows->spool.count; i++) {
        void *bytes = spool_get(&rows->spool, i, &scratch, error);
        if (bytes)
            put_chunk(&out, chunk_at(bytes), split);
        ok = bytes && output_write(output, buffer_text(&out), error);
        out.length = 0;
    }
    buffer_free(&out);
    buffer_free(&scratch);
    return ok;
}

static bool split_rows(const KeptRows *rows, const Settings *settings, Output *output, Error *error)
{
    const Table *table = rows->program.table;
    if (settings->group && rows->group_count < 2)
        return fail(error, "%s: a split needs two groups or more", table->name);
    if (table->rows < 2)
        return fail(error, "%s: a split needs two rows or more", table->name);
    Split split = {start_draw(rows, settings), NULL, settings->part == PART_TEST};
    if (settings->group)
        split.tested_groups = draw_groups(rows, &split.draw);
    bool ok = write_part(rows, &split, output, error);
    free(split.tested_groups);
    free(split.draw.strata);
    return ok;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    const Settings *settings = context;
    if (!settings->part)
        return fail_usage(error, "say which part to write: --part train or --part test");
    if (settings->share == 0 || settings->share == 1)
        return fail_usage(error, "--test must lie between 0 and 1, so that neither part is empty");
    Table table;
    bool ok =
        table_open(&table, &settings->table, invocation->operands, &invocation->context, error);
    if (ok) {
        KeptRows rows;
        ok = kept_rows_read(&rows, &table, settings->group, settings->stratify, settings->memory,
                            error) &&
             split_rows(&rows, settings, invocation->output, error);
        kept_rows_free(&rows);
    }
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
                       run,
                       .most_used = "part|test|group|stratify"};
    return tool_main(&tool, argc, argv);
}
