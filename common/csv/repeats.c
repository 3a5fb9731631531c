#include "csv/repeats.h"

void repeats_join(Buffer *joined, Text field)
{
    if (!field.length)
        return;
    buffer_put(joined, without_byte_order_mark(field));
    buffer_put_char(joined, '\0');
}

void repeats_add(HeaderLines *repeats, Buffer *joined)
{
    Text fields = {joined->bytes, joined->length};
    Text opener = text_cut(&fields, '\0');
    if (opener.length) {
        repeats->lengths[(unsigned char)opener.bytes[0]] |= 1ULL << (opener.length % 64);
        names_add(&repeats->openers, opener);
        names_add(&repeats->records, buffer_text(joined));
    }
    // Any of the joined files may start with a byte-order mark.
    repeats->lengths[(unsigned char)BYTE_ORDER_MARK[0]] = UINT64_MAX;
    buffer_free(joined);
}

void repeats_free(HeaderLines *repeats)
{
    names_free(&repeats->records);
    names_free(&repeats->openers);
}
