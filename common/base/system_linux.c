#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/memory.h"
#include "base/text.h"

void system_start(void)
{
    // Threads keep their buffers, so arenas of their own would only use up address space.
    mallopt(M_ARENA_MAX, 1);
}

const char *system_program_name(void)
{
    return program_invocation_short_name;
}

size_t system_processors(void)
{
    cpu_set_t allowed;
    size_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? (size_t)CPU_COUNT(&allowed)
                       : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    return smaller(count, cgroup_processors(""));
}

size_t system_memory(void)
{
    return smaller((size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
                   cgroup_memory(""));
}

void system_prefer_huge_pages(void *pages, size_t size)
{
    madvise(pages, size, MADV_HUGEPAGE);
}

// All of the allocator's own mapping, which could not grow in place once it was split.
void system_prefer_huge_allocation(void *allocated)
{
    size_t lead = (uintptr_t)allocated % (size_t)sysconf(_SC_PAGESIZE);
    system_prefer_huge_pages((char *)allocated - lead, lead + malloc_usable_size(allocated));
}

void system_widen_pipe(int descriptor, int size)
{
    int present = fcntl(descriptor, F_GETPIPE_SZ);
    if (present >= 0 && present < size)
        fcntl(descriptor, F_SETPIPE_SZ, size);
}

void system_name_process(const char *name)
{
    prctl(PR_SET_NAME, name);
}

void system_close_from(int descriptor)
{
    closefrom(descriptor);
}

// A signal handler may not use printf.
static char *put_process(char *out, pid_t process)
{
    if (process >= 10)
        out = put_process(out, process / 10);
    *out = (char)('0' + process % 10);
    return out + 1;
}

void system_visit_children(pid_t process, void (*visit)(pid_t child))
{
    char path[64], c;
    char *end = put_process(stpcpy(path, "/proc/"), process);
    stpcpy(put_process(stpcpy(end, "/task/"), process), "/children");
    int list = open(path, O_RDONLY | O_CLOEXEC); // of numbers, each followed by a blank
    if (list < 0)
        return;
    pid_t child = 0;
    while (read(list, &c, 1) == 1) {
        if (is_digit(c)) {
            child = 10 * child + (c - '0');
        } else if (child) {
            visit(child);
            child = 0;
        }
    }
    close(list);
}
