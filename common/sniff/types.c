#include "sniff/types.h"

#include "sniff/codes.h"
#include "sniff/styles.h"

enum {
    // Among fewer values, a true category may well have no level twice.
    FEWEST_IDENTIFIERS = 51,
    // Short of 100, since names and keys have a few duplicates.
    IDENTIFIER_PERCENT_DISTINCT = 90,
};

typedef struct {
    const Sample *sample;
    const Heading *heading;
    const MissingMarks *sample_marks;
} TypeEvidence;

// By majority of the cells that can be read only one way.
static char decimal_mark(const TypeEvidence *evidence, char separator, const TableOptions *options)
{
    const Sample *sample = evidence->sample;
    size_t first_row = evidence->heading->data;
    if (options->decimal)
        return options->decimal == DECIMAL_COMMA ? ',' : '.';
    if (separator == ',' || first_row >= sample->count)
        return '.';
    size_t points = 0, commas = 0;
    for (size_t i = sample->records[first_row].first; i < sample->cell_count; i++) {
        if (sample->kinds[i] == CELL_POINT)
            points++;
        else if (sample->kinds[i] == CELL_COMMA)
            commas++;
    }
    return commas > points ? ',' : '.';
}

// One 1,234.5 shows what 1,234 means.
static bool shows_grouping(const Sample *sample, char point)
{
    CellKind settled = point == '.' ? CELL_POINT : CELL_COMMA;
    for (size_t i = 0; i < sample->cell_count; i++)
        if (sample->kinds[i] == settled && text_has_any(sample->cells[i], ",") &&
            text_has_any(sample->cells[i], "."))
            return true;
    return false;
}

static const CellStyle *choose_style(const Sample *sample, char point, const TableOptions *options)
{
    if (options->design)
        return &plain_style;
    if (options->decimal || shows_grouping(sample, point))
        return &grouped_style;
    return &cautious_style;
}

// A column with marks of its own may see a cell otherwise than the sample did.
static CellKind kind_in_column(const TypeEvidence *evidence, size_t record, size_t field,
                               const Column *column)
{
    if (column->marks == evidence->sample_marks)
        return sample_kind(evidence->sample, record, field);
    return cell_kind(column->marks, sample_cell(evidence->sample, record, field));
}

// Distinct values are counted, so that no run of one stray word outvotes the numbers.
typedef struct {
    Names words, numbers;
    size_t cells; // that went into either
} DistinctValues;

static void collect_words(DistinctValues *values, const TypeEvidence *evidence, size_t field,
                          const Column *column)
{
    bool has_header = evidence->heading->header != NO_RECORD;
    for (size_t record = evidence->heading->data; record < evidence->sample->count; record++) {
        if (kind_in_column(evidence, record, field, column) != CELL_WORD)
            continue;
        Text cell = sample_cell(evidence->sample, record, field);
        if (has_header && text_equal(cell, column->name))
            continue; // the header again
        names_add(&values->words, cell);
        values->cells++;
    }
}

// Stops once they match the words, for that settles the type.
static void collect_numbers(DistinctValues *values, const TypeEvidence *evidence, size_t field,
                            const Column *column)
{
    for (size_t record = evidence->heading->data; record < evidence->sample->count; record++) {
        if (values->numbers.count >= values->words.count)
            return;
        if (cell_is_number(kind_in_column(evidence, record, field, column))) {
            names_add(&values->numbers, sample_cell(evidence->sample, record, field));
            values->cells++;
        }
    }
}

static void describe_text(Column *column, const DistinctValues *values)
{
    size_t distinct = values->words.count + values->numbers.count;
    column->is_identifier = values->cells >= FEWEST_IDENTIFIERS &&
                            100 * distinct >= IDENTIFIER_PERCENT_DISTINCT * values->cells;
    column->is_one_word = distinct == 1;
    column->doubtful_mark = mark_like_labels(&values->words, column->marks);
}

static void decide_type(Column *column, const TypeEvidence *evidence, size_t field)
{
    DistinctValues values = {0};
    collect_words(&values, evidence, field, column);
    collect_numbers(&values, evidence, field, column);
    column->type = values.words.count > values.numbers.count ? COLUMN_TEXT : COLUMN_NUMBER;
    if (column->type == COLUMN_TEXT)
        describe_text(column, &values);
    names_free(&values.words);
    names_free(&values.numbers);
}

void sniff_types(Dialect *dialect, const Sample *sample, const Heading *heading,
                 const MissingMarks *sample_marks, const TableOptions *options)
{
    const TypeEvidence evidence = {sample, heading, sample_marks};
    dialect->point = decimal_mark(&evidence, dialect->separator, options);
    const CellStyle *style = choose_style(sample, dialect->point, options);
    for (size_t field = 0; field < dialect->width; field++) {
        Column *column = &dialect->columns[field];
        decide_type(column, &evidence, field);
        column->style = style;
        if (heading->units != NO_RECORD)
            column->unit = text_copy(sample_cell(sample, heading->units, field));
    }
}
