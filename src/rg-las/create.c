// A table of one well as a new LAS 2.0 file. The header needs the last depth, and the columns their
// widths, so the values wait in a spool: each with a blank after it, row after row.
#include <ctype.h>

#include "base/memory.h"
#include "base/spool.h"
#include "convert.h"
#include "digits.h"
#include "las.h"
#include "new_curve.h"
#include "term/where.h"
#include "unit/mnemonics.h"

// Of a value that is worked out here: all that single precision, in which logs are kept, can hold.
enum { COMPUTED_DIGITS = 9 };

typedef struct {
    double first, last;
    double least_step, greatest_step;
    int decimals;
    size_t count;
} Depths;

typedef struct {
    Program program;
    NewCurve *curves; // the first is the depth
    size_t *widths;   // in step with them
    size_t count;
    size_t well_column; // or NOT_FOUND
    char *well;         // NULL until a row has named it
    Depths depths;
    Spool spool;
} Creator;

// What one thread makes of a block.
typedef struct {
    Frame frame;
    Buffer text;
    size_t *widths;
    int depth_decimals;
} BlockText;

static NewCurve *next_curve(Creator *creator)
{
    APPEND(creator->curves, creator->count, (NewCurve){0});
    return &creator->curves[creator->count - 1];
}

static bool choose_curves(Creator *creator, const Table *table, Strings options, Error *error)
{
    for (size_t column = 0; column < table->width; column++) {
        if (column == creator->well_column)
            continue;
        if (!new_curve_of_column(next_curve(creator), column, &creator->program, error))
            return false;
        if (options.count) // they follow the depth, in place of the other columns
            break;
    }
    if (!creator->count)
        return fail(error, "%s: it has no column of depths", table->name);
    for (size_t i = 0; i < options.count; i++)
        if (!new_curve_of_option(next_curve(creator), options.items[i], &creator->program, error))
            return false;
    return true;
}

// LAS 2.0 allows the index only these names, and a depth only the units M, F and FT.
static void name_index(NewCurve *index, const char *unit, const Table *table)
{
    Text name = text_of(index->name), own = text_of(unit ? unit : "");
    bool is_metres = units_are_same(own, text_of("m")),
         is_feet = units_are_same(own, text_of("ft"));
    if ((is_metres || is_feet) && !text_is_any_of(own, "m|f|ft"))
        index->unit = text_copy(text_of(is_metres ? "M" : "FT"));
    const char *allowed = "INDEX";
    if (is_metres || is_feet || name_is_of_depth(name))
        allowed = table_has_column(table, text_of("DEPT")) ? "DEPTH" : "DEPT";
    else if (unit && unit_conversion(own, text_of("s"), &(Conversion){0}))
        allowed = "TIME";
    if (!text_is_any_of(name, "DEPT|DEPTH|TIME|INDEX")) {
        context_note(table->context, "%s is written as %s, which LAS 2.0 allows for an index",
                     SHOWN(name), allowed);
        free(index->name);
        index->name = text_copy(text_of(allowed));
    }
    if (!unit && !text_is_any_of(text_of(index->name), "INDEX"))
        context_note(
            table->context,
            "%s has no unit, which other programs may need; state it in the table, as in %s[%s]",
            SHOWN_STRING(index->source), SHOWN_STRING(index->source),
            text_is_any_of(text_of(index->name), "TIME") ? "s" : "m");
}

static bool settle_curves(Creator *creator, const Table *table, Error *error)
{
    Names names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < creator->count; i++) {
        NewCurve *curve = &creator->curves[i];
        const char *unit = new_curve_source_unit(curve, table);
        if (i == 0)
            name_index(curve, unit, table);
        if (names_add_upper(&names, text_of(curve->name)) < i)
            ok = fail(
                error,
                "%s: two curves would be named %s\nName each that you want with --curve NAME=COLUMN.",
                table->name, SHOWN_STRING(curve->name));
        else
            ok = new_curve_settle_unit(curve, unit, unit, "--curve", table, error);
    }
    names_free(&names);
    creator->widths = NEW(size_t, creator->count);
    return ok;
}

static bool bind_columns(Creator *creator, Table *table, Strings options, Error *error)
{
    program_init(&creator->program, table);
    creator->well_column = table_well_column(table);
    if (creator->well_column != NOT_FOUND && !table_use(table, creator->well_column, error))
        return false;
    return program_add_where(&creator->program, error) &&
           choose_curves(creator, table, options, error) && settle_curves(creator, table, error);
}

// Whether LAS can have the field as it stands, with its own digits.
static bool is_plain_decimal(Text field, double value)
{
    double as_written;
    return !text_has_any(field, "eE") && number_read(field, '.', &as_written) &&
           as_written == value;
}

static void put_value(Buffer *out, const NewCurve *curve, const Frame *frame, Block *block,
                      size_t row)
{
    double value = unit_convert(curve->conversion, frame_values(frame, curve->operand.step)[row]);
    bool is_computed = curve->operand.column == NOT_FOUND || curve->conversion.changes;
    if (is_computed)
        value = round_to_digits(value, 0, COMPUTED_DIGITS);
    if (value == CUSTOMARY_NULL)
        block_refuse(
            block, row,
            "%s would be %s, which is the null of the new file\nIf it marks a missing value, say --na %s.",
            SHOWN_STRING(curve->name), SHOWN_NUMBER(value), SHOWN_NUMBER(value));
    if (!is_computed && is_plain_decimal(block_field(block, row, curve->operand.column), value))
        buffer_put(out, block_field(block, row, curve->operand.column));
    else
        buffer_put_number_in_full(out, isnan(value) ? CUSTOMARY_NULL : value);
}

static void put_row(const Creator *creator, BlockText *made, Block *block, size_t row)
{
    for (size_t i = 0; i < creator->count; i++) {
        size_t start = made->text.length;
        put_value(&made->text, &creator->curves[i], &made->frame, block, row);
        Text value = text_after(buffer_text(&made->text), start);
        made->widths[i] = larger(made->widths[i], value.length);
        if (i == 0 && count_decimals(value) > made->depth_decimals)
            made->depth_decimals = count_decimals(value);
        buffer_put_char(&made->text, ' ');
    }
}

static void read_block(void *context, void *state, Block *block)
{
    const Creator *creator = context;
    BlockText *made = state;
    if (!made->widths)
        made->widths = NEW(size_t, creator->count);
    made->text.length = 0;
    frame_run(&made->frame, &creator->program, block);
    for (size_t row = 0; row < block->rows; row++)
        if (block_keeps(block, row))
            put_row(creator, made, block, row);
}

static void add_depth(Depths *depths, double depth)
{
    if (depths->count) {
        depths->least_step = fmin(depths->least_step, depth - depths->last);
        depths->greatest_step = fmax(depths->greatest_step, depth - depths->last);
    } else {
        *depths = (Depths){.first = depth, .least_step = INFINITY, .greatest_step = -INFINITY};
    }
    depths->last = depth;
    depths->count++;
}

static bool has_control_character(Text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (iscntrl((unsigned char)text.bytes[i]))
            return true;
    return false;
}

static void check_well(Creator *creator, Block *block, size_t row)
{
    Text well = block_field(block, row, creator->well_column);
    if (!creator->well) {
        creator->well = text_copy(well);
        if (has_control_character(well))
            block_refuse(
                block, row,
                "the WELL \"%s\" does not fit on a line of a LAS header\nTake the control characters out of it.",
                SHOWN(well));
    } else if (!text_is(well, creator->well)) {
        block_refuse(
            block, row,
            "the WELL is \"%s\" here, but \"%s\" above\nA LAS file holds one well: choose one with --where.",
            SHOWN(well), SHOWN_STRING(creator->well));
    }
}

static void check_depth(Creator *creator, double depth, Block *block, size_t row)
{
    const char *name = creator->curves[0].source;
    Depths *depths = &creator->depths;
    add_depth(depths, depth);
    if (isnan(depth))
        block_refuse(
            block, row,
            "%s is missing, and the depth of a LAS file cannot be\nPut the depth first, and leave out the rows that have none.",
            SHOWN_STRING(name));
    else if (depths->least_step < 0 && depths->greatest_step > 0)
        block_refuse(
            block, row,
            "%s turns back here, and the depth of a LAS file runs one way\nPut the depth first, and sort the rows by it.",
            SHOWN_STRING(name));
}

static bool keep_block(void *context, void *state, Block *block, Error *error)
{
    Creator *creator = context;
    const BlockText *made = state;
    frame_merge(&made->frame, &creator->program, block);
    const double *depths = frame_values(&made->frame, creator->curves[0].operand.step);
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        if (creator->well_column != NOT_FOUND)
            check_well(creator, block, row);
        check_depth(creator, depths[row], block, row);
    }
    for (size_t i = 0; i < creator->count; i++)
        creator->widths[i] = larger(creator->widths[i], made->widths[i]);
    if (made->depth_decimals > creator->depths.decimals)
        creator->depths.decimals = made->depth_decimals;
    return !made->text.length ||
           spool_add(&creator->spool, made->text.bytes, made->text.length, error);
}

static void release_block(void *state)
{
    BlockText *made = state;
    frame_free(&made->frame);
    buffer_free(&made->text);
    free(made->widths);
}

// The standard has 0 for steps that vary.
static double step_of(const Depths *depths)
{
    // Depths that were worked out in double precision differ by its rounding alone.
    double tolerance = 1e-12 * fmax(fabs(depths->first), fabs(depths->last));
    if (depths->count < 2 || depths->greatest_step - depths->least_step > tolerance)
        return 0;
    return round_to_digits((depths->last - depths->first) / (double)(depths->count - 1), 0,
                           COMPUTED_DIGITS);
}

static void put_depth_line(Buffer *out, const Creator *creator, const char *mnemonic, double value,
                           const char *description)
{
    buffer_printf(out, " %s .%s  ", mnemonic, creator->curves[0].unit);
    buffer_put_decimals(out, value, creator->depths.decimals);
    buffer_printf(out, " : %s\n", description);
}

// With every line that the standard requires, though a table has nothing to put in most.
static void put_header(Buffer *out, const Creator *creator)
{
    buffer_puts(out, "~Version\n"
                     " VERS .  2.0 : CWLS LOG ASCII STANDARD - VERSION 2.0\n"
                     " WRAP .  NO : ONE LINE PER DEPTH STEP\n"
                     "~Well\n");
    put_depth_line(out, creator, "STRT", creator->depths.first, "START DEPTH");
    put_depth_line(out, creator, "STOP", creator->depths.last, "STOP DEPTH");
    put_depth_line(out, creator, "STEP", step_of(&creator->depths), "STEP");
    buffer_printf(out, " NULL .  %s : NULL VALUE\n", SHOWN_NUMBER(CUSTOMARY_NULL));
    buffer_puts(out, " COMP .  : COMPANY\n");
    buffer_printf(out, " WELL .  %s : WELL\n", creator->well ? creator->well : "");
    buffer_puts(out, " FLD  .  : FIELD\n"
                     " LOC  .  : LOCATION\n"
                     " CTRY .  : COUNTRY\n"
                     " SRVC .  : SERVICE COMPANY\n"
                     " DATE .  : LOG DATE\n"
                     " UWI  .  : UNIQUE WELL ID\n"
                     "~Curve\n");
    for (size_t i = 0; i < creator->count; i++) {
        new_curve_put_definition(out, &creator->curves[i]);
        buffer_put_char(out, '\n');
    }
    buffer_puts(out, "~ASCII\n");
}

static void put_aligned(Buffer *out, const Creator *creator, Text values)
{
    while (values.length) {
        for (size_t i = 0; i < creator->count; i++) {
            Text value = text_cut(&values, ' ');
            put_padding(out, value.length, creator->widths[i] + 1);
            buffer_put(out, value);
        }
        buffer_put_char(out, '\n');
    }
}

static bool write_file(const Creator *creator, Output *output, Error *error)
{
    Buffer text = {0}, scratch = {0};
    put_header(&text, creator);
    bool ok = true;
    for (size_t chunk = 0; ok && chunk < creator->spool.count; chunk++) {
        Text values = spool_text(&creator->spool, chunk, &scratch, error);
        if (values.bytes)
            put_aligned(&text, creator, values);
        ok = values.bytes && output_write_when_full(output, &text, error);
    }
    ok = ok && output_write(output, buffer_text(&text), error);
    buffer_free(&text);
    buffer_free(&scratch);
    return ok;
}

static bool create(Creator *creator, Table *table, Output *output, Error *error)
{
    BlockJob job = {creator, sizeof(BlockText), read_block, keep_block, release_block};
    if (!table_run(table, &job, error) || !program_finish(&creator->program, error))
        return false;
    if (!creator->depths.count)
        return fail(error, "%s: it has no rows, and a LAS file needs a first and a last depth",
                    table->name);
    return write_file(creator, output, error);
}

bool write_created(Strings tables, const LasSettings *settings, Output *output, Error *error)
{
    Creator creator = {0};
    spool_init(&creator.spool, 0);
    Table table = {0};
    bool ok = table_open(&table, &settings->table, tables, settings->context, error) &&
              bind_columns(&creator, &table, settings->curves, error) &&
              create(&creator, &table, output, error);
    program_free(&creator.program);
    table_close(&table);
    for (size_t i = 0; i < creator.count; i++)
        new_curve_free(&creator.curves[i]);
    free(creator.curves);
    free(creator.widths);
    free(creator.well);
    spool_free(&creator.spool);
    return ok;
}
