#include "base/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

// The limit that one group's folder sets, or INFINITY.
typedef double LimitReader(const char *folder);

typedef struct {
    const char *controller; // in version 1, where each has a tree of its own
    LimitReader *version_1, *version_2;
} Resource;

// The number in that place on the file's line. "max", -1 and an absent file all mean no limit.
static double number_in(const char *folder, const char *name, size_t place)
{
    char *path = string_printf("%s/%s", folder, name), line[64];
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return INFINITY;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    if (!rest)
        return INFINITY;
    double number = 0;
    for (size_t i = 0; i <= place; i++)
        number = strtod(rest, &rest);
    return number > 0 ? number : INFINITY;
}

static double memory_in_version_1(const char *folder)
{
    return number_in(folder, "memory.limit_in_bytes", 0);
}

// Past memory.high a process is not killed, but slowed to a crawl.
static double memory_in_version_2(const char *folder)
{
    return fmin(number_in(folder, "memory.max", 0), number_in(folder, "memory.high", 0));
}

static double processors_in_version_1(const char *folder)
{
    double quota = number_in(folder, "cpu.cfs_quota_us", 0);
    return isinf(quota) ? quota : quota / number_in(folder, "cpu.cfs_period_us", 0);
}

static double processors_in_version_2(const char *folder)
{
    double quota = number_in(folder, "cpu.max", 0);
    return isinf(quota) ? quota : quota / number_in(folder, "cpu.max", 1);
}

// The limit of every ancestor binds too. A container may see only the last of them, as its root.
static double least_along(const char *root, const char *tree, Text group, LimitReader *read)
{
    double least = INFINITY;
    for (;;) {
        char *folder =
            string_printf("%s/sys/fs/cgroup/%s%.*s", root, tree, (int)group.length, group.bytes);
        least = fmin(least, read(folder));
        free(folder);
        const char *slash = memrchr(group.bytes, '/', group.length);
        if (!slash || group.length == 1)
            return least;
        group = text_between(group.bytes, slash);
    }
}

static bool lists(Text controllers, const char *wanted)
{
    while (controllers.length)
        if (text_is(text_cut(&controllers, ','), wanted))
            return true;
    return false;
}

// Each line is NUMBER:CONTROLLERS:GROUP, and that of version 2 has no controllers.
static double limit_on_line(const char *root, const Resource *resource, Text line)
{
    line = text_cut(&line, '\n');
    text_cut(&line, ':');
    Text controllers = text_cut(&line, ':');
    if (!controllers.length)
        return least_along(root, "", line, resource->version_2);
    if (lists(controllers, resource->controller))
        return least_along(root, resource->controller, line, resource->version_1);
    return INFINITY;
}

static size_t limit_of(const char *root, const Resource *resource)
{
    char *path = string_printf("%s/proc/self/cgroup", root), line[PATH_MAX];
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return SIZE_MAX;
    double least = INFINITY;
    while (fgets(line, sizeof line, file))
        least = fmin(least, limit_on_line(root, resource, text_of(line)));
    fclose(file);
    return least < 0x1p62 ? larger((size_t)ceil(least), 1)
                          : SIZE_MAX; // version 1 writes none as nearly 2^63
}

size_t cgroup_memory(const char *root)
{
    return limit_of(root, &(Resource){"memory", memory_in_version_1, memory_in_version_2});
}

size_t cgroup_processors(const char *root)
{
    return limit_of(root, &(Resource){"cpu", processors_in_version_1, processors_in_version_2});
}
