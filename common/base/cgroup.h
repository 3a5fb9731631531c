// The limits that a container or a batch system, such as Slurm, sets through control groups.
#pragma once

#include <stddef.h>

// SIZE_MAX where there is none. `root` is put before /proc and /sys, and is "" but in tests.
size_t cgroup_memory(const char *root);     // in bytes
size_t cgroup_processors(const char *root); // the quota of time, rounded up to whole processors
