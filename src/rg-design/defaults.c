#include "defaults.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "family/rows.h"
#include "sniff/values.h"

// The patterns serve only the advice on what to leave out, so so many bytes of them are enough.
enum { MOST_PATTERN_BYTES = 1 << 20, WORD_BITS = 64 };

// A large category looks like an identifier until its levels come round again, so the verdict
// waits for the end of the table; but for no more rows than this, which bounds the memory.
enum { MOST_ROWS_COUNTED = 2000000 };

void defaults_check_init(DefaultsCheck *check, const Plan *plan)
{
    *check = (DefaultsCheck){.plan = plan,
                             .counts_levels =
                                 !context_trusts(plan->program.table->context, GUARD_IDENTIFIER),
                             .words = plan->count / WORD_BITS + 1,
                             .sole_gaps = NEW(size_t, plan->count),
                             .levels = NEW(Names, plan->count)};
    for (size_t i = 0; i < plan->count; i++) {
        const OutColumn *column = &plan->columns[i];
        if (column->by_default)
            check->default_count++;
        // A row that stands for many can bear a coefficient of its own.
        if (column->role == TAG_COUNT || column->role == TAG_TRIALS)
            check->counts_levels = false;
    }
}

void defaults_check_free(DefaultsCheck *check)
{
    for (size_t i = 0; i < check->plan->count; i++)
        names_free(&check->levels[i]);
    free(check->levels);
    free(check->sole_gaps);
    names_free(&check->patterns);
    free(check->pattern_rows);
}

static void mark_gap(RowGaps *own, const Block *block, size_t row, size_t column)
{
    if (!own->any_gap) {
        RESERVE(own->gaps, own->capacity, block->rows * own->words);
        memset(own->gaps, 0, block->rows * own->words * sizeof *own->gaps);
        own->any_gap = true;
    }
    own->gaps[row * own->words + column / WORD_BITS] |= 1ULL << column % WORD_BITS;
}

static void find_gaps_in(RowGaps *own, const Frame *frame, const Block *block, Operand operand,
                         size_t column)
{
    if (operand.step == NOT_FOUND) {
        const FieldStrip labels = block_column_strip(block, operand.column);
        const MissingMarks *marks = block->file->marks_of[operand.column];
        for (size_t row = 0; row < block->rows; row++)
            if (is_missing(marks, strip_text(labels, row), block->file->dialect.point))
                mark_gap(own, block, row, column);
        return;
    }
    if (frame->results[operand.step].labels) {
        NumberString room;
        for (size_t row = 0; row < block->rows; row++)
            if (!frame_label(frame, block, operand, row, &room).length)
                mark_gap(own, block, row, column);
        return;
    }
    const NumberColumn *read = frame->results[operand.step].column;
    if (read && !read->gaps)
        return;
    const double *values = frame_values(frame, operand.step);
    for (size_t row = 0; row < block->rows; row++)
        if (isnan(values[row]))
            mark_gap(own, block, row, column);
}

void row_gaps_find(RowGaps *own, const DefaultsCheck *check, const Frame *frame, const Block *block)
{
    own->any_gap = false;
    own->words = check->words;
    if (!check->default_count)
        return;
    for (size_t i = 0; i < check->plan->count; i++) {
        const OutColumn *column = &check->plan->columns[i];
        if (column->kind != OUT_BIAS && !tag_meanings[column->role].is_carried)
            find_gaps_in(own, frame, block, column->operand, i);
    }
}

static void add_levels(DefaultsCheck *check, const Frame *frame, const Block *block, size_t row)
{
    Buffer scratch = {0};
    for (size_t i = 0; i < check->plan->count; i++) {
        const OutColumn *column = &check->plan->columns[i];
        if (column->kind != OUT_CATEGORY || !column->by_default)
            continue;
        NumberString room;
        Text label = frame_label(frame, block, column->operand, row, &room);
        label = label_or_code_normalised(label, holds_codes(block, column->operand),
                                         point_of(block, column->operand), &scratch);
        names_add(&check->levels[i], label);
    }
    buffer_free(&scratch);
}

static size_t count_levels(const DefaultsCheck *check)
{
    size_t count = 0;
    for (size_t i = 0; i < check->plan->count; i++)
        count += check->levels[i].count;
    return count;
}

// Of the column that a default predictor is made from.
static Text name_of(const OutColumn *column)
{
    const Term *term = column->term;
    while (term->count)
        term =
            term->arguments[term_contains(term->arguments[0], TERM_COLUMN) ? 0 : term->count - 1];
    return term->text;
}

static bool is_identifier(const DefaultsCheck *check, size_t column)
{
    return check->counts_levels &&
           looks_like_identifier(check->levels[column].count, check->complete_rows);
}

static bool has_identifier(const DefaultsCheck *check)
{
    for (size_t i = 0; i < check->plan->count; i++)
        if (is_identifier(check, i))
            return true;
    return false;
}

// It has shown itself only after the first rows, or among the complete ones: too late to leave out.
static bool refuse_identifier(const DefaultsCheck *check, Error *error)
{
    if (!has_identifier(check))
        return true;
    ShortList names = {0};
    for (size_t i = 0; i < check->plan->count; i++)
        if (is_identifier(check, i))
            short_list_add(&names, name_of(&check->plan->columns[i]));
    error_set(
        error, STATUS_FAILED,
        "%s: text with nearly every value different, like an identifier: %s\n"
        "Leave it out with --drop, or choose the predictors with -x. --trust=identifier makes it a category.",
        check->plan->program.table->name, short_list_finish(&names));
    short_list_free(&names);
    return false;
}

enum { NO_GAP = SIZE_MAX, SEVERAL_GAPS = SIZE_MAX - 1 };

// The one column that a row lacks, or one of those two. `dropped` marks columns to pass over, or is
// NULL.
static size_t sole_gap(const uint64_t *gaps, const uint64_t *dropped, size_t words)
{
    size_t found = NO_GAP;
    for (size_t word = 0; word < words; word++) {
        uint64_t bits = dropped ? gaps[word] & ~dropped[word] : gaps[word];
        if (!bits)
            continue;
        if (found != NO_GAP || bits & (bits - 1))
            return SEVERAL_GAPS;
        found = word * WORD_BITS + (size_t)__builtin_ctzll(bits);
    }
    return found;
}

static void count_pattern(DefaultsCheck *check, const uint64_t *gaps)
{
    Text pattern = {(const char *)gaps, check->words * sizeof *gaps};
    size_t known = check->patterns.count;
    size_t place = known * pattern.length < MOST_PATTERN_BYTES
                       ? names_add(&check->patterns, pattern)
                       : names_find(&check->patterns, pattern);
    if (place == known)
        APPEND(check->pattern_rows, known, 0);
    if (place != NOT_FOUND)
        check->pattern_rows[place]++;
}

static void count_rows(DefaultsCheck *check, const RowGaps *own, const Frame *frame,
                       const Block *block)
{
    if (!own->any_gap && !check->counts_levels) {
        check->complete_rows += block->rows - block->dropped;
        return;
    }
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        const uint64_t *gaps = own->any_gap ? own->gaps + row * own->words : NULL;
        size_t gap = gaps ? sole_gap(gaps, NULL, own->words) : NO_GAP;
        if (gap == SEVERAL_GAPS) {
            count_pattern(check, gaps);
        } else if (gap != NO_GAP) {
            check->sole_gaps[gap]++;
        } else {
            check->complete_rows++;
            if (check->counts_levels)
                add_levels(check, frame, block, row);
        }
    }
}

bool defaults_check_add(DefaultsCheck *check, const RowGaps *own, const Frame *frame,
                        const Block *block, Error *error)
{
    if (!check->default_count)
        return true;
    // No model has more numbers, so with so many rows to spare some degrees of freedom are left.
    bool has_rows_to_spare = check->complete_rows > count_levels(check) + MOST_COEFFICIENTS;
    if (has_rows_to_spare && !has_identifier(check))
        check->counts_levels = false;
    if (check->complete_rows > MOST_ROWS_COUNTED) {
        if (!refuse_identifier(check, error))
            return false;
        check->counts_levels = false;
    }
    count_rows(check, own, frame, block);
    return true;
}

// What would be left of the rows, if some columns were dropped.
typedef struct {
    uint64_t *dropped;
    size_t complete_rows, rows;
    size_t *sole_gaps, *gaps; // for each of the plan's columns
} Remainder;

static bool has_bit(const uint64_t *bits, size_t column)
{
    return bits[column / WORD_BITS] >> column % WORD_BITS & 1;
}

static void count_remainder(Remainder *left, const DefaultsCheck *check)
{
    size_t columns = check->plan->count;
    left->rows = left->complete_rows = check->complete_rows;
    for (size_t i = 0; i < columns; i++) {
        bool is_dropped = has_bit(left->dropped, i);
        left->gaps[i] = check->sole_gaps[i];
        left->sole_gaps[i] = is_dropped ? 0 : check->sole_gaps[i];
        left->complete_rows += is_dropped ? check->sole_gaps[i] : 0;
        left->rows += check->sole_gaps[i];
    }
    uint64_t *gaps = NEW(uint64_t, check->words);
    for (size_t place = 0; place < check->patterns.count; place++) {
        memcpy(gaps, names_text(&check->patterns, place).bytes, check->words * sizeof *gaps);
        size_t rows = check->pattern_rows[place], gap = sole_gap(gaps, left->dropped, check->words);
        left->rows += rows;
        if (gap == NO_GAP)
            left->complete_rows += rows;
        else if (gap != SEVERAL_GAPS)
            left->sole_gaps[gap] += rows;
        for (size_t i = 0; i < columns; i++)
            left->gaps[i] += has_bit(gaps, i) ? rows : 0;
    }
    free(gaps);
}

// It is missing in over half of the rows that the others would keep. Where no row is complete, the
// gaps of several hide each other, and it is enough to be missing in over half of all the rows.
static bool is_sparse(const Remainder *left, size_t column)
{
    return left->sole_gaps[column] > left->complete_rows ||
           (!left->complete_rows && 2 * left->gaps[column] > left->rows);
}

static bool has_sparse(const Remainder *left, const Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->columns[i].by_default && !has_bit(left->dropped, i) && is_sparse(left, i))
            return true;
    return false;
}

static void drop_sparse(Remainder *left, const Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->columns[i].by_default && (is_sparse(left, i) || 2 * left->gaps[i] > left->rows))
            left->dropped[i / WORD_BITS] |= 1ULL << i % WORD_BITS;
}

// As the value of --drop, in quotes for a shell.
static void put_drop_list(Buffer *out, const Names *names)
{
    Buffer list = {0};
    for (size_t i = 0; i < names->count; i++) {
        Term *name = term_column(names_text(names, i));
        term_spell(&list, name);
        buffer_puts(&list, i + 1 < names->count ? "," : "");
        term_free(name);
    }
    buffer_put_char(out, '\'');
    for (size_t i = 0; i < list.length; i++)
        buffer_put(out, list.bytes[i] == '\'' ? text_of("'\\''") : (Text){&list.bytes[i], 1});
    buffer_put_char(out, '\'');
    buffer_free(&list);
}

static void describe_sparse(const DefaultsCheck *check, const Remainder *left, Error *error)
{
    enum { LONGEST_DROP_LIST = 1500 }; // bytes, for which a message has room
    const Plan *plan = check->plan;
    Names names = {0};
    ShortList shown = {0};
    for (size_t i = 0; i < plan->count; i++)
        if (has_bit(left->dropped, i) &&
            names_add(&names, name_of(&plan->columns[i])) == shown.count)
            short_list_add(&shown, name_of(&plan->columns[i]));
    Buffer list = {0};
    put_drop_list(&list, &names);
    error_set(
        error, STATUS_FAILED,
        "%s: there are %zu complete rows, but would be %zu without the sparse column%s %s\n"
        "Fill the gaps with -x 'impute(.)', or leave %s out with --drop %s. To fit on the complete rows, say --trust=sparse.",
        plan->program.table->name, check->complete_rows, left->complete_rows, plural(names.count),
        short_list_finish(&shown), names.count == 1 ? "it" : "them",
        list.length <= LONGEST_DROP_LIST ? buffer_string(&list) : "(rg-describe lists them)");
    buffer_free(&list);
    short_list_free(&shown);
    names_free(&names);
}

static bool refuse_sparse_predictors(const DefaultsCheck *check, Error *error)
{
    const Plan *plan = check->plan;
    if (check->default_count < 2 || context_trusts(plan->program.table->context, GUARD_SPARSE))
        return true;
    Remainder left = {NEW(uint64_t, check->words), .sole_gaps = NEW(size_t, plan->count),
                      .gaps = NEW(size_t, plan->count)};
    count_remainder(&left, check);
    bool refuses = has_sparse(&left, plan);
    while (has_sparse(&left, plan)) {
        drop_sparse(&left, plan);
        count_remainder(&left, check);
    }
    refuses = refuses && left.complete_rows; // else it is the target that is missing
    if (refuses)
        describe_sparse(check, &left, error);
    free(left.dropped);
    free(left.sole_gaps);
    free(left.gaps);
    return !refuses;
}

static bool refuse_saturating_category(const DefaultsCheck *check, Error *error)
{
    const Plan *plan = check->plan;
    size_t numbers = 1, contrasts = 0, largest = 0; // the first number is the bias
    for (size_t i = 0; i < plan->count; i++) {
        size_t levels = check->levels[i].count;
        if (levels)
            contrasts += levels - 1;
        else if (plan->columns[i].by_default)
            numbers++;
        if (levels > check->levels[largest].count)
            largest = i;
    }
    size_t rows = check->complete_rows;
    if (!check->counts_levels || numbers >= rows || numbers + contrasts < rows)
        return true;
    return fail(
        error,
        "%s: column %s is text with %zu levels in %zu rows, so a fit would be exact and tell nothing\n"
        "Leave it out with --drop, or choose the predictors with -x. --trust=identifier makes it a category.",
        plan->program.table->name, SHOWN(name_of(&plan->columns[largest])),
        check->levels[largest].count, rows);
}

bool defaults_check_finish(const DefaultsCheck *check, Error *error)
{
    return refuse_sparse_predictors(check, error) && refuse_identifier(check, error) &&
           refuse_saturating_category(check, error);
}
