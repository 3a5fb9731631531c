#include "model/model.h"

#include "base/memory.h"
#include "number/number.h"
#include "table/write.h"

#define TABLE_HEADER "term,estimate,std_error,statistic,p_value,ci_low,ci_high"

static void put_table(Buffer *out, const Model *model)
{
    bool many = model->class_count > 2;
    buffer_puts(out, many ? TABLE_HEADER ",class\n" : TABLE_HEADER "\n");
    for (size_t row = 0; row < model->fit.equations * model->count; row++) {
        size_t number = model_number(model, row);
        double estimate = model->fit.estimate[number], error = model->std_error[number];
        Inference test = infer(estimate, error, model_degrees(model));
        char *name = coefficient_name(model->layout, &model->coefficients[row % model->count]);
        buffer_put_cell(out, text_of(name));
        free(name);
        const double cells[] = {estimate, error, test.statistic, test.p_value, test.low, test.high};
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            buffer_put_number_cell(out, cells[i]);
        if (many) {
            Buffer label = {0};
            escape_text(&label, model_class_of(model, row / model->count));
            buffer_put_cell(out, buffer_text(&label));
            buffer_free(&label);
        }
        buffer_end_row(out);
    }
}

static void put_root(Buffer *out, const Model *model)
{
    const CovarianceRoot *root = &model->fit.root;
    buffer_printf(out, "# root_width: %zu\n", root->width);
    for (size_t row = 0; row < model->count; row++) {
        size_t number = model_number(model, row), first = 0, end = root->width;
        const double *vector = root->shared + number * root->width;
        while (end && vector[end - 1] == 0)
            end--;
        while (first < end && vector[first] == 0)
            first++;
        buffer_puts(out, "# root:");
        put_number(out, root->alone[number]);
        put_number(out, (double)first);
        for (size_t place = first; place < end; place++)
            put_number(out, vector[place]);
        buffer_put_char(out, '\n');
    }
}

void model_put(Buffer *out, const Model *model)
{
    buffer_printf(out, "# rg-model: %d\n", FORMAT_VERSION);
    document_put_entries(out, &model->facts);
    put_table(out, model);
    layout_put(out, model->layout, model->ranges, model_has_bias(model));
    layout_put_classes(out, model->layout, model->classes, model->class_count);
    if (model->fit.root.alone && model->fit.equations == 1)
        put_root(out, model);
    buffer_puts(out, "# end\n");
}

static bool read_cell(Text cell, double *value)
{
    *value = NAN;
    return !cell.length || number_read(cell, '.', value);
}

static bool read_row(Model *model, size_t row, Text line, RecordParser *parser)
{
    char *record = string_printf("%s\n", line.bytes);
    char *name = coefficient_name(model->layout, &model->coefficients[row % model->count]);
    RecordSpan span = record_find(text_of(record), ',');
    parser->count = 0;
    if (span.state == RECORD_WHOLE)
        record_parse(parser, record, span.length, ',');
    bool ok = parser->count >= 7 && text_is(parser->fields[0], name) &&
              read_cell(parser->fields[1], &model->fit.estimate[model_number(model, row)]) &&
              read_cell(parser->fields[2], &model->std_error[model_number(model, row)]);
    free(record);
    free(name);
    return ok;
}

static bool read_table(Model *model, const Document *document, Error *error)
{
    const Entry *header = document_find(document, ""), *end = document->entries + document->count;
    size_t rows = 0;
    for (const Entry *entry = document->entries; entry < end; entry++)
        rows += !entry->key.length && entry != header;
    size_t equations = model->fit.equations = model->count ? rows / model->count : 0,
           classes = model->class_count;
    bool fitting = classes > 2 ? equations == classes || equations + 1 == classes : equations == 1;
    if (!header || !text_starts(header->value, TABLE_HEADER) || !fitting ||
        rows != equations * model->count)
        return fail_as_damaged(document, header, "its table does not have a row for each term",
                               error);
    model->fit.estimate = NEW(double, equations * model->layout->shape.columns);
    model->std_error = NEW(double, equations * model->layout->shape.columns);
    RecordParser parser = {0};
    bool ok = true;
    size_t row = 0;
    for (const Entry *entry = header + 1; ok && entry < end; entry++)
        if (!entry->key.length && !read_row(model, row++, entry->value, &parser))
            ok = fail_as_damaged(document, entry, "this is not the row of the next term", error);
    record_parser_free(&parser);
    return ok;
}

static bool read_vector(CovarianceRoot *root, size_t number, Text rest)
{
    size_t place;
    if (!take_number(&rest, &root->alone[number]) || !take_index(&rest, root->width + 1, &place))
        return false;
    while (rest.length)
        if (place == root->width ||
            !take_number(&rest, &root->shared[number * root->width + place++]))
            return false;
    return true;
}

static bool read_root(Model *model, const Document *document, Error *error)
{
    const Entry *start = document_find(document, "root_width");
    size_t width, row = 0;
    if (!start || model->fit.equations > 1)
        return true;
    if (!take_index(&(Text){start->value.bytes, start->value.length},
                    model->count + SPREAD_GROUP + 1, &width))
        return fail_as_damaged(document, start, "this is no width", error);
    root_init(&model->fit.root, model->layout->shape.columns, width);
    for (const Entry *entry = start; entry < document->entries + document->count; entry++)
        if (text_is(entry->key, "root") &&
            (row == model->count ||
             !read_vector(&model->fit.root, model_number(model, row++), entry->value)))
            return fail_as_damaged(document, entry, "this is not the next term's vector", error);
    return row == model->count ||
           fail_as_damaged(document, start, "some of its root lines are missing", error);
}

bool model_read(Model *model, const Document *document, bool with_covariance, Error *error)
{
    Layout *layout = &model->own_layout;
    *model = (Model){.layout = layout};
    if (!layout_read(layout, &model->ranges, document, error))
        return false;
    model->coefficients =
        layout_coefficients(layout, layout_find(layout, PART_BIAS), &model->count);
    while (model->class_count < layout->classes.count) {
        size_t code = model->class_count;
        APPEND(model->classes, model->class_count, code);
    }
    if (layout->shape.linear ? model->class_count != 0 : model->class_count < 2)
        return fail_as_damaged(document, NULL, "its classes are wrong", error);
    for (size_t i = 1; i < document->count && document->entries[i].key.length; i++)
        document_add(&model->facts, document->entries[i].key.bytes, document->entries[i].value);
    model->fit.sigma = document_number(document, "sigma");
    model->fit.df_residual = document_number(document, "df_residual");
    return read_table(model, document, error) &&
           (!with_covariance || read_root(model, document, error));
}

bool model_load(Model *model, const char *path, bool with_covariance, Error *error)
{
    Document document;
    *model = (Model){0};
    bool ok = document_load(&document, path, "rg-model", error) &&
              model_read(model, &document, with_covariance, error);
    document_free(&document);
    return ok;
}

void model_free(Model *model)
{
    free(model->coefficients);
    free(model->classes);
    free(model->std_error);
    free(model->ranges);
    fit_free(&model->fit);
    document_free(&model->facts);
    layout_free(&model->own_layout);
    *model = (Model){0};
}
