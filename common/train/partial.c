#include "train/partial.h"

#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"
#include "term/levels.h"

void put_wide(Buffer *out, Wide value)
{
    put_number(out, value.hi);
    put_number(out, value.lo);
}

bool take_wide(Text *rest, Wide *total)
{
    Wide value;
    if (!take_number(rest, &value.hi) || !take_number(rest, &value.lo))
        return false;
    wide_accumulate(total, value);
    return true;
}

void put_triangle(Buffer *out, const char *key, const Triangle *triangle, const size_t *order,
                  size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_printf(out, "# %s: %zu", key, i);
        for (size_t j = 0; j <= i; j++) {
            Wide cell = *triangle_at(triangle, order[i], order[j]);
            if (cell.hi == 0 && cell.lo == 0)
                continue;
            put_number(out, (double)j);
            put_wide(out, cell);
        }
        buffer_put_char(out, '\n');
    }
}

bool add_triangle(Triangle *triangle, const Document *partial, const char *key, const size_t *order,
                  size_t count, Error *error)
{
    size_t rows = 0;
    for (const Entry *entry = partial->entries; entry < partial->entries + partial->count;
         entry++) {
        if (!text_is(entry->key, key))
            continue;
        Text rest = entry->value;
        size_t i, j;
        bool ok = take_index(&rest, count, &i) && i == rows++;
        while (ok && rest.length)
            ok = take_index(&rest, i + 1, &j) &&
                 take_wide(&rest, triangle_at(triangle, order[i], order[j]));
        if (!ok)
            return fail_as_damaged(partial, entry, "this is not the next row of sums", error);
    }
    return rows == count || fail_as_damaged(partial, NULL, "some of its sums are missing", error);
}

void partial_put_opening(Buffer *out, bool linear)
{
    buffer_printf(out, "# rg-partial: %d\n# family: %s\n", FORMAT_VERSION,
                  linear ? "linear" : "logistic");
}

// Of the sums, in a way that does not depend on how the levels happen to be numbered.
static uint64_t fingerprint_of(const Training *training)
{
    const Layout *layout = &training->layout;
    const Sums *sums = &training->sums;
    uint64_t fingerprint = scramble(sums->rows + training->class_order), bits;
    for (size_t i = 0; sums->rows && i < triangle_start(layout->shape.dense); i++) {
        memcpy(&bits, &sums->gram.cells[i].hi, sizeof bits);
        fingerprint = scramble(fingerprint ^ bits);
    }
    for (size_t c = 0; sums->rows && c < layout->shape.categories; c++) {
        for (size_t level = 0; level < layout->levels[c].count; level++) {
            memcpy(&bits,
                   &triangle_at(&sums->gram, layout->shape.factors[c].column[level],
                                layout->shape.dense - 1)
                        ->hi,
                   sizeof bits);
            fingerprint += bits ? scramble(layout->levels[c].entries[level].hash ^ bits) : 0;
        }
    }
    return fingerprint;
}

void partial_put_shard(Buffer *out, const Training *training, const char *name)
{
    buffer_printf(out, "# shard: %016llx ", (unsigned long long)fingerprint_of(training));
    escape_text(out, text_of(name ? name : ""));
    out->length -= !name;
    buffer_put_char(out, '\n');
}

void partial_put_sums(Buffer *out, const Training *training)
{
    const Layout *layout = &training->layout;
    const Sums *sums = &training->sums;
    Document facts = {0};
    document_add_number(&facts, "rows", (double)sums->rows);
    training_add_facts(training, &facts);
    document_put_entries(out, &facts);
    document_free(&facts);
    layout_put(out, layout, sums->rows ? sums->ranges : NULL, true);
    size_t *classes = levels_sorted(&layout->classes), *order = layout_written_order(layout);
    layout_put_classes(out, layout, classes, layout->classes.count);
    buffer_puts(out, "# totals:");
    put_wide(out, sums->frequency);
    put_wide(out, sums->log_precision);
    for (size_t k = 0; k < layout->classes.count; k++) {
        put_wide(out, sums->classes[classes[k]].weight);
        put_wide(out, sums->classes[classes[k]].frequency);
    }
    buffer_put_char(out, '\n');
    put_triangle(out, "sums", &sums->gram, order, sums->rows ? layout->shape.columns : 0);
    free(classes);
    free(order);
}

bool partial_write(Buffer *text, Output *output, Error *error)
{
    buffer_puts(text, "# end\n");
    bool ok = output_write(output, buffer_text(text), error);
    buffer_free(text);
    return ok;
}

// Adds the shard's levels and classes to the total's, and lists where its columns go.
static bool unite_levels(Layout *total, const Layout *shard, size_t *columns, Error *error)
{
    const Shape *shape = &shard->shape;
    for (size_t c = 0; c < shape->categories; c++)
        for (size_t level = 0; level < shard->levels[c].count; level++)
            names_add(&total->levels[c], names_text(&shard->levels[c], level));
    for (size_t code = 0; code < shard->classes.count; code++)
        names_add(&total->classes, names_text(&shard->classes, code));
    if (!layout_admit_levels(total, error))
        return false;
    for (size_t j = 0; j < shape->dense; j++)
        columns[j] = j;
    for (size_t f = 0; f < shape->factor_count; f++) {
        size_t c = shape->factors[f].category;
        for (size_t level = 0; level < shape->factors[f].levels; level++)
            columns[shape->factors[f].column[level]] =
                total->shape.factors[f]
                    .column[names_find(&total->levels[c], names_text(&shard->levels[c], level))];
    }
    return true;
}

static bool add_counts(Training *total, const Document *partial)
{
    bool ok = true;
    for (const Entry *entry = partial->entries; ok && entry < partial->entries + partial->count;
         entry++) {
        Text rest = entry->value;
        size_t count = 0;
        int kind = choice_number("rows|rows_dropped|rows_zero_weight|missing", entry->key.bytes);
        ok = !kind || take_index(&rest, 1ULL << 53, &count);
        total->rows = total->sums.rows += kind == 1 ? count : 0;
        total->dropped += kind == 2 ? count : 0;
        total->zero_weight += kind == 3 ? count : 0;
        training_count_missing(total, rest, kind == 4 ? count : 0);
    }
    return ok;
}

static bool add_totals(Training *total, const Layout *shard, const Extent *ranges,
                       const Document *partial)
{
    Sums *sums = &total->sums;
    Text rest = document_text(partial, "totals");
    bool ok = take_wide(&rest, &sums->frequency) && take_wide(&rest, &sums->log_precision);
    for (size_t code = 0; ok && code < shard->classes.count; code++) {
        ClassSums *own =
            &sums->classes[names_find(&total->layout.classes, names_text(&shard->classes, code))];
        ok = take_wide(&rest, &own->weight) && take_wide(&rest, &own->frequency);
    }
    for (size_t j = 0; document_number(partial, "rows") > 0 && j < sums->dense; j++)
        extent_unite(&sums->ranges[j], ranges[j]);
    return ok && !rest.length && document_find(partial, "rows");
}

static bool merge_shard(Training *total, const Layout *shard, const Extent *ranges,
                        const Document *partial, size_t *columns, Error *error)
{
    Layout *layout = &total->layout;
    if (!layout_agrees(layout, shard))
        return fail(
            error,
            "%s:%zu: this partial fit is of another design than the first\n"
            "Give rg-design the same -y and -x for every shard, with cat() around each category.",
            partial->name, partial->entries[0].line);
    if (!unite_levels(layout, shard, columns, error))
        return false;
    sums_grow(&total->sums, layout->shape.dense, layout->shape.columns, layout->classes.count);
    if (!add_counts(total, partial) || !add_totals(total, shard, ranges, partial))
        return fail_as_damaged(partial, NULL, "its counts or totals are wrong", error);
    return add_triangle(&total->sums.gram, partial, "sums", columns,
                        document_number(partial, "rows") > 0 ? shard->shape.columns : 0, error);
}

bool partial_merge_sums(Training *total, const Document *partial, size_t **columns, size_t *width,
                        Error *error)
{
    Layout shard = {0};
    Extent *ranges = NULL;
    bool ok = total->layout.count || layout_read(&total->layout, &ranges, partial, error);
    free(ranges);
    ranges = NULL;
    ok = ok && layout_read(&shard, &ranges, partial, error);
    size_t *placed = NEW(size_t, shard.shape.columns);
    ok = ok && merge_shard(total, &shard, ranges, partial, placed, error);
    if (columns) {
        *columns = placed;
        *width = shard.shape.columns;
    } else {
        free(placed);
    }
    layout_free(&shard);
    free(ranges);
    return ok;
}

bool partials_read(Strings paths,
                   bool (*take)(void *context, const Document *partial, Error *error),
                   void *context, Error *error)
{
    if (!paths.count && isatty(STDIN_FILENO))
        return fail_usage(error, "no input: name the partial fits, or pipe them in");
    bool ok = true;
    for (size_t i = 0; ok && i < larger(paths.count, 1); i++) {
        LineReader reader;
        ok = lines_open(&reader, paths.count ? paths.items[i] : "-", error);
        for (size_t read = 0, entries = 1; ok && entries; read++) {
            Document partial;
            ok = document_read(&partial, &reader, "rg-partial", error) &&
                 (!partial.count || take(context, &partial, error));
            entries = partial.count;
            if (ok && !entries && !read)
                ok = fail(error, "%s: the input is empty, where a partial fit should be",
                          reader.source.name);
            document_free(&partial);
        }
        lines_close(&reader);
    }
    return ok;
}
