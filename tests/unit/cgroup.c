// Limits are read from made-up /proc and /sys folders, in the current one.
#include "base/cgroup.h"

#include <stdint.h>
#include <sys/stat.h>

#include "base/text.h"
#include "check.h"

static void put_file(const char *name, const char *contents)
{
    char *path = text_copy(text_of(name));
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(contents, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    free(path);
}

static void check_limits(const char *root, size_t memory, size_t processors)
{
    CHECK(cgroup_memory(root) == memory, "%s: %zu bytes", root, cgroup_memory(root));
    CHECK(cgroup_processors(root) == processors, "%s: %zu processors", root,
          cgroup_processors(root));
}

int main(void)
{
    check_limits("none", SIZE_MAX, SIZE_MAX);

    put_file("slurm/proc/self/cgroup",
             "5:cpuset:/x\n4:cpu,cpuacct:/slurm/job_7\n3:memory:/slurm/job_7/step_0\n0::/\n");
    put_file("slurm/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put_file("slurm/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    check_limits("slurm", SIZE_MAX, SIZE_MAX);
    put_file("slurm/sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "1000000\n");
    put_file("slurm/sys/fs/cgroup/memory/slurm/job_7/step_0/memory.limit_in_bytes", "2000000\n");
    put_file("slurm/sys/fs/cgroup/cpu/slurm/job_7/cpu.cfs_quota_us", "250000\n");
    put_file("slurm/sys/fs/cgroup/cpu/slurm/job_7/cpu.cfs_period_us", "100000\n");
    check_limits("slurm", 1000000, 3);

    put_file("pod/proc/self/cgroup", "0::/a/b\n");
    put_file("pod/sys/fs/cgroup/a/b/memory.max", "max\n");
    put_file("pod/sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
    put_file("pod/sys/fs/cgroup/memory.max", "5000\n");
    put_file("pod/sys/fs/cgroup/a/cpu.max", "50000 100000\n");
    check_limits("pod", 5000, 1);
    return 0;
}
