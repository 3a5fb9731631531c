#include "sniff/marks.h"

#include "base/memory.h"

static const char default_marks[] = "NA,N/A,NaN,null,?,#N/A,-999.25";

// --na LIST, or --na COLUMN=LIST.
typedef struct {
    Text column, list;
} NaOption;

static NaOption split_option(const char *option)
{
    const char *sign = strrchr(option, '=');
    if (!sign || sign == option)
        return (NaOption){text_of(""), text_of(option)};
    return (NaOption){text_trim(text_between(option, sign)), text_of(sign + 1)};
}

static bool has_none(Text list)
{
    while (list.length)
        if (text_is(text_trim(text_cut(&list, ',')), "none"))
            return true;
    return false;
}

bool na_option_clears_all(const char *option)
{
    NaOption split = split_option(option);
    return !split.column.length && has_none(split.list);
}

static void add_marks(MissingMarks *marks, Text list)
{
    while (list.length) {
        Text mark = text_trim(text_cut(&list, ','));
        if (!text_is(mark, "none"))
            marks_add(marks, mark);
    }
}

// Adds the lists that were given for just this column, or for none. True if one says none.
static bool add_lists_for(MissingMarks *marks, const TableOptions *options, Text column)
{
    bool none = false;
    for (size_t i = 0; i < options->missing_marks.count; i++) {
        NaOption option = split_option(options->missing_marks.items[i]);
        if (!text_equal_ignoring_case(option.column, column))
            continue;
        add_marks(marks, option.list);
        marks->special = true;
        none = none || has_none(option.list);
    }
    return none;
}

// A column's own lists add to the general ones, and those to the defaults, up to a none.
static MissingMarks make_marks(const TableOptions *options, Text column)
{
    MissingMarks marks = {0};
    bool none = options->design;
    if (!none && column.length)
        none = add_lists_for(&marks, options, column);
    if (!none)
        none = add_lists_for(&marks, options, text_of(""));
    marks.declared_words = marks.word_count;
    if (!none)
        add_marks(&marks, text_of(default_marks));
    return marks;
}

void mark_rules_init(MarkRules *rules, const TableOptions *options)
{
    size_t count = options->missing_marks.count;
    *rules = (MarkRules){make_marks(options, text_of("")), NEW(ColumnMarks, count), count};
    for (size_t i = 0; i < count; i++) {
        Text column = split_option(options->missing_marks.items[i]).column;
        if (column.length)
            rules->own[i] = (ColumnMarks){column, make_marks(options, column)};
    }
}

void mark_rules_free(MarkRules *rules)
{
    marks_free(&rules->general);
    for (size_t i = 0; i < rules->count; i++)
        marks_free(&rules->own[i].marks);
    free(rules->own);
}

const MissingMarks *marks_of_column(const MarkRules *rules, const Column *column)
{
    for (size_t i = 0; i < rules->count; i++)
        if (column->name.length && column_answers_to(column, rules->own[i].column))
            return &rules->own[i].marks;
    return &rules->general;
}
