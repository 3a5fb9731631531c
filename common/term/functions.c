#include "term/functions.h"

#include <math.h>

#include "term/label_kernels.h"
#include "term/learners.h"
#include "term/spline.h"
#include "term/windows.h"

enum { HIGHEST_DEGREE = 64 };

// The parser has seen to it that this argument is a constant.
static double constant_at(const Term *call, size_t place)
{
    double value;
    term_is_constant(call->arguments[place], &value);
    return value;
}

static bool is_whole(double value, double least, double most)
{
    return value == floor(value) && value >= least && value <= most;
}

static bool check_poly(const Term *call, Error *error)
{
    if (!is_whole(constant_at(call, 1), 1, HIGHEST_DEGREE))
        return fail_usage(error, "poly() takes a whole degree from 1 to %d, as in poly(x,3)",
                          HIGHEST_DEGREE);
    return true;
}

static bool check_clip(const Term *call, Error *error)
{
    double low, high;
    if (term_is_constant(call->arguments[1], &low) && term_is_constant(call->arguments[2], &high) &&
        low > high)
        return fail_usage(error, "clip() takes its lower limit first, as in clip(x,0,10)");
    return true;
}

static bool check_winsor(const Term *call, Error *error)
{
    if (call->count > 1 && !(constant_at(call, 1) >= 0 && constant_at(call, 1) < 0.5))
        return fail_usage(
            error,
            "winsor() takes the share to clip at each end, from 0 to under 0.5, as in winsor(x,0.05)");
    return true;
}

static bool constants_rise(const Term *call, size_t first)
{
    for (size_t place = first + 1; place < call->count; place++)
        if (!(constant_at(call, place) > constant_at(call, place - 1)))
            return false;
    return true;
}

static bool check_knots(const Term *call, Error *error)
{
    return constants_rise(call, FIRST_KNOT_ARGUMENT) ||
           fail_usage(error, "the knots of %s() must rise", call->function->name);
}

static bool check_cut(const Term *call, Error *error)
{
    return constants_rise(call, 1) ||
           fail_usage(error, "the limits of cut() must rise, as in cut(x,10,20)");
}

static bool check_bins(const Term *call, Error *error)
{
    if (!is_whole(constant_at(call, 1), 2, MOST_SHARES - 1))
        return fail_usage(error,
                          "bins() takes a whole number of bins from 2 to %d, as in bins(x,4)",
                          MOST_SHARES - 1);
    return true;
}

static bool check_spline(const Term *call, Error *error)
{
    double degrees = constant_at(call, 1);
    if (!is_whole(degrees, 1, MOST_SPLINE_DEGREES))
        return fail_usage(error,
                          "spline() takes whole degrees of freedom from 1 to %d, as in spline(x,4)",
                          MOST_SPLINE_DEGREES);
    size_t knots = call->count - FIRST_KNOT_ARGUMENT;
    if (knots && (double)knots != degrees + 1)
        return fail_usage(
            error,
            "spline() takes no knots, or one more than its degrees of freedom, as in spline(x,2,0,5,10)");
    return check_knots(call, error);
}

static bool check_basis(const Term *call, Error *error)
{
    if (!is_whole(constant_at(call, 1), 1, (double)(call->count - FIRST_KNOT_ARGUMENT - 1)))
        return fail_usage(
            error,
            "basis() takes the number of a column, which is less than that of the knots, as in basis(x,2,0,5,10)");
    return check_knots(call, error);
}

static bool check_lump(const Term *call, Error *error)
{
    if (!is_whole(constant_at(call, 1), 1, 1e15))
        return fail_usage(error,
                          "lump() takes the fewest rows that a level needs, as in lump(city,20)");
    return true;
}

static bool check_lag(const Term *call, Error *error)
{
    if (!is_whole(constant_at(call, 1), -LONGEST_WINDOW, LONGEST_WINDOW))
        return fail_usage(
            error,
            "lag() takes a whole number of rows, up to the limit of 10,000 either way, as in lag(x,1)");
    return true;
}

static bool check_trail(const Term *call, Error *error)
{
    if (!is_whole(constant_at(call, 1), 1, LONGEST_WINDOW))
        return fail_usage(
            error, "%s() takes a whole number of rows, from 1 to the limit of 10,000, as in %s",
            call->function->name, call->function->example);
    return true;
}

static bool check_smooth(const Term *call, Error *error)
{
    if (!check_trail(call, error))
        return false;
    if (fmod(constant_at(call, 1), 2) == 0)
        return fail_usage(
            error,
            "smooth() is centred on its row, so it takes an odd number of rows, as in smooth(x,%.0f)",
            constant_at(call, 1) + 1);
    return true;
}

// clang-format off
const Function functions[] = {
    {"log", "log(x)", 1, 1, .kernel = row_log,
     .as = {"LN($1)", "CASE WHEN $1>0 THEN LN($1) END", "_of(math.log, $1)"}},
    {"log10", "log10(x)", 1, 1, .kernel = row_log10,
     .as = {"LOG10($1)", "CASE WHEN $1>0 THEN LOG10($1) END", "_of(math.log10, $1)"}},
    {"log2", "log2(x)", 1, 1, .kernel = row_log2,
     .as = {"LOG($1,2)", "CASE WHEN $1>0 THEN LN($1)/LN(2) END", "_of(math.log2, $1)"}},
    {"exp", "exp(x)", 1, 1, .kernel = row_exp,
     .as = {"EXP($1)", "CASE WHEN $1<-600 THEN 0 WHEN $1<709.78 THEN EXP($1) END",
            "_of(math.exp, $1)"}},
    {"sqrt", "sqrt(x)", 1, 1, .kernel = row_sqrt,
     .as = {"SQRT($1)", "CASE WHEN $1>=0 THEN SQRT($1) END", "_of(math.sqrt, $1)"}},
    {"abs", "abs(x)", 1, 1, .kernel = row_abs,
     .as = {"ABS($1)", "ABS($1)", "abs($1)"}},
    {"floor", "floor(x)", 1, 1, .kernel = row_floor,
     .as = {"INT($1)", "FLOOR($1)", "_of(math.floor, $1)"}},
    {"sin", "sin(x)", 1, 1, .kernel = row_sin,
     .as = {"SIN($1)", "SIN($1)", "_of(math.sin, $1)"}},
    {"cos", "cos(x)", 1, 1, .kernel = row_cos,
     .as = {"COS($1)", "COS($1)", "_of(math.cos, $1)"}},
    {"pi", "pi()", 0, 0, .kernel = row_pi,
     .as = {"PI()", "PI()", "math.pi"}},
    {"min", "min(a,b)", 2, ANY_NUMBER, .kernel = row_min,
     .as = {"MIN($*)", "CASE WHEN $1<$2 THEN $1 WHEN $1>=$2 THEN $2 END", "_of(min, $*)"}},
    {"max", "max(a,b)", 2, ANY_NUMBER, .kernel = row_max,
     .as = {"MAX($*)", "CASE WHEN $1>$2 THEN $1 WHEN $1<=$2 THEN $2 END", "_of(max, $*)"}},
    {"clip", "clip(x,0,10)", 3, 3, .kernel = row_clip, .check = check_clip,
     .as = {"IF($2<=$3,MEDIAN($*),NA())",
            "CASE WHEN $2<=$3 THEN CASE WHEN $1<$2 THEN $2 WHEN $1>$3 THEN $3 ELSE $1 END END",
            "_of(lambda x, a, b: min(max(x, a), b) if a <= b else math.nan, $*)"}},

    {"missing", "missing(x)", 1, 1, .kernel = row_missing, .takes_category = true,
     .as = {"N(ISERROR($1))",
            "CASE WHEN $1 IS NULL THEN 1 ELSE 0 END",
            "float(not math.isfinite($1))"}},
    {"coalesce", "coalesce(a,b)", 2, ANY_NUMBER, .kernel = row_coalesce,
     .label_kernel = label_coalesce,
     .as = {"IFERROR($1,$2)", "COALESCE($1,$2)", "($1 if math.isfinite($1) else $2)"}},
    {"if", "if(x>0,a,b)", 3, 3, .kernel = row_if, .label_kernel = label_if, .has_condition = true,
     .as = {"IF($1<>0,$2,$3)",
            "CASE WHEN $1<>0 THEN $2 WHEN $1=0 THEN $3 END",
            "(($2 if $1 != 0 else $3) if math.isfinite($1) else math.nan)"}},

    {"year", "year(date)", 1, 1, .kernel = row_year, .takes_date = true},
    {"month", "month(date)", 1, 1, .kernel = row_month, .takes_date = true},
    {"day", "day(date)", 1, 1, .kernel = row_day, .takes_date = true},
    {"weekday", "weekday(date)", 1, 1, .kernel = row_weekday, .takes_date = true},
    {"yearday", "yearday(date)", 1, 1, .kernel = row_yearday, .takes_date = true},
    {"hour", "hour(date)", 1, 1, .kernel = row_hour, .takes_date = true},

    {"lag", "lag(x,1)", 2, 2, .constants_from = 1, .window = &lag_window, .check = check_lag},
    {"smooth", "smooth(x,21)", 2, 2, .constants_from = 1, .window = &smooth_window,
     .check = check_smooth},
    {"trail", "trail(x,7)", 2, 2, .constants_from = 1, .window = &trail_window,
     .check = check_trail},
    {"rescale", "rescale(x)", 1, 1, .window = &rescale_window},

    {"winsor", "winsor(x,0.01)", 1, 2, .constants_from = 1, .learner = &winsor_learner,
     .check = check_winsor},
    {"impute", "impute(x)", 1, 1, .learner = &impute_learner, .takes_category = true},
    {"lump", "lump(city,20)", 2, ANY_NUMBER, .constants_from = 1, .literals_from = 2,
     .label_kernel = label_lump, .learner = &lump_learner, .takes_category = true,
     .arguments_in_title = 2, .check = check_lump},
    {"bins", "bins(x,4)", 2, 2, .constants_from = 1, .label_kernel = label_cut,
     .learner = &bins_learner, .check = check_bins},
    {"cut", "cut(x,10,20)", 2, ANY_NUMBER, .constants_from = 1, .label_kernel = label_cut,
     .takes_numbers = true, .check = check_cut},
    {"spline", "spline(x,4)", 2, FIRST_KNOT_ARGUMENT + MOST_SPLINE_DEGREES + 1,
     .constants_from = 1, .learner = &spline_learner, .is_whole_predictor = true,
     .arguments_in_title = 2, .check = check_spline},
    {"basis", "basis(x,2,0,5,10)", FIRST_KNOT_ARGUMENT + 2,
     FIRST_KNOT_ARGUMENT + MOST_SPLINE_DEGREES + 1, .constants_from = 1, .kernel = row_basis,
     .check = check_basis},

    {"cat", "cat(x) or cat(x,REFERENCE)", 1, 2, .literals_from = 1, .takes_category = true,
     .is_whole_predictor = true},
    {"absorb", "absorb(firm)", 1, 1, .takes_category = true, .is_whole_predictor = true},
    {"poly", "poly(x,3)", 2, 2, .constants_from = 1, .is_whole_predictor = true,
     .check = check_poly},
    {"pairs", "pairs(a,b,c)", 1, ANY_NUMBER, .takes_category = true, .is_whole_predictor = true},
    {0},
};

// A spreadsheet has a precedence of its own, to which -2^2 is 4, so all is bracketed.
const Operator operators[TERM_KINDS] = {
    [TERM_OR] = {{"or", "", 2, 2, .kernel = row_or,
        .as = {"N(OR($*))", "SIGN(ABS($1)+ABS($2))", "_of(lambda a, b: a != 0 or b != 0, $*)"}},
        BINDS_OR},
    [TERM_AND] = {{"and", "", 2, 2, .kernel = row_and,
        .as = {"N(AND($*))", "ABS(SIGN($1)*SIGN($2))", "_of(lambda a, b: a != 0 and b != 0, $*)"}},
        BINDS_AND},
    [TERM_NOT] = {{"not", "", 1, 1, .kernel = row_not,
        .as = {"N(NOT($1))", "(1-ABS(SIGN($1)))", "_of(lambda a: a == 0, $1)"}},
        BINDS_NOT},
    [TERM_LESS] = {{"<", "", 2, 2, .kernel = row_less,
        .as = {"N($1<$2)",
               "CASE WHEN $1<$2 THEN 1 WHEN $1>=$2 THEN 0 END",
               "_of(lambda a, b: a < b, $*)"}},
        BINDS_COMPARISON},
    [TERM_AT_MOST] = {{"<=", "", 2, 2, .kernel = row_at_most,
        .as = {"N($1<=$2)",
               "CASE WHEN $1<=$2 THEN 1 WHEN $1>$2 THEN 0 END",
               "_of(lambda a, b: a <= b, $*)"}},
        BINDS_COMPARISON},
    [TERM_GREATER] = {{">", "", 2, 2, .kernel = row_greater,
        .as = {"N($1>$2)",
               "CASE WHEN $1>$2 THEN 1 WHEN $1<=$2 THEN 0 END",
               "_of(lambda a, b: a > b, $*)"}},
        BINDS_COMPARISON},
    [TERM_AT_LEAST] = {{">=", "", 2, 2, .kernel = row_at_least,
        .as = {"N($1>=$2)",
               "CASE WHEN $1>=$2 THEN 1 WHEN $1<$2 THEN 0 END",
               "_of(lambda a, b: a >= b, $*)"}},
        BINDS_COMPARISON},
    [TERM_IS] = {{"=", "", 2, 2, .kernel = row_equal,
        .as = {"N($1=$2)",
               "CASE WHEN $1=$2 THEN 1 WHEN $1<>$2 THEN 0 END",
               "_of(lambda a, b: a == b, $*)"}},
        BINDS_COMPARISON},
    [TERM_IS_NOT] = {{"!=", "", 2, 2, .kernel = row_unequal,
        .as = {"N($1<>$2)",
               "CASE WHEN $1<>$2 THEN 1 WHEN $1=$2 THEN 0 END",
               "_of(lambda a, b: a != b, $*)"}},
        BINDS_COMPARISON},
    [TERM_ADD] = {{"+", "", 2, 2, .kernel = row_add,
        .as = {"($1+$2)", "($1+$2)", "($1+$2)"}},
        BINDS_SUM},
    [TERM_SUBTRACT] = {{"-", "", 2, 2, .kernel = row_subtract,
        .as = {"($1-$2)", "($1-$2)", "($1-$2)"}},
        BINDS_SUM},
    [TERM_MULTIPLY] = {{"*", "", 2, 2, .kernel = row_multiply,
        .as = {"($1*$2)", "($1*$2)", "($1*$2)"}},
        BINDS_PRODUCT},
    [TERM_DIVIDE] = {{"/", "", 2, 2, .kernel = row_divide,
        .as = {"($1/$2)", "(1.0*$1/NULLIF($2,0))", "_of(lambda a, b: a / b, $*)"}},
        BINDS_PRODUCT},
    [TERM_NEGATE] = {{"-", "", 1, 1, .kernel = row_negate,
        .as = {"(-$1)", "(-$1)", "(-$1)"}},
        BINDS_SIGN},
    [TERM_POWER] = {{"^", "", 2, 2, .kernel = row_power,
        .as = {"($1^$2)",
               "CASE WHEN $1>0 OR ($1=0 AND $2>=0) OR ($1<0 AND $2=FLOOR($2)) THEN POWER($1,$2) END",
               "_of(math.pow, $*)"}},
        BINDS_POWER},
};
// clang-format on

const Function *function_named(Text name)
{
    for (const Function *function = functions; function->name; function++)
        if (text_is(name, function->name))
            return function;
    return NULL;
}

bool argument_varies(const Function *function, size_t place)
{
    if (function->constants_from && place >= function->constants_from)
        return false;
    return !function->literals_from || place < function->literals_from;
}

Binding binding_of(const Term *term)
{
    return term->kind >= TERM_OR ? operators[term->kind].binding : BINDS_WHOLE;
}
