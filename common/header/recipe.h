// What turned a user's table into a design, beyond what the design's terms say. It travels in the
// header of the bias column, as in bias(let x=x/100; na -200), so the rows are as they would be
// without it. The model keeps it, and rg-predict replays it.
#pragma once

#include "base/names.h"
#include "unit/depth_step.h"

typedef enum {
    RECIPE_LET,       // NAME=TERM, both in canonical spelling
    RECIPE_NA,        // as --na takes it
    RECIPE_REFERENCE, // COLUMN=LEVEL: the level for which --one-hot wrote no column
    RECIPE_DATES,     // as --dates takes it, whether the user or the values told
    RECIPE_DAYS,      // a column of dates, which a term takes as a number of days
    RECIPE_CENSORED,  // as --censored takes it
    RECIPE_CODES,     // a column or definition whose labels differ if their text does
    RECIPE_UNIT,      // NAME[UNIT], of a column of the table
    RECIPE_HEADER,    // of a column with a unit, where the table does not have NAME[UNIT]
    RECIPE_PERCENT,   // a column whose cells are written as 8.9%
    RECIPE_STEP,      // the depth step that windows had; never negative unless direction matters
    RECIPE_TRUTH,     // a column of true and false, which a term takes as a number
    RECIPE_ZONE,      // MINUTES=NAME: the one offset of a column of times that a term takes apart
    RECIPE_BASELINE,  // the class that -y cat(y,REF) names as the reference

    // From here on, steps are not replayed.
    RECIPE_WHERE, // the design's --where, for the report
    RECIPE_ASKED, // if any term learns: the predictors before they did, or a role in its tag
    RECIPE_WIDTH, // then also how many columns the predictors gave; a model does not keep it
    RECIPE_KINDS,
} RecipeKind;

// A wide table may have a step for each of its columns.
typedef struct {
    Names steps;
    Names columns;          // that the steps name, before any [UNIT]
    const char **of_column; // its step; or NULL if it has two, with different units
} StepIndex;

// Zeroed, it is empty. It owns its steps, and those of one kind keep their order.
typedef struct {
    Strings steps[RECIPE_KINDS];
    StepIndex indexes[RECIPE_KINDS];
} Recipe;

extern const char *const recipe_keys[RECIPE_KINDS];

RecipeKind recipe_kind_named(Text key); // or RECIPE_KINDS

void recipe_add(Recipe *recipe, RecipeKind kind, Text step);
void recipe_add_once(Recipe *recipe, RecipeKind kind, Text step); // a repeat adds nothing
void recipe_add_escaped(Recipe *recipe, RecipeKind kind, Text escaped);

// For a kind whose step is one of "a|b|c", numbered from 1. Adding 0, or a repeat, adds nothing.
// The choice is 0 unless there is just one.
void recipe_add_choice(Recipe *recipe, RecipeKind kind, const char *choices, int choice);
int recipe_choice(const Recipe *recipe, RecipeKind kind, const char *choices);

bool recipe_has(const Recipe *recipe, RecipeKind kind, Text step);
// Adding a repeat adds nothing.
void recipe_add_unit(Recipe *recipe, Text name, Text unit);

// Empty if the column has no unit; or two, as rows that were made by several recipes may.
Text recipe_column_unit(const Recipe *recipe, Text name);

// Empty unless the column has a step of RECIPE_HEADER.
Text recipe_column_header(const Recipe *recipe, Text name);

// The first, where shards have several.
DepthStep recipe_depth_step(const Recipe *recipe);

bool recipes_define_alike(const Recipe *a, const Recipe *b);
void recipe_copy(Recipe *recipe, const Recipe *from, RecipeKind kind); // adds those steps
void recipe_forget(Recipe *recipe, RecipeKind kind);
void recipe_free(Recipe *recipe);

// Makes the recipe that of rows made by either. Marks, references and units add up. Definitions
// that differ are dropped, since each brought its own table to the columns that all share; the
// result is then false. Filters that differ are dropped too.
bool recipe_unite(Recipe *recipe, const Recipe *other);

// The header of the bias column; the caller frees it.
char *recipe_header(const Recipe *recipe);

// Adds the steps in such a header. False if one is of no known kind.
bool recipe_read_header(Recipe *recipe, Text header);
