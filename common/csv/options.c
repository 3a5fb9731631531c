#include "csv/options.h"

#include <ctype.h>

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
