// Lays a log out on the page, and draws it: a panel for each track of each well.
#include "base/memory.h"
#include "log.h"

// In the figure's units.
static const double DEPTH_AXIS_WIDTH = 1.0, WELL_GAP = 0.2, RIGHT_MARGIN = 0.3, STRIP_WIDTH = 0.85;
static const double LETTER_WIDTH = 0.095, WIDEST_TRACK = 3;
static const double TEXT_HEIGHT = 0.22, PANEL_HEIGHT = 8.5;

// Where the ends of a scale are written, as shares of its width.
static const double LEFT_END = 0.03, RIGHT_END = 0.97;

typedef struct {
    Figure *figure;
    const Log *log;
    double track_width, well_width;
    double top, bottom; // of the panels, as shares of the page's height
    size_t header_lines;
} Page;

// A probability's own header says which class it is of.
static const char *target_name(const Log *log)
{
    const Points *points = &log->points;
    const char *header = points->variables[points->predicted].label;
    return points->probabilities && header ? header : points->target;
}

// In bytes, of the names above a track of curves, or of the labels within a strip.
static size_t longest_name(const Log *log, const Track *track)
{
    size_t longest = track->is_target ? strlen(target_name(log)) : 0;
    const Names *levels = points_levels(&log->points, track->curves[0].variable);
    for (size_t level = 0; levels && level < levels->count; level++)
        longest = larger(longest, names_text(levels, level).length);
    for (size_t i = 0; !levels && i < track->count; i++)
        if (track->curves[i].name)
            longest = larger(longest, strlen(track->curves[i].name));
    return longest;
}

// A strip stays narrow, and its name takes several lines. Each ends between words if it can.
static Text cut_name_line(Text *name)
{
    enum { LETTERS = 11 };
    size_t length = smaller(name->length, LETTERS);
    while (length < name->length && (name->bytes[length] & 0xc0) == 0x80) // within a character
        length++;
    for (size_t end = length; length < name->length && end > 2; end--) {
        if (name->bytes[end] == ' ' || strchr("_-(", name->bytes[end - 1])) {
            length = end;
            break;
        }
    }
    Text line = {name->bytes, length};
    *name = text_trim(text_after(*name, length));
    return line;
}

enum { MOST_NAME_LINES = 4 };

static size_t name_lines(const Track *track, const Curve *curve)
{
    if (!curve->name || !track->is_strip)
        return curve->name ? 1 : 0;
    size_t lines = 0;
    for (Text rest = text_of(curve->name); rest.length && lines < MOST_NAME_LINES; lines++)
        cut_name_line(&rest);
    return lines;
}

static double width_of(const Page *page, const Track *track)
{
    if (track->is_overlay)
        return 0;
    double width = page->track_width;
    if (track->is_target)
        width *= 1.3;
    if (track->is_strip)
        width = STRIP_WIDTH;
    double needed = LETTER_WIDTH * (double)longest_name(page->log, track);
    return fmax(width, fmin(needed, WIDEST_TRACK));
}

static double left_of_well(const Page *page, size_t well)
{
    double gap = page->log->shares_depths ? WELL_GAP : 0.8 * DEPTH_AXIS_WIDTH;
    return DEPTH_AXIS_WIDTH + (double)well * (page->well_width + gap);
}

static size_t header_lines(const Track *track);

// Lines are counted up from the panel. An overlay's stand above those of the track under it.
static size_t scale_line(const Track *track)
{
    return track->is_overlay ? header_lines(track - 1) + 1 : 1;
}

// The names above a track stand on the line of its scale.
static size_t header_lines(const Track *track)
{
    size_t lines = scale_line(track);
    if (track->is_target)
        lines++;
    for (size_t i = 0; i < track->count; i++)
        lines += name_lines(track, &track->curves[i]);
    return lines;
}

// The levels that the track adds to the key: none, unless it is the first strip to have them.
static const Names *keyed_levels(const Log *log, size_t track)
{
    if (!log->tracks[track].is_strip)
        return NULL;
    size_t variable = log->tracks[track].curves[0].variable;
    if (variable == log->points.predicted_class && log->points.true_class != NO_VARIABLE)
        return NULL;
    return points_levels(&log->points, variable);
}

// gnuplot gives every entry the width of the longest.
static double key_lines(const Page *page)
{
    const double sample_width = 0.7;
    size_t entries = 0, longest = 0;
    for (size_t i = 0; i < page->log->track_count; i++) {
        const Track *track = &page->log->tracks[i];
        if (track->is_target) {
            entries += track->count + 1;
            longest = larger(longest, strlen("probability"));
        }
        const Names *levels = keyed_levels(page->log, i);
        if (!levels)
            continue;
        for (size_t level = 0; level < levels->count; level++) {
            entries++;
            longest = larger(longest, names_text(levels, level).length);
        }
    }
    double across = floor(page->figure->width / (sample_width + LETTER_WIDTH * (double)longest));
    return ceil((double)entries / fmax(across, 1));
}

static void lay_out(Page *page, bool titled)
{
    const Log *log = page->log;
    Figure *figure = page->figure;
    // Few tracks are wide, and many are narrow.
    page->track_width =
        fmax(1.3, fmin(WIDEST_TRACK, 8 / (double)(log->well_count * log->track_count)));
    for (size_t i = 0; i < log->track_count; i++) {
        page->well_width += width_of(page, &log->tracks[i]);
        page->header_lines = larger(page->header_lines, header_lines(&log->tracks[i]));
    }
    figure->width = left_of_well(page, log->well_count - 1) + page->well_width + RIGHT_MARGIN;

    double above = (double)page->header_lines + 1, below = key_lines(page) + 1;
    if (log->points.group != NO_VARIABLE)
        above += 1.5;
    if (titled)
        above += 1.5;
    figure->height = PANEL_HEIGHT + TEXT_HEIGHT * (above + below);
    double lines = figure->format == FORMAT_TEXT ? 28 : figure->height / TEXT_HEIGHT;
    page->top = 1 - above / lines;
    page->bottom = below / lines;
}

static void put_header(Figure *figure, const char *text, double across, size_t line, int colour)
{
    const char *alignment = "center";
    if (across <= LEFT_END)
        alignment = "left";
    if (across >= RIGHT_END)
        alignment = "right";
    double rise = figure->format == FORMAT_TEXT ? (double)line : (double)line - 0.4;
    buffer_puts(&figure->script, "set label ");
    figure_put_string(&figure->script, text);
    buffer_printf(&figure->script,
                  " at graph %g, 1 %s offset char 0, %.1f textcolor rgb '%s' font ',%d'\n", across,
                  alignment, rise, colour_name(colour), figure_small_font(figure));
}

static char *scale_text(double value)
{
    return string_printf("%.8g", value == 0 ? 0 : value); // never -0
}

// As a share of the panel's width. The digits are in the small font.
static double scale_text_width(double value, double panel_width)
{
    char *text = scale_text(value);
    double width = 0.85 * LETTER_WIDTH * (double)strlen(text);
    free(text);
    return width / panel_width;
}

static void put_scale_value(Figure *figure, const Track *track, double value, double across)
{
    char *text = scale_text(value);
    put_header(figure, text, across, scale_line(track), COLOUR_GUIDE);
    free(text);
}

// The grid line nearest the middle, unless its number would touch that of an end.
static void put_scale_middle(Figure *figure, const Track *track, double width)
{
    double value, across;
    if (track->logarithmic) {
        value = pow(10, round(log10(track->left * track->right) / 2));
        across = log(value / track->left) / log(track->right / track->left);
    } else {
        double step = track_grid_step(track);
        value = step * round((track->left + track->right) / 2 / step);
        across = (value - track->left) / (track->right - track->left);
    }
    double half = (scale_text_width(value, width) + LETTER_WIDTH / width) / 2;
    if (across - half > LEFT_END + scale_text_width(track->left, width) &&
        across + half < RIGHT_END - scale_text_width(track->right, width))
        put_scale_value(figure, track, value, across);
}

static void put_names(Figure *figure, const Log *log, const Track *track)
{
    size_t line = header_lines(track);
    if (track->is_target)
        put_header(figure, target_name(log), 0.5, line--, COLOUR_BLACK);
    for (size_t i = 0; i < track->count; i++) {
        const Curve *curve = &track->curves[i];
        Text rest = text_of(curve->name ? curve->name : "");
        for (size_t left = name_lines(track, curve); left > 0; left--) {
            char *text = text_copy(track->is_strip ? cut_name_line(&rest) : rest);
            put_header(figure, text, 0.5, line--, track->is_strip ? COLOUR_BLACK : curve->colour);
            free(text);
        }
    }
    if (track->caption)
        put_header(figure, track->caption, 0.5, 1, COLOUR_GUIDE);
}

static void set_scale(Figure *figure, const Track *track, double width)
{
    put_scale_value(figure, track, track->left, LEFT_END);
    put_scale_value(figure, track, track->right, RIGHT_END);
    put_scale_middle(figure, track, width);
    buffer_printf(&figure->script, "set xrange [%.17e:%.17e]\n", track->left, track->right);
    if (track->logarithmic)
        buffer_puts(&figure->script, "set logscale x\nset xtics 10\nset mxtics 10\n");
    else
        buffer_printf(&figure->script, "set xtics %.17e\n", track_grid_step(track));
    buffer_puts(&figure->script, "set xtics scale 0.01, 0.01\nset format x ''\n");
}

static const char MARKER_STYLE[] = "points pointtype 7 pointsize 0.45";

static void draw_curve(Figure *figure, const Log *log, const Track *track, const Curve *curve,
                       size_t well)
{
    const Line *line = &curve->lines[well];
    Pen markers = {.upright = true, .style = MARKER_STYLE, .colour = curve->colour};
    if (curve_is_sparse(curve, log)) {
        draw_line(figure, line, &markers);
        return;
    }
    char *style = string_printf("lines linewidth %g", curve->thickness);
    Pen pen = {.upright = true, .gaps = true, .style = style, .colour = curve->colour};
    if (curve->fills_first)
        pen.meets = &track->curves[0].lines[well];
    draw_line(figure, line, &pen);
    draw_lone_values(figure, line, &markers);
    free(style);
}

static void set_grid(Figure *figure, const Track *track)
{
    if (figure->format == FORMAT_TEXT || track->is_overlay)
        buffer_puts(&figure->script, "unset grid\n");
    else
        buffer_puts(&figure->script, "set grid xtics mxtics ytics back linetype 1 linecolor rgb "
                                     "'#dcdcdc', linetype 1 linecolor rgb '#f1f1f1'\n");
}

static void draw_panel(Figure *figure, const Log *log, const Track *track, size_t well,
                       double width)
{
    set_grid(figure, track);
    put_names(figure, log, track);
    if (track->is_strip) {
        buffer_puts(&figure->script, "set xrange [0:1]\nunset xtics\n");
        strip_draw(figure, track, &log->points, well, log->depths[well]);
    } else {
        set_scale(figure, track, width);
        if (track->low.lines)
            draw_band(figure, &track->low.lines[well], &track->high.lines[well],
                      (Extent){fmin(track->left, track->right), fmax(track->left, track->right)},
                      &(Pen){.upright = true, .gaps = true, .colour = COLOUR_PREDICTED});
        for (size_t i = 0; i < track->count; i++)
            draw_curve(figure, log, track, &track->curves[i], well);
    }
    figure_plot(figure);
    buffer_puts(&figure->script, "unset label\nunset logscale x\nunset mxtics\nunset ylabel\n"
                                 "set format y ''\nset ytics scale 0\n");
}

static void draw_well(const Page *page, size_t well)
{
    Figure *figure = page->figure;
    const Log *log = page->log;
    double left = left_of_well(page, well);
    Extent depths = log->depths[well];
    double margin = depths.most > depths.least ? (depths.most - depths.least) / 200 : 1;
    buffer_printf(&figure->script, "set yrange [%.17e:%.17e]\n", depths.most + margin,
                  depths.least - margin);
    if (well == 0 || !log->shares_depths)
        buffer_puts(&figure->script, "set format y '%.10g'\nset ytics scale 0.6\n");
    if (log->points.group != NO_VARIABLE) {
        buffer_puts(&figure->script, "set label ");
        figure_put_string(&figure->script, names_text(&log->points.seen.groups, well).bytes);
        buffer_printf(&figure->script, " at screen %f, graph 1 center offset char 0, %zu\n",
                      (left + page->well_width / 2) / figure->width, page->header_lines + 1);
    }
    double right = left;
    for (size_t i = 0; i < log->track_count; i++) {
        if (!log->tracks[i].is_overlay)
            left = right;
        right += width_of(page, &log->tracks[i]);
        buffer_printf(&figure->script, "set lmargin at screen %f\nset rmargin at screen %f\n",
                      left / figure->width, right / figure->width);
        draw_panel(figure, log, &log->tracks[i], well, right - left);
    }
}

static void put_target_key(Figure *figure, const Log *log, const Track *track)
{
    for (size_t i = 0; i < track->count; i++) {
        const Curve *curve = &track->curves[i];
        if (!curve->role || extent_is_empty(points_extent(&log->points, curve->variable)))
            continue;
        figure_key_entry(figure, curve_is_sparse(curve, log) ? MARKER_STYLE : "lines linewidth 2",
                         curve->colour, curve->role);
    }
    if (track->low.lines && figure->format != FORMAT_TEXT)
        figure_key_entry(figure, "boxes " BAND_FILL, COLOUR_PREDICTED, "interval");
}

// One key serves the whole page, in an empty panel below the others.
static void draw_key(const Page *page)
{
    Figure *figure = page->figure;
    const Log *log = page->log;
    for (size_t i = 0; i < log->track_count; i++) {
        if (log->tracks[i].is_target)
            put_target_key(figure, log, &log->tracks[i]);
        if (keyed_levels(log, i) && figure->format != FORMAT_TEXT)
            strip_put_key(figure, &log->tracks[i], &log->points);
    }
    if (!figure->plots.length)
        return;
    buffer_printf(&figure->script,
                  "unset border\nunset tics\nunset grid\nset xrange [0:1]\nset yrange [0:1]\n"
                  "set lmargin at screen 0.01\nset rmargin at screen 0.99\n"
                  "set tmargin at screen %f\nset bmargin at screen 0\n"
                  "set key on inside center center horizontal height 0 font ',%d'\n",
                  page->bottom, figure_small_font(figure));
    figure_plot(figure);
}

static void draw_log(Figure *figure, const Log *log, const char *title)
{
    Page page = {figure, log};
    lay_out(&page, title != NULL);
    figure->has_ranges = true;
    buffer_puts(&figure->script, "unset title\nunset key\nset border 15 front\nset clip two\n");
    figure_set(figure, "multiplot title", title ? title : "");
    buffer_printf(&figure->script, "set tmargin at screen %f\nset bmargin at screen %f\n", page.top,
                  page.bottom);
    figure_set(figure, "ylabel", log->points.variables[log->depth].label);
    for (size_t well = 0; well < log->well_count; well++)
        draw_well(&page, well);
    draw_key(&page);
    buffer_puts(&figure->script, "unset multiplot\n");
}

bool plot_track(const Request *request, Error *error)
{
    const PlotSettings *settings = request->settings;
    if (!settings->x)
        return fail_usage(error, "a track needs its depth: rg-plot track -x DEPTH");
    if (settings->tracks.count > MOST_TRACKS)
        return fail_usage(error, "--track may be given up to %d times", MOST_TRACKS);
    Log log;
    bool ok = log_read(&log, request, error);
    if (ok)
        draw_log(request->figure, &log, settings->title);
    log_free(&log);
    return ok;
}
