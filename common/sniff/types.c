#include "sniff/guesses.h"

#include "sniff/figure.h"
#include "sniff/styles.h"
#include "sniff/values.h"

// The cells that can be read only one way, and those that they must settle.
typedef struct {
    size_t points, commas;
    size_t doubtful;                       // such as 1,234, which have two readings
    size_t grouped_points, grouped_commas; // 1,234.5 and 1.234,5
} MarkVotes;

static void vote_on_mark(MarkVotes *votes, Text cell, CellKind kind)
{
    Figure figure;
    if ((kind == CELL_WORD || kind == CELL_FORMATTED) && figure_split(cell, &figure)) {
        cell = figure.digits;
        kind = number_kind(cell);
        if (kind == CELL_WORD && text_has_any(cell, ",") && !text_has_any(cell, "."))
            kind = cell_kind(&(MissingMarks){0}, cell) == CELL_FORMATTED ? CELL_COMMA : CELL_WORD;
    }
    if (kind == CELL_POINT) {
        votes->points++;
        if (text_has_any(cell, ",") && text_has_any(cell, "."))
            votes->grouped_points++;
    } else if (kind == CELL_COMMA) {
        votes->commas++;
        if (text_has_any(cell, ".") && text_has_any(cell, ","))
            votes->grouped_commas++;
    } else if (kind == CELL_EITHER) {
        votes->doubtful++;
    }
}

static MarkVotes vote_on_marks(const Sample *sample, size_t first_row)
{
    MarkVotes votes = {0};
    if (first_row >= sample->count)
        return votes;
    for (size_t i = sample->records[first_row].first; i < sample->cell_count; i++)
        vote_on_mark(&votes, sample->cells[i], sample->kinds[i]);
    return votes;
}

static char decimal_mark(const MarkVotes *votes, char separator, const TableOptions *options)
{
    if (options->decimal)
        return options->decimal == DECIMAL_COMMA ? ',' : '.';
    return separator != ',' && votes->commas > votes->points ? ',' : '.';
}

// 1,234,567 has one reading too; but it may be a list, so it speaks only for its own column.
static bool shows_two_groups(const Sample *sample, size_t first_row, size_t field, char point)
{
    CellKind grouped = point == '.' ? CELL_POINT : CELL_COMMA;
    for (size_t record = first_row; record < sample->count; record++)
        if (sample_kind(sample, record, field) == grouped &&
            text_has_any(sample_cell(sample, record, field), point == '.' ? "," : "."))
            return true;
    return false;
}

static void set_marks(Dialect *dialect, const MarkVotes *votes, const TableOptions *options)
{
    dialect->point = decimal_mark(votes, dialect->separator, options);
    // One 1,234.5 shows what 1,234 means.
    size_t grouped = dialect->point == '.' ? votes->grouped_points : votes->grouped_commas;
    bool groups_thousands = options->decimal || grouped;
    // Semicolons are the custom where the point groups thousands.
    bool may_be_european = dialect->point == ',' || (dialect->separator == ';' && !votes->points);
    for (size_t field = 0; field < dialect->width; field++) {
        Column *column = &dialect->columns[field];
        column->groups_thousands = groups_thousands;
        column->shows_no_mark = !votes->points && !groups_thousands;
        column->doubts_points = column->may_be_european = may_be_european && !groups_thousands;
    }
}

// Most columns are plain numbers, which the sample's kinds show without a vote.
static bool has_only_plain_numbers(const Sample *sample, size_t first_row, size_t field)
{
    bool has_number = false;
    for (size_t record = first_row; record < sample->count; record++) {
        CellKind kind = sample_kind(sample, record, field);
        if (kind == CELL_WORD || kind == CELL_FORMATTED)
            return false;
        if (kind != CELL_MISSING)
            has_number = true;
    }
    return has_number;
}

static bool stands_quoted(const Sample *sample, Text label)
{
    Buffer quoted = {0};
    buffer_put_delimited(&quoted, label, '"', '"');
    bool found =
        memmem(sample->original.bytes, sample->original.length, quoted.bytes, quoted.length);
    buffer_free(&quoted);
    return found;
}

// R writes every label in quotes, and NA without them.
static bool is_only_mark_bare(const Sample *sample, size_t first_row, size_t field, Text mark,
                              Text label)
{
    for (size_t record = first_row; record < sample->count; record++)
        if (text_equal(sample_cell(sample, record, field), mark))
            return stands_quoted(sample, label) && !stands_quoted(sample, mark);
    return false;
}

static void type_by_vote(Column *column, const Sample *sample, size_t first_row, size_t field,
                         char point)
{
    ColumnValues values = {0};
    for (size_t record = first_row; record < sample->count; record++)
        column_values_add(&values, column, sample_cell(sample, record, field), point);
    if (values.cells) {
        decide_type(column, &values);
        if (column->doubtful_mark &&
            is_only_mark_bare(sample, first_row, field, text_of(column->doubtful_mark),
                              names_text(&values.distinct, 0)))
            column->doubtful_mark = NULL;
        column->is_identifier = column->type == COLUMN_TEXT &&
                                looks_like_identifier(values.distinct.count, values.cells);
    } else {
        column->style = &open_style;
        column->shows_no_value = column->is_unsettled = true;
    }
    names_free(&values.distinct);
}

void sniff_types(Dialect *dialect, const Sample *sample, const Heading *heading,
                 const MissingMarks *sample_marks, const TableOptions *options)
{
    if (options->design) {
        dialect->point = '.';
        for (size_t field = 0; field < dialect->width; field++)
            dialect->columns[field].style = &plain_style;
        return;
    }
    MarkVotes votes = vote_on_marks(sample, heading->data);
    set_marks(dialect, &votes, options);
    for (size_t field = 0; field < dialect->width; field++) {
        Column *column = &dialect->columns[field];
        if (votes.doubtful && shows_two_groups(sample, heading->data, field, dialect->point)) {
            column->groups_thousands = true;
            column->doubts_points = column->may_be_european = column->shows_no_mark = false;
        }
        column->censored = options->censored;
        column->date_order = (DateOrder)options->dates;
        // A column with marks of its own may see a cell otherwise than the sample did.
        if (column->marks == sample_marks && has_only_plain_numbers(sample, heading->data, field))
            column_set_type(column, COLUMN_NUMBER);
        else
            type_by_vote(column, sample, heading->data, field, dialect->point);
    }
}
