#include "cli/score_options.h"

#define AT(field) offsetof(ScoreSettings, field)
const Option score_options[] = {
    {"truth", 0, OPTION_TEXT, AT(truth), "TERM",
     "the true values (default: T of the last pred(T))"},
    {"pred", 0, OPTION_TEXT, AT(pred), "COL", "the predicted numbers or labels"},
    {"prob", 0, OPTION_TEXT, AT(prob), "COL", "the positive class's probability"},
    {"positive", 0, OPTION_TEXT, AT(positive), "LABEL",
     "the positive class (default: 1, yes, true)"},
    {"labels", 0, OPTION_FLAG, AT(labels), NULL, "numeric predictions are the codes of classes"},
    {"threshold", 0, OPTION_NUMBER, AT(threshold), "T", "call a row positive from this score up",
     -1e300, 1e300},
    {"count", 0, OPTION_TEXT, AT(count), "TERM", "how many rows each row stands for"},
    {"weight", 0, OPTION_TEXT, AT(weight), "TERM", "each row's weight in the scores"},
    {"trials", 0, OPTION_TEXT, AT(trials), "TERM", "the truth is successes out of so many trials"},
    {"by", 0, OPTION_TEXT, AT(by), "COL", "treat each value of COL apart"},
    {"memory", 0, OPTION_SIZE, AT(memory), "SIZE", "keep this much of the rows in memory"},
    {0},
};
