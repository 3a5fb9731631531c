// One line of a LAS header: MNEMONIC.UNIT DATA : DESCRIPTION.
#pragma once

#include "base/text.h"

// The parts lie within the line.
typedef struct {
    Text mnemonic, unit, data, description;
} HeaderLine;

HeaderLine cut_header_line(Text line);

// For a line of a ~Curve section, where mnemonics have dots and units stray from theirs.
HeaderLine cut_curve_line(Text line);

// The value of a line such as NULL or VERS, which has neither a unit nor a colon in it.
Text line_setting(HeaderLine line);

// What a WELL, UWI or API line calls the well; empty if it only has its label.
Text line_well_name(Text line, double version);

// Whether a curve's description gives it the format of text, {S}.
bool describes_text(Text description);
