#include "solve/secants.h"

#include <string.h>

#include "base/memory.h"
#include "kernel/dot.h"

enum { MEMORY = 8 };

void secants_init(Secants *secants, size_t size)
{
    double *memory = NEW(double, (1 + 2 * MEMORY) * size);
    *secants = (Secants){size, 0, memory, memory + size, memory + (1 + MEMORY) * size};
}

void secants_free(Secants *secants)
{
    free(secants->score);
}

void secants_update(Secants *secants, const double *step, const DoubleDouble *score, bool telling)
{
    double *move = secants->moves + secants->remembered % MEMORY * secants->size;
    double *fall = secants->falls + secants->remembered % MEMORY * secants->size;
    for (size_t i = 0; i < secants->size; i++) {
        move[i] = step[i];
        fall[i] = secants->score[i] - score[i].hi;
        secants->score[i] = score[i].hi;
    }
    secants->remembered =
        telling && dot(move, fall, secants->size) > 0 ? secants->remembered + 1 : 0;
}

static void apply_inverse(const Metric *metric, double *vector, size_t width)
{
    double *shared = NEW(double, width);
    for (size_t i = 0; metric->has_reference && i < metric->equations * width; i++)
        shared[i % width] += vector[i];
    DoubleDouble *pull = NEW(DoubleDouble, 2 * width), *solved = pull + width;
    for (double *own = vector; own < vector + metric->equations * width; own += width) {
        for (size_t j = 0; j < width; j++)
            pull[j] = dd(own[j] + shared[j]);
        cholesky_solve(metric->factor, pull, solved);
        for (size_t j = 0; j < width; j++)
            own[j] = solved[j].hi / metric->scale;
    }
    free(pull);
    free(shared);
}

double secants_direction(const Secants *secants, const Metric *metric, double *direction)
{
    size_t size = secants->size, count = smaller(secants->remembered, MEMORY);
    double share[MEMORY] = {0};
    memcpy(direction, secants->score, size * sizeof *direction);
    for (size_t back = 0; back < count; back++) {
        size_t at = (secants->remembered - 1 - back) % MEMORY * size;
        share[back] = dot(secants->moves + at, direction, size) /
                      dot(secants->moves + at, secants->falls + at, size);
        for (size_t i = 0; i < size; i++)
            direction[i] -= share[back] * secants->falls[at + i];
    }
    apply_inverse(metric, direction, size / metric->equations);
    for (size_t back = count; back--;) {
        size_t at = (secants->remembered - 1 - back) % MEMORY * size;
        double done = dot(secants->falls + at, direction, size) /
                      dot(secants->moves + at, secants->falls + at, size);
        for (size_t i = 0; i < size; i++)
            direction[i] += (share[back] - done) * secants->moves[at + i];
    }
    return dot(direction, secants->score, size);
}
