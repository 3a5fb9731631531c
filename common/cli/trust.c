#include "cli/trust.h"

static GuardSet trusted_guards;

void trust_set(GuardSet trusted)
{
    trusted_guards = trusted;
}

bool is_trusted(Guard guard)
{
    return (trusted_guards & 1U << guard) != 0;
}
