// A curve that is to be written from a table, by --into or --create.
#pragma once

#include "term/frame.h"
#include "unit/units.h"

typedef struct {
    char *name;
    char *unit;            // that its header states; NULL until that is settled
    char *source;          // the column or term, which is also its description
    Operand operand;       // its values, as the table has them
    Conversion conversion; // from those to its unit
} NewCurve;

// From NAME[.UNIT]=COLUMN. Free the curve even if either of these two fails.
bool new_curve_of_option(NewCurve *curve, const char *option, Program *program, Error *error);

// Under the column's own name, with underscores for what LAS does not allow in one.
bool new_curve_of_column(NewCurve *curve, size_t column, Program *program, Error *error);
void new_curve_free(NewCurve *curve);

// Its column's unit; NULL for a term, or a column without one.
const char *new_curve_source_unit(const NewCurve *curve, const Table *table);

// Its values are in the unit `from`. It gets the unit `usual`, unless it has been given one.
// Either may be NULL. `file` is the one that is being written, as a message should call it.
bool new_curve_settle_unit(NewCurve *curve, const char *from, const char *usual, const char *file,
                           const Table *table, Error *error);

// Its line of the ~Curve section, without a line end.
void new_curve_put_definition(Buffer *out, const NewCurve *curve);

// Blanks, as far as to end a value of that length at `width`.
void put_padding(Buffer *out, size_t length, size_t width);
