#include "effects.h"

#include "base/memory.h"

// As short as will tell it from the terms before it. The caller frees it.
static char *name_of(const DesignColumn *column, Names *taken)
{
    char *name = column->role == TAG_NONE ? term_title(column->term) : NULL;
    if (!name || names_find(taken, text_of(name)) != NOT_FOUND) {
        free(name);
        name = text_copy(text_of(column->header));
    }
    names_add(taken, text_of(name));
    return name;
}

// Of many classes, the class follows the term: effect(GR,FACIES=sand).
static void add_effect(Effects *effects, const char *name, const DesignColumn *source,
                       size_t equation)
{
    const Model *model = effects->model;
    Buffer inside = {0};
    buffer_puts(&inside, name);
    if (model->class_count > 2) {
        Term *event =
            term_is(term_copy(design_target(model->design)->term), model_class_of(model, equation));
        buffer_put_char(&inside, ',');
        term_spell(&inside, event);
        term_free(event);
    }
    Effect effect = {header_make(TAG_EFFECT, buffer_string(&inside)), source,
                     model->fit.estimate + equation * model->fit.width};
    APPEND(effects->items, effects->count, effect);
    buffer_free(&inside);
}

static void add_equation(Effects *effects, size_t equation)
{
    const Design *design = effects->model->design;
    Names taken = {0};
    for (size_t i = 0; i < design->count; i++) {
        if (!has_effect(&design->columns[i]))
            continue;
        char *name = name_of(&design->columns[i], &taken);
        add_effect(effects, name, &design->columns[i], equation);
        free(name);
    }
    add_effect(effects, BIAS_NAME, NULL, equation);
    names_free(&taken);
}

void effects_plan(Effects *effects, const Model *model, const Predictor *predictor)
{
    *effects = (Effects){.model = model};
    if (!predictor->settings.unlog)
        effects->to_unit = predictor->to_unit;
    for (size_t equation = 0; equation < model->fit.equations; equation++)
        add_equation(effects, equation);
}

void effects_free(Effects *effects)
{
    for (size_t i = 0; i < effects->count; i++)
        free(effects->items[i].header);
    free(effects->items);
}

// In whole groups, which the compiler makes vectors of.
static void add_numbers(size_t column, double b, const Rows *rows, RowRange range,
                        double *restrict out)
{
    const double *restrict x = rows_column(rows, column) + range.first;
    size_t count = range.count / ROW_GROUP * ROW_GROUP;
    for (size_t i = 0; i < count; i++)
        out[i] += b * x[i];
    for (size_t i = count; i < range.count; i++)
        out[i] += b * x[i];
}

static void add_levels(const Factor *factor, const double *b, const Rows *rows, RowRange range,
                       double *out)
{
    const int32_t *levels = rows_codes(rows, factor->category) + range.first;
    const double *x = rows_column(rows, factor->partner) + range.first;
    for (size_t i = 0; i < range.count; i++)
        if (levels[i] >= 0)
            out[i] += b[factor->column[levels[i]]] * x[i];
}

void effects_find(const Effects *effects, size_t which, const Rows *rows, RowRange range,
                  double *out)
{
    const DesignColumn *source = effects->items[which].source;
    const double *b = effects->items[which].b;
    memset(out, 0, range.count * sizeof *out);
    if (!source) {
        for (size_t i = 0; i < range.count; i++)
            out[i] = b[BIAS_COLUMN];
    } else if (is_factor(source)) {
        for (size_t part = 0; part < source->width; part++)
            add_levels(design_factor(effects->model->design, source) + part, b, rows, range, out);
    } else if (source->kind == DESIGN_NUMBER) {
        for (size_t j = source->slot; j < source->slot + source->width; j++)
            add_numbers(j, b[j], rows, range, out);
    } else {
        memcpy(out, rows->offset + range.first, range.count * sizeof *out);
    }
    // A shift of the zero point, as between degC and degF, goes to the bias alone.
    Conversion conversion = effects->to_unit;
    if (source)
        conversion.offset = 0;
    unit_convert_all(conversion, out, range.count);
}
