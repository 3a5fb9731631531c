// rg-describe: the first look at a table. It keeps each column, for the median and the count of
// different values need all of it.
#include "cli/table_options.h"
#include "cli/tool.h"
#include "report.h"

typedef struct {
    const char *by;
    bool correlations, markdown;
    size_t memory;
    TableOptions table;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option describe_options[] = {
    {"by", 0, OPTION_TEXT, AT(by), "COL", "describe the rows of each value of COL apart"},
    {"correlations", 0, OPTION_FLAG, AT(correlations), NULL,
     "write the correlations of the numeric columns instead"},
    {"markdown", 0, OPTION_FLAG, AT(markdown), NULL, "write the table in Markdown"},
    {"memory", 0, OPTION_SIZE, AT(memory), "SIZE", "keep this much of the rows in memory"},
    {0},
};

static bool describe(Table *table, const Settings *settings, Output *output, Error *error)
{
    Survey survey = {.table = table,
                     .by = NOT_FOUND,
                     .correlates = settings->correlations,
                     .remarks_on_unread_rows = !settings->table.bad_rows,
                     .memory = spool_budget(settings->memory)};
    if (settings->by && !table_find(table, text_of(settings->by), &survey.by, error))
        return false;
    bool ok = survey_run(&survey, error);
    Sheet sheet = sheet_open(output, settings->markdown);
    if (ok && settings->correlations)
        ok = report_correlations(&survey, sheet, error);
    else if (ok)
        ok = report_columns(&survey, sheet, error);
    survey_free(&survey);
    return ok;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    const Settings *settings = context;
    TableOptions options = settings->table;
    if (!options.bad_rows)
        options.bad_rows = BAD_ROWS_SKIP; // for the other rows can still be described
    Table table;
    bool ok = table_open(&table, &options, invocation->operands, &invocation->context, error) &&
              describe(&table, settings, invocation->output, error);
    table_close(&table);
    return ok;
}

int main(int argc, char **argv)
{
    Settings settings = {.table = DEFAULT_TABLE_OPTIONS};
    const OptionGroup groups[] = {{"Describing", describe_options, &settings},
                                  {"Tables", table_options, &settings.table},
                                  {0}};
    const Tool tool = {"rg-describe",
                       "[FILE]...",
                       "Describe each column of a table, and say what a fit would trip on.",
                       "rg-describe --by WELL wells.csv",
                       groups,
                       &settings,
                       run,
                       .most_used = "by|where|correlations|na"};
    return tool_main(&tool, argc, argv);
}
