#include "plan/plan.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "csv/write.h"
#include "term/categories.h"
#include "term/spline.h"

size_t plan_add_column(Plan *plan, OutColumn column)
{
    char *header =
        column.term ? term_header(column.role, column.term) : text_copy(text_of(BIAS_NAME));
    size_t place = names_add(&plan->headers, text_of(header));
    free(header);
    if (place == plan->count)
        APPEND(plan->columns, plan->count, column);
    else
        term_free(column.term);
    return place;
}

void plan_put_header(Buffer *out, const Plan *plan, size_t column)
{
    if (plan->columns[column].kind != OUT_BIAS) {
        buffer_put_cell(out, names_text(&plan->headers, column));
        return;
    }
    char *header = recipe_header(&plan->recipe);
    buffer_put_cell(out, text_of(header));
    free(header);
}

void plan_free(Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        term_free(plan->columns[i].term);
    free(plan->columns);
    names_free(&plan->headers);
    recipe_free(&plan->recipe);
    program_free(&plan->program);
}

enum { MOST_FACTORS = 8 }; // of each kind in one product, which has a column for every set of them

typedef struct {
    Plan *plan;
    bool one_hot;
    Names splined;                     // what the predictors that are splines are of
    Names qualified;                   // what stands in a cat() with a reference, or in an absorb()
    const Term **qualified_categories; // in step with those
    bool by_default;                   // of the predictor at hand
    Error *error;
} Expander;

// A list that owns its terms.
typedef struct {
    Term **items;
    size_t count;
} Terms;

// A predictor as a product. Its plain numbers are multiplied together, as one factor.
typedef struct {
    Terms categories;
    Terms numbers; // each a poly(), a spline(), or the plain number
    size_t plain;  // the place of that; or NOT_FOUND
} Factors;

static void terms_add(Terms *terms, Term *term)
{
    APPEND(terms->items, terms->count, term);
}

static void terms_free(Terms *terms)
{
    for (size_t i = 0; i < terms->count; i++)
        term_free(terms->items[i]);
    free(terms->items);
}

// `left` may be NULL, for 1.
static Term *times(Term *left, const Term *right)
{
    return left ? term_operation(TERM_MULTIPLY, left, term_copy(right)) : term_copy(right);
}

// Finding the factors

static bool has_several_columns(const Term *term)
{
    return term_calls(term, "poly") || term_calls(term, "spline");
}

static bool is_scaled_column(const Term *product)
{
    TermKind left = product->arguments[0]->kind, right = product->arguments[1]->kind;
    return (left == TERM_NUMBER && right == TERM_COLUMN) ||
           (left == TERM_COLUMN && right == TERM_NUMBER);
}

bool is_plain_number(const Program *program, const Term *term)
{
    // 24*time and 2*flag are arithmetic, on text that can be read as numbers.
    if (term->kind == TERM_MULTIPLY && is_scaled_column(term))
        return true;
    if (term->kind == TERM_MULTIPLY)
        return is_plain_number(program, term->arguments[0]) &&
               is_plain_number(program, term->arguments[1]);
    return !has_several_columns(term) && !program_is_text(program, term);
}

static bool is_qualified_category(const Term *term)
{
    return term_calls(term, "absorb") || (term_calls(term, "cat") && term->count > 1);
}

static void list_qualified_categories(Expander *expander, const Term *term)
{
    size_t known = expander->qualified.count;
    if (is_qualified_category(term) &&
        names_add_term(&expander->qualified, term->arguments[0]) == known)
        APPEND(expander->qualified_categories, known, term);
    for (size_t i = 0; i < term->count; i++)
        list_qualified_categories(expander, term->arguments[i]);
}

// A reference or an absorb() that is given once holds wherever the category stands.
static Term *as_category(const Expander *expander, const Term *term)
{
    bool is_cat = term_calls(term, "cat");
    if (is_qualified_category(term))
        return term_copy(term);
    const Term *labels = is_cat ? term->arguments[0] : term;
    size_t place = names_find_term(&expander->qualified, labels);
    if (place < expander->qualified.count)
        return term_copy(expander->qualified_categories[place]);
    Term *category = term_call("cat", term_copy(labels));
    category->bare = !is_cat;
    return category;
}

static void add_category(Terms *categories, Term *category)
{
    for (size_t i = 0; i < categories->count; i++) {
        if (term_equal(categories->items[i], category)) {
            term_free(category);
            return;
        }
    }
    terms_add(categories, category);
}

static void find_factors(const Expander *expander, const Term *term, Factors *factors)
{
    Terms *numbers = &factors->numbers;
    if (is_plain_number(&expander->plan->program, term)) {
        if (factors->plain == NOT_FOUND) {
            factors->plain = numbers->count;
            terms_add(numbers, NULL);
        }
        numbers->items[factors->plain] = times(numbers->items[factors->plain], term);
    } else if (term->kind == TERM_MULTIPLY) {
        find_factors(expander, term->arguments[0], factors);
        find_factors(expander, term->arguments[1], factors);
    } else if (has_several_columns(term)) {
        terms_add(numbers, term_copy(term));
    } else {
        add_category(&factors->categories, as_category(expander, term));
    }
}

// Adding the columns

static bool check_width(const Expander *expander)
{
    if (expander->plan->count < MOST_COLUMNS - 1) // the bias and the target follow
        return true;
    return fail(expander->error, "the design would have more than the limit of " MOST_COLUMNS_TEXT
                                 " columns\nMultiply fewer terms.");
}

static bool add_category_column(Expander *expander, const Term *category, size_t *place)
{
    OutColumn column = {.kind = OUT_CATEGORY, .term = term_copy(category)};
    column.guessed = category->bare && category->arguments[0]->kind == TERM_COLUMN;
    column.by_default = expander->by_default && category->kind != TERM_MULTIPLY;
    if (!program_add_labels(&expander->plan->program, column.term, &column.operand,
                            expander->error)) {
        term_free(column.term);
        return false;
    }
    column.guessed = column.guessed && column.operand.step == NOT_FOUND;
    *place = plan_add_column(expander->plan, column);
    return check_width(expander);
}

// Every set of the categories has a column, after those of its own parts. Sets are bit masks.
static bool add_category_columns(Expander *expander, const Terms *categories, size_t *places)
{
    for (size_t set = 1; set < (size_t)1 << categories->count; set++) {
        Term *product = NULL;
        for (size_t i = 0; i < categories->count; i++)
            if (set >> i & 1)
                product = times(product, categories->items[i]);
        bool ok = add_category_column(expander, product, &places[set]);
        term_free(product);
        if (!ok)
            return false;
    }
    return true;
}

// A spline travels as the number that it is of, and the fitter works out its columns.
static bool add_number_column(Expander *expander, const Term *number, size_t *place)
{
    if (!term_contains(number, TERM_COLUMN))
        return fail_usage(
            expander->error,
            "a constant cannot multiply a category, poly() or spline(), or stand in pairs(), for it would be a predictor too\nPut it inside, as in poly(2*x,3), or leave it out.");
    OutColumn column = {.kind = OUT_VALUES, .term = term_copy(number)};
    column.by_default = expander->by_default && term_count_columns(number) == 1;
    if (!program_add_source(&expander->plan->program, column.term, &column.operand,
                            expander->error)) {
        term_free(column.term);
        return false;
    }
    *place = plan_add_column(expander->plan, column);
    return check_width(expander);
}

// The number, and its slopes by each of the categories in those places.
static bool add_with_slopes(Expander *expander, const Term *number, const size_t *categories,
                            size_t count)
{
    Plan *plan = expander->plan;
    size_t place;
    if (!add_number_column(expander, number, &place))
        return false;
    for (size_t i = 0; i < count; i++) {
        Term *product =
            times(term_copy(plan->columns[categories[i]].term), plan->columns[place].term);
        plan_add_column(
            plan, (OutColumn){OUT_SLOPES, plan->columns[place].operand, product, categories[i]});
    }
    return check_width(expander);
}

static Terms columns_of(const Term *factor, bool spline_travels)
{
    Terms columns = {0};
    if (!has_several_columns(factor) || (spline_travels && term_calls(factor, "spline"))) {
        terms_add(&columns, term_copy(factor));
        return columns;
    }
    double degrees;
    term_is_constant(factor->arguments[1], &degrees);
    for (size_t k = 0; k < (size_t)degrees; k++) {
        if (term_calls(factor, "spline"))
            terms_add(&columns, spline_column_term(factor, k));
        else if (k == 0)
            terms_add(&columns, term_copy(factor->arguments[0]));
        else
            terms_add(&columns, term_operation(TERM_POWER, term_copy(factor->arguments[0]),
                                               term_number((double)k + 1)));
    }
    return columns;
}

// The products of `so_far`, which may be NULL, with a column of each of the numbers in the set.
typedef struct {
    const Terms *numbers;
    bool spline_travels;
    const size_t *categories;
    size_t category_count;
} Products;

static bool add_products(Expander *expander, const Products *products, size_t set,
                         const Term *so_far)
{
    if (!set)
        return add_with_slopes(expander, so_far, products->categories, products->category_count);
    Terms columns =
        columns_of(products->numbers->items[__builtin_ctzl(set)], products->spline_travels);
    bool ok = true;
    for (size_t i = 0; i < columns.count; i++) {
        Term *product = times(so_far ? term_copy(so_far) : NULL, columns.items[i]);
        ok = ok && add_products(expander, products, set & (set - 1), product);
        term_free(product);
    }
    terms_free(&columns);
    return ok;
}

static bool add_factors(Expander *expander, const Factors *factors)
{
    if (factors->categories.count > MOST_FACTORS || factors->numbers.count > MOST_FACTORS)
        return fail_usage(
            expander->error,
            "a product has more than the limit of %d categories, or of splines and powers",
            MOST_FACTORS);
    size_t places[1 << MOST_FACTORS];
    if (!add_category_columns(expander, &factors->categories, places))
        return false;
    Products products = {&factors->numbers, false, places + 1,
                         ((size_t)1 << factors->categories.count) - 1};
    for (size_t set = 1; set < (size_t)1 << factors->numbers.count; set++) {
        products.spline_travels = !expander->one_hot && __builtin_popcountl(set) == 1;
        if (!add_products(expander, &products, set, NULL))
            return false;
    }
    return true;
}

static bool add_pairs(Expander *expander, const Term *pairs);

static bool add_predictor(Expander *expander, const Term *term)
{
    if (term_calls(term, "pairs"))
        return add_pairs(expander, term);
    // A spline's first column is its number, which beside it would be aliased.
    if (expander->splined.count && names_find_term(&expander->splined, term) != NOT_FOUND)
        return true;
    Factors factors = {.plain = NOT_FOUND};
    find_factors(expander, term, &factors);
    bool ok = add_factors(expander, &factors);
    terms_free(&factors.categories);
    terms_free(&factors.numbers);
    return ok;
}

static bool add_pairs(Expander *expander, const Term *pairs)
{
    for (size_t i = 0; i < pairs->count; i++)
        if (!add_predictor(expander, pairs->arguments[i]))
            return false;
    for (size_t i = 0; i < pairs->count; i++) {
        for (size_t j = i + 1; j < pairs->count; j++) {
            Term *product = times(term_copy(pairs->arguments[i]), pairs->arguments[j]);
            bool ok = add_predictor(expander, product);
            term_free(product);
            if (!ok)
                return false;
        }
    }
    return true;
}

static bool add_with_companions(Expander *expander, const AskedTerm *predictor)
{
    expander->by_default = predictor->by_default;
    bool ok = add_predictor(expander, predictor->term);
    for (size_t i = 0; ok && i < predictor->companion_count; i++)
        ok = add_predictor(expander, predictor->companions[i]);
    return ok;
}

bool plan_add_predictors(Plan *plan, const AskedTerm *predictors, size_t count, bool one_hot,
                         Error *error)
{
    Expander expander = {plan, one_hot, .error = error};
    for (size_t i = 0; i < count; i++) {
        const Term *term = predictors[i].term;
        list_qualified_categories(&expander, term);
        if (term_calls(term, "spline"))
            names_add_term(&expander.splined, term->arguments[0]);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_with_companions(&expander, &predictors[i]);
    names_free(&expander.splined);
    names_free(&expander.qualified);
    free(expander.qualified_categories);
    return ok;
}
