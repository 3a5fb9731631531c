// A LAS file as it was, with curves from a table added.
#include <ctype.h>

#include "base/memory.h"
#include "convert.h"
#include "las.h"
#include "term/frame.h"

enum { VALUE_WIDTH = 19, WRAPPED_WIDTH = 78 }; // the standard allows 80, with CR and LF

typedef struct {
    Text name, unit, source;
    Operand operand;
} NewCurve;

typedef struct {
    Las las;
    Program program;
    NewCurve *curves;
    size_t count;
    Operand depth;
    size_t well_column; // or NOT_FOUND
    Buffer well;        // this file's, as labels are compared
    size_t other_wells;
    Output *output;
    Buffer text, scratch;
} Merger;

static bool is_fit_for_header(Text text, const char *forbidden)
{
    for (size_t i = 0; i < text.length; i++)
        if (!isgraph((unsigned char)text.bytes[i]) || strchr(forbidden, text.bytes[i]))
            return false;
    return true;
}

// pred(DTS) and the like are in the unit of DTS.
static Text inherited_unit(const Las *las, Text source)
{
    Text inside;
    if (tag_meanings[header_tag(source, &inside)].has_its_terms_unit)
        source = inside;
    size_t curve = las_curve_named(las, source);
    return text_of(curve == NOT_FOUND ? "" : las->log->curves[curve].unit);
}

static bool add_curve(Merger *merger, const char *option, Error *error)
{
    NewCurve curve = {.source = text_of(option)};
    curve.unit = text_cut(&curve.source, '=');
    bool has_unit = text_has_any(curve.unit, ".");
    curve.name = text_cut(&curve.unit, '.');
    if (!curve.name.length || !curve.source.length)
        return fail_usage(error, "--curve takes NAME[.UNIT]=COLUMN, not \"%s\"",
                          SHOWN_STRING(option));
    if (!is_fit_for_header(curve.name, ":{}[]|#~,\"") || !is_fit_for_header(curve.unit, ":{}|") ||
        text_starts(curve.unit, "."))
        return fail_usage(
            error,
            "--curve \"%s\": LAS allows no blank, colon, brace or bar in a name or a unit\n"
            "Use letters, digits and underscores, and a unit such as us/ft.",
            SHOWN_STRING(option));
    bool taken = las_curve_named(&merger->las, curve.name) != NOT_FOUND;
    for (size_t i = 0; i < merger->count; i++)
        taken |= text_equal_ignoring_case(merger->curves[i].name, curve.name);
    if (taken)
        return fail(error, "%s: there is a curve named %s already\nGive the new one another name.",
                    merger->las.name, SHOWN(curve.name));
    curve.unit = has_unit ? curve.unit : inherited_unit(&merger->las, curve.source);
    Term *term = program_parse(&merger->program, curve.source, error);
    bool ok =
        term &&
        (!program_is_text(&merger->program, term) ||
         fail(
             error,
             "%s is text, and a curve must be numbers\nCode the labels in the term, as in --curve 'F=({pred(F)}=sand)+2*({pred(F)}=shale)'.",
             SHOWN(curve.source))) &&
        program_add_numbers(&merger->program, term, &curve.operand, error);
    term_free(term);
    APPEND(merger->curves, merger->count, curve);
    return ok;
}

static void put_definitions(Merger *merger)
{
    Buffer *out = &merger->text;
    for (const NewCurve *curve = merger->curves; curve < merger->curves + merger->count; curve++) {
        buffer_printf(out, " %.*s .%-16.*s : ", (int)curve->name.length, curve->name.bytes,
                      (int)curve->unit.length, curve->unit.bytes);
        for (const char *c = curve->source.bytes; *c; c++)
            buffer_put(out, (Text){is_fit_for_header((Text){c, 1}, ":{}|") ? c : " ", 1});
        buffer_printf(out, "%s%s", merger->las.version >= 3 ? " {F}" : "", merger->las.newline);
    }
}

// If the ~A line names the columns, the new ones are named there too.
static void put_last_lines(Merger *merger, Text lines)
{
    const Las *las = &merger->las;
    Text body = lines, last = text_of(las->log->curves[las->log->count - 1].name);
    while (body.length && is_break(body.bytes[body.length - 1]))
        body.length--;
    Text trimmed = text_trim(body);
    bool names = !las->wrapped && trimmed.length > last.length &&
                 is_blank(trimmed.bytes[trimmed.length - last.length - 1]) &&
                 text_equal(text_after(trimmed, trimmed.length - last.length), last);
    buffer_put(&merger->text, body);
    for (size_t i = 0; names && i < merger->count; i++)
        buffer_printf(&merger->text, " %*.*s", VALUE_WIDTH, (int)merger->curves[i].name.length,
                      merger->curves[i].name.bytes);
    buffer_put(&merger->text, text_after(lines, body.length));
}

static void put_header(Merger *merger)
{
    const Las *las = &merger->las;
    Text header = buffer_text(&las->header);
    size_t null_at = !las->null_text && las->well_end < las->log->end ? las->well_end : 0;
    buffer_put(&merger->text, (Text){header.bytes, null_at});
    if (null_at)
        buffer_printf(&merger->text, " NULL .  -999.25 : NULL VALUE%s", las->newline);
    buffer_put(&merger->text, text_between(header.bytes + null_at, header.bytes + las->log->end));
    put_definitions(merger);
    put_last_lines(merger, text_after(header, las->log->end));
}

static void put_step(Merger *merger, const Frame *frame, size_t row)
{
    const Las *las = &merger->las;
    Buffer *out = &merger->text, *value = &merger->scratch;
    Text lines = {las->record.bytes, las->record.length - las->ending};
    size_t width = lines.length - las->last_line;
    buffer_put(out, lines);
    for (size_t i = 0; i < merger->count; i++) {
        double number = frame_values(frame, merger->curves[i].operand.step)[row];
        value->length = 0;
        buffer_put_number_in_full(value, number);
        if (isnan(number))
            buffer_puts(value, las->null_text ? las->null_text : "-999.25");
        size_t padding =
            las->delimiter == ' ' && value->length < VALUE_WIDTH ? VALUE_WIDTH - value->length : 0;
        width += 1 + padding + value->length;
        if (las->wrapped && (width > WRAPPED_WIDTH || (!i && las->log->count == 1))) {
            buffer_puts(out, las->newline);
            width = 1 + padding + value->length;
        }
        buffer_put_char(out, las->delimiter);
        buffer_commit(out, (char *)memset(buffer_reserve(out, padding), ' ', padding) + padding);
        buffer_put(out, buffer_text(value));
    }
    buffer_put(out, text_after(buffer_text(&las->record), lines.length));
}

static void read_block(void *context, void *state, Block *block)
{
    const Merger *merger = context;
    Frame *frame = state;
    for (size_t row = 0; merger->well_column != NOT_FOUND && row < block->rows; row++)
        if (!text_equal(label_normalised(block_field(block, row, merger->well_column),
                                         block->file->dialect.point, &frame->scratch),
                        buffer_text(&merger->well)))
            block_drop(block, row);
    frame_run(frame, &merger->program, block);
    for (const NewCurve *curve = merger->curves; curve < merger->curves + merger->count; curve++)
        for (size_t row = 0; row < block->rows; row++)
            if (frame_values(frame, curve->operand.step)[row] == merger->las.null &&
                block_keeps(block, row))
                block_refuse(
                    block, row,
                    "%s would be %s, which is the null of %s\nShift its values, or change the file's NULL.",
                    SHOWN(curve->name), SHOWN_NUMBER(merger->las.null), merger->las.name);
}

static bool add_rows(void *context, void *state, Block *block, Error *error)
{
    Merger *merger = context;
    Las *las = &merger->las;
    const Frame *frame = state;
    frame_merge(frame, &merger->program, block);
    merger->other_wells += block->dropped;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        double depth = frame_values(frame, merger->depth.step)[row];
        if (!las_next(las, error) && !las->failed)
            block_refuse(
                block, row,
                "the table has more rows than the %zu of %s\nGive it the rows of this file alone.",
                las->rows, las->name);
        else if (las->failed)
            return false;
        else if (isnan(depth) ? !isnan(las->depth)
                              : !(fabs(depth - las->depth) <= 1e-9 * fabs(depth)))
            block_refuse(
                block, row,
                "the depth is %s here, but %s at %s:%zu\nThe table needs each row of the LAS file, in its order.",
                isnan(depth) ? "missing" : SHOWN_NUMBER(depth), SHOWN(las->values[0]), las->name,
                las->lines.number);
        else
            put_step(merger, frame, row);
    }
    return write_when_full(merger->output, &merger->text, error);
}

static void release_frame(void *state)
{
    frame_free(state);
}

static bool bind_columns(Merger *merger, Table *table, const LasSettings *settings, Error *error)
{
    program_init(&merger->program, table);
    for (size_t i = 0; i < settings->curves.count; i++)
        if (!add_curve(merger, settings->curves.items[i], error))
            return false;
    merger->well_column = table_column_named(table, text_of("WELL"));
    buffer_put(&merger->well, label_normalised(text_of(merger->las.well), '.', &merger->scratch));
    Term *depth = term_column(text_of(merger->las.log->curves[0].name));
    bool ok = program_add_numbers(&merger->program, depth, &merger->depth, error) &&
              (merger->well_column == NOT_FOUND || table_use(table, merger->well_column, error));
    term_free(depth);
    return ok;
}

static bool put_the_rest(Merger *merger, const Table *table, Error *error)
{
    Las *las = &merger->las;
    if (las_next(las, error))
        return merger->other_wells && !table->rows
                   ? fail(
                         error,
                         "%s: no row has the WELL \"%s\" of %s\nCheck that this is the right file, or leave the WELL column out.",
                         table->name, SHOWN_STRING(las->well), las->name)
                   : fail(
                         error,
                         "%s: the table ends after %zu rows, but %s goes on at line %zu\nThe table needs each row of the LAS file.",
                         table->name, table->rows, las->name, las->lines.number);
    buffer_put(&merger->text, buffer_text(&las->record));
    if (merger->other_wells)
        context_note(merger->las.context, "passed over %zu row%s of other wells",
                     merger->other_wells, plural(merger->other_wells));
    return !las->failed && las_finish(las, &merger->text, error) &&
           output_write(merger->output, buffer_text(&merger->text), error);
}

bool write_into(Strings tables, const LasSettings *settings, Output *output, Error *error)
{
    Merger merger = {.output = output};
    Table table = {0};
    bool ok = las_open(&merger.las, settings->into, settings->log, settings->context, error) &&
              table_open(&table, &settings->table, tables, settings->context, error) &&
              bind_columns(&merger, &table, settings, error);
    if (ok)
        put_header(&merger);
    ok = ok &&
         table_run(&table, &(BlockJob){&merger, sizeof(Frame), read_block, add_rows, release_frame},
                   error) &&
         program_finish(&merger.program, error) && put_the_rest(&merger, &table, error);
    program_free(&merger.program);
    table_close(&table);
    las_close(&merger.las);
    free(merger.curves);
    buffer_free(&merger.well);
    buffer_free(&merger.text);
    buffer_free(&merger.scratch);
    return ok;
}
