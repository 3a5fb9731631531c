#include "shard/partial.h"

#include "base/memory.h"
#include "model/design_text.h"
#include "shard/exact_text.h"
#include "term/levels.h"
#include "train/absorbing.h"

// Writing

void partial_put_opening(Buffer *out, const Training *training)
{
    // A reader of the first format would merge sums without a bias into a fit with one.
    int format = training->no_bias ? RECIPE_FORMAT : design_format(&training->design);
    buffer_printf(out, "# rg-partial: %d\n# family: %s\n", format,
                  training->design.layout.family->name);
}

static void put_counts(Buffer *out, const Training *training)
{
    Facts facts;
    facts_init(&facts);
    facts.rows = (double)training->rows;
    training_add_facts(training, &facts);
    Document keys = {0};
    facts_list_rows(&keys, &facts);
    document_put_entries(out, &keys);
    document_free(&keys);
    facts_free(&facts);
}

static void put_design(Buffer *out, const Training *training)
{
    const Design *design = &training->design;
    Extent *ranges = NEW(Extent, design->layout.dense);
    for (size_t j = 0; j < design->layout.dense; j++)
        ranges[j] = sums_range(&training->sums, j);
    design_put(out, design, training->rows ? ranges : NULL, !training->no_bias);
    free(ranges);
}

static void put_classes_and_totals(Buffer *out, const Training *training)
{
    const Design *design = &training->design;
    size_t *classes = levels_sorted(&design->classes);
    design_put_classes(out, design, classes, design->classes.count);
    RowTotals totals = sums_totals(&training->sums);
    buffer_puts(out, "# totals:");
    put_dd(out, totals.frequency);
    put_dd(out, totals.constants.log_factor);
    for (size_t i = 0; i < design->classes.count; i++) {
        ClassSums class = sums_class(&training->sums, classes[i]);
        put_dd(out, class.weight);
        put_dd(out, class.observations);
    }
    buffer_put_char(out, '\n');
    if (totals.constants.saturated_loss.hi != 0) {
        buffer_puts(out, "# saturated_loss:");
        put_dd(out, totals.constants.saturated_loss);
        buffer_put_char(out, '\n');
    }
    if (totals.constants.exposure.hi != 0) {
        buffer_puts(out, "# events:");
        put_dd(out, totals.constants.events);
        put_dd(out, totals.constants.squared_events);
        put_dd(out, totals.constants.exposure);
        buffer_put_char(out, '\n');
    }
    free(classes);
}

static DoubleDouble product_of(const void *sums, size_t i, size_t j)
{
    return sums_product(sums, i, j);
}

// As put_matrix does, but without asking for every cell where two levels might meet.
static void put_sparse_sums(Buffer *out, MatrixLines lines, const Sums *sums)
{
    const LevelSums *levels = sums_levels(sums);
    // Numbered from the last line up, a crossing is listed with the later of its two lines.
    size_t last = lines.count - 1;
    uint32_t *from_last = NEW(uint32_t, lines.count);
    for (size_t i = 0; i < lines.count; i++)
        from_last[lines.order[i]] = (uint32_t)(last - i);
    SparseRows crossings = {0};
    level_sums_list_crossings(levels, from_last, &crossings);

    for (size_t i = 0; i < lines.count; i++) {
        put_matrix_line_start(out, lines, i);
        for (size_t j = 0; j < smaller(i, levels->dense); j++)
            put_matrix_cell(out, j, sums_product(sums, lines.order[i], lines.order[j]));
        SparseRow row = sparse_row(&crossings, last - i);
        for (size_t k = 0; k < row.count; k++)
            put_matrix_cell(out, last - row.column[k], row.value[k]);
        put_matrix_cell(out, i, sums_product(sums, lines.order[i], lines.order[i]));
        buffer_put_char(out, '\n');
    }
    sparse_rows_free(&crossings);
    free(from_last);
}

void partial_put_sums(Buffer *out, const Training *training)
{
    put_counts(out, training);
    put_design(out, training);
    put_classes_and_totals(out, training);
    for (size_t i = 0; i < training->window_groups.count; i++)
        buffer_printf(out, "# window_group: %s\n", names_text(&training->window_groups, i).bytes);
    if (!training->rows)
        return;
    size_t *order = design_written_order(&training->design);
    MatrixLines lines = {"sums", order, training->design.layout.columns};
    if (sums_levels(&training->sums))
        put_sparse_sums(out, lines, &training->sums);
    else
        put_matrix(out, lines, product_of, &training->sums);
    free(order);
}

void partial_put_end(Buffer *out)
{
    buffer_puts(out, "# end\n");
}

// Merging

// A partial, with its design read.
typedef struct {
    const Document *text;
    Design design;
    Extent *ranges;
    size_t rows;
} Shard;

// Once the total has the shard's levels.
static ColumnMap map_columns(const Design *total, const Design *shard)
{
    const RowLayout *layout = &shard->layout;
    ColumnMap map = {NEW(size_t, layout->columns), layout->columns};
    for (size_t j = 0; j < layout->dense; j++)
        map.columns[j] = j;
    for (size_t f = 0; f < layout->factor_count; f++) {
        const Factor *factor = &layout->factors[f];
        for (size_t level = 0; level < factor->levels; level++) {
            Text label = names_text(&shard->levels[factor->category], level);
            size_t total_level = names_find(&total->levels[factor->category], label);
            map.columns[factor->column[level]] = total->layout.factors[f].column[total_level];
        }
    }
    return map;
}

static bool take_count(Text *rest, size_t *count)
{
    return take_index(rest, 1ULL << 53, count); // past that, a double loses count
}

// A count that is not given is 0.
static bool add_count(const Document *partial, const char *key, size_t *total)
{
    Text text = document_text(partial, key);
    size_t count = 0;
    bool ok = !document_find(partial, key) || take_count(&text, &count);
    *total += count;
    return ok;
}

static bool add_counts(Training *total, Shard *shard)
{
    const Document *partial = shard->text;
    if (!document_find(partial, "rows") || !add_count(partial, "rows", &shard->rows) ||
        !add_count(partial, "rows_dropped", &total->dropped) ||
        !add_count(partial, "rows_zero_weight", &total->zero_weight))
        return false;
    total->rows += shard->rows;
    for (size_t i = 0; i < partial->count; i++) {
        if (!text_is(partial->entries[i].key, "missing"))
            continue;
        Text column = partial->entries[i].value;
        size_t count;
        if (!take_count(&column, &count))
            return false;
        training_count_missing(total, column, count);
    }
    return true;
}

static bool add_totals(Training *total, const Shard *shard)
{
    RowTotals totals = {.rows = shard->rows};
    Text rest = document_text(shard->text, "totals");
    Text saturated = document_text(shard->text, "saturated_loss");
    if (!take_dd(&rest, &totals.frequency) || !take_dd(&rest, &totals.constants.log_factor))
        return false;
    if (saturated.length && !take_dd(&saturated, &totals.constants.saturated_loss))
        return false;
    Text events = document_text(shard->text, "events");
    if (events.length && (!take_dd(&events, &totals.constants.events) ||
                          !take_dd(&events, &totals.constants.squared_events) ||
                          !take_dd(&events, &totals.constants.exposure)))
        return false;
    sums_add_totals(&total->sums, totals);

    const Names *classes = &shard->design.classes;
    for (size_t code = 0; code < classes->count; code++) {
        ClassSums class;
        if (!take_dd(&rest, &class.weight) || !take_dd(&rest, &class.observations))
            return false;
        sums_add_class(&total->sums, names_find(&total->design.classes, names_text(classes, code)),
                       class);
    }
    return !rest.length;
}

static void add_product(void *sums, size_t i, size_t j, DoubleDouble product)
{
    sums_add_product(sums, i, j, product);
}

static bool add_sums(Training *total, Shard *shard, const ColumnMap *map, Error *error)
{
    sums_make_room(&total->sums, &total->design.layout);
    if (!add_counts(total, shard) || !add_totals(total, shard))
        return fail_as_damaged(shard->text, NULL, "its counts or totals are wrong", error);
    if (shard->rows)
        for (size_t j = 0; j < shard->design.layout.dense; j++)
            sums_add_range(&total->sums, j, shard->ranges[j]);
    MatrixLines lines = {"sums", map->columns, shard->rows ? map->count : 0};
    return add_matrix(shard->text, lines, add_product, &total->sums, error);
}

static bool add_window_groups(Training *total, const Document *partial, Error *error)
{
    for (size_t i = 0; i < partial->count; i++) {
        const Entry *entry = &partial->entries[i];
        if (!text_is(entry->key, "window_group"))
            continue;
        size_t known = total->window_groups.count;
        if (names_add(&total->window_groups, entry->value) < known &&
            !context_trusts(total->context, GUARD_WINDOW))
            return fail(
                error,
                "%s:%zu: the group \"%s\" is in an earlier shard too, so its windows were cut short\n"
                "Give each shard whole groups, or make one design and cut that into shards, "
                "with --trust=window here.",
                partial->name, entry->line, SHOWN(entry->value));
    }
    return true;
}

static bool lacks_bias(const Design *design)
{
    return design_find(design, DESIGN_BIAS) == NULL;
}

static bool merge_shard(Training *total, Shard *shard, bool no_bias, ColumnMap *map, Error *error)
{
    const Document *partial = shard->text;
    if (!design_agrees(&total->design, &shard->design, error)) {
        error_prefix(error, "%s:%zu: this partial fit is of another design than the first: ",
                     partial->name, partial->entries[0].line);
        return false;
    }
    total->no_bias = no_bias || lacks_bias(&total->design);
    if (!no_bias && lacks_bias(&shard->design) != total->no_bias)
        return fail(error,
                    "%s:%zu: some of the partial fits were made with --no-bias, and some without\n"
                    "Make them all alike; or, to fit through the origin, give --no-bias here.",
                    partial->name, partial->entries[0].line);
    if (!training_add_recipe(total, &shard->design.recipe, error)) {
        error_prefix(error, "%s:%zu: ", partial->name, partial->entries[0].line);
        return false;
    }
    if (!design_adopt_levels(&total->design, &shard->design, error) ||
        !check_absorbing(total, error) || !add_window_groups(total, partial, error))
        return false;
    *map = map_columns(&total->design, &shard->design);
    return add_sums(total, shard, map, error);
}

// The first partial gives the total its design.
static bool start_total(Training *total, const Document *partial, Error *error)
{
    Extent *ranges;
    bool ok = design_read(&total->design, &ranges, partial, error);
    free(ranges);
    return ok;
}

bool partial_merge(Training *total, const Document *partial, bool no_bias, ColumnMap *map,
                   Error *error)
{
    *map = (ColumnMap){0};
    if (!total->design.count && !start_total(total, partial, error))
        return false;
    Shard shard = {.text = partial};
    bool ok = design_read(&shard.design, &shard.ranges, partial, error) &&
              merge_shard(total, &shard, no_bias, map, error);
    design_free(&shard.design);
    free(shard.ranges);
    return ok;
}

static bool visit_each(LineReader *reader, PartialVisitor *visit, void *context, Error *error)
{
    for (size_t visited = 0;; visited++) {
        Document partial;
        bool ok = document_read(&partial, reader, "rg-partial", error);
        bool at_end = ok && !partial.count;
        if (ok && !at_end)
            ok = visit(context, &partial, error);
        document_free(&partial);
        if (at_end && !visited)
            return fail(error, "%s: the input is empty, where a partial fit should be",
                        reader->source.name);
        if (!ok || at_end)
            return ok;
    }
}

bool partials_read(Strings paths, PartialVisitor *visit, void *context, Error *error)
{
    if (!source_paths_or_standard_input(&paths, "name the partial fits, or pipe them in", error))
        return false;
    for (size_t i = 0; i < paths.count; i++) {
        LineReader reader;
        bool ok = lines_open(&reader, paths.items[i], error) &&
                  visit_each(&reader, visit, context, error);
        lines_close(&reader);
        if (!ok)
            return false;
    }
    return true;
}
