// A row is written as:  group and kept columns, fold, target, trials, count, predictions.
#include "write.h"

#include "base/memory.h"
#include "csv/write.h"
#include "model/design_units.h"
#include "resample/partition.h"

// In the side text each row has one of these, and then the three pieces of text that it measures.
typedef struct {
    uint32_t leading; // the group and kept columns, each with its comma
    uint32_t target;  // the target and any trials
    uint32_t count;   // then the count, for where it is not shared out
    uint32_t is_fitted;
} KeptRow;

static const Term *written_target(const Validation *validation)
{
    const Term *target = design_target(&validation->training.design)->term;
    return validation->settings->unlog && target->count ? target->arguments[0] : target;
}

// A kept column that is the target, or the group, would stand twice.
static bool is_leading(const Validation *validation, const DesignColumn *column)
{
    const DesignColumn *group = design_role(&validation->training.design, TAG_GROUP);
    if (column->role != TAG_GROUP && column->role != TAG_KEEP)
        return false;
    if (term_equal(column->term, written_target(validation)))
        return false;
    return column == group || !group || !term_equal(column->term, group->term);
}

// With a comma before it; or nothing, if there is no such column.
static char *put_role(char *out, const Design *design, const DesignColumn *role, const Block *block,
                      size_t row)
{
    if (!role)
        return out;
    *out++ = ',';
    return put_block_field(out, block, block_field(block, row, (size_t)(role - design->columns)));
}

static char *put_target(char *out, const Validation *validation, const Block *block, size_t row)
{
    const Design *design = &validation->training.design;
    Text field = block_field(block, row, design->count - 1);
    double value;
    if (validation->settings->unlog && number_read(field, '.', &value))
        return number_write(out, unlogged(design, value));
    return put_block_field(out, block, field);
}

void keep_written_columns(void *context, const Block *block, Buffer *out)
{
    const Validation *validation = context;
    const Design *design = &validation->training.design;
    const DesignColumn *trials = design_role(design, TAG_TRIALS),
                       *count = design_role(design, TAG_COUNT);
    size_t *leading = NEW(size_t, design->count), leading_count = 0;
    for (size_t i = 0; i < design->count; i++)
        if (is_leading(validation, &design->columns[i]))
            leading[leading_count++] = i;

    char *end =
        buffer_reserve(out, block_room(block) + block->rows * (sizeof(KeptRow) + NUMBER_ROOM));
    for (size_t row = 0; row < block->rows; row++) {
        char *start = end, *leading_text = start + sizeof(KeptRow), *target_text = leading_text;
        for (size_t i = 0; i < leading_count; i++) {
            target_text = put_block_field(target_text, block, block_field(block, row, leading[i]));
            *target_text++ = ',';
        }
        char *count_text =
            put_role(put_target(target_text, validation, block, row), design, trials, block, row);
        end = put_role(count_text, design, count, block, row);
        KeptRow kept = {(uint32_t)(target_text - leading_text),
                        (uint32_t)(count_text - target_text), (uint32_t)(end - count_text),
                        block_keeps(block, row)};
        memcpy(start, &kept, sizeof kept);
    }
    buffer_commit(out, end);
    free(leading);
}

typedef struct {
    size_t rows, empty, undetermined, outside;
} RowCounts;

typedef struct {
    const Validation *validation;
    Output *output;
    RowCounts counts;
} Writer;

typedef struct {
    size_t start, length;
} Span;

typedef struct {
    Visit visit;
    Partition partition;
    Predicted predicted;
    Buffer cells; // the predictions' text, fold by fold
    Span *spans;  // where each dealt row's is
    size_t span_capacity;
    Buffer side_text, text;
    RowCounts counts;
} Worker;

static void predict_fold(const Validation *validation, const FoldRows *own, Worker *worker)
{
    const Predictor *predictor = &validation->predictor;
    const Model *model = &validation->models[own->fold];
    Predicted *predicted = &worker->predicted;
    predictor_run(predictor, model, &own->rows, predicted);
    for (size_t row = 0; row < own->rows.count; row++) {
        char *start = buffer_reserve(&worker->cells, predictor->row_room), *out = start;
        for (size_t i = 0; i < predictor->count; i++) {
            *out++ = ',';
            out = put_bytes(out, predicted_text(predictor, predicted, i, row));
        }
        worker->spans[own->listed[row]] = (Span){worker->cells.length, (size_t)(out - start)};
        buffer_commit(&worker->cells, out);
        if (!has_prediction(predicted, row))
            worker->counts.empty++;
    }
    worker->counts.undetermined += predicted->undetermined;
    worker->counts.outside += predicted->outside;
    if (predicted->outside && predictor->settings.outside == OUTSIDE_FAIL &&
        !worker->visit.failed) {
        worker->visit.failed = true;
        describe_outside(model, &own->rows, predicted, &worker->visit.error);
        error_prefix(&worker->visit.error, "in fold %zu, ", own->fold + 1);
    }
}

// `dealt` is the row's place among the dealt rows, or NOT_FOUND if it is in no fold.
static void put_row(const Validation *validation, Worker *worker, const KeptRow *kept,
                    const char *text, size_t dealt)
{
    const Predictor *predictor = &validation->predictor;
    const DealtRows *rows = &worker->partition.dealt;
    bool has_fold = dealt != NOT_FOUND;
    char *out = buffer_reserve(&worker->text, kept->leading + kept->target + kept->count +
                                                  2 * NUMBER_ROOM + predictor->row_room);
    out = mempcpy(out, text, kept->leading);
    if (has_fold)
        out = number_write(out, (double)rows->fold[dealt] + 1);
    *out++ = ',';
    out = mempcpy(out, text + kept->leading, kept->target);
    if (has_fold && rows->source) {
        *out++ = ',';
        out = number_write(out, rows->rows.frequency[dealt]);
    } else {
        out = mempcpy(out, text + kept->leading + kept->target, kept->count);
    }
    if (has_fold) {
        out = mempcpy(out, worker->cells.bytes + worker->spans[dealt].start,
                      worker->spans[dealt].length);
    } else {
        memset(out, ',', predictor->count);
        out += predictor->count;
    }
    *out++ = '\n';
    buffer_commit(&worker->text, out);
}

// A row whose count is shared out is written once for each of its folds.
static void put_rows(const Validation *validation, Worker *worker, Text side_text)
{
    const DealtRows *rows = &worker->partition.dealt;
    size_t dealt = 0, fitted = 0;
    while (side_text.length) {
        KeptRow kept;
        memcpy(&kept, side_text.bytes, sizeof kept);
        const char *text = side_text.bytes + sizeof kept;
        side_text = text_after(side_text, sizeof kept + kept.leading + kept.target + kept.count);
        if (!kept.is_fitted) {
            put_row(validation, worker, &kept, text, NOT_FOUND);
            continue;
        }
        do
            put_row(validation, worker, &kept, text, dealt++);
        while (rows->source && dealt < rows->rows.count && rows->source[dealt] == fitted);
        fitted++;
    }
}

static void predict_chunk(void *context, void *state)
{
    const Validation *validation = ((Writer *)context)->validation;
    const Spool *side_texts = &validation->side_text.spool;
    Worker *worker = state;
    Visit *visit = &worker->visit;
    partition_make(&worker->partition, &validation->folds, visit);
    worker->counts = (RowCounts){.rows = worker->partition.dealt.rows.count};
    worker->cells.length = worker->text.length = 0;
    RESERVE(worker->spans, worker->span_capacity, worker->counts.rows);
    for (size_t i = 0; i < worker->partition.count; i++)
        predict_fold(validation, &worker->partition.folds[i], worker);
    if (visit->failed)
        return;

    Text side_text = spool_text(side_texts, visit->chunk, &worker->side_text, &visit->error);
    if (side_text.bytes)
        put_rows(validation, worker, side_text);
    else
        visit->failed = true;
}

static bool write_chunk(void *context, void *state, Error *error)
{
    Writer *writer = context;
    const Worker *worker = state;
    writer->counts.rows += worker->counts.rows;
    writer->counts.empty += worker->counts.empty;
    writer->counts.undetermined += worker->counts.undetermined;
    writer->counts.outside += worker->counts.outside;
    return output_write(writer->output, buffer_text(&worker->text), error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    partition_free(&worker->partition);
    predicted_free(&worker->predicted);
    free(worker->spans);
    buffer_free(&worker->cells);
    buffer_free(&worker->side_text);
    buffer_free(&worker->text);
}

static void put_own_name(Buffer *out, const Design *design, const Term *term)
{
    char *spelling = term_spelling(term);
    Text name = term->kind == TERM_COLUMN ? term->text : text_of(spelling);
    buffer_put_name_cell(out, text_is(name, "fold") ? text_of("own_fold") : name,
                         recipe_unit(&design->recipe, term));
    free(spelling);
}

static bool write_header(const Validation *validation, Output *output, Error *error)
{
    static const Tag roles[] = {TAG_TRIALS, TAG_COUNT};
    const Design *design = &validation->training.design;
    Buffer header = {0};
    for (size_t i = 0; i < design->count; i++)
        if (is_leading(validation, &design->columns[i]))
            put_own_name(&header, design, design->columns[i].term);
    buffer_put_cell(&header, text_of("fold"));
    put_own_name(&header, design, validation->predictor.target);
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (design_role(design, roles[i]))
            buffer_put_cell(&header, text_of(design_role(design, roles[i])->header));
    predictor_put_headers(&header, &validation->predictor);
    buffer_end_row(&header);
    return output_write_and_free(output, &header, error);
}

static void note_counts(const Validation *validation, RowCounts counts)
{
    const Context *context = validation->training.context;
    size_t unseen = counts.empty - counts.undetermined;
    if (validation->settings->outside == OUTSIDE_MISSING)
        unseen -= counts.outside;
    if (unseen)
        context_note(context, "%zu row%s no prediction, since the other folds lack %s level",
                     unseen, unseen == 1 ? " has" : "s have", unseen == 1 ? "its" : "their");
    if (counts.undetermined)
        context_note(
            context,
            "%zu of %zu rows have no prediction, since they need a coefficient that the other folds cannot give",
            counts.undetermined, counts.rows);
    if (counts.outside)
        context_note(context, "%zu of %zu rows lie outside the range of the other folds",
                     counts.outside, counts.rows);
}

bool write_predictions(const Validation *validation, Output *output, Error *error)
{
    Writer writer = {validation, output};
    Visitor visitor = {&writer,     sizeof(Worker), predict_chunk,
                       write_chunk, release_worker, .sees_empty = true};
    Dataset data = training_dataset(&validation->training);
    bool ok = write_header(validation, output, error) && dataset_visit(&data, 1, &visitor, error);
    visitor_free(&visitor);
    if (ok)
        note_counts(validation, writer.counts);
    return ok;
}
