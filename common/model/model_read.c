// A model from its file.
#include "base/memory.h"
#include "csv/record.h"
#include "model/design_text.h"
#include "model/model.h"
#include "number/number.h"

enum {
    TERM_FIELD,
    ESTIMATE_FIELD,
    ERROR_FIELD,
    STATISTIC_FIELD,
    P_FIELD,
    LOW_FIELD,
    HIGH_FIELD,
    TABLE_FIELDS
};

static bool read_cell(Text cell, double *value)
{
    *value = NAN;
    return !cell.length || number_read(cell, '.', value);
}

// The file tells a status by its place and its method, and an alias by its empty estimate.
static CoefficientStatus status_of(const Model *model, size_t row, double estimate)
{
    const Fit *fit = &model->fit;
    const Coefficient *coefficient = model_coefficient(model, row);
    bool is_first_of_all_biases =
        model_number(model, row) == BIAS_COLUMN && fit->equations == model->class_count;
    if (isnan(estimate))
        return COEFFICIENT_ALIASED;
    if (estimate != 0)
        return COEFFICIENT_ESTIMATED;
    if (coefficient->is_reference || is_first_of_all_biases)
        return COEFFICIENT_REFERENCE;
    if (coefficient->source && (fit->kind == FIT_LASSO || fit->kind == FIT_ELASTIC_NET))
        return COEFFICIENT_ZEROED;
    return COEFFICIENT_ESTIMATED;
}

static bool read_profile(ProfileInterval *profile, const Text *fields)
{
    double root;
    bool ok = read_cell(fields[STATISTIC_FIELD], &root) &&
              read_cell(fields[LOW_FIELD], &profile->low) &&
              read_cell(fields[HIGH_FIELD], &profile->high);
    profile->chi_squared = root * root;
    return ok;
}

static bool read_row(Model *model, size_t row, Text line, RecordParser *parser)
{
    Fit *fit = &model->fit;
    size_t number = model_number(model, row);
    char *record = COPY_OF(line.bytes, line.length + 1);
    record[line.length] = '\n';
    char *name = coefficient_name(model->design, model_coefficient(model, row));
    RecordSpan span = record_find((Text){record, line.length + 1}, ',');
    parser->count = 0;
    if (span.state == RECORD_WHOLE)
        record_parse(parser, record, span.length, ',');

    double estimate;
    bool ok = parser->count >= TABLE_FIELDS && text_is(parser->fields[TERM_FIELD], name) &&
              read_cell(parser->fields[ESTIMATE_FIELD], &estimate) &&
              read_cell(parser->fields[ERROR_FIELD], &fit->std_error[number]) &&
              (!fit->profile || read_profile(&fit->profile[number], parser->fields));
    if (ok) {
        fit->status[number] = status_of(model, row, estimate);
        fit->estimate[number] = isnan(estimate) ? 0 : estimate;
    }
    free(record);
    free(name);
    return ok;
}

// Or 0, if the table's length does not suit the terms and the classes.
static size_t equations_in_table(const Model *model, const Document *document)
{
    size_t lines = 0;
    for (size_t i = 0; i < document->count; i++)
        if (!document->entries[i].key.length)
            lines++;
    if (!lines || !model->count || (lines - 1) % model->count != 0)
        return 0;
    size_t equations = (lines - 1) / model->count;
    if (model->class_count <= 2)
        return equations == 1 ? 1 : 0;
    return equations == model->class_count || equations + 1 == model->class_count ? equations : 0;
}

static bool read_table(Model *model, const Document *document, FitKind kind, Error *error)
{
    const Entry *header = document_find(document, ""), *end = document->entries + document->count;
    size_t equations = equations_in_table(model, document);
    if (!equations || !text_starts(header->value, MODEL_TABLE_HEADER))
        return fail_as_damaged(document, header, "its table does not have a row for each term",
                               error);
    fit_init(&model->fit, equations, model->design->layout.columns);
    model->fit.kind = kind;
    facts_read(&model->facts, &model->fit, model->design, document);

    RecordParser parser = {0};
    const Entry *wrong = NULL;
    size_t row = 0;
    for (const Entry *entry = header + 1; entry < end; entry++) {
        if (!entry->key.length && !read_row(model, row++, entry->value, &parser)) {
            wrong = entry;
            break;
        }
    }
    record_parser_free(&parser);
    return !wrong ||
           fail_as_damaged(document, wrong, "this is not the row of the next term", error);
}

static bool read_alias_links(Model *model, const Document *document, Error *error)
{
    AliasTest *test = &model->fit.aliases;
    const Entry *entry = document_find(document, "alias_links");
    for (Text rest = entry ? entry->value : text_of(""); rest.length;) {
        size_t aliased, explaining;
        if (!take_index(&rest, model->count, &aliased) ||
            !take_index(&rest, model->count, &explaining))
            return fail_as_damaged(document, entry, "these are not pairs of its rows", error);
        AliasLink link = {model->coefficients[aliased].column,
                          model->coefficients[explaining].column};
        APPEND(test->links, test->link_count, link);
    }
    return true;
}

static bool read_alias_test(Model *model, const Document *document, Error *error)
{
    const Entry *entry = document_find(document, "alias_test");
    if (!entry)
        return true;
    AliasTest *test = &model->fit.aliases;
    test->direction = NEW(double, model->fit.width);
    Text rest = entry->value;
    bool ok = take_number(&rest, &test->tolerance);
    for (size_t row = 0; row < model->count; row++)
        ok = ok && take_number(&rest, &test->direction[model->coefficients[row].column]);
    if (!ok || rest.length)
        return fail_as_damaged(document, entry, "this does not have a number for each term", error);
    return read_alias_links(model, document, error);
}

static bool read_vector(CovarianceRoot *root, size_t number, Text rest)
{
    size_t place;
    if (!take_number(&rest, &root->alone[number]) || !take_index(&rest, root->width + 1, &place))
        return false;
    while (rest.length) {
        if (place == root->width ||
            !take_number(&rest, &root->shared[number * root->width + place]))
            return false;
        place++;
    }
    return true;
}

static bool read_root(const Model *model, const Document *document, const char *key,
                      CovarianceRoot *root, Error *error)
{
    char *width_key = string_printf("%s_width", key);
    const Entry *start = document_find(document, width_key);
    free(width_key);
    if (!start)
        return true;
    // A place for each coefficient and each shrunk factor's centre at most, rounded up.
    size_t width, most = model_rows(model) + model->design->layout.factor_count + SPREAD_GROUP;
    Text given = start->value;
    if (!take_index(&given, most + 1, &width))
        return fail_as_damaged(document, start, "this is no width", error);
    root_init(root, model->fit.equations * model->fit.width, width);

    size_t row = 0;
    for (const Entry *entry = start; entry < document->entries + document->count; entry++) {
        if (!text_is(entry->key, key))
            continue;
        if (row == model_rows(model) || !read_vector(root, model_number(model, row), entry->value))
            return fail_as_damaged(document, entry, "this is not the next term's vector", error);
        row++;
    }
    if (row < model_rows(model))
        return fail_as_damaged(document, start, "some of its root lines are missing", error);
    return true;
}

// Its lines follow its width.
static bool read_reduced_root(Model *model, const Document *document, Error *error)
{
    const Entry *start = document_find(document, "reduced_width");
    if (!start)
        return true;
    size_t count = 0, width, left = document->count - (size_t)(start - document->entries) - 1;
    while (count < left && text_is(start[count + 1].key, "reduced"))
        count++;
    Text given = start->value;
    size_t most = LARGEST_STORED_ROOT / larger(count, 1);
    if (!take_index(&given, most + 1, &width) || model->fit.equations != 1)
        return fail_as_damaged(document, start, "this is no width", error);

    Fit *fit = &model->fit;
    root_init(&fit->reduced_root, count + 1, width);
    fit->reduced_place = NEW(size_t, fit->width);
    for (size_t place = 1; place <= count; place++) {
        Text rest = start[place].value;
        size_t row;
        if (!take_index(&rest, model->count, &row) || !read_vector(&fit->reduced_root, place, rest))
            return fail_as_damaged(document, &start[place], "this is no term's vector", error);
        fit->reduced_place[model->coefficients[row].column] = place;
    }
    return true;
}

static bool read_weight_factors(Fit *fit, const Document *document, Error *error)
{
    const Entry *entry = document_find(document, "weight_factors");
    if (!entry)
        return true;
    Text rest = entry->value;
    if (!take_number(&rest, &fit->weight_factors[0]) ||
        !take_number(&rest, &fit->weight_factors[1]) || rest.length)
        return fail_as_damaged(document, entry, "this does not have a number for each class",
                               error);
    return true;
}

static bool read_covariance(Model *model, const Document *document, Error *error)
{
    return read_root(model, document, "root", &model->fit.root, error) &&
           read_root(model, document, "bread", &model->fit.bread, error) &&
           read_reduced_root(model, document, error) &&
           read_weight_factors(&model->fit, document, error);
}

static bool read_classes(Model *model, const Document *document, Error *error)
{
    model->class_count = model->design->classes.count;
    model->classes = NEW(size_t, model->class_count);
    for (size_t code = 0; code < model->class_count; code++)
        model->classes[code] = code;
    const RowLayout *layout = &model->design->layout;
    bool suits_family = layout_has_labels(layout) || layout->has_trials ? model->class_count >= 2
                                                                        : model->class_count == 0;
    return suits_family || fail_as_damaged(document, NULL, "its classes are wrong", error);
}

bool model_read(Model *model, const Document *document, bool with_covariance, Error *error)
{
    Design *design = &model->own_design;
    *model = (Model){.design = design};
    if (!design_read(design, &model->ranges, document, error) ||
        !read_classes(model, document, error))
        return false;
    FitKind kind = facts_read_kind(document);
    CoefficientChoice choice = {.with_bias = design_find(design, DESIGN_BIAS) != NULL,
                                .with_references = !is_penalised_kind(kind)};
    model->coefficients = coefficients_list(design, choice, &model->count);
    if (!read_table(model, document, kind, error) || !read_alias_test(model, document, error))
        return false;
    return !with_covariance || read_covariance(model, document, error);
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
