// One track of a log: what --track says of it, and its scale.
#include "axis.h"
#include "base/memory.h"
#include "log.h"
#include "number/number.h"

// Takes what follows the last colon off the text. False if there is no colon.
static bool cut_ending(Text *text, Text *ending)
{
    const char *colon = memrchr(text->bytes, ':', text->length);
    if (!colon)
        return false;
    *ending = text_between(colon + 1, text->bytes + text->length);
    *text = text_between(text->bytes, colon);
    return true;
}

static bool cut_ends(Text *text, Track *track)
{
    Text rest = *text, left, right;
    double ends[2];
    if (!cut_ending(&rest, &right) || !cut_ending(&rest, &left))
        return false;
    if (!number_read(left, '.', &ends[0]) || !number_read(right, '.', &ends[1]))
        return false;
    track->left = ends[0];
    track->right = ends[1];
    *text = rest;
    return true;
}

static bool parse_scale(Track *track, Text *text, Error *error)
{
    Text whole = *text;
    bool has_ends = cut_ends(text, track);
    track->logarithmic = cut_log(text);
    if (!has_ends)
        return true;
    if (track->left == track->right)
        return fail_usage(error, "--track %s: the scale's ends must differ", SHOWN(whole));
    if (track->logarithmic && fmin(track->left, track->right) <= 0)
        return fail_usage(error, "--track %s: a logarithmic scale's ends must be above 0",
                          SHOWN(whole));
    return true;
}

static bool add_curve(Track *track, Points *points, Text *rest, Error *error)
{
    Term *term = program_parse_item(&points->predictions.program, rest, error);
    if (!term)
        return false;
    Curve curve = {.colour = (int)track->count, .thickness = 1};
    bool ok = points_add_term(points, term, AS_EITHER, &curve.variable, error);
    term_free(term);
    if (!ok)
        return false;
    if (track->count)
        points_share_unit(points, curve.variable, track->curves[0].variable);
    curve.name = points->variables[curve.variable].label;
    if (points_levels(points, curve.variable))
        track->is_strip = true;
    APPEND(track->curves, track->count, curve);
    return true;
}

static bool parse_track(Track *track, Points *points, Text text, Error *error)
{
    Text rest = text;
    bool is_column = table_column_named(&points->table, rest) != NOT_FOUND;
    if (!is_column && !parse_scale(track, &rest, error))
        return false;
    bool has_scale = rest.length < text.length;
    do {
        if (track->count == MOST_TYPED_CURVES)
            return fail_usage(error, "--track %s: the limit is %d curves in a track", SHOWN(text),
                              MOST_TYPED_CURVES);
        if (!add_curve(track, points, &rest, error))
            return false;
    } while (rest.length);
    if (track->is_strip && (track->count > 1 || has_scale || track->is_overlay))
        return fail_usage(error,
                          "--track %s: labels make a strip of colours, which has no scale and "
                          "needs a track of its own",
                          SHOWN(text));
    if (track->count == 1)
        track->curves[0].colour = COLOUR_BLACK;
    return true;
}

// The comma that follows a scale, or NULL.
static const char *find_overlay(const char *text)
{
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        Text before = text_between(text, comma);
        if (cut_ends(&before, &(Track){0}) || cut_log(&before))
            return comma;
    }
    return NULL;
}

bool track_add_typed(Log *log, const char *text, Error *error)
{
    Points *points = &log->points;
    bool is_column = table_column_named(&points->table, text_of(text)) != NOT_FOUND;
    const char *comma = is_column ? NULL : find_overlay(text);
    APPEND(log->tracks, log->track_count, (Track){0});
    Text first = comma ? text_between(text, comma) : text_of(text);
    if (!parse_track(&log->tracks[log->track_count - 1], points, first, error))
        return false;
    if (!comma)
        return true;
    if (find_overlay(comma + 1))
        return fail_usage(error, "--track %s: the limit is two scales in a track",
                          SHOWN_STRING(text));
    APPEND(log->tracks, log->track_count, (Track){.is_overlay = true});
    Track *overlay = &log->tracks[log->track_count - 1];
    if (!parse_track(overlay, points, text_of(comma + 1), error))
        return false;
    int colour = 0;
    for (Track *track = overlay - 1; track <= overlay; track++)
        for (size_t i = 0; i < track->count; i++)
            track->curves[i].colour = colour++;
    return true;
}

double track_grid_step(const Track *track)
{
    return round_step(fabs(track->right - track->left));
}

// Values that come fewer than three in a row, between missing ones.
bool curve_is_sparse(const Curve *curve, const Log *log)
{
    size_t rows = 0, values = 0, runs = 0;
    for (size_t well = 0; well < log->well_count; well++) {
        rows += curve->lines[well].rows;
        values += curve->lines[well].values;
        runs += curve->lines[well].runs;
    }
    return values < rows && values < 3 * runs;
}

static Extent bulk_of(const Curve *curve, const Log *log)
{
    double *extremes = NEW(double, 2 * log->well_count * STRETCHES);
    size_t count = 0;
    for (size_t well = 0; well < log->well_count; well++) {
        for (size_t i = 0; i < STRETCHES; i++) {
            const Stretch *stretch = &curve->lines[well].stretches[i];
            if (stretch->values) {
                extremes[count++] = stretch->least.value;
                extremes[count++] = stretch->most.value;
            }
        }
    }
    Extent bulk = bulk_of_values(extremes, count);
    free(extremes);
    return bulk;
}

// A spike that would press the rest of a curve into a third of its track runs off the edge, as on
// a printed log. Markers would vanish there, and the target is always shown whole.
static Extent extent_to_show(const Track *track, const Curve *curve, const Log *log)
{
    Extent all = points_extent(&log->points, curve->variable);
    if (track->is_target || track->logarithmic || curve_is_sparse(curve, log))
        return all;
    Extent bulk = bulk_of(curve, log);
    if (!has_spikes(all, bulk))
        return all;
    context_note(log->points.settings.context,
                 "spikes of %s run off its scale; to show them whole, give --track '%s:%g:%g'",
                 SHOWN_STRING(curve->name), SHOWN_STRING(curve->name), all.least, all.most);
    return bulk;
}

void track_choose_scale(Track *track, const Log *log)
{
    if (track->left != track->right)
        return;
    const Points *points = &log->points;
    Extent values = EMPTY_EXTENT;
    for (size_t i = 0; i < track->count; i++)
        extent_unite(&values, extent_to_show(track, &track->curves[i], log));
    if (track->low.lines && !track->logarithmic) {
        extent_unite(&values, points_extent(points, track->low.variable));
        extent_unite(&values, points_extent(points, track->high.variable));
    }
    if (extent_is_empty(values))
        values = (Extent){1, 1};

    if (track->logarithmic) {
        track->left = pow(10, floor(log10(values.least)));
        track->right = fmax(pow(10, ceil(log10(values.most))), 10 * track->left);
        return;
    }
    // The ends are written to eight digits, which must tell them apart.
    if (values.most - values.least <= 1e-7 * fabs(values.most)) {
        double room = fmax(1, fabs(values.most) / 10);
        values = (Extent){values.least - room, values.most + room};
    }
    double step = round_step(values.most - values.least);
    track->left = step * floor(values.least / step);
    track->right = step * ceil(values.most / step);
}
