// A layout as lines of a document, and back.
#include "base/memory.h"
#include "model/layout.h"
#include "number/number.h"
#include "term/levels.h"

static void put_label(Buffer *out, const char *key, Text label)
{
    buffer_printf(out, "# %s: ", key);
    escape_text(out, label);
    buffer_put_char(out, '\n');
}

void layout_put(Buffer *out, const Layout *layout, const Extent *ranges, bool with_bias)
{
    for (const Part *part = layout->parts; part < layout->parts + layout->count; part++) {
        if (part->kind == PART_TARGET && with_bias)
            buffer_puts(out, "# term: bias\n");
        if (is_fitted(part))
            buffer_printf(out, "# term: %s\n", part->header);
        if (ranges &&
            (part->kind == PART_NUMBER || (part->kind == PART_TARGET && layout->shape.linear)))
            buffer_printf(out, "# range: %s %s\n", SHOWN_NUMBER(ranges[part->slot].least),
                          SHOWN_NUMBER(ranges[part->slot].most));
        if (part->kind != PART_CATEGORY)
            continue;
        size_t *sorted = levels_sorted(layout_levels(layout, part));
        for (size_t i = 0; i < layout_levels(layout, part)->count; i++)
            put_label(out, "level", names_text(layout_levels(layout, part), sorted[i]));
        free(sorted);
    }
}

void layout_put_classes(Buffer *out, const Layout *layout, const size_t *classes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_label(out, "class", names_text(&layout->classes, classes[i]));
}

static bool read_label(Names *labels, Text escaped)
{
    Buffer label = {0};
    unescape_text(&label, escaped);
    size_t known = labels->count;
    bool is_new = label.length && names_add(labels, buffer_text(&label)) == known;
    buffer_free(&label);
    return is_new;
}

// A range or a level belongs to the term above it.
static bool read_detail(Layout *layout, Extent *ranges, const Part *part, const Entry *entry)
{
    Text rest = entry->value;
    if (text_is(entry->key, "class"))
        return read_label(&layout->classes, entry->value);
    if (text_is(entry->key, "level"))
        return part && part->kind == PART_CATEGORY &&
               read_label(layout_levels(layout, part), entry->value);
    return !text_is(entry->key, "range") ||
           (part && !is_factor(part) && take_number(&rest, &ranges[part->slot].least) &&
            take_number(&rest, &ranges[part->slot].most) && !rest.length);
}

bool layout_read(Layout *layout, Extent **ranges, const Document *document, Error *error)
{
    const Entry *end = document->entries + document->count;
    Text family = document_text(document, "family"), *headers = NULL;
    size_t count = 0;
    for (const Entry *entry = document->entries; entry < end; entry++)
        if (text_is(entry->key, "term"))
            APPEND(headers, count, entry->value);
    bool ok = layout_make(layout, headers, count, text_is(family, "linear"), error);
    free(headers);
    *ranges = NEW(Extent, layout->shape.dense);
    for (size_t j = 0; j < layout->shape.dense; j++)
        (*ranges)[j] = (Extent){-INFINITY, INFINITY};
    if (!ok || !(layout->shape.linear || text_is(family, "logistic")))
        return fail_as_damaged(document, NULL, "its family or its terms are missing or wrong",
                               error);
    const Part *part = NULL;
    for (const Entry *entry = document->entries; entry < end; entry++) {
        if (text_is(entry->key, "term"))
            part = part ? part + 1 : layout->parts;
        else if (!read_detail(layout, *ranges, part, entry))
            return fail_as_damaged(document, entry, "this line is wrong, or out of place", error);
    }
    (*ranges)[BIAS_COLUMN] = (Extent){1, 1};
    return layout_admit_levels(layout, error);
}
