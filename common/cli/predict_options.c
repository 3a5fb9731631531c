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
     "for rows beyond the training range (default: a note)"},
    {0},
};

#undef AT
#define AT(field) offsetof(InputSettings, field)
const Option input_options[] = {
    {"unseen", 0, OPTION_CHOICE, AT(unseen), "fail|missing",
     "what to do with a level that the model has not seen"},
    {"let", 0, OPTION_REPEATED, AT(definitions), "NAME=TERM",
     "define a column, or replace the model's definition"},
    {0},
};

bool check_model_operand(const char *tool, Strings operands, Error *error)
{
    if (!operands.count)
        return fail_usage(
            error,
            "no model is named\nGive it first: %s MODEL [FILE]...; a MODEL of - is standard input.",
            tool);
    if (operands.count == 1 && strcmp(operands.items[0], "-") == 0)
        return fail_usage(
            error,
            "the model and the table cannot both come from standard input\nName the table: %s - FILE",
            tool);
    return true;
}
