#include "score/tally.h"

#include "base/memory.h"

enum { TRUTH, PREDICTED, GROUP, LABEL_COLUMNS };
enum { ANY_LABEL = UINT16_MAX };

typedef struct {
    uint32_t group;
    uint16_t truth, predicted; // labels' codes
} Cell;

typedef struct {
    Frame frame;
    LabelCache caches[LABEL_COLUMNS];
    int32_t *codes[LABEL_COLUMNS];
    size_t capacity[LABEL_COLUMNS];
} Worker;

static void check_probabilities(const Frame *frame, Operand operand, Block *block)
{
    const double *p = frame_values(frame, operand.step);
    for (size_t row = 0; row < block->rows; row++)
        if (p[row] < 0 || p[row] > 1)
            block_refuse(
                block, row,
                "the probability %s is not between 0 and 1\nFor a score of another kind, use --pred with --threshold.",
                SHOWN_NUMBER(p[row]));
}

static void read_block(void *context, void *state, Block *block)
{
    const Predictions *predictions = &((Tally *)context)->predictions;
    Worker *worker = state;
    frame_run(&worker->frame, &predictions->program, block);
    if (predictions->score_is_probability)
        check_probabilities(&worker->frame, predictions->score, block);
    for (size_t k = 0; predictions->classes.count > 1 && k < predictions->classes.count; k++)
        check_probabilities(&worker->frame, predictions->probabilities[k], block);
    const Operand operands[] = {predictions->truth, predictions->predicted, predictions->by};
    for (size_t i = predictions->regression ? GROUP : 0; i < LABEL_COLUMNS; i++) {
        if (!is_bound(operands[i]))
            continue;
        RESERVE(worker->codes[i], worker->capacity[i], block->rows);
        frame_cache_labels(&worker->frame, block, operands[i], &worker->caches[i],
                           worker->codes[i]);
    }
}

static size_t group_of(Tally *tally, const Worker *worker, size_t row)
{
    int32_t code = worker->codes[GROUP] ? worker->codes[GROUP][row] : 0;
    size_t group = code == NO_LEVEL ? names_add(&tally->group_names, text_of("")) : (size_t)code;
    while (tally->group_count <= group)
        APPEND(tally->groups, tally->group_count, (GroupTally){0});
    return group;
}

// Adds a short run of rows of one group in plain doubles, and returns where it ends.
static size_t add_errors(Tally *tally, const Worker *worker, const Block *block, size_t first)
{
    enum { RUN = 128 };
    const double *truth = frame_values(&worker->frame, tally->predictions.truth.step);
    const double *pred = frame_values(&worker->frame, tally->predictions.predicted.step);
    const int32_t *groups = worker->codes[GROUP];
    size_t number = group_of(tally, worker, first), row = first;
    GroupTally *group = &tally->groups[number];
    double sums[SUM_KINDS] = {0};
    for (; row < smaller(block->rows, first + RUN) && (!groups || groups[row] == groups[first]);
         row++) {
        double error = pred[row] - truth[row];
        if (isnan(error)) {
            group->skipped += block_keeps(block, row);
            continue;
        }
        if (group->count++ == 0) {
            group->first_truth = truth[row];
            group->first_pred = pred[row];
        }
        double y = truth[row] - group->first_truth, p = pred[row] - group->first_pred;
        const double terms[SUM_KINDS] = {y,     p,     y * y,         p * p,
                                         y * p, error, error * error, fabs(error)};
        for (int kind = 0; kind < SUM_KINDS; kind++)
            sums[kind] += terms[kind];
        group->max_error = fabs(error) > group->max_error ? fabs(error) : group->max_error;
    }
    for (int kind = 0; kind < SUM_KINDS; kind++)
        wide_accumulate(&group->sums[kind], wide(sums[kind]));
    return row;
}

static Text key_of(const Cell *cell)
{
    return (Text){(const char *)cell, sizeof *cell};
}

static Cell cell_numbered(const Tally *tally, size_t number)
{
    Cell cell;
    memcpy(&cell, names_text(&tally->cells, number).bytes, sizeof cell);
    return cell;
}

static void add_to_cell(Tally *tally, Cell cell, double count)
{
    size_t known = tally->cells.count, number = names_add(&tally->cells, key_of(&cell));
    if (number == known)
        APPEND(tally->cell_counts, known, 0);
    tally->cell_counts[number] += count;
}

static void add_margins(Tally *tally)
{
    for (size_t i = 0, count = tally->cells.count; i < count; i++) {
        Cell cell = cell_numbered(tally, i);
        add_to_cell(tally, (Cell){cell.group, cell.truth, ANY_LABEL}, tally->cell_counts[i]);
        add_to_cell(tally, (Cell){cell.group, ANY_LABEL, cell.predicted}, tally->cell_counts[i]);
    }
}

// The classes that have a probability were the first labels, so a label's code finds its column.
static double probability_of_truth(const Predictions *predictions, const Worker *worker, size_t row,
                                   int32_t truth)
{
    if (predictions->classes.count < 2 || truth == NO_LEVEL)
        return 1;
    return (size_t)truth < predictions->classes.count
               ? frame_values(&worker->frame, predictions->probabilities[truth].step)[row]
               : 0;
}

// Until the positive label is known, a score's verdict is entered as 0 or 1.
static bool add_labels(Tally *tally, const Worker *worker, size_t row, Error *error)
{
    const Predictions *predictions = &tally->predictions;
    size_t number = group_of(tally, worker, row);
    GroupTally *group = &tally->groups[number];
    double score = is_bound(predictions->score)
                       ? frame_values(&worker->frame, predictions->score.step)[row]
                       : 0;
    int32_t truth = worker->codes[TRUTH][row];
    int32_t predicted =
        worker->codes[PREDICTED] ? worker->codes[PREDICTED][row] : score >= tally->threshold;
    double likelihood = probability_of_truth(predictions, worker, row, truth);
    if (truth == NO_LEVEL || predicted == NO_LEVEL || isunordered(score, likelihood)) {
        group->skipped++;
        return true;
    }
    group->count++;
    add_to_cell(tally, (Cell){(uint32_t)number, (uint16_t)truth, (uint16_t)predicted}, 1);
    if (likelihood < 1)
        group->log_loss = likelihood > 0 && isfinite(group->log_loss.hi)
                              ? wide_add(group->log_loss, wide(-log(likelihood)))
                              : wide(INFINITY);
    return !is_bound(predictions->score) ||
           ranking_add(&tally->ranking, score, (uint32_t)number, (uint32_t)truth, error);
}

static bool check_labels(const Tally *tally, Error *error)
{
    const Names *labels = &tally->labels;
    if (labels->count > 2 && is_bound(tally->predictions.score))
        return fail(
            error,
            "one score is for two classes, but there are more: \"%s\", \"%s\", \"%s\"\n"
            "Spell each class one way, or make the truth a comparison, as in --truth 'Y>10'.",
            SHOWN(names_text(labels, 0)), SHOWN(names_text(labels, 1)),
            SHOWN(names_text(labels, 2)));
    return labels->count <= MOST_LABELS ||
           fail(error,
                "there are more than the limit of %d labels, so these are not classes\n"
                "To score numbers as two classes, give --threshold.",
                MOST_LABELS);
}

static bool add_block(void *context, void *state, Block *block, Error *error)
{
    Tally *tally = context;
    Worker *worker = state;
    frame_merge(&worker->frame, &tally->predictions.program, block);
    for (size_t i = 0; i < LABEL_COLUMNS; i++)
        if (worker->codes[i])
            label_cache_resolve(&worker->caches[i], block->file->dialect.point,
                                i == GROUP ? &tally->group_names : &tally->labels, worker->codes[i],
                                block->rows);
    bool ok = check_labels(tally, error);
    for (size_t row = 0; ok && row < block->rows;) {
        if (!block_keeps(block, row))
            row++;
        else if (!worker->codes[TRUTH]) // the truth is numbers
            row = add_errors(tally, worker, block, row);
        else
            ok = add_labels(tally, worker, row++, error);
    }
    return ok;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    frame_free(&worker->frame);
    for (size_t i = 0; i < LABEL_COLUMNS; i++) {
        label_cache_free(&worker->caches[i]);
        free(worker->codes[i]);
    }
}

// Adds the opposite of the only label, and says whether that label means true.
static bool add_opposite(Names *labels, bool known_positive, bool *is_positive)
{
    static const char *const words[][2] = {{"0", "1"}, {"no", "yes"}, {"false", "true"},
                                           {"n", "y"}, {"f", "t"},    {"-1", "1"}};
    for (size_t i = 0; i < 2 * COUNT_OF(words); i++) {
        if (text_equal_ignoring_case(names_text(labels, 0), text_of(words[i / 2][i % 2]))) {
            names_add(labels, text_of(words[i / 2][1 - i % 2]));
            *is_positive = known_positive || i % 2;
            return true;
        }
    }
    names_add(labels, text_of(text_is(names_text(labels, 0), "other") ? "another" : "other"));
    return *is_positive = known_positive;
}

// The positive goes second: the one named, else the later of two, else by what the only one means.
static bool order_two_labels(Names *labels, const Names *named_positive, size_t order[2],
                             Error *error)
{
    bool first_is_positive = named_positive->count; // it was entered first
    if (labels->count == 1 && !add_opposite(labels, first_is_positive, &first_is_positive))
        return fail(
            error,
            "the only label is \"%s\", which could be either class\nName the positive one with --positive.",
            SHOWN(names_text(labels, 0)));
    if (labels->count == 2 && !first_is_positive) {
        size_t *sorted = levels_sorted(labels);
        first_is_positive = sorted[1] == 0;
        free(sorted);
    }
    order[0] = first_is_positive;
    order[1] = !first_is_positive;
    return true;
}

// True against 1 would otherwise score as all wrong.
static bool check_label_sets(const Tally *tally, Error *error)
{
    bool actual[MOST_LABELS] = {0}, predicted[MOST_LABELS] = {0};
    size_t truth = 0, prediction = 0;
    for (size_t i = 0; i < tally->cells.count; i++)
        actual[truth = cell_numbered(tally, i).truth] =
            predicted[prediction = cell_numbered(tally, i).predicted] = true;
    bool shared = tally->labels.count <= 2;
    for (size_t code = 0; code < tally->labels.count; code++)
        shared |= actual[code] && (predicted[code] || code < tally->predictions.classes.count);
    return shared ||
           fail(
               error,
               "the truth and the predictions have no label in common: one has \"%s\", and the other \"%s\"\n"
               "Spell the classes one way, or make the truth a comparison, as in --truth ok=True.",
               SHOWN(names_text(&tally->labels, truth)),
               SHOWN(names_text(&tally->labels, prediction)));
}

static bool order_labels(Tally *tally, Error *error)
{
    size_t first, second;
    if (levels_differ_in_case(&tally->labels, &first, &second))
        return fail(
            error, "the labels \"%s\" and \"%s\" differ only in case\nSpell each class one way.",
            SHOWN(names_text(&tally->labels, first)), SHOWN(names_text(&tally->labels, second)));
    add_margins(tally);
    tally->two_classes = tally->labels.count <= 2;
    if (!tally->two_classes && tally->predictions.classes.count == 1)
        return fail(error, "--positive is for two classes, but there are %zu", tally->labels.count);
    tally->order = tally->two_classes ? NEW(size_t, 2) : levels_sorted(&tally->labels);
    return !tally->two_classes ||
           order_two_labels(&tally->labels, &tally->predictions.classes, tally->order, error);
}

static bool read_rows(Tally *tally, Table *table, Error *error)
{
    const Predictions *predictions = &tally->predictions;
    for (size_t k = 0; k < predictions->classes.count; k++)
        names_add(&tally->labels, names_text(&predictions->classes, k));
    if (!table_run(table, &(BlockJob){tally, sizeof(Worker), read_block, add_block, release_worker},
                   error) ||
        !program_finish(&predictions->program, error))
        return false;
    while (tally->group_count < tally->group_names.count)
        APPEND(tally->groups, tally->group_count, (GroupTally){0});
    double scored = 0;
    for (size_t i = 0; i < tally->group_count; i++)
        scored += tally->groups[i].count;
    if (scored == 0)
        return fail(error, "%s: no rows have both a true value and a prediction", table->name);
    return predictions->regression ||
           (check_label_sets(tally, error) && order_labels(tally, error));
}

bool tally_read(Tally *tally, Strings paths, const ScoreSettings *settings, Error *error)
{
    *tally = (Tally){.threshold = isnan(settings->threshold) ? 0.5 : settings->threshold};
    ranking_init(&tally->ranking, settings->memory);
    Table table;
    bool ok = table_open(&table, &settings->table, paths, error) &&
              predictions_bind(&tally->predictions, &table, settings, error) &&
              read_rows(tally, &table, error);
    table_close(&table);
    tally->predictions.program.table = NULL;
    return ok;
}

void tally_free(Tally *tally)
{
    names_free(&tally->cells);
    free(tally->cell_counts);
    free(tally->groups);
    free(tally->order);
    names_free(&tally->group_names);
    names_free(&tally->labels);
    ranking_free(&tally->ranking);
    predictions_free(&tally->predictions);
}

double tally_cell(const Tally *tally, size_t group, size_t truth, size_t predicted)
{
    bool coded = predicted != ANY_LABEL && is_bound(tally->predictions.predicted);
    Cell cell = {(uint32_t)group, (uint16_t)(truth == ANY_LABEL ? truth : tally->order[truth]),
                 (uint16_t)(coded ? tally->order[predicted] : predicted)};
    size_t number = names_find(&tally->cells, key_of(&cell));
    return number == NOT_FOUND ? 0 : tally->cell_counts[number];
}

double tally_actual(const Tally *tally, size_t group, size_t truth)
{
    return tally_cell(tally, group, truth, ANY_LABEL);
}

double tally_predicted(const Tally *tally, size_t group, size_t predicted)
{
    return tally_cell(tally, group, ANY_LABEL, predicted);
}
