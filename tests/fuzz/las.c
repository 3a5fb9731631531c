// LAS files, read and written again.
#include "rg-las/las.h"
#include "tools.h"

// Of a file that is accepted, the header, the steps and the rest must together be every byte.
static void read_steps(const char *path, Text contents)
{
    Las las;
    Error error;
    Buffer all = {0};
    bool opened = las_open(&las, path, 0, &silent, &error);
    buffer_put(&all, buffer_text(&las.header));
    for (bool more = opened; more;) {
        more = las_next(&las, &error);
        buffer_put(&all, buffer_text(&las.record));
        for (size_t i = 0; more && i < las.log->count; i++)
            las_value(&las, i, &(double){0});
    }
    if (opened && !las.failed && las_finish(&las, &all, &error) && !las.lines.source.unpacker &&
        !text_equal(buffer_text(&all), contents))
        abort();
    buffer_free(&all);
    las_close(&las);
}

// A file that we write must be one that we read.
static void read_output(void)
{
    static MemoryFile written;
    if (!RUN(rg_las, keep_output(&written)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static MemoryFile first_file, second_file, table_file;
    Text input = {(const char *)data, size}, first = take_first_part(&input);
    const char *path = memory_file_fill(&first_file, first);
    read_steps(path, first);
    RUN(rg_las, "--curves", path);
    if (input.length)
        RUN(rg_las, "--alias=A=B,A", path, memory_file_fill(&second_file, input));
    if (!RUN(rg_las, path))
        return 0;
    const char *table = keep_output(&table_file);
    if (RUN(rg_las, "--into", path, "--curve", "NEW.ft=D", table))
        read_output();
    if (RUN(rg_las, "--create", table))
        read_output();
    return 0;
}
