#include "shard/pass_text.h"

#include "base/memory.h"
#include "shard/exact_text.h"

// A query that names no matrix asks for the Hessian.
static const char *const matrix_names[] = {[MATRIX_NONE] = "none",
                                           [MATRIX_HESSIAN] = "",
                                           [MATRIX_SCORES] = "scores",
                                           [MATRIX_VARIANCES] = "variances",
                                           [MATRIX_WEIGHTS] = "weights"};

static void add_flag(Document *facts, const char *key, bool is_set)
{
    if (is_set)
        document_add(facts, key, text_of("yes"));
}

// A number for each coefficient of so many equations.
static void add_vector(Document *facts, const char *key, const double *values, const size_t *order,
                       size_t equations, size_t width)
{
    if (!values)
        return;
    Buffer list = {0};
    for (size_t e = 0; e < equations; e++)
        for (size_t j = 0; j < width; j++)
            put_number(&list, values[e * width + order[j]]);
    document_add(facts, key, text_trim(buffer_text(&list)));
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
    add_flag(facts, "tally", query->is_tally);
    add_vector(facts, "level_weights", query->level_weight, order, 1, width);
    add_vector(facts, "step", query->step, order, equations, width);
}

static bool has_flag(const Document *state, const char *key)
{
    return text_is(document_text(state, key), "yes");
}

// Points `vector` at `room`, if the key is there.
static bool read_vector(const Document *state, const char *key, const double **vector, double *room,
                        size_t size, Error *error)
{
    const Entry *entry = document_find(state, key);
    if (!entry)
        return true;
    *vector = room;
    Text rest = entry->value;
    size_t count = 0;
    while (count < size && take_number(&rest, &room[count]))
        count++;
    if (count < size || rest.length)
        return fail_as_damaged(state, entry, "this does not have a number for each column", error);
    return true;
}

bool query_read(Query *query, const Document *state, const Model *model, double *room, Error *error)
{
    // A model that is no round's is a user's, who gets the best sums.
    *query = (Query){.b = model->fit.estimate,
                     .certify = has_flag(state, "certify"),
                     .matrix = MATRIX_HESSIAN,
                     .exact = has_flag(state, "exact") || !document_text(state, "round").length,
                     .is_tally = has_flag(state, "tally")};
    for (PassMatrix matrix = 0; matrix < COUNT_OF(matrix_names); matrix++)
        if (text_is(document_text(state, "matrix"), matrix_names[matrix]))
            query->matrix = matrix;
    if (has_flag(state, "firth") && model->fit.root.alone)
        query->inverse = &model->fit.root;
    size_t width = model->fit.width;
    return read_vector(state, "level_weights", &query->level_weight, room, width, error) &&
           read_vector(state, "step", &query->step, room + width, model->fit.equations * width,
                       error);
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
