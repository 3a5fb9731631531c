#include "rows.h"

#include "base/memory.h"

// What the earlier model did not write stays empty: this model's would be of another prediction.
static char *put_earlier_predictions(char *out, const Outputs *outputs, const Block *block,
                                     size_t row)
{
    for (size_t i = 0; i < outputs->predictor->count; i++) {
        size_t column = outputs->earlier_columns[i];
        if (column != NOT_FOUND)
            out = put_block_field(out, block, block_field(block, row, column));
        *out++ = ',';
    }
    return out;
}

static char *put_predictions(char *out, const Outputs *outputs, const Frame *frame,
                             const Block *block, const Predicted *predicted, size_t row)
{
    const Predictor *predictor = outputs->predictor;
    for (size_t i = 0; i < predictor->count; i++) {
        char *start = out;
        if (outputs->has_measured && predictor->columns[i].tag == TAG_FILLED)
            out = frame_put_value(out, frame, block, outputs->measured, row);
        if (out == start)
            out = put_bytes(out, predicted_text(predictor, predicted, i, row));
        *out++ = ',';
    }
    return out;
}

// The influence and the effects are spelled for so many rows at a time, which stay in the cache.
enum { BATCH = 64 };

// As in -1.2345678901234567e-300.
enum { LONGEST_NUMBER = 24 };

// `texts` has BATCH places for each column.
static void spell_answers(NumberString *texts, const Outputs *outputs, BlockResults results,
                          size_t first)
{
    const Rows *rows = &results.input->rows;
    RowRange range = {first, smaller(BATCH, rows->count - first)};
    for (size_t i = 0; i < outputs->diagnostics->count; i++, texts += BATCH)
        number_write_all(texts, results.diagnosed->values + i * rows->stride + first, range.count);
    for (size_t i = 0; i < outputs->effects->count; i++, texts += BATCH) {
        if (first > 0 && !outputs->effects->items[i].source)
            continue; // the bias is the same in every batch
        double values[BATCH];
        effects_find(outputs->effects, i, rows, range, values);
        number_write_all(texts, values, range.count);
    }
}

static char *put_answers(char *out, const NumberString *texts, size_t count)
{
    for (size_t i = 0; i < count; i++, texts += BATCH) {
        memcpy(out, texts->string, LONGEST_NUMBER);
        out += texts->length;
        *out++ = ',';
    }
    return out;
}

static char *put_no_answers(char *out, const Outputs *outputs)
{
    memset(out, ',', outputs_count_answers(outputs));
    return out + outputs_count_answers(outputs);
}

// Each field may be written as it was, as a measured value, and in each scoring column.
static size_t room_needed(const Outputs *outputs, const Block *block)
{
    size_t extra_columns = outputs->scoring_count + (outputs->has_measured ? 1 : 0);
    size_t row_room = outputs->predictor->row_room +
                      (extra_columns + outputs_count_answers(outputs)) * (NUMBER_ROOM + 1);
    return (1 + extra_columns) * block_room(block) + block->rows * row_room;
}

// Whether each row is its own bytes and then its predictions, as most are.
static bool only_appends(const Outputs *outputs, const Block *block)
{
    return outputs->run_count == 1 && run_is_verbatim(block, outputs->runs[0]) &&
           !outputs->scoring_count && outputs->earlier_prediction == NOT_FOUND &&
           !outputs->has_measured && !outputs_count_answers(outputs) && !block->dropped;
}

static size_t append_predictions(Buffer *text, const Outputs *outputs, const Block *block,
                                 const Predicted *results)
{
    const size_t *field_of = block->file->field_of, rows = block->rows;
    const ColumnRun run = outputs->runs[0];
    const FieldStrip passed = block_strip(block, field_of[run.first], field_of[run.end - 1]);
    const Predictor predictor = *outputs->predictor;
    const Predicted predicted = *results;
    char *out = buffer_reserve(text, room_needed(outputs, block));
    size_t empty = 0;
    for (size_t row = 0; row < rows; row++) {
        out = put_bytes(out, strip_text(passed, row));
        for (size_t i = 0; i < predictor.count; i++) {
            *out++ = ',';
            out = put_bytes(out, predicted_text(&predictor, &predicted, i, row));
        }
        *out++ = '\n';
        if (!has_prediction(&predicted, row))
            empty++;
    }
    buffer_commit(text, out);
    return empty;
}

size_t outputs_put_rows(Buffer *text, const Outputs *outputs, const Block *block,
                        BlockResults results)
{
    if (only_appends(outputs, block))
        return append_predictions(text, outputs, block, results.predicted);
    const Frame *frame = &results.input->frame;
    size_t answer_count = outputs_count_answers(outputs);
    NumberString *answers = NEW(NumberString, answer_count * BATCH);
    bool verbatim = true;
    for (size_t i = 0; i < outputs->run_count; i++)
        verbatim = verbatim && run_is_verbatim(block, outputs->runs[i]);
    size_t room = room_needed(outputs, block);
    for (size_t i = 0; i < outputs->scoring_count; i++) // a computed label may be of any length
        room += block->rows * frame_value_room(frame, outputs->scoring[i].operand);
    char *out = buffer_reserve(text, room);
    size_t empty = 0;
    for (size_t row = 0; row < block->rows; row++) {
        if (answer_count && row % BATCH == 0)
            spell_answers(answers, outputs, results, row);
        if (results.row_ends && row)
            results.row_ends[row - 1] = (size_t)(out - text->bytes);
        if (!block_keeps(block, row))
            continue;
        for (size_t i = 0; i < outputs->run_count; i++)
            out = put_run(out, block, row, outputs->runs[i], verbatim);
        for (size_t i = 0; i < outputs->scoring_count; i++) {
            out = frame_put_value(out, frame, block, outputs->scoring[i].operand, row);
            *out++ = ',';
        }
        bool is_answered = false;
        if (outputs->earlier_prediction != NOT_FOUND &&
            block_label(block, row, outputs->earlier_prediction).length) {
            out = put_earlier_predictions(out, outputs, block, row);
        } else {
            out = put_predictions(out, outputs, frame, block, results.predicted, row);
            is_answered = has_prediction(results.predicted, row);
            if (!is_answered)
                empty++;
        }
        if (answer_count)
            out = is_answered ? put_answers(out, answers + row % BATCH, answer_count)
                              : put_no_answers(out, outputs);
        out[-1] = '\n';
    }
    buffer_commit(text, out);
    if (results.row_ends && block->rows)
        results.row_ends[block->rows - 1] = text->length;
    free(answers);
    return empty;
}
