// What any reader accepts must be what strtod reads, and must be written so as to read back.
#include "number/number.h"
#include "fuzz.h"
#include "kernel/kernel.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char text[4 * TEXT_MARGIN] = {0}, *field = text + TEXT_MARGIN, *end;
    if (size >= 2 * (size_t)TEXT_MARGIN)
        return 0;
    memcpy(field, data, size);
    double value, again, expected = strtod(field, &end);
    bool read = number_read((Text){field, size}, '.', &value);
    if (read && (value != expected || end != field + size ||
                 !number_read(text_of(SHOWN_NUMBER(value)), '.', &again) || again != value))
        abort();
    for (NumberStyle style = NUMBERS_FIXED; style <= NUMBERS_SCIENTIFIC; style++) {
        double values[ROW_GROUP];
        FieldRun run = {field, &(int32_t){-1}, &(int32_t){(int32_t)size}, 1, 1, '.', style};
        if (!kernels->read_numbers(&run, values, &EMPTY_EXTENT, &(bool){false}, &(uint32_t){0}) &&
            size && (!read || values[0] != value))
            abort();
    }
    number_read_grouped((Text){field, size}, ',', &value);
    return 0;
}
