#include <stdint.h>
#include <unistd.h>

#include "base/text.h"

void system_start(void)
{
}

const char *system_program_name(void)
{
    return "rg-tools";
}

size_t system_processors(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

// POSIX cannot tell, so this supposes a modest machine. It only sets the default of --memory.
size_t system_memory(void)
{
    return (size_t)4 << 30;
}

void system_prefer_huge_pages(void *pages, size_t size)
{
    (void)pages, (void)size;
}

void system_prefer_huge_allocation(void *allocated)
{
    (void)allocated;
}

void system_widen_pipe(int descriptor, int size)
{
    (void)descriptor, (void)size;
}

void system_name_process(const char *name)
{
    (void)name;
}

// Shells give out numbers below this.
void system_close_from(int descriptor)
{
    enum { USUAL_LIMIT = 256 };
    while (descriptor < USUAL_LIMIT)
        close(descriptor++);
}

void system_visit_children(pid_t process, void (*visit)(pid_t child))
{
    (void)process, (void)visit;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc declares them too
void *mempcpy(void *out, const void *in, size_t size)
{
    return (char *)memcpy(out, in, size) + size;
}

void *memrchr(const void *bytes, int wanted, size_t size)
{
    while (size--)
        if (((const unsigned char *)bytes)[size] == (unsigned char)wanted)
            return (char *)bytes + size;
    return NULL;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
