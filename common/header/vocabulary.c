#include "header/vocabulary.h"

const TagMeaning tag_meanings[TAG_KINDS] = {
    [TAG_NONE] = {""},
    [TAG_WEIGHT] = {"as_weight", .is_role = true},
    [TAG_COUNT] = {"as_count", .is_role = true},
    [TAG_TRIALS] = {"as_trials", .is_role = true},
    [TAG_OFFSET] = {"as_offset", .is_role = true},
    [TAG_GROUP] = {"as_group", .is_role = true, .is_carried = true},
    [TAG_CLUSTER] = {"as_cluster", .is_role = true, .is_carried = true},
    [TAG_KEEP] = {"as_keep", .is_role = true, .is_carried = true},
    [TAG_SOURCE] = {"as_source", .is_role = true, .is_carried = true},
    [TAG_TRUTH] = {"truth", .follows_prediction = true, .has_its_terms_unit = true},
    [TAG_PROBABILITY] = {"prob", .follows_prediction = true},
    [TAG_PREDICTION] = {"pred", .has_its_terms_unit = true},
    [TAG_LOGIT] = {"logit", .follows_prediction = true},
    [TAG_ODDS] = {"odds", .follows_prediction = true},
    [TAG_FILLED] = {"filled", .has_its_terms_unit = true},
    [TAG_LOW] = {"low", .follows_prediction = true, .has_its_terms_unit = true},
    [TAG_HIGH] = {"high", .follows_prediction = true, .has_its_terms_unit = true},
    [TAG_OUTSIDE] = {"outside", .follows_prediction = true},
    [TAG_RESIDUAL] = {"residual", .follows_prediction = true},
    [TAG_LEVERAGE] = {"leverage", .follows_prediction = true},
    [TAG_STUDENTIZED] = {"studentized", .follows_prediction = true},
    [TAG_COOKS] = {"cooks", .follows_prediction = true},
    [TAG_EFFECT] = {"effect", .follows_prediction = true},
};

// Whether the header is NAME(...). Only if so is `inside` set.
static bool unwrap(Text header, const char *name, Text *inside)
{
    size_t length = strlen(name);
    if (header.length < length + 2 || !text_starts(header, name))
        return false;
    if (header.bytes[length] != '(' || header.bytes[header.length - 1] != ')')
        return false;
    *inside = (Text){header.bytes + length + 1, header.length - length - 2};
    return true;
}

Tag header_tag(Text header, Text *inside)
{
    Text unwanted;
    if (!inside)
        inside = &unwanted;
    *inside = header;
    for (Tag tag = TAG_NONE + 1; tag < TAG_KINDS; tag++)
        if (unwrap(header, tag_meanings[tag].name, inside))
            return tag;
    return TAG_NONE;
}

char *header_make(Tag tag, const char *spelling)
{
    if (tag == TAG_NONE)
        return text_copy(text_of(spelling));
    return string_printf("%s(%s)", tag_meanings[tag].name, spelling);
}

Text header_recipe(Text header)
{
    // Each step has a blank after its key, which tells ours from a user's bias(mV).
    Text inside;
    if (unwrap(header, BIAS_NAME, &inside) && text_has_any(inside, " "))
        return inside;
    return text_of("");
}

bool header_is_bias(Text header)
{
    return text_is(header, BIAS_NAME) || header_recipe(header).length > 0;
}
