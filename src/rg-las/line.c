// The standard cuts a line at its first dot, the first blank after that, and its last colon, and
// allows neither dots in mnemonics nor colons in descriptions. Real files have both.
#include "line.h"

#include <ctype.h>

#include "unit/units.h"

static const char *end_of(Text text)
{
    return text.bytes + text.length;
}

static Text first_word(Text text)
{
    size_t length = 0;
    while (length < text.length && !is_blank(text.bytes[length]))
        length++;
    return (Text){text.bytes, length};
}

// Up to a format such as {hh:mm}, which follows the colon that ends the data.
static Text before_format(Text line)
{
    const char *colon = memchr(line.bytes, ':', line.length);
    const char *brace = colon ? memchr(colon, '{', (size_t)(end_of(line) - colon)) : NULL;
    return brace ? text_between(line.bytes, brace) : line;
}

// The colons within 12:30, hh:mm and GR:1 touch their neighbours. The end, if there is no colon.
static const char *colon_after_data(Text line)
{
    Text searched = before_format(line);
    const char *last = end_of(line);
    for (const char *c = searched.bytes; c < end_of(searched); c++) {
        if (*c != ':')
            continue;
        if (c == line.bytes || is_blank(c[-1]) || c[-1] == '.')
            return c;
        if (c + 1 == end_of(line) || is_blank(c[1]))
            return c;
        last = c;
    }
    return last;
}

static Text after_mark(Text line, const char *mark)
{
    return text_between(mark < end_of(line) ? mark + 1 : mark, end_of(line));
}

static const char *first_dot(Text front)
{
    const char *dot = memchr(front.bytes, '.', front.length);
    return dot ? dot : end_of(front);
}

static HeaderLine cut_at(Text line, const char *dot, const char *colon)
{
    Text value = after_mark(text_between(line.bytes, colon), dot), unit = first_word(value);
    return (HeaderLine){.mnemonic = text_trim(text_between(line.bytes, dot)),
                        .unit = unit,
                        .data = text_trim(text_after(value, unit.length)),
                        .description = text_trim(after_mark(line, colon))};
}

HeaderLine cut_header_line(Text line)
{
    const char *colon = colon_after_data(line);
    return cut_at(line, first_dot(text_between(line.bytes, colon)), colon);
}

// `front` is what stands before the colon.
static const char *dot_after_mnemonic(Text front)
{
    const char *first = first_dot(front), *end = end_of(front);
    Text rest = after_mark(front, first);
    if (!rest.length || unit_is_known(first_word(text_trim(rest))))
        return first;

    // As in "S. Res..OHMM" and "GR.RAW .API". A dot before a digit is a number's.
    for (const char *c = rest.bytes; c < end; c++) {
        bool starts_number = c + 1 < end && is_digit(c[1]);
        if (*c == '.' && !starts_number && (c[-1] == '.' || is_blank(c[-1])))
            return c;
    }
    // As in "S. Res.OHMM". Without the blank it could be a unit such as kN.m.
    for (const char *c = rest.bytes; c < end; c++)
        if (is_blank(*rest.bytes) && *c == '.' && unit_is_known(first_word(after_mark(front, c))))
            return c;
    return first;
}

static Text curve_unit(HeaderLine line)
{
    // The data is an API code, all digits, so a unit there has strayed: "DT. US/M", "T.deg C".
    Text word = first_word(line.data);
    Text both = text_trim(text_between(line.unit.bytes, end_of(word)));
    if (word.length && unit_is_known(unit_without_brackets(both)))
        return unit_without_brackets(both);
    if (!line.unit.length && text_has_any(word, "/") && isalpha((unsigned char)word.bytes[0]))
        return word;

    // As in "GR.API:Gamma ray: raw".
    Text rest = line.unit, before_colon = text_cut(&rest, ':');
    return unit_is_known(before_colon) ? before_colon : unit_without_brackets(line.unit);
}

HeaderLine cut_curve_line(Text line)
{
    const char *colon = colon_after_data(line);
    HeaderLine cut = cut_at(line, dot_after_mnemonic(text_between(line.bytes, colon)), colon);
    cut.unit = curve_unit(cut);
    return cut;
}

Text line_setting(HeaderLine line)
{
    // Some writers leave no blank between the dot and a value, which then passes for the unit.
    bool in_unit = !line.data.length || text_has_any(line.unit, ":");
    Text value = in_unit ? line.unit : line.data;
    return text_trim(text_cut(&value, ':'));
}

static bool is_no_name(Text text)
{
    return !text.length ||
           text_is_any_of(text,
                          "WELL|WELL NAME|WELLNAME|NAME|UWI|UNIQUE WELL ID|UNIQUE WELL IDENTIFIER|"
                          "API|API NUMBER|API NO|API NO.|API #|UNKNOWN|N/A|NONE|-");
}

// A name may have colons of its own, so the surest sign is taken first.
static const char *colon_beside_name(Text line)
{
    Text searched = before_format(line), rest = line;
    const char *first = memchr(searched.bytes, ':', searched.length);
    if (!first)
        return end_of(line);
    text_cut(&rest, '.');
    Text before_first = text_trim(text_cut(&rest, ':'));
    if (before_first.length && is_no_name(before_first))
        return first;
    const char *last = memrchr(searched.bytes, ':', searched.length);
    if (is_no_name(text_trim(after_mark(searched, last))))
        return last;
    const char *spaced = memmem(searched.bytes, searched.length, " :", 2);
    return spaced ? spaced + 1 : colon_after_data(line);
}

Text line_well_name(Text line, double version)
{
    const char *colon = colon_beside_name(line);
    Text front = text_between(line.bytes, colon);
    Text data = text_trim(after_mark(front, first_dot(front)));
    Text description = text_trim(after_mark(line, colon));
    // In 1.2 the name follows the colon, though many such files put it where 2.0 does.
    Text name = version < 2 && !is_no_name(description) ? description : data;
    return is_no_name(name) ? text_of("") : name;
}

bool describes_text(Text description)
{
    const char *brace = memrchr(description.bytes, '{', description.length);
    if (!brace)
        return false;
    Text format = text_trim(after_mark(description, brace));
    if (text_starts(format, "A")) // an array's member
        format = text_after(format, 1);
    if (format.length < 2 || toupper((unsigned char)format.bytes[0]) != 'S')
        return false;
    return is_digit(format.bytes[1]) || text_has_any((Text){format.bytes + 1, 1}, "};: ");
}
