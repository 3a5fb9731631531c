// The option tables, written out for people and for shells.
#pragma once

#include "cli/tool.h"

void help_write(Buffer *out, const Tool *tool, const OptionGroup *groups);
void help_write_bash_completion(Buffer *out, const Tool *tool, const OptionGroup *groups);
void help_write_zsh_completion(Buffer *out, const Tool *tool, const OptionGroup *groups);
