#include "csv/dialect.h"

#include <stdlib.h>

void dialect_free(Dialect *dialect)
{
    for (size_t i = 0; i < dialect->width; i++) {
        free((char *)dialect->columns[i].name.bytes);
        free((char *)dialect->columns[i].header.bytes);
        free((char *)dialect->columns[i].whole_name.bytes);
        free(dialect->columns[i].unit);
        free(dialect->columns[i].wanted_unit);
        free(dialect->columns[i].cell_unit);
    }
    free(dialect->columns);
    repeats_free(&dialect->repeats);
}
