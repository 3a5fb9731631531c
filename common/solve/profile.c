#include "solve/profile.h"

#include "base/memory.h"
#include "infer/inference.h"

enum { MOST_OBSERVATIONS = 20000, MOST_PROFILED_COEFFICIENTS = 50, MOST_TRIES = 60 };
enum { MOST_STEPS = 3000 }; // for one coefficient, which usually takes a hundred

bool profile_is_wanted(const Problem *problem, const Fit *fit)
{
    return fit->root.alone && fit->errors == ERRORS_CLASSICAL && !problem->remote.run &&
           sums_weight(problem->sums) <= MOST_OBSERVATIONS &&
           fit->rank <= MOST_PROFILED_COEFFICIENTS;
}

// The profile of one coefficient, on one side of its estimate.
typedef struct {
    Newton *newton;
    NewtonJob job;
    const Fit *fit;
    double least_merit;
    size_t column, steps;
    double *tangent; // how all the coefficients move with this one
    double *start;
} Profile;

// At first the others follow as their covariance with it says.
static void find_tangent(Profile *profile)
{
    const CovarianceRoot *root = &profile->fit->root;
    const double *own = root->shared + profile->column * root->width;
    double variance = pow(profile->fit->std_error[profile->column], 2);
    for (size_t j = 0; j < profile->fit->width; j++) {
        double covariance = 0;
        for (size_t place = 0; place < root->width; place++)
            covariance += own[place] * root->shared[j * root->width + place];
        profile->tangent[j] = j == profile->column ? 1 : covariance / variance;
    }
}

// Fits the others with the coefficient that far from its estimate, and gives twice the rise in the
// merit. The next start is on the line through this fit.
static bool chi_squared_at(Profile *profile, double distance, double *chi_squared, Error *error)
{
    Newton *newton = profile->newton;
    const Fit *fit = profile->fit;
    for (size_t j = 0; j < fit->width; j++)
        profile->start[j] = fit->estimate[j] + distance * profile->tangent[j];
    bool ok = newton_run(newton, &profile->job, error);
    profile->steps += newton->iterations;
    if (!ok)
        return false;
    for (size_t j = 0; distance != 0 && j < fit->width; j++)
        profile->tangent[j] = (newton->b[j] - fit->estimate[j]) / distance;
    *chi_squared = fmax(2 * (newton->merit - profile->least_merit) - newton_decrement(newton), 0);
    return true;
}

static bool may_try_again(const Profile *profile, size_t tries)
{
    return tries < MOST_TRIES && profile->steps < MOST_STEPS && !profile->newton->passes.failed;
}

// How far from the estimate, on that side, the root of the chi-squared reaches `quantile`. That
// root is nearly a straight line, so Newton's method finds it; a step that leaves the bracket is
// halved. NaN if it is not found.
static double find_limit(Profile *profile, double side, double quantile, Error *error)
{
    const double tolerance = 1e-3; // of the distance; the step that follows squares it
    double inside = 0, outside = INFINITY;
    double distance = quantile * profile->fit->std_error[profile->column];
    find_tangent(profile);
    for (size_t tries = 0; may_try_again(profile, tries); tries++) {
        double chi_squared;
        if (!chi_squared_at(profile, side * distance, &chi_squared, error)) {
            distance = (inside + distance) / 2;
            continue;
        }
        double root = sqrt(chi_squared);
        double slope = -side * profile->newton->pass.gradient[profile->column].hi / root;
        double next = distance + (quantile - root) / slope;
        if (fabs(next - distance) < tolerance * distance)
            return side * next;
        if (root < quantile)
            inside = distance;
        else
            outside = distance;
        double farthest = fmin(outside, 4 * distance);
        distance = next > inside && next < farthest ? next : (inside + farthest) / 2;
    }
    return NAN;
}

// A start far along a straight line may saturate every row, so a long way is gone in stages.
static double test_of_zero(Profile *profile, Error *error)
{
    double distance = -profile->fit->estimate[profile->column], reached = 0, share = 1;
    find_tangent(profile);
    for (size_t tries = 0; may_try_again(profile, tries); tries++) {
        double chi_squared;
        if (!chi_squared_at(profile, share * distance, &chi_squared, error)) {
            share = (reached + share) / 2;
        } else if (share < 1) {
            reached = share;
            share = 1;
        } else {
            return chi_squared;
        }
    }
    return NAN;
}

bool profile_find(Newton *newton, Fit *fit, Error *error)
{
    bool *fixed = NEW(bool, fit->width);
    Profile profile = {.newton = newton,
                       .fit = fit,
                       .least_merit = newton->merit,
                       .tangent = NEW(double, fit->width),
                       .start = NEW(double, fit->width)};
    profile.job = (NewtonJob){profile.start, newton->job.prior, GOAL_VALUE, fixed};
    double quantile = quantile_for(0.95, INFINITY);
    ProfileInterval *intervals = NEW(ProfileInterval, fit->width);
    bool found = true;
    for (size_t j = 0; found && j < fit->width; j++) {
        if (fit->status[j] != COEFFICIENT_ESTIMATED)
            continue;
        ProfileInterval *interval = &intervals[j];
        profile.column = j;
        profile.steps = 0;
        fixed[j] = true;
        interval->low = fit->estimate[j] + find_limit(&profile, -1, quantile, error);
        interval->high = fit->estimate[j] + find_limit(&profile, 1, quantile, error);
        interval->chi_squared = test_of_zero(&profile, error);
        fixed[j] = false;
        found = !isnan(interval->low + interval->high + interval->chi_squared);
    }
    if (found)
        fit->profile = intervals;
    else
        free(intervals);
    free(profile.tangent);
    free(profile.start);
    free(fixed);
    return !newton->passes.failed;
}
