#include "sniff/names.h"

#include "base/memory.h"

bool is_row_index(Text name)
{
    return !name.length || text_is(name, "#") || text_is(name, "rownames") ||
           text_is(name, "...1") || text_starts(name, "Unnamed: 0");
}

static void add_column(Dialect *dialect, Text name)
{
    APPEND(dialect->columns, dialect->width, (Column){.name = {text_copy(name), name.length}});
}

static void add_listed_columns(Dialect *dialect, Text list)
{
    while (list.length)
        add_column(dialect, text_trim(text_cut(&list, ',')));
}

static void add_numbered_column(Dialect *dialect)
{
    char *name = string_printf("c%zu", dialect->width + 1);
    add_column(dialect, text_of(name));
    free(name);
}

// A separator at the end of every line leaves a field with no name and no values.
static bool is_spare(const Sample *sample, const Heading *heading, size_t field)
{
    if (heading->header != NO_RECORD && heading_name(heading, sample, field).length)
        return false;
    for (size_t i = heading->data; i < sample->count; i++)
        if (sample->records[i].width == sample->width && sample_cell(sample, i, field).length)
            return false;
    return true;
}

void sniff_names(Dialect *dialect, const Sample *sample, const Heading *heading,
                 const TableOptions *options)
{
    bool has_header = heading->header != NO_RECORD;
    size_t width = has_header ? heading_width(heading, sample) : sample->width;
    dialect->widest = options->design ? width : larger(width, sample->width);
    if (options->names)
        add_listed_columns(dialect, text_of(options->names));
    if (dialect->width) {
        dialect->widest = larger(dialect->widest, dialect->width);
        return;
    }
    while (width > 1 && is_spare(sample, heading, width - 1))
        width--;
    for (size_t field = 0; field < width; field++) {
        if (has_header)
            add_column(dialect, heading_name(heading, sample, field));
        else
            add_numbered_column(dialect);
    }
}
