// Chooses a log's tracks, and reads them.
#include "log.h"

#include "base/memory.h"
#include "score/tagged.h"

static Track new_strip(size_t variable, const char *name, const char *caption)
{
    Track strip = {.is_strip = true, .caption = caption};
    APPEND(strip.curves, strip.count, (Curve){variable, name});
    return strip;
}

// What rg-predict --fill put into a gap, which --tie makes other than the prediction.
static double filling_of(const void *context, const double *point)
{
    const Log *log = context;
    return isnan(point_value(point, log->points.truth)) ? point[log->filled] : NAN;
}

static size_t filled_column(const Points *points)
{
    const Table *table = &points->table;
    size_t prediction = points->predictions.predicted.column;
    if (!points->predictions.regression || prediction == NOT_FOUND)
        return NOT_FOUND;
    Term *target = header_term(table->columns[prediction].name, TAG_PREDICTION);
    if (!target)
        return NOT_FOUND;
    size_t column = header_find(table, TAG_FILLED, target, table->width);
    term_free(target);
    return column;
}

// Puts the target's curves in place of the track's first, which stood for them.
static bool make_target(Log *log, Track *track, Error *error)
{
    Points *points = &log->points;
    Curve *curves = NULL;
    size_t count = 0;
    if (points->truth != NO_VARIABLE && !points->probabilities)
        APPEND(curves, count, (Curve){points->truth, NULL, "measured", COLOUR_MEASURED, 1.3});
    if (points->truth != NO_VARIABLE && is_bound(points->predictions.trials))
        APPEND(curves, count, (Curve){points->truth, NULL, "share", COLOUR_MEASURED, 1.3});
    const char *role = points->probabilities ? "probability" : "predicted";
    APPEND(curves, count, (Curve){points->predicted, NULL, role, COLOUR_PREDICTED, 0.8});

    size_t column = filled_column(points);
    bool ok = true;
    if (column != NOT_FOUND) {
        ok = points_add_column(points, column, AS_NUMBERS, &log->filled, error);
        if (ok)
            points_share_unit(points, log->filled, points->predicted);
        size_t filling = points_add_formula(points, filling_of, log);
        APPEND(curves, count,
               (Curve){filling, NULL, tag_meanings[TAG_FILLED].name, COLOUR_FILLED, 1.5,
                       points->truth != NO_VARIABLE});
    }
    for (size_t i = 1; i < track->count; i++) {
        track->curves[i].colour += COLOUR_FILLED;
        APPEND(curves, count, track->curves[i]);
    }
    free(track->curves);
    track->curves = curves;
    track->count = count;
    track->is_target = true;
    return ok;
}

// The target's own colours are fixed, so the curves that share its panel take later ones.
static void recolour_beside_target(Log *log, size_t target)
{
    Track *track = &log->tracks[target], *other = NULL;
    if (track->is_overlay)
        other = track - 1;
    else if (target + 1 < log->track_count && track[1].is_overlay)
        other = track + 1;
    for (size_t i = 0; other && i < other->count; i++)
        other->curves[i].colour = COLOUR_FILLED + 1 + (int)i;
}

static bool names_target(const Points *points, const Track *track)
{
    if (track->is_strip || points->predicted == NO_VARIABLE || points->probabilities)
        return false;
    size_t step = points->variables[track->curves[0].variable].operand.step;
    return step == points->predictions.truth.step || step == points->predictions.predicted.step;
}

// The target's come last, unless a --track has placed them.
static bool add_tracks(Log *log, Strings typed, Error *error)
{
    Points *points = &log->points;
    for (size_t i = 0; i < typed.count; i++)
        if (!track_add_typed(log, typed.items[i], error))
            return false;
    size_t target = NOT_FOUND;
    for (size_t i = 0; i < log->track_count && target == NOT_FOUND; i++)
        if (names_target(points, &log->tracks[i]))
            target = i;
    if (target == NOT_FOUND && points->predicted != NO_VARIABLE) {
        target = log->track_count;
        APPEND(log->tracks, log->track_count, (Track){.right = points->probabilities ? 1 : 0});
    }
    if (target != NOT_FOUND && !make_target(log, &log->tracks[target], error))
        return false;
    if (target != NOT_FOUND)
        recolour_beside_target(log, target);

    points_add_classes(points);
    if (points->true_class != NO_VARIABLE)
        APPEND(log->tracks, log->track_count,
               new_strip(points->true_class, points->target, "actual"));
    if (points->predicted_class != NO_VARIABLE)
        APPEND(log->tracks, log->track_count,
               new_strip(points->predicted_class, points->target, "predicted"));
    return true;
}

static bool has_interval(const Points *points, const Track *track)
{
    return track->is_target && points->low != NO_VARIABLE && points->high != NO_VARIABLE;
}

static void mark_logarithmic(Points *points, const Track *track)
{
    for (size_t i = 0; i < track->count; i++)
        points->variables[track->curves[i].variable].logarithmic = true;
}

static bool add_wells(Points *points, const char *by, Error *error)
{
    if (by)
        return points_add_groups(points, by, MOST_WELLS, error);
    size_t column = table_well_column(&points->table);
    if (column == NOT_FOUND)
        return true;
    char *name = text_copy(points->table.columns[column].name);
    bool ok = points_add_groups(points, name, MOST_WELLS, error);
    free(name);
    return ok;
}

static bool bind_log(Log *log, const PlotSettings *settings, Error *error)
{
    Points *points = &log->points;
    if (points_have_predictions(points)) {
        if (!points_add_any_predictions(points, error))
            return false;
    } else if (!settings->tracks.count) {
        return fail(error,
                    "%s: no column is named pred(...), and no track was asked for\n"
                    "Name the curves, as in --track GR --track RT:log, or pass the table through "
                    "rg-predict.",
                    points->table.name);
    }
    if (!points_add_typed(points, settings->x, AS_NUMBERS, &log->depth, error) ||
        !add_tracks(log, settings->tracks, error))
        return false;
    if (!log->track_count)
        return fail_usage(error, "nothing says which class that probability is of\n"
                                 "Name it with --positive.");
    for (size_t i = 0; i < log->track_count; i++)
        if (log->tracks[i].logarithmic)
            mark_logarithmic(points, &log->tracks[i]);

    return add_wells(points, settings->score.by, error);
}

// How the depth moves from row to row, within a well.
typedef struct {
    Log *log;
    size_t well;
    double last; // NaN before the first row
    size_t downs, ups;
    double longest_down, longest_up;
} DepthSurvey;

static void add_depth(void *context, const double *point)
{
    DepthSurvey *survey = context;
    Log *log = survey->log;
    size_t group = log->points.group;
    size_t well = group == NO_VARIABLE ? 0 : (size_t)point[group];
    extent_include(&log->depths[well], point[log->depth]);
    double step = well == survey->well ? point[log->depth] - survey->last : NAN;
    if (step > 0) {
        survey->downs++;
        survey->longest_down = fmax(survey->longest_down, step);
    } else if (step < 0) {
        survey->ups++;
        survey->longest_up = fmax(survey->longest_up, -step);
    }
    survey->well = well;
    survey->last = point[log->depth];
}

// Rows in no order turn back at every other step, and a splice goes back only a little way.
static void note_restarts(const DepthSurvey *survey, double extent)
{
    size_t turns = smaller(survey->downs, survey->ups);
    double longest = survey->ups < survey->downs ? survey->longest_up : survey->longest_down;
    if (turns && 10 * turns < survey->downs + survey->ups && 4 * longest > extent)
        context_note(survey->log->points.settings.context,
                     "the depth starts again %zu time%s, so logs are drawn over each other; if "
                     "they are of several wells, name their column with --by",
                     turns, plural(turns));
}

// Wells share one axis, so that beds can be followed across them, unless that would leave over
// half of even the longest well's tracks empty. Each then starts at its own top, on one scale.
static bool choose_depths(Log *log, Error *error)
{
    log->well_count = larger(log->points.seen.groups.count, 1);
    for (size_t well = 0; well < log->well_count; well++)
        log->depths[well] = EMPTY_EXTENT;
    DepthSurvey survey = {.log = log, .last = NAN};
    if (!points_visit(&log->points, add_depth, &survey, error))
        return false;
    double longest = 0;
    for (size_t well = 0; well < log->well_count; well++)
        longest = fmax(longest, log->depths[well].most - log->depths[well].least);
    note_restarts(&survey, longest);

    Extent all = points_extent(&log->points, log->depth);
    log->shares_depths = longest == 0 || 2 * longest >= all.most - all.least;
    for (size_t well = 0; well < log->well_count; well++) {
        Extent *depths = &log->depths[well];
        if (log->shares_depths || extent_is_empty(*depths))
            *depths = all;
        else
            depths->most = depths->least + longest;
    }
    return true;
}

static bool thin_curve(const Log *log, Curve *curve, Error *error)
{
    Thinning thinning = {log->depth, curve->variable, log->points.group, log->depths};
    curve->lines = thin_lines(&log->points, &thinning, error);
    return curve->lines != NULL;
}

static bool thin_track(const Log *log, Track *track, Error *error)
{
    for (size_t i = 0; i < track->count; i++)
        if (!thin_curve(log, &track->curves[i], error))
            return false;
    if (!has_interval(&log->points, track))
        return true;
    track->low.variable = log->points.low;
    track->high.variable = log->points.high;
    return thin_curve(log, &track->low, error) && thin_curve(log, &track->high, error);
}

// A class has the same colour in both of its strips. They come last, and get the first colours,
// which are the easiest to tell apart.
static void share_out_colours(Log *log)
{
    const Names *previous = NULL;
    size_t first = 0;
    for (size_t i = log->track_count; i-- > 0;) {
        Track *track = &log->tracks[i];
        if (!track->is_strip)
            continue;
        const Names *levels = points_levels(&log->points, track->curves[0].variable);
        if (previous && levels != previous)
            first += previous->count;
        track->first_colour = first;
        previous = levels;
    }
}

bool log_read(Log *log, const Request *request, Error *error)
{
    *log = (Log){0};
    if (!points_open(&log->points, request->paths, &request->settings->score, error) ||
        !bind_log(log, request->settings, error))
        return false;
    if (!points_read(&log->points, log->depth, error) || !choose_depths(log, error))
        return false;
    for (size_t i = 0; i < log->track_count; i++) {
        if (!thin_track(log, &log->tracks[i], error))
            return false;
        if (!log->tracks[i].is_strip)
            track_choose_scale(&log->tracks[i], log);
    }
    share_out_colours(log);
    return true;
}

void log_free(Log *log)
{
    for (size_t i = 0; i < log->track_count; i++) {
        Track *track = &log->tracks[i];
        for (size_t k = 0; k < track->count; k++)
            free(track->curves[k].lines);
        free(track->curves);
        free(track->low.lines);
        free(track->high.lines);
    }
    free(log->tracks);
    points_free(&log->points);
}
