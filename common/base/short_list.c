#include "base/short_list.h"

#include "base/error.h"

enum { LONGEST_LIST = 100 }; // bytes, after which no name is started

void short_list_add(ShortList *list, Text name)
{
    list->count++;
    if (list->text.length >= LONGEST_LIST)
        return;
    buffer_printf(&list->text, "%s%s", list->listed ? ", " : "", SHOWN(name));
    list->listed++;
}

const char *short_list_finish(ShortList *list)
{
    if (list->count > list->listed)
        buffer_printf(&list->text, " and %zu more", list->count - list->listed);
    return buffer_string(&list->text);
}

void short_list_free(ShortList *list)
{
    buffer_free(&list->text);
}
