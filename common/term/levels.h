// Labels: when two are the same, and how they sort.
#pragma once

#include "base/names.h"

// True unless the label is text, or a run of digits too long for a double to tell from others.
bool label_is_number(Text label, double *value);

// 1.0 is 1, and text is in Unicode NFC. The result lies in `scratch`, or is the label itself.
Text label_normalised(Text label, char point, Buffer *scratch);

// The same for a column of codes, where 038 is not 38. Only a decimal comma becomes a point.
Text code_normalised(Text label, char point, Buffer *scratch);

static inline Text label_or_code_normalised(Text label, bool is_code, char point, Buffer *scratch)
{
    return is_code ? code_normalised(label, point, scratch)
                   : label_normalised(label, point, scratch);
}

// 1 for true and 0 for false, in any letter case; else -1.
int label_truth(Text label);

// As names_find and names_add, but true and false are the same levels in any letter case, also
// within the label of a product. A level keeps the spelling that it first had.
size_t levels_find(const Names *levels, Text label);
size_t levels_add(Names *levels, Text label);
void levels_add_all(Names *levels, const Names *more);

// As levels_find, for a model's levels: 1 and 0 also stand for true and false.
size_t levels_find_in_model(const Names *levels, Text label);

// Whether the label has true or false in it, and so may be a level under another spelling.
bool label_has_truth(Text label);

bool labels_differ_only_in_case(Text a, Text b);

// What stands between the limits of a bin in its label, as in ..10, 10..20 and 20..
#define BIN_MARK ".."

// The levels' numbers in sort order: by value if all are numbers or bins, else by letter, whatever
// its case. An empty label is first. The caller frees the list.
size_t *levels_sorted(const Names *levels);

// Finds two levels that differ only in case.
bool levels_differ_in_case(const Names *levels, size_t *first, size_t *second);

// Or in width, in what cannot be seen, or in a last full stop.
bool levels_look_alike(const Names *levels, size_t *first, size_t *second);

// What labels that look alike have in common. It lies in `scratch`.
Text label_looks(Text label, Buffer *scratch);
