// A LAS file as it was, with curves from a table added. The two are read side by side.
#include "base/memory.h"
#include "convert.h"
#include "digits.h"
#include "header/vocabulary.h"
#include "splice.h"
#include "term/where.h"

enum {
    LEAST_SIGNIFICANT = 4, // digits, so that a small value is not lost in a file of few decimals
    STEPS_SURVEYED = 100,  // for the file's decimals
};

// The curve of the file that a new one is made from, as filled(DTS) is from DTS.
typedef struct {
    size_t curve;    // or NOT_FOUND
    bool must_agree; // wherever that one has a value
} Origin;

typedef struct {
    Las las;
    Program program;
    NewCurve *curves;
    Origin *origins; // in step with them, as are
    double *values;  // those of one row
    size_t count;
    int decimals; // the most that the file has shown so far

    Operand index;               // read as labels if it is a time
    Conversion index_conversion; // from the table's unit to the file's
    size_t well_column;          // or NOT_FOUND
    Buffer well;                 // this file's, as labels are compared
    size_t other_wells;

    Output *output;
    Buffer text, scratch;
} Merger;

// rg-predict writes truth(DTS) where its DTS is not the table's own, as after --let.
static bool is_redefined(const Table *table, Text name)
{
    char *spelling = text_copy(name), *truth = header_make(TAG_TRUTH, spelling);
    bool found = table_column_named(table, text_of(truth)) != NOT_FOUND;
    free(truth);
    free(spelling);
    return found;
}

// pred(DTS) and the like are written in the unit that the file has DTS in.
static bool settle_unit(const Las *las, const Table *table, NewCurve *curve, Origin *origin,
                        Error *error)
{
    const char *from = new_curve_source_unit(curve, table);
    *origin = (Origin){NOT_FOUND};
    if (curve->operand.column == NOT_FOUND)
        return new_curve_settle_unit(curve, NULL, NULL, las->name, table, error);

    Text name = table->columns[curve->operand.column].name, inside;
    Tag tag = header_tag(name, &inside);
    bool is_derived = tag_meanings[tag].has_its_terms_unit;
    bool is_own = !is_derived || !is_redefined(table, inside);
    if (is_derived)
        name = inside;
    if (from || is_own)
        origin->curve = las_curve_named(las, name);
    size_t column = table_column_like(table, name);
    if (!from && is_own && column != NOT_FOUND)
        from = table->columns[column].unit;

    const char *usual = from;
    if (origin->curve != NOT_FOUND && *las->log->curves[origin->curve].unit) {
        usual = las->log->curves[origin->curve].unit;
        // Only its values can show that a filled curve is in the unit that we take it to be in.
        bool keeps_measured = tag == TAG_FILLED || (tag == TAG_NONE && !from);
        origin->must_agree =
            is_own && keeps_measured && !curve->unit && !context_trusts(las->context, GUARD_UNITS);
    }
    return new_curve_settle_unit(curve, from, usual, las->name, table, error);
}

static bool is_name_taken(const Merger *merger, size_t curve)
{
    const CurveSet *log = merger->las.log;
    Text name = text_of(merger->curves[curve].name);
    for (size_t i = 0; i < log->count; i++)
        if (text_equal_ignoring_case(text_of(log->curves[i].mnemonic), name))
            return true;
    for (size_t i = 0; i < curve; i++)
        if (text_equal_ignoring_case(text_of(merger->curves[i].name), name))
            return true;
    return false;
}

static bool add_curve(Merger *merger, const char *option, Error *error)
{
    size_t i = merger->count++;
    NewCurve *curve = &merger->curves[i];
    if (!new_curve_of_option(curve, option, &merger->program, error))
        return false;
    if (is_name_taken(merger, i))
        return fail(error, "%s: there is a curve named %s already\nGive the new one another name.",
                    merger->las.name, SHOWN_STRING(curve->name));
    return settle_unit(&merger->las, merger->program.table, curve, &merger->origins[i], error);
}

static bool bind_index(Merger *merger, Table *table, Error *error)
{
    const Curve *index = &merger->las.log->curves[0];
    size_t column;
    if (!table_find(table, text_of(index->name), &column, error))
        return false;
    merger->index = (Operand){column, NOT_FOUND};
    if (table->columns[column].type != COLUMN_NUMBER || index->is_text)
        return true;
    const char *unit = table->columns[column].unit;
    if (unit &&
        !units_reconcile(text_of(index->name), text_of(unit), text_of(index->unit),
                         merger->las.name, table->context, &merger->index_conversion, error)) {
        error_prefix(error, "%s: ", table->name);
        return false;
    }
    Term *term = term_column(table->columns[column].name);
    bool ok = program_add_numbers(&merger->program, term, &merger->index, error);
    term_free(term);
    return ok;
}

static bool bind_columns(Merger *merger, Table *table, const LasSettings *settings, Error *error)
{
    program_init(&merger->program, table);
    if (!program_add_where(&merger->program, error))
        return false;
    for (size_t i = 0; i < settings->curves.count; i++)
        if (!add_curve(merger, settings->curves.items[i], error))
            return false;
    merger->well_column = table_column_named(table, text_of("WELL"));
    buffer_put(&merger->well, label_normalised(text_of(merger->las.well), '.', &merger->scratch));
    if (merger->well_column != NOT_FOUND && !table_use(table, merger->well_column, error))
        return false;
    return bind_index(merger, table, error);
}

static void drop_other_wells(const Merger *merger, Block *block, Buffer *scratch)
{
    for (size_t row = 0; row < block->rows; row++) {
        Text well = label_normalised(block_field(block, row, merger->well_column),
                                     block->file->dialect.point, scratch);
        if (!text_equal(well, buffer_text(&merger->well)))
            block_drop(block, row);
    }
}

static void read_block(void *context, void *state, Block *block)
{
    const Merger *merger = context;
    Frame *frame = state;
    if (merger->well_column != NOT_FOUND)
        drop_other_wells(merger, block, &frame->scratch);
    frame_run(frame, &merger->program, block);
}

static bool is_same_index(const Merger *merger, const Frame *frame, const Block *block, size_t row)
{
    const double tolerance = 1e-9; // relative; a depth that was converted keeps 12 digits
    const Las *las = &merger->las;
    if (merger->index.step == NOT_FOUND)
        return text_equal(block_field(block, row, merger->index.column), las->values[0]);
    double depth =
        unit_convert(merger->index_conversion, frame_values(frame, merger->index.step)[row]);
    if (isnan(depth))
        return isnan(las->depth) || las_is_null(las, las->depth);
    return fabs(depth - las->depth) <= tolerance * fabs(depth);
}

static void refuse_index(const Merger *merger, Block *block, size_t row)
{
    const Las *las = &merger->las;
    Text index = block_field(block, row, merger->index.column);
    block_refuse(
        block, row,
        "the %s is %s here, but %s at %s:%zu\nThe table needs each row of the LAS file, in its order.",
        merger->index.step == NOT_FOUND ? "index" : "depth",
        index.length ? SHOWN(index) : "missing", SHOWN(las->values[0]), las->name,
        las->lines.number);
}

static void raise_decimals(Merger *merger, size_t curve)
{
    int decimals = count_decimals(merger->las.values[curve]);
    if (decimals > merger->decimals)
        merger->decimals = decimals;
}

// Origins are looked at in every step, so that a measured value is never rounded.
static void survey_decimals(Merger *merger)
{
    if (merger->las.rows <= STEPS_SURVEYED)
        for (size_t curve = 0; curve < merger->las.log->count; curve++)
            raise_decimals(merger, curve);
    for (size_t i = 0; i < merger->count; i++)
        if (merger->origins[i].curve != NOT_FOUND)
            raise_decimals(merger, merger->origins[i].curve);
}

// An edit that leaves a curve within a factor of two is no change of unit: the nearest two that
// logs are in, feet and metres, differ by 3.3.
static bool is_in_other_unit(const Las *las, size_t origin, double value)
{
    double measured;
    if (las_value(las, origin, &measured) != VALUE_NUMBER)
        return false;
    return fabs(value) > 2 * fabs(measured) || fabs(measured) > 2 * fabs(value);
}

// False if it refuses the row.
static bool take_value(Merger *merger, size_t i, const Frame *frame, Block *block, size_t row)
{
    const Las *las = &merger->las;
    const NewCurve *curve = &merger->curves[i];
    const Origin *origin = &merger->origins[i];
    double value = unit_convert(curve->conversion, frame_values(frame, curve->operand.step)[row]);
    value = round_to_digits(value, merger->decimals, LEAST_SIGNIFICANT);
    merger->values[i] = value;
    if (las_is_null(las, value)) {
        block_refuse(
            block, row,
            "%s would be %s, which is the null of %s\nShift its values, or change the file's NULL.",
            SHOWN_STRING(curve->name), SHOWN_NUMBER(value), las->name);
        return false;
    }
    if (origin->must_agree && is_in_other_unit(las, origin->curve, value)) {
        block_refuse(block, row,
                     "%s is %s here, but was measured as %s at %s:%zu, so its unit may not be %s\n"
                     "State its unit, as in --curve %s.UNIT=..., or say --trust=units.",
                     SHOWN_STRING(curve->source), SHOWN_NUMBER(value),
                     SHOWN(las->values[origin->curve]), las->name, las->lines.number,
                     SHOWN_STRING(curve->unit), SHOWN_STRING(curve->name));
        return false;
    }
    return true;
}

// The file has been moved on to the row's step. False if it refuses the row.
static bool add_row(Merger *merger, const Frame *frame, Block *block, size_t row)
{
    if (!is_same_index(merger, frame, block, row)) {
        refuse_index(merger, block, row);
        return false;
    }
    survey_decimals(merger);
    for (size_t i = 0; i < merger->count; i++)
        if (!take_value(merger, i, frame, block, row))
            return false;
    splice_step(&merger->text, &merger->las, merger->values, merger->count, merger->decimals,
                &merger->scratch);
    return true;
}

// Moves the file on to its next step. Under --where, that is the step of this row of the table, and
// the new curves are null in those that it passes. With no block, it passes all the rest.
static bool step_on(Merger *merger, const Frame *frame, const Block *block, size_t row,
                    Error *error)
{
    bool is_filtered = merger->program.filter != NOT_FOUND;
    while (las_next(&merger->las, error)) {
        if (!is_filtered || (block && is_same_index(merger, frame, block, row)))
            return true;
        survey_decimals(merger);
        for (size_t i = 0; i < merger->count; i++)
            merger->values[i] = NAN;
        splice_step(&merger->text, &merger->las, merger->values, merger->count, merger->decimals,
                    &merger->scratch);
    }
    return false;
}

static bool add_rows(void *context, void *state, Block *block, Error *error)
{
    Merger *merger = context;
    Las *las = &merger->las;
    const Frame *frame = state;
    frame_merge(frame, &merger->program, block);
    merger->other_wells += block->dropped - frame->filter_false - frame->filter_missing;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        if (!step_on(merger, frame, block, row, error)) {
            if (las->failed)
                return false;
            block_refuse(
                block, row,
                "the table has more rows than the %zu of %s, or others\nGive it the rows of this file alone, in their order.",
                las->rows, las->name);
            break;
        }
        if (!add_row(merger, frame, block, row))
            break;
    }
    return output_write_when_full(merger->output, &merger->text, error);
}

static void release_frame(void *state)
{
    frame_free(state);
}

static bool fail_as_short(const Merger *merger, const Table *table, Error *error)
{
    const Las *las = &merger->las;
    if (merger->other_wells && !table->rows)
        return fail(error,
                    "%s: no row has the WELL \"%s\" of %s\n"
                    "Check that this is the right file, or leave the WELL column out.",
                    table->name, SHOWN_STRING(las->well), las->name);
    return fail(error,
                "%s: the table ends after %zu rows, but %s goes on at line %zu\n"
                "The table needs each row of the LAS file.",
                table->name, table->rows, las->name, las->lines.number);
}

static bool put_the_rest(Merger *merger, const Table *table, Error *error)
{
    Las *las = &merger->las;
    bool lacks_well = merger->other_wells && !table->rows;
    if (lacks_well ? las_next(las, error) : step_on(merger, NULL, NULL, 0, error))
        return fail_as_short(merger, table, error);
    buffer_put(&merger->text, buffer_text(&las->record));
    if (merger->other_wells)
        context_note(merger->las.context, "passed over %zu row%s of other wells",
                     merger->other_wells, plural(merger->other_wells));
    return !las->failed && las_finish(las, &merger->text, error) &&
           output_write(merger->output, buffer_text(&merger->text), error);
}

static bool merge(Merger *merger, Table *table, Error *error)
{
    splice_header(&merger->text, &merger->las, merger->curves, merger->count);
    BlockJob job = {merger, sizeof(Frame), read_block, add_rows, release_frame};
    if (!table_run(table, &job, error) || !program_finish(&merger->program, error))
        return false;
    return put_the_rest(merger, table, error);
}

bool write_into(Strings tables, const LasSettings *settings, Output *output, Error *error)
{
    size_t count = settings->curves.count;
    Merger merger = {.curves = NEW(NewCurve, count),
                     .origins = NEW(Origin, count),
                     .values = NEW(double, count),
                     .output = output};
    Table table = {0};
    bool ok = las_open_aliased(&merger.las, settings->into, settings, NULL, error) &&
              table_open(&table, &settings->table, tables, settings->context, error);
    ok = ok && bind_columns(&merger, &table, settings, error) && merge(&merger, &table, error);
    program_free(&merger.program);
    table_close(&table);
    las_close(&merger.las);
    for (size_t i = 0; i < merger.count; i++)
        new_curve_free(&merger.curves[i]);
    free(merger.curves);
    free(merger.origins);
    free(merger.values);
    buffer_free(&merger.well);
    buffer_free(&merger.text);
    buffer_free(&merger.scratch);
    return ok;
}
