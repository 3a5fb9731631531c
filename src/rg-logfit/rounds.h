// A fit whose rows are elsewhere. Each pass is a round: the leader writes its query as a model,
// every shard answers with its sums there, and the leader adds them up. The first round is a
// survey, which finds the levels and a start.
#pragma once

#include "cli/tool.h"
#include "train/partial.h"

bool lead_rounds(const FitSettings *settings, const Invocation *invocation, Error *error);
bool answer_round(const FitSettings *settings, const Invocation *invocation, Error *error);

// A pass as text. `order` lists the columns as the two sides both number them.
void put_pass(Buffer *out, const Pass *pass, const size_t *order, bool with_hessian);
bool add_pass(Pass *total, const Document *partial, const size_t *order, size_t width,
              bool with_hessian, Error *error);
