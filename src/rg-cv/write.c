// Every row of the design, in order, with the prediction of the model that did not see it.
#include "table/write.h"
#include "base/memory.h"
#include "cli/message.h"
#include "number/number.h"
#include "validation.h"

// Followed by the text of the group and kept columns, and then of the target.
typedef struct {
    uint32_t lead, target;
    uint32_t fitted;
} CarriedRow;

// A kept column that is the target would stand twice.
static bool is_carried(const Validation *validation, const Part *part)
{
    if (part->kind != PART_GROUP && part->kind != PART_KEEP)
        return false;
    const Part *target = layout_target(&validation->training.layout),
               *group = layout_find(&validation->training.layout, PART_GROUP);
    const Term *written =
        validation->scorer.options.unlog && target->term->left ? target->term->left : target->term;
    return !term_equal(part->term, written) &&
           (part == group || !group || !term_equal(part->term, group->term));
}

void carry_columns(void *context, const Block *block, Buffer *out)
{
    const Validation *validation = context;
    const Layout *layout = &validation->training.layout;
    size_t *carried = NEW(size_t, layout->count), count = 0;
    for (size_t i = 0; i < layout->count; i++)
        if (is_carried(validation, &layout->parts[i]))
            carried[count++] = i;
    char *end =
        buffer_reserve(out, block_room(block) + block->rows * (sizeof(CarriedRow) + NUMBER_ROOM));
    for (size_t row = 0; row < block->rows; row++) {
        char *start = end, *lead = start + sizeof(CarriedRow), *target = lead;
        for (size_t i = 0; i < count; i++) {
            target = put_block_field(target, block, block_field(block, row, carried[i]));
            *target++ = ',';
        }
        Text field = block_field(block, row, layout->count - 1);
        double value;
        if (validation->scorer.options.unlog && number_read(field, '.', &value))
            end = number_write(target, scorer_unlog(&validation->scorer, value));
        else
            end = put_block_field(target, block, field);
        memcpy(start,
               &(CarriedRow){(uint32_t)(target - lead), (uint32_t)(end - target),
                             block_keeps(block, row)},
               sizeof(CarriedRow));
    }
    buffer_commit(out, end);
    free(carried);
}

typedef struct {
    const Validation *validation;
    Output *output;
    size_t empty, outside;
} Writer;

typedef struct {
    size_t start, length;
} Place;

typedef struct {
    Visit visit;
    Partition partition;
    Scores scores;
    Buffer cells, places, text;
    size_t empty, outside;
} Worker;

// Writes each row's predictions among the worker's cells, and returns where, row by row.
static const Place *score_pieces(const Validation *validation, Worker *worker)
{
    const Scorer *scorer = &validation->scorer;
    Place *places = scratch_aligned(&worker->places, worker->visit.rows.count * sizeof *places);
    worker->cells.length = 0;
    partition_make(&worker->partition, validation, &worker->visit.rows);
    worker->outside = worker->empty = 0;
    for (const Piece *piece = worker->partition.pieces;
         piece < worker->partition.pieces + worker->partition.count; piece++) {
        const Model *model = &validation->models[piece->fold];
        Scores *scores = &worker->scores;
        scorer_run(scorer, model, &piece->rows, scores);
        for (size_t row = 0; row < piece->rows.count; row++) {
            char *start = buffer_reserve(&worker->cells, scorer->row_room), *out = start;
            for (size_t i = 0; i < scorer->count; i++) {
                *out++ = ',';
                out = put_bytes(out, scorer_text(scorer, scores, i, row));
            }
            places[piece->listed[row]] = (Place){worker->cells.length, (size_t)(out - start)};
            buffer_commit(&worker->cells, out);
            worker->empty += isnan(scores->values[row]) != 0;
        }
        worker->outside += scores->outside;
        if (scores->outside && scorer->options.outside == OUTSIDE_FAIL && !worker->visit.failed) {
            worker->visit.failed = true;
            scorer_describe_outside(scorer, model, &piece->rows, scores, &worker->visit.error);
            error_prefix(&worker->visit.error, "in fold %zu, ", piece->fold + 1);
        }
    }
    return places;
}

static void predict_chunk(void *context, void *state)
{
    const Validation *validation = ((Writer *)context)->validation;
    const Scorer *scorer = &validation->scorer;
    const Spool *texts = &validation->carrier.spool;
    Worker *worker = state;
    Visit *visit = &worker->visit;
    const Place *place = score_pieces(validation, worker);
    const uint32_t *fold = worker->partition.fold_of;
    Text rest = {spool_get(texts, visit->chunk, &visit->scratch, &visit->error),
                 texts->chunks[visit->chunk].size};
    visit->failed |= !rest.bytes;
    worker->text.length = 0;
    for (CarriedRow row; rest.bytes && rest.length;
         rest = text_after(rest, sizeof row + row.lead + row.target)) {
        memcpy(&row, rest.bytes, sizeof row);
        char *out =
            buffer_reserve(&worker->text, row.lead + row.target + NUMBER_ROOM + scorer->row_room);
        out = mempcpy(out, rest.bytes + sizeof row, row.lead);
        out = number_write(out, row.fitted ? (double)*fold++ + 1 : NAN);
        *out++ = ',';
        out = mempcpy(out, rest.bytes + sizeof row + row.lead, row.target);
        if (row.fitted)
            out = mempcpy(out, worker->cells.bytes + place->start, place->length);
        else
            out = (char *)memset(out, ',', scorer->count) + scorer->count;
        place += row.fitted;
        *out++ = '\n';
        buffer_commit(&worker->text, out);
    }
}

static bool write_chunk(void *context, void *state, Error *error)
{
    Writer *writer = context;
    const Worker *worker = state;
    writer->empty += worker->empty;
    writer->outside += worker->outside;
    return output_write(writer->output, buffer_text(&worker->text), error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    partition_free(&worker->partition);
    scores_free(&worker->scores);
    buffer_free(&worker->cells);
    buffer_free(&worker->places);
    buffer_free(&worker->text);
}

static void put_own_name(Buffer *out, const Term *term)
{
    char *spelling = term_spelling(term);
    buffer_put_cell(out, term->kind == TERM_COLUMN && !text_is(term->text, "fold")
                             ? term->text
                             : text_of(strcmp(spelling, "fold") == 0 ? "own_fold" : spelling));
    free(spelling);
}

static bool write_header(const Validation *validation, Output *output, Error *error)
{
    const Layout *layout = &validation->training.layout;
    Buffer header = {0};
    for (const Part *part = layout->parts; part < layout->parts + layout->count; part++)
        if (is_carried(validation, part))
            put_own_name(&header, part->term);
    buffer_put_cell(&header, text_of("fold"));
    put_own_name(&header, validation->scorer.target);
    for (size_t i = 0; i < validation->scorer.count; i++)
        buffer_put_cell(&header, text_of(validation->scorer.columns[i].header));
    buffer_end_row(&header);
    bool ok = output_write(output, buffer_text(&header), error);
    buffer_free(&header);
    return ok;
}

bool write_predictions(const Validation *validation, Output *output, Error *error)
{
    const Training *training = &validation->training;
    Writer writer = {validation, output};
    Visitor visitor = {&writer,     sizeof(Worker), predict_chunk,
                       write_chunk, release_worker, .sees_empty = true};
    bool ok =
        write_header(validation, output, error) &&
        dataset_visit(&(Dataset){&training->layout.shape, &training->spool}, 1, &visitor, error);
    visitor_free(&visitor);
    size_t unseen =
        writer.empty - (validation->scorer.options.outside == OUTSIDE_MISSING ? writer.outside : 0);
    if (ok && unseen)
        note("%zu row%s no prediction, since the other folds lack %s level", unseen,
             unseen == 1 ? " has" : "s have", unseen == 1 ? "its" : "their");
    if (ok && writer.outside)
        note("%zu of %zu rows lie outside the range of the other folds", writer.outside,
             training->rows);
    return ok;
}
