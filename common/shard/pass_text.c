#include "shard/pass_text.h"

#include "base/memory.h"
#include "shard/exact_text.h"

// A query that names no matrix asks for the Hessian.
static const char *const matrix_names[] = {[MATRIX_NONE] = "none",
                                           [MATRIX_HESSIAN] = "",
                                           [MATRIX_SCORES] = "scores",
                                           [MATRIX_VARIANCES] = "variances"};

static void add_flag(Document *facts, const char *key, bool is_set)
{
    if (is_set)
        document_add(facts, key, text_of("yes"));
}

static void add_omitted(Document *facts, const bool *omitted, const size_t *order, size_t width)
{
    Buffer list = {0};
    for (size_t j = 0; j < width; j++)
        if (omitted[order[j]])
            put_number(&list, (double)j);
    document_add(facts, "omitted", text_trim(buffer_text(&list)));
    buffer_free(&list);
}

void query_put_keys(Document *facts, const Query *query, const size_t *order, size_t equations,
                    size_t width)
{
    add_flag(facts, "certify", query->certify);
    add_flag(facts, "exact", query->exact);
    add_flag(facts, "firth", query->inverse != NULL);
    if (query->matrix != MATRIX_HESSIAN)
        document_add(facts, "matrix", text_of(matrix_names[query->matrix]));
    if (query->omitted)
        add_omitted(facts, query->omitted, order, width);
    if (!query->step)
        return;
    Buffer step = {0};
    for (size_t e = 0; e < equations; e++)
        for (size_t j = 0; j < width; j++)
            put_number(&step, query->step[e * width + order[j]]);
    document_add(facts, "step", text_trim(buffer_text(&step)));
    buffer_free(&step);
}

static bool read_step(Text text, double *step, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!take_number(&text, &step[i]))
            return false;
    return !text.length;
}

static bool read_omitted(Text text, bool *omitted, size_t width)
{
    while (text.length) {
        size_t column;
        if (!take_index(&text, width, &column))
            return false;
        omitted[column] = true;
    }
    return true;
}

bool query_read(Query *query, const Document *state, const Model *model, double *step,
                bool *omitted, Error *error)
{
    // A model that is no round's is a user's, who gets the best sums.
    *query = (Query){.b = model->fit.estimate,
                     .certify = document_find(state, "certify") != NULL,
                     .matrix = MATRIX_HESSIAN,
                     .exact = document_find(state, "exact") || !document_find(state, "round")};
    for (PassMatrix matrix = 0; matrix < COUNT_OF(matrix_names); matrix++)
        if (text_is(document_text(state, "matrix"), matrix_names[matrix]))
            query->matrix = matrix;
    if (document_find(state, "firth") && model->fit.root.alone)
        query->inverse = &model->fit.root;

    const Entry *entry = document_find(state, "omitted");
    if (entry) {
        query->omitted = omitted;
        if (!read_omitted(entry->value, omitted, model->fit.width))
            return fail_as_damaged(state, entry, "these are no columns", error);
    }

    entry = document_find(state, "step");
    if (!entry)
        return true;
    query->step = step;
    if (!read_step(entry->value, step, model->fit.equations * model->fit.width))
        return fail_as_damaged(state, entry, "this is no step", error);
    return true;
}

static DoubleDouble cell_of(const void *triangle, size_t i, size_t j)
{
    return *triangle_at(triangle, i, j);
}

static void add_to_cell(void *triangle, size_t i, size_t j, DoubleDouble value)
{
    dd_accumulate(triangle_at(triangle, i, j), value);
}

// The caller frees it.
static char *key_of_pair(size_t pair)
{
    return string_printf("hessian_%zu", pair);
}

void pass_put(Buffer *out, const Pass *pass, const size_t *order, bool with_matrix)
{
    // A loss that is not finite only has to turn the step down.
    buffer_puts(out, "# loss:");
    put_dd(out, isfinite(pass->loss.hi) ? pass->loss : dd(1e300));

    const StepEffect *effect = &pass->step.effect;
    const double measures[] = {effect->least_gain,
                               effect->most_gain,
                               effect->change,
                               effect->overshoot,
                               (double)effect->right,
                               (double)pass->step.margins,
                               (double)pass->step.losing_margins};
    buffer_puts(out, "\n# effect:");
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        put_number(out, measures[i]);

    if (pass->frequency > 0) {
        buffer_puts(out, "\n# rows_left:");
        put_number(out, pass->frequency);
    }

    buffer_puts(out, "\n# gradient:");
    for (size_t e = 0; e < pass->equations; e++)
        for (size_t j = 0; j < pass->width; j++)
            put_dd(out, pass->gradient[e * pass->width + order[j]]);
    buffer_put_char(out, '\n');

    if (!with_matrix)
        return;
    for (size_t pair = 0; pair < pair_count(pass->equations); pair++) {
        char *key = key_of_pair(pair);
        put_matrix(out, (MatrixLines){key, order, pass->width}, cell_of, &pass->pairs[pair]);
        free(key);
    }
}

static bool read_effect(Pass *part, Text rest)
{
    StepEffect *effect = &part->step.effect;
    double *measures[] = {&effect->least_gain, &effect->most_gain, &effect->change,
                          &effect->overshoot};
    size_t *counts[] = {&effect->right, &part->step.margins, &part->step.losing_margins};
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (!take_number(&rest, measures[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (!take_index(&rest, SIZE_MAX, counts[i]))
            return false;
    return true;
}

static bool read_gradient(Pass *part, Text rest, const size_t *order, size_t width)
{
    for (size_t e = 0; e < part->equations; e++)
        for (size_t j = 0; j < width; j++)
            if (!take_dd(&rest, &part->gradient[e * part->width + order[j]]))
                return false;
    return !rest.length;
}

bool pass_add_text(Pass *total, const Document *partial, const size_t *order, size_t width,
                   bool with_matrix, Error *error)
{
    Pass part = {0};
    pass_clear(&part, total->equations, total->width, 0);
    Text loss = document_text(partial, "loss");
    bool ok = take_dd(&loss, &part.loss) && read_effect(&part, document_text(partial, "effect")) &&
              read_gradient(&part, document_text(partial, "gradient"), order, width);
    Text rows_left = document_text(partial, "rows_left");
    if (ok && rows_left.length)
        ok = take_number(&rows_left, &part.frequency);
    pass_add(total, &part);
    pass_free(&part);
    if (!ok)
        return fail_as_damaged(partial, NULL, "its loss or gradient is wrong", error);
    if (!with_matrix)
        return true;
    for (size_t pair = 0; pair < pair_count(total->equations); pair++) {
        char *key = key_of_pair(pair);
        ok = add_matrix(partial, (MatrixLines){key, order, width}, add_to_cell, &total->pairs[pair],
                        error);
        free(key);
        if (!ok)
            return false;
    }
    return true;
}
