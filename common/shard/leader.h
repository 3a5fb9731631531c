// A fit whose rows are elsewhere. Each pass is a round: the leader writes its query as a model,
// every shard answers with its sums there (answer.h), and the leader adds them up. The first round
// is a survey, which finds the levels and a start.
#pragma once

#include "fit/pass.h"
#include "shard/partial.h"
#include "shard/shard_list.h"

// Takes a query to the shards, and shows `visit` each of their answers.
typedef struct {
    bool (*ask)(void *context, Text query, PartialVisitor *visit, void *visitor, Error *error);
    void *context;
} ShardChannel;

// It must not be moved.
typedef struct {
    ShardChannel channel;
    const FitSettings *settings;
    size_t round;

    // From the survey.
    Training training;
    ShardList surveyed;
    Pass quadratic;
    double *start;

    // Of the later round that is under way.
    const Model *model;
    size_t equations;
    size_t *order;
    ShardList present;
    const Query *query;
    Pass *pass;
} Leader;

// Runs the first round. Free the leader even if this fails.
bool leader_survey(Leader *leader, ShardChannel channel, const FitSettings *settings,
                   const Context *context, Error *error);

// Gives a problem that was posed on the leader's training its remote rows, and a start.
void leader_take_over(Leader *leader, Problem *problem, const Model *model);

void leader_free(Leader *leader);
