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

static bool match_column(const Table *table, size_t column, TableFile *file, const Names *names,
                         const NameUse *uses, Error *error)
{
    const Dialect *dialect = &file->dialect;
    if (!table->used[column]) {
        file->field_of[column] = 0; // nothing reads it, so any field will do
        return true;
    }
    Text name = lookup_key(&table->columns[column]);
    size_t found = lookup_loosely(names, name);
    if (found == NOT_FOUND)
        return fail_on_name(names, dialect->name, name, error);
    // In another case, it may be another column's own.
    size_t field = uses[found].column;
    bool exact = names_find(names, name) != NOT_FOUND;
    if (!exact && table_column_named(table, dialect->columns[field].name) != NOT_FOUND)
        return fail_on_name(names, dialect->name, name, error);
    if (uses[found].twice)
        return fail_on_twin(dialect->name, name, error);
    file->field_of[column] = field;
    return true;
}

static bool match_by_name(const Table *table, TableFile *file, Error *error)
{
    const Dialect *dialect = &file->dialect;
    Names names = {0};
    NameUse *uses;
    lookup_index(&names, &uses, dialect);
    bool ok = true;
    for (size_t column = 0; ok && column < table->width; column++)
        ok = match_column(table, column, file, &names, uses, error);
    names_free(&names);
    free(uses);
    if (ok && table->passes_all && dialect->width != table->width)
        return fail(
            error, "%s: it has %zu columns, where %s has %zu\nGive all the files the same columns.",
            dialect->name, dialect->width, table->name, table->width);
    return ok;
}

static bool units_differ(const char *one, const char *other)
{
    bool both_known = one && *one && other && *other;
    return both_known && strcasecmp(one, other) != 0;
}

static bool check_units(const Table *table, const TableFile *file, Error *error)
{
    if (context_trusts(table->context, GUARD_UNITS))
        return true;
    for (size_t column = 0; column < table->width; column++) {
        const char *first = table->columns[column].unit;
        const char *own = file->dialect.columns[file->field_of[column]].unit;
        if (table->used[column] && units_differ(first, own))
            return fail(error,
                        "%s: %s is in %s here, but in %s in %s\n"
                        "Convert one of the files, or say --trust=units if the units are the same.",
                        file->dialect.name, SHOWN(table->columns[column].name), SHOWN_STRING(own),
                        SHOWN_STRING(first), table->name);
    }
    return true;
}

bool match_file(const Table *table, TableFile *file, Error *error)
{
    file->field_of = NEW(size_t, table->width);
    for (size_t column = 0; column < table->width; column++)
        file->field_of[column] = column;
    if (!has_same_columns(table, &file->dialect) && !match_by_name(table, file, error))
        return false;
    file->marks_of = NEW(const MissingMarks *, table->width);
    for (size_t column = 0; column < table->width; column++)
        file->marks_of[column] = file->dialect.columns[file->field_of[column]].marks;
    return check_units(table, file, error);
}
