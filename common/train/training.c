#include "train/training.h"

#include "base/memory.h"
#include "cli/message.h"

void training_free(Training *training)
{
    layout_free(&training->layout);
    sums_free(&training->sums);
    spool_free(&training->spool);
    names_free(&training->gappy);
    free(training->missing);
    *training = (Training){0};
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

static size_t missing_in(const Training *training, const Part *part)
{
    size_t place = names_find(&training->gappy, text_of(part->header));
    return place == NOT_FOUND ? 0 : training->missing[place];
}

void training_add_facts(const Training *training, Document *facts)
{
    document_add_number(facts, "rows_dropped", (double)training->dropped);
    for (const Part *part = training->layout.parts;
         part < training->layout.parts + training->layout.count; part++) {
        char *entry = string_printf("%zu %s", missing_in(training, part), part->header);
        if (missing_in(training, part))
            document_add(facts, "missing", text_of(entry));
        free(entry);
    }
    if (training->zero_weight)
        document_add_number(facts, "rows_zero_weight", (double)training->zero_weight);
}

bool training_report_dropped(const Training *training, Error *error)
{
    Buffer list = {0};
    for (const Part *part = training->layout.parts;
         part < training->layout.parts + training->layout.count; part++)
        if (missing_in(training, part))
            buffer_printf(&list, "%s%s %zu", list.length ? ", " : "", SHOWN_STRING(part->header),
                          missing_in(training, part));
    if (!training->rows)
        error_set(error, STATUS_FAILED, "there are no rows to fit%s%s\n%s",
                  list.length ? "; values are missing in " : "", buffer_string(&list),
                  list.length ? "Leave out a column that is empty, with rg-design --drop or -x."
                              : "Check the table, and any --where or weight.");
    else if (training->dropped)
        note("dropped %zu of %zu rows for missing values: %s", training->dropped,
             training->dropped + training->zero_weight + training->rows, buffer_string(&list));
    if (training->zero_weight)
        note("left out %zu row%s of weight 0", training->zero_weight,
             plural(training->zero_weight));
    buffer_free(&list);
    return training->rows;
}
