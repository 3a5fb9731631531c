// The units behind a design. Its recipe has those of the table's own columns, as DT[us/ft], from
// before any --let. A definition that only renames keeps the unit, and any other has none.
#pragma once

#include "base/context.h"
#include "model/design.h"

// The unit that a term had, where it saw the first `visible` definitions; or empty. Only a plain
// name has one. The text lies in the recipe.
Text recipe_unit_within(const Recipe *recipe, const Term *term, size_t visible);

// The same, after all the definitions, as the design's own terms see it.
Text recipe_unit(const Recipe *recipe, const Term *term);

// Refuses rows made by the other recipe, if it gave the fitted terms other units. `whose` is
// what the design is, for the message. The caller puts the other's file in front.
bool design_check_units(const Design *design, const Recipe *other, const char *whose,
                        const Context *context, Error *error);

// The same, and that windows were worked out at one depth step.
bool design_check_recipe(const Design *design, const Recipe *other, const char *whose,
                         const Context *context, Error *error);

// As recipe_unite. Where the definitions are dropped, the names keep the units that they gave them.
bool design_unite_recipe(Design *design, const Recipe *other);
