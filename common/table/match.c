#include "table/match.h"

#include "base/memory.h"
#include "table/lookup.h"

static bool has_same_columns(const Table *table, const Dialect *dialect)
{
    if (dialect->width != table->width)
        return false;
    for (size_t i = 0; i < table->width; i++)
        if (!text_equal(dialect->columns[i].name, table->columns[i].name))
            return false;
    return true;
}

static bool match_column(const Table *table, size_t column, TableFile *file,
                         const ColumnIndex *index, Error *error)
{
    const Dialect *dialect = &file->dialect;
    if (!table->used[column]) {
        file->field_of[column] = 0; // nothing reads it, so any field will do
        return true;
    }
    Text name = lookup_key(&table->columns[column]);
    const Names *names = &index->names;
    const NameUse *use = column_index_find(index, name);
    if (!use)
        return fail_on_name(names, dialect->name, name, error);
    // In another case, it may be another column's own.
    size_t field = use->column;
    bool exact = names_find(names, name) != NOT_FOUND;
    if (!exact && table_column_named(table, dialect->columns[field].name) != NOT_FOUND)
        return fail_on_name(names, dialect->name, name, error);
    if (use->twice)
        return fail_on_twin(dialect->name, name, error);
    file->field_of[column] = field;
    return true;
}

static bool match_by_name(const Table *table, TableFile *file, Error *error)
{
    const Dialect *dialect = &file->dialect;
    ColumnIndex index;
    column_index_make(&index, dialect);
    bool ok = true;
    for (size_t column = 0; ok && column < table->width; column++)
        ok = match_column(table, column, file, &index, error);
    column_index_free(&index);
    if (ok && table->passes_all && dialect->width != table->width)
        return fail(
            error, "%s: it has %zu columns, where %s has %zu\nGive all the files the same columns.",
            dialect->name, dialect->width, table->name, table->width);
    return ok;
}

// The first file that states the column's unit, which may be this one; or NULL.
static const TableFile *file_with_unit(const Table *table, size_t column)
{
    for (size_t i = 0; i < table->file_count; i++) {
        const TableFile *file = table->files[i];
        if (file->dialect.columns[file->field_of[column]].unit)
            return file;
    }
    return NULL;
}

static bool find_conversions(const Table *table, size_t column, const TableFile *file, Error *error)
{
    Column *own = &file->dialect.columns[file->field_of[column]];
    if (!own->unit || own->type != COLUMN_NUMBER)
        return true;
    const TableFile *first = file_with_unit(table, column);
    const char *unit = first->dialect.columns[first->field_of[column]].unit;
    bool ok = units_reconcile(own->name, text_of(own->unit), text_of(unit), first->dialect.name,
                              table->context, &own->to_table_unit, error);
    own->to_wanted_unit = own->to_table_unit;
    const Column *wanting = &table->columns[column];
    if (ok && wanting->wanted_unit)
        ok = units_reconcile(own->name, text_of(own->unit), text_of(wanting->wanted_unit),
                             wanting->wanted_by, table->context, &own->to_wanted_unit, error);
    if (wanting->wanted_unit && !wanting->unit)
        own->to_table_unit = own->to_wanted_unit;
    if (!ok)
        error_prefix(error, "%s: ", file->dialect.name);
    return ok;
}

bool table_want_unit(Table *table, size_t column, const char *unit, const char *whose, Error *error)
{
    Column *own = &table->files[0]->dialect.columns[column];
    table_column_type(table, column);
    free(own->wanted_unit);
    own->wanted_unit = text_copy(text_of(unit));
    own->wanted_by = whose;
    return find_conversions(table, column, table->files[0], error);
}

void count_respelt_columns(TableFile *file)
{
    file->respelt_columns = 0;
    for (size_t field = 0; field < file->dialect.width; field++)
        if (column_is_respelt(&file->dialect.columns[field]))
            file->respelt_columns++;
}

static bool read_like_first_file(Table *table, size_t column, TableFile *file, Error *error)
{
    file->marks_of[column] = file->dialect.columns[file->field_of[column]].marks;
    if (!table->used[column])
        return true;
    settle_later_column(table, column, file);
    return find_conversions(table, column, file, error);
}

bool match_file(Table *table, TableFile *file, Error *error)
{
    file->field_of = NEW(size_t, table->width);
    for (size_t column = 0; column < table->width; column++)
        file->field_of[column] = column;
    if (!has_same_columns(table, &file->dialect) && !match_by_name(table, file, error))
        return false;
    file->marks_of = NEW(const MissingMarks *, table->width);
    for (size_t column = 0; column < table->width; column++)
        if (!read_like_first_file(table, column, file, error))
            return false;
    count_respelt_columns(file);
    return true;
}

static bool match_one_column(const Table *table, size_t column, TableFile *file, Error *error)
{
    if (has_same_columns(table, &file->dialect))
        return true;
    ColumnIndex index;
    column_index_make(&index, &file->dialect);
    bool ok = match_column(table, column, file, &index, error);
    column_index_free(&index);
    return ok;
}

bool match_late_column(Table *table, size_t column, Error *error)
{
    for (size_t i = 1; i < table->file_count; i++)
        if (!match_one_column(table, column, table->files[i], error))
            return false;
    for (size_t i = 1; i < table->file_count; i++) {
        if (!read_like_first_file(table, column, table->files[i], error))
            return false;
        count_respelt_columns(table->files[i]);
    }
    return true;
}
