// Has gnuplot draw a figure, or writes its script.
#pragma once

#include "cli/output.h"
#include "figure.h"

bool figure_draw(Figure *figure, Output *output, Error *error);
