#include "term/step_watch.h"

#include "sniff/depths.h"

static void judge(StepWatch *watch, Block *block, size_t row)
{
    DepthStep step = depth_step_of(watch->depths, block->file->dialect.depth.in_metres);
    if (!watch->minds_direction)
        step.size = fabs(step.size);
    Error error;
    if (!depth_step_check(step, watch->expected, watch->whose, &error))
        block_refuse(block, row, "%s", error.message);
    else if (watch->other.size == 0 && depth_steps_differ(step, watch->expected))
        watch->other = step;
}

void step_watch_add(StepWatch *watch, Block *block, size_t first, size_t end)
{
    if (watch->expected.size == 0)
        return;
    if (watch->file != block->file)
        step_watch_start_group(watch);
    watch->file = block->file;
    for (size_t row = first; row < end && watch->count < STEP_DEPTHS; row++) {
        watch->depths[watch->count++] = block_depth(block, row);
        if (watch->count == STEP_DEPTHS)
            judge(watch, block, row);
    }
}

void step_watch_start_group(StepWatch *watch)
{
    watch->count = 0;
}

void step_watch_note(const StepWatch *watch, const Context *context)
{
    if (watch->other.size == 0)
        return;
    char *other = depth_step_spelling(watch->other),
         *expected = depth_step_spelling(watch->expected);
    context_note(context, "windows count rows, and some of these are %s apart, against %s in %s",
                 other, expected, watch->whose);
    free(other);
    free(expected);
}
