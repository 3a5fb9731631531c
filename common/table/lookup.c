#include "table/lookup.h"

#include <utf8proc.h>

#include "base/memory.h"
#include "header/vocabulary.h"
#include "table/match.h"
#include "unit/mnemonics.h"

Text lookup_key(const Column *column)
{
    return header_is_bias(column->name) ? text_of(BIAS_NAME) : column->name;
}

void lookup_index(Names *names, NameUse **uses, const Dialect *dialect)
{
    *uses = NEW(NameUse, 2 * dialect->width);
    for (size_t column = 0; column < dialect->width; column++) {
        size_t known = names->count, name = names_add(names, lookup_key(&dialect->columns[column]));
        if (name == known)
            (*uses)[name].column = column;
        else
            (*uses)[name].twice = true;
    }
    for (size_t column = 0; column < dialect->width; column++) {
        const Column *own = &dialect->columns[column];
        if (!own->unit)
            continue;
        size_t known = names->count;
        if (names_add(names, own->whole_name) == known)
            (*uses)[known].column = column;
    }
}

static char *folded(Text name)
{
    utf8proc_uint8_t *result = NULL;
    utf8proc_map((const utf8proc_uint8_t *)name.bytes, (utf8proc_ssize_t)name.length, &result,
                 UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    return result ? (char *)result : text_copy(name);
}

size_t lookup_loosely(const Names *names, Text name)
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

// DT[us/ft], where DT is a name too. Such names are indexed after all the others.
static bool is_second_name(const Names *names, size_t place)
{
    Text name = names_text(names, place);
    const char *bracket = memrchr(name.bytes, '[', name.length);
    return bracket && names_find(names, text_between(name.bytes, bracket)) < place;
}

bool fail_on_name(const Names *names, const char *file, Text name, Error *error)
{
    enum { LISTED = 12 };
    size_t other = mnemonic_among(names, name);
    if (other != NOT_FOUND)
        return fail(
            error,
            "%s: no column is named %s\nIf %s is the same curve, read the logs with rg-las --alias %s=%s.",
            file, SHOWN(name), SHOWN(names_text(names, other)), SHOWN(name),
            SHOWN(names_text(names, other)));
    size_t nearest = names_nearest(names, name);
    if (nearest != NOT_FOUND)
        return fail(error, "%s: no column is named %s\nDid you mean %s?", file, SHOWN(name),
                    SHOWN(names_text(names, nearest)));
    Buffer list = {0};
    size_t count = names->count;
    while (count && is_second_name(names, count - 1))
        count--;
    for (size_t i = 0; i < smaller(count, LISTED); i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", SHOWN(names_text(names, i)));
    error_set(error, STATUS_FAILED, "%s: no column is named %s\nThe columns are %s%s.", file,
              SHOWN(name), buffer_string(&list), count > LISTED ? " and more" : "");
    buffer_free(&list);
    return false;
}

bool fail_on_twin(const char *file, Text name, Error *error)
{
    return fail(error,
                "%s: two columns are named %s\nRename one, or name them all with --header --names.",
                file, SHOWN(name));
}

size_t table_column_named(const Table *table, Text name)
{
    size_t found = names_find(&table->names, name);
    return found == NOT_FOUND ? found : table->name_uses[found].column;
}

size_t table_column_like(const Table *table, Text name)
{
    size_t found = lookup_loosely(&table->names, name);
    return found == NOT_FOUND ? found : table->name_uses[found].column;
}

size_t table_well_column(const Table *table)
{
    static const char *const names[] = {"WELL",         "WELLNAME", "WELLID", "WELLBORE",
                                        "WELLBORENAME", "BOREHOLE", "UWI"};
    size_t found = NOT_FOUND, best = COUNT_OF(names);
    for (size_t column = 0; column < table->width; column++) {
        char *name = text_bare_upper(table->columns[column].name);
        for (size_t rank = 0; rank < best; rank++) {
            if (strcmp(name, names[rank]) == 0) {
                found = column;
                best = rank;
            }
        }
        free(name);
    }
    return found;
}

bool table_use(Table *table, size_t column, Error *error)
{
    Text name = lookup_key(&table->columns[column]);
    bool was_used = table->used[column];
    table->used[column] = true;
    table_column_type(table, column);
    if (table->name_uses[names_find(&table->names, name)].twice)
        return fail_on_twin(table->name, name, error);
    return was_used || match_late_column(table, column, error);
}

bool table_find(Table *table, Text name, size_t *column, Error *error)
{
    *column = table_column_like(table, name);
    return *column == NOT_FOUND ? fail_on_name(&table->names, table->name, name, error)
                                : table_use(table, *column, error);
}
