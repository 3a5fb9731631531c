#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/memory.h"

bool file_write_both(int descriptor, Text first, Text second)
{
    while (first.length || second.length) {
        struct iovec parts[] = {{(void *)first.bytes, first.length},
                                {(void *)second.bytes, second.length}};
        ssize_t written = writev(descriptor, parts, COUNT_OF(parts));
        if (written >= 0) {
            size_t of_first = smaller((size_t)written, first.length);
            first = text_after(first, of_first);
            second = text_after(second, (size_t)written - of_first);
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool file_write(int descriptor, const void *bytes, size_t size)
{
    return file_write_both(descriptor, (Text){bytes, size}, text_of(""));
}

void file_reserve_standard_descriptors(void)
{
    // Each is opened the wrong way round, so that using it still fails as on a closed one.
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0)
            open("/dev/null", standard == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool file_read_at(int descriptor, void *bytes, size_t size, off_t offset)
{
    for (char *next = bytes; size;) {
        ssize_t got = pread(descriptor, next, size, offset);
        if (got == 0)
            errno = EIO;
        if (got <= 0)
            return false;
        next += got;
        offset += got;
        size -= (size_t)got;
    }
    return true;
}

bool file_replace(const char *path, Text contents, Error *error)
{
    int descriptor = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    bool written = descriptor >= 0 && file_write(descriptor, contents.bytes, contents.length);
    if (descriptor >= 0 && close(descriptor) != 0)
        written = false;
    return written || fail(error, "cannot write %s: %s", path, strerror(errno));
}

void file_count_flow(int descriptor, size_t *total, size_t more)
{
    enum { WIDE = 1 << 20 };
    bool has_become_much = *total < WIDE && *total + more >= WIDE;
    *total += more;
    if (has_become_much)
        system_widen_pipe(descriptor, WIDE);
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *file_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool file_open_unnamed(int *descriptor, Error *error)
{
    char *path = string_printf("%s/rg-XXXXXX", file_temporary_folder());
    *descriptor = mkostemp(path, O_CLOEXEC);
    int cause = errno;
    if (*descriptor >= 0)
        unlink(path);
    free(path);
    return *descriptor >= 0 || fail(error,
                                    "cannot make a temporary file in %s: %s\n"
                                    "Set TMPDIR to a folder that you can write in.",
                                    file_temporary_folder(), strerror(cause));
}
