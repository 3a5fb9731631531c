// The one reader: several files, matched by column name, as blocks of rows on every core.
#pragma once

#include "base/file_notes.h"
#include "csv/run.h"
#include "sniff/marks.h"
#include "sniff/sample.h"

typedef struct {
    size_t column; // the first that bears the name
    bool twice;
} NameUse;

typedef struct {
    Names names;        // the keys of a file's columns, then the whole names of those with units
    NameUse *uses;      // in step with them
    Names folded;       // the same, without regard to case
    size_t *only_names; // in step with those: the one name that folds so, or NOT_FOUND
} ColumnIndex;

// While it runs, `source` and `files` belong to the thread that is taking a block, and `rows` to
// the one that is merging. The rest is constant by then.
typedef struct {
    const Context *context;
    TableOptions options;
    MarkRules marks;
    FileNotes file_notes;
    Strings paths;
    Source source;
    TableFile **files; // those opened so far; the first gives the table its columns
    size_t file_count;
    const char *name; // the first file's
    const Column *columns;
    size_t width;
    bool *used;         // later files must have these columns
    bool passes_all;    // every column is written out, so later files may have no others
    bool is_read_ahead; // as far as it can be, for the columns that are still unsettled
    Sample first_rows;  // of a first file that has depths
    ColumnIndex index;
    const BlockStage *stage; // which the next run goes through; or NULL
    Recording recording;
    size_t rows; // read and not dropped, once the table has been run through
} Table;

// No paths stand for standard input. Close the table even if this fails.
bool table_open(Table *table, const TableOptions *options, Strings paths, const Context *context,
                Error *error);

// A table whose text has been read already. `name` is for messages, and is borrowed.
bool table_open_text(Table *table, const TableOptions *options, const char *name, Text text,
                     const Context *context, Error *error);
void table_close(Table *table);

size_t table_column_named(const Table *table, Text name); // exactly; or NOT_FOUND
size_t table_column_like(const Table *table, Text name);  // or else in another case, if only one is
bool table_has_column(const Table *table, Text name);     // with its unit or without, in any case

// The column that names the well: WELL, or else such as "Well Name" or UWI; or NOT_FOUND.
size_t table_well_column(const Table *table);

// Finds a column, as table_column_like does, and marks it as used.
bool table_find(Table *table, Text name, size_t *column, Error *error);
bool table_use(Table *table, size_t column, Error *error);

// The column's type, for which the table is read ahead if its first rows do not tell. Using a
// column settles it likewise. Only before the run.
ColumnType table_column_type(Table *table, size_t column);

// Has the column's numbers read in `unit`, from every file; rows are still passed on in the
// table's own, if it has one. `whose` is such as "the model", for the refusal, and is borrowed.
// Only before the run.
bool table_want_unit(Table *table, size_t column, const char *unit, const char *whose,
                     Error *error);

void table_pass_all(Table *table);
void table_put_names(Buffer *out, const Table *table); // as cells, for rows that are passed on

// A run that leaves the table ready for another, and that gives no notes. The first keeps the text,
// of which `memory` bytes at most stay in memory.
bool table_rehearse(Table *table, const BlockJob *job, size_t memory, Error *error);

// Once only, for the input may be a pipe.
bool table_run(Table *table, const BlockJob *job, Error *error);
