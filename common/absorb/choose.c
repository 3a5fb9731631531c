#include "absorb/choose.h"

#include "base/memory.h"

// A category that is solved densely keeps its errors, at the cost of an elimination for each level.
static bool is_worth_absorbing(const Factor *category, size_t absorbed_levels)
{
    enum { FEW_LEVELS = 100, MANY_LEVELS = 1000, AFFORDABLE_PRODUCT = 1 << 26 };
    if (category->levels <= FEW_LEVELS)
        return false;
    return category->levels > MANY_LEVELS ||
           category->levels * absorbed_levels > AFFORDABLE_PRODUCT;
}

// Or NULL.
static Factor *largest_left(RowLayout *layout)
{
    Factor *largest = NULL;
    for (size_t category = 0; category < layout->categories; category++) {
        Factor *factor = &layout->factors[category];
        if (!factor->absorbed && (!largest || factor->levels > largest->levels))
            largest = factor;
    }
    return largest;
}

static size_t dense_coefficients(const RowLayout *layout)
{
    size_t count = layout_numbers(layout);
    for (size_t f = 0; f < layout->factor_count; f++)
        if (!layout->factors[f].absorbed)
            count += larger(layout->factors[f].levels, 1) - 1;
    return count;
}

bool has_too_many_numbers(const RowLayout *layout, size_t equations)
{
    return layout_numbers(layout) * equations > MOST_COEFFICIENTS;
}

SizeVerdict absorb_choose(RowLayout *layout, size_t equations)
{
    layout->absorbs = false;
    if (has_too_many_numbers(layout, equations))
        return layout->columns <= MOST_WIDE_COLUMNS ? SIZE_FITS : SIZE_TOO_MANY_COLUMNS;
    size_t levels = 0;
    for (size_t category = 0; category < layout->categories; category++) {
        Factor *factor = &layout->factors[category];
        factor->absorbed = factor->must_absorb && equations == 1;
        if (factor->absorbed)
            levels += factor->levels;
    }
    if (!levels && dense_coefficients(layout) * equations <= MOST_COEFFICIENTS)
        return SIZE_FITS;

    for (Factor *next = largest_left(layout); next; next = largest_left(layout)) {
        bool fits = dense_coefficients(layout) * equations <= MOST_COEFFICIENTS;
        if (fits && !is_worth_absorbing(next, levels))
            break;
        next->absorbed = true;
        levels += next->levels;
    }
    if (dense_coefficients(layout) * equations > MOST_COEFFICIENTS)
        return SIZE_TOO_MANY_COEFFICIENTS;
    if (equations > 1)
        return SIZE_TOO_MANY_EQUATIONS;
    if (levels > MOST_ABSORBED_LEVELS)
        return SIZE_TOO_MANY_LEVELS;
    if (layout->columns * (layout->dense + 1) > MOST_ABSORBED_CELLS)
        return SIZE_TOO_MANY_CELLS;
    layout->absorbs = true;
    return SIZE_FITS;
}

size_t absorbed_category_count(const RowLayout *layout)
{
    size_t count = 0;
    for (size_t category = 0; category < layout->categories; category++)
        if (layout->factors[category].absorbed)
            count++;
    return count;
}
