// The scanner's fields, rows, faults and line counts against libcsv's, on seeded random blocks.
#include "check.h"
#include "csv/block.h"

static void put_field(Buffer *text, Random *random, char separator, size_t wildness)
{
    static const char *const plain[] = {
        "",
        "1",
        "-2.5",
        "abc",
        "a b",
        "\xc3\xa9",
        "123456789012345678901234567890123456789012345678901234567890123"};
    static const char *const wild[] = {
        "\"\"",     "\"a\"",      "\"a,b;c\td\"", "\" a \"", "\"a\"\"b\"", "\"\"\"\"",
        "\"a\nb\"", "\"a\r\nb\"", " 1",           "2 ",      "\t3",        " ",
        "8.5\"",    " \"a\" ",    "\"a\"b",       "\"open",  "a,b"};
    const char *field = wildness && below(random, 4) == 0 ? wild[below(random, wildness)]
                                                          : plain[below(random, COUNT_OF(plain))];
    buffer_puts(text, separator == ' ' && (!*field || strcmp(field, "a b") == 0) ? "0" : field);
}

static void make_text(Buffer *text, Random *random, char separator, size_t width)
{
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    static const size_t degrees[] = {0, 0, 4, 8, 12, 17};
    size_t wildness = degrees[below(random, COUNT_OF(degrees))], ending = below(random, 4);
    for (size_t rows = 1 + below(random, 12); rows--;) {
        for (size_t fields = below(random, 30) ? width : below(random, width + 2); fields--;) {
            for (size_t blanks = separator == ' ' ? below(random, 4) * below(random, 30) : 0;
                 blanks--;)
                buffer_put_char(text, below(random, 9) ? ' ' : '\t');
            put_field(text, random, separator, wildness);
            buffer_put(text, (Text){&separator, fields != 0});
        }
        buffer_puts(text, endings[ending < 3 ? ending : below(random, 3)]);
    }
}

static void load(Block *block, const TableFile *file, Text text)
{
    *block = (Block){.file = file, .size = text.length};
    // The margins hold what would mislead a scanner that heeded them.
    char *room = memset(buffer_reserve(&block->storage, text.length + 2 * (size_t)TEXT_MARGIN), '"',
                        text.length + 2 * (size_t)TEXT_MARGIN);
    block->text = memcpy(room + TEXT_MARGIN, text.bytes, text.length);
}

static void compare(const Block *fast, const Block *slow, const char *text)
{
    CHECK(fast->rows == slow->rows && fast->lines == slow->lines &&
              fast->skipped == slow->skipped && fast->fault.found == slow->fault.found,
          "%s", text);
    CHECK(!fast->fault.found ||
              block_line_at(fast, fast->fault.offset) == block_line_at(slow, slow->fault.offset),
          "%s", text);
    for (size_t row = 0; row < fast->rows; row++) {
        CHECK(block_line_at(fast, block_row_offset(fast, row)) ==
                  block_line_at(slow, block_row_offset(slow, row)),
              "%s", text);
        for (size_t column = 0; column < fast->file->dialect.width; column++) {
            Text field = block_field(fast, row, column);
            CHECK(text_equal(field, block_field(slow, row, column)), "row %zu, column %zu of %s",
                  row, column, text);
            CHECK(fast->delicate ||
                      (!text_has_any(field, ",\"\r\n") && text_equal(field, text_trim(field))),
                  "%s", text);
        }
    }
}

int main(void)
{
    Random random = {2};
    size_t field_of[] = {0, 1, 2, 3, 4, 5}, rows = 0, verbatim = 0;
    const MissingMarks no_marks = {0};
    Column columns[COUNT_OF(field_of)];
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        columns[i] = (Column){.style = &plain_style, .marks = &no_marks};
    for (int round = 0; round < 40000; round++) {
        TableOptions options = {.bad_rows = round % 2 ? BAD_ROWS_SKIP : BAD_ROWS_FAIL};
        size_t width = 1 + below(&random, COUNT_OF(field_of));
        TableFile file = {{.separator = ",;\t| "[below(&random, 5)],
                           .point = '.',
                           .columns = columns,
                           .width = width,
                           .widest = width},
                          &options,
                          field_of};
        Buffer text = {0};
        make_text(&text, &random, file.dialect.separator, width);
        Block fast, slow;
        load(&fast, &file, buffer_text(&text));
        load(&slow, &file, buffer_text(&text));
        block_split(&fast);
        block_split_with_libcsv(&slow);
        compare(&fast, &slow, buffer_string(&text));
        rows += fast.rows;
        verbatim += fast.verbatim;
        block_free(&fast);
        block_free(&slow);
        buffer_free(&text);
    }
    CHECK(rows > 100000 && verbatim > 1000, "%zu rows, %zu verbatim blocks", rows, verbatim);
    return 0;
}
