// Reads the Log ASCII Standard of the Canadian Well Logging Society: 1.2, 2.0, and 3.0's log data.
#pragma once

#include "base/context.h"
#include "base/names.h"
#include "csv/lines.h"

typedef struct {
    char *name; // the mnemonic, with a suffix if it stands twice
    char *unit, *description;
} Curve;

// A ~Curve or ~Log_Definition section.
typedef struct {
    char *title;
    Curve *curves;
    size_t count;
    Names taken; // the names, in upper case
    size_t end;  // in the header's text: just past its last curve
} CurveSet;

typedef struct {
    const Context *context;
    LineReader lines;
    const char *name;
    double version;
    bool wrapped;
    char delimiter;         // ' ' for runs of blanks
    char *well, *null_text; // the null is NULL if none is declared
    double null, stop;      // NaN if not declared

    CurveSet *sets;
    size_t set_count;
    const CurveSet *log; // of the data being read
    Buffer header;       // all the text up to the data, its ~A line too
    size_t well_end;     // in it: just past the ~Well section's last entry
    char newline[3];
    size_t wanted_log, logs_seen; // counted from 1; a wanted 0 is the only one

    Buffer record;    // the lines of one depth step, and any comments before it
    size_t last_line; // where the last of them starts in `record`
    size_t ending;    // the length of its line end
    Text *values;     // one for each curve
    size_t *starts, value_count, rows;
    double depth;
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

// False for text. A null is a number, and NaN.
bool las_number(const Las *las, Text value, double *number);

// Copies a number, as a table has it.
char *las_put_number(char *out, Text number);

// Whether a line that starts with '~' opens log data.
bool las_opens_log(const Las *las, Text line);

// The curve's place in the log, whatever the case of its name; or NOT_FOUND.
size_t las_curve_named(const Las *las, Text name);
size_t names_add_upper(Names *names, Text name);
