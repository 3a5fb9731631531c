#include "cli/watcher.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

static _Atomic pid_t watcher;

// Nothing is ever written to the lifeline, so the read ends only when the tool does.
static _Noreturn void watch(int lifeline, int descriptor, Text failure_line)
{
    system_name_process("rg-watcher"); // so that killing the tool by name spares it
    // It may outlive the tool, and must not keep the tool's locks and other pipes.
    dup2(descriptor, STDOUT_FILENO);
    dup2(lifeline, STDIN_FILENO);
    system_close_from(STDERR_FILENO);
    char byte;
    if (read(STDIN_FILENO, &byte, 1) == 0)
        file_write(STDOUT_FILENO, failure_line.bytes, failure_line.length);
    _exit(0);
}

bool watcher_start(int descriptor, Text failure_line)
{
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return false;

    // The watcher keeps every signal blocked from its first instant.
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pid_t process = fork();
    if (process == 0) {
        close(lifeline[1]);
        watch(lifeline[0], descriptor, failure_line);
    }
    close(lifeline[0]);
    if (process > 0) {
        setpgid(process, process); // timeout(1) and shells kill the tool's whole group
        watcher = process;
    } else {
        close(lifeline[1]);
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return process > 0;
}

void watcher_dismiss(void)
{
    pid_t process = atomic_exchange(&watcher, 0);
    if (!process)
        return;
    kill(process, SIGKILL);
    waitpid(process, NULL, 0);
}
