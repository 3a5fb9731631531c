#include "sniff/guesses.h"

#include "base/memory.h"
#include "base/names.h"

static void set_text(Text *owned, Text text)
{
    Text copy = {text_copy(text), text.length};
    free((char *)owned->bytes);
    *owned = copy;
}

static bool split_name(Text header, Text *name, Text *unit)
{
    if (!header.length || header.bytes[header.length - 1] != ']')
        return false;
    const char *opening = memrchr(header.bytes, '[', header.length);
    if (!opening)
        return false;
    *name = text_trim(text_between(header.bytes, opening));
    *unit = text_trim(text_between(opening + 1, header.bytes + header.length - 1));
    return name->length && !is_array_index(*unit);
}

void column_set_unit(Column *column, Text unit)
{
    column->unit = text_copy(unit);
    char *whole = name_with_unit(column->name, unit);
    set_text(&column->whole_name, text_of(whole));
    free(whole);
}

static bool holds_words(const Sample *sample, size_t first, size_t field)
{
    if (sample_holds_numbers(sample, first, field))
        return false;
    for (size_t record = first; record < sample->count; record++)
        if (sample_kind(sample, record, field) == CELL_WORD)
            return true;
    return false;
}

static void find_unit(Column *column, const Sample *sample, const Heading *heading, size_t field)
{
    Text name, unit;
    if (split_name(column->header, &name, &unit)) {
        set_text(&column->name, name);
        column->unit = text_copy(unit);
        return;
    }
    if (!heading->units_are_placed || sample_kind(sample, heading->units, field) != CELL_WORD)
        return;
    // What stands above text or dates describes them, and is no unit.
    if (!column->name.length || holds_words(sample, heading->data, field))
        return;
    unit = unit_without_brackets(sample_cell(sample, heading->units, field));
    if (unit_is_stated(unit) && !text_has_any(unit, "[]"))
        column_set_unit(column, unit);
}

// Depth[m] and Depth[ft] keep their whole names.
static void keep_twins_apart(Dialect *dialect)
{
    Names names = {0};
    size_t *bearers = NEW(size_t, dialect->width);
    for (size_t field = 0; field < dialect->width; field++)
        bearers[names_add(&names, dialect->columns[field].name)]++;
    for (size_t field = 0; field < dialect->width; field++) {
        Column *column = &dialect->columns[field];
        if (bearers[names_find(&names, column->name)] > 1)
            set_text(&column->name, column->whole_name);
    }
    free(bearers);
    names_free(&names);
}

void sniff_column_units(Dialect *dialect, const Sample *sample, const Heading *heading,
                        const TableOptions *options)
{
    bool any_unit = false;
    for (size_t field = 0; field < dialect->width; field++) {
        Column *column = &dialect->columns[field];
        set_text(&column->header, column->name);
        set_text(&column->whole_name, column->name);
        if (!options->design)
            find_unit(column, sample, heading, field);
        if (column->unit)
            any_unit = true;
    }
    if (any_unit)
        keep_twins_apart(dialect);
}
