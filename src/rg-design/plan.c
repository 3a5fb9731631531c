#include "plan.h"

#include "base/memory.h"
#include "csv/write.h"
#include "table/reading.h"

enum { HIGHEST_DEGREE = 64 };

typedef struct {
    Plan *plan;
    Program *program;
    const Table *table;
    bool *taken; // columns that are no default predictor
    Error *error;
} Planner;

// Takes over the column's term, and returns the column's place. A repeat is added only once.
static size_t add_column(Plan *plan, Tag role, OutColumn column)
{
    char *spelling = column.term ? term_spelling(column.term) : text_copy(text_of(BIAS_NAME));
    char *header = header_make(role, spelling);
    size_t place = names_add(&plan->headers, text_of(header));
    free(header);
    free(spelling);
    column.role = role;
    if (place == plan->count)
        APPEND(plan->columns, plan->count, column);
    else
        term_free(column.term);
    return place;
}

static Term *without_cat(Term *term)
{
    if (term->kind != TERM_CAT)
        return term;
    Term *inner = term->left;
    term->left = NULL;
    term_free(term);
    return inner;
}

typedef bool Binder(Program *program, Term *term, Operand *operand, Error *error);

// Takes over the term, which may be NULL after a fault.
static bool bind_column(Planner *planner, Term *term, Binder *binder, OutColumn *column)
{
    *column = (OutColumn){.term = term};
    if (term && binder(planner->program, term, &column->operand, planner->error))
        return true;
    term_free(term);
    return false;
}

static bool add_role(Planner *planner, Tag role, Term *term, Binder *binder)
{
    OutColumn column;
    if (!bind_column(planner, term, binder, &column))
        return false;
    program_mark_sources(planner->program, column.operand, planner->taken);
    column.term = without_cat(column.term);
    add_column(planner->plan, role, column);
    return true;
}

static bool add_single_role(Planner *planner, Tag role, const char *text, Binder *binder)
{
    return !text ||
           add_role(planner, role, program_parse(planner->program, text_of(text), planner->error),
                    binder);
}

static bool for_each_item(Planner *planner, Strings lists, bool (*take)(Planner *, Term *))
{
    for (size_t i = 0; i < lists.count; i++) {
        for (Text rest = text_of(lists.items[i]); rest.length;) {
            Term *term = program_parse_item(planner->program, &rest, planner->error);
            if (!term || !take(planner, term))
                return false;
        }
    }
    return true;
}

static bool add_kept(Planner *planner, Term *term)
{
    return add_role(planner, TAG_KEEP, term, program_add_labels);
}

static bool drop_column(Planner *planner, Term *term)
{
    bool named = term->kind == TERM_COLUMN, found = false;
    size_t like = named ? table_column_like(planner->table, term->text) : NOT_FOUND;
    for (size_t column = 0; like != NOT_FOUND && column < planner->table->width; column++)
        if (text_equal(planner->table->columns[column].name, planner->table->columns[like].name))
            found = planner->taken[column] = true;
    if (!named)
        error_set(planner->error, STATUS_USAGE, "--drop takes the names of columns");
    else if (!found)
        table_find(planner->program->table, term->text, &like, planner->error);
    term_free(term);
    return found;
}

static bool is_category(Planner *planner, const Term *term)
{
    return term->kind == TERM_CAT || program_is_text(planner->program, term);
}

static bool add_main_effect(Planner *planner, Term *term, size_t *place)
{
    bool category = is_category(planner, term), guessed = category && term->kind != TERM_CAT;
    OutColumn column;
    if (!bind_column(planner, guessed ? term_new(TERM_CAT, term, NULL) : term, program_add_values,
                     &column))
        return false;
    column.kind = category ? OUT_CATEGORY : OUT_VALUES;
    column.guessed = guessed;
    *place = add_column(planner->plan, TAG_NONE, column);
    return true;
}

static bool add_predictor(Planner *planner, Term *term);
static bool add_powers(Planner *planner, const Term *poly, const Term *category);

static bool add_slopes(Planner *planner, const Term *category, const Term *number)
{
    if (number->kind == TERM_POLY)
        return add_powers(planner, number, category);
    if (is_category(planner, number))
        return fail_usage(planner->error,
                          "the product of two categories is not supported\n"
                          "Multiply one by each level of the other: cat(A)*(B=x),cat(A)*(B=y).");
    size_t first, second;
    if (!add_main_effect(planner, term_copy(category), &first) ||
        !add_main_effect(planner, term_copy(number), &second))
        return false;
    const OutColumn *columns = planner->plan->columns;
    Term *product =
        term_new(TERM_MULTIPLY, term_copy(columns[first].term), term_copy(columns[second].term));
    add_column(planner->plan, TAG_NONE,
               (OutColumn){OUT_SLOPES, columns[second].operand, product, first, false});
    return true;
}

static bool add_powers(Planner *planner, const Term *poly, const Term *category)
{
    double degree = poly->right->number;
    if (poly->right->kind != TERM_NUMBER || degree != floor(degree) || degree < 1 ||
        degree > HIGHEST_DEGREE)
        return fail_usage(planner->error,
                          "poly() takes a whole degree from 1 to %d, as in poly(x,3)",
                          HIGHEST_DEGREE);
    bool ok = true;
    for (int power = 1; ok && power <= (int)degree; power++) {
        Term *term = term_copy(poly->left);
        if (power > 1)
            term = term_new(TERM_POWER, term, term_number(power));
        ok = add_predictor(planner,
                           category ? term_new(TERM_MULTIPLY, term_copy(category), term) : term);
    }
    return ok;
}

static bool has_column(const Term *term)
{
    return term && (term->kind == TERM_COLUMN || has_column(term->left) || has_column(term->right));
}

static bool refuse_sum(Planner *planner, const Term *term)
{
    char *spelling = term_spelling(term);
    error_set(planner->error, STATUS_USAGE,
              "-x %s would fit one column, the sum\n"
              "For several predictors put commas between them. For the sum, write (%s).",
              SHOWN_STRING(spelling), SHOWN_STRING(spelling));
    free(spelling);
    return false;
}

static bool add_predictor(Planner *planner, Term *term)
{
    bool ok, product = term->kind == TERM_MULTIPLY;
    if (term->kind == TERM_POLY)
        ok = add_powers(planner, term, NULL);
    else if (product && is_category(planner, term->left))
        ok = add_slopes(planner, term->left, term->right);
    else if (product && is_category(planner, term->right))
        ok = add_slopes(planner, term->right, term->left);
    else
        return add_main_effect(planner, term, &(size_t){0});
    term_free(term);
    return ok;
}

static bool add_typed_predictor(Planner *planner, Term *term)
{
    bool ok;
    if (term->kind == TERM_ADD && !term->bracketed && has_column(term->left) &&
        has_column(term->right))
        ok = refuse_sum(planner, term);
    else if (!has_column(term))
        ok = fail_usage(
            planner->error,
            "a predictor must use a column\nColumns are chosen by name, not by number; the bias is added by itself.");
    else
        return add_predictor(planner, term);
    term_free(term);
    return ok;
}

static bool is_row_index(Text name)
{
    return !name.length || text_is(name, "rownames") || text_starts(name, "Unnamed: 0") ||
           text_is(name, "#");
}

static bool add_default_predictors(Planner *planner)
{
    const Table *table = planner->table;
    for (size_t i = 0; i < table->width; i++) {
        const Column *column = &table->columns[i];
        if (planner->taken[i])
            continue;
        if (is_row_index(column->name)) {
            context_note(planner->table->context,
                         "column %zu has no name of its own, and is left out as a row index",
                         i + 1);
            continue;
        }
        if (header_tag(column->name, NULL) != TAG_NONE) {
            context_note(planner->table->context,
                         "%s was written by rg-tools, and is no default predictor",
                         SHOWN(column->name));
            continue;
        }
        if (column->is_identifier && !context_trusts(planner->table->context, GUARD_IDENTIFIER))
            return fail(
                planner->error,
                "%s: column %s is text with nearly every value different, like an identifier\n"
                "Leave it out with --drop, or choose the predictors with -x. --trust=identifier makes it a category.",
                table->name, SHOWN(column->name));
        size_t place;
        if (!add_main_effect(planner, term_column(column->name), &place))
            return false;
        planner->plan->columns[place].by_default = true;
    }
    return true;
}

static Term *default_target(Planner *planner)
{
    size_t last = planner->table->width;
    while (last && planner->taken[last - 1])
        last--;
    if (last)
        return term_column(planner->table->columns[last - 1].name);
    error_set(planner->error, STATUS_USAGE, "no column is left to be the target\nName it with -y.");
    return NULL;
}

static bool add_filter(Planner *planner, Strings conditions)
{
    Term *all = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < conditions.count; i++) {
        Term *term = program_parse(planner->program, text_of(conditions.items[i]), planner->error);
        all = all ? term_new(TERM_AND, all, term) : term;
        ok = term;
    }
    ok = ok && (!all || program_add_filter(planner->program, all, planner->error));
    term_free(all);
    return ok;
}

static bool add_fitted_columns(Planner *planner, const DesignSettings *settings)
{
    Plan *plan = planner->plan;
    OutColumn target;
    Term *term = settings->target
                     ? program_parse(planner->program, text_of(settings->target), planner->error)
                     : default_target(planner);
    if (!bind_column(planner, term, program_add_values, &target))
        return false;
    program_mark_sources(planner->program, target.operand, planner->taken);
    target.guessed = target.term->kind != TERM_CAT && target.operand.step == NOT_FOUND;
    target.term = without_cat(target.term);
    bool ok = settings->predictors.count
                  ? for_each_item(planner, settings->predictors, add_typed_predictor)
                  : add_default_predictors(planner);
    size_t bias = add_column(plan, TAG_NONE, (OutColumn){.kind = OUT_BIAS});
    size_t place = add_column(plan, TAG_NONE, target);
    if (ok && place < bias)
        return fail_usage(
            planner->error,
            "%s is both the target and a predictor\nThe target is the last column, unless -y names it.",
            SHOWN(names_text(&plan->headers, place)));
    return ok;
}

static void note_guessed_categories(const Plan *plan)
{
    Buffer list = {0};
    for (size_t i = 0; i < plan->count; i++)
        if (plan->columns[i].kind == OUT_CATEGORY && plan->columns[i].guessed)
            buffer_printf(&list, "%s%s", list.length ? ", " : "",
                          SHOWN(plan->columns[i].term->left->text));
    if (list.length)
        context_note(plan->program.table->context, "text, and so taken as categories: %s",
                     buffer_string(&list));
    buffer_free(&list);
}

static void record_options(Plan *plan, const DesignSettings *settings)
{
    for (size_t i = 0; i < plan->program.definition_count; i++) {
        char *definition = definition_spelling(&plan->program.definitions[i]);
        recipe_add(&plan->recipe, RECIPE_LET, text_of(definition));
        free(definition);
    }
    const Strings *marks = &settings->table.missing_marks;
    for (size_t i = 0; i < marks->count; i++)
        if (*marks->items[i])
            recipe_add(&plan->recipe, RECIPE_NA, text_of(marks->items[i]));
    table_record_reading(plan->program.table, &plan->recipe);
}

bool plan_make(Plan *plan, Table *table, const DesignSettings *settings, Error *error)
{
    program_init(&plan->program, table);
    Planner planner = {plan, &plan->program, table, NEW(bool, table->width), error};
    bool ok = program_define(&plan->program, settings->definitions, error) &&
              add_filter(&planner, settings->where) &&
              for_each_item(&planner, settings->drop, drop_column) &&
              add_single_role(&planner, TAG_GROUP, settings->group, program_add_labels) &&
              for_each_item(&planner, settings->keep, add_kept) &&
              add_single_role(&planner, TAG_WEIGHT, settings->weight, program_add_numbers) &&
              add_single_role(&planner, TAG_COUNT, settings->count, program_add_numbers) &&
              add_single_role(&planner, TAG_TRIALS, settings->trials, program_add_numbers) &&
              add_single_role(&planner, TAG_OFFSET, settings->offset, program_add_numbers) &&
              add_fitted_columns(&planner, settings) &&
              program_check_definitions_used(&plan->program, error);
    free(planner.taken);
    if (ok) {
        note_guessed_categories(plan);
        record_options(plan, settings);
    }
    return ok;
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
