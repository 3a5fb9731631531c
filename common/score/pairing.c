#include "score/pairing.h"

#include "base/memory.h"
#include "score/classes.h"
#include "score/loss.h"

// The truth is a number, a label's code, or a number of successes. The prediction is a number, the
// logit of two classes, or among more the probability of the true one.
typedef struct {
    double truth, predicted;
    double count, trials, weight;
    uint32_t group;
    int32_t fold;
} PairedRow;

// Reading

typedef struct {
    Observations observations;
    LabelColumn folds;
    Buffer rows;
} Worker;

static void read_block(void *context, void *state, Block *block)
{
    const PairedRows *rows = context;
    Worker *worker = state;
    observations_read(&worker->observations, &rows->predictions, block);
    if (is_bound(rows->fold))
        label_column_read(&worker->folds, &worker->observations.frame, block, rows->fold);
}

static double truth_at(const Observations *observed, size_t row)
{
    const int32_t *labels = observed->true_labels.codes;
    if (!labels)
        return observed->truth[row];
    return labels[row] == NO_LEVEL ? NAN : (double)labels[row];
}

static double prediction_at(const Predictions *predictions, const Observations *observed,
                            size_t row)
{
    if (predictions->regression)
        return observed->predicted[row];
    const int32_t *labels = observed->predicted_labels.codes;
    if ((labels && labels[row] == NO_LEVEL) || isnan(truth_at(observed, row)))
        return NAN;
    if (predictions->probabilities)
        return observations_probability(observed, predictions, row,
                                        (size_t)truth_at(observed, row));
    if (!observed->score)
        return 0;
    double score = observed->score[row];
    if (!predictions->score_is_probability || isnan(score))
        return score;
    if (observed->logit && !isnan(observed->logit[row]))
        return observed->logit[row];
    return log(score) - log1p(-score);
}

static bool keep_block(void *context, void *state, Block *block, Error *error)
{
    PairedRows *rows = context;
    Worker *worker = state;
    Observations *observed = &worker->observations;
    observations_merge(observed, &rows->predictions, block, &rows->seen);
    label_column_resolve(&worker->folds, block, &rows->folds);
    PairedRow *kept = scratch_aligned(&worker->rows, block->rows * sizeof *kept);
    size_t count = 0;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        kept[count++] = (PairedRow){
            .truth = truth_at(observed, row),
            .predicted = prediction_at(&rows->predictions, observed, row),
            .count = factor_at(observed->count, row),
            .trials = factor_at(observed->trials, row),
            .weight = factor_at(observed->weight, row),
            .group = (uint32_t)observations_group(observed, row, &rows->seen),
            .fold = worker->folds.codes ? worker->folds.codes[row] : NO_LEVEL,
        };
    }
    rows->count += count;
    if (!classes_check_count(&rows->seen.labels, &rows->predictions, error))
        return false;
    return count == 0 || spool_add(&rows->rows, kept, count * sizeof *kept, error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    observations_free(&worker->observations);
    label_column_free(&worker->folds);
    buffer_free(&worker->rows);
}

static bool bind_fold(PairedRows *rows, Table *table, Error *error)
{
    if (table_column_named(table, text_of("fold")) == NOT_FOUND)
        return true;
    Term *fold = term_column(text_of("fold"));
    bool ok = program_add_labels(&rows->predictions.program, fold, &rows->fold, error);
    term_free(fold);
    return ok;
}

static bool find_positive(PairedRows *rows, Error *error)
{
    if (!rows->predictions.score_is_probability || !rows->seen.labels.count)
        return true;
    size_t *order = classes_order(&rows->seen.labels, &rows->predictions, error);
    if (!order)
        return false;
    rows->first_is_negative = order[0] == 0;
    free(order);
    return true;
}

bool paired_rows_read(PairedRows *rows, Table *table, const ScoreSettings *settings, Error *error)
{
    *rows = (PairedRows){.fold = NO_OPERAND};
    spool_init(&rows->rows, settings->memory);
    Predictions *predictions = &rows->predictions;
    if (!predictions_bind(predictions, table, settings, error) || !bind_fold(rows, table, error))
        return false;
    rows->has_loss =
        predictions->regression || predictions->score_is_probability || predictions->probabilities;
    seen_init(&rows->seen, predictions);
    BlockJob job = {rows, sizeof(Worker), read_block, keep_block, release_worker};
    return table_rehearse(table, &job, settings->memory, error) && find_positive(rows, error);
}

void paired_rows_free(PairedRows *rows)
{
    spool_free(&rows->rows);
    names_free(&rows->folds);
    seen_free(&rows->seen);
    predictions_free(&rows->predictions);
}

// Two tables side by side

typedef struct {
    const PairedRows *rows;
    size_t chunk;
    const PairedRow *next, *end;
    Buffer loaded;
} Cursor;

static const PairedRow *cursor_next(Cursor *cursor, Error *error)
{
    const Spool *spool = &cursor->rows->rows;
    if (cursor->next == cursor->end) {
        cursor->next = spool_get(spool, cursor->chunk, &cursor->loaded, error);
        if (!cursor->next)
            return NULL;
        cursor->end = cursor->next + spool->chunks[cursor->chunk++].size / sizeof(PairedRow);
    }
    return cursor->next++;
}

typedef struct {
    const PairedRows *first, *other;
    size_t number; // of the row
    const PairedRow *first_row, *other_row;
} Pair;

typedef void PairVisitor(void *context, const Pair *pair);

// `chosen`, unless it is NULL, says which rows to visit.
static bool visit_pairs(Pair pair, const bool *chosen, PairVisitor *visit, void *context,
                        Error *error)
{
    Cursor first = {pair.first}, other = {pair.other};
    for (pair.number = 0; pair.number < pair.first->count; pair.number++) {
        pair.first_row = cursor_next(&first, error);
        pair.other_row = pair.first_row ? cursor_next(&other, error) : NULL;
        if (!pair.other_row)
            break;
        if (!chosen || chosen[pair.number])
            visit(context, &pair);
    }
    buffer_free(&first.loaded);
    buffer_free(&other.loaded);
    return pair.number == pair.first->count;
}

// A number may have been through a logarithm and back, or through single precision.
static bool differ(double a, double b)
{
    return fabs(a - b) > 1e-6 * fabs(a);
}

static bool has_labels(const PairedRows *rows)
{
    return !rows->predictions.regression && !is_bound(rows->predictions.trials);
}

static bool truths_differ(const Pair *pair)
{
    double first = pair->first_row->truth, other = pair->other_row->truth;
    if (isunordered(first, other) || !has_labels(pair->first))
        return differ(first, other);
    return !text_equal(names_text(&pair->first->seen.labels, (size_t)first),
                       names_text(&pair->other->seen.labels, (size_t)other));
}

static bool is_scored(const PairedRow *row)
{
    return !isunordered(row->truth, row->predicted) &&
           !isnan(row->count * row->trials * row->weight);
}

typedef struct {
    Pairing *pairing;
    bool *is_scored; // in any table
} Matching;

static void match_rows(void *context, const Pair *pair)
{
    const Matching *matching = context;
    const PairedRow *first = pair->first_row, *other = pair->other_row;
    if (truths_differ(pair) || differ(first->count, other->count) ||
        differ(first->trials, other->trials) || differ(first->weight, other->weight))
        matching->pairing->is_paired = false;
    if (is_scored(other))
        matching->is_scored[pair->number] = true;
    else
        matching->pairing->is_shared[pair->number] = false;
}

static void match_folds(void *context, const Pair *pair)
{
    Pairing *pairing = context;
    int32_t first = pair->first_row->fold, other = pair->other_row->fold;
    if (first == NO_LEVEL || other == NO_LEVEL ||
        !text_equal(names_text(&pair->first->folds, (size_t)first),
                    names_text(&pair->other->folds, (size_t)other)))
        pairing->has_same_folds = false;
}

static bool find_shared_rows(Pairing *pairing, const PairedRows *tables, size_t count, Error *error)
{
    size_t rows = tables->count;
    pairing->is_shared = NEW(bool, rows);
    memset(pairing->is_shared, true, rows);
    Matching matching = {pairing, NEW(bool, rows)};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = visit_pairs((Pair){tables, &tables[i]}, NULL, match_rows, &matching, error);
    for (size_t row = 0; row < rows; row++) {
        if (pairing->is_shared[row])
            pairing->shared++;
        else if (matching.is_scored[row])
            pairing->lost++;
    }
    free(matching.is_scored);
    return ok;
}

bool pairing_find(Pairing *pairing, const PairedRows *tables, size_t count, Error *error)
{
    *pairing = (Pairing){0};
    for (size_t i = 1; i < count; i++)
        if (tables[i].count != tables->count || has_labels(&tables[i]) != has_labels(tables))
            return true;
    *pairing = (Pairing){.is_paired = true, .has_same_folds = true};
    bool ok = find_shared_rows(pairing, tables, count, error);
    for (size_t i = 1; ok && i < count; i++)
        ok = visit_pairs((Pair){tables, &tables[i]}, pairing->is_shared, match_folds, pairing,
                         error);
    if (!pairing->is_paired) {
        free(pairing->is_shared);
        *pairing = (Pairing){0};
    }
    return ok;
}

// Differences of loss

// `succeeds` tells which of a row's trials is meant, where it has trials.
static double loss_of(const PairedRows *rows, const PairedRow *row, bool succeeds)
{
    if (rows->predictions.regression)
        return (row->predicted - row->truth) * (row->predicted - row->truth);
    if (rows->predictions.probabilities)
        return -log(row->predicted);
    double label = row->truth;
    if (!has_labels(rows))
        label = succeeds ? rows->seen.success : rows->seen.failure;
    bool is_positive = (label == 0) != rows->first_is_negative;
    return loss_of_logit(is_positive ? row->predicted : -row->predicted);
}

// A cluster is a fold, or else a row of the expanded table. The variance of a weighted mean is
// G / (G - 1) times the sum of the G clusters' squared deviations, over the squared total weight.
typedef struct {
    DoubleDouble total;
    double weight, clusters, squares;
} GroupSums;

typedef struct {
    uint32_t group;
    int32_t fold;
} Cluster;

typedef struct {
    GroupSums *groups;
    bool has_means, by_fold;
    Names clusters;     // each is the bytes of a Cluster
    double *deviations; // of each cluster
} Differences;

static void add_to_fold(Differences *sums, const PairedRow *row, double deviation)
{
    Cluster cluster = {row->group, row->fold};
    size_t known = sums->clusters.count;
    size_t number = names_add(&sums->clusters, (Text){(const char *)&cluster, sizeof cluster});
    if (number == known)
        APPEND(sums->deviations, known, 0);
    sums->deviations[number] += deviation;
}

static void add_outcome(Differences *sums, const Pair *pair, bool succeeds, double rows)
{
    const PairedRow *row = pair->other_row;
    if (rows * row->weight == 0)
        return;
    GroupSums *group = &sums->groups[row->group];
    double difference =
        loss_of(pair->other, row, succeeds) - loss_of(pair->first, pair->first_row, succeeds);
    if (!sums->has_means) {
        dd_accumulate(&group->total, dd(rows * row->weight * difference));
        group->weight += rows * row->weight;
        return;
    }
    double deviation = row->weight * (difference - group->total.hi / group->weight);
    if (sums->by_fold) {
        add_to_fold(sums, row, rows * deviation);
    } else {
        group->clusters += rows;
        group->squares += rows * deviation * deviation;
    }
}

static void add_pair(void *context, const Pair *pair)
{
    const PairedRow *row = pair->other_row;
    double successes = is_bound(pair->other->predictions.trials) ? row->truth : 1;
    add_outcome(context, pair, true, row->count * successes);
    add_outcome(context, pair, false, row->count * (row->trials - successes));
}

static void square_folds(Differences *sums)
{
    for (size_t i = 0; i < sums->clusters.count; i++) {
        Cluster cluster;
        memcpy(&cluster, names_text(&sums->clusters, i).bytes, sizeof cluster);
        sums->groups[cluster.group].clusters++;
        sums->groups[cluster.group].squares += sums->deviations[i] * sums->deviations[i];
    }
}

LossDifference *pairing_differences(const Pairing *pairing, const PairedRows *first,
                                    const PairedRows *rows, Error *error)
{
    size_t count = larger(rows->seen.groups.count, 1);
    Differences sums = {NEW(GroupSums, count), .by_fold = pairing->has_same_folds};
    bool ok = visit_pairs((Pair){first, rows}, pairing->is_shared, add_pair, &sums, error);
    sums.has_means = true;
    ok = ok && visit_pairs((Pair){first, rows}, pairing->is_shared, add_pair, &sums, error);
    square_folds(&sums);

    LossDifference *differences = ok ? NEW(LossDifference, count) : NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const GroupSums *group = &sums.groups[i];
        double squares = group->squares * ratio(group->clusters, group->clusters - 1);
        differences[i].mean = ratio(group->total.hi, group->weight);
        differences[i].std_error = rows == first ? NAN : ratio(sqrt(squares), group->weight);
    }
    free(sums.groups);
    free(sums.deviations);
    names_free(&sums.clusters);
    return differences;
}
