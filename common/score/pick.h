// The goal of --pick: the best of a rate, a floor under one, or the least cost.
#pragma once

#include "score/condition.h"
#include "score/rates.h"

typedef struct {
    Condition goal;
    Rate rate;  // that the goal names, unless there is a cost
    Term *cost; // arithmetic on tp, fp, fn and tn; or NULL
} Pick;

// Free it even if this fails.
bool pick_parse(Pick *pick, const char *text, Error *error);
void pick_free(Pick *pick);

// The rate or the cost at a threshold that has these outcomes.
double pick_measure(const Pick *pick, const Outcomes *outcomes);

// Whether a threshold with this measure replaces the best of the higher ones, which is NaN if none
// of them would do.
bool pick_prefers(const Pick *pick, double measure, double best);
