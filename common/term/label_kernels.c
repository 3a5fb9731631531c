#include "term/label_kernels.h"

#include <math.h>

#include "number/number.h"
#include "term/levels.h"

static int32_t code_for(LabelValues *out, Text label)
{
    return (int32_t)names_add(&out->labels, label);
}

// The code in `out` for an argument's label in that row.
static int32_t carried_over(const LabelValues *from, size_t row, LabelValues *out)
{
    int32_t code = from->codes[row];
    return code == NO_LEVEL ? NO_LEVEL : code_for(out, names_text(&from->labels, (size_t)code));
}

void label_coalesce(const LabelArgument *arguments, size_t count, const Names *listed,
                    LabelValues *out, size_t rows)
{
    (void)listed;
    for (size_t row = 0; row < rows; row++) {
        size_t first = 0;
        while (first + 1 < count && arguments[first].labels->codes[row] == NO_LEVEL)
            first++;
        out->codes[row] = carried_over(arguments[first].labels, row, out);
    }
}

void label_if(const LabelArgument *arguments, size_t count, const Names *listed, LabelValues *out,
              size_t rows)
{
    (void)count;
    (void)listed;
    for (size_t row = 0; row < rows; row++) {
        double condition = arguments[0].numbers[row];
        const LabelValues *chosen = arguments[condition != 0 ? 1 : 2].labels;
        out->codes[row] = isnan(condition) ? NO_LEVEL : carried_over(chosen, row, out);
    }
}

static void lump(const LabelValues *source, const Names *listed,
                 size_t (*find)(const Names *, Text), LabelValues *out, size_t rows)
{
    // Entered in this order, each label that is kept has the code of its place in the list.
    for (size_t i = out->labels.count; i < listed->count; i++)
        code_for(out, names_text(listed, i));
    int32_t other = code_for(out, text_of(OTHER_LABEL));
    for (size_t row = 0; row < rows; row++) {
        if (source->codes[row] == NO_LEVEL) {
            out->codes[row] = NO_LEVEL;
            continue;
        }
        size_t place = find(listed, names_text(&source->labels, (size_t)source->codes[row]));
        out->codes[row] = place == NOT_FOUND ? other : (int32_t)place;
    }
}

void label_lump(const LabelArgument *arguments, size_t count, const Names *listed, LabelValues *out,
                size_t rows)
{
    (void)count;
    lump(arguments[0].labels, listed, levels_find, out, rows);
}

void label_lump_strangers(const LabelArgument *arguments, size_t count, const Names *listed,
                          LabelValues *out, size_t rows)
{
    (void)count;
    const LabelValues *source = arguments[0].labels;
    lump(source, listed, levels_find_in_model, out, rows);
    const int32_t other = code_for(out, text_of(OTHER_LABEL));
    Names looks = {0};
    Buffer scratch = {0};
    for (size_t row = 0; row < rows; row++) {
        if (out->codes[row] != other)
            continue;
        if (!looks.count)
            for (size_t i = 0; i < listed->count; i++)
                names_add(&looks, label_looks(names_text(listed, i), &scratch));
        Text label = names_text(&source->labels, (size_t)source->codes[row]);
        if (names_find(&looks, label_looks(label, &scratch)) != NOT_FOUND)
            out->codes[row] = code_for(out, label);
    }
    names_free(&looks);
    buffer_free(&scratch);
}

void put_bin_label(Buffer *label, double low, double high)
{
    if (isfinite(low))
        buffer_put_number(label, low);
    buffer_puts(label, BIN_MARK);
    if (isfinite(high))
        buffer_put_number(label, high);
}

void label_cut(const LabelArgument *arguments, size_t count, const Names *listed, LabelValues *out,
               size_t rows)
{
    (void)listed;
    if (!rows)
        return;
    // Entered in this order, each bin has its own number for a code.
    Buffer label = {0};
    for (size_t bin = out->labels.count; bin < count; bin++) {
        label.length = 0;
        put_bin_label(&label, bin ? arguments[bin].numbers[0] : -INFINITY,
                      bin + 1 < count ? arguments[bin + 1].numbers[0] : INFINITY);
        code_for(out, buffer_text(&label));
    }
    buffer_free(&label);
    const double *x = arguments[0].numbers;
    for (size_t row = 0; row < rows; row++)
        out->codes[row] = isnan(x[row]) ? NO_LEVEL : 0;
    for (size_t limit = 1; limit < count; limit++)
        for (size_t row = 0; row < rows; row++)
            out->codes[row] += x[row] > arguments[limit].numbers[0] ? 1 : 0;
}

void put_product_label(Buffer *level, Text label)
{
    if (level->length)
        buffer_put_char(level, ':');
    if (text_has_any(label, ":\\"))
        escape_text_reserving(level, label, ":");
    else
        buffer_put(level, label);
}

// False if any of the labels is missing.
static bool join_labels(const LabelArgument *arguments, size_t count, size_t row, Buffer *level)
{
    level->length = 0;
    for (size_t i = 0; i < count; i++) {
        const LabelValues *values = arguments[i].labels;
        if (values->codes[row] == NO_LEVEL)
            return false;
        put_product_label(level, names_text(&values->labels, (size_t)values->codes[row]));
    }
    return true;
}

void label_product(const LabelArgument *arguments, size_t count, const Names *listed,
                   LabelValues *out, size_t rows)
{
    (void)listed;
    Buffer level = {0};
    for (size_t row = 0; row < rows; row++)
        out->codes[row] = join_labels(arguments, count, row, &level)
                              ? code_for(out, buffer_text(&level))
                              : NO_LEVEL;
    buffer_free(&level);
}

void cut_product_label(Text *level, Buffer *label)
{
    label->length = 0;
    unescape_text(label, text_cut(level, ':'));
}
