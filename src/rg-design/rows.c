#include "rows.h"

#include "base/memory.h"
#include "csv/write.h"

typedef enum {
    ROW_BY_ROW,
    IN_DIGITS,
    BIAS_ONE,
    COPIED_WHOLE,
    COPIED_BY_FIELD,
    COPIED_LABEL, // unless it is a mark of a missing value
} WayOfWriting;

// Numbers that are written together cost a fraction as much, and so many stay in the cache.
enum { BATCH = 128 };

// Plain numbers keep their bytes, so neighbouring ones are copied together.
typedef struct {
    const OutColumn *column;
    size_t count;
    WayOfWriting way;
    size_t first_field, last_field;
    const MissingMarks *marks; // for COPIED_LABEL
    const double *values;      // for IN_DIGITS
    NumberString *digits;      // likewise: of the present batch of rows
} Stretch;

// NULL unless it is a column of the table, read as numbers.
static const NumberColumn *numbers_of(const Frame *frame, const OutColumn *column)
{
    Operand operand = column->operand;
    if (column->kind != OUT_VALUES || operand.column == NOT_FOUND || operand.step == NOT_FOUND)
        return NULL;
    return frame->results[operand.step].column;
}

// Numbers that are computed, or that the file spells in its own way; else NULL.
static const double *new_numbers_of(const Frame *frame, const OutColumn *column)
{
    Operand operand = column->operand;
    if (column->kind != OUT_VALUES || operand.step == NOT_FOUND)
        return NULL;
    const StepResult *result = &frame->results[operand.step];
    if (result->labels || (operand.column != NOT_FOUND && !result->column->made_anew))
        return NULL;
    return frame_values(frame, operand.step);
}

static bool is_plain_label(const Block *block, const OutColumn *column)
{
    return column->kind != OUT_BIAS && column->operand.step == NOT_FOUND && !block->delicate;
}

static size_t find_stretches(const Plan *plan, const Frame *frame, const Block *block,
                             bool leaves_holes, Stretch *stretches)
{
    size_t count = 0;
    for (const OutColumn *column = plan->columns; column < plan->columns + plan->count; column++) {
        const double *values = new_numbers_of(frame, column);
        if (values) {
            stretches[count++] =
                (Stretch){column, 1, IN_DIGITS, .values = values,
                          .digits = NEW(NumberString, smaller(BATCH, block_padded_rows(block)))};
            continue;
        }
        if (!leaves_holes && is_plain_label(block, column)) {
            size_t field = block->file->field_of[column->operand.column];
            stretches[count++] =
                (Stretch){column, 1,     COPIED_LABEL,
                          field,  field, .marks = block->file->marks_of[column->operand.column]};
            continue;
        }
        if (!numbers_of(frame, column)) {
            stretches[count++] =
                (Stretch){column, 1, .way = column->kind == OUT_BIAS ? BIAS_ONE : ROW_BY_ROW};
            continue;
        }
        WayOfWriting way = block->verbatim ? COPIED_WHOLE : COPIED_BY_FIELD;
        size_t field = block->file->field_of[column->operand.column];
        Stretch *last = count ? &stretches[count - 1] : NULL;
        if (last && last->way == way && last->last_field + 1 == field) {
            last->count++;
            last->last_field++;
        } else {
            stretches[count++] = (Stretch){column, 1, way, field, field, NULL};
        }
    }
    return count;
}

// A column may be written several times over, and a number may be written anew.
static size_t room_needed(const Plan *plan, const Frame *frame, const Block *block)
{
    size_t *uses = NEW(size_t, plan->program.table->width), most = 1, written_anew = NUMBER_ROOM;
    for (const OutColumn *column = plan->columns; column < plan->columns + plan->count; column++) {
        Operand operand = column->operand;
        if (column->kind == OUT_BIAS)
            continue;
        if (operand.column != NOT_FOUND)
            most = larger(most, ++uses[operand.column]);
        written_anew += frame_value_room(frame, operand);
    }
    free(uses);
    return most * block_room(block) + written_anew * block->rows;
}

static char *put_values(char *out, const Frame *frame, const Block *block, size_t row,
                        const Stretch *stretch)
{
    for (const OutColumn *column = stretch->column; column < stretch->column + stretch->count;
         column++) {
        out = frame_put_value(out, frame, block, column->operand, row);
        *out++ = ',';
    }
    return out;
}

// Whether every row is two pieces of the input with the bias between them, as most designs are.
static bool is_two_copies(const Stretch *stretches, size_t count, const Block *block)
{
    return count == 3 && stretches[0].way == COPIED_WHOLE && stretches[1].way == BIAS_ONE &&
           stretches[2].way == COPIED_WHOLE && block_is_plain(block);
}

static char *put_two_copies(char *out, const Block *block, const Stretch *stretches)
{
    const FieldStrip left = block_strip(block, stretches[0].first_field, stretches[0].last_field);
    const FieldStrip right = block_strip(block, stretches[2].first_field, stretches[2].last_field);
    const size_t rows = block->rows;
    for (size_t row = 0; row < rows; row++) {
        Text predictors = strip_text(left, row), target = strip_text(right, row);
        out = put_bytes(out, predictors);
        memcpy(out, ",1,", 4);
        out = put_bytes(out + 3, target);
        *out++ = '\n';
    }
    return out;
}

static void write_digits(const Stretch *stretches, size_t count, size_t first_row, size_t rows)
{
    for (size_t i = 0; i < count; i++)
        if (stretches[i].way == IN_DIGITS)
            number_write_all(stretches[i].digits, stretches[i].values + first_row, rows);
}

static char *put_stretches(char *out, const Buffer *text, const Stretch *stretches, size_t count,
                           const Frame *frame, const Block *block, OneHotBlock *one_hot)
{
    const Stretch *end = stretches + count;
    // Held here, since any write of text might otherwise have changed them.
    const char *bytes = block->text;
    const int32_t *before = block->before, *after = block->after;
    const size_t stride = block->stride, rows = block->rows;
    const uint8_t *all_flags = block->flags;
    for (size_t row = 0; row < rows; row++, before += stride, after += stride) {
        if (row % BATCH == 0)
            write_digits(stretches, count, row, smaller(BATCH, rows - row));
        const uint8_t flags = all_flags[row];
        if (flags & ROW_DROPPED)
            continue;

        for (const Stretch *stretch = stretches; stretch < end; stretch++) {
            size_t first = stretch->first_field, last = stretch->last_field;
            if (stretch->way == COPIED_WHOLE && !flags) {
                out = put_bytes(out, text_between(bytes + before[first] + 1, bytes + after[last]));
                *out++ = ',';
            } else if (stretch->way == BIAS_ONE) {
                out = mempcpy(out, "1,", 2);
            } else if (stretch->way == COPIED_BY_FIELD && !flags) {
                for (size_t field = first; field <= last; field++) {
                    out = put_with_point(
                        out, text_between(bytes + before[field] + 1, bytes + after[field]));
                    *out++ = ',';
                }
            } else if (stretch->way == COPIED_LABEL) {
                Text label = text_between(bytes + before[first] + 1, bytes + after[first]);
                if (!is_missing(stretch->marks, label, block->file->dialect.point))
                    out = put_bytes(out, label);
                *out++ = ',';
            } else if (stretch->way == IN_DIGITS) {
                const NumberString *digits = &stretch->digits[row % BATCH];
                out = put_bytes(out, (Text){digits->string, digits->length});
                *out++ = ',';
            } else {
                uint32_t start = (uint32_t)(out - text->bytes);
                out = put_values(out, frame, block, row, stretch);
                if (one_hot && is_expanded(stretch->column))
                    one_hot->holes[one_hot->hole_count++] =
                        (Hole){start, (uint32_t)(out - text->bytes)};
            }
        }
        out[-1] = '\n';
    }
    return out;
}

void put_design_rows(Buffer *text, const Plan *plan, const Frame *frame, const Block *block,
                     OneHotBlock *one_hot)
{
    Stretch *stretches = NEW(Stretch, plan->count);
    size_t count = find_stretches(plan, frame, block, one_hot != NULL, stretches);
    char *out = buffer_reserve(text, room_needed(plan, frame, block));
    if (is_two_copies(stretches, count, block))
        out = put_two_copies(out, block, stretches);
    else
        out = put_stretches(out, text, stretches, count, frame, block, one_hot);
    buffer_commit(text, out);
    for (size_t i = 0; i < count; i++)
        free(stretches[i].digits);
    free(stretches);
}
