#include "rows.h"

#include "base/memory.h"
#include "table/write.h"

// Plain numbers keep their bytes, so neighbouring ones are copied in one piece.
typedef struct {
    const OutColumn *column;
    size_t count;
    bool copied;
    size_t first_field, last_field;
} Stretch;

static bool is_plain_number(const OutColumn *column)
{
    return column->kind == OUT_VALUES && column->operand.column != NOT_FOUND &&
           column->operand.step != NOT_FOUND;
}

static size_t find_stretches(const Plan *plan, const Block *block, Stretch *stretches)
{
    size_t count = 0;
    for (const OutColumn *column = plan->columns; column < plan->columns + plan->count; column++) {
        bool copied = is_plain_number(column);
        size_t field = copied ? block->file->field_of[column->operand.column] : 0;
        Stretch *last = count ? &stretches[count - 1] : NULL;
        if (copied && block->verbatim && last && last->copied && last->last_field + 1 == field) {
            last->count++;
            last->last_field++;
        } else {
            stretches[count++] = (Stretch){column, 1, copied, field, field};
        }
    }
    return count;
}

// How many times over a row's text may be written, at most.
static size_t most_uses(const Plan *plan)
{
    size_t *uses = NEW(size_t, plan->program.table->width), most = 1;
    for (const OutColumn *column = plan->columns; column < plan->columns + plan->count; column++)
        if (column->kind != OUT_BIAS && column->operand.column != NOT_FOUND)
            most = larger(most, ++uses[column->operand.column]);
    free(uses);
    return most;
}

static char *put_values(char *out, const Frame *frame, const Block *block, size_t row,
                        const Stretch *stretch)
{
    for (const OutColumn *column = stretch->column; column < stretch->column + stretch->count;
         column++) {
        out = frame_put_value(out, frame, block, column->operand, row);
        *out++ = ',';
    }
    return out;
}

void put_design_rows(Buffer *text, const Plan *plan, const Frame *frame, const Block *block,
                     OneHotBlock *one_hot)
{
    Stretch *stretches = NEW(Stretch, plan->count);
    const Stretch *end = stretches + find_stretches(plan, block, stretches);
    const size_t uses = most_uses(plan), spare = plan->count * NUMBER_ROOM;
    // Held here, since any write of text might otherwise have changed them.
    const char *bytes = block->text + 1;
    const int32_t *before = block->before, *after = block->after;
    const size_t stride = block->stride, rows = block->rows;
    const bool commas = block->file->dialect.point == ',';
    for (size_t row = 0; row < rows; row++, before += stride, after += stride) {
        const uint8_t flags = block->flags[row];
        if (flags & ROW_DROPPED)
            continue;
        char *out = buffer_reserve(text, uses * row_room(block, row) + spare);
        for (const Stretch *stretch = stretches; stretch < end; stretch++) {
            if (stretch->copied && !flags) {
                int32_t from = before[stretch->first_field];
                Text fields = {bytes + from, (size_t)(after[stretch->last_field] - from - 1)};
                out = commas ? put_with_point(out, fields) : put_bytes(out, fields);
                *out++ = ',';
            } else if (stretch->column->kind == OUT_BIAS) {
                out = mempcpy(out, "1,", 2);
            } else {
                uint32_t start = (uint32_t)(out - text->bytes);
                out = put_values(out, frame, block, row, stretch);
                if (one_hot && is_expanded(stretch->column))
                    one_hot->holes[one_hot->hole_count++] =
                        (Hole){start, (uint32_t)(out - text->bytes)};
            }
        }
        out[-1] = '\n';
        buffer_commit(text, out);
    }
    free(stretches);
}
