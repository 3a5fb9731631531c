#include "score/predictions.h"

#include "base/memory.h"
#include "cli/message.h"

#define AT(field) offsetof(ScoreSettings, field)
const Option prediction_options[] = {
    {"truth", 0, OPTION_TEXT, AT(truth), "TERM",
     "the true values (default: T of the last pred(T))"},
    {"pred", 0, OPTION_TEXT, AT(pred), "COL", "the predicted numbers or labels"},
    {"prob", 0, OPTION_TEXT, AT(prob), "COL", "the positive class's probability"},
    {"positive", 0, OPTION_TEXT, AT(positive), "LABEL", "the positive class (default: the later)"},
    {"labels", 0, OPTION_FLAG, AT(labels), NULL, "numeric predictions are the codes of classes"},
    {"threshold", 0, OPTION_NUMBER, AT(threshold), "T", "call a row positive from this score up",
     -1e300, 1e300},
    {"by", 0, OPTION_TEXT, AT(by), "COL", "treat each value of COL apart"},
    {"memory", 0, OPTION_SIZE, AT(memory), "SIZE", "keep this much of the rows in memory"},
    {0},
};

typedef struct {
    Term *truth, *predicted, *score;
} Found;

static size_t last_prediction(const Table *table)
{
    for (size_t column = table->width; column--;)
        if (term_unwrap(table->columns[column].name, "pred", &(Text){0}))
            return column;
    return NOT_FOUND;
}

// If the column is prob(TARGET=LABEL), or prob(TARGET) of a comparison, adds its class.
static bool add_class_of(Predictions *predictions, Text header, const Term *target)
{
    Text inside;
    if (!term_unwrap(header, "prob", &inside))
        return false;
    Term *event = term_of_header(inside);
    size_t known = predictions->classes.count;
    if (term_is_condition(target) && term_equal(event, target))
        names_add(&predictions->classes, text_of("1"));
    else if (event->kind == TERM_IS && term_equal(event->left, target))
        names_add(&predictions->classes, event->right->kind == TERM_LITERAL
                                             ? event->right->text
                                             : text_of(SHOWN_NUMBER(event->right->number)));
    term_free(event);
    return predictions->classes.count > known;
}

static bool bind_column(Predictions *predictions, Text name, Operand *operand, Error *error)
{
    Term *term = term_column(name);
    bool ok = program_add_numbers(&predictions->program, term, operand, error);
    term_free(term);
    return ok;
}

// A column that rg-predict or rg-cv wrote: its probabilities stand just before its prediction.
static bool find_ours(Predictions *predictions, size_t column, Found *found, Error *error)
{
    const Table *table = predictions->program.table;

    Text inside;
    if (column == NOT_FOUND || !term_unwrap(table->columns[column].name, "pred", &inside))
        return fail(
            error,
            "%s: no column is named pred(...), so there is nothing to score\n"
            "Pass the table through rg-predict, or name its columns with --truth and --pred or --prob.",
            table->name);
    term_free(found->predicted);
    found->predicted = term_column(table->columns[column].name);
    Term *target = term_of_header(inside);
    bool ok = true;
    while (ok && column && add_class_of(predictions, table->columns[column - 1].name, target)) {
        RESIZE(predictions->probabilities, predictions->classes.count);
        ok = bind_column(predictions, table->columns[--column].name,
                         &predictions->probabilities[predictions->classes.count - 1], error);
    }
    if (predictions->classes.count == 1)
        found->score = term_column(table->columns[column].name);
    if (found->truth)
        term_free(target);
    else
        found->truth = target;
    return ok;
}

static bool parse_option(Predictions *predictions, const char *text, Term **term, Error *error)
{
    *term = text ? program_parse(&predictions->program, text_of(text), error) : NULL;
    return !text || *term;
}

static bool find_terms(Predictions *predictions, const ScoreSettings *settings, Found *found,
                       Error *error)
{
    if (!parse_option(predictions, settings->truth, &found->truth, error) ||
        !parse_option(predictions, settings->pred, &found->predicted, error) ||
        !parse_option(predictions, settings->prob, &found->score, error))
        return false;
    const Table *table = predictions->program.table;
    size_t named = settings->pred && term_unwrap(text_of(settings->pred), "pred", &(Text){0})
                       ? table_column_named(table, text_of(settings->pred))
                       : NOT_FOUND;
    if (!found->score && (!found->predicted || named != NOT_FOUND))
        return find_ours(predictions, found->predicted ? named : last_prediction(table), found,
                         error);
    if (!found->truth)
        return fail_usage(error, "--pred and --prob need --truth too");
    if (settings->prob)
        add_class_of(predictions, text_of(settings->prob), found->truth);
    return true;
}

static bool choose_positive(Predictions *predictions, const char *positive, Error *error)
{
    Buffer scratch = {0};
    size_t known = predictions->classes.count;
    bool agrees =
        names_add(&predictions->classes, label_normalised(text_of(positive), '.', &scratch)) == 0 &&
        known <= 1;
    buffer_free(&scratch);
    return agrees ||
           fail_usage(
               error,
               "--positive cannot overrule the class that the prob(...) column names\nFit with rg-logfit --positive instead.");
}

static bool bind_terms(Predictions *predictions, const ScoreSettings *settings, Found *found,
                       Error *error)
{
    Program *program = &predictions->program;
    bool ranks = settings->wants_ranking || !isnan(settings->threshold),
         many = predictions->classes.count > 1;
    bool labelled = many || settings->labels ||
                    (found->predicted && program_is_text(program, found->predicted));
    predictions->score_is_probability = found->score;
    if (found->score && (settings->threshold < 0 || settings->threshold > 1))
        return fail_usage(error,
                          "--threshold must be between 0 and 1, since these are probabilities");
    if (ranks && !found->score) {
        if (labelled)
            return fail_usage(
                error,
                "thresholds and curves need the probability or score of one class of two\nName it with --prob, as in --truth Zone=sand --prob 'prob(Zone=sand)'.");
        found->score = found->predicted;
        found->predicted = NULL;
    }
    predictions->regression = !found->score && !labelled && !settings->wants_classes &&
                              !settings->positive && !program_is_text(program, found->truth);
    bool (*add)(Program *, Term *, Operand *, Error *) =
        predictions->regression ? program_add_numbers : program_add_labels;
    if (!add(program, found->truth, &predictions->truth, error)) {
        Error cause = *error;
        error_set(
            error, cause.status,
            "%s\nScoring needs the true values: keep that column, or name another with --truth.",
            cause.message);
        return false;
    }
    predictions->target = found->truth->kind == TERM_COLUMN ? text_copy(found->truth->text)
                                                            : term_spelling(found->truth);
    return (!found->predicted || ranks ||
            add(program, found->predicted, &predictions->predicted, error)) &&
           (!found->score ||
            program_add_numbers(program, found->score, &predictions->score, error));
}

bool predictions_bind(Predictions *predictions, Table *table, const ScoreSettings *settings,
                      Error *error)
{
    *predictions = (Predictions){.by = NO_OPERAND, .predicted = NO_OPERAND, .score = NO_OPERAND};
    program_init(&predictions->program, table);
    predictions->program.from_user = settings->truth;
    for (size_t column = 0; column < table->width; column++)
        if (text_starts(table->columns[column].name, "as_count(") ||
            text_starts(table->columns[column].name, "as_weight("))
            note("%s is not used: each row counts once", SHOWN(table->columns[column].name));
    Found found = {0};
    Term *by = NULL;
    bool ok = find_terms(predictions, settings, &found, error) &&
              (!settings->positive || choose_positive(predictions, settings->positive, error)) &&
              bind_terms(predictions, settings, &found, error) &&
              parse_option(predictions, settings->by, &by, error) &&
              (!by || program_add_labels(&predictions->program, by, &predictions->by, error));
    term_free(found.truth);
    term_free(found.predicted);
    term_free(found.score);
    term_free(by);
    return ok;
}

void predictions_free(Predictions *predictions)
{
    program_free(&predictions->program);
    names_free(&predictions->classes);
    free(predictions->target);
    free(predictions->probabilities);
}
