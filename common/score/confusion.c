#include "score/confusion.h"

#include "base/memory.h"

static Text key_of(const ConfusionCell *cell)
{
    return (Text){(const char *)cell, sizeof *cell};
}

ConfusionCell confusion_cell_numbered(const Confusion *confusion, size_t number)
{
    ConfusionCell cell;
    memcpy(&cell, names_text(&confusion->cells, number).bytes, sizeof cell);
    return cell;
}

static bool has_number(const Confusion *confusion, ConfusionCell cell, size_t number)
{
    if (number >= confusion->cells.count)
        return false;
    return memcmp(names_text(&confusion->cells, number).bytes, &cell, sizeof cell) == 0;
}

void confusion_add(Confusion *confusion, ConfusionCell cell, double weight)
{
    // No two cells share a place among 16 classes, or among 8 groups of two classes.
    size_t place = (cell.truth * 16U + cell.predicted + cell.group * 2) % RECENT_CELLS;
    uint32_t *number = &confusion->recent[place];
    if (!has_number(confusion, cell, *number)) {
        size_t known = confusion->cells.count;
        *number = (uint32_t)names_add(&confusion->cells, key_of(&cell));
        if (*number == known)
            APPEND(confusion->weights, known, 0);
    }
    confusion->weights[*number] += weight;
}

void confusion_add_margins(Confusion *confusion)
{
    size_t count = confusion->cells.count;
    for (size_t i = 0; i < count; i++) {
        ConfusionCell cell = confusion_cell_numbered(confusion, i);
        double weight = confusion->weights[i];
        confusion_add(confusion, (ConfusionCell){cell.group, cell.truth, ANY_LABEL}, weight);
        confusion_add(confusion, (ConfusionCell){cell.group, ANY_LABEL, cell.predicted}, weight);
    }
}

double confusion_weight(const Confusion *confusion, ConfusionCell cell)
{
    size_t number = names_find(&confusion->cells, key_of(&cell));
    return number == NOT_FOUND ? 0 : confusion->weights[number];
}

void confusion_free(Confusion *confusion)
{
    names_free(&confusion->cells);
    free(confusion->weights);
}
