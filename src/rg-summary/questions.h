// The questions whose answer is a table.
#pragma once

#include "base/context.h"
#include "cli/estimates.h"

typedef struct {
    Model *models;
    const char **paths;
    size_t count;
    const Context *context;
    double level; // of intervals
    Sheet sheet;
} Inquiry;

// Each adds its table to the sheet.
bool answer_terms(Inquiry *inquiry, Error *error);                        // anova.c
bool answer_nested_models(Inquiry *inquiry, Error *error);                // nested.c
bool answer_contrasts(Inquiry *inquiry, Strings contrasts, Error *error); // contrasts.c
bool answer_inflation(Inquiry *inquiry, Error *error);                    // inflation.c
bool answer_ratios(Inquiry *inquiry, Error *error);                       // ratios.c
bool answer_side_by_side(Inquiry *inquiry, Error *error);                 // compare.c

// Each refuses a model that cannot answer `option`, with the reason.
bool check_has_tests(const Model *model, const char *option, Error *error);
bool check_has_covariance(const Model *model, const char *option, Error *error);
bool check_one_equation(const Model *model, const char *option, Error *error);

// F for a linear model, and else chi-squared. NaN where there is no test.
typedef struct {
    double statistic;
    PValue p;
} JointTest;

// Some rows of a model's table, as places in the fit's arrays.
typedef struct {
    size_t *numbers;
    size_t count;
} CoefficientSet;

// Adds the coefficient in each equation where it is estimated.
void set_add_estimated(CoefficientSet *set, const Model *model, const Coefficient *coefficient);

// Wald's test that the set's coefficients are 0, in the model without the first `left_out`.
JointTest test_jointly(const Model *model, CoefficientSet set, size_t left_out);
