#include "cli/likelihood_fitter.h"

#include "base/file.h"
#include "base/memory.h"
#include "cli/child.h"
#include "cli/fit_by.h"
#include "cli/fitter.h"
#include "cli/tool.h"
#include "shard/answer.h"
#include "train/load.h"

static bool fit_design(const FitOptions *options, const Invocation *invocation, Error *error)
{
    Training training;
    training_init(&training, &options->fit, &invocation->context);
    bool ok = training_read(&training, &options->fit, invocation->operands, error) &&
              fitter_fit(&training, options, NULL, invocation->output, error);
    training_free(&training);
    return ok;
}

static bool answer_as_shard(const FitOptions *options, const Invocation *invocation, Error *error)
{
    ShardJob job = {&options->fit, &invocation->context, invocation->operands, options->shard};
    Buffer text = {0};
    if (shard_answer(&text, &job, options->at, error))
        return output_write_and_free(invocation->output, &text, error);
    buffer_free(&text);
    return false;
}

// The user's command, which finds each round's query in a file and prints the shards' answers.
typedef struct {
    const char *command, *query_path;
} MapCommand;

static bool run_command(void *context, Text query, PartialVisitor *visit, void *visitor,
                        Error *error)
{
    const MapCommand *map = context;
    Child child;
    if (!file_replace(map->query_path, query, error) ||
        !child_start(&child, (const char *[]){"/bin/sh", "-c", map->command, NULL}, -1, error))
        return false;
    char *answers = string_printf("/dev/fd/%d", child.output);
    bool taken = partials_read((Strings){(const char *[]){answers}, 1}, visit, visitor, error);
    free(answers);

    // If the answers were at fault, the command's failure may only come of our not reading on.
    Error failure;
    bool succeeded = child_finish(&child, "the command", &failure);
    if (taken && !succeeded)
        *error = failure;
    return taken && succeeded;
}

static bool lead_shards(const FitOptions *options, const Invocation *invocation, Error *error)
{
    if (invocation->operands.count)
        return fail_usage(error, "--map reads no file: the command reads the shards");
    MapCommand map = {options->map, output_scratch_file(error)};
    if (!map.query_path)
        return false;
    setenv("RG_MODEL", map.query_path, 1);

    Leader leader;
    bool ok = leader_survey(&leader, (ShardChannel){run_command, &map}, &options->fit,
                            &invocation->context, error) &&
              shard_list_check_count(&leader.surveyed, options->shards, error) &&
              fitter_fit(&leader.training, options, &leader, invocation->output, error);
    size_t shards = leader.surveyed.names.count;
    if (ok)
        context_note(&invocation->context, "%zu shard%s, %zu rounds", shards, plural(shards),
                     leader.round);
    leader_free(&leader);
    return ok;
}

bool run_likelihood_fitter(void *context, const Invocation *invocation, Error *error)
{
    FitOptions *options = context;
    if (options->partial)
        output_begin(invocation->output); // or a failed shard would just be missing from the round
    if (!fit_options_check(options, error))
        return false;
    if (options->partial)
        return answer_as_shard(options, invocation, error);
    if (options->map)
        return lead_shards(options, invocation, error);
    if (options->fit.by)
        return fit_by_group(options, invocation, error);
    if (options->fit.method.chosen != CHOSEN_NONE)
        return fitter_choose_and_fit(options, invocation, error);
    return fit_design(options, invocation, error);
}
