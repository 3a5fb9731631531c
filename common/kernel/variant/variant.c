#include "kernel/variant/variant.h"

#define KERNEL_ENTRY(type, name, parameters) .name = VARIANT(name),

const Kernels VARIANT(kernels) = {.name = VARIANT_NAME, KERNEL_LIST(KERNEL_ENTRY)};
