#include "term/groups.h"

#include "base/memory.h"

static Text label_of_run(const GroupStarts *starts, size_t run)
{
    Text labels = {buffer_text(&starts->labels).bytes, starts->label_ends[run]};
    return text_after(labels, run ? starts->label_ends[run - 1] : 0);
}

void group_starts_find(GroupStarts *starts, const Frame *frame, const Block *block, Operand group)
{
    starts->count = starts->labels.length = 0;
    if (block->rows > starts->capacity) {
        RESERVE(starts->rows, starts->capacity, block->rows);
        RESIZE(starts->label_ends, starts->capacity);
    }
    NumberString rooms[2];
    Text above = {0};
    for (uint32_t row = 0; row < block->rows; row++) {
        Text label = frame_label(frame, block, group, row, &rooms[row % 2]);
        bool is_written_alike = row && text_equal(label, above);
        above = label;
        if (is_written_alike)
            continue;
        Text canonical = label_or_code_normalised(label, holds_codes(block, group),
                                                  block->file->dialect.point, &starts->scratch);
        if (row && text_equal(canonical, label_of_run(starts, starts->count)))
            continue;
        if (row)
            starts->rows[starts->count++] = row;
        buffer_put(&starts->labels, canonical);
        starts->label_ends[starts->count] = starts->labels.length;
    }
}

void group_starts_free(GroupStarts *starts)
{
    free(starts->rows);
    free(starts->label_ends);
    buffer_free(&starts->labels);
    buffer_free(&starts->scratch);
}

bool groups_enter(Groups *groups, const GroupStarts *starts, size_t run, Block *block,
                  const char *needs_together)
{
    Text label = label_of_run(starts, run);
    size_t known = groups->labels.count, last = groups->current;
    groups->current = names_add(&groups->labels, label);
    bool comes_back = groups->current != last && groups->current < known && label.length;
    if (comes_back && needs_together)
        block_refuse(block, run ? starts->rows[run - 1] : 0,
                     "the group \"%s\" comes back here, but %s needs each group's rows together\n"
                     "First sort the rows by group, keeping their order, as with (sed -u 1q; sort "
                     "-s -t, -k1,1). To take each run for a group, say --trust=window.",
                     SHOWN(label), needs_together);
    return groups->current != last;
}
