// With H the whole matrix, column j's residual is the combination v that is 1 in that column, 0 in
// the others not absorbed, and makes H v = 0 in the absorbed places. The first category's part of
// v is exact, given the rest; the other categories' part comes from conjugate gradients. Products
// are then summed as v'H v in double-double, which errs by only the square of the error in v.
#include "absorb/reduction.h"

#include "absorb/conjugate.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "sums/cholesky.h"

// After conjugate gradients, a column that keeps less than this of its length is taken to be
// aliased. It is the tolerance of R's lm, and leaves room for a condition of 1e8.
static const double iterated_rank_tolerance = 1e-7;

// PANEL_WIDTH combinations, side by side.
typedef struct {
    PanelEntry *v;            // for each place
    ExactPanelEntry *product; // H v, for each place from system->first on
    PanelEntry squares;       // v'H v, before the categories after the first were solved for
    size_t number;            // of the first lane's column
    Error error;
    bool failed;
} Panel;

static void panel_clear(Panel *panel, const LevelSystem *system)
{
    RESIZE(panel->v, system->count);
    RESIZE(panel->product, system->count - system->first);
    memset(panel->v, 0, system->count * sizeof *panel->v);
}

static void panel_free(Panel *panel)
{
    free(panel->v);
    free(panel->product);
}

static DoubleDouble lane_of(const ExactPanelEntry *entry, size_t lane)
{
    return (DoubleDouble){entry->hi[lane], entry->lo[lane]};
}

// Sets the entry of v that makes H v = 0 at a place of the first category.
static void eliminate_level(Panel *panel, const LevelSystem *system, size_t place)
{
    const PanelEntry *rest = panel->v + system->first;
    SparseRow crossings = sparse_row(&system->crossings, place);
    SparseRow dense = level_system_dense_row(system, place);
    ExactPanelEntry sum = {0}, own = {0};
    kernels->gather_exact(&crossings, rest, &sum);
    kernels->gather_exact(&dense, rest, &sum);

    DoubleDouble factor = dd_divide(dd(-1), system->diagonal[place]);
    kernels->scatter_exact(&(SparseRow){&(uint32_t){0}, &factor, 1}, &sum, &own);
    kernels->scatter_exact(&crossings, &own, panel->product);
    kernels->scatter_exact(&dense, &own, panel->product);
    memcpy(panel->v[place].lane, own.hi, sizeof own.hi);
}

// Adds what a later place's row and column give to H v.
static void add_place(Panel *panel, const LevelSystem *system, size_t place)
{
    const PanelEntry *rest = panel->v + system->first;
    uint32_t at = (uint32_t)(place - system->first);
    const SparseRow rows[] = {sparse_row(&system->crossings, place),
                              level_system_dense_row(system, place)};
    ExactPanelEntry own = {0};
    memcpy(own.hi, rest[at].lane, sizeof own.hi);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        kernels->gather_exact(&rows[i], rest, &panel->product[at]);
        kernels->scatter_exact(&rows[i], &own, panel->product);
    }
    kernels->scatter_exact(&(SparseRow){&at, &system->diagonal[place], 1}, &own, panel->product);
}

static void find_product(Panel *panel, const LevelSystem *system)
{
    memset(panel->product, 0, (system->count - system->first) * sizeof *panel->product);
    for (size_t place = 0; place < system->first; place++)
        if (place_has_rows(system, place))
            eliminate_level(panel, system, place);
    for (size_t place = system->first; place < system->count; place++)
        add_place(panel, system, place);
}

// Sets panel->squares, and returns the squares of residuals that are no more than rounding.
static PanelEntry measure_panel(Panel *panel, const LevelSystem *system)
{
    PanelEntry whole = {0}, negligible;
    panel->squares = (PanelEntry){0};
    for (size_t place = system->first; place < system->count; place++) {
        for (size_t lane = 0; lane < PANEL_WIDTH; lane++) {
            double v = panel->v[place].lane[lane];
            whole.lane[lane] += v * v * system->diagonal[place].hi;
            panel->squares.lane[lane] += v * panel->product[place - system->first].hi[lane];
        }
    }
    // Summed in doubles, a level of ten million rows may be wrong by some 1e-13.
    double rounding = system->is_in_doubles ? 1e-11 : RANK_TOLERANCE;
    // A gradient is given no square, so what the first category explains of it is below 0.
    for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
        negligible.lane[lane] =
            rounding * rounding * fmax(whole.lane[lane], -panel->squares.lane[lane]);
    return negligible;
}

static bool solve_panel(Panel *panel, const LevelSystem *system, const double *scale,
                        double tolerance, Error *error)
{
    find_product(panel, system);
    if (system->categories <= 1)
        return true;
    size_t unknowns = system->absorbed - system->first;
    ConjugateJob job = {.system = system,
                        .scale = scale,
                        .tolerance = tolerance,
                        .negligible = measure_panel(panel, system),
                        .residual = NEW(PanelEntry, unknowns),
                        .x = panel->v + system->first};
    for (size_t i = 0; i < unknowns; i++)
        for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
            job.residual[i].lane[lane] = -panel->product[i].hi[lane];
    bool ok = conjugate_solve(&job, error);
    free(job.residual);
    if (ok)
        find_product(panel, system);
    return ok;
}

typedef struct {
    Reduction *reduction;
    const LevelSystem *system;
    double *scale;
    double tolerance;
    size_t next; // column to be taken
} Reducer;

static bool take_columns(void *context, void *state)
{
    Reducer *reducer = context;
    Panel *panel = state;
    panel->number = reducer->next;
    reducer->next += PANEL_WIDTH;
    return panel->number < reducer->reduction->count;
}

static size_t lanes_used(const Reduction *reduction, const Panel *panel)
{
    return smaller(PANEL_WIDTH, reduction->count - panel->number);
}

static void reduce_columns(void *context, void *state)
{
    const Reducer *reducer = context;
    const LevelSystem *system = reducer->system;
    Panel *panel = state;
    panel_clear(panel, system);
    for (size_t lane = 0; lane < lanes_used(reducer->reduction, panel); lane++)
        panel->v[system->place[reducer->reduction->columns[panel->number + lane]]].lane[lane] = 1;
    panel->failed = !solve_panel(panel, system, reducer->scale, reducer->tolerance, &panel->error);
}

// A lane's products with itself and the columns before it.
static void keep_products(Reduction *reduction, const LevelSystem *system, const Panel *panel,
                          size_t lane)
{
    size_t number = panel->number + lane;
    double *unsolved = NEW(double, number + 1); // from where H v is not quite 0
    for (size_t place = system->first; place < system->absorbed; place++) {
        const double *shift = reduction->shift + place * reduction->count;
        double product = panel->product[place - system->first].hi[lane];
        for (size_t other = 0; other <= number; other++)
            unsolved[other] += shift[other] * product;
    }
    for (size_t other = 0; other <= number; other++) {
        size_t at = system->place[reduction->columns[other]] - system->first;
        *triangle_at(&reduction->products, number, other) =
            dd_add(lane_of(&panel->product[at], lane), dd(unsolved[other]));
    }
    free(unsolved);
}

static double norm_for_rank(const Reduction *reduction, const LevelSystem *system,
                            const Panel *panel, size_t lane)
{
    // Twice the column's own, since the levels that would explain it are as large.
    size_t place = system->place[reduction->columns[panel->number + lane]];
    double norm = 2 * sqrt(system->diagonal[place].hi);
    double iterated = sqrt(fmax(panel->squares.lane[lane], 0));
    return norm + iterated * iterated_rank_tolerance / RANK_TOLERANCE;
}

static bool keep_columns(void *context, void *state, Error *error)
{
    const Reducer *reducer = context;
    const LevelSystem *system = reducer->system;
    Reduction *reduction = reducer->reduction;
    const Panel *panel = state;
    if (panel->failed) {
        *error = panel->error;
        return false;
    }
    size_t lanes = lanes_used(reduction, panel);
    for (size_t place = 0; place < system->absorbed; place++)
        for (size_t lane = 0; lane < lanes; lane++)
            reduction->shift[place * reduction->count + panel->number + lane] =
                panel->v[place].lane[lane];
    for (size_t lane = 0; lane < lanes; lane++) {
        keep_products(reduction, system, panel, lane);
        reduction->norms[panel->number + lane] = norm_for_rank(reduction, system, panel, lane);
    }
    return true;
}

bool reduction_make(Reduction *reduction, const LevelSystem *system, const size_t *columns,
                    size_t count, double tolerance, Error *error)
{
    reduction_free(reduction);
    *reduction = (Reduction){.count = count,
                             .columns = COPY_OF(columns, count),
                             .shift = NEW(double, (system->absorbed * count)),
                             .norms = NEW(double, count)};
    triangle_grow(&reduction->products, count);

    Reducer reducer = {reduction, system, NULL, tolerance};
    if (system->categories > 1)
        reducer.scale = conjugate_scales(system);
    size_t panel_count = round_up(larger(count, 1), PANEL_WIDTH) / PANEL_WIDTH;
    size_t threads = smaller(parallel_threads(), panel_count);
    Panel *panels = NEW(Panel, threads);
    Loop loop = {&reducer,     panels,         sizeof *panels, threads,
                 take_columns, reduce_columns, keep_columns};
    bool ok = parallel_run(&loop, error);
    for (size_t i = 0; i < threads; i++)
        panel_free(&panels[i]);
    free(panels);
    free(reducer.scale);
    return ok;
}

void reduction_free(Reduction *reduction)
{
    free(reduction->columns);
    free(reduction->shift);
    free(reduction->norms);
    triangle_free(&reduction->products);
    *reduction = (Reduction){0};
}

void reduction_expand(const Reduction *reduction, const LevelSystem *system, const double *shares,
                      double *out)
{
    for (size_t k = 0; k < reduction->count; k++)
        out[reduction->columns[k]] += shares[k];
    for (size_t place = 0; place < system->absorbed; place++) {
        const double *shift = reduction->shift + place * reduction->count;
        double sum = 0;
        for (size_t k = 0; k < reduction->count; k++)
            sum += shift[k] * shares[k];
        out[system->column[place]] += sum;
    }
}

bool reduce_to_null_vectors(const LevelSystem *system, PanelEntry *values, Error *error)
{
    Panel panel = {0};
    panel_clear(&panel, system);
    memcpy(panel.v + system->first, values + system->first,
           (system->absorbed - system->first) * sizeof *values);
    double *scale = conjugate_scales(system);
    bool ok = solve_panel(&panel, system, scale, FINE_TOLERANCE, error);
    memcpy(values, panel.v, system->absorbed * sizeof *values);
    free(scale);
    panel_free(&panel);
    return ok;
}
