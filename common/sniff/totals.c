#include "sniff/totals.h"

#include "base/memory.h"

typedef struct {
    bool suspect;  // the last row so far is labelled as a total
    Error refusal; // for if it proves the last of its file
} LastRow;

static Text first_filled_field(const Block *block, size_t row)
{
    for (size_t field = 0; field < block->file->dialect.width; field++) {
        Text text = block_field_at(block, row * block->stride + field);
        if (text.length)
            return text;
    }
    return text_of("");
}

static bool is_total_label(Text label)
{
    static const char *const labels[] = {"total", "totals", "grand total", "total:"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_equal_ignoring_case(label, text_of(labels[i])))
            return true;
    return false;
}

static bool see_block(void *state, const Block *block, Error *error)
{
    (void)error;
    LastRow *last = state;
    size_t row = block->rows - 1;
    Text label = first_filled_field(block, row);
    last->suspect = block_keeps(block, row) && is_total_label(label);
    if (last->suspect)
        error_set(&last->refusal, STATUS_FAILED,
                  "%s:%zu: the last row is labelled \"%s\", so it is probably a sum of the others\n"
                  "Remove it (head -n -1), or say --trust=total if it is data.",
                  block->file->dialect.name, block_line_at(block, block_row_offset(block, row)),
                  SHOWN(label));
    return true;
}

static bool end_file(void *state, Error *error)
{
    const LastRow *last = state;
    if (!last->suspect)
        return true;
    *error = last->refusal;
    return false;
}

const RowWatch totals_watch = {GUARD_TOTAL, sizeof(LastRow), see_block, end_file};
