#include "model/inputs.h"

#include "base/memory.h"
#include "model/conversions.h"
#include "model/design_units.h"
#include "table/reading.h"
#include "term/categories.h"
#include "term/where.h"

// A design has been through the definitions that its own recipe lists.
static bool replay_definitions(Program *program, const Recipe *recorded, Strings typed,
                               Error *error)
{
    const Table *table = program->table;
    Recipe applied = {0};
    for (size_t column = 0; column < table->width; column++)
        recipe_read_header(&applied, table->columns[column].name);
    bool ok = program_replay(program, recorded->steps[RECIPE_LET], typed, applied.steps[RECIPE_LET],
                             error);
    recipe_free(&applied);
    return ok;
}

// The model's marks and then the user's; but the user's "none" takes the model's away too.
// The caller frees the list of them.
static TableOptions table_options_for(const Model *model, const TableOptions *typed)
{
    Strings recorded = model->design->recipe.steps[RECIPE_NA];
    for (size_t i = 0; i < typed->missing_marks.count; i++)
        if (na_option_clears_all(typed->missing_marks.items[i]))
            recorded.count = 0;
    TableOptions options = *typed;
    options_replay_reading(&options, &model->design->recipe);
    options.recorded_marks = recorded.count;
    options.missing_marks = (Strings){0};
    for (size_t i = 0; i < recorded.count; i++)
        APPEND(options.missing_marks.items, options.missing_marks.count, recorded.items[i]);
    for (size_t i = 0; i < typed->missing_marks.count; i++)
        APPEND(options.missing_marks.items, options.missing_marks.count,
               typed->missing_marks.items[i]);
    return options;
}

bool inputs_open(Inputs *inputs, const Model *model, const InputSettings *settings, Strings paths,
                 const Context *context, Error *error)
{
    const Recipe *recipe = &model->design->recipe;
    *inputs = (Inputs){model, context, .unseen_rule = (UnseenRule)settings->unseen,
                       .options = table_options_for(model, &settings->table)};
    if (!table_open(&inputs->table, &inputs->options, paths, context, error))
        return false;
    table_replay_codes(&inputs->table, recipe);
    program_init(&inputs->program, &inputs->table);
    return replay_definitions(&inputs->program, recipe, settings->definitions, error);
}

bool inputs_bind_term(Inputs *inputs, const Term *term, Binder *binder, Operand *operand,
                      Error *error)
{
    Term *copy = term_in_model_units(term, &inputs->program, inputs->model->design, error);
    if (!copy)
        return false;
    bool ok = binder(&inputs->program, copy, operand, error);
    term_free(copy);
    if (!ok && error->status == STATUS_FAILED) {
        Error cause = *error;
        char *spelling = term_title(term);
        error_set(
            error, STATUS_FAILED,
            "%s\nThe model needs %s. If the table has it under another name, say --let NAME=OTHER.",
            cause.message, SHOWN_STRING(spelling));
        free(spelling);
    }
    return ok;
}

bool inputs_bind_role(Inputs *inputs, Tag role, Operand *operand, Error *error)
{
    const DesignColumn *column = design_role(inputs->model->design, role);
    *operand = NO_OPERAND;
    return !column || !program_has(&inputs->program, column->term) ||
           inputs_bind_term(inputs, column->term, program_add_numbers, operand, error);
}

// Powers and products stray further from their range than what they are made of.
static bool magnifies(const Term *term)
{
    return term_contains(term, TERM_POWER) || term_contains(term, TERM_MULTIPLY) ||
           term_contains(term, TERM_DIVIDE) || term_calls(term, "exp");
}

// A spreadsheet that has lost the format of 10% saves 0.1.
static bool lacks_its_percent(const Inputs *inputs, const Term *name)
{
    const Program *program = &inputs->program;
    return text_is(recipe_unit(&inputs->model->design->recipe, name), "%") &&
           !program->reads_design && !unit_in_table(program, name).length;
}

RangeWatch inputs_watch(Inputs *inputs, const DesignColumn *column, Operand operand,
                        Conversion conversion)
{
    Extent range = inputs->model->ranges[column->slot];
    presume_range(&inputs->program, first_slot_term(column), range);
    range = (Extent){unit_convert(conversion, range.least), unit_convert(conversion, range.most)};
    if (operand.column != NOT_FOUND)
        inputs->program.steps[operand.step].nulls.known = range;
    if (context_trusts(inputs->context, GUARD_RANGE))
        return (RangeWatch){0};
    const Term *term = first_slot_term(column);
    while (term_calls(term, "clip"))
        term = term->arguments[0];
    if (term->kind != TERM_COLUMN)
        return range_watch(column->header, range,
                           magnifies(term) ? RANGE_OF_POWER : RANGE_OF_FUNCTION);
    RangeWatch watch = range_watch(term->text.bytes, range, RANGE_OF_COLUMN);
    if (lacks_its_percent(inputs, term))
        range_watch_expect_percent(&watch);
    return watch;
}

// Clipping would hide that all the values are in another unit.
static size_t step_before_clipping(const Program *program, size_t step)
{
    while (program->steps[step].function == function_named(text_of("clip")))
        step = program->steps[step].arguments[0];
    return step;
}

static bool bind_number(Inputs *inputs, const DesignColumn *column, Error *error)
{
    NumberInput input = {.column = column};
    if (!inputs_bind_term(inputs, column->term, program_add_source, &input.operand, error))
        return false;
    input.watched = step_before_clipping(&inputs->program, input.operand.step);
    if (column->kind == DESIGN_NUMBER)
        input.watch = inputs_watch(inputs, column, input.operand, (Conversion){0});
    if (input.watched != input.operand.step)
        range_watch_allow_spikes(&input.watch);
    APPEND(inputs->numbers, inputs->number_count, input);
    return true;
}

static bool bind_category(Inputs *inputs, const DesignColumn *column, Error *error)
{
    LabelInput input = {.category = column};
    if (!inputs_bind_term(inputs, column->term, program_add_labels, &input.operand, error))
        return false;
    input.name = term_title(column->term);
    input.is_product = column->term->kind == TERM_MULTIPLY;
    APPEND(inputs->labels, inputs->label_count, input);
    return true;
}

// A product has several references, and so may a category of several shards.
static bool bind_one_hot(Inputs *inputs, const Term *category, Error *error)
{
    for (size_t i = 0; i < inputs->label_count; i++)
        if (term_equal(inputs->labels[i].one_hot, category))
            return true;
    LabelInput input = {.is_product = category->kind == TERM_MULTIPLY};
    if (!inputs_bind_term(inputs, category, program_add_labels, &input.operand, error))
        return false;
    inputs->program.checks_one_hot = true;
    input.one_hot = term_copy(category);
    input.name = term_title(input.is_product ? category : category->arguments[0]);
    design_list_one_hot_levels(inputs->model->design, category, &input.one_hot_levels);
    APPEND(inputs->labels, inputs->label_count, input);
    return true;
}

// A table that has only the 0/1 columns has no labels to check.
static bool bind_reference(Inputs *inputs, const char *spelling, Error *error)
{
    Term *test = term_of_header(text_of(spelling)), *category;
    char *level;
    bool is_test = category_of_test(test, &category, &level);
    term_free(test);
    if (!is_test)
        return fail(error, "the model's recipe is damaged: %s names no level",
                    SHOWN_STRING(spelling));
    bool ok = !program_has(&inputs->program, category) || bind_one_hot(inputs, category, error);
    term_free(category);
    free(level);
    return ok;
}

static bool bind_references(Inputs *inputs, Error *error)
{
    const Strings *references = &inputs->model->design->recipe.steps[RECIPE_REFERENCE];
    for (size_t i = 0; i < references->count; i++)
        if (!bind_reference(inputs, references->items[i], error))
            return false;
    return true;
}

// Those of the target and the roles. A weight of 0 leaves a row out, and so may the 0 of log(y).
static void find_training_columns(Inputs *inputs)
{
    const Program *program = &inputs->program;
    const Design *design = inputs->model->design;
    bool *sources = NEW(bool, program->table->width), *positive = NEW(bool, program->table->width);
    for (const DesignColumn *at = design->columns; at < design->columns + design->count; at++) {
        if (at->kind != DESIGN_TARGET && at->kind != DESIGN_ROLE)
            continue;
        program_mark_sources(program, at->term, sources);
        if (at->kind == DESIGN_ROLE || at->term->kind != TERM_COLUMN ||
            program_defines(program, at->term))
            program_mark_sources(program, at->term, positive);
    }
    const char *labels[MOST_CLUSTERINGS];
    for (size_t i = 0, count = model_cluster_terms(inputs->model, labels); i < count; i++) {
        Term *cluster = term_of_header(text_of(labels[i]));
        program_mark_sources(program, cluster, sources);
        term_free(cluster);
    }
    for (size_t column = 0; column < program->table->width; column++)
        if (sources[column])
            APPEND(inputs->training_columns, inputs->training_column_count,
                   (TrainingColumn){column, positive[column]});
    free(sources);
    free(positive);
}

static bool left_rows_out(const Model *model)
{
    return model->facts.rows_dropped > 0 || model->facts.rows_zero_weight > 0;
}

bool inputs_bind(Inputs *inputs, bool with_weight, Error *error)
{
    const Design *design = inputs->model->design;
    if (!convert_definitions(&inputs->program, design, error) ||
        !program_add_where(&inputs->program, error))
        return false;
    inputs->program.from_user = false;
    inputs->program.checks_levels = true;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        bool is_number = column->kind == DESIGN_NUMBER || column->role == TAG_OFFSET ||
                         (column->role == TAG_WEIGHT && with_weight);
        if (is_number && !bind_number(inputs, column, error))
            return false;
        if (column->kind == DESIGN_CATEGORY && !bind_category(inputs, column, error))
            return false;
    }
    if (left_rows_out(inputs->model))
        find_training_columns(inputs);
    return bind_references(inputs, error);
}

void inputs_free(Inputs *inputs)
{
    for (size_t i = 0; i < inputs->label_count; i++) {
        free(inputs->labels[i].name);
        term_free(inputs->labels[i].one_hot);
        names_free(&inputs->labels[i].one_hot_levels);
    }
    free(inputs->labels);
    free(inputs->numbers);
    free(inputs->training_columns);
    free(inputs->first_unseen);
    program_free(&inputs->program);
    table_close(&inputs->table);
    free(inputs->options.missing_marks.items);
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

int32_t level_of_cached(LabelCache *cache, int32_t written, const Names *levels, const Block *block,
                        Operand operand, Buffer *scratch)
{
    int32_t *code = &cache->code[written];
    if (*code != UNRESOLVED)
        return *code;
    char point = point_of(block, operand);
    // A design's column of codes is not known for one, so a label is first tried as a code.
    Text label = names_text(&cache->written, (size_t)written);
    size_t level = levels_find_in_model(levels, code_normalised(label, point, scratch));
    if (level == NOT_FOUND && !holds_codes(block, operand))
        level = levels_find_in_model(levels, label_normalised(label, point, scratch));
    *code = level == NOT_FOUND ? NO_LEVEL : (int32_t)level;
    return *code;
}

// Whether a fit would have used the row, as far as its cells tell.
static bool is_complete(const Inputs *inputs, const Frame *frame, const Block *block, size_t row)
{
    NumberString room;
    for (size_t i = 0; i < inputs->number_count; i++)
        if (isnan(frame_values(frame, inputs->numbers[i].operand.step)[row]))
            return false;
    for (size_t i = 0; i < inputs->label_count; i++)
        if (!frame_label(frame, block, inputs->labels[i].operand, row, &room).length)
            return false;
    for (size_t i = 0; i < inputs->training_column_count; i++) {
        TrainingColumn needed = inputs->training_columns[i];
        Text cell = block_label(block, row, needed.column);
        double value;
        if (!cell.length || (needed.must_be_positive &&
                             number_read(cell, block->file->dialect.point, &value) && value <= 0))
            return false;
    }
    return true;
}

static bool refuses_unseen(const Inputs *inputs, const Frame *frame, const Block *block, size_t row)
{
    if (inputs->unseen_rule == UNSEEN_FAIL_IF_COMPLETE)
        return is_complete(inputs, frame, block, row);
    return inputs->unseen_rule == UNSEEN_FAIL;
}

// Sets each row's level, or NO_LEVEL. A row whose level is unseen gets a bias of NaN.
static void read_levels(const Inputs *inputs, size_t place, InputBlock *own, Block *block,
                        int32_t *codes)
{
    const LabelInput *input = &inputs->labels[place];
    const Names *levels = levels_of(inputs, input);
    LabelCache *cache = &own->caches[place];
    label_cache_trim(cache);
    size_t known = cache->written.count;
    frame_cache_labels(&own->frame, block, input->operand, cache, codes);
    if (names_are_many(levels) && block->file->dialect.point == '.')
        label_cache_find_as_written(cache, known, levels);
    for (size_t row = 0; row < block->rows; row++) {
        if (codes[row] == NO_LEVEL)
            continue;
        int32_t written = codes[row];
        codes[row] = level_of_cached(cache, written, levels, block, input->operand, &own->scratch);
        if (codes[row] != NO_LEVEL)
            continue;
        double *bias = &rows_column(&own->rows, BIAS_COLUMN)[row];
        if (!input->is_product || !isnan(*bias))
            own->unseen++;
        *bias = NAN;
        if (row < own->first_unseen_row) {
            own->first_unseen_row = row;
            own->first_unseen_input = place;
        }
        // Levels that the model has seen, but never together, are no slip in the table.
        if (!input->is_product && refuses_unseen(inputs, &own->frame, block, row))
            refuse_unseen(input, levels, names_text(&cache->written, (size_t)written), block, row);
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

    design_expand_splines(design, rows);

    own->unseen = 0;
    own->first_unseen_row = SIZE_MAX;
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
    if (!frame_judge_nulls(&own->frame, &inputs->program, block, error))
        return false;
    frame_merge(&own->frame, &inputs->program, block);
    if (own->first_unseen_row < block->rows && !inputs->first_unseen) {
        const LabelInput *input = &inputs->labels[own->first_unseen_input];
        NumberString room;
        Text label = frame_label(&own->frame, block, input->operand, own->first_unseen_row, &room);
        inputs->first_unseen =
            string_printf("\"%s\" of %s", SHOWN(label), SHOWN_STRING(input->name));
    }
    inputs->unseen += own->unseen;
    for (size_t i = 0; i < inputs->number_count; i++) {
        NumberInput *input = &inputs->numbers[i];
        if (!range_watch_add(&input->watch, frame_values(&own->frame, input->watched), block,
                             error))
            return false;
    }
    return true;
}

void inputs_note_unseen(const Inputs *inputs)
{
    if (inputs->first_unseen)
        context_note(inputs->context,
                     "%zu label%s of a level that the model has not seen, such as %s",
                     inputs->unseen, inputs->unseen == 1 ? " is" : "s are", inputs->first_unseen);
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
