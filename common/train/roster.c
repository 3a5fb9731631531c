#include "base/memory.h"
#include "cli/message.h"
#include "cli/trust.h"
#include "train/partial.h"

static bool is_unnamed(Text name)
{
    return text_starts(name, "\n"); // which no escaped name can
}

static bool admit_shard(Roster *roster, const Document *partial, const Entry *entry, bool *fresh,
                        Error *error)
{
    Text name = entry->value, fingerprint = text_cut(&name, ' ');
    bool unnamed = !name.length,
         repeated = names_find(&roster->fingerprints, fingerprint) != NOT_FOUND;
    if (unnamed && repeated && !text_is(fingerprint, "0000000000000000") &&
        !is_trusted(GUARD_SHARD))
        return fail(
            error,
            "%s:%zu: this shard has the very sums of an earlier one, so it may be counted twice\n"
            "Name each shard with --shard, so that a retry is known. --trust=shard counts both.",
            partial->name, entry->line);
    char *stand_in = string_printf("\n%zu", roster->names.count);
    size_t known = roster->names.count, print = names_add(&roster->fingerprints, fingerprint);
    size_t place = names_add(&roster->names, unnamed ? text_of(stand_in) : name);
    free(stand_in);
    *fresh = place == known;
    if (*fresh)
        APPEND(roster->fingerprint_of, known, print);
    return roster->fingerprint_of[place] == print ||
           fail(error, "%s:%zu: two different shards are named %s\nGive each its own --shard name.",
                partial->name, entry->line, SHOWN(name));
}

bool roster_admit(Roster *roster, const Document *partial, bool *fresh, Error *error)
{
    size_t listed = 0, newcomers = 0;
    for (const Entry *entry = partial->entries; entry < partial->entries + partial->count;
         entry++) {
        if (!text_is(entry->key, "shard"))
            continue;
        if (!admit_shard(roster, partial, entry, fresh, error))
            return false;
        listed++;
        newcomers += *fresh;
    }
    if (!listed)
        return fail_as_damaged(partial, NULL, "it lists no shard", error);
    if (newcomers && newcomers < listed)
        return fail(
            error,
            "%s:%zu: this partial fit holds some shards that were merged already, and some that were not",
            partial->name, partial->entries[0].line);
    if (!newcomers)
        note("%s:%zu: this shard was merged already, and counts once", partial->name,
             partial->entries[0].line);
    return true;
}

bool roster_check_count(const Roster *roster, size_t expected, Error *error)
{
    size_t count = roster->names.count;
    return !expected || count == expected ||
           fail(error, "%zu shard%s came, where --shards expects %zu\nRun the missing ones again.",
                count, plural(count), expected);
}

void roster_put(Buffer *out, const Roster *roster)
{
    for (size_t i = 0; i < roster->names.count; i++) {
        Text name = names_text(&roster->names, i);
        buffer_printf(out, "# shard: %s%s%s\n",
                      names_text(&roster->fingerprints, roster->fingerprint_of[i]).bytes,
                      is_unnamed(name) ? "" : " ", is_unnamed(name) ? "" : name.bytes);
    }
}

void roster_free(Roster *roster)
{
    names_free(&roster->names);
    names_free(&roster->fingerprints);
    free(roster->fingerprint_of);
    *roster = (Roster){0};
}
