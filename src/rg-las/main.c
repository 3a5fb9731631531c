// rg-las: LAS well logs to a table, and a table's columns back into a LAS file.

#include "cli/table_options.h"
#include "cli/tool.h"
#include "convert.h"

#define AT(field) offsetof(LasSettings, field)
static const Option las_options[] = {
    {"curves", 0, OPTION_FLAG, AT(list_curves), NULL,
     "list the curves, with their units and coverage"},
    {"bare", 0, OPTION_FLAG, AT(bare), NULL, "leave the units out of the names"},
    {"alias", 0, OPTION_REPEATED, AT(aliases), "NAME=CURVE,...",
     "call the first of these curves that a file has NAME"},
    {"log", 0, OPTION_COUNT, AT(log), "N", "use the Nth log of a LAS 3.0 file that has several", 1,
     1e6},
    {"into", 0, OPTION_TEXT, AT(into), "FILE",
     "read a table, and write this LAS file with curves added"},
    {"create", 0, OPTION_FLAG, AT(create), NULL,
     "read a table of one well, and write it as LAS 2.0"},
    {"curve", 0, OPTION_REPEATED, AT(curves), "NAME[.UNIT]=COLUMN", "a curve to write"},
    {0},
};

static bool has_table_options(const TableOptions *options)
{
    return options->separator || options->names || options->missing_marks.count ||
           options->where.count || options->skip != FIND_THE_HEADER || options->decimal ||
           options->bad_rows || options->header || options->no_header || options->dates ||
           options->censored;
}

static bool check_options(const LasSettings *settings, Error *error)
{
    bool reads_table = settings->into || settings->create;
    if (settings->into && settings->create)
        return fail_usage(error, "--create cannot be combined with --into");
    bool has_curves = settings->curves.count > 0;
    if ((settings->into && !has_curves) || (has_curves && !reads_table))
        return fail_usage(
            error, "--into and --curve go together: --into well.las --curve 'DTS_F=filled(DTS)'");
    if (reads_table && (settings->list_curves || settings->bare))
        return fail_usage(error, "%s cannot be combined with %s",
                          settings->bare ? "--bare" : "--curves",
                          settings->into ? "--into" : "--create");
    if (settings->create && (settings->aliases.count || settings->log))
        return fail_usage(
            error,
            "--alias and --log are for a LAS file that is read\nWith --create, name a curve by --curve NAME=COLUMN.");
    if (!reads_table && has_table_options(&settings->table))
        return fail_usage(
            error,
            "the table options are for --into and --create\nGive --where, or --na for another null, to the next tool.");
    return aliases_check(settings->aliases, error);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    LasSettings *settings = context;
    settings->context = &invocation->context;
    Strings paths = invocation->operands;
    if (!check_options(settings, error))
        return false;
    if (settings->into)
        return write_into(paths, settings, invocation->output, error);
    if (settings->create)
        return write_created(paths, settings, invocation->output, error);
    if (!source_paths_or_standard_input(&paths, "name a LAS file, or pipe one in", error))
        return false;
    if (settings->list_curves)
        return write_curve_list(paths, settings, invocation->output, error);
    return write_table(paths, settings, invocation->output, error);
}

int main(int argc, char **argv)
{
    LasSettings settings = {.table = DEFAULT_TABLE_OPTIONS};
    const OptionGroup groups[] = {
        {"Well logs", las_options, &settings},
        {"The table of --into or --create", table_options, &settings.table},
        {0}};
    const Tool tool = {
        "rg-las",
        "[FILE]...",
        "Turn LAS well logs into a table, or a table's columns into LAS curves.",
        "rg-las a.las | rg-predict --fill dts.model | rg-las --into a.las --curve 'DTS_F=filled(DTS)'",
        groups,
        &settings,
        run,
        .most_used = "curves|alias|into|curve"};
    return tool_main(&tool, argc, argv);
}
