#include <stdlib.h>
#include <string.h>

#include "kernel/kernel.h"

const Kernels *kernels = &kernels_portable;

#ifdef __x86_64__
__attribute__((constructor)) static void choose_kernels(void)
{
    const char *wanted = getenv("RG_KERNELS");
    __builtin_cpu_init();
    if (!(wanted && strcmp(wanted, "portable") == 0) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))
        kernels = &kernels_avx2;
}
#endif
