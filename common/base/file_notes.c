#include "base/file_notes.h"

void file_note(FileNotes *notes, const char *kind, const char *format, ...)
{
    for (size_t i = 0; i < MOST_FILE_NOTES; i++) {
        if (!notes->kinds[i]) {
            notes->kinds[i] = kind;
            break;
        }
        if (strcmp(notes->kinds[i], kind) == 0) {
            notes->later_files[i]++;
            return;
        }
    }
    Error text;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(&text, STATUS_DONE, format, arguments);
    va_end(arguments);
    context_note(notes->context, "%s", text.message);
}

void file_notes_finish(const FileNotes *notes)
{
    for (size_t i = 0; i < MOST_FILE_NOTES; i++)
        if (notes->later_files[i])
            context_note(notes->context, "%s in %zu more file%s", notes->kinds[i],
                         notes->later_files[i], plural(notes->later_files[i]));
}
