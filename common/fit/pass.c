#include "fit/pass.h"

#include "base/memory.h"

void pass_clear(Pass *pass, size_t equations, size_t width, size_t matrix_width)
{
    if (pass->equations != equations || pass->width != width) {
        pass_free(pass);
        pass->gradient = NEW(DoubleDouble, equations * width);
        pass->pairs = NEW(Triangle, pair_count(equations));
        pass->equations = equations;
        pass->width = width;
    }
    memset(pass->gradient, 0, equations * width * sizeof *pass->gradient);
    for (size_t pair = 0; pair < pair_count(equations); pair++)
        triangle_clear(&pass->pairs[pair], matrix_width);
    pass->loss = dd(0);
    pass->curvature = 0;
    level_sums_clear(&pass->levels);
    pass->step = (StepEvidence){0};
    pass->decisive_rows = 0;
}

void pass_add(Pass *total, const Pass *part)
{
    dd_accumulate(&total->loss, part->loss);
    total->curvature += part->curvature;
    for (size_t e = 0; e < part->equations; e++)
        kernels->dd_add_all(part->gradient + e * part->width, total->gradient + e * total->width,
                            part->width);
    if (part->levels.columns)
        level_sums_add(&total->levels, &part->levels);
    for (size_t pair = 0; pair < pair_count(part->equations); pair++)
        triangle_add(&total->pairs[pair], &part->pairs[pair]);
    StepEffect *effect = &total->step.effect;
    effect->least_gain = fmin(effect->least_gain, part->step.effect.least_gain);
    effect->most_gain = fmax(effect->most_gain, part->step.effect.most_gain);
    effect->change = fmax(effect->change, part->step.effect.change);
    effect->overshoot = fmax(effect->overshoot, part->step.effect.overshoot);
    effect->right += part->step.effect.right;
    total->step.margins += part->step.margins;
    total->step.losing_margins += part->step.losing_margins;
    total->decisive_rows += part->decisive_rows;
}

void pass_free(Pass *pass)
{
    for (size_t pair = 0; pair < pair_count(pass->equations); pair++)
        triangle_free(&pass->pairs[pair]);
    triangle_free(&pass->whole);
    level_sums_free(&pass->levels);
    free(pass->pairs);
    free(pass->gradient);
    *pass = (Pass){0};
}

void pass_balance(Pass *pass)
{
    // The first gradient is minus the sum of the others.
    memset(pass->gradient, 0, pass->width * sizeof *pass->gradient);
    for (size_t e = 1; e < pass->equations; e++)
        kernels->dd_axpy(dd(-1), pass->gradient + e * pass->width, pass->gradient, pass->width);

    // Each diagonal block is minus the sum of the others in its row.
    size_t cells = triangle_start(pass->pairs->size);
    for (size_t e = 0; e < pass->equations; e++) {
        Triangle *own = &pass->pairs[pair_number(e, e)];
        triangle_clear(own, own->size);
        for (size_t f = 0; f < pass->equations; f++) {
            const Triangle *other = &pass->pairs[pair_number(larger(e, f), smaller(e, f))];
            if (f != e)
                kernels->dd_axpy(dd(-1), other->cells, own->cells, cells);
        }
    }
}

Triangle *pass_matrix(Pass *pass)
{
    if (pass->equations == 1)
        return pass->pairs;
    size_t width = pass->width, size = pass->equations * width;
    triangle_grow(&pass->whole, size);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++) {
            const Triangle *block = &pass->pairs[pair_number(i / width, j / width)];
            *triangle_at(&pass->whole, i, j) = *triangle_at(block, i % width, j % width);
        }
    }
    return &pass->whole;
}

void pass_multiply(Pass *pass, const DoubleDouble *x, DoubleDouble *out)
{
    memset(out, 0, pass->equations * pass->width * sizeof *out);
    triangle_multiply(pass_matrix(pass), x, out);
    level_sums_multiply(&pass->levels, x, out);
}
