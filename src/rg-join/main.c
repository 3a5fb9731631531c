// rg-join: appends to each row the columns of another table's row, matched by a depth or a date.
#include "base/spool.h"
#include "cli/table_options.h"
#include "cli/tool.h"
#include "distance.h"
#include "stream.h"
#include "unit/mnemonics.h"

typedef struct {
    const char *on, *by, *within;
    int match;
    size_t memory;
    TableOptions table;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option join_options[] = {
    {"on", 0, OPTION_TEXT, AT(on), "COL[=COL]",
     "the key, a number or a date; and its name in OTHER"},
    {"by", 0, OPTION_TEXT, AT(by), "COL[=COL]", "match only rows that agree in this column"},
    {"match", 0, OPTION_CHOICE, AT(match), MATCH_KINDS, "which row of OTHER to take (nearest)"},
    {"within", 0, OPTION_TEXT, AT(within), "D",
     "match no key further off than D, such as 0.1, 2ft or 5min"},
    {"memory", 0, OPTION_SIZE, AT(memory), "SIZE", "let OTHER take this much memory"},
    {0},
};

typedef struct {
    Text own, other;
} NamePair;

// A column may have "=" in its own name, as prob(y=1) has.
static NamePair split_names(const char *option, const Table *table)
{
    Text whole = text_of(option ? option : "");
    if (!text_has_any(whole, "=") || table_column_like(table, whole) != NOT_FOUND)
        return (NamePair){whole, whole};
    Text other = whole, own = text_cut(&other, '=');
    return (NamePair){text_trim(own), text_trim(other)};
}

static bool find_columns(Side *side, Side *other, const Settings *settings, Error *error)
{
    NamePair on = split_names(settings->on, &side->table),
             by = split_names(settings->by, &side->table);
    if (!on.own.length || !on.other.length ||
        (settings->by && (!by.own.length || !by.other.length)))
        return fail_usage(error, "--on and --by take a column's name, or two as in DEPT=top");
    return side_find_columns(other, on.other, by.other, error) &&
           side_find_columns(side, on.own, by.own, error);
}

static bool check_marked_columns(const Table *table, const Table *other, Error *error)
{
    for (size_t i = 0; i < table->marks.count; i++) {
        Text name = table->marks.own[i].column;
        if (name.length && !table_has_column(table, name) && !table_has_column(other, name))
            return fail(error, "--na COLUMN=LIST: neither %s nor %s has a column named %s",
                        other->name, table->name, SHOWN(name));
    }
    return true;
}

static const char *kind_of_key(const Column *key)
{
    return key->type == COLUMN_DATE ? "dates" : "numbers";
}

// A column without a value has no kind of its own.
static bool check_kinds_of_key(const Side *side, const Side *other, Error *error)
{
    const Column *key = side_key(side), *other_key = side_key(other);
    if (key->type == other_key->type || key->shows_no_value || other_key->shows_no_value)
        return true;
    return fail(error, "%s of %s holds %s, but %s of %s holds %s\nGive --on keys of one kind.",
                SHOWN(key->name), side->table.name, kind_of_key(key), SHOWN(other_key->name),
                other->table.name, kind_of_key(other_key));
}

static void note_presumed_unit(const Side *bare, const Side *stated)
{
    if (!side_key(bare)->unit && side_key(stated)->unit)
        context_note(bare->table.context, "%s: %s has no unit, and is taken to be in %s, as in %s",
                     bare->table.name, SHOWN(side_key(bare)->name),
                     SHOWN_STRING(side_key(stated)->unit), stated->table.name);
}

// The other table's keys are read in the unit of the rows that it is appended to.
static bool reconcile_keys(const Side *side, Side *other, Distance within, MatchRule *rule,
                           Error *error)
{
    const Column *key = side_key(side), *other_key = side_key(other);
    if (!check_kinds_of_key(side, other, error))
        return false;
    if (key->unit &&
        !table_want_unit(&other->table, other->key, key->unit, side->table.name, error))
        return false;
    rule->converted = other_key->to_wanted_unit.changes;
    note_presumed_unit(side, other);
    note_presumed_unit(other, side);
    bool are_dates = key->type == COLUMN_DATE || other_key->type == COLUMN_DATE;
    return distance_on_scale(within, are_dates, key->unit ? key->unit : other_key->unit,
                             &rule->within, error);
}

// Where one has codes and the other only numbers, 038 must stay as it is in both.
static bool groups_are_codes(const Side *side, const Side *other)
{
    if (side->by == NOT_FOUND)
        return false;
    return side->table.columns[side->by].has_codes || other->table.columns[other->by].has_codes;
}

static bool may_match_far_depths(const Side *side, const Settings *settings)
{
    return settings->match == MATCH_NEAREST && !settings->within &&
           mnemonic_is_depth(side_key(side)->name) &&
           !context_trusts(side->table.context, GUARD_RANGE);
}

static bool join(Side *side, Other *other, const Settings *settings, Distance within,
                 Output *output, Error *error)
{
    MatchRule rule = {.kind = (MatchKind)settings->match};
    if (!check_marked_columns(&side->table, &other->side.table, error) ||
        !find_columns(side, &other->side, settings, error))
        return false;
    if (!other_choose_columns(other, &side->table, error) ||
        !reconcile_keys(side, &other->side, within, &rule, error))
        return false;
    other->groups_are_codes = groups_are_codes(side, &other->side);
    if (!other_load(other, error))
        return false;
    if (may_match_far_depths(side, settings))
        other_find_spacings(other);
    return stream_join(side, other, rule, output, error);
}

static bool check_operands(Strings operands, Error *error)
{
    if (!operands.count)
        return fail_usage(error, "name the table whose columns are to be appended");
    bool files_use_stdin = operands.count == 1;
    for (size_t i = 1; i < operands.count; i++)
        if (strcmp(operands.items[i], "-") == 0)
            files_use_stdin = true;
    if (files_use_stdin && strcmp(operands.items[0], "-") == 0)
        return fail_usage(error, "only one of the two tables can come from standard input");
    return true;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    const Settings *settings = context;
    Strings operands = invocation->operands;
    if (!settings->on)
        return fail_usage(error, "name the key with --on, as in --on DEPTH");
    Distance within;
    if (!distance_read(settings->within, &within, error) || !check_operands(operands, error))
        return false;
    TableOptions options = settings->table;
    options.recorded_marks = options.missing_marks.count; // a column need only be in one table
    TableOptions other_options = options;
    other_options.names = NULL;
    other_options.no_header = false;
    other_options.skip = FIND_THE_HEADER;
    options.live = true;

    Other other = {.interpolates = settings->match == MATCH_LINEAR,
                   .memory = spool_budget(settings->memory)};
    bool ok = table_open(&other.side.table, &other_options, (Strings){operands.items, 1},
                         &invocation->context, error);
    if (ok) {
        Side side;
        ok = table_open(&side.table, &options, (Strings){operands.items + 1, operands.count - 1},
                        &invocation->context, error) &&
             join(&side, &other, settings, within, invocation->output, error);
        table_close(&side.table);
    }
    table_close(&other.side.table);
    other_free(&other);
    return ok;
}

int main(int argc, char **argv)
{
    Settings settings = {.match = MATCH_NEAREST, .table = DEFAULT_TABLE_OPTIONS};
    const OptionGroup groups[] = {
        {"Joining", join_options, &settings}, {"Tables", table_options, &settings.table}, {0}};
    const Tool tool = {"rg-join",
                       "OTHER [FILE]...",
                       "Append to each row the columns of OTHER, matched by a depth or a date.",
                       "rg-join --on DEPTH=top --by WELL --match before tops.csv wells.csv",
                       groups,
                       &settings,
                       run,
                       .most_used = "on|by|match|within"};
    return tool_main(&tool, argc, argv);
}
