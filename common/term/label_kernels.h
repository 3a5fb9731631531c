// The functions that give labels. Each is a LabelKernel: see functions.h.
#pragma once

#include "term/functions.h"

#define OTHER_LABEL "(other)"
#define MISSING_LABEL "(missing)"

LabelKernel label_coalesce, label_cut, label_if, label_lump;

// The label that cut() gives to what is above `low`, up to `high`. Either may be infinite.
void put_bin_label(Buffer *label, double low, double high);

// As label_lump; but a new spelling of a listed label stays as it is, to be found unseen.
LabelKernel label_lump_strangers;

// The level of a product of categories: their labels with colons between, as in "male:3".
LabelKernel label_product;

// Adds a category's label to the end of such a level, or takes one off its front.
void put_product_label(Buffer *level, Text label);
void cut_product_label(Text *level, Buffer *label);
