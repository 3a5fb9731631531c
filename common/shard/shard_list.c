#include "shard/shard_list.h"

#include "base/memory.h"
#include "base/random.h"

// What a shard without a name is listed under starts with this, as no escaped name can.
#define STAND_IN_MARK "\n"

// Of any shard that has no rows.
#define EMPTY_FINGERPRINT "0000000000000000"

static bool admit_shard(ShardList *list, const Document *partial, const Entry *entry,
                        const Context *context, bool *fresh, Error *error)
{
    Text name = entry->value, fingerprint = text_cut(&name, ' ');
    bool has_twin = names_find(&list->fingerprints, fingerprint) != NOT_FOUND &&
                    !text_is(fingerprint, EMPTY_FINGERPRINT);
    if (!name.length && has_twin && !context_trusts(context, GUARD_SHARD))
        return fail(
            error,
            "%s:%zu: this shard has the very sums of an earlier one, so it may be counted twice\n"
            "Name each shard with --shard, so that a retry is known. --trust=shard counts both.",
            partial->name, entry->line);

    size_t known = list->names.count;
    char *stand_in = string_printf(STAND_IN_MARK "%zu", known);
    size_t place = names_add(&list->names, name.length ? name : text_of(stand_in));
    free(stand_in);
    size_t print = names_add(&list->fingerprints, fingerprint);
    *fresh = place == known;
    if (*fresh)
        APPEND(list->fingerprint_of, known, print);
    if (list->fingerprint_of[place] != print)
        return fail(error,
                    "%s:%zu: two different shards are named %s\nGive each its own --shard name.",
                    partial->name, entry->line, SHOWN(name));
    return true;
}

bool shard_list_admit(ShardList *list, const Document *partial, const Context *context, bool *fresh,
                      Error *error)
{
    size_t listed = 0, newcomers = 0;
    for (size_t i = 0; i < partial->count; i++) {
        const Entry *entry = &partial->entries[i];
        if (!text_is(entry->key, "shard"))
            continue;
        if (!admit_shard(list, partial, entry, context, fresh, error))
            return false;
        listed++;
        if (*fresh)
            newcomers++;
    }
    if (!listed)
        return fail_as_damaged(partial, NULL, "it lists no shard", error);
    if (newcomers && newcomers < listed)
        return fail(
            error,
            "%s:%zu: this partial fit holds some shards that were merged already, and some that were not",
            partial->name, partial->entries[0].line);
    if (!newcomers)
        context_note(context, "%s:%zu: this shard was merged already, and counts once",
                     partial->name, partial->entries[0].line);
    return true;
}

bool shard_list_check_count(const ShardList *list, size_t expected, Error *error)
{
    size_t count = list->names.count;
    if (!expected || count == expected)
        return true;
    return fail(error, "%zu shard%s came, where --shards expects %zu\nRun the missing ones again.",
                count, plural(count), expected);
}

bool shard_lists_match(const ShardList *a, const ShardList *b)
{
    size_t *unmatched = NEW(size_t, a->fingerprints.count), matches = 0;
    for (size_t i = 0; i < a->names.count; i++)
        unmatched[a->fingerprint_of[i]]++;
    for (size_t i = 0; i < b->names.count; i++) {
        size_t print =
            names_find(&a->fingerprints, names_text(&b->fingerprints, b->fingerprint_of[i]));
        if (print != NOT_FOUND && unmatched[print]) {
            unmatched[print]--;
            matches++;
        }
    }
    free(unmatched);
    return matches == a->names.count && matches == b->names.count;
}

void shard_list_free(ShardList *list)
{
    names_free(&list->names);
    names_free(&list->fingerprints);
    free(list->fingerprint_of);
    *list = (ShardList){0};
}

void shard_list_put(Buffer *out, const ShardList *list)
{
    for (size_t i = 0; i < list->names.count; i++) {
        Text name = names_text(&list->names, i);
        buffer_printf(out, "# shard: %s",
                      names_text(&list->fingerprints, list->fingerprint_of[i]).bytes);
        if (!text_starts(name, STAND_IN_MARK))
            buffer_printf(out, " %s", name.bytes);
        buffer_put_char(out, '\n');
    }
}

static uint64_t bits_of(DoubleDouble sum)
{
    uint64_t bits;
    memcpy(&bits, &sum.hi, sizeof bits);
    return bits;
}

// Of the sums, in a way that does not depend on how the levels happen to be numbered.
static uint64_t fingerprint_of(const Training *training)
{
    const Design *design = &training->design;
    const RowLayout *layout = &design->layout;
    const Sums *sums = &training->sums;
    if (!sums_rows(sums))
        return 0;
    uint64_t fingerprint = scramble(sums_rows(sums) + training->class_order);
    for (size_t i = 0; i < layout->dense; i++)
        for (size_t j = 0; j <= i; j++)
            fingerprint = scramble(fingerprint ^ bits_of(sums_product(sums, i, j)));
    for (size_t category = 0; category < layout->categories; category++) {
        const Names *levels = &design->levels[category];
        for (size_t level = 0; level < levels->count; level++) {
            uint64_t bits = bits_of(
                sums_product(sums, layout->factors[category].column[level], layout->dense - 1));
            if (bits)
                fingerprint += scramble(levels->entries[level].hash ^ bits);
        }
    }
    return fingerprint;
}

void shard_put(Buffer *out, const Training *training, const char *name)
{
    buffer_printf(out, "# shard: %016llx", (unsigned long long)fingerprint_of(training));
    if (name) {
        buffer_put_char(out, ' ');
        escape_text(out, text_of(name));
    }
    buffer_put_char(out, '\n');
}
