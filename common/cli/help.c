#include "cli/help.h"

static void write_option_help(Buffer *out, const Option *option)
{
    enum { HELP_COLUMN = 26 };
    size_t start = out->length;
    if (option->letter)
        buffer_printf(out, "  -%c, --%s", option->letter, option->name);
    else
        buffer_printf(out, "      --%s", option->name);
    if (option_value_is_optional(option))
        buffer_printf(out, "[=%s]", option->argument);
    else if (option->argument)
        buffer_printf(out, " %s", option->argument);
    int used = (int)(out->length - start);
    if (used > HELP_COLUMN - 2) {
        buffer_put_char(out, '\n');
        used = 0;
    }
    buffer_printf(out, "%*s%s\n", HELP_COLUMN - used, "", option->help);
}

static void write_option_named(Buffer *out, const OptionGroup *groups, Text name)
{
    for (const OptionGroup *group = groups; group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            if (text_is(name, option->name))
                write_option_help(out, option);
}

// A title is written only once it has an option under it.
static void write_other_options(Buffer *out, const Tool *tool, const OptionGroup *groups)
{
    const char *title = NULL;
    for (const OptionGroup *group = groups; group->title; group++) {
        if (*group->title)
            title = group->title;
        if (group->summary) {
            buffer_printf(out, "\n%s:\n%s", title, group->summary);
            continue;
        }
        for (const Option *option = group->options; option->name; option++) {
            if (choice_number(tool->most_used, option->name))
                continue;
            if (title)
                buffer_printf(out, "\n%s:\n", title);
            title = NULL;
            write_option_help(out, option);
        }
    }
}

void help_write(Buffer *out, const Tool *tool, const OptionGroup *groups)
{
    buffer_printf(out, "Usage: %s [OPTION]... %s\n%s\n", tool->name, tool->operands, tool->summary);
    buffer_puts(out, "\nMost used:\n");
    for (Text rest = text_of(tool->most_used); rest.length;)
        write_option_named(out, groups, text_cut(&rest, '|'));
    write_other_options(out, tool, groups);
    buffer_printf(out, "\nExample:\n  %s\n\nThe manual: man %s\n", tool->example, tool->name);
}

// Writes the words of a leading "a|b|c", if the text has one, with blanks between them.
static void write_choices(Buffer *out, const char *text)
{
    if (!strchr(text, '|'))
        return;
    Text choices = {text, strcspn(text, " ")};
    while (choices.length) {
        buffer_put(out, text_cut(&choices, '|'));
        if (choices.length)
            buffer_put_char(out, ' ');
    }
}

static bool has_choices(const Option *option)
{
    return option->argument && strchr(option->argument, '|');
}

// Bash splits --trust=a,b at the "=", and completes the whole of what follows.
static void write_bash_set(Buffer *out, const Option *option)
{
    buffer_printf(out,
                  "    if [[ ${COMP_LINE:0:COMP_POINT} =~ \\ --%s=([a-z,]*,)?([a-z]*)$ ]]; then\n"
                  "        mapfile -t COMPREPLY < <(compgen -P \"${BASH_REMATCH[1]}\" -W '",
                  option->name);
    option_put_names(out, option, " ");
    buffer_puts(out, "' -- \"${BASH_REMATCH[2]}\")\n        return\n    fi\n");
}

void help_write_bash_completion(Buffer *out, const Tool *tool, const OptionGroup *groups)
{
    Buffer names = {0};
    buffer_printf(out, "_%s() {\n", tool->name);
    for (const OptionGroup *group = groups; group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            if (option->kind == OPTION_OPTIONAL_SET)
                write_bash_set(out, option);
    buffer_puts(out, "    local words=\n    case $3 in\n");
    for (const OptionGroup *group = groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            buffer_printf(&names, " --%s", option->name);
            if (!has_choices(option) || option->kind == OPTION_OPTIONAL_CHOICE)
                continue;
            buffer_printf(out, "    --%s) words='", option->name);
            write_choices(out, option->argument);
            buffer_puts(out, "' ;;\n");
        }
    }
    buffer_printf(out, "    %s) words='", tool->name);
    write_choices(out, tool->operands);
    buffer_printf(out,
                  "' ;;\n    esac\n    [[ $2 == -* ]] && words='%s'\n"
                  "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
                  "complete -o default -F _%s %s\n",
                  buffer_string(&names), tool->name, tool->name);
    buffer_free(&names);
}

static void write_zsh_option(Buffer *out, const Option *option, const char *name)
{
    buffer_printf(out, "    '%s%s[", option->kind == OPTION_REPEATED ? "*" : "", name);
    for (const char *c = option->help; *c; c++) {
        if (*c == '\'')
            buffer_puts(out, "'\\'"); // with the quote itself, this makes '\''
        else if (strchr("[]:", *c))
            buffer_put_char(out, '\\');
        buffer_put_char(out, *c);
    }
    buffer_put_char(out, ']');
    if (option->kind == OPTION_OPTIONAL_SET) {
        buffer_puts(out, "::name:_values -s , name ");
        option_put_names(out, option, " ");
    } else if (has_choices(option)) {
        buffer_puts(out, option->kind == OPTION_OPTIONAL_CHOICE ? "::choice:(" : ":choice:(");
        write_choices(out, option->argument);
        buffer_put_char(out, ')');
    } else if (option->argument) {
        bool is_file = choice_number("FILE|MODEL", option->argument);
        buffer_printf(out, ":%s:%s", option->argument, is_file ? "_files" : " ");
    }
    buffer_puts(out, "' \\\n");
}

void help_write_zsh_completion(Buffer *out, const Tool *tool, const OptionGroup *groups)
{
    buffer_printf(out, "#compdef %s\n_arguments -s \\\n", tool->name);
    for (const OptionGroup *group = groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            Buffer name = {0};
            buffer_printf(&name, "--%s", option->name);
            if (option->argument)
                buffer_puts(&name, option_value_is_optional(option) ? "=-" : "=");
            write_zsh_option(out, option, buffer_string(&name));
            buffer_free(&name);
            if (option->letter)
                write_zsh_option(out, option, (char[]){'-', option->letter, '\0'});
        }
    }
    if (strchr(tool->operands, '|')) {
        buffer_puts(out, "    '1:kind:(");
        write_choices(out, tool->operands);
        buffer_puts(out, ")' \\\n");
    }
    buffer_puts(out, "    '*:file:_files'\n");
}
