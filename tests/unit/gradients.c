// The analytic gradients and Hessians against central differences.
#include "fit/linear.h"
#include "fit/logistic.h"
#include "table.h"

enum { MOST = 64 };

static const double nudge = 1e-5;

static void evaluate(const Objective *objective, const double *b, size_t moved, double by,
                     double *loss, double *gradient)
{
    double there[MOST];
    Error error;
    memcpy(there, b, sizeof there);
    there[moved] += by;
    CHECK(objective->at(objective->context, there, loss, gradient, &error), "%s", error.message);
}

static void check_objective(const Problem *problem, const Objective *objective, const double *b,
                            Pass *pass)
{
    size_t size = equation_count(problem) * problem->shape->columns;
    double gradient[MOST], above[MOST], beneath[MOST], loss, up, down;
    evaluate(objective, b, 0, 0, &loss, gradient);
    for (size_t i = 0; i < size; i++) {
        if (problem->shape->linear && i + 1 == problem->shape->dense)
            continue; // the target
        evaluate(objective, b, i, nudge, &up, above);
        evaluate(objective, b, i, -nudge, &down, beneath);
        CHECK(fabs((up - down) / (2 * nudge) - gradient[i]) < 1e-8,
              "coefficient %zu of %zu classes", i, problem->class_count);
        for (size_t j = 0; pass && j < size; j++) {
            double analytic =
                triangle_at(pass_hessian(pass), i, j)->hi / sums_weight(problem->sums);
            CHECK(fabs((above[j] - beneath[j]) / (2 * nudge) - analytic) < 1e-8, "cell %zu, %zu", i,
                  j);
        }
    }
}

static void check_family(Random *random, size_t classes, bool exact)
{
    static const size_t codes[] = {0, 1, 2, 3};
    Made made;
    Spool spool;
    Sums sums = {0};
    Error error;
    make_rows(&made, random, 301, 3, classes, true);
    spool_init(&spool, 0);
    Problem problem = {
        &made.shape, &sums, {&made.shape, &spool}, .classes = codes, .class_count = classes};
    CHECK(spool_add(&spool, made.rows.bytes.bytes, made.rows.bytes.length, &error) &&
              dataset_sums(&problem.data, &sums, &error),
          "%s", error.message);
    double b[MOST];
    for (size_t i = 0; i < MOST; i++)
        b[i] = 0.3 * deviate(random);
    LocalPasses passes;
    problem.evaluator = local_passes(&passes, &problem);
    CrossEntropy state = {&problem, exact};
    Objective objective = classes ? logistic_objective(&state) : linear_objective(&problem);
    Pass pass = {0};
    CHECK(!classes || problem.evaluator.run(
                          &passes, &(Query){.b = b, .hessian = true, .exact = exact, .thinning = 1},
                          &pass, &error),
          "%s", error.message);
    check_objective(&problem, &objective, b, classes ? &pass : NULL);
    pass_free(&pass);
    pass_free(&state.pass);
    local_passes_free(&passes);
    sums_free(&sums);
    spool_free(&spool);
    buffer_free(&made.memory);
}

int main(void)
{
    Random random = {3};
    const size_t classes[] = {0, 2, 4};
    for (size_t i = 0; i < 2 * COUNT_OF(classes); i++)
        check_family(&random, classes[i / 2], i % 2);
    return 0;
}
