// Allocation that cannot return NULL: no tool can do its job once memory has run out.
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// NOLINTBEGIN(bugprone-sizeof-expression,bugprone-macro-parentheses): elements may be pointers
#define NEW(type, count) ((type *)memory_zeroed(count, sizeof(type)))
#define RESIZE(array, count) ((array) = memory_resize(array, count, sizeof *(array)))
#define COPY_OF(array, count) memory_copy(array, count, sizeof *(array))

// Grows an array to hold `count` elements. Its contents are kept; new elements are not set.
#define RESERVE(array, capacity, count)                                                            \
    ((array) = memory_reserve(array, &(capacity), count, sizeof *(array)))

// Appends to an array whose capacity is implied: the power of two at or above its count.
#define APPEND(array, count, ...)                                                                  \
    ((array) = memory_extend(array, count, sizeof *(array)), (array)[(count)++] = (__VA_ARGS__))
// NOLINTEND(bugprone-sizeof-expression,bugprone-macro-parentheses)

#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *memory_zeroed(size_t count, size_t size);
NEVER_NULL void *memory_aligned(size_t count, size_t size); // zeroed, at the start of a cache line
NEVER_NULL void *memory_resize(void *array, size_t count, size_t size);
NEVER_NULL void *memory_copy(const void *array, size_t count, size_t size);
NEVER_NULL void *memory_reserve(void *array, size_t *capacity, size_t count, size_t size);
NEVER_NULL void *memory_extend(void *array, size_t count, size_t size);

// Zeroed pages straight from the kernel, huge ones where it has them. Release with munmap.
enum { HUGE_PAGE = 2 << 20 };
NEVER_NULL void *memory_pages(size_t size);

// Reports the failure and exits with status 1.
_Noreturn void memory_exhausted(void);

// What this process may use: the least of the machine's memory, its cgroup's and its own limit.
size_t memory_allowed(void);

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}
