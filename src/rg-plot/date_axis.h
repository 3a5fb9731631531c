// The x axis of a picture that is drawn along a variable, which may be a date.
#pragma once

#include "figure.h"
#include "points.h"

// Names the axis after the variable and, for a date, writes dates at its tics.
void label_x_axis(Figure *figure, const Points *points, size_t variable);
