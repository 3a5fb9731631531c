// Any term's canonical spelling is one line, and parses back to the same tree.
#include "check.h"
#include "term/grammar.h"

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

static Term *any_term(Random *random, int depth)
{
    char room[32];
    TermKind kind = (TermKind)(TERM_OR + below(random, TERM_KINDS - TERM_OR));
    if (!depth || below(random, 5) == 0)
        return below(random, 4) ? term_column(odd_text(random, room))
                                : term_number(pow(10, 8 * deviate(random)));
    Term *left = any_term(random, depth - 1);
    if (kind != TERM_IS && kind != TERM_IS_NOT)
        return term_new(kind, left,
                        syntax_of[kind].operands == 2 ? any_term(random, depth - 1) : NULL);
    Term *term = term_is(left, odd_text(random, room));
    term->kind = kind;
    return term;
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
