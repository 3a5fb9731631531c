// Of a file that is accepted, the header, the steps and the rest must together be every byte.
#include "rg-las/las.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Las las;
    Error error;
    Buffer all = {0};
    bool opened = las_open(&las, as_file(data, size), 0, &silent, &error);
    buffer_put(&all, buffer_text(&las.header));
    for (bool more = opened; more;) {
        more = las_next(&las, &error);
        buffer_put(&all, buffer_text(&las.record));
        for (size_t i = 0; more && i < las.log->count; i++)
            las_value(&las, i, &(double){0});
    }
    if (opened && !las.failed && las_finish(&las, &all, &error) && !las.lines.source.unpacker &&
        !text_equal(buffer_text(&all), (Text){(const char *)data, size}))
        abort();
    buffer_free(&all);
    las_close(&las);
    return 0;
}
