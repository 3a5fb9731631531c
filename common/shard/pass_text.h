// A round's query as the keys of a model, and its pass as the lines of a partial.
// `order` lists the columns as the two sides both number them.
#pragma once

#include "fit/pass.h"
#include "model/model.h"

// The coefficients and the inverse travel as the model's own.
void query_put_keys(Document *facts, const Query *query, const size_t *order, size_t equations,
                    size_t width);

// `room` has a place for every coefficient and every column. The query borrows it and the model.
bool query_read(Query *query, const Document *state, const Model *model, double *room,
                Error *error);

void pass_put(Buffer *out, const Pass *pass, const size_t *order, bool with_matrix);
bool pass_add_text(Pass *total, const Document *partial, const size_t *order, size_t width,
                   bool with_matrix, Error *error);
