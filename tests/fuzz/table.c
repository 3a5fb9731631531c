// The first byte chooses the options. Every column is read as its type says, and written again.
#include "csv/write.h"
#include "fuzz.h"
#include "term/frame.h"

static void work(void *context, void *state, Block *block)
{
    const Program *program = context;
    ColumnRun all = {0, program->table->width};
    Buffer text = {0};
    block_check_passable(block);
    frame_run(state, program, block);
    char *start = buffer_reserve(&text, block_room(block)), *out = start;
    for (size_t row = 0; row < block->rows; row++)
        out = put_run(out, block, row, all, run_is_verbatim(block, all));
    if ((size_t)(out - start) > block_room(block))
        abort();
    buffer_free(&text);
}

static bool merge(void *context, void *state, Block *block, Error *error)
{
    (void)error;
    frame_merge(state, context, block);
    return true;
}

static void release(void *state)
{
    frame_free(state);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    TableOptions options = {.design = data[0] % 8 == 1,
                            .header = data[0] % 8 == 2,
                            .no_header = data[0] % 8 == 3,
                            .names = data[0] % 8 == 4 ? "a,b" : NULL,
                            .decimal = data[0] % 8 == 5 ? DECIMAL_COMMA : 0,
                            .skip = data[0] % 8 == 6 ? 2 : FIND_THE_HEADER,
                            .censored = data[0] & 32 ? CENSORED_HALF : 0,
                            .dates = data[0] & 64 ? DAY_FIRST : ORDER_UNKNOWN,
                            .bad_rows = data[0] & 8 ? BAD_ROWS_SKIP : 0};
    const char *path = as_file(data + 1, size - 1), *twice[] = {path, path};

    Table table;
    Program program;
    Error error;
    bool ok = table_open(&table, &options, (Strings){twice, data[0] & 16 ? 2 : 1}, &silent, &error);
    program_init(&program, &table);
    for (size_t column = 0; ok && column < table.width; column++) {
        Term *term = term_column(table.columns[column].name);
        program_add_values(&program, term, &(Operand){0}, &error);
        term_free(term);
    }
    if (ok)
        table_pass_all(&table);
    if (ok && table_run(&table, &(BlockJob){&program, sizeof(Frame), work, merge, release}, &error))
        program_finish(&program, &error);
    program_free(&program);
    table_close(&table);
    return 0;
}
