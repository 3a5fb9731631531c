// The guess at what separates a file's fields.
#pragma once

#include "csv/missing.h"

// The separator that gives the most records one width; among equals, the most numbers.
char sniff_separator(Text text, const MissingMarks *marks);
