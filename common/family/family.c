#include "family/family.h"

static const Family *const families[] = {&linear_family, &logistic_family, &poisson_family, NULL};

const Family *family_named(Text name)
{
    for (size_t i = 0; families[i]; i++)
        if (text_is(name, families[i]->name))
            return families[i];
    return NULL;
}

const Family *family_of_program(Text program)
{
    for (size_t i = 0; families[i]; i++)
        if (text_is(program, families[i]->program))
            return families[i];
    return NULL;
}
