#include "cli/fit_options.h"

#include "base/memory.h"
#include "number/number.h"

#define AT(field) offsetof(FitOptions, field)
const Option fit_options[] = {
    {"no-bias", 0, OPTION_FLAG, AT(fit.no_bias), NULL, "fit through the origin"},
    {"l1", 0, OPTION_TEXT, AT(l1), "A", "the lasso penalty, or cv or cv1se to choose it"},
    {"l2", 0, OPTION_TEXT, AT(l2), "B", "the ridge penalty, or cv or cv1se to choose it"},
    {"errors", 0, OPTION_TEXT, AT(errors), "KIND", "classical, hc1, hc3, cluster or hac:LAGS"},
    {"solver", 0, OPTION_CHOICE, AT(solver), "newton|gd", "solve exactly, or by gradient descent"},
    {"rate", 0, OPTION_NUMBER, AT(fit.method.rate), "A", "descend by the textbook, at this rate",
     1e-300, 1e300},
    {"iters", 0, OPTION_COUNT, AT(fit.method.iterations), "N",
     "the steps to take with --rate; else the most", 1, 1e15},
    {"memory", 0, OPTION_SIZE, AT(fit.memory), "SIZE", "keep this much of the rows in memory"},
    {0},
};

const Option linear_options[] = {
    {"rma", 0, OPTION_FLAG, AT(fit.method.rma), NULL,
     "fit the reduced major axis of one predictor"},
    {0},
};

const Option logistic_options[] = {
    {"positive", 0, OPTION_TEXT, AT(fit.positive), "LABEL",
     "the positive class (default: the later)"},
    {"balanced", 0, OPTION_FLAG, AT(fit.method.balanced), NULL,
     "give each class the same total weight"},
    {0},
};

const Option separation_options[] = {
    {"firth", 0, OPTION_FLAG, AT(fit.method.firth), NULL, "use Firth's fit, separated or not"},
    {"separation", 0, OPTION_CHOICE, AT(separation), "firth|fail",
     "what to do if the likelihood has no maximum"},
    {0},
};

const Option fold_options[] = {
    {"folds", 0, OPTION_COUNT, AT(fit.folds.count), "K",
     "how many (default: one a group, or else 5)", 2, 1e9},
    {"seed", 0, OPTION_COUNT, AT(fit.folds.seed), "N", "which random folds to make (0)", 0, 1e15},
    {"contiguous", 0, OPTION_FLAG, AT(fit.folds.contiguous), NULL,
     "make each fold a stretch of the rows"},
    {0},
};

const Option path_options[] = {
    {"path", 0, OPTION_TEXT, AT(path), "FILE", "write each penalty's held-out loss to FILE"},
    {0},
};

const Option fitter_options[] = {
    {"by", 0, OPTION_TEXT, AT(fit.by), "COL", "write a table of fits, one for each value of COL"},
    {"trace", 0, OPTION_TEXT, AT(trace), "FILE", "write each iteration's loss to FILE"},
    {0},
};

const Option shard_options[] = {
    {"partial", 0, OPTION_FLAG, AT(partial), NULL, "write this shard's sums, not a model"},
    {"shard", 0, OPTION_TEXT, AT(shard), "NAME", "name the shard, so that a retry counts once"},
    {"shards", 0, OPTION_COUNT, AT(shards), "N", "fail unless exactly N shards are merged", 1,
     1e15},
    {0},
};

const Option merge_options[] = {
    {"merge", 0, OPTION_FLAG, AT(merge), NULL, "read partial fits, not a design"},
    {0},
};

const Option round_options[] = {
    {"at", 0, OPTION_TEXT, AT(at), "MODEL", "with --partial: sum at this model's coefficients"},
    {"map", 0, OPTION_TEXT, AT(map), "COMMAND",
     "fit on the partials that COMMAND gives each round"},
    {0},
};

static bool parse_errors(const char *given, Method *method, Error *error)
{
    static const ErrorKind named[] = {ERRORS_CLASSICAL, ERRORS_HC1, ERRORS_HC3, ERRORS_CLUSTER};
    method->errors = named[choice_number("hc1|hc3|cluster", given)];
    Text text = text_of(given);
    double lags;
    if (text_starts(text, "hac:") && number_read(text_after(text, strlen("hac:")), '.', &lags) &&
        lags >= 0 && lags <= 1e9 && lags == floor(lags)) {
        method->errors = ERRORS_HAC;
        method->lags = (size_t)lags;
    }
    if (method->errors == ERRORS_CLASSICAL && !text_is(text, "classical"))
        return fail_usage(
            error,
            "--errors takes classical, hc1, hc3, cluster or hac:LAGS (such as hac:20), not \"%s\"",
            SHOWN(text));
    return true;
}

static bool asks_for_choice(const char *given)
{
    return given && (strcmp(given, "cv") == 0 || strcmp(given, "cv1se") == 0);
}

static bool parse_penalty(const char *name, const char *given, double *penalty, Error *error)
{
    if (!given || asks_for_choice(given))
        return true;
    if (!number_read(text_of(given), '.', penalty))
        return fail_usage(error, "%s takes a number, cv or cv1se, not \"%s\"", name,
                          SHOWN_STRING(given));
    if (*penalty < 0)
        return fail_usage(error, "%s must be at least 0", name);
    if (*penalty > 1e100)
        return fail_usage(error, "%s must be at most 1e+100", name);
    return true;
}

static bool parse_penalties(FitOptions *options, Error *error)
{
    Method *method = &options->fit.method;
    bool chooses_l1 = asks_for_choice(options->l1);
    bool chooses_l2 = asks_for_choice(options->l2);
    if (chooses_l1 && chooses_l2)
        return fail_usage(error,
                          "--l1 cv cannot be combined with --l2 cv\nGive one of them a number.");
    if (chooses_l1)
        method->chosen = CHOSEN_L1;
    if (chooses_l2)
        method->chosen = CHOSEN_L2;
    if (chooses_l1 || chooses_l2)
        method->within_one_error = strcmp(chooses_l1 ? options->l1 : options->l2, "cv1se") == 0;
    return parse_penalty("--l1", options->l1, &method->l1, error) &&
           parse_penalty("--l2", options->l2, &method->l2, error);
}

static bool check_folds(const FitOptions *options, Error *error)
{
    const FoldSettings *folds = &options->fit.folds;
    if (folds->seed && folds->contiguous)
        return fail_usage(error, "--seed cannot be combined with --contiguous");
    if (options->fit.method.chosen != CHOSEN_NONE || options->validates)
        return true;
    const Feature needing[] = {{"--path", options->path != NULL},
                               {"--folds", folds->count != 0},
                               {"--seed", folds->seed != 0},
                               {"--contiguous", folds->contiguous}};
    for (size_t i = 0; i < COUNT_OF(needing); i++)
        if (needing[i].given)
            return fail_usage(error, "%s needs --l1 cv or --l2 cv", needing[i].name);
    return true;
}

static bool check_choice(const FitOptions *options, Error *error)
{
    ChosenPenalty chosen = options->fit.method.chosen;
    const Feature sharding[] = {{"--partial", options->partial},
                                {"--merge", options->merge},
                                {"--map", options->map != NULL}};
    for (size_t i = 0; i < COUNT_OF(sharding); i++)
        if (chosen != CHOSEN_NONE && sharding[i].given)
            return fail_usage(error,
                              "%s cv cannot be combined with %s, since shards have no folds\n"
                              "Choose the penalty on a sample of the rows, and give that number.",
                              chosen == CHOSEN_L1 ? "--l1" : "--l2", sharding[i].name);
    return true;
}

static bool check_needs(const FitOptions *options, Error *error)
{
    const Method *method = &options->fit.method;
    bool iterates = method->descent || !options->fit.family->is_least_squares;
    if (method->rate > 0 && !method->descent)
        return fail_usage(error, "--rate needs --solver gd");
    if (!iterates && (method->iterations || options->trace))
        return fail_usage(error, "%s needs --solver gd, since least squares does not iterate",
                          method->iterations ? "--iters" : "--trace");
    if (!options->partial && (options->at || options->shard))
        return fail_usage(error, "%s needs --partial", options->at ? "--at" : "--shard");
    if (options->shards && !options->merge && !options->map)
        return fail_usage(error, "--shards needs --merge or --map");
    if (options->merge && options->shard)
        return fail_usage(
            error, "--shard cannot be combined with --merge: merged shards keep their own names");
    return true;
}

static bool check_combinations(const FitOptions *options, Error *error)
{
    const Method *method = &options->fit.method;
    bool has_l1 = method->l1 > 0 || method->chosen == CHOSEN_L1;
    Feature penalty = {has_l1 ? "--l1" : "--l2", is_penalised(method)};
    Feature errors = {"--errors", method->errors != ERRORS_CLASSICAL};
    Feature errors_from_rows = {"--errors other than hc1",
                                errors.given && method->errors != ERRORS_HC1};
    Feature descent = {"--solver gd", method->descent};
    Feature firth = {"--firth", method->firth};
    Feature rma = {"--rma", method->rma};
    Feature separation = {"--separation", options->separation != 0};
    Feature refusal = {"--separation fail", method->refuse_separation};
    Feature no_bias = {"--no-bias", options->fit.no_bias};
    Feature balanced = {"--balanced", method->balanced};
    Feature positive = {"--positive", options->fit.positive != NULL};
    Feature trace = {"--trace", options->trace != NULL};
    Feature by = {"--by", options->fit.by != NULL};
    Feature choice = {"a penalty that is chosen (give it a number)", method->chosen != CHOSEN_NONE};
    Feature merge = {"--merge", options->merge};
    Feature map = {"--map", options->map != NULL};
    Feature partial = {"--partial (give it where the partials are merged)", options->partial};
    return EXCLUDES(error, penalty, errors, descent, firth, rma, separation, partial) &&
           EXCLUDES(error, errors, descent, firth, rma, merge, partial) &&
           EXCLUDES(error, errors_from_rows, map) &&
           EXCLUDES(error, by, choice, trace, merge, map, partial) &&
           EXCLUDES(error, descent, firth, rma, separation, map, partial) &&
           EXCLUDES(error, firth, refusal, partial) && EXCLUDES(error, rma, no_bias, partial) &&
           EXCLUDES(error, balanced, map, partial) &&
           EXCLUDES(error, partial, map, separation, positive, trace);
}

bool fit_options_check(FitOptions *options, Error *error)
{
    Method *method = &options->fit.method;
    method->descent = options->solver == SOLVER_DESCENT;
    method->refuse_separation = options->separation == SEPARATION_FAIL;
    if (options->errors && !parse_errors(options->errors, method, error))
        return false;
    if (!parse_penalties(options, error) || !check_choice(options, error) ||
        !check_folds(options, error))
        return false;
    if (!check_needs(options, error) || !check_combinations(options, error))
        return false;
    bool takes_errors = !is_penalised(method) && !method->descent && !method->rma && !method->firth;
    method->asks_for_classical = options->errors && method->errors == ERRORS_CLASSICAL;
    method->errors_by_default = takes_errors && !options->errors;
    if (method->errors_by_default && options->fit.family->is_overdispersed)
        method->errors = ERRORS_HC1;
    return true;
}
