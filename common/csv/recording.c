#include "csv/recording.h"

#include "base/memory.h"
#include "csv/cut.h"

void recording_init(Recording *recording, size_t memory)
{
    *recording = (Recording){0};
    spool_init(&recording->texts, memory);
}

void recording_free(Recording *recording)
{
    spool_free(&recording->texts);
    free(recording->files);
}

bool recording_add(Recording *recording, const Block *block, Error *error)
{
    APPEND(recording->files, recording->count, block->file);
    return spool_add(&recording->texts, block->text, block->size, error);
}

bool recording_play(const Recording *recording, size_t number, Block *block, Error *error)
{
    Buffer scratch = {0};
    Text text = spool_text(&recording->texts, number, &scratch, error);
    block->file = recording->files[number];
    cut_copy(block, text.bytes ? text : text_of(""));
    buffer_free(&scratch);
    return text.bytes != NULL;
}
