// What a design's header says: the names that go with a Shape's numbers.
#pragma once

#include "base/names.h"
#include "fit/rows.h"
#include "model/document.h"
#include "term/term.h"

typedef enum {
    PART_WEIGHT,
    PART_COUNT,
    PART_OFFSET,
    PART_GROUP,
    PART_KEEP,
    PART_NUMBER,
    PART_CATEGORY,
    PART_SLOPES,
    PART_BIAS,
    PART_TARGET,
} PartKind;

// One column of a design.
typedef struct {
    PartKind kind;
    char *header; // in canonical spelling
    Term *term;   // without its role, or its cat()
    size_t slot;  // a number's dense column; a category's or slopes' factor
} Part;

static inline bool is_factor(const Part *part)
{
    return part->kind == PART_CATEGORY || part->kind == PART_SLOPES;
}

static inline bool is_fitted(const Part *part)
{
    return part->kind != PART_GROUP && part->kind != PART_KEEP && part->kind != PART_BIAS;
}

typedef struct {
    Part *parts;
    size_t count;
    Shape shape;
    Names *levels; // for each category
    Names classes, groups;
} Layout;

// One row of a model's table, in each equation.
typedef struct {
    size_t column;
    const Part *part; // NULL for the bias
    size_t level;
} Coefficient;

bool layout_make(Layout *layout, const Text *headers, size_t count, bool linear, Error *error);
void layout_free(Layout *layout);

const Part *layout_find(const Layout *layout, PartKind kind); // or NULL

static inline const Part *layout_target(const Layout *layout)
{
    return &layout->parts[layout->count - 1];
}

static inline const Factor *layout_factor(const Layout *layout, const Part *part)
{
    return &layout->shape.factors[part->slot];
}

static inline Names *layout_levels(const Layout *layout, const Part *part)
{
    return &layout->levels[layout_factor(layout, part)->category];
}

// Gives columns to the levels that have been added, unless that passes the limit.
bool layout_admit_levels(Layout *layout, Error *error);

// In the design's order, with levels sorted. The caller frees the list.
Coefficient *layout_coefficients(const Layout *layout, bool with_bias, size_t *count);
Term *coefficient_term(const Layout *layout, const Coefficient *coefficient);
char *coefficient_name(const Layout *layout, const Coefficient *coefficient);

// The columns in the order that they will have once the layout is written and read back.
size_t *layout_written_order(const Layout *layout);

// The "term", "range" and "level" lines. Groups and kept columns are no part of a fit.
void layout_put(Buffer *out, const Layout *layout, const Extent *ranges, bool with_bias);

// Also reads the "class" lines. The caller frees the ranges, one for each dense column.
bool layout_read(Layout *layout, Extent **ranges, const Document *document, Error *error);
void layout_put_classes(Buffer *out, const Layout *layout, const size_t *classes, size_t count);

// Whether two layouts are of one design, their levels and the bias aside.
bool layout_agrees(const Layout *a, const Layout *b);
