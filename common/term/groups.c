#include "term/groups.h"

#include "base/memory.h"

static Text normalised(GroupStarts *starts, const Block *block, Operand group, Text label)
{
    return label_or_code_normalised(label, holds_codes(block, group), block->file->dialect.point,
                                    &starts->scratch);
}

static void keep(Buffer *kept, Text label)
{
    kept->length = 0;
    buffer_put(kept, label);
}

void group_starts_find(GroupStarts *starts, const Frame *frame, const Block *block, Operand group)
{
    starts->count = 0;
    if (!block->rows)
        return;
    NumberString rooms[2];
    Text above = frame_label(frame, block, group, 0, &rooms[0]);
    keep(&starts->first_label, normalised(starts, block, group, above));
    keep(&starts->last_label, buffer_text(&starts->first_label));
    for (uint32_t row = 1; row < block->rows; row++) {
        Text label = frame_label(frame, block, group, row, &rooms[row % 2]);
        bool is_written_alike = text_equal(label, above);
        above = label;
        if (is_written_alike)
            continue;
        Text canonical = normalised(starts, block, group, label);
        if (text_equal(canonical, buffer_text(&starts->last_label)))
            continue;
        keep(&starts->last_label, canonical);
        RESERVE(starts->rows, starts->capacity, starts->count + 1);
        starts->rows[starts->count++] = row;
    }
}

void group_starts_free(GroupStarts *starts)
{
    free(starts->rows);
    buffer_free(&starts->first_label);
    buffer_free(&starts->last_label);
    buffer_free(&starts->scratch);
}

bool group_starts_follow(const GroupStarts *starts, Buffer *last_label)
{
    bool is_other = !text_equal(buffer_text(&starts->first_label), buffer_text(last_label));
    keep(last_label, buffer_text(&starts->last_label));
    return is_other;
}
