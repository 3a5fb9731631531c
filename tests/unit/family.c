// A third family needs no more than this file has: Poisson regression, fitted by likelihood_fit.
// On two groups its answer is known: the logarithms of their means, with variances of 1 / total.
#include "check.h"
#include "fit/likelihood.h"
#include "fit/link.h"

// The loss is half of the deviance.
static void derive(Link *link, const Problem *problem, const Rows *rows)
{
    (void)problem;
    for (size_t row = 0; row < rows->stride; row++) {
        double y = rows->target[row], mean = exp(link->eta[row]), weight = rows->weight[row];
        link->residual[row] = weight * (y - mean);
        link->curvature[row] = weight * mean;
        link->loss += weight * (mean - y + (y > 0 ? y * log(y / mean) : 0));
    }
}

static const Family poisson_family = {
    .name = "poisson", .title = "Poisson", .mean = exp, .derive = derive, .fit = likelihood_fit};

static bool is_near(double got, double wanted)
{
    return fabs(got - wanted) < 1e-9 * fabs(wanted);
}

int main(void)
{
    static const double x[] = {0, 0, 0, 1, 1}, y[] = {0, 4, 2, 30, 50};
    RowLayout layout = {.family = &poisson_family, .dense = 2, .columns = 2};
    Buffer memory = {0};
    Rows rows = rows_make(&layout, COUNT_OF(y), &memory);
    for (size_t row = 0; row < rows.count; row++) {
        rows_column(&rows, BIAS_COLUMN)[row] = 1;
        rows_column(&rows, 1)[row] = x[row];
        rows.target[row] = y[row];
    }
    Spool spool;
    spool_init(&spool, 0);
    Sums sums = {0};
    Problem problem = {&layout,           &sums,
                       {&layout, &spool}, .columns = (size_t[]){BIAS_COLUMN, 1},
                       .count = 2,        .has_bias = true,
                       .equations = 1};
    Fit fit;
    Error error;
    CHECK(spool_add(&spool, rows.bytes.bytes, rows.bytes.length, &error) &&
              dataset_sums(&problem.data, &sums, &error) &&
              poisson_family.fit(&problem, &fit, &error),
          "%s", error.message);

    CHECK(is_near(fit.estimate[BIAS_COLUMN], log(2)), "the bias is %g", fit.estimate[BIAS_COLUMN]);
    CHECK(is_near(fit.estimate[1], log(20)), "the slope is %g", fit.estimate[1]);
    CHECK(is_near(fit.std_error[1], sqrt(1.0 / 6 + 1.0 / 80)), "its error is %g", fit.std_error[1]);
    double explained = 2 * (6 * log(2 / 17.2) + 80 * log(40 / 17.2));
    CHECK(is_near(fit.null_deviance - fit.deviance, explained), "the deviances are %g and %g",
          fit.null_deviance, fit.deviance);
    fit_free(&fit);
    sums_free(&sums);
    spool_free(&spool);
    buffer_free(&memory);
    return 0;
}
