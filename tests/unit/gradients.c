// Each family's analytic gradient and Hessian against central differences of its loss.
#include "fit/pass.h"
#include "table.h"

enum { MOST = 64 };

static const double nudge = 1e-5;

static void evaluate(Passes *passes, const double *b, size_t moved, double by, bool exact,
                     Pass *pass)
{
    double there[MOST];
    Error error;
    memcpy(there, b, sizeof there);
    there[moved] += by;
    Query query = {.b = there, .matrix = MATRIX_HESSIAN, .exact = exact};
    CHECK(passes_run(passes, &query, pass, &error), "%s", error.message);
}

static void check_derivatives(Passes *passes, const double *b, bool exact)
{
    const Problem *problem = passes->problem;
    const RowLayout *layout = problem->layout;
    double tolerance = 1e-8 * sums_weight(problem->sums);
    Pass here = {0}, above = {0}, beneath = {0};
    evaluate(passes, b, 0, 0, exact, &here);
    for (size_t i = 0; i < coefficient_count(problem); i++) {
        bool is_target = layout->family->is_least_squares && i + 1 == layout->dense;
        if (is_target)
            continue;
        evaluate(passes, b, i, nudge, exact, &above);
        evaluate(passes, b, i, -nudge, exact, &beneath);
        double slope = (beneath.loss.hi - above.loss.hi) / (2 * nudge);
        CHECK(fabs(slope - here.gradient[i].hi) < tolerance, "coefficient %zu of %zu classes", i,
              problem->class_count);
        for (size_t j = 0; j <= i; j++) {
            double curvature = (beneath.gradient[j].hi - above.gradient[j].hi) / (2 * nudge);
            bool meets_target = layout->family->is_least_squares && j + 1 == layout->dense;
            CHECK(meets_target ||
                      fabs(curvature - triangle_at(pass_matrix(&here), i, j)->hi) < tolerance,
                  "cell %zu, %zu", i, j);
        }
    }
    pass_free(&here);
    pass_free(&above);
    pass_free(&beneath);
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
    Problem problem = {&made.layout,           &sums,
                       {&made.layout, &spool}, .classes = codes,
                       .class_count = classes, .equations = equations_for(classes, &(Method){0})};
    CHECK(spool_add(&spool, made.rows.bytes.bytes, made.rows.bytes.length, &error) &&
              dataset_sums(&problem.data, &sums, &error),
          "%s", error.message);
    double b[MOST];
    for (size_t i = 0; i < MOST; i++)
        b[i] = 0.3 * deviate(random);
    Passes passes;
    passes_init(&passes, &problem);
    check_derivatives(&passes, b, exact);
    passes_free(&passes);
    sums_free(&sums);
    spool_free(&spool);
    buffer_free(&made.memory);
}

int main(void)
{
    Random random = {3};
    const size_t classes[] = {0, 2, 4};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        check_family(&random, classes[i], false);
        check_family(&random, classes[i], true);
    }
    return 0;
}
