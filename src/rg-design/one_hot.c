#include "one_hot.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "csv/write.h"
#include "term/categories.h"

// A chunk is a count, that many of these, and the text.
typedef struct {
    Hole hole;
    int32_t code;
    uint32_t column;
} Filling;

static size_t category_of(const Plan *plan, size_t column)
{
    return plan->columns[column].kind == OUT_SLOPES ? plan->columns[column].category : column;
}

void one_hot_init(OneHot *one_hot, const Plan *plan, size_t memory)
{
    *one_hot = (OneHot){
        .plan = plan, .levels = NEW(Names, plan->count), .written = NEW(LevelColumns, plan->count)};
    spool_init(&one_hot->spool, memory);
}

void one_hot_start_block(OneHotBlock *own, const Plan *plan, const Frame *frame, const Block *block)
{
    if (!own->labels) {
        own->width = plan->count;
        own->labels = NEW(LabelColumn, own->width);
    }
    own->hole_count = 0;
    RESERVE(own->holes, own->hole_capacity, plan->count * block->rows);
    for (size_t i = 0; i < plan->count; i++)
        if (plan->columns[i].kind == OUT_CATEGORY)
            label_column_read(&own->labels[i], frame, block, plan->columns[i].operand);
}

// The design's, with the levels that have been seen so far.
static size_t width_so_far(const OneHot *one_hot)
{
    const Plan *plan = one_hot->plan;
    size_t width = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if (is_expanded(&plan->columns[i]))
            width += larger(one_hot->levels[category_of(plan, i)].count, 1) - 1;
        else
            width++;
    }
    return width;
}

static void put_fillings(OneHotBlock *own, const Plan *plan, const Block *block)
{
    const Hole *hole = own->holes;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        for (size_t i = 0; i < plan->count; i++) {
            if (!is_expanded(&plan->columns[i]))
                continue;
            Filling filling = {*hole++, own->labels[category_of(plan, i)].codes[row], (uint32_t)i};
            buffer_put(&own->chunk, (Text){(char *)&filling, sizeof filling});
        }
    }
}

bool one_hot_keep_block(OneHot *one_hot, OneHotBlock *own, const Block *block, Text rows,
                        Error *error)
{
    for (size_t i = 0; i < own->width; i++)
        label_column_resolve(&own->labels[i], block, &one_hot->levels[i]);
    if (width_so_far(one_hot) > MOST_COLUMNS)
        return fail(error,
                    "--one-hot would write more than the limit of " MOST_COLUMNS_TEXT " columns\n"
                    "Leave out the category with the most levels.");

    own->chunk.length = 0;
    buffer_put(&own->chunk, (Text){(char *)&own->hole_count, sizeof own->hole_count});
    put_fillings(own, one_hot->plan, block);
    buffer_put(&own->chunk, rows);
    return spool_add(&one_hot->spool, own->chunk.bytes, own->chunk.length, error);
}

static void put_level_headers(Buffer *out, const OneHot *one_hot, size_t place)
{
    const Plan *plan = one_hot->plan;
    const OutColumn *column = &plan->columns[place];
    size_t category = category_of(plan, place);
    const LevelColumns *written = &one_hot->written[category];
    for (size_t i = 0; i < written->count; i++) {
        Text level = names_text(&one_hot->levels[category], written->levels[i]);
        Term *term = category_level_test(plan->columns[category].term, level, false);
        if (column->kind == OUT_SLOPES)
            term = term_operation(TERM_MULTIPLY, term, term_copy(column->term->arguments[1]));
        char *spelling = term_spelling(term);
        buffer_put_cell(out, text_of(spelling));
        free(spelling);
        term_free(term);
    }
}

static void put_header(Buffer *out, const OneHot *one_hot)
{
    const Plan *plan = one_hot->plan;
    for (size_t i = 0; i < plan->count; i++) {
        if (is_expanded(&plan->columns[i]))
            put_level_headers(out, one_hot, i);
        else
            plan_put_header(out, plan, i);
    }
    buffer_end_row(out);
}

static void put_cells(Buffer *out, const OneHot *one_hot, Filling filling, Text cell)
{
    size_t category = category_of(one_hot->plan, filling.column);
    const LevelColumns *written = &one_hot->written[category];
    bool missing = filling.code == NO_LEVEL || cell.length == 1;
    Text hot = category == filling.column ? text_of("1,") : cell;
    char *end = buffer_reserve(out, 2 * written->count + hot.length);
    for (size_t i = 0; i < written->count; i++) {
        if (!missing && written->levels[i] == (size_t)filling.code)
            end = mempcpy(end, hot.bytes, hot.length);
        else
            end = stpcpy(end, missing ? "," : "0,");
    }
    buffer_commit(out, end);
}

static bool write_chunk(const OneHot *one_hot, Text chunk, Buffer *out, Output *output,
                        Error *error)
{

    size_t count, done = 0;
    memcpy(&count, chunk.bytes, sizeof count);
    Text rows = text_after(chunk, sizeof count + count * sizeof(Filling));
    for (size_t i = 0; i < count; i++) {
        Filling filling;
        memcpy(&filling, chunk.bytes + sizeof count + i * sizeof filling, sizeof filling);
        buffer_put(out, text_between(rows.bytes + done, rows.bytes + filling.hole.start));
        put_cells(out, one_hot, filling,
                  text_between(rows.bytes + filling.hole.start, rows.bytes + filling.hole.end));
        done = filling.hole.end;
        if (!output_write_when_full(output, out, error))
            return false;
    }
    buffer_put(out, text_after(rows, done));
    bool ok = output_write(output, buffer_text(out), error);
    out->length = 0;
    return ok;
}

static void record_reference(Recipe *recipe, const Term *category, Text level)
{
    Term *term = category_level_test(category, level, false);
    char *spelling = term_spelling(term);
    recipe_add(recipe, RECIPE_REFERENCE, text_of(spelling));
    free(spelling);
    term_free(term);
}

static void settle_category(OneHot *one_hot, size_t place, References *references, Recipe *recipe)
{
    const Term *category = one_hot->plan->columns[place].term;
    const Names *levels = &one_hot->levels[place];
    LevelColumns *written = &one_hot->written[place];
    size_t *order = levels_sorted(levels);
    references_choose(references, category, levels, order, levels->count);
    bool *is_reference = references_among(references, category, levels);
    for (size_t i = 0; i < levels->count; i++) {
        if (!is_reference[order[i]])
            APPEND(written->levels, written->count, order[i]);
        else
            record_reference(recipe, category, names_text(levels, order[i]));
    }
    free(is_reference);
    free(order);
}

bool one_hot_settle(OneHot *one_hot, Recipe *recipe, Error *error)
{
    const Plan *plan = one_hot->plan;
    for (size_t i = 0; i < plan->count; i++)
        if (plan->columns[i].kind == OUT_CATEGORY &&
            !check_named_reference(plan->columns[i].term, &one_hot->levels[i], error))
            return false;
    References references = {0};
    for (size_t i = 0; i < plan->count; i++)
        if (plan->columns[i].kind == OUT_CATEGORY)
            settle_category(one_hot, i, &references, recipe);
    references_free(&references);
    return true;
}

bool one_hot_write(const OneHot *one_hot, Output *output, Error *error)
{
    Buffer out = {0}, scratch = {0};
    put_header(&out, one_hot);
    bool ok = output_write(output, buffer_text(&out), error);
    out.length = 0;
    for (size_t i = 0; ok && i < one_hot->spool.count; i++) {
        Text chunk = spool_text(&one_hot->spool, i, &scratch, error);
        ok = chunk.bytes && write_chunk(one_hot, chunk, &out, output, error);
    }
    buffer_free(&out);
    buffer_free(&scratch);
    return ok;
}

void one_hot_block_free(OneHotBlock *own)
{
    for (size_t i = 0; i < own->width; i++)
        label_column_free(&own->labels[i]);
    free(own->labels);
    free(own->holes);
    buffer_free(&own->chunk);
}

void one_hot_free(OneHot *one_hot)
{
    for (size_t i = 0; i < one_hot->plan->count; i++) {
        names_free(&one_hot->levels[i]);
        free(one_hot->written[i].levels);
    }
    free(one_hot->levels);
    free(one_hot->written);
    spool_free(&one_hot->spool);
}
