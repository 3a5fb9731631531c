// The one evaluator: a step at a time, over all the rows of a block.
#include "term/frame.h"

#include "base/memory.h"
#include "base/spool.h"
#include "csv/write.h"
#include "sniff/codes.h"

#define FOR_EACH_ROW(expression)                                                                   \
    for (size_t row = 0; row < rows; row++) {                                                      \
        const double a = left[row], b = right[row];                                                \
        out[row] = isunordered(a, b) ? NAN : (double)(expression);                                 \
    }                                                                                              \
    break

static void calculate(TermKind kind, const double *left, const double *right, double *out,
                      size_t rows)
{
    switch (kind) {
    case TERM_OR: FOR_EACH_ROW((a != 0) | (b != 0));
    case TERM_AND: FOR_EACH_ROW((a != 0) & (b != 0));
    case TERM_NOT: FOR_EACH_ROW(a == 0);
    case TERM_LESS: FOR_EACH_ROW(a < b);
    case TERM_AT_MOST: FOR_EACH_ROW(a <= b);
    case TERM_GREATER: FOR_EACH_ROW(a > b);
    case TERM_AT_LEAST: FOR_EACH_ROW(a >= b);
    case TERM_IS: FOR_EACH_ROW(a == b);
    case TERM_IS_NOT: FOR_EACH_ROW(a != b);
    case TERM_ADD: FOR_EACH_ROW(a + b);
    case TERM_SUBTRACT: FOR_EACH_ROW(a - b);
    case TERM_MULTIPLY: FOR_EACH_ROW(a * b);
    case TERM_DIVIDE: FOR_EACH_ROW(a / b);
    case TERM_NEGATE: FOR_EACH_ROW(-a);
    case TERM_POWER: FOR_EACH_ROW(b == 2 ? a * a : pow(a, b));
    case TERM_LOG: FOR_EACH_ROW(log(a));
    case TERM_LOG10: FOR_EACH_ROW(log10(a));
    case TERM_LOG2: FOR_EACH_ROW(log2(a));
    case TERM_EXP: FOR_EACH_ROW(exp(a));
    case TERM_SQRT: FOR_EACH_ROW(sqrt(a));
    case TERM_ABS: FOR_EACH_ROW(fabs(a));
    case TERM_FLOOR: FOR_EACH_ROW(floor(a));
    case TERM_MIN: FOR_EACH_ROW(a < b ? a : b);
    default: FOR_EACH_ROW(a > b ? a : b);
    }
}

// What is not finite becomes missing. Returns how often that was news.
static size_t blank_undefined(const double *left, const double *right, double *out, size_t rows)
{
    size_t undefined = 0;
    for (size_t row = 0; row < rows; row++) {
        bool finite = isfinite(out[row]);
        undefined += !finite & !isunordered(left[row], right[row]);
        out[row] = finite ? out[row] + 0.0 : NAN; // and -0 becomes 0
    }
    return undefined;
}

static size_t match_label(Frame *frame, const Step *step, const Block *block, double *out)
{
    // Only a number, or text beyond ASCII, has other spellings.
    bool varies = label_is_number(step->label, &(double){0});
    for (size_t i = 0; i < step->label.length; i++)
        varies |= (step->label.bytes[i] & 0x80) != 0;
    size_t matches = 0;
    for (size_t row = 0; row < block->rows; row++) {
        Text label = block_label(block, row, step->column);
        bool equal = text_equal(
            varies ? label_normalised(label, block->file->dialect.point, &frame->scratch) : label,
            step->label);
        matches += equal;
        out[row] = label.length ? (double)equal : NAN;
    }
    return matches;
}

static void blank_dropped_rows(const Block *block, double *values)
{
    for (size_t row = 0; block->dropped && row < block->rows; row++)
        values[row] = block_keeps(block, row) ? values[row] : NAN;
}

static void run_step(Frame *frame, const Step *step, size_t number, const Block *block)
{
    double *out = frame_values(frame, number);
    const double *left = frame_values(frame, step->left), *right = frame_values(frame, step->right);
    if (step->kind == TERM_COLUMN) {
        blank_dropped_rows(block, out);
    } else if (step->kind == TERM_NUMBER) {
        for (size_t row = 0; row < block->rows; row++)
            out[row] = step->number;
    } else if (step->kind == TERM_LITERAL) {
        frame->results[number].tally = match_label(frame, step, block, out);
    } else {
        calculate(step->kind, left, right, out, block->rows);
        frame->results[number].tally = blank_undefined(left, right, out, block->rows);
    }
}

static void run_steps(Frame *frame, const Program *program, Block *block, size_t first, size_t end)
{
    NumberColumn *columns = frame->columns + first;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        if (program->steps[i].kind != TERM_COLUMN)
            continue;
        frame->results[i].column = &columns[count];
        columns[count++] =
            (NumberColumn){.column = program->steps[i].column, .values = frame_values(frame, i)};
    }
    block_read_numbers(block, columns, count);
    for (size_t i = first; i < end; i++)
        run_step(frame, &program->steps[i], i, block);
}

static void apply_filter(Frame *frame, const Program *program, Block *block)
{
    const double *wanted = frame_values(frame, program->filter);
    frame->filter_false = frame->filter_missing = 0;
    for (size_t row = 0; row < block->rows; row++) {
        if (fabs(wanted[row]) > 0 || !block_keeps(block, row))
            continue;
        if (isnan(wanted[row]))
            frame->filter_missing++;
        else
            frame->filter_false++;
        block_drop(block, row);
    }
    for (size_t i = 0; i < program->filter_steps; i++)
        blank_dropped_rows(block, frame_values(frame, i));
}

static void check_labels(const Program *program, Block *block, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        refuse_mark_among_codes(block, program->label_columns[i]);
}

void frame_run(Frame *frame, const Program *program, Block *block)
{
    if (!frame->results) {
        frame->results = NEW(StepResult, program->step_count);
        frame->columns = NEW(NumberColumn, program->step_count);
    }
    frame->stride = block_padded_rows(block);
    frame->values =
        scratch_aligned(&frame->storage, program->step_count * frame->stride * sizeof(double));
    if (program->filter != NOT_FOUND) {
        check_labels(program, block, 0, program->filter_labels);
        run_steps(frame, program, block, 0, program->filter_steps);
        apply_filter(frame, program, block);
    }
    check_labels(program, block, program->filter_labels, program->label_count);
    run_steps(frame, program, block, program->filter_steps, program->step_count);
    for (StepResult *result = frame->results; result < frame->results + program->step_count;
         result++)
        if (result->column)
            result->lows = null_watch_of(block, result->column);
}

void frame_merge(const Frame *frame, Program *program, const Block *block)
{
    for (size_t i = 0; i < program->step_count; i++) {
        program->steps[i].tally += frame->results[i].tally;
        if (frame->results[i].column)
            null_watch_merge(&program->steps[i].lows, &frame->results[i].lows, block);
    }
    program->filter_false += frame->filter_false;
    program->filter_missing += frame->filter_missing;
}

void frame_free(Frame *frame)
{
    free(frame->columns);
    free(frame->results);
    buffer_free(&frame->storage);
    buffer_free(&frame->scratch);
}

void frame_cache_labels(const Frame *frame, const Block *block, Operand operand, LabelCache *cache,
                        int32_t *codes)
{
    NumberString room;
    for (size_t row = 0; row < block->rows; row++)
        codes[row] = block_keeps(block, row)
                         ? label_cache_add(cache, frame_label(frame, block, operand, row, &room))
                         : NO_LEVEL;
}

char *frame_put_value(char *out, const Frame *frame, const Block *block, Operand operand,
                      size_t row)
{
    if (operand.step == NOT_FOUND)
        return put_block_field(out, block, block_label(block, row, operand.column));
    double value = frame_values(frame, operand.step)[row];
    if (operand.column == NOT_FOUND || isnan(value) ||
        (block->flags[row] & ROW_RESPELT && frame->results[operand.step].column->reworded))
        return number_write(out, value);
    return put_with_point(out, block_field(block, row, operand.column));
}
