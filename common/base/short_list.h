// Names for a message, which stay within a line or two however many there are.
#pragma once

#include "base/text.h"

// Zeroed, it is empty.
typedef struct {
    Buffer text;
    size_t count, listed;
} ShortList;

void short_list_add(ShortList *list, Text name);

// Such as "GR, DT and 12 more". Call it once, after the last name.
const char *short_list_finish(ShortList *list);
void short_list_free(ShortList *list);
