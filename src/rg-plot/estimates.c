#include "estimates.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "csv/lines.h"
#include "family/family.h"
#include "points.h"

// A model's table is what stands between its "#" lines.
static bool read_text(LineReader *reader, Buffer *text, Estimates *estimates, Error *error)
{
    bool is_model = false, has_ended = false;
    for (Text line; lines_next(reader, &line, error);) {
        if (reader->number == 1)
            is_model = text_starts(line, "# rg-model:");
        has_ended = text_is(line, "# end");
        const char *key = "# family: ";
        const Family *family =
            is_model && text_starts(line, key) ? family_named(text_after(line, strlen(key))) : NULL;
        if (family)
            estimates->ratio_name = family->ratio_name;
        if (!is_model || !text_starts(line, "#"))
            buffer_put(text, line);
        buffer_put_char(text, '\n');
    }
    if (is_model && !has_ended && !reader->failed)
        return fail(error, "%s: this model is cut short\nFit it again.", reader->source.name);
    return !reader->failed;
}

// One file.
typedef struct {
    Estimates *estimates;
    const char *title; // of the file, if there are several
    Points points;
    size_t value, low, high, term, class, group; // variables
    Names categories;                            // what stands before the = of a term
    size_t *sizes;                               // the number of terms of each
} EstimateFile;

static bool add_if_present(Points *points, const char *name, Reading reading, size_t *variable,
                           Error *error)
{
    size_t column = table_column_named(&points->table, text_of(name));
    *variable = NO_VARIABLE;
    return column == NOT_FOUND || points_add_column(points, column, reading, variable, error);
}

static bool bind_columns(EstimateFile *file, bool is_first, Error *error)
{
    Points *points = &file->points;
    const Table *table = &points->table;
    bool are_ratios = table_column_named(table, text_of("ratio")) != NOT_FOUND;
    if (!is_first && are_ratios != file->estimates->are_ratios)
        return fail(error, "%s: ratios and other estimates cannot share an axis", table->name);
    file->estimates->are_ratios = are_ratios;
    if (!add_if_present(points, are_ratios ? "ratio" : "estimate", AS_NUMBERS, &file->value,
                        error) ||
        !add_if_present(points, "ci_low", AS_NUMBERS, &file->low, error) ||
        !add_if_present(points, "ci_high", AS_NUMBERS, &file->high, error) ||
        !add_if_present(points, "term", AS_LABELS, &file->term, error) ||
        !add_if_present(points, "class", AS_LABELS, &file->class, error))
        return false;
    if (file->term == NO_VARIABLE || file->value == NO_VARIABLE)
        return fail(error,
                    "%s: there are no columns named term and estimate\n"
                    "Give a model, or a table from rg-margins, rg-summary --ratios or a fitter's "
                    "--by.",
                    table->name);
    points->variables[file->value].logarithmic = are_ratios;
    points->most_levels = SIZE_MAX;
    file->group = NO_VARIABLE;
    if (text_is(table->columns[0].name, "term"))
        return true;
    if (text_is(table->columns[0].name, "class"))
        file->class = NO_VARIABLE;
    return points_add_column(points, 0, AS_LABELS, &file->group, error);
}

static Text label_of(const EstimateFile *file, const double *point, size_t variable)
{
    if (isnan(point_value(point, variable)))
        return text_of("");
    return names_text(points_levels(&file->points, variable), (size_t)point[variable]);
}

static Text category_of(Text term)
{
    return text_cut(&term, '=');
}

static void count_levels(EstimateFile *file)
{
    const Names *terms = points_levels(&file->points, file->term);
    file->sizes = NEW(size_t, terms->count);
    for (size_t i = 0; i < terms->count; i++)
        file->sizes[names_add(&file->categories, category_of(names_text(terms, i)))]++;
}

// Its levels would bury the other terms, if there are any besides the bias.
static bool is_large_category(const EstimateFile *file, size_t category)
{
    enum { MOST_LEVELS_SHOWN = 30 };
    bool has_bias = names_find(&file->categories, text_of(BIAS_NAME)) != NOT_FOUND;
    return file->sizes[category] > MOST_LEVELS_SHOWN &&
           file->categories.count > (has_bias ? 2U : 1U);
}

// The bias is on another scale than the slopes. A 0 without an interval is a reference level, or
// a term that a penalty has removed.
static bool is_shown(const EstimateFile *file, Text term, const Estimate *estimate)
{
    if (isnan(estimate->value) || (text_is(term, BIAS_NAME) && file->categories.count > 1))
        return false;
    if (estimate->value == (file->estimates->are_ratios ? 1 : 0) && isnan(estimate->low))
        return false;
    return !is_large_category(file, names_find(&file->categories, category_of(term)));
}

static size_t add_series(const EstimateFile *file, Text class)
{
    const char *title = file->title ? file->title : "";
    char *name = string_printf("%s%s%s%s", title, *title && class.length ? ": " : "",
                               class.length ? "class " : "", class.bytes);
    size_t number = names_add(&file->estimates->series, text_of(name));
    free(name);
    return number;
}

static void add_estimate(void *context, const double *point)
{
    const EstimateFile *file = context;
    Estimates *estimates = file->estimates;
    Text term = label_of(file, point, file->term);
    Estimate estimate = {.value = point[file->value],
                         .low = point_value(point, file->low),
                         .high = point_value(point, file->high)};
    if (!term.length || !is_shown(file, term, &estimate))
        return;
    bool has_groups = file->group != NO_VARIABLE;
    estimate.panel = names_add(&estimates->panels, has_groups ? term : text_of(""));
    estimate.row =
        names_add(&estimates->rows, has_groups ? label_of(file, point, file->group) : term);
    estimate.series = add_series(file, label_of(file, point, file->class));
    APPEND(estimates->items, estimates->count, estimate);
}

static void note_large_categories(const EstimateFile *file)
{
    ShortList list = {0};
    for (size_t i = 0; i < file->categories.count; i++)
        if (is_large_category(file, i))
            short_list_add(&list, names_text(&file->categories, i));
    if (list.count)
        context_note(file->points.settings.context,
                     "left out the many levels of %s, which would bury the other terms",
                     short_list_finish(&list));
    short_list_free(&list);
}

static bool read_table(EstimateFile *file, bool is_first, Error *error)
{
    if (!bind_columns(file, is_first, error) || !points_read(&file->points, file->value, error))
        return false;
    count_levels(file);
    note_large_categories(file);
    return points_visit(&file->points, add_estimate, file, error);
}

static bool read_file(Estimates *estimates, const Request *request, size_t number, Error *error)
{
    Strings path = series_path(request, number);
    if (!source_paths_or_standard_input(&path, "name a model or a table, or pipe one in", error))
        return false;
    LineReader reader;
    Buffer text = {0};
    bool ok =
        lines_open(&reader, path.items[0], error) && read_text(&reader, &text, estimates, error);
    if (ok) {
        EstimateFile file = {estimates, series_title(request, number, NULL)};
        // A ratio's limit can overflow.
        const char *infinities = "inf,-inf";
        ScoreSettings settings = request->settings->score;
        if (!settings.table.missing_marks.count)
            settings.table.missing_marks = (Strings){&infinities, 1};
        ok = points_open_text(&file.points, reader.source.name, buffer_text(&text), &settings,
                              error) &&
             read_table(&file, number == 0, error);
        points_free(&file.points);
        names_free(&file.categories);
        free(file.sizes);
    }
    lines_close(&reader);
    buffer_free(&text);
    return ok;
}

bool estimates_read(Estimates *estimates, const Request *request, Error *error)
{
    *estimates = (Estimates){0};
    for (size_t number = 0; number < series_count(request); number++)
        if (!read_file(estimates, request, number, error))
            return false;
    if (!estimates->count)
        return fail(error, "every estimate is 0 or empty, so there is nothing to draw");
    if (estimates->rows.count <= MOST_ESTIMATE_ROWS && estimates->panels.count <= MOST_PANELS)
        return true;
    return fail(error,
                "the limit for this picture is %d terms, or %d terms of %d groups\n"
                "Pick some rows, as in --where 'abs(estimate)>0.1' or --where term=GR.",
                MOST_ESTIMATE_ROWS, MOST_PANELS, MOST_ESTIMATE_ROWS);
}

void estimates_free(Estimates *estimates)
{
    free(estimates->items);
    names_free(&estimates->panels);
    names_free(&estimates->rows);
    names_free(&estimates->series);
}
