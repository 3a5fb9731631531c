#include "train/settings.h"

#include "base/memory.h"
#include "number/number.h"

#define AT(field) offsetof(FitSettings, field)
const Option fit_options[] = {
    {"no-bias", 0, OPTION_FLAG, AT(no_bias), NULL, "fit through the origin"},
    {"l1", 0, OPTION_NUMBER, AT(method.l1), "A", "the lasso penalty", 0, 1e100},
    {"l2", 0, OPTION_NUMBER, AT(method.l2), "B", "the ridge penalty", 0, 1e100},
    {"errors", 0, OPTION_TEXT, AT(errors), "hc1|hc3|cluster|hac:LAGS", "robust standard errors"},
    {"solver", 0, OPTION_CHOICE, AT(solver), "newton|gd", "solve exactly, or by gradient descent"},
    {"rate", 0, OPTION_NUMBER, AT(method.rate), "A", "descend by the textbook, at this rate",
     1e-300, 1e300},
    {"iters", 0, OPTION_COUNT, AT(method.iterations), "N",
     "the steps to take with --rate; else the most", 1, 1e15},
    {"memory", 0, OPTION_SIZE, AT(memory), "SIZE", "keep this much of the rows in memory"},
    {0},
};

const Option linear_options[] = {
    {"rma", 0, OPTION_FLAG, AT(method.rma), NULL, "fit the reduced major axis of one predictor"},
    {0},
};

const Option logistic_options[] = {
    {"positive", 0, OPTION_TEXT, AT(positive), "LABEL", "the positive class (default: the later)"},
    {"balanced", 0, OPTION_FLAG, AT(method.balanced), NULL,
     "give each class the same total weight"},
    {"firth", 0, OPTION_FLAG, AT(method.firth), NULL, "use Firth's fit, separated or not"},
    {"separation", 0, OPTION_CHOICE, AT(separation), "firth|fail",
     "what to do if the classes are separated"},
    {0},
};

const Option trace_options[] = {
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

static bool parse_errors(FitSettings *settings, Error *error)
{
    Method *method = &settings->method;
    if (!settings->errors)
        return true;
    method->errors = (ErrorKind)choice_number("hc1|hc3|cluster", settings->errors);
    Text text = text_of(settings->errors);
    double lags;
    if (text_starts(text, "hac:") && number_read(text_after(text, 4), '.', &lags) && lags >= 0 &&
        lags <= 1e9 && lags == floor(lags)) {
        method->errors = ERRORS_HAC;
        method->lags = (size_t)lags;
    }
    return method->errors ||
           fail_usage(error,
                      "--errors takes hc1, hc3, cluster or hac:LAGS (such as hac:20), not \"%s\"",
                      SHOWN(text));
}

typedef struct {
    const char *name;
    bool given;
} Feature;

static bool refuse_pairs(Feature first, const Feature *others, size_t count, Error *error)
{
    for (size_t i = 0; first.given && i < count; i++)
        if (others[i].given)
            return fail_usage(error, "%s cannot be combined with %s", first.name, others[i].name);
    return true;
}

#define EXCLUDES(first, ...)                                                                       \
    refuse_pairs(first, (Feature[]){__VA_ARGS__}, COUNT_OF(((Feature[]){__VA_ARGS__})), error)

static bool check_needs(const FitSettings *settings, Error *error)
{
    const Method *method = &settings->method;
    bool iterates = method->descent || !settings->linear;
    const Feature unmet[] = {
        {"--rate needs --solver gd", method->rate > 0 && !method->descent},
        {"--iters needs --solver gd, since least squares does not iterate",
         method->iterations && !iterates},
        {"--trace needs --solver gd, since least squares does not iterate",
         settings->trace && !iterates},
        {"--at needs --partial", settings->at && !settings->partial},
        {"--shard needs --partial", settings->shard && !settings->partial},
        {"--shards needs --merge or --map", settings->shards && !settings->merge && !settings->map},
    };
    for (size_t i = 0; i < COUNT_OF(unmet); i++)
        if (unmet[i].given)
            return fail_usage(error, "%s", unmet[i].name);
    return true;
}

bool fit_settings_check(FitSettings *settings, Error *error)
{
    Method *method = &settings->method;
    method->descent = settings->solver == SOLVER_DESCENT;
    method->refuse_separation = settings->separation == SEPARATION_FAIL;
    Feature penalty = {method->l1 > 0 ? "--l1" : "--l2", is_penalised(method)},
            errors = {"--errors", settings->errors};
    Feature descent = {"--solver gd", method->descent}, firth = {"--firth", method->firth},
            rma = {"--rma", method->rma};
    Feature separation = {"--separation", settings->separation},
            no_bias = {"--no-bias", settings->no_bias};
    Feature balanced = {"--balanced", method->balanced}, merge = {"--merge", settings->merge},
            map = {"--map", settings->map};
    Feature partial = {"--partial (give it where the partials are merged)", settings->partial};
    Feature refusal = {"--separation fail", method->refuse_separation},
            positive = {"--positive", settings->positive};
    Feature trace = {"--trace", settings->trace};
    return parse_errors(settings, error) && check_needs(settings, error) &&
           EXCLUDES(penalty, errors, descent, firth, rma, separation, partial) &&
           EXCLUDES(errors, descent, firth, rma, merge, map, partial) &&
           EXCLUDES(descent, firth, rma, separation, map, partial) &&
           EXCLUDES(firth, refusal, partial) && EXCLUDES(rma, no_bias, partial) &&
           EXCLUDES(balanced, map, partial) && EXCLUDES(partial, map, separation, positive, trace);
}

bool fit_settings_suit(const FitSettings *settings, const Shape *shape, size_t classes,
                       Error *error)
{
    const Method *method = &settings->method;
    Feature many = {"more than two classes", classes > 2}, offset = {"an offset", shape->offset};
    Feature firth = {"--firth", method->firth},
            hc3 = {"--errors hc3", method->errors == ERRORS_HC3};
    Feature positive = {"--positive", settings->positive}, counts = {"--count", shape->counted};
    Feature hac = {"--errors hac", method->errors == ERRORS_HAC}, rma = {"--rma", method->rma};
    Feature several = {"anything but one numeric predictor",
                       shape_numbers(shape) != 2 || shape->factor_count};
    if (method->errors == ERRORS_CLUSTER && !shape->grouped)
        return fail_usage(error,
                          "--errors cluster needs groups\nName them with rg-design --group.");
    return EXCLUDES(firth, many) && EXCLUDES(hc3, many) && EXCLUDES(positive, many) &&
           EXCLUDES(offset, many) && EXCLUDES(hac, counts) && EXCLUDES(rma, several, offset);
}
