#include "cli/message.h"

#include <unistd.h>

#include "base/file.h"
#include "cli/output.h"

static const char *tool_name = "rg-tools";
static bool is_quiet;

void message_start(const char *tool, bool quiet)
{
    tool_name = tool;
    is_quiet = quiet;
}

const char *message_tool(void)
{
    return tool_name;
}

bool message_is_quiet(void)
{
    return is_quiet;
}

// In one write, so that the stages of a pipe do not mix their lines.
void message_print(const char *message)
{
    outputs_end_lines();
    Buffer out = {0};
    if (isatty(STDERR_FILENO))
        buffer_puts(&out, "\r\033[K"); // any stage may have a progress line there
    buffer_printf(&out, "%s: ", tool_name);
    for (Text rest = text_of(message); rest.length;) {
        buffer_put_escaped(&out, text_cut(&rest, '\n'));
        buffer_puts(&out, rest.length ? "\n  " : "\n");
    }
    file_write(STDERR_FILENO, out.bytes, out.length);
    buffer_free(&out);
}
