// Labels along a log, as a strip of colours.
#include "base/memory.h"
#include "log.h"

// All are light enough to be written on. The first eight are Okabe and Ito's, or tints of them.
static unsigned level_colour(size_t place)
{
    static const unsigned colours[] = {0x56b4e9, 0xe69f00, 0x2fb58f, 0xf0e442, 0xcc79a7, 0x4a86c5,
                                       0xe2733a, 0xb0b0b0, 0xb5dd8b, 0x9b85d1, 0xffc9b5, 0xa5e3e0,
                                       0xa9805b, 0x8a9a3b, 0xf4b6e0, 0x7d8f9b, 0xe8dcae, 0xe05c6e,
                                       0xc9d3f5, 0x5fa15f, 0xc7b14a, 0x3fa7b3, 0xe4e4e4, 0xb565c9};
    return colours[place % COUNT_OF(colours)];
}

typedef struct {
    size_t level;
    double top, base;
} Bed;

// A stretch takes its first row's label, so that no class is favoured in a crowded picture.
// Neighbours meet halfway, and at a gap a bed reaches as far as half of the usual step.
static size_t find_beds(const Line *line, Extent depths, Bed *beds)
{
    double reach = (depths.most - depths.least) / STRETCHES * line->mean_step / 2;
    size_t count = 0;
    Segment segment;
    for (size_t from = 0; line_segment(line, from, &segment); from = segment.last + 1) {
        const Stretch *above = NULL;
        for (size_t i = segment.first; i <= segment.last; i++) {
            const Stretch *stretch = &line->stretches[i];
            if (!stretch->values)
                continue;
            Bed bed = {(size_t)stretch->first, stretch->span.least - reach};
            if (!above) {
                beds[count++] = bed;
            } else if (stretch->first != above->first) {
                bed.top = (above->span.most + stretch->span.least) / 2;
                beds[count - 1].base = bed.top;
                beds[count++] = bed;
            }
            beds[count - 1].base = stretch->span.most + reach;
            above = stretch;
        }
    }
    return count;
}

static void name_bed(Figure *figure, const Bed *bed, Text name)
{
    buffer_puts(&figure->script, "set label ");
    figure_put_string(&figure->script, name.bytes);
    buffer_printf(&figure->script, " at graph 0.5, first %.17e center front font ',%d'\n",
                  (bed->top + bed->base) / 2, figure_small_font(figure));
}

void strip_draw(Figure *figure, const Track *track, const Points *points, size_t well,
                Extent depths)
{
    const double line_of_text = (depths.most - depths.least) / 45;
    const Names *levels = points_levels(points, track->curves[0].variable);
    size_t *sorted = levels_sorted(levels), places[MOST_LEVELS];
    for (size_t place = 0; place < levels->count; place++)
        places[sorted[place]] = place;
    free(sorted);

    Bed *beds = NEW(Bed, STRETCHES);
    size_t count = find_beds(&track->curves[0].lines[well], depths, beds);
    for (size_t i = 0; i < count; i++)
        if (beds[i].base - beds[i].top >= line_of_text)
            name_bed(figure, &beds[i], names_text(levels, beds[i].level));
    if (figure->format != FORMAT_TEXT) {
        figure_begin_data(figure);
        for (size_t i = 0; i < count; i++) {
            unsigned colour = level_colour(track->first_colour + places[beds[i].level]);
            figure_point(figure, (double[]){beds[i].top, beds[i].base, colour}, 3);
        }
        figure_end_data(figure, "(0.5):1:(0):(1):1:2:3",
                        "boxxyerror fillstyle solid noborder linecolor rgb variable", COLOUR_OWN,
                        NULL);
    }
    free(beds);
}

void strip_put_key(Figure *figure, const Track *track, const Points *points)
{
    const Names *levels = points_levels(points, track->curves[0].variable);
    size_t *sorted = levels_sorted(levels);
    for (size_t place = 0; place < levels->count; place++) {
        char *style = string_printf("boxes fillstyle solid noborder linecolor rgb '#%06x'",
                                    level_colour(track->first_colour + place));
        figure_key_entry(figure, style, COLOUR_OWN, names_text(levels, sorted[place]).bytes);
        free(style);
    }
    free(sorted);
}
