#include "base/memory.h"
#include "rounds.h"

void put_pass(Buffer *out, const Pass *pass, const size_t *order, bool with_hessian)
{
    const StepEffect *effect = &pass->effect;
    // A loss that is not finite only has to turn the step down.
    buffer_puts(out, "# loss:");
    put_wide(out, isfinite(pass->loss.hi) ? pass->loss : wide(1e300));
    buffer_puts(out, "\n# effect:");
    const double measures[] = {effect->least_gain,  effect->most_gain,     effect->change,
                               effect->overshoot,   (double)effect->right, (double)pass->contests,
                               (double)pass->losers};
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        put_number(out, measures[i]);
    buffer_puts(out, "\n# gradient:");
    for (size_t i = 0; i < pass->equations * pass->width; i++)
        put_wide(out, pass->gradient[i - i % pass->width + order[i % pass->width]]);
    buffer_put_char(out, '\n');
    for (size_t pair = 0; with_hessian && pair < triangle_start(pass->equations); pair++) {
        char *key = string_printf("hessian_%zu", pair);
        put_triangle(out, key, &pass->pairs[pair], order, pass->width);
        free(key);
    }
}

static bool read_vectors(Pass *part, const Document *partial, const size_t *order, size_t width)
{
    Text loss = document_text(partial, "loss"), rest = document_text(partial, "effect");
    Text gradient = document_text(partial, "gradient");
    StepEffect *effect = &part->effect;
    bool ok =
        take_wide(&loss, &part->loss) && take_number(&rest, &effect->least_gain) &&
        take_number(&rest, &effect->most_gain) && take_number(&rest, &effect->change) &&
        take_number(&rest, &effect->overshoot) && take_index(&rest, SIZE_MAX, &effect->right) &&
        take_index(&rest, SIZE_MAX, &part->contests) && take_index(&rest, SIZE_MAX, &part->losers);
    for (size_t i = 0; ok && i < part->equations * width; i++)
        ok = take_wide(&gradient, &part->gradient[i / width * part->width + order[i % width]]);
    return ok && !gradient.length;
}

bool add_pass(Pass *total, const Document *partial, const size_t *order, size_t width,
              bool with_hessian, Error *error)
{
    Pass part = {0};
    pass_clear(&part, total->equations, total->width, 0);
    bool ok = read_vectors(&part, partial, order, width) ||
              fail_as_damaged(partial, NULL, "its loss or gradient is wrong", error);
    pass_add(total, &part);
    pass_free(&part);
    for (size_t pair = 0; ok && with_hessian && pair < triangle_start(total->equations); pair++) {
        char *key = string_printf("hessian_%zu", pair);
        ok = add_triangle(&total->pairs[pair], partial, key, order, width, error);
        free(key);
    }
    return ok;
}
