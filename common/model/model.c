#include "model/model.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "csv/write.h"
#include "model/design_text.h"
#include "number/number.h"

Inference model_inference(const Model *model, size_t row)
{
    const Fit *fit = &model->fit;
    size_t number = model_number(model, row);
    Inference test = infer(fit->estimate[number], fit->std_error[number], model_degrees(model));
    if (!fit->profile || isnan(fit->std_error[number]))
        return test;
    // The statistic is the signed root of the chi-squared, so that it is read as Wald's would be.
    ProfileInterval profile = fit->profile[number];
    test = infer(copysign(sqrt(profile.chi_squared), fit->estimate[number]), 1, INFINITY);
    test.low = profile.low;
    test.high = profile.high;
    return test;
}

size_t model_cluster_terms(const Model *model, const char *terms[MOST_CLUSTERINGS])
{
    const Design *design = model->design;
    if (model->fit.errors != ERRORS_CLUSTER)
        return 0;
    terms[0] = design->group;
    for (size_t i = 0; i < design->cluster_columns; i++)
        terms[i] = design->cluster_terms[i];
    return terms[0] ? larger(design->cluster_columns, 1) : 0;
}

// Levels are written in sort order and held in that of their arrival, so they lie far apart.
// Left as a call, this would be dropped for having no effect.
__attribute__((always_inline)) static inline void read_ahead(const Model *model, size_t row)
{
    enum { NEAR = 4, FAR = 8 };
    if (row + FAR >= model->count)
        return;
    const Coefficient *near = &model->coefficients[row + NEAR];
    const Coefficient *far = &model->coefficients[row + FAR];
    if (!far->source || far->source != near->source || !is_factor(far->source))
        return;
    const Names *levels = design_levels(model->design, far->source);
    __builtin_prefetch(&model->fit.status[far->column]);
    __builtin_prefetch(&model->fit.estimate[far->column]);
    __builtin_prefetch(&model->fit.std_error[far->column]);
    __builtin_prefetch(&levels->entries[far->level]);
    __builtin_prefetch(names_text(levels, near->level).bytes);
}

void model_put_cells(Buffer *out, const Model *model, size_t row, bool with_class)
{
    const Fit *fit = &model->fit;
    size_t number = model_number(model, row);
    Inference test = model_inference(model, row);
    char *name = coefficient_name(model->design, model_coefficient(model, row));
    buffer_put_cell(out, text_of(name));
    free(name);
    buffer_put_number_cell(out, fit->status[number] == COEFFICIENT_ALIASED ? NAN
                                                                           : fit->estimate[number]);
    buffer_put_number_cell(out, fit->std_error[number]);
    buffer_put_number_cell(out, test.statistic);
    put_p_value(out, test.p);
    buffer_put_char(out, ',');
    buffer_put_number_cell(out, test.low);
    buffer_put_number_cell(out, test.high);
    if (with_class) {
        Buffer label = {0};
        escape_text(&label, model_class_of(model, row / model->count));
        buffer_put_cell(out, buffer_text(&label));
        buffer_free(&label);
    }
}

static void put_alias_test(Buffer *out, const Model *model)
{
    const AliasTest *test = &model->fit.aliases;
    buffer_puts(out, "# alias_test:");
    put_number(out, test->tolerance);
    for (size_t row = 0; row < model->count; row++)
        put_number(out, test->direction[model->coefficients[row].column]);
    buffer_put_char(out, '\n');
}

static void put_alias_links(Buffer *out, const Model *model)
{
    const AliasTest *test = &model->fit.aliases;
    size_t *rows = NEW(size_t, model->fit.width);
    for (size_t row = 0; row < model->count; row++)
        rows[model->coefficients[row].column] = row;
    buffer_puts(out, "# alias_links:");
    for (const AliasLink *link = test->links; link < test->links + test->link_count; link++)
        buffer_printf(out, " %zu %zu", rows[link->aliased], rows[link->explaining]);
    buffer_put_char(out, '\n');
    free(rows);
}

// It ends the line.
static void put_vector(Buffer *out, const CovarianceRoot *root, size_t number)
{
    size_t first = 0, end = root->width;
    const double *vector = root->shared + number * root->width;
    while (end && vector[end - 1] == 0)
        end--;
    while (first < end && vector[first] == 0)
        first++;
    put_number(out, root->alone[number]);
    put_number(out, (double)first);
    for (size_t place = first; place < end; place++)
        put_number(out, vector[place]);
    buffer_put_char(out, '\n');
}

enum { ROOT_PARTS = 8 };

typedef struct {
    const Model *model;
    const char *key;
    const CovarianceRoot *root;
    Buffer parts[ROOT_PARTS];
} RootText;

static void put_root_part(void *context, size_t part)
{
    RootText *text = context;
    size_t rows = model_rows(text->model);
    Buffer out = {0};
    for (size_t row = rows * part / ROOT_PARTS; row < rows * (part + 1) / ROOT_PARTS; row++) {
        buffer_printf(&out, "# %s:", text->key);
        put_vector(&out, text->root, model_number(text->model, row));
    }
    text->parts[part] = out;
}

static void put_root(Buffer *out, const Model *model, const char *key, const CovarianceRoot *root)
{
    enum { WORTH_THREADS = 200 };
    RootText text = {model, key, root};
    parallel_each(ROOT_PARTS, root->width >= WORTH_THREADS ? parallel_threads() : 1, put_root_part,
                  &text);
    buffer_printf(out, "# %s_width: %zu\n", key, root->width);
    for (size_t part = 0; part < ROOT_PARTS; part++) {
        buffer_put(out, buffer_text(&text.parts[part]));
        buffer_free(&text.parts[part]);
    }
}

static void put_reduced_root(Buffer *out, const Model *model)
{
    const Fit *fit = &model->fit;
    buffer_printf(out, "# reduced_width: %zu\n", fit->reduced_root.width);
    for (size_t row = 0; row < model->count; row++) {
        size_t place = fit->reduced_place[model->coefficients[row].column];
        if (!place)
            continue;
        buffer_printf(out, "# reduced: %zu", row);
        put_vector(out, &fit->reduced_root, place);
    }
}

static void put_bread(Buffer *out, const Model *model)
{
    const double *factors = model->fit.weight_factors;
    put_root(out, model, "bread", &model->fit.bread);
    if (factors[0] != 1 || factors[1] != 1)
        buffer_printf(out, "# weight_factors: %s %s\n", SHOWN_NUMBER(factors[0]),
                      SHOWN_NUMBER(factors[1]));
}

// An earlier reader would give other intervals than a profile's, or than those of a held-out error.
static int format_of(const Model *model)
{
    int format = design_format(model->design);
    if (model->fit.profile || !isnan(model->facts.held_out_rmse))
        return HELD_OUT_FORMAT;
    return model->fit.aliases.direction && format < RECIPE_FORMAT ? RECIPE_FORMAT : format;
}

Document model_keys(const Model *model)
{
    Document keys = {0};
    Text positive = model->class_count == 2 ? model_class_of(model, 0) : text_of("");
    facts_list(&keys, &model->facts, &model->fit, model->design, positive);
    return keys;
}

void model_put(Buffer *out, const Model *model)
{
    Document keys = model_keys(model);
    model_put_with_keys(out, model, &keys);
    document_free(&keys);
}

void model_put_with_keys(Buffer *out, const Model *model, const Document *keys)
{
    buffer_printf(out, "# rg-model: %d\n", format_of(model));
    document_put_entries(out, keys);
    buffer_puts(out,
                model->class_count > 2 ? MODEL_TABLE_HEADER ",class\n" : MODEL_TABLE_HEADER "\n");
    for (size_t row = 0; row < model_rows(model); row++) {
        read_ahead(model, row);
        model_put_cells(out, model, row, model->class_count > 2);
        buffer_end_row(out);
    }
    design_put(out, model->design, model->ranges, model_has_bias(model));
    design_put_classes(out, model->design, model->classes, model->class_count);
    if (model->fit.aliases.direction)
        put_alias_test(out, model);
    if (model->fit.aliases.link_count)
        put_alias_links(out, model);
    if (model->fit.root.alone)
        put_root(out, model, "root", &model->fit.root);
    if (model->fit.bread.alone)
        put_bread(out, model);
    if (model->fit.reduced_place)
        put_reduced_root(out, model);
    buffer_puts(out, "# end\n");
}

void model_free(Model *model)
{
    free(model->coefficients);
    free(model->classes);
    free(model->ranges);
    fit_free(&model->fit);
    facts_free(&model->facts);
    design_free(&model->own_design);
    *model = (Model){0};
}
