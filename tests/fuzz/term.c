// Terms, from their text to a model's predictions.
#include "term/term.h"
#include "tools.h"

static const char rows[] = "x,DT[us/ft],Zone,day,CO(GT),y\n"
                           "1,60,a,2024-01-31,0,2\n"
                           "2,,b,2024-02-29,1,3.5\n"
                           "4,75,a,2024-03-01,0,3\n"
                           "-3,90,b c,2024-07-14,1,8\n"
                           "5,82.5,b,2025-01-01,1,7\n"
                           "0,71,,2025-05-05,0,4\n"
                           "7,66,b c,2025-06-30,0,9\n"
                           "8,79,a,2025-12-31,1,6\n";

// Whatever parses must be spelt so as to parse to a tree of the same spelling. The two need not be
// equal, since a label such as 03 keeps its text until it is bound.
static void spell_again(Text text)
{
    Error error;
    Term *term = term_parse(text, &error);
    if (!term)
        return;
    char *spelling = term_spelling(term);
    Term *again = term_parse(text_of(spelling), &error);
    char *respelling = again ? term_spelling(again) : NULL;
    if (!again || strcmp(spelling, respelling) != 0 || again->kind != term->kind ||
        again->count != term->count)
        abort();
    free(respelling);
    free(spelling);
    term_free(term);
    term_free(again);
}

// The model of any design must predict the table that it came from.
static void fit_and_replay(const char *terms)
{
    static MemoryFile table_file, design_file, model_file;
    const char *table = memory_file_fill(&table_file, text_of(rows));
    RUN(rg_design, "--one-hot", "-x", terms, table);
    RUN(rg_design, "--where", terms, table);
    if (!RUN(rg_design, "-y", "y", "-x", terms, table) ||
        !RUN(rg_linfit, keep_output(&design_file)))
        return;
    const char *model = keep_output(&model_file);
    RUN(rg_summary, "--export=sql", model);
    if (!RUN(rg_predict, "--unseen=missing", model, table))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text text = {(const char *)data, size};
    spell_again(text);
    char *terms = text_copy(text);
    fit_and_replay(terms);
    free(terms);
    return 0;
}
