// Where a table's units meet a model's. The terms that the model wrote, its definitions among them,
// get their names wrapped in the arithmetic that converts them. So what the user types in --let,
// and what is passed on or filled, sees the table's own values.
#pragma once

#include "model/predictor.h"
#include "term/program.h"

// Once the program has its definitions, and before any term is bound.
bool convert_definitions(Program *program, const Design *design, Error *error);

// A copy of one of the design's terms, or of a part of one, that is worked out in the model's
// units. NULL if they cannot be reconciled with the table's.
Term *term_in_model_units(const Term *term, const Program *program, const Design *design,
                          Error *error);

// The target, as it is to be set beside the predictions: a plain column of numbers stays in the
// table's unit, and anything else is worked out in the model's. NULL after a fault.
Term *target_beside_predictions(const Predictor *predictor, const Program *program, Error *error);

// Tells the table the range that one of the design's terms had in training, in case the column that
// it is made from has no unit here. Call it once the term is bound.
void presume_range(const Program *program, const Term *term, Extent range);

// The unit of a plain name in the table; or empty.
Text unit_in_table(const Program *program, const Term *name);

// Has a plain target predicted in the unit of the column `filled`, which an earlier model wrote, or
// else in that of the table's own target. `filled` may be NOT_FOUND.
bool predict_in_table_unit(Predictor *predictor, const Program *program, size_t filled,
                           Error *error);
