#include "inputs.h"

#include "base/memory.h"

typedef bool Binder(Program *program, Term *term, Operand *operand, Error *error);

static bool bind_term(Inputs *inputs, const Term *term, Binder *binder, Operand *operand,
                      Error *error)
{
    Term *copy = term_copy(term);
    bool ok = binder(&inputs->program, copy, operand, error);
    term_free(copy);
    if (!ok && error->status == STATUS_FAILED) {
        Error cause = *error;
        char *spelling = term_spelling(term);
        error_set(
            error, STATUS_FAILED,
            "%s\nThe model needs %s. If the table has it under another name, say --let NAME=OTHER.",
            cause.message, SHOWN_STRING(spelling));
        free(spelling);
    }
    return ok;
}

RangeWatch inputs_watch(Inputs *inputs, const DesignColumn *column, Operand operand)
{
    Extent range = inputs->model->ranges[column->slot];
    if (operand.column != NOT_FOUND)
        inputs->program.steps[operand.step].no_null = range.least;
    if (context_trusts(inputs->context, GUARD_RANGE))
        return (RangeWatch){0};
    return range_watch(column->header, range, column->term->kind != TERM_COLUMN);
}

static bool bind_number(Inputs *inputs, const DesignColumn *column, Error *error)
{
    NumberInput input = {.column = column};
    if (!bind_term(inputs, column->term, program_add_numbers, &input.operand, error))
        return false;
    if (column->kind == DESIGN_NUMBER)
        input.watch = inputs_watch(inputs, column, input.operand);
    APPEND(inputs->numbers, inputs->number_count, input);
    return true;
}

static bool bind_category(Inputs *inputs, const DesignColumn *column, Error *error)
{
    LabelInput input = {.category = column};
    if (!bind_term(inputs, column->term, program_add_labels, &input.operand, error))
        return false;
    input.name = text_copy(text_of(column->header));
    APPEND(inputs->labels, inputs->label_count, input);
    return true;
}

// Of a term CATEGORY=LEVEL.
static void add_level(Names *levels, const Term *test)
{
    const Term *level = test->right;
    names_add(levels,
              level->kind == TERM_LITERAL ? level->text : text_of(SHOWN_NUMBER(level->number)));
}

// The category's levels are its reference, and those that the model has a term for.
static bool bind_one_hot(Inputs *inputs, const Term *reference, Error *error)
{
    const Design *design = inputs->model->design;
    LabelInput input = {0};
    if (!bind_term(inputs, reference->left, program_add_labels, &input.operand, error))
        return false;
    input.name = term_spelling(reference->left);
    add_level(&input.one_hot_levels, reference);
    for (size_t i = 0; i < design->count; i++) {
        const Term *term = design->columns[i].term;
        if (design->columns[i].kind == DESIGN_NUMBER && term->kind == TERM_IS &&
            term_equal(term->left, reference->left))
            add_level(&input.one_hot_levels, term);
    }
    APPEND(inputs->labels, inputs->label_count, input);
    return true;
}

// Shards may have had different references for one category.
static bool add_to_known_one_hot(Inputs *inputs, const Term *reference)
{
    char *name = term_spelling(reference->left);
    bool known = false;
    for (size_t i = 0; i < inputs->label_count; i++) {
        LabelInput *input = &inputs->labels[i];
        if (!input->category && strcmp(input->name, name) == 0) {
            add_level(&input->one_hot_levels, reference);
            known = true;
        }
    }
    free(name);
    return known;
}

// A table that has only the 0/1 columns has no labels to check.
static bool bind_references(Inputs *inputs, Error *error)
{
    const Strings *references = &inputs->model->design->recipe.steps[RECIPE_REFERENCE];
    for (size_t i = 0; i < references->count; i++) {
        Term *reference = term_of_header(text_of(references->items[i]));
        bool ok = true;
        if (reference->kind != TERM_IS)
            ok = fail(error, "the model's recipe is damaged: %s names no level",
                      SHOWN_STRING(references->items[i]));
        else if (program_has(&inputs->program, reference->left) &&
                 !add_to_known_one_hot(inputs, reference))
            ok = bind_one_hot(inputs, reference, error);
        term_free(reference);
        if (!ok)
            return false;
    }
    return true;
}

bool inputs_bind(Inputs *inputs, bool with_weight, Error *error)
{
    const Design *design = inputs->model->design;
    inputs->program.from_user = false;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        bool is_number = column->kind == DESIGN_NUMBER || column->role == TAG_OFFSET ||
                         (column->role == TAG_WEIGHT && with_weight);
        if (is_number && !bind_number(inputs, column, error))
            return false;
        if (column->kind == DESIGN_CATEGORY && !bind_category(inputs, column, error))
            return false;
    }
    return bind_references(inputs, error);
}

void inputs_free(Inputs *inputs)
{
    for (size_t i = 0; i < inputs->label_count; i++) {
        free(inputs->labels[i].name);
        names_free(&inputs->labels[i].one_hot_levels);
    }
    free(inputs->labels);
    free(inputs->numbers);
    program_free(&inputs->program);
}

static const Names *levels_of(const Inputs *inputs, const LabelInput *input)
{
    return input->category ? design_levels(inputs->model->design, input->category)
                           : &input->one_hot_levels;
}

static void refuse_unseen(const LabelInput *input, const Names *levels, Text label, Block *block,
                          size_t row)
{
    size_t nearest = names_nearest(levels, label);
    Buffer hint = {0};
    if (nearest != NOT_FOUND)
        buffer_printf(&hint, " (it has \"%s\")", SHOWN(names_text(levels, nearest)));
    block_refuse(
        block, row,
        "%s: the model has not seen the level \"%s\"%s\nSay --unseen missing to leave such rows without a prediction.",
        SHOWN_STRING(input->name), SHOWN(label), buffer_string(&hint));
    buffer_free(&hint);
}

// Sets each row's level, or NO_LEVEL. A row whose level is unseen gets a bias of NaN.
static void read_levels(const Inputs *inputs, size_t place, InputBlock *own, Block *block,
                        int32_t *codes)
{
    const LabelInput *input = &inputs->labels[place];
    const Names *levels = levels_of(inputs, input);
    LabelCache *cache = &own->caches[place];
    char point = '.'; // of a label that we have computed
    if (input->operand.step == NOT_FOUND)
        point = block->file->dialect.point;
    frame_cache_labels(&own->frame, block, input->operand, cache, codes);
    for (size_t row = 0; row < block->rows; row++) {
        if (codes[row] == NO_LEVEL)
            continue;
        size_t written = (size_t)codes[row];
        int32_t *code = &cache->code[written];
        if (*code == UNRESOLVED) {
            size_t level = names_find(levels, label_normalised(names_text(&cache->written, written),
                                                               point, &own->scratch));
            *code = level == NOT_FOUND ? NO_LEVEL : (int32_t)level;
        }
        codes[row] = *code;
        if (*code != NO_LEVEL)
            continue;
        own->unseen++;
        rows_column(&own->rows, BIAS_COLUMN)[row] = NAN;
        if (!inputs->unseen_is_missing)
            refuse_unseen(input, levels, names_text(&cache->written, written), block, row);
    }
}

static void fill_with_ones(double *values, size_t count)
{
    for (size_t row = 0; row < count; row++)
        values[row] = 1;
}

static double *place_of(const Rows *rows, const DesignColumn *column)
{
    switch (column->role) {
    case TAG_OFFSET: return rows->offset;
    case TAG_WEIGHT: return rows->weight;
    default: return rows_column(rows, column->slot);
    }
}

void inputs_read(const Inputs *inputs, InputBlock *own, Block *block)
{
    const Design *design = inputs->model->design;
    Rows *rows = &own->rows;
    if (!own->caches) {
        own->cache_count = inputs->label_count;
        own->caches = NEW(LabelCache, own->cache_count);
    }
    frame_run(&own->frame, &inputs->program, block);
    *rows = rows_make(&design->layout, block->rows, &own->memory);
    fill_with_ones(rows_column(rows, BIAS_COLUMN), rows->count);
    if (layout_has_weights(&design->layout)) {
        fill_with_ones(rows->weight, rows->count);
        fill_with_ones(rows->frequency, rows->count);
    }
    for (size_t i = 0; i < inputs->number_count; i++) {
        const NumberInput *input = &inputs->numbers[i];
        memcpy(place_of(rows, input->column), frame_values(&own->frame, input->operand.step),
               rows->count * sizeof(double));
    }

    own->unseen = 0;
    for (size_t i = 0; i < inputs->label_count; i++) {
        const DesignColumn *category = inputs->labels[i].category;
        if (!category)
            RESERVE(own->one_hot_codes, own->code_capacity, rows->count);
        read_levels(inputs, i, own, block,
                    category ? rows_codes(rows, design_factor(design, category)->category)
                             : own->one_hot_codes);
    }
    rows->count = block->rows; // an unseen level may have cut the block short
}

bool inputs_merge(Inputs *inputs, const InputBlock *own, const Block *block, Error *error)
{
    frame_merge(&own->frame, &inputs->program, block);
    inputs->unseen += own->unseen;
    for (size_t i = 0; i < inputs->number_count; i++) {
        NumberInput *input = &inputs->numbers[i];
        if (!range_watch_add(&input->watch, frame_values(&own->frame, input->operand.step), block,
                             error))
            return false;
    }
    return true;
}

bool inputs_finish(const Inputs *inputs, Error *error)
{
    if (!program_finish(&inputs->program, error))
        return false;
    for (size_t i = 0; i < inputs->number_count; i++)
        if (!range_watch_finish(&inputs->numbers[i].watch, error))
            return false;
    return true;
}

void input_block_free(InputBlock *own)
{
    for (size_t i = 0; i < own->cache_count; i++)
        label_cache_free(&own->caches[i]);
    free(own->caches);
    free(own->one_hot_codes);
    frame_free(&own->frame);
    buffer_free(&own->memory);
    buffer_free(&own->scratch);
}
