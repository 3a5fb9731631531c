// rg-design: from a table to a design of roles, terms, the bias and the target.
#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/table_options.h"
#include "cli/tool.h"
#include "csv/write.h"
#include "defaults.h"
#include "planner.h"
#include "rows.h"

#define AT(field) offsetof(DesignSettings, field)
static const Option term_options[] = {
    {"target", 'y', OPTION_TEXT, AT(target), "TERM", "what to predict (default: the last column)"},
    {"predictors", 'x', OPTION_REPEATED, AT(predictors), "TERM,...",
     "what to predict it from (default: the rest)"},
    {"drop", 0, OPTION_REPEATED, AT(drop), "COL,...", "leave these out of the default predictors"},
    {"let", 0, OPTION_REPEATED, AT(definitions), "NAME=TERM", "define or redefine a column"},
    {"one-hot", 0, OPTION_FLAG, AT(one_hot), NULL, "write categories as 0/1 columns"},
    {"memory", 0, OPTION_SIZE, AT(memory), "SIZE",
     "for --one-hot and terms that learn: keep this much in memory"},
    {0},
};

static const Option role_options[] = {
    {"weight", 0, OPTION_TEXT, AT(weight), "TERM", "a row's precision"},
    {"count", 0, OPTION_TEXT, AT(count), "TERM", "how many rows a row stands for"},
    {"trials", 0, OPTION_TEXT, AT(trials), "TERM", "the target counts successes out of so many"},
    {"offset", 0, OPTION_TEXT, AT(offset), "TERM", "a term whose coefficient is fixed at 1"},
    {"group", 0, OPTION_TEXT, AT(group), "TERM",
     "the well or other group, for windows and held-out errors"},
    {"cluster", 0, OPTION_REPEATED, AT(clusters), "A[,B]",
     "cluster the standard errors by one column or two"},
    {"keep", 0, OPTION_REPEATED, AT(keep), "COL,...", "carry these along without fitting them"},
    {0},
};

static const char term_summary[] =
    "  .                       each default predictor, as in impute(.) or '.,log(RT)'\n"
    "  impute(x)               fill gaps with the median, and flag them\n"
    "  winsor(x,0.01)          clip the extreme values at each end\n"
    "  spline(x,4) poly(x,3)   a curve\n"
    "  cat(x) cat(x,REF)       a category, as text is by itself; absorb(x) absorbs it\n"
    "  bins(x,4) cut(x,10,20)  a category of ranges\n"
    "  lump(x,20)              merge the levels that have under 20 rows\n"
    "  ZONE*x pairs(a,b,c)     interactions, with their main effects\n"
    "  lag(x,1) trail(x,7) smooth(x,21) rescale(x)\n"
    "                          windows along the rows of each group\n"
    "  log log10 log2 exp sqrt abs floor sin cos pi min max clip missing coalesce if\n"
    "  year month day weekday yearday hour   + - * / ^   < <= > >= = !=   and or not\n";

// Most tables are read without any of these.
static const char table_summary[] =
    "  Seldom needed: --delimiter, --decimal, --dates, --censored, --skip,\n"
    "  --header, --no-header, --names, --bad-rows\n";

typedef struct {
    Plan plan;
    DefaultsCheck defaults;
    OneHot *one_hot; // or NULL
    Output *output;
} Designer;

typedef struct {
    Frame frame;
    RowGaps gaps;
    Buffer rows;
    OneHotBlock one_hot;
} Worker;

static void refuse_numbers_in(Block *block, size_t column, Text name)
{
    for (size_t row = 0; row < block->rows; row++) {
        Text label = block_label(block, row, column);
        if (block_keeps(block, row) && number_read(label, block->file->dialect.point, &(double){0}))
            block_refuse(block, row,
                         "column %s: the number %s follows rows that all hold one word\n"
                         "If that word marks a missing value, name it with --na. If these are "
                         "labels, use cat(COLUMN).",
                         SHOWN(name), SHOWN(label));
    }
}

// A column that began with one word over and over may be numbers with an unknown missing mark.
static void refuse_late_numbers(const Plan *plan, Block *block)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (!plan->columns[i].guessed)
            continue;
        size_t column = plan->columns[i].operand.column;
        const Column *source = &plan->program.table->columns[column];
        if (source->is_one_word)
            refuse_numbers_in(block, column, source->name);
    }
}

static void design_block(void *context, void *state, Block *block)
{
    const Designer *designer = context;
    const Plan *plan = &designer->plan;
    Worker *worker = state;
    frame_run(&worker->frame, &plan->program, block);
    refuse_late_numbers(plan, block);
    row_gaps_find(&worker->gaps, &designer->defaults, &worker->frame, block);
    if (designer->one_hot)
        one_hot_start_block(&worker->one_hot, plan, &worker->frame, block);
    worker->rows.length = 0;
    put_design_rows(&worker->rows, plan, &worker->frame, block,
                    designer->one_hot ? &worker->one_hot : NULL);
}

static bool write_block(void *context, void *state, Block *block, Error *error)
{
    Designer *designer = context;
    Worker *worker = state;
    frame_merge(&worker->frame, &designer->plan.program, block);
    if (!defaults_check_add(&designer->defaults, &worker->gaps, &worker->frame, block, error))
        return false;
    if (designer->one_hot)
        return one_hot_keep_block(designer->one_hot, &worker->one_hot, block,
                                  buffer_text(&worker->rows), error);
    return output_write(designer->output, buffer_text(&worker->rows), error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    frame_free(&worker->frame);
    buffer_free(&worker->rows);
    free(worker->gaps.gaps);
    one_hot_block_free(&worker->one_hot);
}

static bool write_header(const Designer *designer, Error *error)
{
    Buffer header = {0};
    for (size_t i = 0; i < designer->plan.count; i++)
        plan_put_header(&header, &designer->plan, i);
    buffer_end_row(&header);
    return output_write_and_free(designer->output, &header, error);
}

static bool read_table(Designer *designer, Table *table, Error *error)
{
    BlockJob job = {designer, sizeof(Worker), design_block, write_block, release_worker};
    return table_run(table, &job, error) && program_finish(&designer->plan.program, error) &&
           defaults_check_finish(&designer->defaults, error);
}

static bool write_rows(Designer *designer, Table *table, const DesignSettings *settings,
                       Error *error)
{
    if (!settings->one_hot)
        return write_header(designer, error) && read_table(designer, table, error);
    OneHot one_hot;
    one_hot_init(&one_hot, &designer->plan, settings->memory);
    designer->one_hot = &one_hot;
    bool ok = read_table(designer, table, error);
    ok = ok && one_hot_settle(&one_hot, &designer->plan.recipe, error) &&
         one_hot_write(&one_hot, designer->output, error);
    one_hot_free(&one_hot);
    designer->one_hot = NULL;
    return ok;
}

static bool write_design(Designer *designer, Table *table, const DesignSettings *settings,
                         Error *error)
{
    defaults_check_init(&designer->defaults, &designer->plan);
    bool ok = write_rows(designer, table, settings, error);
    defaults_check_free(&designer->defaults);
    return ok;
}

// In -x GR RHOB wells.csv, the shell makes RHOB a file.
static bool check_operands(Strings operands, Error *error)
{
    for (size_t i = 0; i + 1 < operands.count; i++) {
        const char *word = operands.items[i];
        bool is_like_term = strcmp(word, "-") != 0 && !strpbrk(word, "./");
        if (is_like_term && access(word, F_OK) != 0 && errno == ENOENT)
            return fail(
                error,
                "%s: %s\nIf it is a term, give it to -y or -x, with commas and in quotes: -x 'GR, RHOB'.",
                SHOWN_STRING(word), strerror(ENOENT));
    }
    return true;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    const DesignSettings *settings = context;

    if (settings->trials && !settings->target)
        return fail_usage(error, "--trials needs the successes too: -y SUCCESSES --trials N");
    if (!check_operands(invocation->operands, error))
        return false;
    Table table;
    Designer designer = {.output = invocation->output};
    bool ok =
        table_open(&table, &settings->table, invocation->operands, &invocation->context, error) &&
        plan_make(&designer.plan, &table, settings, error) &&
        write_design(&designer, &table, settings, error);
    plan_free(&designer.plan);
    table_close(&table);
    return ok;
}

int main(int argc, char **argv)
{
    DesignSettings settings = {.table = DEFAULT_TABLE_OPTIONS};
    const OptionGroup groups[] = {
        {"Terms (man rg-terms)", (Option[]){{0}}, NULL, term_summary},
        {"More options", term_options, &settings},
        {"Roles", role_options, &settings},
        {"Reading tables (man rg-table)", table_options, &settings.table, table_summary},
        {0}};
    const Tool tool = {"rg-design",
                       "[FILE]...",
                       "Turn a table into a design: the predictors, a bias column and the target.",
                       "rg-design -y DTS -x 'GR,NPHI,log10(RT)' wells.csv | rg-linfit",
                       groups,
                       &settings,
                       run,
                       .most_used = "target|predictors|drop|where|group|na"};
    return tool_main(&tool, argc, argv);
}
