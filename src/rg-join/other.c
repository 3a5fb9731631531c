#include "other.h"

#include "base/memory.h"
#include "number/quantiles.h"

typedef struct {
    NumberColumn *read; // the key, and then each numeric column
    double *values;
    size_t capacity;
    GroupRoom room;
} Loader;

static void read_block(void *context, void *state, Block *block)
{
    const Other *other = context;
    Loader *loader = state;
    size_t count = 1 + other->numeric_count, padded = block_padded_rows(block);
    RESIZE(loader->read, count);
    RESERVE(loader->values, loader->capacity, count * padded);
    loader->read[0].values = loader->values;
    side_read_keys(&other->side, block, &loader->read[0]);
    for (size_t i = 1; i < count; i++)
        loader->read[i] =
            (NumberColumn){.column = other->numeric[i - 1], .values = loader->values + i * padded};
    if (other->numeric_count)
        block_read_numbers(block, loader->read + 1, other->numeric_count);
    block_check_passable(block);
    for (size_t i = 0; i < count; i++)
        block_blank_dropped_rows(block, loader->read[i].values);
}

static void keep_cells(Other *other, const Loader *loader, const Block *block, size_t row)
{
    size_t start = other->text.length;
    for (size_t i = 0; i < other->column_count; i++) {
        size_t column = other->columns[i];
        char *out = buffer_reserve(&other->text, 2 * block_field(block, row, column).length +
                                                     RESPELLING_ROOM + sizeof "\"\",");
        buffer_commit(&other->text,
                      put_run_unmarked(out, block, row, (ColumnRun){column, column + 1}));
        APPEND(other->cell_starts, other->cell_count, other->text.length);
    }
    other->longest_row = larger(other->longest_row, other->text.length - start);
    for (size_t i = 0; i < other->numeric_count; i++)
        APPEND(other->numbers, other->number_count, loader->read[1 + i].values[row]);
}

// Sorting takes a second copy of the rows.
static size_t memory_held(const Other *other)
{
    return other->text.length + other->count * (2 * sizeof(OtherRow) + sizeof(double)) +
           other->cell_count * sizeof(size_t) + other->number_count * sizeof(double) +
           other->groups.pool.length + other->groups.count * 2 * sizeof(NameEntry);
}

static bool keep_block(void *context, void *state, Block *block, Error *error)
{
    Other *other = context;
    Loader *loader = state;
    const Side *side = &other->side;
    for (size_t i = 0; i <= other->numeric_count; i++) {
        NullWatch watch = null_watch_of(block, &loader->read[i]);
        null_watch_merge(&other->nulls[i], &watch, block);
    }
    size_t line = block->first_line, offset = 0;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        double key = loader->read[0].values[row];
        Text label = side_group(side, block, row, &loader->room);
        if (isnan(key) || (side_has_groups(side) && !label.length)) {
            other->keyless++;
            continue;
        }
        size_t row_offset = block_row_offset(block, row);
        line += text_count_lines((Text){block->text + offset, row_offset - offset});
        offset = row_offset;
        OtherRow kept = {key, names_add(&other->groups, label), other->count, line};
        APPEND(other->rows, other->count, kept);
        keep_cells(other, loader, block, row);
    }
    if (memory_held(other) > other->memory)
        return fail(error,
                    "%s: the table to be appended is held in memory, and is past the limit of "
                    "%.4g MiB\n"
                    "Raise --memory, or pick columns with cut. It is the later files that may be "
                    "of any length.",
                    side->table.name, (double)other->memory / (1 << 20));
    return true;
}

static void release_loader(void *state)
{
    Loader *loader = state;
    free(loader->read);
    free(loader->values);
    group_room_free(&loader->room);
}

static int compare_rows(const void *first, const void *second)
{
    const OtherRow *a = first, *b = second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->arrival < b->arrival ? -1 : 1;
}

static bool is_sorted(const Other *other)
{
    for (size_t i = 1; i < other->count; i++)
        if (compare_rows(&other->rows[i - 1], &other->rows[i]) > 0)
            return false;
    return true;
}

static bool fail_on_duplicate(const Other *other, const OtherRow *first, const OtherRow *second,
                              Error *error)
{
    const Table *table = &other->side.table;
    const Column *key = side_key(&other->side);
    Buffer what = {0};
    buffer_printf(&what, "%s ", SHOWN(key->name));
    Text label = names_text(&other->groups, first->group);
    Text by = other->side.by == NOT_FOUND ? label : text_cut(&label, GROUP_JOINT);
    if (other->side.key_is_label)
        buffer_printf(&what, "\"%s\"", SHOWN(label));
    else if (key->type == COLUMN_DATE)
        buffer_put_date(&what, first->key, first->key != floor(first->key));
    else
        buffer_printf(&what, "%.15g", first->key);
    const char *remedy =
        "Keep one row for each key, or name with --by the column that tells them apart.";
    if (other->side.by != NOT_FOUND) {
        buffer_printf(&what, " of \"%s\"", SHOWN(by));
        remedy = "Keep one row for each key.";
    }
    error_set(error, STATUS_FAILED,
              "%s:%zu: %s stands on line %zu too, so a row could match either\n%s", table->name,
              second->line, buffer_string(&what), first->line, remedy);
    buffer_free(&what);
    return false;
}

static bool index_rows(Other *other, Error *error)
{
    if (!is_sorted(other))
        qsort(other->rows, other->count, sizeof *other->rows, compare_rows);
    other->extent = EMPTY_EXTENT;
    other->positions = NEW(double, other->count);
    other->group_starts = NEW(size_t, other->groups.count + 1);
    for (size_t i = 0; i < other->count; i++) {
        const OtherRow *row = &other->rows[i];
        other->positions[i] = side_position(&other->side, row->key);
        if (i && row[-1].group == row->group && other->positions[i - 1] == other->positions[i])
            return fail_on_duplicate(other, row - 1, row, error);
        extent_include(&other->extent, row->key);
        if (row->key != floor(row->key))
            other->has_fractions = true;
        other->group_starts[row->group + 1] = i + 1;
    }
    return true;
}

// A null among the keys would be matched, and one that is interpolated would never be known again.
static bool judge_nulls(const Other *other, Error *error)
{
    const Table *table = &other->side.table;
    if (context_trusts(table->context, GUARD_NULL))
        return true;
    for (size_t i = 0; i <= other->numeric_count; i++) {
        size_t column = i ? other->numeric[i - 1] : other->side.key;
        if (!null_watch_judge(&other->nulls[i], table->columns[column].name, error))
            return false;
    }
    return true;
}

static bool choose_column(Other *other, size_t column, const Table *joined_to, Error *error)
{
    const Table *table = &other->side.table;
    Text name = table->columns[column].name;
    if (table_column_named(joined_to, name) == NOT_FOUND) {
        APPEND(other->columns, other->column_count, column);
        if (other->interpolates && table->columns[column].type == COLUMN_NUMBER)
            APPEND(other->numeric, other->numeric_count, column);
        return true;
    }
    if (name.length)
        return fail(error,
                    "%s and %s both have a column named %s\n"
                    "If rows must agree in it, say --by %s. Else rename one, or leave it out "
                    "with cut.",
                    table->name, joined_to->name, SHOWN(name), SHOWN(name));
    if (column > 0)
        return fail(error,
                    "%s and %s both have a column without a name\n"
                    "Name one, or leave it out with cut.",
                    table->name, joined_to->name);
    // R and pandas write one in every table.
    context_note(table->context, "%s: left out the row index", table->name);
    return true;
}

bool other_choose_columns(Other *other, const Table *joined_to, Error *error)
{
    const Side *side = &other->side;
    for (size_t column = 0; column < side->table.width; column++) {
        bool is_matched = column == side->key || column == side->by;
        if (!is_matched && !choose_column(other, column, joined_to, error))
            return false;
    }
    if (!other->column_count)
        return fail(error, "%s: it has no column to append, besides those that are matched",
                    side->table.name);
    return true;
}

bool other_load(Other *other, Error *error)
{
    Table *table = &other->side.table;
    other->nulls = NEW(NullWatch, 1 + other->numeric_count);
    for (size_t i = 0; i <= other->numeric_count; i++)
        other->nulls[i] = EMPTY_NULL_WATCH;
    APPEND(other->cell_starts, other->cell_count, 0);
    BlockJob job = {other, sizeof(Loader), read_block, keep_block, release_loader};
    if (!table_run(table, &job, error) || !judge_nulls(other, error))
        return false;
    if (other->keyless && !other->count)
        return fail(error, "%s: no row has a key%s, so nothing can be matched", table->name,
                    other->side.by == NOT_FOUND ? "" : " and a group");
    if (other->keyless)
        context_note(table->context, "%s: left out %zu row%s without a key%s", table->name,
                     other->keyless, plural(other->keyless),
                     other->side.by == NOT_FOUND ? "" : " or a group");
    return index_rows(other, error);
}

void other_find_spacings(Other *other)
{
    enum { FEWEST_KEYS = 10 };
    other->spacings = NEW(double, other->groups.count);
    double *distances = NEW(double, other->count);
    for (size_t group = 0; group < other->groups.count; group++) {
        size_t first = other->group_starts[group], count = other->group_starts[group + 1] - first;
        for (size_t i = 1; i < count; i++)
            distances[i - 1] = other->positions[first + i] - other->positions[first + i - 1];
        other->spacings[group] =
            count < FEWEST_KEYS ? INFINITY : quantile_in_place(distances, count - 1, 0.5);
    }
    free(distances);
}

// One may have letters in front, as for a country. With digits there, it would be another well.
static bool is_same_but_for_prefix(const char *a, const char *b)
{
    const char *capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (!*a || !*b)
        return false;
    return strcmp(a + strspn(a, capitals), b) == 0 || strcmp(a, b + strspn(b, capitals)) == 0 ||
           strcmp(a, b) == 0;
}

size_t other_group_like(const Other *other, Text label)
{
    char *wanted = text_bare_upper(label);
    size_t found = NOT_FOUND;
    for (size_t group = 0; group < other->groups.count && found == NOT_FOUND; group++) {
        char *own = text_bare_upper(names_text(&other->groups, group));
        if (is_same_but_for_prefix(wanted, own))
            found = group;
        free(own);
    }
    free(wanted);
    return found;
}

void other_free(Other *other)
{
    free(other->columns);
    free(other->numeric);
    free(other->rows);
    free(other->positions);
    names_free(&other->groups);
    free(other->group_starts);
    free(other->spacings);
    buffer_free(&other->text);
    free(other->cell_starts);
    free(other->numbers);
    free(other->nulls);
}
