#include "request.h"

#include "base/memory.h"
#include "dots.h"
#include "term/where.h"

typedef struct {
    Request *request;
    Program *program;
    bool *taken;  // columns that are no default predictor
    Term **typed; // predictors
    size_t typed_count;
    size_t clusterings;
    Error *error;
} Reader;

// Each of these takes over the term.
typedef bool TermTaker(Reader *reader, Term *term);

static bool for_each_item(Reader *reader, Strings lists, TermTaker *take)
{
    for (size_t i = 0; i < lists.count; i++) {
        Text rest = text_of(lists.items[i]);
        while (rest.length) {
            Term *term = program_parse_item(reader->program, &rest, reader->error);
            if (!term || !take(reader, term))
                return false;
        }
    }
    return true;
}

// Twins go together.
static bool drop_column(Reader *reader, Term *term)
{
    Table *table = reader->program->table;
    size_t like = term->kind == TERM_COLUMN ? table_column_like(table, term->text) : NOT_FOUND;
    if (term->kind != TERM_COLUMN)
        error_set(reader->error, STATUS_USAGE, "--drop takes the names of columns");
    else if (like == NOT_FOUND)
        table_find(table, term->text, &(size_t){0}, reader->error);
    term_free(term);
    if (like == NOT_FOUND)
        return false;
    for (size_t column = 0; column < table->width; column++)
        if (text_equal(table->columns[column].name, table->columns[like].name))
            reader->taken[column] = true;
    return true;
}

static bool add_role(Reader *reader, Tag role, Term *term)
{
    APPEND(reader->request->roles, reader->request->role_count, (RoleTerm){role, term});
    program_mark_sources(reader->program, term, reader->taken);
    if (role == TAG_GROUP)
        reader->program->group = term_copy(term);
    return program_require(reader->program, term, reader->error);
}

static bool read_role(Reader *reader, Tag role, const char *text)
{
    if (!text)
        return true;
    Term *term = program_parse(reader->program, text_of(text), reader->error);
    return term && add_role(reader, role, term);
}

static bool add_kept(Reader *reader, Term *term)
{
    return add_role(reader, TAG_KEEP, term);
}

static bool add_cluster(Reader *reader, Term *term)
{
    if (!add_role(reader, TAG_CLUSTER, term))
        return false;
    return ++reader->clusterings <= MOST_CLUSTERINGS ||
           fail_usage(reader->error, "--cluster takes one column or two");
}

static Term *default_target(Reader *reader)
{
    const Table *table = reader->program->table;
    for (size_t column = table->width; column--;)
        if (!reader->taken[column])
            return term_column(table->columns[column].name);
    error_set(reader->error, STATUS_USAGE, "no column is left to be the target\nName it with -y.");
    return NULL;
}

static bool read_target(Reader *reader, const char *text)
{
    Term *target = text ? program_parse(reader->program, text_of(text), reader->error)
                        : default_target(reader);
    reader->request->target = target;
    if (!target)
        return false;
    program_mark_sources(reader->program, target, reader->taken);
    return program_require(reader->program, target, reader->error);
}

static bool has_column(const Term *term)
{
    return term_contains(term, TERM_COLUMN) || term_contains(term, TERM_EACH);
}

static bool refuse_sum(const Term *term, Error *error)
{
    char *spelling = term_spelling(term);
    error_set(error, STATUS_USAGE,
              "-x %s would fit one column, the sum\n"
              "For several predictors put commas between them. For the sum, write (%s).",
              SHOWN_STRING(spelling), SHOWN_STRING(spelling));
    free(spelling);
    return false;
}

static bool add_typed_predictor(Reader *reader, Term *term)
{
    APPEND(reader->typed, reader->typed_count, term);
    if (term->kind == TERM_ADD && !term->bracketed && has_column(term->arguments[0]) &&
        has_column(term->arguments[1]))
        return refuse_sum(term, reader->error);
    if (!has_column(term))
        return fail_usage(
            reader->error,
            "a predictor must use a column\nColumns are chosen by name, not by number, and quotes make a label; the bias is added by itself.");
    return true;
}

static LearningRows learning_rows(const Request *request, size_t memory)
{
    LearningRows rows = {request->filter, .target = request->target, .memory = memory};
    for (size_t i = 0; i < request->role_count; i++) {
        if (request->roles[i].role == TAG_COUNT)
            rows.count = request->roles[i].term;
        if (request->roles[i].role == TAG_TRIALS)
            rows.trials = request->roles[i].term;
    }
    return rows;
}

static bool read_predictors(Reader *reader, const DesignSettings *settings)
{
    Request *request = reader->request;
    Strings typed = settings->predictors;
    if (!typed.count)
        APPEND(reader->typed, reader->typed_count, term_parse(text_of("."), reader->error));
    if (!for_each_item(reader, typed, add_typed_predictor))
        return false;
    if (settings->drop.count && !any_has_dot(reader->typed, reader->typed_count))
        return fail_usage(
            reader->error,
            "--drop trims the default predictors, so it cannot go with -x unless that has a dot");
    Defaults defaults = {reader->program};
    LearningRows rows = learning_rows(request, settings->memory);
    bool ok = !any_has_dot(reader->typed, reader->typed_count) ||
              defaults_list(&defaults, reader->taken, reader->typed, reader->typed_count, &rows,
                            reader->error);
    for (size_t i = 0; ok && i < reader->typed_count; i++)
        expand_dots(&defaults, reader->typed[i], &request->predictors, &request->predictor_count);
    defaults_free(&defaults);
    return ok;
}

bool request_read(Request *request, Program *program, const DesignSettings *settings, Error *error)
{
    Reader reader = {request, program, NEW(bool, program->table->width), .error = error};
    bool ok = where_parse(program, &request->filter, error) &&
              for_each_item(&reader, settings->drop, drop_column) &&
              read_role(&reader, TAG_GROUP, settings->group) &&
              for_each_item(&reader, settings->clusters, add_cluster) &&
              for_each_item(&reader, settings->keep, add_kept) &&
              read_role(&reader, TAG_WEIGHT, settings->weight) &&
              read_role(&reader, TAG_COUNT, settings->count) &&
              read_role(&reader, TAG_TRIALS, settings->trials) &&
              read_role(&reader, TAG_OFFSET, settings->offset) &&
              read_target(&reader, settings->target) && read_predictors(&reader, settings);
    for (size_t i = 0; i < reader.typed_count; i++)
        term_free(reader.typed[i]);
    free(reader.typed);
    free(reader.taken);
    return ok;
}

bool request_learn(Request *request, Program *program, size_t memory, Error *error)
{
    AskedTerm *asked = NULL;
    size_t count = 0;
    for (size_t i = 0; i < request->predictor_count; i++)
        APPEND(asked, count, request->predictors[i]);
    APPEND(asked, count, (AskedTerm){request->target});
    for (size_t i = 0; i < request->role_count; i++)
        APPEND(asked, count, (AskedTerm){request->roles[i].term});
    LearningRows rows = learning_rows(request, memory);
    bool ok = learn_terms(program, &rows, asked, count, error);
    for (size_t i = 0; i < count; i++) {
        if (i < request->predictor_count) {
            request->predictors[i] = asked[i];
        } else {
            asked[i].term = NULL; // the request has it, and wants no companions for it
            asked_term_free(&asked[i]);
        }
    }
    free(asked);
    return ok;
}

void request_free(Request *request)
{
    term_free(request->filter);
    term_free(request->target);
    for (size_t i = 0; i < request->role_count; i++)
        term_free(request->roles[i].term);
    for (size_t i = 0; i < request->predictor_count; i++)
        asked_term_free(&request->predictors[i]);
    free(request->roles);
    free(request->predictors);
}
