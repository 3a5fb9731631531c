#include "resample/wide_folds.h"

#include "base/memory.h"
#include "resample/scoring.h"

static bool gather_chunk(void *context, void *state, Error *error)
{
    WideFolds *wide = context;
    Visit *visit = state;
    DealtRows dealt = folds_deal(wide->folds, visit);
    if (visit->failed) {
        *error = visit->error;
        return false;
    }
    rows_copy_into(wide->layout, &dealt.rows, &wide->chunk.rows, wide->filled);
    memcpy(wide->fold_of + wide->filled, dealt.fold, dealt.rows.count * sizeof *dealt.fold);
    wide->filled += dealt.rows.count;
    return true;
}

bool wide_folds_make(WideFolds *wide, const Folds *folds, const Dataset *dataset, size_t rows,
                     Error *error)
{
    *wide = (WideFolds){dataset->layout, .fold_of = NEW(uint32_t, rows), .folds = folds};
    one_chunk_make(&wide->chunk, wide->layout, rows);
    Visitor visitor = {wide, sizeof(Visit), .merge = gather_chunk};
    bool ok = dataset_visit(dataset, 1, &visitor, error);
    visitor_free(&visitor);

    const Rows *all = &wide->chunk.rows;
    wide->weights = NEW(double, ((folds->count + 1) * all->stride));
    for (size_t fold = 0; ok && fold <= folds->count; fold++)
        for (size_t row = 0; row < rows; row++)
            wide->weights[fold * all->stride + row] =
                wide->fold_of[row] == fold ? 0 : all->weight[row];
    return ok;
}

void wide_folds_free(WideFolds *wide)
{
    buffer_free(&wide->chunk.memory);
    free(wide->fold_of);
    free(wide->weights);
}

static void use_weights(const void *weights, Visit *visit)
{
    visit->rows.weight = (double *)weights;
}

Dataset wide_folds_without(const WideFolds *wide, size_t fold)
{
    return (Dataset){wide->layout,
                     &wide->chunk.spool,
                     {use_weights, wide->weights + fold * wide->chunk.rows.stride}};
}

double *wide_folds_held_out(const WideFolds *wide, size_t fold, const Problem *problem)
{
    const Rows *rows = &wide->chunk.rows;
    double *weights = NEW(double, rows->stride);
    scoring_weights(problem, rows, weights);
    for (size_t row = 0; row < rows->count; row++)
        if (wide->fold_of[row] != fold)
            weights[row] = 0;
    return weights;
}
