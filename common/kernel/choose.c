#include <stdlib.h>
#include <string.h>

#include "kernel/kernel.h"

const Kernels *kernels = &kernels_portable;

#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)

static bool has_avx2(void)
{
    return HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2") && HAS("pclmul");
}

// VBMI2 also leaves out the first processors with AVX-512, which slow down to run it.
static bool has_avx512(void)
{
    return HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") &&
           HAS("avx512vbmi2");
}

static bool is_the_limit(const Kernels *set)
{
    const char *limit = getenv("RG_KERNELS");
    return limit && strcmp(limit, set->name) == 0;
}

__attribute__((constructor)) static void choose_kernels(void)
{
    __builtin_cpu_init();
    if (is_the_limit(&kernels_portable) || !has_avx2())
        return;
    kernels = &kernels_avx2;
    if (is_the_limit(&kernels_avx2) || !has_avx512())
        return;
    kernels = &kernels_avx512;
}
#endif
