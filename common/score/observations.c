#include "score/observations.h"

void seen_init(Seen *seen, const Predictions *predictions)
{
    *seen = (Seen){0};
    names_add_all(&seen->labels, &predictions->classes);
    if (is_bound(predictions->trials)) {
        seen->success = (int32_t)names_add(&seen->labels, text_of("1"));
        seen->failure = (int32_t)names_add(&seen->labels, text_of("0"));
    }
}

void seen_free(Seen *seen)
{
    names_free(&seen->labels);
    names_free(&seen->groups);
}

static const double *numbers_of(const Frame *frame, Operand operand)
{
    if (operand.step == NOT_FOUND)
        return NULL;
    return frame_values(frame, operand.step);
}

static void check_probabilities(const double *p, Block *block)
{
    for (size_t row = 0; row < block->rows; row++)
        if (p[row] < 0 || p[row] > 1)
            block_refuse(block, row,
                         "the probability %s is not between 0 and 1\n"
                         "For a score of another kind, use --pred with --threshold.",
                         SHOWN_NUMBER(p[row]));
}

static void check_not_negative(const double *values, const char *what, Block *block)
{
    if (!values)
        return;
    for (size_t row = 0; row < block->rows; row++)
        if (values[row] < 0)
            block_refuse(block, row,
                         "the %s %s is negative\nIf it marks a missing value, name it with --na.",
                         what, SHOWN_NUMBER(values[row]));
}

static void check_successes(const double *successes, const double *trials, Block *block)
{
    for (size_t row = 0; row < block->rows; row++) {
        if (isnan(trials[row]))
            continue;
        if (successes[row] < 0 || successes[row] > trials[row])
            block_refuse(block, row,
                         "there cannot be %s successes in %s trials\n"
                         "With trials, the truth is the number of them that succeeded.",
                         SHOWN_NUMBER(successes[row]), SHOWN_NUMBER(trials[row]));
    }
}

static void check_numbers(const Observations *observations, const Predictions *predictions,
                          Block *block)
{
    if (predictions->score_is_probability)
        check_probabilities(observations->score, block);
    if (predictions->probabilities)
        for (size_t k = 0; k < predictions->classes.count; k++)
            check_probabilities(numbers_of(&observations->frame, predictions->probabilities[k]),
                                block);
    check_not_negative(observations->count, "count", block);
    check_not_negative(observations->weight, "weight", block);
    check_not_negative(observations->trials, "number of trials", block);
    if (observations->trials)
        check_successes(observations->truth, observations->trials, block);
}

static void drop_zeros(const double *factors, Block *block)
{
    if (!factors)
        return;
    for (size_t row = 0; row < block->rows; row++)
        if (factors[row] == 0)
            block_drop(block, row);
}

// Looks only at the labels from `known` on: those that are new to this thread.
static void refuse_shares(const LabelColumn *truths, size_t known, Block *block)
{
    for (size_t code = known; code < truths->cache.written.count; code++) {
        Text label = names_text(&truths->cache.written, code);
        double value;
        if (!number_read(label, block->file->dialect.point, &value) &&
            !number_read(label, '.', &value))
            continue;
        if (value <= 0 || value >= 1)
            continue;
        size_t row = 0;
        while (truths->codes[row] != (int32_t)code)
            row++;
        block_refuse(block, row,
                     "the truth %s is a share, not the label of a class\n"
                     "Give the successes with --truth, and their trials with --trials; or make "
                     "the truth a comparison, as in --truth 'Y>0.5'.",
                     SHOWN(label));
        return;
    }
}

void observations_read(Observations *observations, const Predictions *predictions, Block *block)
{
    Frame *frame = &observations->frame;
    frame_run(frame, &predictions->program, block);
    observations->truth = numbers_of(frame, predictions->truth);
    observations->predicted = numbers_of(frame, predictions->predicted);
    observations->score = numbers_of(frame, predictions->score);
    observations->logit = numbers_of(frame, predictions->logit);
    observations->low = numbers_of(frame, predictions->low);
    observations->high = numbers_of(frame, predictions->high);
    observations->count = numbers_of(frame, predictions->count);
    observations->weight = numbers_of(frame, predictions->weight);
    observations->trials = numbers_of(frame, predictions->trials);
    check_numbers(observations, predictions, block);
    drop_zeros(observations->count, block);
    drop_zeros(observations->trials, block);

    if (is_bound(predictions->by))
        label_column_read(&observations->groups, frame, block, predictions->by);
    if (predictions->regression)
        return;
    if (is_bound(predictions->predicted))
        label_column_read_classes(&observations->predicted_labels, frame, block,
                                  predictions->predicted, predictions->classes_are_codes);
    if (!observations->trials && is_bound(predictions->truth)) {
        size_t known = observations->true_labels.cache.written.count;
        label_column_read_classes(&observations->true_labels, frame, block, predictions->truth,
                                  predictions->classes_are_codes);
        refuse_shares(&observations->true_labels, known, block);
    }
}

static void watch_successes(const Observations *observations, const Block *block, Seen *seen)
{
    for (size_t row = 0; row < block->rows; row++) {
        double successes = observations->truth[row];
        if (successes > seen->most_successes)
            seen->most_successes = successes;
        if (successes > 0 && successes < 1 && observations->trials[row] > 1)
            seen->part_of_a_success = true;
    }
}

void observations_merge(Observations *observations, Predictions *predictions, const Block *block,
                        Seen *seen)
{
    frame_merge(&observations->frame, &predictions->program, block);
    label_column_resolve(&observations->true_labels, block, &seen->labels);
    label_column_resolve(&observations->predicted_labels, block, &seen->labels);
    label_column_resolve(&observations->groups, block, &seen->groups);
    if (observations->trials)
        watch_successes(observations, block, seen);
}

bool observations_finish(const Predictions *predictions, const Seen *seen, Error *error)
{
    if (!program_finish(&predictions->program, error))
        return false;
    if (seen->part_of_a_success && seen->most_successes <= 1)
        return fail(error,
                    "%s: %s lies between 0 and 1, so it is a share, not a number of successes\n"
                    "Multiply it by the trials, as in --truth 'share*n' --trials n.",
                    predictions->program.table->name, SHOWN_STRING(predictions->target));
    return true;
}

void observations_free(Observations *observations)
{
    frame_free(&observations->frame);
    label_column_free(&observations->true_labels);
    label_column_free(&observations->predicted_labels);
    label_column_free(&observations->groups);
}
