#include "score/classes.h"

#include "base/memory.h"

bool classes_check_count(const Names *labels, const Predictions *predictions, Error *error)
{
    if (labels->count > 2 && is_bound(predictions->trials))
        return fail(error,
                    "a trial's outcome is 0 or 1, but there is a third label among \"%s\", \"%s\", "
                    "\"%s\"\nName a probability with --prob, or give a score its --threshold.",
                    SHOWN(names_text(labels, 0)), SHOWN(names_text(labels, 1)),
                    SHOWN(names_text(labels, 2)));
    if (labels->count > 2 && is_bound(predictions->score))
        return fail(error,
                    "one score is for two classes, but there are more: \"%s\", \"%s\", \"%s\"\n"
                    "Spell each class one way, make the truth a comparison, as in --truth 'Y>10', "
                    "or give the --trials of which it is the successes.",
                    SHOWN(names_text(labels, 0)), SHOWN(names_text(labels, 1)),
                    SHOWN(names_text(labels, 2)));
    if (labels->count > MOST_LABELS)
        return fail(error,
                    "there are more than the limit of %d labels, so these are not classes\n"
                    "To score numbers as two classes, give --threshold.",
                    MOST_LABELS);
    return true;
}

bool classes_check_shared(const Names *labels, const Predictions *predictions,
                          const Confusion *confusion, Error *error)
{
    if (labels->count <= 2)
        return true;
    bool actual[MOST_LABELS] = {0}, predicted[MOST_LABELS] = {0};
    ConfusionCell cell = {0};
    for (size_t i = 0; i < confusion->cells.count; i++) {
        cell = confusion_cell_numbered(confusion, i);
        actual[cell.truth] = true;
        predicted[cell.predicted] = true;
    }
    for (size_t code = 0; code < labels->count; code++) {
        bool has_probability = code < predictions->classes.count;
        if (actual[code] && (predicted[code] || has_probability))
            return true;
    }
    return fail(error,
                "the truth and the predictions have no label in common: one has \"%s\", and the "
                "other \"%s\"\n"
                "Spell the classes one way, or make the truth a comparison, as in --truth ok=True.",
                SHOWN(names_text(labels, cell.truth)), SHOWN(names_text(labels, cell.predicted)));
}

typedef struct {
    const char *negative, *positive;
} Opposites;

// Labels that say which of them is positive, in any case.
static const Opposites opposites[] = {
    {"0", "1"}, {"no", "yes"}, {"false", "true"},        {"n", "y"},
    {"f", "t"}, {"-1", "1"},   {"negative", "positive"}, {"neg", "pos"},
    {"-", "+"}, {"off", "on"}, {"absent", "present"},    {"failure", "success"},
};

static bool is_word(Text label, const char *word)
{
    return text_equal_ignoring_case(label, text_of(word));
}

// Whether the labels have a natural order, in which `positive` is the later.
static bool naturally_precedes(Text negative, Text positive)
{
    double low, high;
    if (number_read(negative, '.', &low) && number_read(positive, '.', &high))
        return low < high;
    for (size_t i = 0; i < COUNT_OF(opposites); i++)
        if (is_word(negative, opposites[i].negative) && is_word(positive, opposites[i].positive))
            return true;
    return false;
}

// Gives a lone label its opposite. False if it has no natural one, and gets a stand-in.
static bool add_opposite(Names *labels)
{
    Text label = names_text(labels, 0);
    for (size_t i = 0; i < COUNT_OF(opposites); i++) {
        if (is_word(label, opposites[i].negative)) {
            names_add(labels, text_of(opposites[i].positive));
            return true;
        }
        if (is_word(label, opposites[i].positive)) {
            names_add(labels, text_of(opposites[i].negative));
            return true;
        }
    }
    names_add(labels, text_of(text_is(label, "other") ? "another" : "other"));
    return false;
}

static size_t *order_with_positive(size_t positive)
{
    size_t *order = NEW(size_t, 2);
    order[0] = 1 - positive;
    order[1] = positive;
    return order;
}

static size_t *order_two(Names *labels, const Predictions *predictions, Error *error)
{
    bool has_opposite = labels->count == 2 || add_opposite(labels);
    if (predictions->classes.count == 1)
        return order_with_positive(0); // a class that was named is the first label
    Text first = names_text(labels, 0), second = names_text(labels, 1);
    if (!has_opposite) {
        error_set(error, STATUS_FAILED,
                  "the only label is \"%s\", which could be either class\n"
                  "Name the positive one with --positive.",
                  SHOWN(first));
        return NULL;
    }
    if (naturally_precedes(first, second))
        return order_with_positive(1);
    if (naturally_precedes(second, first))
        return order_with_positive(0);

    // Predicted labels score rightly whichever is called positive. A score would be turned over.
    if (is_bound(predictions->score)) {
        error_set(error, STATUS_FAILED,
                  "the %s could be that of \"%s\" or of \"%s\"\nName its class with --positive.",
                  predictions->score_is_probability ? "probability" : "score", SHOWN(first),
                  SHOWN(second));
        return NULL;
    }
    return levels_sorted(labels);
}

size_t *classes_order(Names *labels, const Predictions *predictions, Error *error)
{
    size_t first, second;
    if (levels_differ_in_case(labels, &first, &second)) {
        error_set(error, STATUS_FAILED,
                  "the labels \"%s\" and \"%s\" differ only in case\nSpell each class one way.",
                  SHOWN(names_text(labels, first)), SHOWN(names_text(labels, second)));
        return NULL;
    }
    if (labels->count <= 2)
        return order_two(labels, predictions, error);
    if (predictions->classes.count == 1) {
        error_set(error, STATUS_FAILED, "--positive is for two classes, but there are %zu",
                  labels->count);
        return NULL;
    }
    return levels_sorted(labels);
}
