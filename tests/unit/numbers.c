// Both number readers against strtod, and the writer against printf.
#include <float.h>

#include "check.h"
#include "number/multiples.h"
#include "number/number.h"

static double any_double(Random *random)
{
    uint64_t bits = random_bits(random);
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 1;
}

static bool oracle(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return *text && !*end && isfinite(*value) && !text[strspn(text, "0123456789+-.eE")];
}

static void make_field(Random *random, size_t kind, char *text, size_t size)
{
    double scaled = deviate(random) * pow(10, (double)below(random, 9) - 3);
    double near = ldexp(1 + random_uniform(random), (int)below(random, 62));
    if (kind == 0)
        snprintf(text, size, "%.4f", scaled);
    else if (kind == 1)
        snprintf(text, size, "%.*f", (int)below(random, 24), scaled);
    else if (kind == 2)
        snprintf(text, size, "%.17g", scaled);
    else if (kind == 3)
        snprintf(text, size, "%.*e", (int)below(random, 22),
                 below(random, 2) ? any_double(random) : scaled * pow(10, 8 * deviate(random)));
    else if (kind == 4) // at or beside halfway between two doubles
        snprintf(text, size, "%.*Lf", (int)below(random, 14),
                 ((long double)near + nextafter(near, INFINITY)) / 2);
    else
        snprintf(text, size, "%.*s", (int)below(random, 27),
                 &"90071992547409931234567890"[below(random, 8)]);
    if (kind >= 4 && below(random, 4) == 0)
        snprintf(text + strlen(text), 8, below(random, 2) ? "E%+03d" : "e%d",
                 (int)below(random, 50) - 25);
    static const char damage[] = "..--+e0 x/:\xb0";
    for (size_t length = strlen(text); length && below(random, 12) == 0;)
        text[below(random, length)] = damage[below(random, sizeof damage - 1)];
}

// Returns how many fields the kernel decided.
static size_t check_run(Random *random, NumberStyle style, char point)
{
    static char fields[LONGEST_RUN][64], text[LONGEST_RUN * 80 + 2 * TEXT_MARGIN];
    int32_t before[LONGEST_RUN], after[LONGEST_RUN];
    size_t count = 1 + below(random, 40), kind = below(random, 6), at = TEXT_MARGIN;
    for (size_t i = 0; i < count; i++) {
        make_field(random, below(random, 8) ? kind : below(random, 6), fields[i], sizeof fields[i]);
        for (size_t junk = 1 + below(random, 4); junk--;)
            text[at++] = "-.,7"[below(random, 4)];
        before[i] = (int32_t)at - 1;
        for (const char *c = fields[i]; *c; c++)
            text[at++] = (char)(*c == '.' ? point : *c);
        after[i] = (int32_t)at;
    }
    double values[LONGEST_RUN];
    uint32_t undecided[LONGEST_RUN];
    Extent extent = EMPTY_EXTENT, expected_extent = EMPTY_EXTENT;
    bool gaps = false, expected_gaps = false;
    size_t left = kernels->read_numbers(&(FieldRun){text, before, after, 1, count, point, style},
                                        values, &extent, &gaps, undecided);
    for (size_t i = 0, next = 0; i < count; i++) {
        double expected, scalar;
        bool valid = oracle(fields[i], &expected), passed_on = next < left && undecided[next] == i;
        bool read =
            number_read(text_between(text + before[i] + 1, text + after[i]), point, &scalar);
        CHECK(read == valid && (!valid || same_bits(scalar, expected)), "\"%s\"", fields[i]);
        CHECK(passed_on || valid || !*fields[i], "\"%s\" in style %d", fields[i], style);
        CHECK(same_bits(values[i], passed_on || !valid ? NAN : expected),
              "\"%s\" gave %.17g in style %d", fields[i], values[i], style);
        next += passed_on;
        expected_gaps |= !*fields[i];
        extent_include(&expected_extent, values[i]);
    }
    CHECK(gaps == expected_gaps && extent.least == expected_extent.least &&
              extent.most == expected_extent.most,
          "style %d", style);
    return count - left;
}

// The value takes each place in a batch in turn, among the values that came before it.
static NumberString written_in_a_batch(double value)
{
    static double values[2 * ROW_GROUP + 1];
    static size_t turn;
    NumberString strings[COUNT_OF(values)];
    size_t place = turn++ % COUNT_OF(values);
    values[place] = value;
    number_write_all(strings, values, COUNT_OF(values));
    return strings[place];
}

static void check_writing(double value)
{
    NumberString written = number_string(value), batched = written_in_a_batch(value);
    CHECK(same_bits(strtod(written.string, NULL), value), "%a as %s", value, written.string);
    CHECK(text_is((Text){batched.string, batched.length}, written.string), "%s", written.string);
    const char *first = written.string + strspn(written.string, "-0."),
               *last = first + strcspn(first, "e");
    while (last > first && strchr("0.", last[-1]))
        last--;
    int digits = (int)(last - first) - (memchr(first, '.', (size_t)(last - first)) != NULL);
    char shorter[320];
    snprintf(shorter, sizeof shorter, "%.*g", digits - 1, value);
    CHECK(digits <= 1 || strtod(shorter, NULL) != value, "%s would do for %s", shorter,
          written.string);
    Buffer full = {0};
    buffer_put_number_in_full(&full, value);
    CHECK(!strchr(buffer_string(&full), 'e') && strtod(full.bytes, NULL) == value, "%s",
          full.bytes);
    buffer_free(&full);
}

static void check_multiples(Random *random)
{
    double values[3 * ROW_GROUP], again[COUNT_OF(values)];
    int32_t multiples[COUNT_OF(values)];
    size_t count = 1 + below(random, COUNT_OF(values));
    int decimals = (int)below(random, MOST_DECIMALS + 1);
    for (size_t i = 0; i < count; i++)
        values[i] = (int32_t)random_bits(random) / multiples_scale(decimals);
    int found = multiples_pack(multiples, values, count);
    CHECK(found != NOT_DECIMAL && found <= decimals, "%d decimals for %d", found, decimals);
    multiples_unpack(again, multiples, count, found);
    for (size_t i = 0; i < count; i++)
        CHECK(again[i] == values[i], "%a came back as %a", values[i], again[i]);

    const double misfits[] = {0x1p31, -0x1p31 - 1, M_PI, 1e-10, NAN, INFINITY};
    values[below(random, count)] = misfits[below(random, COUNT_OF(misfits))];
    CHECK(multiples_pack(multiples, values, count) == NOT_DECIMAL, "a misfit was packed");
}

int main(void)
{
    Random random = {1};
    size_t decided[NUMBERS_SCIENTIFIC + 1] = {0};
    for (int round = 0; round < 24000; round++)
        decided[round % 4] += check_run(&random, (NumberStyle)(round % 4), round % 3 ? '.' : ',');
    CHECK(decided[0] > 20000 && decided[1] > decided[0] && decided[2] > decided[1] &&
              decided[3] > decided[2],
          "each style must decide more than the one before");

    const double edges[] = {0,      -0.0,   1,    DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 1e23,
                            0x1p53, 5e-324, 1e15, 1e16,    1e-4,    1e-5};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        check_writing(edges[i]);
    for (int exponent = -1074; exponent < 1024; exponent++) {
        check_writing(ldexp(1, exponent));
        check_writing(nextafter(ldexp(1, exponent), 0));
    }
    for (int exponent = -30; exponent < 18; exponent++) {
        check_writing(pow(10, exponent));
        check_writing(nextafter(pow(10, exponent), 0));
        check_writing(nextafter(pow(10, exponent), INFINITY));
    }
    CHECK(written_in_a_batch(NAN).length == 0, "a missing value is written as nothing");
    for (int round = 0; round < 30000; round++) {
        check_multiples(&random);
        check_writing(any_double(&random));
        check_writing(ldexp(deviate(&random), (int)below(&random, 160) - 100));
        check_writing(ldexp((double)below(&random, 1ULL << 53), -(int)below(&random, 6))); // ties
        check_writing((double)below(&random, 100000000) / pow(10, (double)below(&random, 12)));
    }
    CHECK(strcmp(SHOWN_NUMBER(0.1 + 0.2), "0.30000000000000004") == 0 &&
              strcmp(SHOWN_NUMBER(1e-6), "1e-06") == 0,
          "spelling");
    return 0;
}
