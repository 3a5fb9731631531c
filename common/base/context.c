#include "base/context.h"

void context_note(const Context *context, const char *format, ...)
{
    if (!context->note)
        return;
    Error text;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(&text, STATUS_DONE, format, arguments);
    va_end(arguments);
    if (context->hold_note)
        context->hold_note(context->holder, format, text.message);
    else
        context->note(text.message);
}
