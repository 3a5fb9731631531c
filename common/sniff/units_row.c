#include "sniff/guesses.h"

#include "unit/units.h"

// Such as <0.1, #DIV/0! or 9a; but 1/s and 10^3 are units.
static bool is_failed_value(Text cell)
{
    enum { LONGEST_TYPO = 3 }; // longer ones, such as 1000ft, are units
    if (strchr("<>#*", cell.bytes[0]))
        return true;
    if (is_digit(cell.bytes[0]) && !text_has_any(cell, "/^") && cell.length <= LONGEST_TYPO)
        return true;
    return text_is_any_of(cell, "inf|-inf|infinity|nd|n/d|n.d.|bdl|missing|error|unknown");
}

static bool says_no_unit(Text cell)
{
    return strchr("[(", cell.bytes[0]) ||
           text_is_any_of(cell, "unit|units|unitless|none|text|string|name");
}

// Above numbers it needs units. Above text it needs nothing, unless two units speak for it.
static bool has_the_look_of_units(const Sample *sample, size_t record)
{
    size_t units = 0, labels = 0;
    for (size_t field = 0; field < sample->records[record].width; field++) {
        Text cell = sample_cell(sample, record, field);
        bool numeric = sample_holds_numbers(sample, record + 1, field);
        if (sample_kind(sample, record, field) != CELL_WORD ||
            text_is_any_of(cell, "-|--|[]|()|[-]"))
            continue;
        if (numeric && is_failed_value(cell))
            return false;
        if (numeric)
            units++;
        else if (!says_no_unit(cell))
            labels++;
    }
    return labels ? units >= 2 : units >= 1;
}

static bool comes_again_in_data(const Sample *sample, size_t record, size_t field)
{
    Text word = sample_cell(sample, record, field);
    for (size_t i = record + 1; i < sample->count; i++)
        if (sample->records[i].numbers && text_equal(sample_cell(sample, i, field), word))
            return true;
    return false;
}

// As a table of plain counts has for units, or a ruled line below the names.
bool is_all_dashes(const Sample *sample, size_t record)
{
    for (size_t field = 0; field < sample->records[record].width; field++) {
        Text cell = sample_cell(sample, record, field);
        for (size_t i = 0; i < cell.length; i++)
            if (cell.bytes[i] != '-')
                return false;
    }
    return true;
}

static size_t count_known_units(const Sample *sample, size_t record)
{
    size_t count = 0;
    for (size_t field = 0; field < sample->records[record].width; field++)
        if (unit_is_known(sample_cell(sample, record, field)) &&
            sample_holds_numbers(sample, record + 1, field))
            count++;
    return count;
}

bool is_units_row(const Sample *sample, size_t record)
{
    if (record + 1 >= sample->count)
        return false;
    const SampleRecord *row = &sample->records[record];
    if (row->numbers || row->width > sample->width)
        return false;
    if (is_all_dashes(sample, record))
        return true;
    if (!has_the_look_of_units(sample, record))
        return false;
    if (count_known_units(sample, record) >= 2)
        return true;
    // A label that comes again below shows that this is data with a stray word.
    for (size_t field = 0; field < row->width; field++)
        if (sample_kind(sample, record, field) == CELL_WORD &&
            comes_again_in_data(sample, record, field))
            return false;
    return true;
}
