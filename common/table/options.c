#include "table/options.h"

#include <ctype.h>

#define AT(field) offsetof(TableOptions, field)
const Option table_options[] = {
    {"delimiter", 'd', OPTION_TEXT, AT(separator), "CHAR",
     "the separator: a character, tab or blank"},
    {"decimal", 0, OPTION_CHOICE, AT(decimal), "point|comma", "the decimal mark"},
    {"na", 0, OPTION_REPEATED, AT(missing_marks), "[COL=]LIST",
     "more marks of a missing value, or none"},
    {"skip", 0, OPTION_COUNT, AT(skip), "N", "the table starts after N lines", 0, 1e15},
    {"header", 0, OPTION_FLAG, AT(header), NULL, "the first row names the columns"},
    {"no-header", 0, OPTION_FLAG, AT(no_header), NULL, "the first row is data"},
    {"names", 0, OPTION_TEXT, AT(names), "A,B,...", "name the columns of a table without a header"},
    {"bad-rows", 0, OPTION_CHOICE, AT(bad_rows), "fail|skip",
     "what to do with a row that cannot be read"},
    {0},
};

bool table_options_separator(const TableOptions *options, char *separator, Error *error)
{
    const char *given = options->separator ? options->separator : "";
    *separator = given[0];
    if (choice_number("tab|\\t", given))
        *separator = '\t';
    else if (choice_number("blank|space", given))
        *separator = ' ';
    else if (options->separator && (strlen(given) != 1 || isalnum((unsigned char)*given) ||
                                    strchr("\"\r\n.+-", *given) || *given & 0x80))
        return fail_usage(
            error, "-d takes tab, blank or one character that is no part of a number, not \"%s\"",
            SHOWN_STRING(given));
    return !(options->header && options->no_header) ||
           fail_usage(error, "--header and --no-header contradict each other");
}
