#include "csv/options.h"

#include <ctype.h>

static bool can_separate(const char *given)
{
    unsigned char byte = (unsigned char)given[0];
    if (strlen(given) != 1 || !isascii(byte))
        return false;
    return !isalnum(byte) && !strchr("\"\r\n.+-", byte);
}

bool table_options_separator(const TableOptions *options, char *separator, Error *error)
{
    const char *given = options->separator;
    if (!given)
        *separator = 0;
    else if (choice_number("tab|\\t", given))
        *separator = '\t';
    else if (choice_number("blank|space", given))
        *separator = ' ';
    else if (can_separate(given))
        *separator = given[0];
    else
        return fail_usage(
            error, "-d takes tab, blank or one character that is no part of a number, not \"%s\"",
            SHOWN_STRING(given));
    if (options->header && options->no_header)
        return fail_usage(error, "--header and --no-header contradict each other");
    return true;
}
