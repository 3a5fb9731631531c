// Separators, 64 bytes a step, as bit masks; what lies in quotes is the running parity of the
// quote mask (Langdale and Lemire, "Parsing gigabytes of JSON per second", 2019).
#include <simde/x86/avx2.h>

#include "kernel/variant/variant.h"

// Each kind of byte among 64: the first byte is the lowest bit.
typedef struct {
    uint64_t ends, blanks, returns, inside, opening, closing;
} Kinds;

// The places, in any step, that make each of these true of the scan.
typedef struct {
    uint64_t quoted, escaped, padded, delicate, doubtful;
} Findings;

INLINE size_t count_of(uint64_t bits)
{
    return (size_t)__builtin_popcountll(bits);
}

#if HAS_AVX512

typedef __m512i Bytes;

INLINE Bytes bytes_at(const char *text)
{
    return _mm512_loadu_si512(text);
}

INLINE uint64_t equal_to(Bytes bytes, char c)
{
    return _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(c));
}

INLINE uint64_t below(Bytes bytes, char c)
{
    return _mm512_cmplt_epi8_mask(bytes, _mm512_set1_epi8(c));
}

// Sixteen marks are written at a time, and those that are not real are written over.
INLINE void list_marks(uint64_t bits, int32_t base, int32_t *marks)
{
    const Bytes each_place = _mm512_setr_epi64(
        0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x1716151413121110, 0x1f1e1d1c1b1a1918,
        0x2726252423222120, 0x2f2e2d2c2b2a2928, 0x3736353433323130, 0x3f3e3d3c3b3a3938);
    Bytes places = _mm512_mask_compress_epi8(each_place, bits, each_place);
    const int32_t *end = marks + count_of(bits);
    do {
        Bytes first = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(places));
        _mm512_storeu_si512(marks, _mm512_add_epi32(first, _mm512_set1_epi32(base)));
        places = _mm512_alignr_epi32(places, places, 4);
        marks += 16;
    } while (marks < end);
}

#else

typedef struct {
    simde__m256i low, high;
} Bytes;

INLINE Bytes bytes_at(const char *text)
{
    return (Bytes){simde_mm256_loadu_si256(text), simde_mm256_loadu_si256(text + 32)};
}

INLINE uint64_t bits_of(simde__m256i low, simde__m256i high)
{
    return (uint32_t)simde_mm256_movemask_epi8(low) |
           (uint64_t)(uint32_t)simde_mm256_movemask_epi8(high) << 32;
}

INLINE uint64_t equal_to(Bytes bytes, char c)
{
    simde__m256i wanted = simde_mm256_set1_epi8((int8_t)c);
    return bits_of(simde_mm256_cmpeq_epi8(bytes.low, wanted),
                   simde_mm256_cmpeq_epi8(bytes.high, wanted));
}

INLINE uint64_t below(Bytes bytes, char c)
{
    simde__m256i limit = simde_mm256_set1_epi8((int8_t)c);
    return bits_of(simde_mm256_cmpgt_epi8(limit, bytes.low),
                   simde_mm256_cmpgt_epi8(limit, bytes.high));
}

// For each byte, the places of its set bits, a byte each.
static uint64_t places_of[256];

__attribute__((constructor)) static void list_places(void)
{
    for (unsigned bits = 1; bits < 256; bits++)
        places_of[bits] = places_of[bits & (bits - 1)] << 8 | (uint64_t)__builtin_ctz(bits);
}

// Eight marks are written for every eight bytes, and those that are not real are written over.
INLINE void list_marks(uint64_t bits, int32_t base, int32_t *marks)
{
    simde__m256i first = simde_mm256_set1_epi32(base);
    UNROLLED for (int byte = 0; byte < 8; byte++)
    {
        unsigned own = bits >> 8 * byte & 0xff;
        simde__m256i places =
            simde_mm256_cvtepu8_epi32(simde_mm_loadl_epi64((const void *)&places_of[own]));
        simde_mm256_storeu_si256(marks, simde_mm256_add_epi32(first, places));
        first = simde_mm256_add_epi32(first, simde_mm256_set1_epi32(8));
        marks += count_of(own);
    }
}

#endif

// The bytes that come just after one of a kind.
INLINE uint64_t following(uint64_t now, uint64_t earlier)
{
    return now << 1 | earlier >> 63;
}

INLINE uint64_t running_parity(uint64_t bits)
{
#ifdef __PCLMUL__
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
#else
    UNROLLED for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
    return bits;
#endif
}

// Sorts out a step that holds more than bare fields, and returns its marks.
INLINE uint64_t scan_closely(Bytes bytes, uint64_t valid, char separator, uint64_t *breaks,
                             Kinds *earlier, Findings *found, size_t *lines)
{
    Kinds now = {.returns = equal_to(bytes, '\r') & valid};
    uint64_t quotes = equal_to(bytes, '"') & valid;
    uint64_t blanks = equal_to(bytes, ' ') | (separator == '\t' ? 0 : equal_to(bytes, '\t'));
    uint64_t separators = separator == ' ' ? blanks : equal_to(bytes, separator);
    *lines += count_of(now.returns | (*breaks & ~following(now.returns, earlier->returns)));
    *breaks |= now.returns;

    now.inside = (quotes ? running_parity(quotes) : 0) ^ -(earlier->inside >> 63);
    now.closing = quotes & ~now.inside;
    now.ends = (separators | *breaks) & ~now.inside & valid;
    now.blanks = blanks & valid;
    uint64_t opening = now.opening = quotes & now.inside;
    uint64_t after_end = following(now.ends, earlier->ends);
    uint64_t after_closing = following(now.closing, earlier->closing);
    uint64_t after_blank = following(now.blanks, earlier->blanks);
    uint64_t after_opening = following(opening, earlier->opening);
    found->quoted |= quotes;
    found->escaped |= opening & after_closing;
    found->doubtful |=
        (opening & ~(after_end | after_closing)) | (after_closing & valid & ~(now.ends | opening));
    found->padded |= (now.blanks & after_end) | (now.ends & after_blank);
    found->delicate |= ((equal_to(bytes, ',') | *breaks) & valid & ~now.ends) |
                       (now.closing & after_blank) | (now.blanks & after_opening);
    *breaks &= ~now.inside;
    *earlier = now;
    return separator == ' ' ? now.ends & ~(blanks & blanks << 1 & blanks >> 1) : now.ends;
}

INLINE Scan scan_text(const char *text, size_t size, char separator, int32_t *marks)
{
    Scan scan = {0};
    Findings found = {0};
    Kinds earlier = {.ends = UINT64_MAX};
    for (size_t at = 0; at < size; at += 64) {
        Bytes bytes = bytes_at(text + at);
        uint64_t valid = size - at >= 64 ? UINT64_MAX : (1ULL << (size - at)) - 1;
        uint64_t breaks = equal_to(bytes, '\n') & valid;
        uint64_t ends = (equal_to(bytes, separator) & valid) | breaks;
        uint64_t pending =
            (earlier.inside | earlier.closing | earlier.blanks | earlier.returns) >> 63;
        if (pending | (below(bytes, '"' + 1) & ~ends) | (separator == ' ')) {
            ends = scan_closely(bytes, valid, separator, &breaks, &earlier, &found, &scan.lines);
        } else {
            scan.lines += count_of(breaks);
            found.delicate |= separator == ',' ? 0 : equal_to(bytes, ',') & valid;
            earlier.ends = ends;
        }
        if (marks)
            list_marks(ends, (int32_t)at, marks + scan.marks);
        scan.marks += count_of(ends);
        scan.breaks += count_of(breaks);
        scan.record_end = breaks ? at + 64 - (size_t)__builtin_clzll(breaks) : scan.record_end;
    }
    scan.quoted = found.quoted != 0;
    scan.escaped = found.escaped != 0;
    scan.padded = found.padded != 0;
    scan.delicate = (found.delicate | found.escaped) != 0;
    scan.doubtful = found.doubtful != 0;
    scan.open_quote = earlier.inside >> 63;
    return scan;
}

Scan VARIANT(scan)(const char *text, size_t size, char separator, int32_t *marks)
{
    if (marks)
        return scan_text(text, size, separator, marks);
    // Compiled apart, so that what is not returned is not worked out.
    Scan scan = scan_text(text, size, separator, NULL);
    return (Scan){.record_end = scan.record_end, .doubtful = scan.doubtful};
}
