// A sparse row times several vectors at once, which lie side by side in the lanes.
#include "kernel/variant/variant.h"

// Four lanes in every variant: these loops wait for memory, and a wider panel would take more.
#undef HAS_AVX512
#define HAS_AVX512 0
#include "kernel/variant/lanes.h"

_Static_assert((int)PANEL_WIDTH == (int)LANES, "a panel's entry is one vector");

void VARIANT(gather_exact)(const SparseRow *row, const PanelEntry *x, ExactPanelEntry *sum)
{
    Lanes hi = load(sum->hi), lo = load(sum->lo);
    for (size_t k = 0; k < row->count; k++) {
        Lanes entry = load(&x[row->column[k]]);
        DoubleDoubleLanes product = exact_product(all(row->value[k].hi), entry);
        DoubleDoubleLanes next = exact_sum(hi, product.hi);
        hi = next.hi;
        lo += next.lo + fused(all(row->value[k].lo), entry, product.lo);
    }
    DoubleDoubleLanes whole = exact_sum(hi, lo);
    store(sum->hi, whole.hi);
    store(sum->lo, whole.lo);
}

void VARIANT(scatter_exact)(const SparseRow *row, const ExactPanelEntry *x, ExactPanelEntry *sums)
{
    Lanes hi = load(x->hi), lo = load(x->lo);
    for (size_t k = 0; k < row->count; k++) {
        ExactPanelEntry *sum = &sums[row->column[k]];
        Lanes value = all(row->value[k].hi);
        DoubleDoubleLanes product = exact_product(value, hi);
        product.lo = fused(value, lo, fused(all(row->value[k].lo), hi, product.lo));
        DoubleDoubleLanes next =
            dd_lanes_add((DoubleDoubleLanes){load(sum->hi), load(sum->lo)}, product);
        store(sum->hi, next.hi);
        store(sum->lo, next.lo);
    }
}

// Two running sums, so that neither waits for the other.
INLINE Lanes gather(const SparseRow *row, const PanelEntry *x)
{
    Lanes even = all(0), odd = all(0);
    size_t k = 0;
    for (; k + 1 < row->count; k += 2) {
        even += all(row->value[k].hi) * load(&x[row->column[k]]);
        odd += all(row->value[k + 1].hi) * load(&x[row->column[k + 1]]);
    }
    if (k < row->count)
        even += all(row->value[k].hi) * load(&x[row->column[k]]);
    return even + odd;
}

INLINE void scatter(SparseRow row, Lanes entry, PanelEntry *out)
{
    for (size_t k = 0; k < row.count; k++) {
        PanelEntry *sum = &out[row.column[k]];
        store(sum, load(sum) + all(row.value[k].hi) * entry);
    }
}

void VARIANT(add_outer_product)(const SparseRow *row, double factor, const PanelEntry *x,
                                PanelEntry *out)
{
    scatter(*row, all(factor) * gather(row, x), out);
}

void VARIANT(add_row_and_column)(const SparseRow *row, size_t own, const PanelEntry *x,
                                 PanelEntry *out)
{
    store(&out[own], load(&out[own]) + gather(row, x));
    scatter(*row, load(&x[own]), out);
}
