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

double secants_direction(const Secants *secants, const Cholesky *metric, double scale,
                         double *direction)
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
    DoubleDouble *pull = NEW(DoubleDouble, 2 * size), *solved = pull + size;
    for (size_t i = 0; i < size; i++)
        pull[i] = dd(direction[i]);
    cholesky_solve(metric, pull, solved);
    for (size_t i = 0; i < size; i++)
        direction[i] = solved[i].hi / scale;
    free(pull);
    for (size_t back = count; back--;) {
        size_t at = (secants->remembered - 1 - back) % MEMORY * size;
        double done = dot(secants->falls + at, direction, size) /
                      dot(secants->moves + at, secants->falls + at, size);
        for (size_t i = 0; i < size; i++)
            direction[i] += (share[back] - done) * secants->moves[at + i];
    }
    return dot(direction, secants->score, size);
}
