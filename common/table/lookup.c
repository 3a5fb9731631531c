#include "table/lookup.h"

#include <ctype.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "header/vocabulary.h"
#include "table/match.h"
#include "unit/mnemonics.h"

Text lookup_key(const Column *column)
{
    return header_is_bias(column->name) ? text_of(BIAS_NAME) : column->name;
}

// It lies in `room`.
static Text folded(Text name, Buffer *room)
{
    utf8proc_uint8_t *result = NULL;
    if (!text_is_ascii(name))
        utf8proc_map((const utf8proc_uint8_t *)name.bytes, (utf8proc_ssize_t)name.length, &result,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    room->length = 0;
    buffer_put(room, result ? text_of((char *)result) : name);
    free(result);
    for (size_t i = 0; i < room->length; i++)
        room->bytes[i] = (char)tolower((unsigned char)room->bytes[i]);
    return buffer_text(room);
}

static void fold_names(ColumnIndex *index)
{
    Buffer room = {0};
    index->only_names = NEW(size_t, index->names.count);
    for (size_t name = 0; name < index->names.count; name++) {
        size_t known = index->folded.count;
        size_t place = names_add(&index->folded, folded(names_text(&index->names, name), &room));
        index->only_names[place] = place == known ? name : NOT_FOUND;
    }
    buffer_free(&room);
}

void column_index_make(ColumnIndex *index, const Dialect *dialect)
{
    *index = (ColumnIndex){.uses = NEW(NameUse, 2 * dialect->width)};
    Names *names = &index->names;
    for (size_t column = 0; column < dialect->width; column++) {
        size_t known = names->count, name = names_add(names, lookup_key(&dialect->columns[column]));
        if (name == known)
            index->uses[name].column = column;
        else
            index->uses[name].twice = true;
    }
    for (size_t column = 0; column < dialect->width; column++) {
        const Column *own = &dialect->columns[column];
        size_t known = names->count;
        if (own->unit && names_add(names, own->whole_name) == known)
            index->uses[known].column = column;
    }
    fold_names(index);
}

void column_index_free(ColumnIndex *index)
{
    names_free(&index->names);
    names_free(&index->folded);
    free(index->uses);
    free(index->only_names);
}

const NameUse *column_index_find(const ColumnIndex *index, Text name)
{
    size_t found = names_find(&index->names, name);
    if (found == NOT_FOUND) {
        Buffer room = {0};
        size_t place = names_find(&index->folded, folded(name, &room));
        buffer_free(&room);
        found = place == NOT_FOUND ? NOT_FOUND : index->only_names[place];
    }
    return found == NOT_FOUND ? NULL : &index->uses[found];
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
    size_t found = names_find(&table->index.names, name);
    return found == NOT_FOUND ? found : table->index.uses[found].column;
}

size_t table_column_like(const Table *table, Text name)
{
    const NameUse *use = column_index_find(&table->index, name);
    return use ? use->column : NOT_FOUND;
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
    if (table->index.uses[names_find(&table->index.names, name)].twice)
        return fail_on_twin(table->name, name, error);
    return was_used || match_late_column(table, column, error);
}

bool table_find(Table *table, Text name, size_t *column, Error *error)
{
    *column = table_column_like(table, name);
    return *column == NOT_FOUND ? fail_on_name(&table->index.names, table->name, name, error)
                                : table_use(table, *column, error);
}
