// All that we ask of the system beyond POSIX.1-2024. system_linux.c has it for Linux with glibc,
// and system_posix.c a plain form of each, from which a port can start. The Makefile links one of
// them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

void system_start(void); // once, before any allocation
const char *system_program_name(void);

// What this process may use.
size_t system_processors(void);
size_t system_memory(void); // in bytes

// Hints, which may do nothing.
void system_prefer_huge_pages(void *pages, size_t size);
void system_prefer_huge_allocation(void *allocated);
void system_widen_pipe(int descriptor, int size);
void system_name_process(const char *name);

// These two are safe in a signal handler, and after a fork.
void system_close_from(int descriptor);
void system_visit_children(pid_t process, void (*visit)(pid_t child)); // those that can be known

#ifndef __GLIBC__
void *mempcpy(void *out, const void *in, size_t size);
void *memrchr(const void *bytes, int wanted, size_t size);
#endif
