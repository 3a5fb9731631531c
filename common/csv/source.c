#include "csv/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "csv/inflater.h"

#define GZIP_MAGIC "\x1f\x8b"

struct Unpacker {
    Inflater *inflater;
    Text unread; // of `packed`
    bool between_members, is_garbage;
    char packed[1 << 16];
};

static bool is_ready(const Source *source, int patience)
{
    struct pollfd wanted = {.fd = source->descriptor, .events = POLLIN};
    return source->regular || poll(&wanted, 1, patience) > 0;
}

static void tell_waiting(const Source *source, bool waiting)
{
    if (source->on_waiting)
        source->on_waiting(waiting);
}

// Returns once there is input, or the source is cancelled.
static void wait_for_input(const Source *source)
{
    enum { CANCEL_CHECK_MS = 100 };
    if (is_ready(source, 0))
        return;
    tell_waiting(source, true);
    while (!source->cancelled && !is_ready(source, CANCEL_CHECK_MS))
        continue;
    tell_waiting(source, false);
}

static bool read_some(Source *source, char *into, size_t most, size_t *got, Error *error)
{
    for (;;) {
        wait_for_input(source);
        if (source->cancelled)
            return fail(error, "%s: reading was cancelled", source->name);
        ssize_t count = read(source->descriptor, into, most);
        if (count >= 0) {
            *got = (size_t)count;
            source->consumed += *got;
            file_count_flow(source->descriptor, &source->flowed, *got);
            return true;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fail(error, "%s: %s", source->name, strerror(errno));
    }
}

// Tapes and block devices pad a file with zeros. Anything else must be another gzip member.
static void find_next_member(Unpacker *unpacker)
{
    Text *unread = &unpacker->unread;
    while (unread->length && unread->bytes[0] == 0)
        *unread = text_after(*unread, 1);
    if (unread->length) {
        inflater_start_member(unpacker->inflater);
        unpacker->between_members = false;
        unpacker->is_garbage = unread->bytes[0] != GZIP_MAGIC[0];
    }
}

static bool unpack_some(Source *source, char *into, size_t most, size_t *got, Error *error)
{
    Unpacker *unpacker = source->unpacker;
    for (*got = 0;;) {
        if (unpacker->between_members)
            find_next_member(unpacker);
        if (!unpacker->between_members) {
            InflateResult result =
                inflater_run(unpacker->inflater, &unpacker->unread, into, most, got);
            if (result == INFLATE_DAMAGED || unpacker->is_garbage)
                return fail(error, "%s: the gzip data is damaged\nCopy the file again.",
                            source->name);
            unpacker->between_members = result == INFLATE_ENDED_MEMBER;
        }
        if (*got)
            return true;
        if (unpacker->unread.length)
            continue;
        size_t packed;
        if (!read_some(source, unpacker->packed, sizeof unpacker->packed, &packed, error))
            return false;
        if (!packed && !unpacker->between_members)
            return fail(error, "%s: the gzip data is cut short\nCopy the file again.",
                        source->name);
        if (!packed)
            return true;
        unpacker->unread = (Text){unpacker->packed, packed};
    }
}

static void start_unpacking(Source *source)
{
    source->unpacker = NEW(Unpacker, 1);
    source->unpacker->inflater = inflater_new();
    source->unpacker->unread = text_of(GZIP_MAGIC);
}

// A named pipe opens only once it has a writer.
static int open_path(const Source *source, const char *path)
{
    tell_waiting(source, true);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int cause = errno;
    tell_waiting(source, false);
    errno = cause;
    return descriptor;
}

bool source_open(Source *source, const char *path, Error *error)
{
    bool standard = strcmp(path, "-") == 0;
    source->name = standard ? "stdin" : path;
    source->descriptor = standard ? STDIN_FILENO : open_path(source, path);
    source->ended = false;
    struct stat status;
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0)
        return fail(error, "%s: %s", source->name, strerror(errno));
    source->regular = S_ISREG(status.st_mode);

    char magic[2];
    size_t count = 0;
    while (count < sizeof magic && !source->ended) {
        size_t got;
        if (!read_some(source, magic + count, sizeof magic - count, &got, error))
            return false;
        count += got;
        source->ended = !got;
    }
    if (text_is((Text){magic, count}, GZIP_MAGIC))
        start_unpacking(source);
    else
        source_unread(source, (Text){magic, count});
    return true;
}

void source_close(Source *source)
{
    if (source->unpacker)
        inflater_free(source->unpacker->inflater);
    free(source->unpacker);
    if (source->descriptor > STDIN_FILENO)
        close(source->descriptor);
    buffer_free(&source->returned);
    source->unpacker = NULL;
    source->descriptor = -1;
    source->returned_at = source->flowed = 0;
}

bool source_paths_or_standard_input(Strings *paths, const char *remedy, Error *error)
{
    static const char *standard_input[] = {"-"};
    if (paths->count)
        return true;
    *paths = (Strings){standard_input, 1};
    return !isatty(STDIN_FILENO) || fail_usage(error, "no input: %s", remedy);
}

static Text returned_text(const Source *source)
{
    return text_after(buffer_text(&source->returned), source->returned_at);
}

bool source_read(Source *source, Buffer *into, size_t most, Error *error)
{
    size_t got = smaller(most, returned_text(source).length);
    if (got || source->ended) {
        buffer_put(into, (Text){returned_text(source).bytes, got});
        source->returned_at += got;
        return true;
    }
    char *room = buffer_reserve(into, most);
    bool ok = source->unpacker ? unpack_some(source, room, most, &got, error)
                               : read_some(source, room, most, &got, error);
    if (!ok)
        return false;
    into->length += got;
    source->ended = !got;
    return true;
}

bool source_at_end(const Source *source)
{
    return source->ended && !returned_text(source).length;
}

bool source_is_idle(const Source *source, int patience)
{
    bool at_hand = source->ended || returned_text(source).length ||
                   (source->unpacker && source->unpacker->unread.length);
    return !at_hand && !is_ready(source, patience);
}

void source_unread(Source *source, Text text)
{
    if (returned_text(source).length) {
        source->returned_at -= text.length; // they came from there, and are there still
        return;
    }
    source->returned.length = source->returned_at = 0;
    buffer_put(&source->returned, text);
}

size_t source_total_size(const char *const *paths, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        int failed = strcmp(paths[i], "-") ? stat(paths[i], &status) : fstat(STDIN_FILENO, &status);
        if (failed || !S_ISREG(status.st_mode))
            return 0;
        total += (size_t)status.st_size;
    }
    return total;
}
