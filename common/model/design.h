// What a design's header says: the names that go with a RowLayout's numbers.
#pragma once

#include "base/names.h"
#include "family/rows.h"
#include "header/recipe.h"
#include "header/vocabulary.h"
#include "term/spline.h"

typedef enum {
    DESIGN_ROLE,
    DESIGN_NUMBER,
    DESIGN_CATEGORY,
    DESIGN_SLOPES,
    DESIGN_BIAS,
    DESIGN_TARGET,
} DesignKind;

// One column of a design's text.
typedef struct {
    DesignKind kind;
    Tag role;      // or TAG_NONE
    char *header;  // in canonical spelling
    Term *term;    // without its role
    size_t slot;   // a number's dense column; a category's or slopes' factor; which clustering
    size_t width;  // how many slots it has from there on: 1, but for a spline and its slopes
    Spline spline; // of a number whose term is one; else empty
} DesignColumn;

typedef struct {
    DesignColumn *columns; // the target last
    size_t count;
    RowLayout layout;
    Recipe recipe;
    char *group;   // the spelling of the group's term, or NULL
    Names *levels; // for each category
    Names classes, groups;
    char *cluster_terms[MOST_CLUSTERINGS]; // their spellings
    size_t cluster_columns;
    Names clusters[MOST_CLUSTER_CODES]; // the labels of each of the layout's clusterings

    // The kept column for each of whose values there is to be a fit, or NULL; and those values.
    const DesignColumn *subset_column;
    Names subsets;
} Design;

// Free the design even if this fails.
bool design_make(Design *design, const Text *headers, size_t count, const Family *family,
                 Error *error);
void design_free(Design *design);

// Each gives the first such column, or NULL.
const DesignColumn *design_find(const Design *design, DesignKind kind);
const DesignColumn *design_role(const Design *design, Tag role);

// The code of a class as a user has typed it; or NOT_FOUND.
size_t design_class_named(const Design *design, const char *label);

// Adds the levels of a category that --one-hot wrote out: its references, and those with columns.
void design_list_one_hot_levels(const Design *design, const Term *category, Names *levels);

static inline const DesignColumn *design_target(const Design *design)
{
    return &design->columns[design->count - 1];
}

static inline bool is_factor(const DesignColumn *column)
{
    return column->kind == DESIGN_CATEGORY || column->kind == DESIGN_SLOPES;
}

// Whether it has a part in the linear predictor, besides the bias.
static inline bool has_effect(const DesignColumn *column)
{
    return column->kind == DESIGN_NUMBER || is_factor(column) || column->role == TAG_OFFSET;
}

// Whether a model lists it. The bias is the fit's choice, not the design's.
static inline bool is_fitted(const DesignColumn *column)
{
    return !tag_meanings[column->role].is_carried && column->kind != DESIGN_BIAS;
}

// Whether its `slot` is a dense column.
static inline bool is_dense(const Design *design, const DesignColumn *column)
{
    return column->kind == DESIGN_NUMBER ||
           (column->kind == DESIGN_TARGET && layout_sums_target(&design->layout));
}

// The term of a numeric column's first slot: for a spline, the number that it is of.
static inline const Term *first_slot_term(const DesignColumn *column)
{
    return column->spline.knot_count ? column->term->arguments[0] : column->term;
}

static inline const Factor *design_factor(const Design *design, const DesignColumn *column)
{
    return &design->layout.factors[column->slot];
}

static inline Names *design_levels(const Design *design, const DesignColumn *column)
{
    return &design->levels[design_factor(design, column)->category];
}

static inline bool is_absorbed(const Design *design, const DesignColumn *column)
{
    return column->kind == DESIGN_CATEGORY && design_factor(design, column)->absorbed;
}

// Whether any of its terms took constants from the rows.
static inline bool design_learns(const Design *design)
{
    return design->recipe.steps[RECIPE_ASKED].count > 0;
}

static inline size_t design_cluster_count(const Design *design, size_t clustering)
{
    return design->cluster_columns ? design->clusters[clustering].count : design->groups.count;
}

// The category, or the slopes, of most levels; or NULL.
const DesignColumn *design_largest_factor(const Design *design);

// Works out the other columns of each spline from its first.
void design_expand_splines(const Design *design, const Rows *rows);

// Adds another design's levels and classes to this one's, in their order.
bool design_adopt_levels(Design *design, const Design *other, Error *error);

// Gives columns to the levels that have been added, and chooses the categories to absorb.
// False if that passes a limit.
bool design_admit_levels(Design *design, Error *error);

// Whether two are the same design, but for their levels, recipes and biases. If not, the error says
// where they part, and the caller puts the file before it.
bool design_agrees(const Design *a, const Design *b, Error *error);
