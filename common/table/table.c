#include "table/table.h"

#include <unistd.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "header/vocabulary.h"
#include "sniff/sniff.h"

// What a column is found by: the bias is one column, whatever recipe it carries.
static Text key_of(const Column *column)
{
    return header_is_bias(column->name) ? text_of(BIAS_NAME) : column->name;
}

static void index_names(Names *names, NameUse **uses, const Dialect *dialect)
{
    *uses = NEW(NameUse, dialect->width);
    for (size_t column = 0; column < dialect->width; column++) {
        size_t known = names->count, name = names_add(names, key_of(&dialect->columns[column]));
        if (name == known)
            (*uses)[name].column = column;
        else
            (*uses)[name].twice = true;
    }
}

static char *folded(Text name)
{
    utf8proc_uint8_t *result = NULL;
    utf8proc_map((const utf8proc_uint8_t *)name.bytes, (utf8proc_ssize_t)name.length, &result,
                 UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                     UTF8PROC_IGNORE);
    return result ? (char *)result : text_copy(name);
}

// The number of the name, or else of the only one that differs just in case; or NOT_FOUND.
static size_t find_loosely(const Names *names, Text name)
{
    size_t found = names_find(names, name), alike = 0;
    if (found != NOT_FOUND)
        return found;
    char *wanted = folded(name);
    for (size_t i = 0; i < names->count; i++) {
        char *other = folded(names_text(names, i));
        if (strcmp(wanted, other) == 0) {
            found = i;
            alike++;
        }
        free(other);
    }
    free(wanted);
    return alike == 1 ? found : NOT_FOUND;
}

static bool fail_on_name(const Names *names, const char *file, Text name, Error *error)
{
    enum { LISTED = 12 };
    size_t nearest = names_nearest(names, name);
    if (nearest != NOT_FOUND)
        return fail(error, "%s: no column is named %s\nDid you mean %s?", file, SHOWN(name),
                    SHOWN(names_text(names, nearest)));
    Buffer list = {0};
    for (size_t i = 0; i < smaller(names->count, LISTED); i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", SHOWN(names_text(names, i)));
    error_set(error, STATUS_FAILED, "%s: no column is named %s\nThe columns are %s%s.", file,
              SHOWN(name), buffer_string(&list), names->count > LISTED ? " and more" : "");
    buffer_free(&list);
    return false;
}

static bool fail_on_twin(const char *file, Text name, Error *error)
{
    return fail(error,
                "%s: two columns are named %s\nRename one, or name them all with --header --names.",
                file, SHOWN(name));
}

static bool has_same_columns(const Table *table, const Dialect *dialect)
{
    bool same = dialect->width == table->width;
    for (size_t i = 0; same && i < table->width; i++)
        same = text_equal(dialect->columns[i].name, table->columns[i].name);
    return same;
}

static bool match_columns(const Table *table, TableFile *file, Error *error)
{
    const Dialect *dialect = &file->dialect;
    Names names = {0};
    NameUse *uses;
    index_names(&names, &uses, dialect);
    bool ok = true;
    for (size_t column = 0; ok && column < table->width; column++) {
        Text name = key_of(&table->columns[column]);
        size_t found = table->used[column] ? find_loosely(&names, name) : 0;
        // In another case, it may be another column's own.
        if (found != NOT_FOUND && table->used[column] && names_find(&names, name) == NOT_FOUND &&
            table_column_named(table, dialect->columns[uses[found].column].name) != NOT_FOUND)
            found = NOT_FOUND;
        if (found == NOT_FOUND)
            ok = fail_on_name(&names, dialect->name, name, error);
        else if (table->used[column] && uses[found].twice)
            ok = fail_on_twin(dialect->name, name, error);
        else
            file->field_of[column] = uses[found].column;
    }
    names_free(&names);
    free(uses);
    if (ok && table->passes_all && dialect->width != table->width)
        return fail(
            error, "%s: it has %zu columns, where %s has %zu\nGive all the files the same columns.",
            dialect->name, dialect->width, table->name, table->width);
    return ok;
}

static bool check_units(const Table *table, const TableFile *file, Error *error)
{
    for (size_t column = 0; column < table->width && !context_trusts(table->context, GUARD_UNITS);
         column++) {
        const char *first = table->columns[column].unit,
                   *own = file->dialect.columns[file->field_of[column]].unit;
        if (table->used[column] && first && own && *first && *own && strcasecmp(first, own) != 0)
            return fail(
                error,
                "%s: %s is in %s here, but in %s in %s\nConvert one of the files, or say --trust=units if the units are the same.",
                file->dialect.name, SHOWN(table->columns[column].name), SHOWN_STRING(own),
                SHOWN_STRING(first), table->name);
    }
    return true;
}

bool table_open_next(Table *table, Error *error)
{
    const char *path = table->paths.items[table->file_count];
    TableFile *file = NEW(TableFile, 1);
    APPEND(table->files, table->file_count, file);

    file->options = &table->options;
    source_close(&table->source);
    if (!source_open(&table->source, path, error) ||
        !sniff_dialect(&file->dialect, &table->source, &table->options, &table->marks,
                       table->context, error))
        return false;
    if (table->file_count == 1) {
        table->name = file->dialect.name;
        table->columns = file->dialect.columns;
        table->width = file->dialect.width;
        table->used = NEW(bool, table->width);
        index_names(&table->names, &table->name_uses, &file->dialect);
    }
    file->field_of = NEW(size_t, table->width);
    for (size_t column = 0; column < table->width; column++)
        file->field_of[column] = column;
    if (!has_same_columns(table, &file->dialect) && !match_columns(table, file, error))
        return false;
    file->marks_of = NEW(const MissingMarks *, table->width);
    for (size_t column = 0; column < table->width; column++)
        file->marks_of[column] = file->dialect.columns[file->field_of[column]].marks;
    return check_units(table, file, error);
}

static bool check_marked_columns(const Table *table, Error *error)
{
    for (size_t i = table->options.recorded_marks; i < table->marks.count; i++) {
        Text name = table->marks.own[i].column;
        bool found = !name.length;
        for (size_t column = 0; column < table->width; column++)
            found = found || text_equal_ignoring_case(name, table->columns[column].name);
        if (!found) {
            fail_on_name(&table->names, table->name, name, error);
            error_prefix(error, "--na COLUMN=LIST: ");
            return false;
        }
    }
    return true;
}

bool table_open(Table *table, const TableOptions *options, Strings paths, const Context *context,
                Error *error)
{
    static const char *standard_input[] = {"-"};
    *table = (Table){.context = context,
                     .options = *options,
                     .paths = paths.count ? paths : (Strings){standard_input, 1}};
    mark_rules_init(&table->marks, options);
    if (!paths.count && isatty(STDIN_FILENO))
        return fail_usage(error, "no input: name a file, or pipe one in");
    return table_open_next(table, error) && check_marked_columns(table, error);
}

void table_close(Table *table)
{
    for (size_t i = 0; i < table->file_count; i++) {
        dialect_free(&table->files[i]->dialect);
        free(table->files[i]->field_of);
        free(table->files[i]->marks_of);
        free(table->files[i]);
    }
    free(table->files);
    free(table->used);
    free(table->name_uses);
    names_free(&table->names);
    mark_rules_free(&table->marks);
    source_close(&table->source);
}

size_t table_column_named(const Table *table, Text name)
{
    size_t found = names_find(&table->names, name);
    return found == NOT_FOUND ? found : table->name_uses[found].column;
}

size_t table_column_like(const Table *table, Text name)
{
    size_t found = find_loosely(&table->names, name);
    return found == NOT_FOUND ? found : table->name_uses[found].column;
}

bool table_use(Table *table, size_t column, Error *error)
{
    Text name = key_of(&table->columns[column]);
    table->used[column] = true;
    return !table->name_uses[names_find(&table->names, name)].twice ||
           fail_on_twin(table->name, name, error);
}

bool table_find(Table *table, Text name, size_t *column, Error *error)
{
    *column = table_column_like(table, name);
    return *column == NOT_FOUND ? fail_on_name(&table->names, table->name, name, error)
                                : table_use(table, *column, error);
}

void table_pass_all(Table *table)
{
    table->passes_all = true;
    for (size_t column = 0; column < table->width; column++)
        table->used[column] = true;
}
