// A row is written as:  group and kept columns, fold, target, trials, count, predictions.
#include "write.h"

#include "base/memory.h"
#include "csv/write.h"
#include "model/design_units.h"

// In the side text each row has one of these, and then the three pieces of text that it measures.
typedef struct {
    uint32_t leading; // the group and kept columns, each with its comma
    uint32_t target;  // the target and any trials
    uint32_t count;   // then the count, for where it is not shared out
} KeptRow;

static const Term *written_target(const Validation *validation)
{
    const Term *target = design_target(&validation->training.design)->term;
    return validation->settings->unlog && target->count ? target->arguments[0] : target;
}

// A kept column that is the target, or the group, would stand twice.
static bool is_leading(const Validation *validation, const DesignColumn *column)
{
    if (column->role != TAG_GROUP && column->role != TAG_KEEP)
        return false;
    const DesignColumn *group = design_role(&validation->training.design, TAG_GROUP);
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
                        (uint32_t)(count_text - target_text), (uint32_t)(end - count_text)};
        memcpy(start, &kept, sizeof kept);
    }
    buffer_commit(out, end);
    free(leading);
}

typedef struct {
    Validation *validation;
    const FoldBatch *batch;
    bool is_last;
} Writer;

// In a chunk of predictions, this stands before the cells of each row.
typedef struct {
    uint32_t place, length; // its place is among the shares of all the rows
} CellsHead;

typedef struct {
    Visit visit;
    Partition partition;
    Predicted predicted;
    Buffer cells; // the chunk's predictions, fold by fold
    Buffer loaded, shares, roster, starts, text;
    RowCounts counts;
} Worker;

// `places` is NULL if the dealt rows are all the rows.
static void predict_fold(const Writer *writer, const FoldRows *own, const uint32_t *places,
                         Worker *worker)
{
    const Predictor *predictor = &writer->validation->predictor;
    const Model *model = &writer->batch->models[own->fold];
    Predicted *predicted = &worker->predicted;
    if (!model->design)
        return;
    predictor_run(predictor, model, &own->rows, predicted);
    for (size_t row = 0; row < own->rows.count; row++) {
        char *head = buffer_reserve(&worker->cells, sizeof(CellsHead) + predictor->row_room);
        char *start = head + sizeof(CellsHead), *out = start;
        for (size_t i = 0; i < predictor->count; i++) {
            *out++ = ',';
            out = put_bytes(out, predicted_text(predictor, predicted, i, row));
        }
        uint32_t place = places ? places[own->listed[row]] : own->listed[row];
        memcpy(head, &(CellsHead){place, (uint32_t)(out - start)}, sizeof(CellsHead));
        buffer_commit(&worker->cells, out);
        if (!has_prediction(predicted, row))
            worker->counts.empty++;
    }
    worker->counts.rows += own->rows.count;
    worker->counts.undetermined += predicted->undetermined;
    worker->counts.outside += predicted->outside;
    if (predicted->outside && predictor->settings.outside == OUTSIDE_FAIL &&
        !worker->visit.failed) {
        worker->visit.failed = true;
        describe_outside(model, &own->rows, predicted, &worker->visit.error);
        error_prefix(
            &worker->visit.error, "in fold %zu, ",
            fold_number(&writer->validation->folds, writer->batch->span.first + own->fold));
    }
}

// For each share, its cells; or no bytes, if it has no prediction.
static const Text *find_cells(Worker *worker, size_t shares)
{
    Text *found =
        memset(scratch_aligned(&worker->starts, shares * sizeof *found), 0, shares * sizeof *found);
    for (Text rest = buffer_text(&worker->cells); rest.length;) {
        CellsHead head;
        memcpy(&head, rest.bytes, sizeof head);
        found[head.place] = (Text){rest.bytes + sizeof head, head.length};
        rest = text_after(rest, sizeof head + head.length);
    }
    return found;
}

static void put_row(const Validation *validation, Buffer *buffer, const KeptRow *kept,
                    const char *text, const RowShare *share, bool is_dealt, Text cells)
{
    const Predictor *predictor = &validation->predictor;
    size_t fold =
        !is_dealt || share->fold == NO_FOLD ? 0 : fold_number(&validation->folds, share->fold);
    char *out = buffer_reserve(buffer, kept->leading + kept->target + kept->count +
                                           2 * NUMBER_ROOM + predictor->row_room);
    out = mempcpy(out, text, kept->leading);
    if (fold)
        out = number_write(out, (double)fold);
    *out++ = ',';
    out = mempcpy(out, text + kept->leading, kept->target);
    if (fold && validation->folds.splits_counts) {
        *out++ = ',';
        out = number_write(out, share->count);
    } else {
        out = mempcpy(out, text + kept->leading + kept->target, kept->count);
    }
    if (cells.bytes) {
        out = put_bytes(out, cells);
    } else {
        memset(out, ',', predictor->count);
        out += predictor->count;
    }
    *out++ = '\n';
    buffer_commit(buffer, out);
}

// A row whose count is shared out is written once for each of its folds.
static bool put_rows(const Validation *validation, Worker *worker)
{
    size_t chunk = worker->visit.chunk, chunks = validation->side_text.spool.count;
    Error *error = &worker->visit.error;
    for (size_t piece = chunk; piece < validation->earlier.count; piece += chunks) {
        Text cells = spool_text(&validation->earlier, piece, &worker->loaded, error);
        if (!cells.bytes)
            return false;
        buffer_put(&worker->cells, cells);
    }
    RowShares shares = folds_shares(&validation->folds, chunk, &worker->shares, error);
    Text rest = spool_text(&validation->side_text.spool, chunk, &worker->loaded, error);
    RosterChunk roster =
        roster_chunk(&validation->training.enrolment.roster, chunk, &worker->roster, error);
    if (!shares.items || !rest.bytes || !roster.entries)
        return false;
    const Text *cells = find_cells(worker, shares.count);
    for (size_t row = 0, place = 0; rest.length; row++) {
        KeptRow kept;
        memcpy(&kept, rest.bytes, sizeof kept);
        for (; place < shares.count && shares.items[place].row == row; place++)
            put_row(validation, &worker->text, &kept, rest.bytes + sizeof kept,
                    &shares.items[place], roster.entries[row].is_dealt, cells[place]);
        rest = text_after(rest, sizeof kept + kept.leading + kept.target + kept.count);
    }
    return true;
}

static void predict_chunk(void *context, void *state)
{
    const Writer *writer = context;
    const Folds *folds = writer->batch->folds;
    Worker *worker = state;
    Visit *visit = &worker->visit;
    partition_make(&worker->partition, folds, writer->batch->span, visit);
    worker->counts = (RowCounts){0};
    worker->cells.length = worker->text.length = 0;
    const uint32_t *places = NULL;
    if (folds->places.count) {
        places = spool_get(&folds->places, visit->chunk, &worker->loaded, &visit->error);
        visit->failed = visit->failed || !places;
    }
    for (size_t i = 0; i < worker->partition.count && !visit->failed; i++)
        predict_fold(writer, &worker->partition.folds[i], places, worker);
    if (writer->is_last && !visit->failed)
        visit->failed = !put_rows(writer->validation, worker);
}

// The earlier batches' predictions are only read with the last, which adds none.
static bool write_chunk(void *context, void *state, Error *error)
{
    const Writer *writer = context;
    Validation *validation = writer->validation;
    const Worker *worker = state;
    validation->counts.rows += worker->counts.rows;
    validation->counts.empty += worker->counts.empty;
    validation->counts.undetermined += worker->counts.undetermined;
    validation->counts.outside += worker->counts.outside;
    if (writer->is_last)
        return output_write(validation->output, buffer_text(&worker->text), error);
    Text cells = buffer_text(&worker->cells);
    return spool_add(&validation->earlier, cells.bytes, cells.length, error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    partition_free(&worker->partition);
    predicted_free(&worker->predicted);
    buffer_free(&worker->cells);
    buffer_free(&worker->loaded);
    buffer_free(&worker->shares);
    buffer_free(&worker->roster);
    buffer_free(&worker->starts);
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

void note_row_counts(const Validation *validation)
{
    RowCounts counts = validation->counts;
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

bool write_predictions(Validation *validation, const FoldBatch *batch, Error *error)
{
    Writer writer = {validation, batch, batch->span.end == validation->folds.count};
    Visitor visitor = {&writer,     sizeof(Worker), predict_chunk,
                       write_chunk, release_worker, .sees_empty = true};
    bool ok = (!writer.is_last || write_header(validation, validation->output, error)) &&
              dataset_visit(&batch->rows, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}
