#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/system.h"

void memory_exhausted(void)
{
    fprintf(stderr, "%s: out of memory\n", system_program_name());
    quick_exit(1);
}

static void *checked(void *memory)
{
    if (!memory)
        memory_exhausted();
    return memory;
}

// Large arrays, such as those of a million levels, are mostly read out of order. In small pages
// each such read would wait for the page tables too.
static void *in_huge_pages_if_large(void *memory, size_t size)
{
    if (size >= 4 * (size_t)HUGE_PAGE)
        system_prefer_huge_allocation(memory);
    return memory;
}

void *memory_zeroed(size_t count, size_t size)
{
    return in_huge_pages_if_large(checked(calloc(larger(count, 1), size)), count * size);
}

void *memory_aligned(size_t count, size_t size)
{
    enum { CACHE_LINE = 64 };
    size_t bytes = round_up(larger(count, 1) * size, CACHE_LINE);
    return memset(in_huge_pages_if_large(checked(aligned_alloc(CACHE_LINE, bytes)), bytes), 0,
                  bytes);
}

void *memory_resize(void *array, size_t count, size_t size)
{
    return in_huge_pages_if_large(checked(reallocarray(array, larger(count, 1), size)),
                                  count * size);
}

void *memory_copy(const void *array, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    return count ? memcpy(copy, array, count * size) : copy;
}

void *memory_reserve(void *array, size_t *capacity, size_t count, size_t size)
{
    if (array && count <= *capacity)
        return array;
    *capacity = larger(count, *capacity + *capacity / 2);
    return memory_resize(array, *capacity, size);
}

void *memory_extend(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : memory_resize(array, 2 * count, size);
}

void *memory_pages(size_t size)
{
    // Huge pages must be aligned, so map one too many and return the ends.
    char *start =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        memory_exhausted();
    size_t head = round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start;
    if (head)
        munmap(start, head);
    munmap(start + head + size, HUGE_PAGE - head);
    system_prefer_huge_pages(start + head, size);
    return start + head;
}

size_t memory_allowed(void)
{
    size_t allowed = system_memory();
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        allowed = smaller(allowed, limit.rlim_cur);
    return allowed;
}
