#include "inputs.h"

#include "base/memory.h"
#include "cli/trust.h"

static bool bind_part(Inputs *inputs, const Part *part, bool with_weight, Operand *operand,
                      Error *error)
{
    Program *program = &inputs->program;
    *operand = (Operand){NOT_FOUND, NOT_FOUND};
    bool numbers = part->kind == PART_NUMBER || part->kind == PART_OFFSET ||
                   (part->kind == PART_WEIGHT && with_weight);
    if (!numbers && part->kind != PART_CATEGORY)
        return true;
    Term *term = term_copy(part->term);
    bool ok = (numbers ? program_add_numbers : program_add_labels)(program, term, operand, error);
    term_free(term);
    if (part->kind == PART_NUMBER)
        inputs->units[part - inputs->model->layout->parts] =
            (UnitCheck){part->header, inputs->model->ranges[part->slot]};
    if (ok && part->kind == PART_NUMBER && operand->column != NOT_FOUND)
        program->steps[operand->step].no_null = inputs->model->ranges[part->slot].least;
    if (!ok && error->status == STATUS_FAILED) {
        Error cause = *error;
        error_set(
            error, STATUS_FAILED,
            "%s\nThe model needs %s. If the table has it under another name, say --let NAME=OTHER.",
            cause.message, SHOWN_STRING(part->header));
    }
    return ok;
}

bool inputs_bind(Inputs *inputs, bool with_weight, Error *error)
{
    const Layout *layout = inputs->model->layout;
    inputs->operands = NEW(Operand, layout->count);
    inputs->units = NEW(UnitCheck, layout->count);
    inputs->program.from_user = false;
    for (size_t i = 0; i < layout->count; i++)
        if (!bind_part(inputs, &layout->parts[i], with_weight, &inputs->operands[i], error))
            return false;
    return true;
}

void inputs_free(Inputs *inputs)
{
    program_free(&inputs->program);
    free(inputs->operands);
    free(inputs->units);
}

static void refuse_unseen(const Part *part, const Names *levels, Text label, Block *block,
                          size_t row)
{
    size_t nearest = names_nearest(levels, label);
    block_refuse(
        block, row,
        "%s: the model has not seen the level \"%s\"%s%s%s\nSay --unseen missing to leave such rows without a prediction.",
        SHOWN_STRING(part->header), SHOWN(label), nearest == NOT_FOUND ? "" : " (it has \"",
        nearest == NOT_FOUND ? "" : SHOWN(names_text(levels, nearest)),
        nearest == NOT_FOUND ? "" : "\")");
}

static void read_levels(const Inputs *inputs, InputBlock *own, Block *block, size_t place)
{
    const Layout *layout = inputs->model->layout;
    const Part *part = &layout->parts[place];
    const Names *levels = layout_levels(layout, part);
    LabelCache *cache = &own->caches[place];
    int32_t *codes = rows_codes(&own->rows, layout_factor(layout, part)->category);
    frame_cache_labels(&own->frame, block, inputs->operands[place], cache, codes);
    for (size_t row = 0; row < block->rows; row++) {
        if (codes[row] == NO_LEVEL)
            continue;
        Text label = names_text(&cache->written, (size_t)codes[row]);
        int32_t *code = &cache->code[codes[row]];
        if (*code == UNRESOLVED) {
            char point =
                (char)(inputs->operands[place].step == NOT_FOUND ? block->file->dialect.point
                                                                 : '.');
            size_t level = names_find(levels, label_normalised(label, point, &own->scratch));
            *code = level == NOT_FOUND ? NO_LEVEL : (int32_t)level;
        }
        codes[row] = *code;
        own->unseen += *code == NO_LEVEL;
        if (*code == NO_LEVEL && !inputs->unseen_is_missing)
            refuse_unseen(part, levels, label, block, row);
    }
}

static void fill_with_ones(double *values, size_t count)
{
    for (size_t row = 0; row < count; row++)
        values[row] = 1;
}

void inputs_read(const Inputs *inputs, InputBlock *own, Block *block)
{
    const Layout *layout = inputs->model->layout;
    if (!own->caches)
        own->caches = NEW(LabelCache, own->cache_count = layout->count);
    frame_run(&own->frame, &inputs->program, block);
    Rows *rows = &own->rows;
    *rows = rows_make(&layout->shape, block->rows, &own->memory);
    own->unseen = 0;
    fill_with_ones(rows_column(rows, BIAS_COLUMN), rows->count);
    if (layout->shape.weighted || layout->shape.counted) {
        fill_with_ones(rows->weight, rows->count);
        fill_with_ones(rows->frequency, rows->count);
    }
    for (size_t i = 0; i < layout->count; i++) {
        const Part *part = &layout->parts[i];
        if (part->kind == PART_CATEGORY)
            read_levels(inputs, own, block, i);
        else if (inputs->operands[i].step != NOT_FOUND)
            memcpy(part->kind == PART_OFFSET   ? rows->offset
                   : part->kind == PART_WEIGHT ? rows->weight
                                               : rows_column(rows, part->slot),
                   frame_values(&own->frame, inputs->operands[i].step),
                   rows->count * sizeof(double));
    }
    rows->count = block->rows; // an unseen level may have cut the block short
}

enum { FIRST_VALUES = 20, RANGES_AWAY = 100 };

bool unit_check_end(const UnitCheck *check, Error *error)
{
    if (!check->name || !check->far)
        return true;
    return fail(
        error,
        "%s:%zu: %s is %s, but the model was trained on %s to %s, so its unit is probably another\n"
        "Convert it with --let, as in --let 'RHOB=RHOB/1000'. If it marks a missing value, name it with --na; "
        "if it is right, say --trust=range.",
        check->file, check->line, SHOWN_STRING(check->name), SHOWN_NUMBER(check->first),
        SHOWN_NUMBER(check->range.least), SHOWN_NUMBER(check->range.most));
}

bool unit_check_rows(UnitCheck *check, const double *x, const Block *block, Error *error)
{
    double margin = RANGES_AWAY * (check->range.most - check->range.least);
    for (size_t row = 0; check->name && row < block->rows; row++) {
        if (isnan(x[row]))
            continue;
        if (is_trusted(GUARD_RANGE) || margin == 0 ||
            (x[row] >= check->range.least - margin && x[row] <= check->range.most + margin))
            check->name = NULL;
        if (check->name && !check->far) {
            check->first = x[row];
            check->file = block->file->dialect.name;
            check->line = block_line_at(block, block_row_offset(block, row));
        }
        if (++check->far == FIRST_VALUES)
            return unit_check_end(check, error);
    }
    return true;
}

bool inputs_finish(const Inputs *inputs, Error *error)
{
    bool ok = program_finish(&inputs->program, error);
    for (size_t i = 0; ok && i < inputs->model->layout->count; i++)
        ok = unit_check_end(&inputs->units[i], error);
    return ok;
}

bool inputs_merge(Inputs *inputs, const InputBlock *own, const Block *block, Error *error)
{
    const Layout *layout = inputs->model->layout;
    frame_merge(&own->frame, &inputs->program, block);
    inputs->unseen += own->unseen;
    for (size_t i = 0; i < layout->count; i++)
        if (layout->parts[i].kind == PART_NUMBER &&
            !unit_check_rows(&inputs->units[i], rows_column(&own->rows, layout->parts[i].slot),
                             block, error))
            return false;
    return true;
}

void input_block_free(InputBlock *own)
{
    for (size_t i = 0; i < own->cache_count; i++)
        label_cache_free(&own->caches[i]);
    free(own->caches);
    frame_free(&own->frame);
    buffer_free(&own->memory);
    buffer_free(&own->scratch);
}
