// Reads the Log ASCII Standard of the Canadian Well Logging Society: 1.2, 2.0, and 3.0's log data.
#pragma once

#include "base/file_notes.h"
#include "csv/lines.h"
#include "curves.h"

#define CUSTOMARY_NULL (-999.25) // a null in any file, whatever that declares

// The lines that may name the well, the best first.
typedef enum { NAMED_BY_WELL, NAMED_BY_UWI, NAMED_BY_API, NAMING_LINES } NamingLine;

typedef struct {
    const Context *context;
    FileNotes *notes; // shared with the files that are read with it; or NULL
    LineReader lines;
    const char *name;
    double version;
    bool wrapped;
    char delimiter; // ' ' for runs of blanks
    bool delimiter_is_settled;
    char *naming_lines[NAMING_LINES]; // or NULL; they cannot be read until the version is known
    char *well, *null_text;           // the null is NULL if none is declared
    char *start_unit;                 // that of STRT; or NULL
    double null, stop;                // NaN if not declared

    CurveSet *sets;
    size_t set_count;
    CurveSet *log;   // of the data being read
    Buffer header;   // all the text up to the data, its ~A line too
    size_t well_end; // in it: just past the ~Well section's last entry; 0 if there is none
    size_t blank_null_start, blank_null_end; // in it: a NULL line that has no value; or both 0
    char newline[3];
    size_t wanted_log, logs_seen; // counted from 1; a wanted 0 is the only one

    Buffer record;            // the lines of one depth step, and any comments before it
    size_t last_line;         // where the last of them starts in `record`
    bool shares_depth_line;   // the step's values stand beside its depth
    size_t ending;            // the length of its line end
    bool ends_with_delimiter; // after its last value
    Text *values;             // one for each curve
    size_t *starts, value_count, rows;
    double depth; // NaN if the index is no number, as a time is not
    double step;  // from the depth before
    bool failed;
} Las;

// Reads up to the data. Close it even if this fails.
bool las_open(Las *las, const char *path, size_t wanted_log, const Context *context, Error *error);
void las_close(Las *las);

// Reads the next depth step. False at the end of the data, with `record` holding the text that
// followed the last step; or with `failed` set.
bool las_next(Las *las, Error *error);

// Reads on past the data, appending the text to `rest` unless it is NULL, and checks the end.
bool las_finish(Las *las, Buffer *rest, Error *error);

typedef enum { VALUE_NUMBER, VALUE_NULL, VALUE_TEXT } ValueKind;

// What a curve has in this step. No number in the index is a null.
ValueKind las_value(const Las *las, size_t curve, double *number);
bool las_is_null(const Las *las, double number);

// Also with a decimal comma, or Fortran's D for the exponent.
bool las_read_decimal(Text text, double *value);

// Copies a number, as a table has it.
char *las_put_number(char *out, Text number);

// Whether a line that starts with '~' opens log data.
bool las_opens_log(const Las *las, Text line);

// The curve's place in the log, whatever the case of its name; or NOT_FOUND.
static inline size_t las_curve_named(const Las *las, Text name)
{
    return curves_find(las->log, name);
}
