#include "table/match.h"

#include "csv/numbers.h"
#include "table/table.h"
#include "unit/unit_guess.h"

// The watch runs on one thread, so past a file's first rows it reads only one in so many.
enum { OPENING_ROWS = 1000, LATER_STRIDE = 31 };

typedef struct {
    const char *unit, *file; // the first to be stated; or NULL
    Extent range;            // in that unit
    UnitGuess *guess;        // for the present file; or NULL
} WatchedColumn;

typedef struct {
    const Table *table;
    const TableFile *file;
    WatchedColumn *columns; // NULL until there is a block
    size_t rows;            // of that file
} UnitWatch;

static void start(void *state, const void *owner)
{
    ((UnitWatch *)state)->table = owner;
}

static void start_column(UnitWatch *watch, size_t column, const Column *own)
{
    const Column *first = &watch->table->columns[column];
    WatchedColumn *watched = &watch->columns[column];
    if (own->unit && !watched->unit)
        *watched = (WatchedColumn){own->unit, watch->file->dialect.name, EMPTY_EXTENT};
    if (own->unit || (!first->wanted_unit && !watched->unit))
        return;
    watched->guess = NEW(UnitGuess, 1);
    const Context *context = watch->table->context;
    if (first->wanted_unit)
        unit_guess_start(watched->guess, own->name, first->wanted_unit, first->wanted_range,
                         first->wanted_by, context);
    else
        unit_guess_start(watched->guess, own->name, watched->unit, watched->range, watched->file,
                         context);
}

static bool judge(const UnitWatch *watch, const UnitGuess *guess, Error *error)
{
    if (unit_guess_judge(guess, error))
        return true;
    error_prefix(error, "%s: ", watch->file->dialect.name);
    return false;
}

static void read_column(const UnitWatch *watch, const Block *block, size_t column)
{
    WatchedColumn *watched = &watch->columns[column];
    Conversion to_first_unit = block_column(block, column)->to_table_unit;
    for (size_t row = 0; row < block->rows; row++) {
        size_t number = watch->rows + row;
        if (number >= OPENING_ROWS)
            row += (LATER_STRIDE - number % LATER_STRIDE) % LATER_STRIDE;
        if (row >= block->rows || !block_keeps(block, row))
            continue;
        double value = block_number_at(block, row, block->file->field_of[column]);
        if (watched->guess)
            unit_guess_add(watched->guess, value);
        else
            extent_include(&watched->range, unit_convert(to_first_unit, value));
    }
}

static bool see_block(void *state, const Block *block, Error *error)
{
    enum { FEWEST_IN_A_FILES_BLOCK = 20 };
    UnitWatch *watch = state;
    const Table *table = watch->table;
    if (!block->rows)
        return true;
    if (!watch->columns)
        watch->columns = NEW(WatchedColumn, table->width);
    watch->file = block->file;
    for (size_t column = 0; column < table->width; column++) {
        const Column *own = block_column(block, column);
        if (!table->used[column] || own->type != COLUMN_NUMBER)
            continue;
        if (!watch->rows)
            start_column(watch, column, own);
        const UnitGuess *guess = watch->columns[column].guess;
        if (guess ? guess->other_count : own->unit && table->paths.count > 1)
            read_column(watch, block, column);
        if (guess && unit_guess_is_plain(guess, block->rows < FEWEST_IN_A_FILES_BLOCK) &&
            !judge(watch, guess, error))
            return false;
    }
    watch->rows += block->rows;
    return true;
}

static void forget_guesses(UnitWatch *watch)
{
    for (size_t column = 0; watch->columns && column < watch->table->width; column++) {
        free(watch->columns[column].guess);
        watch->columns[column].guess = NULL;
    }
}

static bool end_file(void *state, Error *error)
{
    UnitWatch *watch = state;
    for (size_t column = 0; watch->columns && column < watch->table->width; column++)
        if (watch->columns[column].guess && !judge(watch, watch->columns[column].guess, error))
            return false;
    forget_guesses(watch);
    watch->rows = 0;
    return true;
}

static void release(void *state)
{
    forget_guesses(state);
    free(((UnitWatch *)state)->columns);
}

const RowWatch unit_watch = {GUARD_UNITS, sizeof(UnitWatch), see_block, end_file, start, release};
