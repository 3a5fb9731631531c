#include "cli/child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

bool child_start(Child *child, const char *const *arguments, int input, Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(error, "cannot make a pipe: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input < 0)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    else
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int cause = posix_spawnp(&child->process, arguments[0], &actions, NULL,
                             (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    child->output = ends[0];
    if (cause)
        close(ends[0]);
    return !cause || fail(error, "cannot run %s: %s", arguments[0], strerror(cause));
}

bool child_finish(Child *child, const char *name, Error *error)
{
    int status;
    close(child->output);
    if (waitpid(child->process, &status, 0) < 0)
        return fail(error, "cannot wait for %s: %s", name, strerror(errno));
    if (WIFSIGNALED(status))
        return fail(error, "%s was killed by signal %d", name, WTERMSIG(status));
    return !WEXITSTATUS(status) ||
           fail(error, "%s failed with status %d", name, WEXITSTATUS(status));
}
