#include "cli/trust.h"

static bool is_trusted;

void trust_set(bool trusted)
{
    is_trusted = trusted;
}

bool input_is_trusted(void)
{
    return is_trusted;
}
