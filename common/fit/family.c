#include "fit/family.h"

#include "base/memory.h"

static const Family *const families[] = {&linear_family, &logistic_family};

const Family *family_named(Text name)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (text_is(name, families[i]->name))
            return families[i];
    return NULL;
}
