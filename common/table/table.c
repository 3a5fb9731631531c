#include "table/table.h"

#include "base/memory.h"
#include "csv/write.h"
#include "sniff/sniff.h"
#include "sniff/watches.h"
#include "table/lookup.h"
#include "table/match.h"

// Unless `is_open` says that the source holds it already.
static bool open_next_file(Table *table, bool is_open, Error *error)
{
    TableFile *file = NEW(TableFile, 1);
    APPEND(table->files, table->file_count, file);

    file->options = &table->options;
    if (!is_open)
        source_close(&table->source);
    if ((!is_open &&
         !source_open(&table->source, table->paths.items[table->file_count - 1], error)) ||
        !sniff_dialect(&file->dialect, table->file_count == 1 ? &table->first_rows : NULL,
                       &table->source, &table->options, &table->marks, &table->file_notes, error))
        return false;
    if (table->file_count == 1) {
        table->name = file->dialect.name;
        table->columns = file->dialect.columns;
        table->width = file->dialect.width;
        table->used = NEW(bool, table->width);
        column_index_make(&table->index, &file->dialect);
    }
    return match_file(table, file, error);
}

bool table_has_column(const Table *table, Text name)
{
    for (size_t column = 0; column < table->width; column++)
        if (column_answers_to(&table->columns[column], name))
            return true;
    return false;
}

static bool check_marked_columns(const Table *table, Error *error)
{
    for (size_t i = table->options.recorded_marks; i < table->marks.count; i++) {
        Text name = table->marks.own[i].column;
        if (name.length && !table_has_column(table, name)) {
            fail_on_name(&table->index.names, table->name, name, error);
            error_prefix(error, "--na COLUMN=LIST: ");
            return false;
        }
    }
    return true;
}

static void table_init(Table *table, const TableOptions *options, Strings paths,
                       const Context *context)
{
    *table =
        (Table){.context = context, .options = *options, .paths = paths, .file_notes = {context}};
    table->options.mixes_zones = context_trusts(context, GUARD_UNITS);
    mark_rules_init(&table->marks, options);
}

bool table_open(Table *table, const TableOptions *options, Strings paths, const Context *context,
                Error *error)
{
    table_init(table, options, paths, context);
    return source_paths_or_standard_input(&table->paths, "name a file, or pipe one in", error) &&
           open_next_file(table, false, error) && check_marked_columns(table, error);
}

bool table_open_text(Table *table, const TableOptions *options, const char *name, Text text,
                     const Context *context, Error *error)
{
    table_init(table, options, (Strings){&table->source.name, 1}, context);
    table->source = (Source){.name = name, .descriptor = -1, .ended = true};
    source_unread(&table->source, text);
    return open_next_file(table, true, error) && check_marked_columns(table, error);
}

void table_close(Table *table)
{
    for (size_t i = 0; i < table->file_count; i++) {
        dialect_free(&table->files[i]->dialect);
        free(table->files[i]->field_of);
        free(table->files[i]->marks_of);
        free(table->files[i]);
    }
    free(table->files);
    free(table->used);
    column_index_free(&table->index);
    sample_free(&table->first_rows);
    mark_rules_free(&table->marks);
    source_close(&table->source);
    recording_free(&table->recording);
}

void table_pass_all(Table *table)
{
    table->passes_all = true;
    for (size_t column = 0; column < table->width; column++)
        table->used[column] = true;
}

void table_put_names(Buffer *out, const Table *table)
{
    for (size_t column = 0; column < table->width; column++)
        buffer_put_cell(out, column_passed_name(&table->columns[column]));
}

static bool open_next_for_run(void *owner, const TableFile **file, Error *error)
{
    Table *table = owner;
    bool ok = open_next_file(table, false, error);
    *file = table->files[table->file_count - 1];
    return ok;
}

static RunInput input_of(Table *table)
{
    return (RunInput){.context = table->context,
                      .paths = table->paths,
                      .source = &table->source,
                      .first_file = table->files[0],
                      .stage = table->stage,
                      .open_next = open_next_for_run,
                      .owner = table};
}

bool table_rehearse(Table *table, const BlockJob *job, size_t memory, Error *error)
{
    if (!table->recording.is_complete && !table->recording.count)
        recording_init(&table->recording, memory);
    RunInput input = input_of(table);
    input.recording = &table->recording;
    input.is_rehearsal = true;
    return run_blocks(&input, job, &(size_t){0}, error);
}

bool table_run(Table *table, const BlockJob *job, Error *error)
{
    static const RowWatch *const watches[] = {&quotes_watch, &second_table_watch, &totals_watch,
                                              &subtotals_watch, &unit_watch};
    RunInput input = input_of(table);
    if (!table->options.design)
        input.watches = (RowWatches){watches, sizeof watches / sizeof(const RowWatch *)};
    input.recording = &table->recording;
    if (!run_blocks(&input, job, &table->rows, error))
        return false;
    file_notes_finish(&table->file_notes);
    return true;
}
