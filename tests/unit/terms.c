// Any term's canonical spelling is one line, and parses back to the same tree.
#include "check.h"
#include "term/functions.h"

static Text odd_text(Random *random, char *room)
{
    static const char *const pieces[] = {"a",  "GR",  "bias", "and", "log",      " ", "{",
                                         "}",  "'",   "\"",   ",",   "(",        "=", "\n",
                                         "\\", "x41", "1",    "#",   "\xc3\xa9", "-"};
    char *end = room;
    for (size_t count = 1 + below(random, 3); count--;)
        end = stpcpy(end, pieces[below(random, COUNT_OF(pieces))]);
    return text_between(room, end);
}

static Term *any_term(Random *random, int depth);

// Of a function whose arguments are all terms.
static Term *any_call(Random *random, int depth)
{
    size_t count = 0;
    while (functions[count].name)
        count++;
    const Function *function = &functions[below(random, count)];
    if (function->constants_from || function->literals_from || function->check)
        return any_term(random, depth);
    Term *call = term_call(function->name, NULL);
    for (size_t i = 0; i < function->fewest; i++)
        term_add_argument(call, any_term(random, depth - 1));
    return call;
}

static Term *any_term(Random *random, int depth)
{
    char room[32];
    if (!depth || below(random, 5) == 0)
        return below(random, 4) ? term_column(odd_text(random, room))
                                : term_number(pow(10, 8 * deviate(random)));
    if (below(random, 3) == 0)
        return any_call(random, depth);
    TermKind kind = (TermKind)(TERM_OR + below(random, TERM_KINDS - TERM_OR));
    Term *left = any_term(random, depth - 1), *right = NULL;
    if (kind == TERM_IS || kind == TERM_IS_NOT)
        right = term_literal(odd_text(random, room));
    else if (operators[kind].function.fewest == 2)
        right = any_term(random, depth - 1);
    return term_operation(kind, left, right);
}

int main(void)
{
    Random random = {5};
    for (int round = 0; round < 30000; round++) {
        Error error;
        Term *term = any_term(&random, 4);
        char *spelling = term_spelling(term);
        Term *again = term_parse(text_of(spelling), &error);
        CHECK(again, "%s", error.message);
        CHECK(term_equal(term, again) && !strchr(spelling, '\n'), "%s", spelling);
        term_free(term);
        term_free(again);
        free(spelling);
    }
    return 0;
}
