#include "model/design.h"

#include "absorb/choose.h"
#include "base/memory.h"
#include "term/categories.h"
#include "term/codes.h"
#include "term/learners.h"
#include "term/levels.h"

static DesignColumn role_column(Tag role, Text inside)
{
    DesignColumn column = {.kind = DESIGN_ROLE, .role = role, .term = term_of_header(inside)};
    column.header = term_header(role, column.term);
    return column;
}

static DesignColumn column_of(Text header, bool is_last)
{
    if (header_is_bias(header))
        return (DesignColumn){.kind = DESIGN_BIAS, .header = text_copy(text_of(BIAS_NAME))};
    Text inside;
    Tag tag = header_tag(header, &inside);
    if (tag_meanings[tag].is_role)
        return role_column(tag, inside);

    Term *term = term_of_header(header);
    DesignColumn column = {
        .kind = DESIGN_NUMBER, .header = term_spelling(term), .term = term, .width = 1};
    if (is_last) {
        column.kind = DESIGN_TARGET;
    } else if (term_is_category(term)) {
        column.kind = DESIGN_CATEGORY;
    } else if (term->kind == TERM_MULTIPLY && term_is_category(term->arguments[0])) {
        column.kind = DESIGN_SLOPES;
    } else if (term_calls(term, "spline") && !term_has_yet_to_learn(term)) {
        spline_of_term(&column.spline, term);
        column.width = spline_columns(&column.spline);
    }
    return column;
}

static const DesignColumn *column_spelt(const Design *design, const Names *headers,
                                        const Term *term, DesignKind kind)
{
    size_t place = names_find_term(headers, term);
    if (place == NOT_FOUND || design->columns[place].kind != kind)
        return NULL;
    return &design->columns[place];
}

static bool add_slopes(Design *design, const Names *headers, DesignColumn *slopes, Error *error)
{
    const DesignColumn *category =
        column_spelt(design, headers, slopes->term->arguments[0], DESIGN_CATEGORY);
    const DesignColumn *number =
        column_spelt(design, headers, slopes->term->arguments[1], DESIGN_NUMBER);
    if (!category || !number)
        return fail(
            error,
            "column %s needs both of its factors as columns too\nMake the design with rg-design.",
            SHOWN_STRING(slopes->header));
    size_t by = design_factor(design, category)->category;
    slopes->slot = design->layout.factor_count;
    slopes->width = number->width;
    for (size_t part = 0; part < number->width; part++)
        APPEND(design->layout.factors, design->layout.factor_count,
               (Factor){by, number->slot + part});
    return true;
}

// Takes over the column.
static bool add_column(Design *design, Names *headers, DesignColumn column, Error *error)
{
    RowLayout *layout = &design->layout;
    if (column.role == TAG_CLUSTER)
        column.slot = design->cluster_columns;
    if (column.role == TAG_CLUSTER && column.slot < MOST_CLUSTERINGS)
        design->cluster_terms[design->cluster_columns++] = term_spelling(column.term);
    bool repeats_role = column.role == TAG_CLUSTER
                            ? column.slot >= MOST_CLUSTERINGS
                            : column.kind == DESIGN_ROLE && column.role != TAG_KEEP &&
                                  column.role != TAG_SOURCE && design_role(design, column.role);
    if (is_dense(design, &column)) {
        column.slot = layout->dense;
        layout->dense += column.width;
    }
    if (column.kind == DESIGN_CATEGORY) {
        column.slot = layout->factor_count;
        APPEND(layout->factors, layout->factor_count,
               (Factor){layout->categories++, BIAS_COLUMN,
                        .must_absorb = category_asks_absorbing(column.term)});
    }
    APPEND(design->columns, design->count, column);
    if (repeats_role)
        return fail(error, "the design has too many %s columns", tag_meanings[column.role].name);
    if (names_add(headers, text_of(column.header)) + 1 != design->count)
        return fail(error, "the design has two columns named %s", SHOWN_STRING(column.header));
    return true;
}

static bool add_columns(Design *design, Names *known, const Text *headers, size_t count,
                        Error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!add_column(design, known, column_of(headers[i], i + 1 == count), error))
            return false;
        if (!recipe_read_header(&design->recipe, headers[i]))
            return fail(
                error,
                "the recipe in %s is not one that this version knows\nMake the design again with rg-design.",
                SHOWN(headers[i]));
    }
    // Their factors follow those of all the categories.
    for (size_t i = 0; i < count; i++)
        if (design->columns[i].kind == DESIGN_SLOPES &&
            !add_slopes(design, known, &design->columns[i], error))
            return false;
    return true;
}

bool design_make(Design *design, const Text *headers, size_t count, const Family *family,
                 Error *error)
{
    *design = (Design){.layout = {.family = family, .dense = BIAS_COLUMN + 1}};
    RowLayout *layout = &design->layout;
    Names known = {0};
    bool ok = add_columns(design, &known, headers, count, error);
    names_free(&known);
    design->levels = NEW(Names, layout->categories);
    if (!ok)
        return false;

    layout->columns = layout->dense;
    layout->weighted = design_role(design, TAG_WEIGHT) != NULL;
    layout->counted = design_role(design, TAG_COUNT) != NULL;
    layout->has_trials = design_role(design, TAG_TRIALS) != NULL;
    layout->has_offset = design_role(design, TAG_OFFSET) != NULL;
    if (design_role(design, TAG_GROUP))
        design->group = term_spelling(design_role(design, TAG_GROUP)->term);
    if (!design_find(design, DESIGN_TARGET))
        return fail(error,
                    "the design's last column must be its target\nMake the design with rg-design.");
    if (layout->has_trials && !family->has_classes)
        return fail(error, "successes out of --trials are for a logistic fit\n"
                           "Use rg-logfit; or, for a linear fit of the share, -y S/N --weight N.");
    return design_admit_levels(design, error);
}

void design_free(Design *design)
{
    for (size_t i = 0; i < design->count; i++) {
        free(design->columns[i].header);
        term_free(design->columns[i].term);
        spline_free(&design->columns[i].spline);
    }
    for (size_t i = 0; i < design->layout.factor_count; i++)
        free(design->layout.factors[i].column);
    for (size_t i = 0; i < design->layout.categories; i++)
        names_free(&design->levels[i]);
    free(design->columns);
    free(design->layout.factors);
    free(design->levels);
    free(design->group);
    for (size_t i = 0; i < design->cluster_columns; i++)
        free(design->cluster_terms[i]);
    recipe_free(&design->recipe);
    names_free(&design->classes);
    names_free(&design->groups);
    names_free(&design->subsets);
    for (size_t i = 0; i < MOST_CLUSTER_CODES; i++)
        names_free(&design->clusters[i]);
    *design = (Design){0};
}

const DesignColumn *design_find(const Design *design, DesignKind kind)
{
    for (size_t i = 0; i < design->count; i++)
        if (design->columns[i].kind == kind)
            return &design->columns[i];
    return NULL;
}

const DesignColumn *design_role(const Design *design, Tag role)
{
    for (size_t i = 0; i < design->count; i++)
        if (design->columns[i].role == role)
            return &design->columns[i];
    return NULL;
}

size_t design_class_named(const Design *design, const char *label)
{
    Buffer scratch = {0};
    size_t code = levels_find(&design->classes, code_normalised(text_of(label), '.', &scratch));
    if (code == NOT_FOUND && !term_has_codes(design_target(design)->term, &design->recipe))
        code = names_find(&design->classes, label_normalised(text_of(label), '.', &scratch));
    buffer_free(&scratch);
    return code;
}

static void add_if_level_of(Names *levels, const Term *category, const Term *test)
{
    Term *tested;
    char *level;
    if (!category_of_test(test, &tested, &level))
        return;
    if (term_equal(tested, category))
        names_add(levels, text_of(level));
    term_free(tested);
    free(level);
}

void design_list_one_hot_levels(const Design *design, const Term *category, Names *levels)
{
    const Strings *references = &design->recipe.steps[RECIPE_REFERENCE];
    for (size_t i = 0; i < references->count; i++) {
        Term *test = term_of_header(text_of(references->items[i]));
        add_if_level_of(levels, category, test);
        term_free(test);
    }
    for (size_t i = 0; i < design->count; i++)
        if (design->columns[i].kind == DESIGN_NUMBER)
            add_if_level_of(levels, category, design->columns[i].term);
}

void design_expand_splines(const Design *design, const Rows *rows)
{
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (column->spline.knot_count)
            spline_expand(&column->spline, rows_column(rows, column->slot), rows->stride,
                          rows->count);
    }
}

bool design_adopt_levels(Design *design, const Design *other, Error *error)
{
    for (size_t category = 0; category < other->layout.categories; category++)
        levels_add_all(&design->levels[category], &other->levels[category]);
    levels_add_all(&design->classes, &other->classes);
    return design_admit_levels(design, error);
}

// Those that are absorbed count only if `with_absorbed`.
static const DesignColumn *largest_factor(const Design *design, bool with_absorbed)
{
    const DesignColumn *largest = NULL;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (!is_factor(column) || (is_absorbed(design, column) && !with_absorbed))
            continue;
        if (!largest ||
            design_levels(design, column)->count > design_levels(design, largest)->count)
            largest = column;
    }
    return largest;
}

const DesignColumn *design_largest_factor(const Design *design)
{
    return largest_factor(design, true);
}

static bool fail_as_too_large(const Design *design, SizeVerdict verdict, Error *error)
{
    const DesignColumn *largest = largest_factor(design, verdict != SIZE_TOO_MANY_COEFFICIENTS);
    Shown name = text_shown(text_of(largest ? largest->header : "some predictors"));
    switch (verdict) {
    case SIZE_TOO_MANY_EQUATIONS:
        return fail(
            error,
            "the model would have more than the limit of 5,000 coefficients, and with more than two classes no category can be absorbed\n"
            "Leave out %s, merge its rare levels with lump(), or fit one class against the rest.",
            name.string);
    case SIZE_TOO_MANY_COLUMNS:
        return fail(
            error,
            "the model would have more than the limit of a million columns and levels\nLeave out %s.",
            name.string);
    case SIZE_TOO_MANY_LEVELS:
        return fail(error,
                    "the categories have more than the limit of 10 million levels\n"
                    "Leave out %s, or merge its rare levels with lump().",
                    name.string);
    case SIZE_TOO_MANY_CELLS:
        return fail(error,
                    "the levels times the numeric columns pass the limit of a billion\n"
                    "Leave out some numbers or %s, or merge its rare levels with lump().",
                    name.string);
    default:
        return fail(
            error,
            "the model would have more than the limit of 5,000 coefficients; categories can be absorbed, but not slopes\n"
            "Leave out %s.",
            name.string);
    }
}

bool design_admit_levels(Design *design, Error *error)
{
    RowLayout *layout = &design->layout;
    for (size_t f = 0; f < layout->factor_count; f++) {
        Factor *factor = &layout->factors[f];
        while (factor->levels < design->levels[factor->category].count)
            APPEND(factor->column, factor->levels, (uint32_t)layout->columns++);
    }
    SizeVerdict verdict = absorb_choose(layout, larger(design->classes.count, 2) - 1);
    return verdict == SIZE_FITS || fail_as_too_large(design, verdict, error);
}

// The target is fitted, and is last, so there always is one.
static const DesignColumn *next_fitted(const DesignColumn *column)
{
    while (!is_fitted(column))
        column++;
    return column;
}

// Whether they differ in nothing but their numbers and labels, as terms that learn do.
static bool is_same_but_for_constants(const Term *a, const Term *b)
{
    if (!term_contains(a, TERM_COLUMN) && !term_contains(b, TERM_COLUMN))
        return true;
    if (a->function != b->function || !text_equal(a->text, b->text))
        return false;
    for (size_t i = 0; i < smaller(a->count, b->count); i++)
        if (!is_same_but_for_constants(a->arguments[i], b->arguments[i]))
            return false;
    return true;
}

static bool fail_as_different(const DesignColumn *ours, const DesignColumn *theirs, Error *error)
{
    const char *remedy =
        "Give rg-design the same -y and -x for every shard, with cat() around each category.";
    if (is_same_but_for_constants(ours->term, theirs->term))
        remedy =
            "Each shard has learnt from its own rows. Run rg-design once, on a sample or on one shard, "
            "and give every shard the terms as that design's header spells them.";
    return fail(error, "it has %s in place of %s\n%s", SHOWN_STRING(theirs->header),
                SHOWN_STRING(ours->header), remedy);
}

bool design_agrees(const Design *a, const Design *b, Error *error)
{
    if (a->layout.family != b->layout.family)
        return fail(error, "it is of another family\nMake them all with the same fitter.");
    const DesignColumn *ours = next_fitted(a->columns), *theirs = next_fitted(b->columns);
    while (ours->kind == theirs->kind && strcmp(ours->header, theirs->header) == 0) {
        if (ours->kind == DESIGN_TARGET)
            return true;
        ours = next_fitted(ours + 1);
        theirs = next_fitted(theirs + 1);
    }
    return fail_as_different(ours, theirs, error);
}
