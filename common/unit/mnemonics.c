#include "unit/mnemonics.h"

#include <ctype.h>

#include "base/memory.h"

// In each, the commoner names come first.
static const char depth_names[] = "DEPT|DEPTH|MD|TDEP|DEPTH_MD";
static const char *const measurements[] = {
    depth_names,
    "GR|GRC|GR_EDTC|SGR|HSGR|ECGR|GAM|GAMMA|GAMMARAY",
    "RHOB|RHOZ|DEN|ZDEN|DENS|ZDNC|RHOM|BDEN|DENB",
    "DRHO|HDRA|ZCOR|DCOR",
    "NPHI|TNPH|NEU|NPOR|CNC|CNCF|CNL|PHIN|NPHI_LS",
    "DT|DTC|DTCO|AC|DT4P|DT24|DTP|DTCOMP",
    "DTS|DTSM|ACS|DT4S|DTSH",
    "RT|RDEP|ILD|LLD|RILD|RD|RESD|AT90|AF90|RLA5|HDRS",
    "RMED|ILM|RILM|RESM|AT30|AF30|RLA3",
    "RSHA|LLS|SFLU|SFL|RS|RESS|AT10|AF10",
    "RXO|MSFL|RXOZ|RMLL",
    "CALI|CAL|HCAL|CALS|CALX|CALIPER",
    "PEF|PE|PEFZ|PEF8",
    "SP|SSP|SPC",
};

static size_t first_name_of(const char *measurement, const Names *names)
{
    Text rest = text_of(measurement);
    while (rest.length) {
        Text other = text_cut(&rest, '|');
        for (size_t i = 0; i < names->count; i++)
            if (text_equal_ignoring_case(names_text(names, i), other))
                return i;
    }
    return NOT_FOUND;
}

size_t mnemonic_among(const Names *names, Text curve)
{
    for (size_t i = 0; i < COUNT_OF(measurements); i++)
        if (text_is_any_of(curve, measurements[i]))
            return first_name_of(measurements[i], names);
    return NOT_FOUND;
}

bool mnemonic_is_depth(Text curve)
{
    return text_is_any_of(curve, depth_names);
}

// Words end at any other character than a letter, and where a capital follows a small letter.
static bool has_word(Text name, const char *words)
{
    size_t start = 0;
    for (size_t at = 0; at <= name.length; at++) {
        int c = at < name.length ? (unsigned char)name.bytes[at] : 0;
        bool is_hump = isupper(c) && at > start && islower((unsigned char)name.bytes[at - 1]);
        if (isalpha(c) && !is_hump)
            continue;
        if (text_is_any_of((Text){name.bytes + start, at - start}, words))
            return true;
        start = is_hump ? at : at + 1;
    }
    return false;
}

bool name_is_of_depth(Text name)
{
    return has_word(name,
                    "depth|depths|dept|tdep|md|mdkb|mdrt|tvd|tvdss|tvdkb|tvdrt|tvdbml|dmea|dver") ||
           text_is_any_of(name, "top|base|bottom");
}

bool name_is_of_position(Text name)
{
    return name_is_of_depth(name) ||
           has_word(
               name,
               "time|etim|twt|owt|x|y|z|xloc|yloc|zloc|xcoord|ycoord|easting|northing|east|"
               "north|utm|utmx|utmy|lat|latitude|lon|long|longitude|elev|elevation|altitude|kb");
}
