#include "score/tally.h"

#include "base/memory.h"
#include "score/classes.h"

static size_t group_of(Tally *tally, const Observations *observations, size_t row)
{
    size_t group = observations_group(observations, row, &tally->seen);
    while (tally->group_count <= group)
        APPEND(tally->groups, tally->group_count, (GroupTally){0});
    return group;
}

// A count or a number of trials that is missing is taken for 1.
static void skip_row(GroupTally *group, const Observations *observations, size_t row,
                     bool has_truth)
{
    double count = factor_at(observations->count, row);
    double trials = factor_at(observations->trials, row);
    double rows = (isnan(count) ? 1 : count) * (isnan(trials) ? 1 : trials);
    group->skipped += rows;
    if (has_truth)
        group->unpredicted += rows;
}

// Regression

static void add_coverage(GroupTally *group, const Observations *observations, size_t row,
                         double weight)
{
    double truth = observations->truth[row];
    double low = observations->low[row], high = observations->high[row];
    if (isunordered(low, high))
        return;
    group->bounded += weight;
    if (low <= truth && truth <= high)
        group->covered += weight;
}

static void add_weighted_numbers(Tally *tally, const Observations *observations, size_t row)
{
    size_t group = group_of(tally, observations, row);
    double truth = observations->truth[row], predicted = observations->predicted[row];
    double count = factor_at(observations->count, row);
    double weight = count * factor_at(observations->weight, row);
    if (isunordered(truth, predicted) || isnan(weight)) {
        skip_row(&tally->groups[group], observations, row, !isnan(truth));
        return;
    }
    tally->groups[group].rows += count;
    if (weight > 0)
        regression_add(&tally->groups[group].regression, truth, predicted, weight);
    if (predictions_have_interval(&tally->predictions))
        add_coverage(&tally->groups[group], observations, row, weight);
}

static size_t end_of_run(const Observations *observations, const Block *block, size_t first)
{
    size_t limit = smaller(block->rows, first + REGRESSION_RUN);
    const int32_t *groups = observations->groups.codes;
    if (!groups)
        return limit;
    size_t end = first + 1;
    while (end < limit && groups[end] == groups[first])
        end++;
    return end;
}

// Adds a run of one group's unweighted rows, and returns where it ends. The values of a row that
// was dropped are missing.
static size_t add_run_of_numbers(Tally *tally, const Observations *observations, const Block *block,
                                 size_t first)
{
    const double *truth = observations->truth, *predicted = observations->predicted;
    size_t group = group_of(tally, observations, first);
    size_t end = end_of_run(observations, block, first);
    size_t added = regression_add_run(&tally->groups[group].regression, truth + first,
                                      predicted + first, end - first);
    tally->groups[group].rows += (double)added;
    bool has_interval = predictions_have_interval(&tally->predictions);
    if (added == end - first && !has_interval)
        return end;
    for (size_t row = first; row < end; row++) {
        if (!block_keeps(block, row))
            continue;
        if (isunordered(truth[row], predicted[row]))
            skip_row(&tally->groups[group], observations, row, !isnan(truth[row]));
        else if (has_interval)
            add_coverage(&tally->groups[group], observations, row, 1);
    }
    return end;
}

static void add_numbers(Tally *tally, const Observations *observations, const Block *block)
{
    bool weighted = predictions_are_weighted(&tally->predictions);
    size_t row = 0;
    while (row < block->rows) {
        if (!block_keeps(block, row))
            row++;
        else if (weighted)
            add_weighted_numbers(tally, observations, row++);
        else
            row = add_run_of_numbers(tally, observations, block, row);
    }
}

// Classes

// Until the positive label is known, a score's verdict is entered as 0 or 1, not as a label's code.
static int32_t predicted_label(const Tally *tally, const Observations *observations, size_t row)
{
    if (observations->score && isnan(observations->score[row]))
        return NO_LEVEL;
    if (observations->predicted_labels.codes)
        return observations->predicted_labels.codes[row];
    return observations->score && observations->score[row] >= tally->threshold ? 1 : 0;
}

// The loss of a row whose truth is this label: NaN if its probability is missing.
static double log_loss_of(const Predictions *predictions, const Observations *observations,
                          size_t row, int32_t truth)
{
    if (predictions->probabilities)
        return -log(observations_probability(observations, predictions, row, (size_t)truth));
    bool positive = truth == 0;
    double logit = observations->logit[row], p = observations->score[row];
    if (isnan(logit))
        return positive ? -log(p) : -log1p(-p);
    return loss_of_logit(positive ? logit : -logit);
}

// Some rows of the expanded table, all with one truth, that come from one row of the block.
typedef struct {
    size_t row, group;
    int32_t truth, predicted;
    double rows;
} Outcome;

// Each class is ranked against the rest, with the label 1 where it is the truth.
static bool rank_classes(Tally *tally, const Observations *observations, Outcome outcome,
                         RankedSize size, Error *error)
{
    size_t classes = tally->predictions.classes.count;
    for (size_t k = 0; k < classes; k++) {
        double p = observations_probability(observations, &tally->predictions, outcome.row, k);
        if (!isnan(p) && !ranking_add(&tally->ranking, p, (uint32_t)(outcome.group * classes + k),
                                      (size_t)outcome.truth == k, size, error))
            return false;
    }
    return true;
}

static bool add_outcome(Tally *tally, const Observations *observations, Outcome outcome,
                        Error *error)
{
    GroupTally *sums = &tally->groups[outcome.group];
    double weight = outcome.rows * factor_at(observations->weight, outcome.row);
    if (tally->predictions.probabilities || observations->logit) {
        double loss = log_loss_of(&tally->predictions, observations, outcome.row, outcome.truth);
        if (isnan(loss)) {
            skip_row(sums, observations, outcome.row, true);
            return true;
        }
        loss_add(&sums->loss, loss, weight);
    }
    sums->rows += outcome.rows;
    sums->class_weight += weight;
    ConfusionCell cell = {(uint32_t)outcome.group, (uint16_t)outcome.truth,
                          (uint16_t)outcome.predicted};
    confusion_add(&tally->confusion, cell, weight);
    RankedSize size = {outcome.rows, weight};
    if (tally->ranks_classes)
        return rank_classes(tally, observations, outcome, size, error);
    if (!observations->score)
        return true;
    return ranking_add(&tally->ranking, observations->score[outcome.row], cell.group, cell.truth,
                       size, error);
}

static bool add_labelled_row(Tally *tally, const Observations *observations, size_t row,
                             Error *error)
{
    size_t group = group_of(tally, observations, row);
    int32_t predicted = predicted_label(tally, observations, row);
    double count = factor_at(observations->count, row);

    // A row of trials is two outcomes: its successes and its failures.
    Outcome outcomes[2];
    size_t outcome_count = 1;
    bool has_truth;
    if (observations->trials) {
        double successes = observations->truth[row];
        double failures = observations->trials[row] - successes;
        outcomes[0] = (Outcome){row, group, tally->seen.success, predicted, count * successes};
        outcomes[1] = (Outcome){row, group, tally->seen.failure, predicted, count * failures};
        outcome_count = 2;
        has_truth = !isnan(failures);
    } else {
        int32_t truth = observations->true_labels.codes[row];
        outcomes[0] = (Outcome){row, group, truth, predicted, count};
        has_truth = truth != NO_LEVEL;
    }
    if (!has_truth || predicted == NO_LEVEL ||
        isunordered(count, factor_at(observations->weight, row))) {
        skip_row(&tally->groups[group], observations, row, has_truth);
        return true;
    }
    for (size_t i = 0; i < outcome_count; i++)
        if (outcomes[i].rows > 0 && !add_outcome(tally, observations, outcomes[i], error))
            return false;
    return true;
}

static bool add_labels(Tally *tally, const Observations *observations, const Block *block,
                       Error *error)
{
    if (!classes_check_count(&tally->seen.labels, &tally->predictions, error))
        return false;
    for (size_t row = 0; row < block->rows; row++)
        if (block_keeps(block, row) && !add_labelled_row(tally, observations, row, error))
            return false;
    return true;
}

// The table

static void read_block(void *context, void *state, Block *block)
{
    const Tally *tally = context;
    observations_read(state, &tally->predictions, block);
}

// A row that another table does not predict loses its prediction here too.
static void withhold_unshared(Tally *tally, Observations *observations, const Block *block)
{
    const Predictions *predictions = &tally->predictions;
    Operand numbers = predictions->regression ? predictions->predicted : predictions->score;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row) || *tally->is_shared++)
            continue;
        if (is_bound(numbers))
            frame_values(&observations->frame, numbers.step)[row] = NAN;
        else
            observations->predicted_labels.codes[row] = NO_LEVEL;
    }
}

static bool add_block(void *context, void *state, Block *block, Error *error)
{
    Tally *tally = context;
    observations_merge(state, &tally->predictions, block, &tally->seen);
    if (tally->is_shared)
        withhold_unshared(tally, state, block);
    if (!tally->predictions.regression)
        return add_labels(tally, state, block, error);
    add_numbers(tally, state, block);
    return true;
}

static void release_observations(void *state)
{
    observations_free(state);
}

static bool check_totals(const Tally *tally, const Table *table, Error *error)
{
    // Matthews's correlation multiplies four totals, and the product must fit in a double.
    const double least_total = 1e-60, greatest_total = 1e60;
    double all_rows = 0, all_weight = 0;
    for (size_t group = 0; group < tally->group_count; group++) {
        double rows = tally->groups[group].rows;
        double weight = tally->predictions.regression ? tally->groups[group].regression.weight.hi
                                                      : tally->groups[group].class_weight;
        bool in_range = weight == 0 || (weight >= least_total && weight <= greatest_total);
        if (!in_range || rows > greatest_total)
            return fail(error,
                        "%s: the total of the counts or weights is outside the limits of %g to %g\n"
                        "Bring them nearer to 1, as in --weight 'w/1e100'.",
                        table->name, least_total, greatest_total);
        all_rows += rows;
        all_weight += weight;
    }
    if (all_rows == 0)
        return fail(error, "%s: no rows have both a true value and a prediction%s", table->name,
                    predictions_are_weighted(&tally->predictions) ? ", and count for anything"
                                                                  : "");
    if (all_weight == 0)
        return fail(error, "%s: every row that could be scored has a weight of 0", table->name);
    return true;
}

static bool read_table(Tally *tally, Table *table, Error *error)
{
    const Predictions *predictions = &tally->predictions;
    seen_init(&tally->seen, predictions);
    BlockJob job = {tally, sizeof(Observations), read_block, add_block, release_observations};
    if (!table_run(table, &job, error) || !observations_finish(predictions, &tally->seen, error))
        return false;
    while (tally->group_count < tally->seen.groups.count)
        APPEND(tally->groups, tally->group_count, (GroupTally){0});
    if (!check_totals(tally, table, error))
        return false;
    if (predictions->regression)
        return true;
    if (!classes_check_shared(&tally->seen.labels, predictions, &tally->confusion, error))
        return false;
    confusion_add_margins(&tally->confusion);
    tally->order = classes_order(&tally->seen.labels, predictions, error);
    return tally->order != NULL;
}

bool tally_run(Tally *tally, Table *table, const ScoreSettings *settings, const bool *is_shared,
               Error *error)
{
    *tally = (Tally){.context = settings->context,
                     .threshold = isnan(settings->threshold) ? 0.5 : settings->threshold,
                     .is_shared = is_shared};
    bool ok = predictions_bind(&tally->predictions, table, settings, error);
    tally->ranks_classes = settings->wants_class_areas && tally->predictions.classes.count > 2;
    ranking_init(&tally->ranking, predictions_are_weighted(&tally->predictions), settings->memory);
    ok = ok && read_table(tally, table, error);
    tally->predictions.program.table = NULL;
    return ok;
}

bool tally_read(Tally *tally, Strings paths, const ScoreSettings *settings, Error *error)
{
    *tally = (Tally){0};
    ranking_init(&tally->ranking, false, settings->memory);
    Table table;
    bool ok = table_open(&table, &settings->table, paths, settings->context, error) &&
              tally_run(tally, &table, settings, NULL, error);
    table_close(&table);
    return ok;
}

void tally_free(Tally *tally)
{
    free(tally->groups);
    free(tally->order);
    confusion_free(&tally->confusion);
    ranking_free(&tally->ranking);
    seen_free(&tally->seen);
    predictions_free(&tally->predictions);
}

static uint16_t true_code(const Tally *tally, size_t place)
{
    return (uint16_t)tally->order[place];
}

// A score's verdicts were entered as their places.
static uint16_t predicted_code(const Tally *tally, size_t place)
{
    return is_bound(tally->predictions.predicted) ? true_code(tally, place) : (uint16_t)place;
}

double tally_cell(const Tally *tally, size_t group, size_t truth, size_t predicted)
{
    ConfusionCell cell = {(uint32_t)group, true_code(tally, truth),
                          predicted_code(tally, predicted)};
    return confusion_weight(&tally->confusion, cell);
}

double tally_actual(const Tally *tally, size_t group, size_t truth)
{
    ConfusionCell cell = {(uint32_t)group, true_code(tally, truth), ANY_LABEL};
    return confusion_weight(&tally->confusion, cell);
}

double tally_predicted(const Tally *tally, size_t group, size_t predicted)
{
    ConfusionCell cell = {(uint32_t)group, ANY_LABEL, predicted_code(tally, predicted)};
    return confusion_weight(&tally->confusion, cell);
}
