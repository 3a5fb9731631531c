// The confusion matrix of each group. Only the cells that have rows take memory.
#pragma once

#include "base/names.h"

// In place of a label's code, the margin over all labels.
enum { ANY_LABEL = UINT16_MAX };

typedef struct {
    uint32_t group;
    uint16_t truth, predicted; // the codes of labels
} ConfusionCell;

enum { RECENT_CELLS = 256 };

// Zeroed, it is empty.
typedef struct {
    Names cells;                   // each is the bytes of a ConfusionCell
    double *weights;               // of each cell's rows
    uint32_t recent[RECENT_CELLS]; // the numbers of cells lately used, which spares most hashing
} Confusion;

void confusion_add(Confusion *confusion, ConfusionCell cell, double weight);

// Once, after the last row.
void confusion_add_margins(Confusion *confusion);

double confusion_weight(const Confusion *confusion, ConfusionCell cell);
ConfusionCell confusion_cell_numbered(const Confusion *confusion, size_t number);
void confusion_free(Confusion *confusion);
