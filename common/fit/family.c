#include "fit/family.h"

static const Family *const families[] = {&linear_family, &logistic_family, NULL};

const Family *family_named(Text name)
{
    for (size_t i = 0; families[i]; i++)
        if (text_is(name, families[i]->name))
            return families[i];
    return NULL;
}
