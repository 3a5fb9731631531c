#include "base/file_notes.h"

const Context *first_file_note(FileNotes *notes, const char *kind)
{
    static const Context silent = {0};
    for (size_t i = 0; i < MOST_FILE_NOTES; i++) {
        if (!notes->kinds[i]) {
            notes->kinds[i] = kind;
            break;
        }
        if (strcmp(notes->kinds[i], kind) == 0) {
            notes->later_files[i]++;
            return &silent;
        }
    }
    return notes->context;
}

void file_notes_finish(const FileNotes *notes)
{
    for (size_t i = 0; i < MOST_FILE_NOTES; i++)
        if (notes->later_files[i])
            context_note(notes->context, "%s in %zu more file%s", notes->kinds[i],
                         notes->later_files[i], plural(notes->later_files[i]));
}
