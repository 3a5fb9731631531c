#include "train/window_groups.h"

#include "term/codes.h"
#include "term/levels.h"

static bool uses_window(const Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        if (uses_window(term->arguments[i]))
            return true;
    return term->function && term->function->window;
}

static bool defines_window(const char *definition)
{
    Text rest = text_of(definition);
    term_free(definition_cut_name(&rest));
    Term *term = term_of_header(rest);
    bool found = uses_window(term);
    term_free(term);
    return found;
}

bool design_has_windows(const Design *design)
{
    for (size_t i = 0; i < design->count; i++)
        if (is_fitted(&design->columns[i]) && uses_window(design->columns[i].term))
            return true;
    const Strings *definitions = &design->recipe.steps[RECIPE_LET];
    for (size_t i = 0; i < definitions->count; i++)
        if (defines_window(definitions->items[i]))
            return true;
    return false;
}

void window_groups_add(Names *groups, const Design *design, const Block *block)
{
    const DesignColumn *group = design_role(design, TAG_GROUP);
    if (!group)
        return;
    const FieldStrip labels = block_column_strip(block, (size_t)(group - design->columns));
    const bool is_code = term_has_codes(group->term, &design->recipe);
    Buffer scratch = {0}, escaped = {0};
    for (size_t row = 0; row < block->rows; row++) {
        Text label = strip_text(labels, row);
        if (!label.length || (row && text_equal(label, strip_text(labels, row - 1))))
            continue;
        escaped.length = 0;
        escape_text(&escaped, label_or_code_normalised(label, is_code, '.', &scratch));
        names_add(groups, buffer_text(&escaped));
    }
    buffer_free(&scratch);
    buffer_free(&escaped);
}
