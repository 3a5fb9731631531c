#include "score/terms.h"

#include "base/memory.h"
#include "score/tagged.h"
#include "term/levels.h"

static bool parse_options(ScoreTerms *terms, const Program *program, const ScoreSettings *settings,
                          Error *error)
{
    const struct {
        const char *text;
        Term **term;
    } options[] = {{settings->truth, &terms->truth},
                   {settings->pred, &terms->predicted},
                   {settings->prob, &terms->probability},
                   {settings->count, &terms->count},
                   {settings->weight, &terms->weight},
                   {settings->trials, &terms->trials},
                   {settings->by, &terms->by}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!options[i].text)
            continue;
        *options[i].term = program_parse(program, text_of(options[i].text), error);
        if (!*options[i].term)
            return false;
    }
    return true;
}

// The column WORD(of) as a term, or NULL.
static Term *column_of(const Table *table, Tag tag, const Term *of)
{
    size_t column = header_find(table, tag, of, table->width);
    if (column == NOT_FOUND)
        return NULL;
    return term_column(table->columns[column].name);
}

static void find_interval(ScoreTerms *terms, const Table *table, const Term *target)
{
    terms->low = column_of(table, TAG_LOW, target);
    terms->high = column_of(table, TAG_HIGH, target);
}

static void find_logit(ScoreTerms *terms, const Table *table, Text probability_header)
{
    Term *event = header_term(probability_header, TAG_PROBABILITY);
    terms->logit = column_of(table, TAG_LOGIT, event);
    term_free(event);
}

// If the header is prob(TARGET=LABEL), adds that class. Plain prob(TARGET) is of the class 1,
// provided that the target is `binary`: a comparison, or the outcome of a trial.
static bool add_class_of(Names *classes, Text header, const Term *target, bool binary)
{
    Term *event = header_term(header, TAG_PROBABILITY);
    if (!event)
        return false;
    size_t known = classes->count;
    if (binary && term_equal(event, target)) {
        names_add(classes, text_of("1"));
    } else if (event->kind == TERM_IS && term_equal(event->arguments[0], target)) {
        char *label = term_label(event->arguments[1]);
        names_add(classes, text_of(label));
        free(label);
    }
    term_free(event);
    return classes->count > known;
}

// A prediction that rg-predict or rg-cv wrote. Its probabilities stand just before it.
static void find_our_columns(ScoreTerms *terms, const Table *table, size_t prediction)
{
    Text header = table->columns[prediction].name;
    Term *target = header_term(header, TAG_PREDICTION);
    term_free(terms->predicted);
    terms->predicted = term_column(header);

    bool binary = table->columns[prediction].type != COLUMN_TEXT;
    size_t class_count = 0;
    for (size_t column = prediction; column--;) {
        if (!add_class_of(&terms->classes, table->columns[column].name, target, binary))
            break;
        APPEND(terms->class_columns, class_count, column);
    }
    if (class_count == 1) {
        Text probability = table->columns[terms->class_columns[0]].name;
        terms->probability = term_column(probability);
        find_logit(terms, table, probability);
    }
    find_interval(terms, table, target);

    if (terms->truth) {
        term_free(target);
        return;
    }
    terms->truth = column_of(table, TAG_TRUTH, target);
    if (terms->truth)
        terms->target = target;
    else
        terms->truth = target;
}

// Columns that --truth and --pred or --prob have named.
static void find_named_columns(ScoreTerms *terms, const Table *table, const ScoreSettings *settings)
{
    const Term *truth = terms->truth;
    bool ours = settings->prob && add_class_of(&terms->classes, text_of(settings->prob), truth,
                                               term_is_condition(truth) || terms->trials);
    if (ours)
        find_logit(terms, table, text_of(settings->prob));

    // An interval that stands beside pred(T) says nothing of another program's prediction.
    if (ours || header_find(table, TAG_PREDICTION, truth, table->width) == NOT_FOUND)
        find_interval(terms, table, truth);
}

// The column of a role, such as as_count(...), unless its option has named a term.
static bool find_role(const Table *table, Tag tag, const char *option, Term **term, Error *error)
{
    size_t last = header_find(table, tag, NULL, table->width);
    if (*term || last == NOT_FOUND)
        return true;
    size_t other = header_find(table, tag, NULL, last);
    if (other != NOT_FOUND)
        return fail(error, "%s: there are two %s(...) columns, %s and %s\nChoose one with %s.",
                    table->name, tag_meanings[tag].name, SHOWN(table->columns[other].name),
                    SHOWN(table->columns[last].name), option);
    *term = term_column(table->columns[last].name);
    return true;
}

// Where several models have written to a table, the trials are those of the one with prob(T).
static bool trials_are_of_another_model(const Table *table, size_t prediction)
{
    size_t last = header_find(table, TAG_PREDICTION, NULL, table->width);
    if (header_find(table, TAG_PREDICTION, NULL, last) == NOT_FOUND)
        return false;
    Term *target = header_term(table->columns[prediction].name, TAG_PREDICTION);
    bool of_trials = !term_is_condition(target) &&
                     header_find(table, TAG_PROBABILITY, target, prediction) != NOT_FOUND;
    term_free(target);
    return !of_trials;
}

// The pred(...) column to be scored; NOT_FOUND if there is none, or the options name others.
static size_t our_prediction(const Table *table, const ScoreSettings *settings)
{
    if (settings->prob)
        return NOT_FOUND;
    if (!settings->pred)
        return header_find(table, TAG_PREDICTION, NULL, table->width);
    Term *target = header_term(text_of(settings->pred), TAG_PREDICTION);
    if (!target)
        return NOT_FOUND;
    term_free(target);
    return table_column_named(table, text_of(settings->pred));
}

static bool choose_positive(Names *classes, const char *positive, Error *error)
{
    Buffer scratch = {0};
    if (names_find(classes, text_of(positive)) == NOT_FOUND)
        names_add(classes, label_normalised(text_of(positive), '.', &scratch));
    buffer_free(&scratch);
    if (classes->count > 1)
        return fail_usage(error,
                          "--positive cannot overrule the class that the prob(...) column names\n"
                          "Fit with rg-logfit --positive instead.");
    return true;
}

bool score_terms_find(ScoreTerms *terms, const Program *program, const ScoreSettings *settings,
                      Error *error)
{
    const Table *table = program->table;
    *terms = (ScoreTerms){0};
    if (!parse_options(terms, program, settings, error))
        return false;

    size_t prediction = our_prediction(table, settings);
    bool ours = prediction != NOT_FOUND;
    if (!ours && !settings->pred && !settings->prob)
        return fail(error,
                    "%s: no column is named pred(...), so there is nothing to score\n"
                    "Pass the table through rg-predict, or name its columns with --truth and "
                    "--pred or --prob.",
                    table->name);
    if (!ours && !terms->truth)
        return fail_usage(error, "--pred and --prob need --truth too");

    if (!find_role(table, TAG_COUNT, "--count", &terms->count, error))
        return false;
    bool may_have_trials = !ours || !trials_are_of_another_model(table, prediction);
    if (may_have_trials && !find_role(table, TAG_TRIALS, "--trials", &terms->trials, error))
        return false;

    if (ours)
        find_our_columns(terms, table, prediction);
    else
        find_named_columns(terms, table, settings);
    if (settings->positive)
        return choose_positive(&terms->classes, settings->positive, error);
    if (terms->trials && !terms->classes.count)
        names_add(&terms->classes, text_of("1"));
    return true;
}

void score_terms_free(ScoreTerms *terms)
{
    term_free(terms->truth);
    term_free(terms->predicted);
    term_free(terms->probability);
    term_free(terms->target);
    term_free(terms->logit);
    term_free(terms->low);
    term_free(terms->high);
    term_free(terms->count);
    term_free(terms->weight);
    term_free(terms->trials);
    term_free(terms->by);
    names_free(&terms->classes);
    free(terms->class_columns);
}
