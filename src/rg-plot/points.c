// Opens a table, and binds the variables that a picture asks for.
#include "points.h"

#include "base/memory.h"
#include "score/tagged.h"
#include "term/where.h"

static void points_init(Points *points, const ScoreSettings *settings)
{
    *points = (Points){.settings = *settings,
                       .truth = NO_VARIABLE,
                       .predicted = NO_VARIABLE,
                       .low = NO_VARIABLE,
                       .high = NO_VARIABLE,
                       .true_class = NO_VARIABLE,
                       .predicted_class = NO_VARIABLE,
                       .weight = NO_VARIABLE,
                       .group = NO_VARIABLE,
                       .required = NO_VARIABLE,
                       .most_levels = MOST_LEVELS};
    points->settings.wants_rows = true;
    points->settings.by = NULL; // see points_add_groups
    spool_init(&points->spool, settings->memory);
}

// Once its table has been opened, or has failed to open.
static bool start_program(Points *points, bool is_open, Error *error)
{
    predictions_init(&points->predictions, &points->table);
    points->predictions.regression = true;
    return is_open && program_add_where(&points->predictions.program, error);
}

bool points_open(Points *points, Strings paths, const ScoreSettings *settings, Error *error)
{
    points_init(points, settings);
    bool is_open = table_open(&points->table, &settings->table, paths, settings->context, error);
    return start_program(points, is_open, error);
}

bool points_open_text(Points *points, const char *name, Text text, const ScoreSettings *settings,
                      Error *error)
{
    points_init(points, settings);
    bool is_open =
        table_open_text(&points->table, &settings->table, name, text, settings->context, error);
    return start_program(points, is_open, error);
}

void points_free(Points *points)
{
    for (size_t i = 0; i < points->width; i++) {
        free(points->variables[i].label);
        names_free(&points->variables[i].levels);
    }
    free(points->variables);
    free(points->target);
    spool_free(&points->spool);
    seen_free(&points->seen);
    predictions_free(&points->predictions);
    table_close(&points->table);
}

static size_t add_variable(Points *points, Variable variable)
{
    variable.extent = EMPTY_EXTENT;
    variable.least_positive = INFINITY;
    APPEND(points->variables, points->width, variable);
    return points->width - 1;
}

static size_t add_if_bound(Points *points, Operand operand)
{
    if (!is_bound(operand))
        return NO_VARIABLE;
    Variable added = {.origin = FROM_NUMBERS, .operand = operand};
    if (operand.column != NOT_FOUND)
        added.label = text_copy(points->table.columns[operand.column].whole_name);
    return add_variable(points, added);
}

size_t points_add_formula(Points *points, Formula *formula, const void *context)
{
    return add_variable(points,
                        (Variable){.origin = FROM_FORMULA, .formula = formula, .context = context});
}

size_t points_add_lines(Points *points)
{
    return add_variable(points, (Variable){.origin = FROM_LINE});
}

static bool bind_term(Program *program, Term *term, Reading reading, Operand *operand, Error *error)
{
    switch (reading) {
    case AS_NUMBERS: return program_add_numbers(program, term, operand, error);
    case AS_LABELS: return program_add_labels(program, term, operand, error);
    default: return program_add_values(program, term, operand, error);
    }
}

bool points_add_term(Points *points, Term *term, Reading reading, size_t *variable, Error *error)
{
    Variable added = {.origin = FROM_NUMBERS};
    if (!bind_term(&points->predictions.program, term, reading, &added.operand, error))
        return false;
    if (reading == AS_LABELS || added.operand.step == NOT_FOUND)
        added.origin = FROM_LABELS;
    if (added.operand.column == NOT_FOUND)
        added.label = term_spelling(term);
    else
        added.label = text_copy(points->table.columns[added.operand.column].whole_name);
    *variable = add_variable(points, added);
    return true;
}

bool points_add_typed(Points *points, const char *text, Reading reading, size_t *variable,
                      Error *error)
{
    Term *term = program_parse(&points->predictions.program, text_of(text), error);
    if (!term)
        return false;
    bool ok = points_add_term(points, term, reading, variable, error);
    term_free(term);
    return ok;
}

bool points_add_column(Points *points, size_t column, Reading reading, size_t *variable,
                       Error *error)
{
    char *header = text_copy(points->table.columns[column].name);
    bool ok = points_add_typed(points, header, reading, variable, error);
    free(header);
    return ok;
}

// That in which its numbers are read; or empty.
static Text unit_read(const Points *points, size_t variable)
{
    const Variable *own = &points->variables[variable];
    if (own->origin != FROM_NUMBERS || own->operand.column == NOT_FOUND)
        return text_of("");
    const Column *column = &points->table.columns[own->operand.column];
    if (!column->unit)
        return text_of("");
    return text_of(column->wanted_unit ? column->wanted_unit : column->unit);
}

void points_share_unit(Points *points, size_t variable, size_t other)
{
    Variable *own = &points->variables[variable];
    Text unit = unit_read(points, other);
    unit_conversion(unit_read(points, variable), unit, &own->conversion);
    if (!own->conversion.changes)
        return;
    free(own->label);
    own->label = name_with_unit(points->table.columns[own->operand.column].name, unit);
}

static bool bind_typed(Points *points, const char *text, Reading reading, Operand *operand,
                       Error *error)
{
    Program *program = &points->predictions.program;
    Term *term = program_parse(program, text_of(text), error);
    if (!term)
        return false;
    bool ok = bind_term(program, term, reading, operand, error);
    term_free(term);
    return ok;
}

bool points_add_groups(Points *points, const char *by, size_t most, Error *error)
{
    if (!bind_typed(points, by, AS_LABELS, &points->predictions.by, error))
        return false;
    points->most_groups = most;
    points->group =
        add_variable(points, (Variable){.origin = FROM_GROUP, .label = text_copy(text_of(by))});
    return true;
}

bool points_add_counts(Points *points, Error *error)
{
    const Table *table = &points->table;
    size_t column = header_find(table, TAG_COUNT, NULL, table->width);
    if (!points->settings.count && column == NOT_FOUND)
        return true;
    char *count = text_copy(points->settings.count ? text_of(points->settings.count)
                                                   : table->columns[column].name);
    bool ok = bind_typed(points, count, AS_NUMBERS, &points->predictions.count, error);
    free(count);
    points->weight = add_variable(points, (Variable){.origin = FROM_WEIGHT});
    return ok;
}

bool points_have_predictions(const Points *points)
{
    const Table *table = &points->table;
    if (points->settings.pred || points->settings.prob)
        return true;
    return header_find(table, TAG_PREDICTION, NULL, table->width) != NOT_FOUND;
}

// The target's whole header, where it is a column of the table.
static char *target_label(const Table *table, const char *target)
{
    size_t column = table_column_like(table, text_of(target));
    return text_copy(column == NOT_FOUND ? text_of(target) : table->columns[column].whole_name);
}

static bool bind_predictions(Points *points, const ScoreSettings *settings, Error *error)
{
    Predictions *predictions = &points->predictions;
    predictions_free(predictions);
    if (!predictions_bind(predictions, &points->table, settings, error))
        return false;
    points->target = target_label(&points->table, predictions->target);
    points->probabilities = is_bound(predictions->score) && predictions->classes.count == 1;
    if (predictions->regression) {
        points->truth = add_if_bound(points, predictions->truth);
        points->predicted = add_if_bound(points, predictions->predicted);
    } else if (points->probabilities) {
        points->truth = add_variable(points, (Variable){.origin = FROM_OUTCOME});
        points->predicted = add_if_bound(points, predictions->score);
    }
    points->low = add_if_bound(points, predictions->low);
    points->high = add_if_bound(points, predictions->high);
    if (predictions_are_weighted(predictions))
        points->weight = add_variable(points, (Variable){.origin = FROM_WEIGHT});
    return true;
}

bool points_add_predictions(Points *points, Error *error)
{
    if (!bind_predictions(points, &points->settings, error))
        return false;
    if (points->predicted == NO_VARIABLE)
        return fail_usage(
            error, "this picture needs predicted numbers, or the probability of one class\n"
                   "Name that class with --positive; for many classes, draw rg-plot confusion.");
    if (points->probabilities)
        points->predictions.predicted = NO_OPERAND; // its labels need not be read
    return true;
}

// The column pred(T) that is to be drawn, if the table has nothing to check it by; or NOT_FOUND.
static size_t prediction_without_truth(Points *points)
{
    const Table *table = &points->table;
    if (points->settings.truth || points->settings.prob)
        return NOT_FOUND;
    size_t column = header_find(table, TAG_PREDICTION, NULL, table->width);
    if (points->settings.pred)
        column = table_column_named(table, text_of(points->settings.pred));
    if (column == NOT_FOUND)
        return NOT_FOUND;
    Term *target = header_term(table->columns[column].name, TAG_PREDICTION);
    if (!target)
        return NOT_FOUND;
    bool has_truth = header_find(table, TAG_TRUTH, target, table->width) != NOT_FOUND ||
                     program_has(&points->predictions.program, target);
    term_free(target);
    return has_truth ? NOT_FOUND : column;
}

bool points_add_any_predictions(Points *points, Error *error)
{
    size_t column = prediction_without_truth(points);
    if (column == NOT_FOUND)
        return bind_predictions(points, &points->settings, error);

    // Predictions are bound together with a truth, so this one stands in for its own.
    Text header = points->table.columns[column].name, target;
    char *stand_in = text_copy(header);
    ScoreSettings settings = points->settings;
    settings.truth = stand_in;
    bool ok = bind_predictions(points, &settings, error);
    free(stand_in);
    points->truth = NO_VARIABLE;
    header_tag(header, &target);
    free(points->target);
    points->target = text_copy(target);
    points->lacks_truth = true;
    return ok;
}

void points_add_classes(Points *points)
{
    const Predictions *predictions = &points->predictions;
    if (predictions->regression || is_bound(predictions->trials))
        return;
    if (!points->lacks_truth)
        points->true_class = add_variable(points, (Variable){.origin = FROM_TRUE_CLASS});
    if (is_bound(predictions->predicted))
        points->predicted_class = add_variable(points, (Variable){.origin = FROM_PREDICTED_CLASS});
}

const Names *points_levels(const Points *points, size_t variable)
{
    switch (points->variables[variable].origin) {
    case FROM_LABELS: return &points->variables[variable].levels;
    case FROM_GROUP: return &points->seen.groups;
    case FROM_TRUE_CLASS:
    case FROM_PREDICTED_CLASS: return &points->seen.labels;
    default: return NULL;
    }
}
