#include "train/training.h"

#include "base/memory.h"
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
    names_free(&training->gappy);
    free(training->missing);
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
    for (size_t i = 0; i < training->design.count; i++) {
        const DesignColumn *column = &training->design.columns[i];
        if (column->kind != DESIGN_CATEGORY || column->term->kind == TERM_MULTIPLY)
            continue;
        const Names *levels = design_levels(&training->design, column);
        size_t first, second;
        if (levels_look_alike(levels, &first, &second))
            context_note(
                training->context,
                "%s has levels that differ only in case or in a mark, and are kept apart: \"%s\" and \"%s\"",
                SHOWN_STRING(column->header), SHOWN(names_text(levels, first)),
                SHOWN(names_text(levels, second)));
    }
}

// Such as "GR 12, DT 3". The caller frees it.
static char *list_missing(const Training *training)
{
    Buffer list = {0};
    for (size_t i = 0; i < training->design.count; i++) {
        const DesignColumn *column = &training->design.columns[i];
        if (!missing_in(training, column))
            continue;
        // The header, unless that spells out knots or levels that were learnt.
        char *title = term_title(column->term), *spelling = term_spelling(column->term);
        const char *name = strcmp(title, spelling) == 0 ? column->header : title;
        buffer_printf(&list, "%s%s %zu", list.length ? ", " : "", SHOWN_STRING(name),
                      missing_in(training, column));
        free(title);
        free(spelling);
    }
    return buffer_string(&list);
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
