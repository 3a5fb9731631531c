#include "train/training.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "model/design_asked.h"
#include "model/design_units.h"
#include "term/levels.h"

void training_init(Training *training, const FitSettings *settings, const Context *context)
{
    *training =
        (Training){.context = context, .method = settings->method, .no_bias = settings->no_bias};
    spool_init(&training->spool, settings->memory);
}

void training_free(Training *training)
{
    design_free(&training->design);
    sums_free(&training->sums);
    spool_free(&training->spool);
    names_free(&training->window_groups);
    names_free(&training->gappy);
    free(training->missing);
    enrolment_free(&training->enrolment);
    if (training->table)
        table_close(training->table);
    free(training->table);
    group_sums_free(training->group_sums);
    *training = (Training){0};
}

bool training_add_recipe(Training *training, const Recipe *recipe, Error *error)
{
    if (!design_check_recipe(&training->design, recipe, "an earlier design", training->context,
                             error))
        return false;
    if (design_unite_recipe(&training->design, recipe) || training->dropped_definitions)
        return true;
    training->dropped_definitions = true;
    context_note(training->context,
                 "the designs were made with different --let, so the model keeps none, "
                 "and takes the columns as they all define them");
    return true;
}

void training_count_missing(Training *training, Text column, size_t count)
{
    if (!count)
        return;
    size_t known = training->gappy.count, place = names_add(&training->gappy, column);
    if (place == known)
        APPEND(training->missing, known, 0);
    training->missing[place] += count;
}

static size_t missing_in(const Training *training, const DesignColumn *column)
{
    size_t place = names_find(&training->gappy, text_of(column->header));
    return place == NOT_FOUND ? 0 : training->missing[place];
}

void training_add_facts(const Training *training, Facts *facts)
{
    facts->rows_dropped = (double)training->dropped;
    if (training->zero_weight)
        facts->rows_zero_weight = (double)training->zero_weight;
    for (size_t i = 0; i < training->design.count; i++) {
        const DesignColumn *column = &training->design.columns[i];
        if (missing_in(training, column))
            APPEND(
                facts->missing, facts->missing_count,
                (MissingCount){text_copy(text_of(column->header)), missing_in(training, column)});
    }
}

static void note_similar_levels(const Training *training)
{
    ShortList pairs = {0};
    for (size_t i = 0; i < training->design.count; i++) {
        const DesignColumn *column = &training->design.columns[i];
        if (column->kind != DESIGN_CATEGORY || column->term->kind == TERM_MULTIPLY)
            continue;
        const Names *levels = design_levels(&training->design, column);
        size_t first, second;
        if (!levels_look_alike(levels, &first, &second))
            continue;
        char *title = term_title(column->term);
        char *pair = string_printf("\"%s\" and \"%s\" in %s", names_text(levels, first).bytes,
                                   names_text(levels, second).bytes, title);
        short_list_add(&pairs, text_of(pair));
        free(pair);
        free(title);
    }
    if (pairs.count)
        context_note(training->context,
                     "some levels differ only in case or in a mark, and are kept apart: %s",
                     short_list_finish(&pairs));
    short_list_free(&pairs);
}

// Such as "GR 12, DT 3". The caller frees it.
static char *list_missing(const Training *training)
{
    ShortList list = {0};
    AskedTerms asked = {0};
    if (training->gappy.count)
        design_read_asked(&asked, &training->design, &(Error){0}); // else the header's names do
    for (size_t i = 0; i < training->design.count; i++) {
        const DesignColumn *column = &training->design.columns[i];
        if (!missing_in(training, column))
            continue;
        // The header, unless that spells out what was learnt.
        Term *typed = term_as_asked(&asked, column->term);
        char *title = term_title(typed), *spelling = term_spelling(column->term);
        const char *name = strcmp(title, spelling) == 0 ? column->header : title;
        char *entry = string_printf("%s %zu", name, missing_in(training, column));
        short_list_add(&list, text_of(entry));
        free(entry);
        free(title);
        free(spelling);
        term_free(typed);
    }
    asked_terms_free(&asked);
    char *text = text_copy(text_of(short_list_finish(&list)));
    short_list_free(&list);
    return text;
}

bool training_review(const Training *training, Error *error)
{
    note_similar_levels(training);
    char *missing = list_missing(training);
    if (training->rows && training->dropped)
        context_note(training->context, "dropped %zu of %zu rows for missing values: %s",
                     training->dropped, training->dropped + training->zero_weight + training->rows,
                     missing);
    if (training->zero_weight)
        context_note(training->context, "left out %zu row%s of weight 0", training->zero_weight,
                     plural(training->zero_weight));
    if (!training->rows && *missing)
        error_set(error, STATUS_FAILED,
                  "there are no rows to fit; values are missing in %s\n"
                  "Leave out a column that is empty, with rg-design --drop or -x.",
                  missing);
    else if (!training->rows)
        error_set(error, STATUS_FAILED,
                  "there are no rows to fit\nCheck the table, and any --where or weight.");
    free(missing);
    return training->rows > 0;
}
