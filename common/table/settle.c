#include "table/match.h"

#include "sniff/ahead.h"
#include "sniff/guesses.h"
#include "sniff/sniff.h"
#include "sniff/values.h"
#include "table/lookup.h"

static void take_type_from(Column *column, const Column *other)
{
    column_set_type(column, other->type);
    column->is_unsettled = other->is_unsettled;
    column->clock = other->clock;
    column->zone_minutes = other->zone_minutes;
    column->holds_truth = other->holds_truth;
    if (!column->codes_are_known)
        column->has_codes = other->has_codes;
    if (!other->cell_unit)
        return;
    column->cell_unit = text_copy(text_of(other->cell_unit));
    column->is_money = other->is_money;
    if (column->unit)
        return;
    column_set_unit(column, text_of(other->unit));
    if (other->passed_unit)
        column->passed_unit = column->cell_unit;
}

static void learn_from(Column *column, const Column *other)
{
    if (column->shows_no_value && !other->shows_no_value)
        take_type_from(column, other);
    if (column->date_order == ORDER_UNKNOWN && other->date_order != ORDER_UNKNOWN) {
        column->date_order = other->date_order;
        column->is_unsettled = column->shows_no_value;
    }
}

static void learn_from_file(Table *table, Column *wanted, Dialect *later, Source *source,
                            size_t *budget)
{
    ColumnIndex index;
    column_index_make(&index, later);
    const NameUse *use = column_index_find(&index, wanted->name);
    if (use && later->columns[use->column].is_unsettled)
        read_ahead(later, use->column, source, &table->options, budget);
    for (size_t i = 0; i < table->width; i++) {
        Column *column = &table->files[0]->dialect.columns[i];
        use = column->is_unsettled ? column_index_find(&index, column->name) : NULL;
        if (use)
            learn_from(column, &later->columns[use->column]);
    }
    column_index_free(&index);
}

// Only a regular file can be opened twice. Its faults and notes wait for its turn in the run.
static void peek_into(Table *table, Column *wanted, const char *path, size_t *budget)
{
    if (strcmp(path, "-") == 0 || !source_total_size(&path, 1))
        return;
    FileNotes silent = {&(Context){0}};
    Source source = {0};
    Dialect later = {0};
    Error ignored;
    if (source_open(&source, path, &ignored) &&
        sniff_dialect(&later, NULL, &source, &table->options, &table->marks, &silent, &ignored))
        learn_from_file(table, wanted, &later, &source, budget);
    dialect_free(&later);
    source_close(&source);
}

static void take_recorded_order(Column *column, const TableOptions *options)
{
    if (column->date_order != ORDER_UNKNOWN || !options->recorded_dates)
        return;
    column->date_order = (DateOrder)options->recorded_dates;
}

static void settle(Table *table, size_t column)
{
    Dialect *first = &table->files[0]->dialect;
    Column *own = &first->columns[column];
    size_t budget = MOST_READ_AHEAD;
    read_ahead(first, column, &table->source, &table->options, &budget);
    for (size_t i = 1; i < table->paths.count; i++)
        if (own->is_unsettled && budget)
            peek_into(table, own, table->paths.items[i], &budget);
    // All that can be seen has been, for every column.
    if (own->is_unsettled)
        table->is_read_ahead = true;
    count_respelt_columns(table->files[0]);
}

ColumnType table_column_type(Table *table, size_t column)
{
    Column *own = &table->files[0]->dialect.columns[column];
    if (own->is_unsettled && !table->is_read_ahead)
        settle(table, column);
    if (own->is_unsettled)
        take_recorded_order(own, &table->options);
    return own->type;
}

// That of the first file to have one.
static DateOrder order_so_far(const Table *table, size_t column)
{
    for (size_t i = 0; i < table->file_count; i++) {
        const TableFile *file = table->files[i];
        DateOrder order = file->dialect.columns[file->field_of[column]].date_order;
        if (order != ORDER_UNKNOWN)
            return order;
    }
    return ORDER_UNKNOWN;
}

void settle_later_column(Table *table, size_t column, TableFile *file)
{
    const Column *first = &table->columns[column];
    Column *own = &file->dialect.columns[file->field_of[column]];
    if (own->shows_no_value && !first->shows_no_value)
        take_type_from(own, first);
    own->has_codes = first->has_codes;
    own->passed_unit = first->passed_unit;
    // Days and numbers must not mix, so the cells of the wrong kind will be refused.
    bool one_is_date = (own->type == COLUMN_DATE) != (first->type == COLUMN_DATE);
    if (one_is_date && first->type != COLUMN_TEXT && !first->shows_no_value)
        column_set_type(own, first->type);
    if (own->type != COLUMN_DATE)
        return;
    for (size_t i = table->file_count; i--;) {
        const TableFile *earlier = table->files[i];
        ClockKind clock = earlier->dialect.columns[earlier->field_of[column]].clock;
        if (clock != CLOCK_NONE)
            own->clock = clock;
    }
    // One order holds throughout: were files to differ, one that does not tell could be either.
    own->date_order = order_so_far(table, column);
    if (own->date_order == ORDER_UNKNOWN && own->is_unsettled) {
        size_t budget = MOST_READ_AHEAD;
        if (!table->recording.is_complete && !table->recording.count)
            read_ahead(&file->dialect, file->field_of[column], &table->source, &table->options,
                       &budget);
        take_recorded_order(own, &table->options);
    }
}
