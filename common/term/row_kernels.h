// The functions of one row's numbers. Each is a RowKernel: see functions.h.
#pragma once

#include "term/functions.h"

RowKernel row_or, row_and, row_not;
RowKernel row_less, row_at_most, row_greater, row_at_least, row_equal, row_unequal;
RowKernel row_add, row_subtract, row_multiply, row_divide, row_negate, row_power;
RowKernel row_log, row_log10, row_log2, row_exp, row_sqrt, row_abs, row_floor;
RowKernel row_sin, row_cos, row_pi;
RowKernel row_min, row_max, row_clip;
RowKernel row_missing, row_coalesce, row_if;
RowKernel row_year, row_month, row_day, row_weekday, row_yearday, row_hour;
RowKernel row_basis;
