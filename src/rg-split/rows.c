#include "rows.h"

#include "base/memory.h"
#include "csv/aside.h"
#include "csv/write.h"
#include "term/where.h"

typedef struct {
    Frame frame;
    LabelCache groups, strata;
    int32_t *stratum_codes; // of the block's rows, where its keys are groups
    size_t capacity;
    Buffer chunk;
} Worker;

Chunk chunk_at(void *bytes)
{
    uint32_t *words = bytes;
    size_t count = words[0];
    return (Chunk){.count = words[0],
                   .keys = (int32_t *)(words + 1),
                   .ends = words + 1 + count,
                   .text = (char *)(words + 1 + 2 * count)};
}

static Chunk start_chunk(Buffer *buffer, const Block *block)
{
    uint32_t count = (uint32_t)block->rows;
    buffer->length = 0;
    char *bytes = buffer_reserve(buffer, (1 + 2 * block->rows) * sizeof count + block_room(block));
    memcpy(bytes, &count, sizeof count);
    return chunk_at(bytes);
}

static void read_keys(const KeptRows *rows, Worker *worker, const Block *block, int32_t *keys)
{
    int32_t *strata = keys;
    if (rows->groups.text) {
        frame_cache_labels(&worker->frame, block, rows->groups.operand, &worker->groups, keys);
        if (!rows->strata.text)
            return;
        strata = RESERVE(worker->stratum_codes, worker->capacity, block->rows);
    }
    if (rows->strata.text)
        frame_cache_labels(&worker->frame, block, rows->strata.operand, &worker->strata, strata);
    else
        memset(keys, 0, block->rows * sizeof *keys);
}

static void read_block(void *context, void *state, Block *block)
{
    const KeptRows *rows = context;
    Worker *worker = state;
    ColumnRun all = {0, rows->program.table->width};
    bool verbatim = run_is_verbatim(block, all);
    block_check_passable(block);
    block_flag_wordy_rows(block);
    frame_run(&worker->frame, &rows->program, block);
    Chunk chunk = start_chunk(&worker->chunk, block);
    read_keys(rows, worker, block, chunk.keys);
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

static void resolve_labels(Classifier *classifier, LabelCache *cache, const Block *block,
                           int32_t *codes)
{
    cache->holds_codes = holds_codes(block, classifier->operand);
    label_cache_resolve(cache, block->file->dialect.point, &classifier->labels, codes, block->rows);
    for (size_t row = 0; row < block->rows; row++)
        if (codes[row] == NO_LEVEL && block_keeps(block, row))
            codes[row] = (int32_t)names_add(&classifier->labels, text_of(""));
}

static void add_units(KeptRows *rows, size_t stratum, size_t units)
{
    while (rows->stratum_count <= stratum)
        APPEND(rows->stratum_sizes, rows->stratum_count, 0);
    rows->stratum_sizes[stratum] += units;
}

static void refuse_mixed_group(const KeptRows *rows, Block *block, size_t row, size_t group,
                               size_t stratum)
{
    const Names *strata = &rows->strata.labels;
    block_refuse(block, row,
                 "the group \"%s\" has both \"%s\" and \"%s\" for %s, so it cannot stay whole in "
                 "one stratum\n"
                 "With --group, stratify by what is the same throughout each group.",
                 SHOWN(names_text(&rows->groups.labels, group)),
                 SHOWN(names_text(strata, rows->stratum_of_group[group])),
                 SHOWN(names_text(strata, stratum)), SHOWN_STRING(rows->strata.text));
}

static void count_groups(KeptRows *rows)
{
    add_units(rows, 0, rows->groups.labels.count - rows->group_count);
    while (rows->group_count < rows->groups.labels.count)
        APPEND(rows->stratum_of_group, rows->group_count, 0);
}

static void count_groups_by_stratum(KeptRows *rows, Block *block, const int32_t *groups,
                                    const int32_t *strata)
{
    while (rows->group_count < rows->groups.labels.count)
        APPEND(rows->stratum_of_group, rows->group_count, NOT_FOUND);
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        size_t group = (size_t)groups[row], stratum = (size_t)strata[row];
        if (rows->stratum_of_group[group] == NOT_FOUND) {
            rows->stratum_of_group[group] = stratum;
            add_units(rows, stratum, 1);
        } else if (rows->stratum_of_group[group] != stratum) {
            refuse_mixed_group(rows, block, row, group, stratum);
            return;
        }
    }
}

static bool keep_block(void *context, void *state, Block *block, Error *error)
{
    KeptRows *rows = context;
    Worker *worker = state;
    Chunk chunk = chunk_at(worker->chunk.bytes);
    frame_merge(&worker->frame, &rows->program, block);
    if (rows->groups.text) {
        resolve_labels(&rows->groups, &worker->groups, block, chunk.keys);
        if (rows->strata.text) {
            resolve_labels(&rows->strata, &worker->strata, block, worker->stratum_codes);
            count_groups_by_stratum(rows, block, chunk.keys, worker->stratum_codes);
        } else {
            count_groups(rows);
        }
    } else if (rows->strata.text) {
        resolve_labels(&rows->strata, &worker->strata, block, chunk.keys);
        for (size_t row = 0; row < block->rows; row++)
            if (block_keeps(block, row))
                add_units(rows, (size_t)chunk.keys[row], 1);
    } else {
        add_units(rows, 0, block->rows - block->dropped);
    }
    return spool_add(&rows->spool, worker->chunk.bytes, worker->chunk.length, error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    frame_free(&worker->frame);
    label_cache_free(&worker->groups);
    label_cache_free(&worker->strata);
    free(worker->stratum_codes);
    buffer_free(&worker->chunk);
}

static bool bind_classifier(Classifier *classifier, Program *program, Error *error)
{
    if (!classifier->text)
        return true;
    Term *term = program_parse(program, text_of(classifier->text), error);
    bool ok = term && program_add_labels(program, term, &classifier->operand, error);
    term_free(term);
    return ok;
}

bool kept_rows_read(KeptRows *rows, Table *table, const char *group, const char *stratify,
                    size_t memory, Error *error)
{
    *rows = (KeptRows){.groups.text = group, .strata.text = stratify};
    program_init(&rows->program, table);
    spool_init(&rows->spool, memory);
    if (!program_add_where(&rows->program, error) ||
        !bind_classifier(&rows->groups, &rows->program, error) ||
        !bind_classifier(&rows->strata, &rows->program, error))
        return false;
    table_pass_all(table);
    BlockJob job = {rows, sizeof(Worker), read_block, keep_block, release_worker};
    return table_run(table, &job, error) && program_finish(&rows->program, error);
}

void kept_rows_free(KeptRows *rows)
{
    program_free(&rows->program);
    names_free(&rows->groups.labels);
    names_free(&rows->strata.labels);
    free(rows->stratum_sizes);
    free(rows->stratum_of_group);
    spool_free(&rows->spool);
}
