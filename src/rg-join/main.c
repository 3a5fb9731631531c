// rg-join: appends to each row the columns of another table's row, matched by a key.
#include "base/spool.h"
#include "cli/table_options.h"
#include "cli/tool.h"
#include "distance.h"
#include "stream.h"
#include "unit/mnemonics.h"

typedef struct {
    const char *on, *by, *within, *other_names;
    int match;
    size_t memory;
    TableOptions table;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option join_options[] = {
    {"on", 0, OPTION_TEXT, AT(on), "COL[=COL]", "the key, and its name in OTHER"},
    {"by", 0, OPTION_TEXT, AT(by), "COL[=COL]", "match only rows that agree in this column"},
    {"match", 0, OPTION_CHOICE, AT(match), MATCH_KINDS, "which row of OTHER to take (nearest)"},
    {"within", 0, OPTION_TEXT, AT(within), "D",
     "match no key further off than D, such as 0.1, 2ft or 5min"},
    {"other-names", 0, OPTION_TEXT, AT(other_names), "A,B,...",
     "name the columns of an OTHER without a header"},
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
    static const char *const kinds[] = {
        [COLUMN_NUMBER] = "numbers", [COLUMN_DATE] = "dates", [COLUMN_TEXT] = "text"};
    return kinds[key->type];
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

static bool check_clocks(const Side *side, const Side *other, Error *error)
{
    if (side->table.options.mixes_zones ||
        !clocks_differ(side_key(side)->clock, side_key(other)->clock))
        return true;
    const Side *zoned = side_key(side)->clock == CLOCK_ZONED ? side : other;
    const Side *local = zoned == side ? other : side;
    return fail(
        error,
        "the times in %s have a time zone, but those in %s have none, so they may be hours apart\n"
        "Give every time its zone. If those without one are in UTC, say --trust=units.",
        zoned->table.name, local->table.name);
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
    if (!check_kinds_of_key(side, other, error) || !check_clocks(side, other, error))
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

// Equal depths and dates may be written in other units or zones, and so are matched as numbers.
static bool is_label_like(const Column *key)
{
    return key->type == COLUMN_TEXT || (key->type == COLUMN_NUMBER && !key->unit);
}

// Where one has codes and the other only numbers, 038 must stay as it is in both.
static void choose_labels(Side *side, Side *other, MatchKind kind)
{
    const Column *key = side_key(side), *other_key = side_key(other);
    side->key_is_label = kind == MATCH_EXACT && is_label_like(key) && is_label_like(other_key);
    side->key_is_code = key->has_codes || other_key->has_codes;
    side->by_is_code = side->by != NOT_FOUND && (side->table.columns[side->by].has_codes ||
                                                 other->table.columns[other->by].has_codes);
    other->key_is_label = side->key_is_label;
    other->key_is_code = side->key_is_code;
    other->by_is_code = side->by_is_code;
}

static bool choose_kind(const Side *side, const Side *other, const Settings *settings,
                        MatchKind *kind, Error *error)
{
    const Side *of_text = side_key(side)->type == COLUMN_TEXT ? side : other;
    bool is_text = side_key(of_text)->type == COLUMN_TEXT;
    *kind = is_text ? MATCH_EXACT : MATCH_NEAREST;
    if (settings->match)
        *kind = (MatchKind)settings->match;
    if (!is_text || settings->match == MATCH_EXACT)
        return true;
    // Unless some of its labels are numbers, text could not match a key of another kind.
    if (!settings->match && !settings->within)
        return side_key(of_text)->has_codes || check_kinds_of_key(side, other, error);
    return fail(
        error,
        "%s: column %s is text, which can only be matched exactly\n"
        "Leave out --match and --within; or give a depth or a date to --on, and the label to --by.",
        of_text->table.name, SHOWN(side_key(of_text)->name));
}

static bool may_be_identifier(const Column *key)
{
    return is_label_like(key) && !name_is_of_depth(key->name);
}

static bool join(Side *side, Other *other, const Settings *settings, Distance within,
                 Output *output, Error *error)
{
    MatchRule rule = {0};
    if (!check_marked_columns(&side->table, &other->side.table, error) ||
        !find_columns(side, &other->side, settings, error) ||
        !choose_kind(side, &other->side, settings, &rule.kind, error))
        return false;
    choose_labels(side, &other->side, rule.kind);
    if (!other_choose_columns(other, &side->table, error) ||
        (!side->key_is_label && !reconcile_keys(side, &other->side, within, &rule, error)) ||
        !other_load(other, error))
        return false;
    bool is_unbounded = rule.kind == MATCH_NEAREST && !settings->within;
    rule.doubts_whole_keys = is_unbounded && !settings->match && !other->has_fractions &&
                             may_be_identifier(side_key(side)) &&
                             may_be_identifier(side_key(&other->side));
    if (is_unbounded && mnemonic_is_depth(side_key(side)->name) &&
        !context_trusts(side->table.context, GUARD_RANGE))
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

static bool settle_key_options(Settings *settings, Error *error)
{
    if (!settings->on && (!settings->by || (settings->match && settings->match != MATCH_EXACT)))
        return fail_usage(error, "name the key with --on, as in --on DEPTH");
    if (!settings->on) {
        settings->on = settings->by;
        settings->by = NULL;
        settings->match = MATCH_EXACT;
    }
    if (settings->match == MATCH_EXACT && settings->within)
        return fail_usage(
            error,
            "--within is for keys that need not be equal, so it needs --on, and cannot go with --match exact");
    return true;
}

// The options that place a header are for the files, so advice that names them would not help here.
static bool open_other(Table *table, TableOptions options, const char *names,
                       const Invocation *invocation, Error *error)
{
    options.names = names;
    options.header = options.header && !names;
    options.no_header = false;
    options.skip = FIND_THE_HEADER;
    if (table_open(table, &options, (Strings){invocation->operands.items, 1}, &invocation->context,
                   error))
        return true;
    Error cause = *error;
    if (strstr(cause.message, "--no-header") || strstr(cause.message, "--skip"))
        error_set(error, cause.status,
                  "%.*s\nIf this table has no header, name its columns with --other-names A,B,... "
                  "If its first row is the header, say --header. Remove any other lines above it.",
                  (int)strcspn(cause.message, "\n"), cause.message);
    return false;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    Settings *settings = context;
    Strings operands = invocation->operands;
    if (!settle_key_options(settings, error))
        return false;
    Distance within;
    if (!distance_read(settings->within, &within, error) || !check_operands(operands, error))
        return false;
    TableOptions options = settings->table;
    options.recorded_marks = options.missing_marks.count; // a column need only be in one table

    Other other = {.interpolates = settings->match == MATCH_LINEAR,
                   .memory = spool_budget(settings->memory)};
    bool ok = open_other(&other.side.table, options, settings->other_names, invocation, error);
    options.live = true;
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
    Settings settings = {.table = DEFAULT_TABLE_OPTIONS};
    const OptionGroup groups[] = {
        {"Joining", join_options, &settings}, {"Tables", table_options, &settings.table}, {0}};
    const Tool tool = {
        "rg-join",
        "OTHER [FILE]...",
        "Append to each row the columns of OTHER, matched by a depth, date or identifier.",
        "rg-join --on DEPTH=top --by WELL --match before tops.csv wells.csv",
        groups,
        &settings,
        run,
        .most_used = "on|by|match|within"};
    return tool_main(&tool, argc, argv);
}
