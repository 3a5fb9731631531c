#include "score/predictions.h"

#include "base/memory.h"
#include "score/terms.h"
#include "term/where.h"

// Settles whether these are numbers or classes. Where a ranking is wanted, a numeric prediction
// serves as the score, and the threshold takes the place of any predicted label.
static bool choose_task(Predictions *predictions, ScoreTerms *terms, const ScoreSettings *settings,
                        Term **predicted, Term **score, Error *error)
{
    Program *program = &predictions->program;
    bool labelled = terms->classes.count > 1 || settings->labels ||
                    (terms->predicted && program_is_text(program, terms->predicted));
    *predicted = terms->predicted;
    *score = terms->probability;
    predictions->score_is_probability = terms->probability != NULL;
    if (terms->probability && (settings->threshold < 0 || settings->threshold > 1))
        return fail_usage(error,
                          "--threshold must be between 0 and 1, since these are probabilities");
    if (terms->trials && terms->classes.count > 1)
        return fail(error, "trials have two outcomes, but there are probabilities of %zu classes",
                    terms->classes.count);

    if (settings->wants_ranking || !isnan(settings->threshold)) {
        if (!terms->probability && labelled)
            return fail_usage(
                error, "thresholds and curves need the probability or score of one class of two\n"
                       "Name it with --prob, as in --truth Zone=sand --prob 'prob(Zone=sand)'.");
        if (!terms->probability)
            *score = terms->predicted;
        *predicted = NULL;
    }
    bool classes = *score || labelled || settings->wants_classes || terms->classes.count ||
                   program_is_text(program, terms->truth);
    predictions->regression = !classes;
    return true;
}

// Each leaves the operand unbound where there is no term.
static bool bind_numbers(Predictions *predictions, Term *term, Operand *operand, Error *error)
{
    return !term || program_add_numbers(&predictions->program, term, operand, error);
}

static bool bind_labels(Predictions *predictions, Term *term, Operand *operand, Error *error)
{
    return !term || program_add_labels(&predictions->program, term, operand, error);
}

static bool bind_truth(Predictions *predictions, ScoreTerms *terms, Error *error)
{
    Error cause;
    bool bound;
    if (predictions->regression || terms->trials)
        bound = bind_numbers(predictions, terms->truth, &predictions->truth, &cause);
    else
        bound = bind_labels(predictions, terms->truth, &predictions->truth, &cause);
    if (!bound) {
        error_set(error, cause.status,
                  "%s\nScoring needs the true values: keep that column, or name another with "
                  "--truth.",
                  cause.message);
        return false;
    }
    const Term *target = terms->target ? terms->target : terms->truth;
    if (target->kind == TERM_COLUMN)
        predictions->target = text_copy(target->text);
    else
        predictions->target = term_spelling(target);
    return true;
}

// A probability of 0.9% is not one of 0.9.
static bool convert_percent(Predictions *predictions, Error *error)
{
    Table *table = predictions->program.table;
    size_t column = predictions->score.column;
    if (!predictions->score_is_probability || column == NOT_FOUND)
        return true;
    const char *unit = table->columns[column].unit;
    if (!unit || !units_are_same(text_of(unit), text_of("%")))
        return true;
    return table_want_unit(table, column, "fraction", "a probability", error);
}

static bool bind_class_probabilities(Predictions *predictions, const ScoreTerms *terms,
                                     Error *error)
{
    if (terms->classes.count < 2)
        return true;
    predictions->probabilities = NEW(Operand, terms->classes.count);
    for (size_t k = 0; k < terms->classes.count; k++) {
        Term *term = term_column(predictions->program.table->columns[terms->class_columns[k]].name);
        bool bound = bind_numbers(predictions, term, &predictions->probabilities[k], error);
        term_free(term);
        if (!bound)
            return false;
    }
    return true;
}

// Columns that would go unused are left unbound, and so unread.
static bool bind_other_numbers(Predictions *predictions, ScoreTerms *terms, Term *score,
                               const ScoreSettings *settings, Error *error)
{
    bool uses_interval = predictions->regression || settings->wants_rows;
    const struct {
        Term *term;
        Operand *operand;
        bool used;
    } numbers[] = {{score, &predictions->score, true},
                   {terms->logit, &predictions->logit, !settings->wants_rows},
                   {terms->low, &predictions->low, uses_interval},
                   {terms->high, &predictions->high, uses_interval},
                   {terms->count, &predictions->count, true},
                   {terms->weight, &predictions->weight, true},
                   {terms->trials, &predictions->trials, true}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].used &&
            !bind_numbers(predictions, numbers[i].term, numbers[i].operand, error))
            return false;
    return true;
}

// Predictions and their intervals are read in the truth's unit.
static bool match_units(Predictions *predictions, Error *error)
{
    Table *table = predictions->program.table;
    if (!predictions->regression || predictions->truth.column == NOT_FOUND)
        return true;
    const Column *truth = &table->columns[predictions->truth.column];
    if (truth->unit)
        predictions->unit = text_copy(text_of(truth->unit));
    const size_t columns[] = {predictions->predicted.column, predictions->low.column,
                              predictions->high.column};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (truth->unit && columns[i] != NOT_FOUND &&
            !table_want_unit(table, columns[i], truth->unit, truth->name.bytes, error))
            return false;
    return true;
}

static bool bind_terms(Predictions *predictions, ScoreTerms *terms, const ScoreSettings *settings,
                       Error *error)
{
    Term *predicted, *score;
    if (!choose_task(predictions, terms, settings, &predicted, &score, error))
        return false;

    // A label that the user typed may be a slip; one from a header need not occur in the table.
    predictions->program.from_user = settings->truth != NULL;
    if (!bind_truth(predictions, terms, error))
        return false;
    predictions->program.from_user = true;

    bool bound;
    if (predictions->regression)
        bound = bind_numbers(predictions, predicted, &predictions->predicted, error);
    else
        bound = bind_labels(predictions, predicted, &predictions->predicted, error);
    if (!bound || !bind_class_probabilities(predictions, terms, error))
        return false;
    if (!bind_other_numbers(predictions, terms, score, settings, error) ||
        !match_units(predictions, error))
        return false;
    return bind_labels(predictions, terms->by, &predictions->by, error);
}

void predictions_init(Predictions *predictions, Table *table)
{
    *predictions = (Predictions){.truth = NO_OPERAND,
                                 .predicted = NO_OPERAND,
                                 .score = NO_OPERAND,
                                 .logit = NO_OPERAND,
                                 .low = NO_OPERAND,
                                 .high = NO_OPERAND,
                                 .count = NO_OPERAND,
                                 .weight = NO_OPERAND,
                                 .trials = NO_OPERAND,
                                 .by = NO_OPERAND};
    program_init(&predictions->program, table);
}

static bool is_column_of_codes(const Table *table, Operand operand)
{
    return operand.step == NOT_FOUND && operand.column != NOT_FOUND &&
           table->columns[operand.column].has_codes;
}

// The truth and the prediction must be read alike, though only one of them may show a word. Where
// a model has named its classes, their spelling tells how it read them.
static bool classes_are_codes(const Predictions *predictions)
{
    const Table *table = predictions->program.table;
    const Names *classes = &predictions->classes;
    if (!classes->count)
        return is_column_of_codes(table, predictions->truth) &&
               is_column_of_codes(table, predictions->predicted);
    Buffer scratch = {0};
    bool found = false;
    for (size_t i = 0; i < classes->count; i++) {
        Text label = names_text(classes, i);
        if (!text_equal(label, label_normalised(label, '.', &scratch)))
            found = true;
    }
    buffer_free(&scratch);
    return found;
}

bool predictions_bind(Predictions *predictions, Table *table, const ScoreSettings *settings,
                      Error *error)
{
    predictions_init(predictions, table);
    ScoreTerms terms = {0};
    bool ok = program_add_where(&predictions->program, error) &&
              score_terms_find(&terms, &predictions->program, settings, error) &&
              bind_terms(predictions, &terms, settings, error) &&
              convert_percent(predictions, error);
    predictions->classes = terms.classes;
    terms.classes = (Names){0};
    predictions->classes_are_codes = classes_are_codes(predictions);
    score_terms_free(&terms);
    return ok;
}

void predictions_free(Predictions *predictions)
{
    program_free(&predictions->program);
    names_free(&predictions->classes);
    free(predictions->target);
    free(predictions->unit);
    free(predictions->probabilities);
}
