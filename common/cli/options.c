#include "cli/options.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/names.h"
#include "number/number.h"

enum { FIRST_LONG_CODE = 256 };

typedef struct {
    const Option *option;
    void *value;
    bool given;
} Slot;

typedef struct {
    Slot *slots;
    struct option *long_options;
    size_t count;
    Buffer letters;
} Parser;

static bool set_number(const Slot *slot, const char *argument, Error *error)
{
    const Option *option = slot->option;
    bool whole = option->kind == OPTION_COUNT;
    double value;
    if (!number_read(text_of(argument), '.', &value) || (whole && value != floor(value)))
        return fail_usage(error, "--%s takes a %snumber, not \"%s\"", option->name,
                          whole ? "whole " : "", SHOWN_STRING(argument));
    if (value < option->least || value > option->most)
        return fail_usage(error, "--%s must be at %s %s", option->name,
                          value < option->least ? "least" : "most",
                          SHOWN_NUMBER(value < option->least ? option->least : option->most));
    if (whole)
        *(size_t *)slot->value = (size_t)value;
    else
        *(double *)slot->value = value;
    return true;
}

static bool set_size(const Slot *slot, const char *argument, Error *error)
{
    static const char units[] = "KMGT";
    Text digits = {argument, strspn(argument, "0123456789.")};
    const char *suffix = argument + digits.length;
    const char *unit = *suffix ? strchr(units, toupper((unsigned char)*suffix)) : NULL;
    double value;
    bool valid = number_read(digits, '.', &value) &&
                 (!*suffix || (unit && (!suffix[1] || choice_number("B|b|iB", suffix + 1))));
    if (valid && unit)
        value = ldexp(value, 10 * (int)(unit - units + 1));
    if (!valid || value < 1 || value > 0x1p60)
        return fail_usage(error, "--%s takes a size such as 512M or 4G, not \"%s\"",
                          slot->option->name, SHOWN_STRING(argument));
    *(size_t *)slot->value = (size_t)value;
    return true;
}

static bool set_choice(const Slot *slot, const char *argument, Error *error)
{
    int number = argument ? choice_number(slot->option->argument, argument) : 1;
    *(int *)slot->value = number;
    return number || fail_usage(error, "--%s takes %s, not \"%s\"", slot->option->name,
                                slot->option->argument, SHOWN_STRING(argument));
}

void option_put_names(Buffer *out, const Option *option, const char *separator)
{
    for (size_t i = 0; i < option->name_count; i++)
        buffer_printf(out, "%s%s", i ? separator : "", option->names[i]);
}

static bool add_member(const Slot *slot, Text name, Error *error)
{
    const Option *option = slot->option;
    for (size_t i = 0; i < option->name_count; i++) {
        if (text_is(name, option->names[i])) {
            *(uint32_t *)slot->value |= 1U << i;
            return true;
        }
    }
    Buffer names = {0};
    option_put_names(&names, option, ", ");
    error_set(error, STATUS_USAGE, "--%s does not know \"%s\"\nThe names are %s.", option->name,
              SHOWN(name), buffer_string(&names));
    buffer_free(&names);
    return false;
}

static bool add_members(const Slot *slot, const char *argument, Error *error)
{
    if (!argument) {
        for (size_t i = 0; i < slot->option->name_count; i++)
            *(uint32_t *)slot->value |= 1U << i;
        return true;
    }
    Text rest = text_of(argument);
    do {
        if (!add_member(slot, text_trim(text_cut(&rest, ',')), error))
            return false;
    } while (rest.length);
    return true;
}

static bool set_value(Slot *slot, const char *argument, Error *error)
{
    OptionKind kind = slot->option->kind;
    bool may_repeat = kind == OPTION_FLAG || kind == OPTION_REPEATED || kind == OPTION_OPTIONAL_SET;
    if (slot->given && !may_repeat)
        return fail_usage(error, "--%s is given twice", slot->option->name);
    slot->given = true;
    Strings *strings = slot->value;
    switch (kind) {
    case OPTION_FLAG: *(bool *)slot->value = true; return true;
    case OPTION_TEXT: *(const char **)slot->value = argument; return true;
    case OPTION_REPEATED: APPEND(strings->items, strings->count, argument); return true;
    case OPTION_NUMBER:
    case OPTION_COUNT: return set_number(slot, argument, error);
    case OPTION_SIZE: return set_size(slot, argument, error);
    case OPTION_OPTIONAL_SET: return add_members(slot, argument, error);
    default: return set_choice(slot, argument, error);
    }
}

static void add_option(Parser *parser, const Option *option, void *settings)
{
    int takes = required_argument;
    if (option->kind == OPTION_FLAG)
        takes = no_argument;
    else if (option_value_is_optional(option))
        takes = optional_argument;
    int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)parser->count;
    RESIZE(parser->long_options, parser->count + 2);
    parser->long_options[parser->count] = (struct option){option->name, takes, NULL, code};
    parser->long_options[parser->count + 1] = (struct option){0};
    APPEND(parser->slots, parser->count, (Slot){option, (char *)settings + option->offset, false});
    if (option->letter)
        buffer_printf(&parser->letters, "%c%s", option->letter, takes ? ":" : "");
}

static Slot *slot_of(const Parser *parser, int code)
{
    for (size_t i = 0; i < parser->count; i++)
        if (parser->long_options[i].val == code)
            return &parser->slots[i];
    return NULL;
}

static bool fail_on_option(const Parser *parser, const char *word, Error *error)
{
    const Slot *slot = slot_of(parser, optopt);
    if (slot && slot->option->kind == OPTION_FLAG)
        return fail_usage(error, "--%s takes no value", slot->option->name);
    if (slot)
        return fail_usage(error, "--%s needs a value: %s", slot->option->name,
                          slot->option->argument);
    if (optopt)
        return fail_usage(error, "unknown option -%c", optopt);
    Names names = {0};
    for (size_t i = 0; i < parser->count; i++)
        names_add(&names, text_of(parser->long_options[i].name));
    size_t nearest = names_nearest(&names, (Text){word + 2, strcspn(word + 2, "=")});
    names_free(&names);
    if (nearest >= parser->count)
        return fail_usage(error, "unknown option %s", SHOWN_STRING(word));
    return fail_usage(error, "unknown option %s\nDid you mean --%s?", SHOWN_STRING(word),
                      parser->long_options[nearest].name);
}

bool options_parse(const OptionGroup *groups, int argc, char **argv, Strings *operands,
                   Error *error)
{
    Parser parser = {0};
    for (const OptionGroup *group = groups; group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            add_option(&parser, option, group->settings);
    const char *letters = buffer_string(&parser.letters);
    bool ok = true;
    opterr = 0;
    while (ok) {
        int code = getopt_long(argc, argv, letters, parser.long_options, NULL);
        if (code == -1)
            break;
        Slot *slot = slot_of(&parser, code);
        if (slot)
            ok = set_value(slot, optarg, error);
        else
            ok = fail_on_option(&parser, argv[optind - 1], error);
    }
    *operands = (Strings){(const char **)argv + optind, (size_t)(argc - optind)};
    free(parser.slots);
    free(parser.long_options);
    buffer_free(&parser.letters);
    return ok;
}

void options_free(const OptionGroup *groups)
{
    for (const OptionGroup *group = groups; group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            if (option->kind == OPTION_REPEATED)
                free(((Strings *)((char *)group->settings + option->offset))->items);
}
