#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

enum { NO_DESCRIPTOR = -1 };

// The folder of a path, with its last slash; empty for a bare name.
static Text folder_of(const char *path)
{
    return text_between(path, file_base_name(path));
}

// The number N if the path is /dev/fd/N, by whatever name that folder goes.
static int descriptor_named(const char *path)
{
    const char *name = file_base_name(path);
    size_t digits = strspn(name, "0123456789");
    if (!digits || digits > 9 || name[digits])
        return NO_DESCRIPTOR;
    char *folder = string_printf("%.*s.", (int)folder_of(path).length, path);
    char real[PATH_MAX], own[PATH_MAX];
    bool resolved = realpath(folder, real) && realpath("/dev/fd", own);
    free(folder);
    if (!resolved || strcmp(real, own) != 0)
        return NO_DESCRIPTOR;
    return (int)strtol(name, NULL, 10);
}

// Where a chain of links ends, even if nothing is there yet. The link of an open descriptor is
// not followed. NULL for a loop; else the caller frees it.
static char *follow_links(const char *start)
{
    enum { MOST_LINKS = 40 }; // the kernel's own limit
    char *path = text_copy(text_of(start));
    for (int links = 0; links <= MOST_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0 || descriptor_named(path) != NO_DESCRIPTOR)
            return path;
        Text folder = target[0] == '/' ? text_of("") : folder_of(path);
        char *next =
            string_printf("%.*s%.*s", (int)folder.length, folder.bytes, (int)length, target);
        free(path);
        path = next;
    }
    free(path);
    errno = ELOOP;
    return NULL;
}

static bool use_descriptor(Destination *destination, int descriptor)
{
    // One that closes on exec cannot have been handed to us: it is a file of our own.
    int flags = fcntl(descriptor, F_GETFD);
    if (flags < 0 || (flags & FD_CLOEXEC)) {
        errno = EBADF;
        return false;
    }
    destination->descriptor = descriptor;
    return true;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

// Only root can keep another's ownership, and only a member the group.
static void inherit_access(int descriptor, const struct stat *old)
{
    mode_t mode = old->st_mode & 0777;
    bool group_kept = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    if (!group_kept) {
        // Our own group gets what it had before, as others.
        mode_t of_others = mode & S_IRWXO;
        mode = (mode & ~(mode_t)S_IRWXG) | of_others << 3;
    }
    fchmod(descriptor, mode);
}

static bool open_path(Destination *destination, const char *path, const char *place)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        destination->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return destination->descriptor >= 0;
    }
    if (exists && access(path, W_OK) != 0)
        return false;

    char *temporary = string_printf("%s.XXXXXX", place);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) {
        free(temporary);
        return false;
    }
    *destination = (Destination){descriptor, text_copy(text_of(place)), temporary};
    if (exists)
        inherit_access(descriptor, &old);
    else
        fchmod(descriptor, default_mode());
    return true;
}

bool destination_open(Destination *destination, const char *path)
{
    *destination = (Destination){.descriptor = STDOUT_FILENO};
    if (!path || strcmp(path, "-") == 0)
        return true;
    char *place = follow_links(path);
    if (!place)
        return false;
    int descriptor = descriptor_named(place);
    bool opened = descriptor == NO_DESCRIPTOR ? open_path(destination, path, place)
                                              : use_descriptor(destination, descriptor);
    free(place);
    return opened;
}

bool destination_finish(Destination *destination)
{
    if (!destination->temporary) {
        // Some file systems report a full disk only at a close.
        int copy = dup(destination->descriptor);
        return copy >= 0 && close(copy) == 0;
    }
    // Without this, a crash soon after the rename could leave neither the old file nor the new.
    if (fsync(destination->descriptor) != 0)
        return false;
    return close(destination->descriptor) == 0;
}

bool destination_install(const Destination *destination)
{
    return !destination->temporary || rename(destination->temporary, destination->path) == 0;
}

void destination_discard(const Destination *destination)
{
    if (destination->temporary)
        unlink(destination->temporary);
}
