// The curves that a ~Curve or ~Log_Definition section defines. No two have one name, in any case.
#pragma once

#include "base/names.h"
#include "line.h"

typedef struct {
    char *mnemonic;
    char *name;        // the mnemonic or its alias, with a suffix if that is taken
    char *unit;        // empty if it states none
    char *description; // with any format
    bool is_text;      // by that format
} Curve;

typedef struct {
    char *title;
    Curve *curves;
    size_t count;
    Names taken;       // the names in upper case, in step with the curves
    size_t start, end; // in the header's text: its title, and just past its last curve
} CurveSet;

void curves_add(CurveSet *set, HeaderLine line);
size_t curves_find(const CurveSet *set, Text name); // or NOT_FOUND
void curves_free(CurveSet *set);

// Another curve that has the name gets a suffix.
void curves_rename(CurveSet *set, size_t curve, Text name);

size_t names_add_upper(Names *names, Text name);
