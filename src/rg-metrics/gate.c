#include "gate.h"

bool gate_parse(Strings requirements, Error *error)
{
    for (size_t i = 0; i < requirements.count; i++) {
        Condition condition;
        if (!condition_parse(&condition, requirements.items[i]) || !condition.has_bound)
            return fail_usage(error,
                              "--require takes a test such as 'recall>=0.9', in quotes, not \"%s\"",
                              SHOWN_STRING(condition.text));
    }
    return true;
}

// Puts what is not met, and where, before the reason that `error` has.
static bool not_met(const Condition *condition, const Tally *tally, size_t group, Error *error)
{
    if (is_bound(tally->predictions.by))
        error_prefix(error, "%s is not met in %s: ", SHOWN_STRING(condition->text),
                     SHOWN(tally_group_name(tally, group)));
    else
        error_prefix(error, "%s is not met: ", SHOWN_STRING(condition->text));
    return false;
}

static bool check_group(const Condition *condition, const Tally *tally, size_t group, double value,
                        Error *error)
{
    const GroupTally *rows = &tally->groups[group];
    if (rows->unpredicted > rows->rows) {
        bool weighted = is_bound(tally->predictions.count) || is_bound(tally->predictions.weight);
        error_set(error, STATUS_NOT_MET,
                  "%s of the %s rows with a truth lack a prediction%s, which is over half\n"
                  "Use a model whose predictors those rows have, or leave them out of the table.",
                  SHOWN_NUMBER(rows->unpredicted), SHOWN_NUMBER(rows->unpredicted + rows->rows),
                  weighted ? ", a count or a weight" : "");
        return not_met(condition, tally, group, error);
    }
    if (condition_holds(condition, value))
        return true;
    error_set(error, STATUS_NOT_MET, "it is %s", isnan(value) ? "undefined" : SHOWN_NUMBER(value));
    return not_met(condition, tally, group, error);
}

bool gate_check(Strings requirements, const Tally *tally, const Metrics *metrics, Error *error)
{
    for (size_t i = 0; i < requirements.count; i++) {
        Condition condition;
        size_t metric;
        condition_parse(&condition, requirements.items[i]);
        if (!metrics_find(metrics, condition.metric, &metric, error))
            return false;
        if (metric == metrics->positive)
            return fail_usage(error, "--require tests numbers, and positive is a label\n"
                                     "To insist on a class, give --positive.");
        for (size_t group = 0; group < tally->group_count; group++)
            if (!check_group(&condition, tally, group, metrics_value(metrics, group, metric),
                             error))
                return false;
    }
    return true;
}
