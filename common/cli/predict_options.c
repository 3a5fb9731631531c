#include "cli/predict_options.h"

#define AT(field) offsetof(PredictSettings, field)
const Option predict_options[] = {
    {"threshold", 0, OPTION_NUMBER, AT(threshold), "P",
     "the least probability that is positive (0.5)", 0, 1},
    {"odds", 0, OPTION_FLAG, AT(odds), NULL, "add the log-odds and the odds"},
    {"interval", 0, OPTION_OPTIONAL_CHOICE, AT(interval), "prediction|mean", "add an interval"},
    {"level", 0, OPTION_NUMBER, AT(level), "P", "the interval's level (0.95)", 0, 100},
    {"unlog", 0, OPTION_FLAG, AT(unlog), NULL, "for a target log(Y) or 1/Y, predict Y"},
    {"outside", 0, OPTION_CHOICE, AT(outside), "flag|missing|fail",
     "what to do with rows beyond the training range"},
    {0},
};
