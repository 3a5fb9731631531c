#include "absorb/components.h"

#include "base/memory.h"

typedef struct {
    size_t start, end;
} Places;

static Places places_of(const LevelSystem *system, size_t category)
{
    return (Places){system->category_start[category], system->category_start[category + 1]};
}

static bool is_among(Places places, size_t place)
{
    return place >= places.start && place < places.end;
}

static size_t levels_with_rows(const LevelSystem *system, Places places)
{
    size_t count = 0;
    for (size_t place = places.start; place < places.end; place++)
        if (place_has_rows(system, place))
            count++;
    return count;
}

// Union-find, with path halving.
static uint32_t root_of(uint32_t *parent, size_t place)
{
    while (parent[place] != place) {
        parent[place] = parent[parent[place]];
        place = parent[place];
    }
    return (uint32_t)place;
}

static void link_level(Pairing *pairing, const LevelSystem *system, size_t place)
{
    SparseRow row = sparse_row(&system->crossings, place);
    for (size_t k = 0; k < row.count; k++) {
        size_t other = system->first + row.column[k];
        if (!is_among(places_of(system, pairing->category), other))
            continue;
        uint32_t one = root_of(pairing->set, place), another = root_of(pairing->set, other);
        if (one == another)
            continue;
        pairing->set[larger(one, another)] = (uint32_t)smaller(one, another);
        pairing->sets--;
    }
}

static Pairing pair_categories(const LevelSystem *system, size_t category, size_t partner)
{
    Places own = places_of(system, category), partners = places_of(system, partner);
    Pairing pairing = {category, partner,
                       levels_with_rows(system, own) + levels_with_rows(system, partners),
                       NEW(uint32_t, own.end)};
    for (size_t place = 0; place < own.end; place++)
        pairing.set[place] = (uint32_t)place;
    for (size_t place = partners.start; place < partners.end; place++)
        link_level(&pairing, system, place);
    for (size_t place = 0; place < own.end; place++)
        pairing.set[place] = root_of(pairing.set, place);
    return pairing;
}

static Pairing pair_with_most_sets(const LevelSystem *system, size_t category)
{
    Pairing best = pair_categories(system, category, 0);
    for (size_t partner = 1; partner < category; partner++) {
        Pairing other = pair_categories(system, category, partner);
        if (other.sets > best.sets) {
            free(best.set);
            best = other;
        } else {
            free(other.set);
        }
    }
    return best;
}

void components_find(Components *components, const LevelSystem *system)
{
    *components = (Components){.levels = levels_with_rows(system, (Places){0, system->absorbed})};
    components->places =
        (LevelSystem){.first = system->first,
                      .absorbed = system->absorbed,
                      .category_start = COPY_OF(system->category_start, system->categories + 1),
                      .place = COPY_OF(system->place, system->level_sums->columns),
                      .column = COPY_OF(system->column, system->absorbed),
                      .diagonal = COPY_OF(system->diagonal, system->absorbed)};
    for (size_t category = 1; category < system->categories; category++) {
        Pairing pairing = pair_with_most_sets(system, category);
        components->ties += pairing.sets;
        APPEND(components->pairings, components->count, pairing);
    }
}

void components_free(Components *components)
{
    for (size_t i = 0; i < components->count; i++)
        free(components->pairings[i].set);
    free(components->pairings);
    level_system_free(&components->places);
    *components = (Components){0};
}

// The column of the category's first reference; or, if it has none, of its first level.
static size_t reference_among(const LevelSystem *system, const Problem *problem, Places places,
                              bool *is_reference)
{
    *is_reference = true;
    for (size_t i = 0; i < problem->reference_count; i++)
        if (is_among(places, system->place[problem->references[i]]))
            return problem->references[i];
    *is_reference = false;
    size_t i = 0;
    while (!is_among(places, system->place[problem->columns[i]]))
        i++;
    return problem->columns[i];
}

// Returns the column of the level that the category is measured from.
static size_t mark_reference(const LevelSystem *system, const Problem *problem, Places places,
                             Fit *fit)
{
    bool is_reference;
    size_t column = reference_among(system, problem, places, &is_reference);
    if (is_reference)
        fit->status[column] = COEFFICIENT_REFERENCE;
    return column;
}

// For each set, the column of the level that is to be 0. The caller frees them.
static size_t *choose_anchors(const Pairing *pairing, const LevelSystem *system,
                              const Problem *problem, size_t reference)
{
    Places own = places_of(system, pairing->category);
    size_t *anchor = NEW(size_t, own.end);
    for (size_t place = own.start; place < own.end; place++)
        anchor[pairing->set[place]] = system->column[place];
    for (size_t i = 0; i < problem->count; i++) {
        size_t place = system->place[problem->columns[i]];
        if (is_among(own, place))
            anchor[pairing->set[place]] = problem->columns[i];
    }
    anchor[pairing->set[system->place[reference]]] = reference;
    return anchor;
}

static void anchor_pairing(const Pairing *pairing, const LevelSystem *system,
                           const Problem *problem, Fit *fit)
{
    Places own = places_of(system, pairing->category);
    Places partners = places_of(system, pairing->partner);
    size_t reference = mark_reference(system, problem, own, fit);
    size_t *anchor = choose_anchors(pairing, system, problem, reference);
    double *before = COPY_OF(fit->estimate, fit->width);
    for (size_t place = 0; place < own.end; place++) {
        size_t column = system->column[place], held = anchor[pairing->set[place]];
        if (!place_has_rows(system, place))
            continue;
        if (is_among(own, place))
            fit->estimate[column] -= before[held];
        else if (is_among(partners, place))
            fit->estimate[column] += before[held];
        if (column == held && column != reference)
            fit->status[column] = COEFFICIENT_ALIASED;
    }
    free(before);
    free(anchor);
}

static void add_to_level(Fit *fit, size_t column, double amount)
{
    if (fit->status[column] != COEFFICIENT_ABSENT)
        fit->estimate[column] += amount;
}

// What the largest category's reference had goes to the bias, or to the category that stands in.
static void anchor_first(const LevelSystem *system, const Problem *problem, Fit *fit)
{
    double held = fit->estimate[mark_reference(system, problem, places_of(system, 0), fit)];
    for (size_t place = 0; place < system->first; place++)
        add_to_level(fit, system->column[place], -held);
    if (problem->has_bias) {
        fit->estimate[BIAS_COLUMN] += held;
        return;
    }
    const Factor *stand_in = &problem->layout->factors[0];
    for (size_t level = 0; level < stand_in->levels; level++) {
        size_t column = stand_in->column[level];
        add_to_level(fit, column, held);
        if (fit->status[column] == COEFFICIENT_ALIASED)
            fit->status[column] = COEFFICIENT_ESTIMATED;
    }
}

void components_anchor(const Components *components, const Problem *problem, Fit *fit)
{
    const LevelSystem *system = &components->places;
    // Each moves only larger categories, whose turn is still to come.
    for (size_t i = components->count; i > 0; i--)
        anchor_pairing(&components->pairings[i - 1], system, problem, fit);
    anchor_first(system, problem, fit);
}
