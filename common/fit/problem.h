// What a solver is given: numbers only. No solver changes it; one that needs a smaller problem
// has subproblem.h make it.
// Coefficients are numbered as in family/link.h.
#pragma once

#include "family/link.h"
#include "fit/reason.h"
#include "sums/dataset.h"

typedef enum {
    ERRORS_CLASSICAL,
    ERRORS_HC1,
    ERRORS_HC3,
    ERRORS_CLUSTER,
    ERRORS_HAC,
    ERRORS_EXPECTED, // a sandwich of the variances that the model expects, not of residuals
} ErrorKind;

typedef enum { CHOSEN_NONE, CHOSEN_L1, CHOSEN_L2 } ChosenPenalty;

// What the user has asked for.
typedef struct {
    double l1, l2;
    ChosenPenalty chosen;  // the one that cross-validation has yet to give, before any fit is made
    bool within_one_error; // it takes the greatest penalty that is so near to the least loss
    bool descent;
    double rate;       // 0 lets descent pick its own
    size_t iterations; // 0 for the default
    ErrorKind errors;
    bool asks_for_classical;
    bool errors_by_default; // the user named none, so the design and the family decide
    size_t lags;
    bool without_errors; // only the estimates will be used
    bool rma, firth, refuse_separation, balanced;
} Method;

static inline size_t iterations_or(const Method *method, size_t usual)
{
    return method->iterations ? method->iterations : usual;
}

static inline bool is_penalised(const Method *method)
{
    return method->l1 > 0 || method->l2 > 0 || method->chosen != CHOSEN_NONE;
}

static inline void method_set_chosen(Method *method, double penalty)
{
    if (method->chosen == CHOSEN_L1)
        method->l1 = penalty;
    else
        method->l2 = penalty;
    method->chosen = CHOSEN_NONE;
}

typedef struct Query Query;
typedef struct Pass Pass;

// Makes a pass over rows that are elsewhere.
typedef struct {
    bool (*run)(void *context, const Query *query, Pass *pass, Error *error);
    void *context;
} RemoteRows;

typedef struct {
    void (*report)(void *context, size_t iteration, double mean_loss);
    void *context;
} IterationObserver;

typedef struct {
    const RowLayout *layout;
    const Sums *sums;
    Dataset data;
    RemoteRows remote; // zeroed, the rows are `data`
    Method method;

    const size_t *columns; // those that may get a coefficient; of two aliases the earlier stays
    size_t count;
    bool has_bias;            // then it is the first of them
    const size_t *references; // the columns of levels whose coefficient is fixed at 0
    size_t reference_count;
    size_t groups;
    size_t clusters[MOST_CLUSTER_CODES]; // how many codes each clustering has

    const size_t *classes; // their codes: the reference first; of two, the positive second
    size_t class_count;
    size_t equations;

    const double *start;        // a guess at the coefficients, or NULL
    IterationObserver observer; // may be zeroed
} Problem;

static inline size_t equations_for(size_t class_count, const Method *method)
{
    if (class_count <= 2)
        return 1;
    return is_penalised(method) ? class_count : class_count - 1;
}

static inline Equations equations_of(const Problem *problem)
{
    return (Equations){problem->layout, problem->classes, problem->class_count, problem->equations};
}

// The class weights are stored in the array, which has room for MOST_CLASSES.
static inline TargetTotals target_totals(const Problem *problem, double *class_weights)
{
    const Sums *sums = problem->sums;
    for (size_t place = 0; place < problem->class_count; place++)
        class_weights[place] = sums_class(sums, problem->classes[place]).weight.hi;
    return (TargetTotals){sums_weight(sums), class_weights, problem->class_count,
                          problem->equations, sums_totals(sums).constants};
}

// Then adding the same to every equation changes no probability.
static inline bool has_equation_for_each_class(const Problem *problem)
{
    return problem->equations == problem->class_count;
}

static inline size_t coefficient_count(const Problem *problem)
{
    return problem->equations * problem->layout->columns;
}

// Of the class at that place in `classes`.
static inline double class_weight(const Problem *problem, size_t place)
{
    return sums_class(problem->sums, problem->classes[place]).weight.hi;
}

// Whether the weights say how rows were sampled, and so nothing of how much each tells.
static inline bool has_sampling_weights(const Problem *problem)
{
    return layout_has_sampling_weights(problem->layout) || problem->method.balanced;
}

// The curvature of one ordinary observation, by which gains in the likelihood are large or small.
static inline double unit_curvature(const Problem *problem)
{
    double class_weights[MOST_CLASSES];
    TargetTotals totals = target_totals(problem, class_weights);
    return problem->layout->family->greatest_curvature(&totals) * sums_unit_weight(problem->sums);
}

static inline void report_iteration(const Problem *problem, size_t iteration, double mean_loss)
{
    if (problem->observer.report)
        problem->observer.report(problem->observer.context, iteration, mean_loss);
}
