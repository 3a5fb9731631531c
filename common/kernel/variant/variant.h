// The files in this folder are compiled once for each instruction set, which VARIANT names.
#pragma once

#include <string.h>

#include "kernel/kernel.h"

#if defined(__AVX512F__) && defined(__AVX512VBMI2__)
#define HAS_AVX512 1
#else
#define HAS_AVX512 0
#endif

#if HAS_AVX512
#define VARIANT(name) name##_avx512
#define VARIANT_NAME "avx512"
#elif defined(__AVX2__)
#define VARIANT(name) name##_avx2
#define VARIANT_NAME "avx2"
#else
#define VARIANT(name) name##_portable
#define VARIANT_NAME "portable"
#endif

// NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration
#define KERNEL_PROTOTYPE(type, name, parameters) type VARIANT(name) parameters;
KERNEL_LIST(KERNEL_PROTOTYPE)

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
