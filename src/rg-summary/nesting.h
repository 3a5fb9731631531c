// Whether one model is a special case of another, as far as their files tell.
#pragma once

#include "whole_terms.h"

// Each error says how the two differ, and the caller puts their names before it.
bool check_same_rows(const Model *a, const Model *b, Error *error);
bool check_nested(const Model *small, const Model *large, Error *error);

// The coefficients of `large` whose columns `small` lacks. The caller frees the numbers.
CoefficientSet added_coefficients(const Model *small, const Model *large);
