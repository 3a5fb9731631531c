#include "cli/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static _Atomic pid_t running; // global because a signal must find it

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
    if (cause) {
        close(ends[0]);
        return fail(error, "cannot run %s: %s", arguments[0], strerror(cause));
    }
    child->output = ends[0];
    running = child->process;
    return true;
}

// A shell passes no signal on to its commands. A process group of their own would reach them all,
// but would cut them off from the terminal, where ssh asks for passwords.
static void terminate_tree(pid_t process)
{
    kill(process, SIGSTOP); // so that it neither starts nor reaps a child while we look
    system_visit_children(process, terminate_tree);
    kill(process, SIGTERM);
    kill(process, SIGCONT);
}

void child_terminate(void)
{
    pid_t process = running;
    if (process)
        terminate_tree(process);
}

bool child_finish(Child *child, const char *name, Error *error)
{
    int status;
    close(child->output);
    pid_t ended = waitpid(child->process, &status, 0);
    running = 0;
    if (ended < 0)
        return fail(error, "cannot wait for %s: %s", name, strerror(errno));
    if (WIFSIGNALED(status))
        return fail(error, "%s was killed by signal %d", name, WTERMSIG(status));
    if (WEXITSTATUS(status) != 0)
        return fail(error, "%s failed with status %d", name, WEXITSTATUS(status));
    return true;
}
