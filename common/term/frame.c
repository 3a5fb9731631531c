// The one evaluator: a step at a time, over all the rows of a block.
#include "term/frame.h"

#include "base/memory.h"
#include "base/spool.h"
#include "csv/write.h"
#include "sniff/codes.h"

static bool any_is_missing(const double *const *arguments, size_t count, size_t row)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(arguments[i][row]))
            return true;
    return false;
}

size_t run_call(const Step *step, const double *const *arguments, double *out, size_t rows)
{
    step->function->kernel(arguments, step->count, out, rows);
    size_t undefined = 0;
    for (size_t row = 0; row < rows; row++) {
        if (isfinite(out[row])) {
            out[row] += 0.0; // -0 becomes 0
            continue;
        }
        out[row] = NAN;
        if (!any_is_missing(arguments, step->count, row))
            undefined++;
    }
    return undefined;
}

static size_t call_on_block(Frame *frame, const Step *step, double *out, size_t rows)
{
    const double **arguments = scratch_aligned(&frame->scratch, step->count * sizeof(double *));
    for (size_t i = 0; i < step->count; i++)
        arguments[i] = frame_values(frame, step->arguments[i]);
    return run_call(step, arguments, out, rows);
}

// Of a step that takes labels from a column, or from its one argument.
static Operand source_of(const Step *step)
{
    return (Operand){step->column, step->count ? step->arguments[0] : NOT_FOUND};
}

// Only a number, or text beyond ASCII, has other spellings.
static bool has_other_spellings(Text label)
{
    return !text_is_ascii(label) || label_is_number(label, &(double){0});
}

// True and false are also 1 and 0.
static int truth_or_digit(Text label)
{
    return text_is(label, "0") || text_is(label, "1") ? label.bytes[0] - '0' : label_truth(label);
}

// A label that some term names is meant to be told from its look-alike.
static void refuse_other_case(const Program *program, const Step *step, Text label, Block *block,
                              size_t row)
{
    if (names_find(&program->named_labels, label) != NOT_FOUND || !block_keeps(block, row))
        return;
    block_refuse(block, row,
                 "column %s: \"%s\" is compared with \"%s\", from which it differs only in case\n"
                 "Spell it one way. If they are different labels, say --trust=label.",
                 SHOWN_STRING(step->title), SHOWN(label), SHOWN(step->label));
}

// Returns how many rows match.
static size_t test_labels(Frame *frame, const Program *program, const Step *step, Block *block,
                          double *out)
{
    Operand source = source_of(step);
    int truth = truth_or_digit(step->label);
    bool varies = truth >= 0 || has_other_spellings(step->label);
    bool guards_case =
        !program->checks_one_hot && !context_trusts(program->table->context, GUARD_LABEL);
    double if_missing = step->label.length ? NAN : 1;
    size_t matches = 0;
    for (size_t row = 0; row < block->rows; row++) {
        NumberString room;
        Text label = frame_label(frame, block, source, row, &room);
        if (varies)
            label = label_or_code_normalised(label, holds_codes(block, source),
                                             point_of(block, source), &frame->scratch);
        bool equal = truth >= 0 ? truth_or_digit(label) == truth : text_equal(label, step->label);
        if (!equal && guards_case && label.length == step->label.length &&
            labels_differ_only_in_case(label, step->label))
            refuse_other_case(program, step, label, block, row);
        matches += equal ? 1 : 0;
        out[row] = label.length ? (double)equal : if_missing;
    }
    return matches;
}

static void call_for_labels(Frame *frame, const Step *step, LabelValues *out, size_t rows)
{
    LabelArgument *arguments = scratch_aligned(&frame->scratch, step->count * sizeof *arguments);
    for (size_t i = 0; i < step->count; i++) {
        const StepLabels *labels = frame->results[step->arguments[i]].labels;
        arguments[i] = (LabelArgument){frame_values(frame, step->arguments[i]),
                                       labels ? &labels->values : NULL};
    }
    step->label_kernel(arguments, step->count, &step->listed, out, rows);
}

static void spell_new_cells(StepLabels *own)
{
    Buffer cell = {0};
    for (size_t code = own->cells.count; code < own->values.labels.count; code++) {
        cell.length = 0;
        buffer_put_field(&cell, names_text(&own->values.labels, code));
        names_add(&own->cells, buffer_text(&cell));
        own->longest_cell = larger(own->longest_cell, cell.length);
    }
    buffer_free(&cell);
}

static void find_labels(Frame *frame, const Step *step, StepResult *result, const Block *block)
{
    if (!result->labels)
        result->labels = NEW(StepLabels, 1);
    StepLabels *own = result->labels;
    LabelValues *out = &own->values;
    RESERVE(out->codes, out->capacity, block->rows);
    if (step->kind == STEP_LABELS) {
        own->cache.holds_codes = holds_codes(block, source_of(step));
        own->cache.keeps_case = true; // or the spelling would depend on the thread
        frame_cache_labels(frame, block, source_of(step), &own->cache, out->codes);
        label_cache_resolve(&own->cache, point_of(block, source_of(step)), &out->labels, out->codes,
                            block->rows);
    } else if (step->kind == STEP_LABEL_CONSTANT) {
        int32_t code =
            step->label.length ? (int32_t)names_add(&out->labels, step->label) : NO_LEVEL;
        for (size_t row = 0; row < block->rows; row++)
            out->codes[row] = code;
    } else {
        call_for_labels(frame, step, out, block->rows);
    }
    spell_new_cells(own);
}

static void run_step(Frame *frame, const Program *program, size_t number, Block *block)
{
    const Step *step = &program->steps[number];
    StepResult *result = &frame->results[number];
    double *out = frame_values(frame, number);
    switch (step->kind) {
    case STEP_COLUMN: block_blank_dropped_rows(block, out); break;
    case STEP_CONSTANT:
        for (size_t row = 0; row < block->rows; row++)
            out[row] = step->number;
        break;
    case STEP_CALL: result->tally = call_on_block(frame, step, out, block->rows); break;
    case STEP_WINDOW:
    case STEP_POSITION:
        memcpy(out, block_staged(block, step->window), block->rows * sizeof *out);
        block_blank_dropped_rows(block, out);
        break;
    case STEP_LABEL_TEST: result->tally = test_labels(frame, program, step, block, out); break;
    default: find_labels(frame, step, result, block);
    }
}

// Some of a program's steps.
typedef struct {
    size_t first, end;
    bool only_before_windows;
} StepRange;

static bool includes(StepRange range, const Step *step)
{
    return !range.only_before_windows || (step->feeds_window && !step->follows_window);
}

// All the columns are read together, a tile of rows at a time.
static void run_steps(Frame *frame, const Program *program, Block *block, StepRange range)
{
    NumberColumn *columns = frame->columns + range.first;
    size_t count = 0;
    for (size_t i = range.first; i < range.end; i++) {
        const Step *step = &program->steps[i];
        if (step->kind != STEP_COLUMN || !includes(range, step))
            continue;
        frame->results[i].column = &columns[count];
        columns[count++] = (NumberColumn){.column = step->column,
                                          .values = frame_values(frame, i),
                                          .as_written = step->as_written};
    }
    block_read_numbers(block, columns, count);
    for (size_t i = range.first; i < range.end; i++)
        if (includes(range, &program->steps[i]))
            run_step(frame, program, i, block);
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
        if (program->steps[i].kind != STEP_CONSTANT) // which kernels may read from the first row
            block_blank_dropped_rows(block, frame_values(frame, i));
}

static void check_labels(const Program *program, Block *block, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        refuse_mark_among_codes(block, program->label_columns[i]);
}

static void start_block(Frame *frame, const Program *program, const Block *block)
{
    if (!frame->results) {
        frame->step_count = program->step_count;
        frame->results = NEW(StepResult, program->step_count);
        frame->columns = NEW(NumberColumn, program->step_count);
    }
    frame->stride = block_padded_rows(block);
    frame->values =
        scratch_aligned(&frame->storage, program->step_count * frame->stride * sizeof(double));
}

void frame_run_before_windows(Frame *frame, const Program *program, Block *block)
{
    start_block(frame, program, block);
    run_steps(frame, program, block,
              (StepRange){0, program->step_count, .only_before_windows = true});
}

void frame_run(Frame *frame, const Program *program, Block *block)
{
    start_block(frame, program, block);
    if (program->filter != NOT_FOUND) {
        check_labels(program, block, 0, program->filter_labels);
        run_steps(frame, program, block, (StepRange){0, program->filter_steps});
        apply_filter(frame, program, block);
    }
    check_labels(program, block, program->filter_labels, program->label_count);
    run_steps(frame, program, block, (StepRange){program->filter_steps, program->step_count});
    for (size_t i = 0; i < program->step_count; i++)
        if (frame->results[i].column)
            frame->results[i].nulls = null_watch_of(block, frame->results[i].column);
}

bool frame_judge_nulls(const Frame *frame, const Program *program, const Block *block, Error *error)
{
    if (context_trusts(program->table->context, GUARD_NULL))
        return true;
    for (size_t i = 0; i < program->step_count; i++) {
        const StepResult *result = &frame->results[i];
        if (result->column && !null_watch_judge_so_far(&program->steps[i].nulls, &result->nulls,
                                                       block, result->column, error))
            return false;
    }
    return true;
}

void frame_merge(const Frame *frame, Program *program, const Block *block)
{
    for (size_t i = 0; i < program->step_count; i++) {
        program->steps[i].tally += frame->results[i].tally;
        if (frame->results[i].column)
            null_watch_merge(&program->steps[i].nulls, &frame->results[i].nulls, block);
    }
    program->filter_false += frame->filter_false;
    program->filter_missing += frame->filter_missing;
}

void frame_free(Frame *frame)
{
    for (size_t i = 0; i < frame->step_count; i++) {
        StepLabels *labels = frame->results[i].labels;
        if (!labels)
            continue;
        names_free(&labels->values.labels);
        free(labels->values.codes);
        label_cache_free(&labels->cache);
        names_free(&labels->cells);
        free(labels);
    }
    free(frame->columns);
    free(frame->results);
    buffer_free(&frame->storage);
    buffer_free(&frame->scratch);
}

static void cache_many_labels(const Frame *frame, const Block *block, Operand operand,
                              LabelCache *cache, int32_t *codes)
{
    NumberString rooms[NAMES_BATCH];
    Text labels[NAMES_BATCH];
    for (size_t first = 0; first < block->rows; first += NAMES_BATCH) {
        size_t count = smaller(NAMES_BATCH, block->rows - first);
        for (size_t i = 0; i < count; i++)
            labels[i] = block_keeps(block, first + i)
                            ? frame_label(frame, block, operand, first + i, &rooms[i])
                            : text_of("");
        label_cache_add_batch(cache, labels, count, codes + first);
    }
}

void frame_cache_labels(const Frame *frame, const Block *block, Operand operand, LabelCache *cache,
                        int32_t *codes)
{
    if (names_are_many(&cache->written)) {
        cache_many_labels(frame, block, operand, cache, codes);
        return;
    }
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
    const StepResult *result = &frame->results[operand.step];
    if (result->labels) {
        int32_t code = result->labels->values.codes[row];
        return code == NO_LEVEL ? out
                                : put_bytes(out, names_text(&result->labels->cells, (size_t)code));
    }
    double value = frame_values(frame, operand.step)[row];
    bool is_own_text = operand.column != NOT_FOUND && !isnan(value) && !result->column->made_anew &&
                       !(block->flags[row] & ROW_RESPELT && result->column->reworded);
    return is_own_text ? put_with_point(out, block_field(block, row, operand.column))
                       : number_write(out, value);
}

size_t frame_value_room(const Frame *frame, Operand operand)
{
    if (operand.step == NOT_FOUND)
        return 0;
    const StepResult *result = &frame->results[operand.step];
    if (result->labels)
        return result->labels->longest_cell + 1;
    return operand.column == NOT_FOUND || result->column->reworded ? NUMBER_ROOM : 0;
}
