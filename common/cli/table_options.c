#include "cli/table_options.h"

#include "number/date.h"

#define AT(field) offsetof(TableOptions, field)
const Option table_options[] = {
    {"where", 0, OPTION_REPEATED, AT(where), "TERM", "keep only the rows where TERM is true"},
    {"delimiter", 'd', OPTION_TEXT, AT(separator), "CHAR",
     "the separator: a character, tab or blank"},
    {"decimal", 0, OPTION_CHOICE, AT(decimal), "point|comma", "the decimal mark"},
    {"na", 0, OPTION_REPEATED, AT(missing_marks), "[COL=]LIST",
     "more marks of a missing value, or none"},
    {"dates", 0, OPTION_CHOICE, AT(dates), DATE_ORDERS, "the order of day and month in 01/02/2024"},
    {"censored", 0, OPTION_CHOICE, AT(censored), CENSORED_CHOICES, "what to take for <0.01"},
    {"skip", 0, OPTION_COUNT, AT(skip), "N", "the table starts after N lines", 0, 1e15},
    {"header", 0, OPTION_FLAG, AT(header), NULL, "the first row names the columns"},
    {"no-header", 0, OPTION_FLAG, AT(no_header), NULL, "the first row is data"},
    {"names", 0, OPTION_TEXT, AT(names), "A,B,...", "name the columns of a table without a header"},
    {"bad-rows", 0, OPTION_CHOICE, AT(bad_rows), "fail|skip",
     "what to do with a row that cannot be read"},
    {0},
};
