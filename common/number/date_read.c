// The spellings of dates. A new one is a function like take_named_month, listed in take_date.
// strptime would take 31 February, follow the locale, and cost more than the rest of the row.
#include <stdint.h>

#include "base/memory.h"
#include "number/date.h"

#define NARROW_BLANK "\u202f" // which browsers and phones put before PM

// Each take_ function takes what it has read off the front of `rest`.

static inline bool take_char(Text *rest, char c)
{
    if (!rest->length || rest->bytes[0] != c)
        return false;
    *rest = text_after(*rest, 1);
    return true;
}

static inline bool take_digits(Text *rest, size_t count, int *value)
{
    if (rest->length < count)
        return false;
    *value = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_digit(rest->bytes[i]))
            return false;
        *value = 10 * *value + (rest->bytes[i] - '0');
    }
    *rest = text_after(*rest, count);
    return true;
}

static inline bool take_one_or_two_digits(Text *rest, int *value)
{
    return take_digits(rest, 2, value) || take_digits(rest, 1, value);
}

static bool take_word(Text *rest, const char *word)
{
    size_t length = strlen(word);
    if (rest->length < length ||
        !text_equal_ignoring_case((Text){rest->bytes, length}, text_of(word)))
        return false;
    *rest = text_after(*rest, length);
    return true;
}

static inline bool take_blanks(Text *rest)
{
    size_t length = rest->length;
    while (rest->length && rest->bytes[0] == ' ')
        *rest = text_after(*rest, 1);
    return rest->length < length;
}

static inline bool take_fraction(Text *rest, double *fraction)
{
    // Whole numbers until the one division, so that .3 is the double nearest to it.
    double digits = 0, scale = 1;
    const double finest = 1e15; // further digits are beyond a double
    int digit;
    while (take_digits(rest, 1, &digit)) {
        if (scale < finest) {
            digits = 10 * digits + digit;
            scale *= 10;
        }
    }
    *fraction = digits / scale;
    return scale > 1;
}

// Leaves the hour as it is where neither AM nor PM follows.
static bool take_half_of_day(Text *rest, int *hour)
{
    Text after = *rest;
    if (!take_char(&after, ' ') && text_starts(after, NARROW_BLANK))
        after = text_after(after, strlen(NARROW_BLANK));
    bool is_pm = take_word(&after, "pm");
    if (!is_pm && !take_word(&after, "am"))
        return true;
    if (*hour > 12)
        return false;
    *hour = *hour % 12 + (is_pm ? 12 : 0);
    *rest = after;
    return true;
}

static inline bool seconds_of_day(int hour, int minute, int second, double fraction,
                                  double *seconds)
{
    *seconds = 3600 * hour + 60 * minute + second + fraction;
    return minute < 60 && second <= 60 && *seconds <= SECONDS_A_DAY;
}

static inline bool take_time(Text *rest, double *seconds)
{
    int hour, minute, second = 0;
    double fraction = 0;
    if (!take_one_or_two_digits(rest, &hour))
        return false;
    char mark = rest->length && rest->bytes[0] == '.' ? '.' : ':';
    if (!take_char(rest, mark) || !take_digits(rest, 2, &minute))
        return false;
    if (take_char(rest, mark)) {
        if (!take_digits(rest, 2, &second))
            return false;
        if ((take_char(rest, '.') || take_char(rest, ',')) && !take_fraction(rest, &fraction))
            return false;
    } else if (mark == '.') {
        return false; // 18.05 is a number
    }
    if (rest->length >= strlen("pm") && !take_half_of_day(rest, &hour))
        return false;
    return seconds_of_day(hour, minute, second, fraction, seconds);
}

// 1805 or 180530, as ISO 8601 allows after a T.
static bool take_compact_time(Text *rest, double *seconds)
{
    int hour, minute, second = 0;
    double fraction = 0;
    Text after = *rest;
    if (!take_digits(&after, 2, &hour) || !take_digits(&after, 2, &minute))
        return false;
    if (take_digits(&after, 2, &second) && take_char(&after, '.') &&
        !take_fraction(&after, &fraction))
        return false;
    *rest = after;
    return seconds_of_day(hour, minute, second, fraction, seconds);
}

static inline bool take_zone(Text *rest, int *seconds_ahead)
{
    *seconds_ahead = 0;
    if (!rest->length || take_char(rest, 'Z'))
        return true;
    take_char(rest, ' ');
    bool is_behind = take_char(rest, '-');
    if (!is_behind && !take_char(rest, '+'))
        return take_word(rest, "UTC") || take_word(rest, "GMT");
    int hours, minutes = 0;
    if (!take_digits(rest, 2, &hours))
        return false;
    if ((take_char(rest, ':') || rest->length) && !take_digits(rest, 2, &minutes))
        return false;
    *seconds_ahead = (is_behind ? -60 : 60) * (60 * hours + minutes);
    return hours < 24 && minutes < 60;
}

// From whole seconds, so that one moment is one number in any zone.
static inline IsoDate date_at(double days, double seconds, int seconds_ahead, ClockKind clock)
{
    return (IsoDate){.clock = clock,
                     .days = (days * SECONDS_A_DAY - seconds_ahead + seconds) / SECONDS_A_DAY,
                     .as_written = (days * SECONDS_A_DAY + seconds) / SECONDS_A_DAY};
}

// All that follows the day.
static inline bool read_time_and_zone(Text rest, double days, IsoDate *date)
{
    double seconds = 0;
    int seconds_ahead = 0;
    ClockKind clock = CLOCK_NONE;
    if (rest.length) {
        take_char(&rest, ',');
        bool follows_t = take_char(&rest, 'T');
        if (!follows_t && !take_blanks(&rest) && !take_char(&rest, '_') && !take_char(&rest, ':'))
            return false;
        bool is_compact =
            follows_t && rest.length > 2 && is_digit(rest.bytes[1]) && is_digit(rest.bytes[2]);
        bool has_time =
            is_compact ? take_compact_time(&rest, &seconds) : take_time(&rest, &seconds);
        clock = rest.length ? CLOCK_ZONED : CLOCK_LOCAL;
        if (!has_time || !take_zone(&rest, &seconds_ahead))
            return false;
    }
    *date = date_at(days, seconds, seconds_ahead, clock);
    return !rest.length;
}

// A day as it is written. Where `is_reversible`, its day and month may be the other way round.
typedef struct {
    int year, month, day;
    bool is_reversible, has_short_year;
} WrittenDay;

static inline bool take_iso_day(Text *rest, WrittenDay *day)
{
    return take_digits(rest, 4, &day->year) && take_char(rest, '-') &&
           take_digits(rest, 2, &day->month) && take_char(rest, '-') &&
           take_digits(rest, 2, &day->day);
}

static bool take_mark(Text *rest, char *mark)
{
    if (!rest->length)
        return false;
    *mark = rest->bytes[0];
    return take_char(rest, '/') || take_char(rest, '.') || take_char(rest, '-');
}

// Two digits are a year from 1950 to 2049, as in Excel, which writes most of them.
static bool take_year(Text *rest, WrittenDay *day)
{
    if (take_digits(rest, 4, &day->year))
        return true;
    if (!take_digits(rest, 2, &day->year) || text_starts(*rest, ":"))
        return false; // Jan 15 10:00:00 has no year
    day->year += day->year >= 50 ? 1900 : 2000;
    day->has_short_year = true;
    return true;
}

// 31/12/2024, 12/31/24 and 31.12.2024.
static bool take_year_last(Text *rest, WrittenDay *day)
{
    size_t length = rest->length;
    char mark;
    if (!take_one_or_two_digits(rest, &day->day) || !take_mark(rest, &mark))
        return false;
    if (!take_one_or_two_digits(rest, &day->month) || !take_char(rest, mark) ||
        !take_year(rest, day))
        return false;
    day->is_reversible = true;
    // 1.2.10 is a version, and 1-2-10 a code.
    return mark == '/' || !day->has_short_year || length - rest->length == strlen("01.02.10");
}

// Three letters or more of one of the names, which are numbered from 1.
static bool take_name(Text *rest, const char *const *names, size_t count, int *number)
{
    const size_t shortest = 3;
    char letters[sizeof "september"];
    size_t length = 0;
    while (length < smaller(rest->length, sizeof letters - 1)) {
        char small = (char)(rest->bytes[length] | 0x20);
        if (small < 'a' || small > 'z')
            break;
        letters[length++] = small;
    }
    if (length < shortest)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (names[i][0] == letters[0] && strncmp(names[i], letters, length) == 0) {
            *number = (int)i + 1;
            *rest = text_after(*rest, length);
            return true;
        }
    }
    return false;
}

static bool take_month_name(Text *rest, int *month)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    return take_name(rest, names, COUNT_OF(names), month);
}

static bool take_weekday_name(Text *rest)
{
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    return take_name(rest, names, COUNT_OF(names), &(int){0});
}

// 3 or 3rd.
static bool take_day_of_month(Text *rest, int *day)
{
    static const char *const endings[] = {"st", "nd", "rd", "th"};
    if (!take_one_or_two_digits(rest, day))
        return false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (take_word(rest, endings[i]))
            break;
    return true;
}

// 2024/1/31 and 2024-Jan-31. No instrument or diary is older than the year 1000, but many a code
// is 0012.3.4.
static bool take_year_first(Text *rest, WrittenDay *day)
{
    char mark;
    if (!take_digits(rest, 4, &day->year) || day->year < 1000 || !take_mark(rest, &mark))
        return false;
    if (!take_one_or_two_digits(rest, &day->month) && !take_month_name(rest, &day->month))
        return false;
    return take_char(rest, mark) && take_one_or_two_digits(rest, &day->day);
}

static void take_punctuation(Text *rest)
{
    if (!take_char(rest, '-') && !take_char(rest, '/')) {
        take_char(rest, '.');
        take_char(rest, ',');
        take_blanks(rest);
    }
}

// 31-Dec-2024, 31 December 2024, 31DEC24 and Tuesday, Dec 31st, 2024.
static bool take_named_month(Text *rest, WrittenDay *day)
{
    if (take_weekday_name(rest))
        take_punctuation(rest);
    bool day_leads = take_day_of_month(rest, &day->day);
    if (day_leads)
        take_punctuation(rest);
    if (!take_month_name(rest, &day->month))
        return false;
    take_punctuation(rest);
    if (!day_leads) {
        if (!take_day_of_month(rest, &day->day))
            return false;
        if (rest->length && is_digit(rest->bytes[0]))
            return false; // Dec 2024 has no day
        take_punctuation(rest);
    }
    return take_year(rest, day);
}

// Tue Dec 31 18:05:00 UTC 2024, as date(1) and ctime(3) write. The year is taken off the end.
static bool take_year_after_time(Text *rest, WrittenDay *day)
{
    const size_t year_length = strlen(" 2024");
    if (!take_weekday_name(rest) || !take_blanks(rest) || !take_month_name(rest, &day->month) ||
        !take_blanks(rest) || !take_day_of_month(rest, &day->day) || rest->length <= year_length)
        return false;
    Text year = text_after(*rest, rest->length - year_length);
    rest->length -= year_length;
    return text_has_any(*rest, ":") && take_char(&year, ' ') && take_digits(&year, 4, &day->year);
}

// 2024-12, 12/2024 and Dec 2024 are that month's first day. Far from our own times, 1234-05 is a
// code.
static bool take_month_alone(Text *rest, WrittenDay *day)
{
    const int first_year = 1700, last_year = 2199;
    day->day = 1;
    if (take_month_name(rest, &day->month)) {
        take_punctuation(rest);
        return take_digits(rest, 4, &day->year) && !rest->length;
    }
    bool is_taken;
    if (take_digits(rest, 4, &day->year))
        is_taken = take_char(rest, '-') && take_digits(rest, 2, &day->month);
    else
        is_taken = take_digits(rest, 2, &day->month) && take_char(rest, '/') &&
                   take_digits(rest, 4, &day->year);
    return is_taken && !rest->length && day->year >= first_year && day->year <= last_year;
}

// 20241231T1805. Without its time, it is a number.
static bool take_compact_day(Text *rest, WrittenDay *day)
{
    return take_digits(rest, 4, &day->year) && take_digits(rest, 2, &day->month) &&
           take_digits(rest, 2, &day->day) && text_starts(*rest, "T");
}

static bool take_date(Text *rest, WrittenDay *day)
{
    static bool (*const spellings[])(Text *, WrittenDay *) = {
        take_year_last,       take_year_first,  take_named_month,
        take_year_after_time, take_month_alone, take_compact_day};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Text after = *rest;
        *day = (WrittenDay){0};
        if (spellings[i](&after, day)) {
            *rest = after;
            return true;
        }
    }
    return false;
}

static DateOrder order_shown(WrittenDay day)
{
    if (!day.is_reversible)
        return ORDER_UNKNOWN;
    if (day.month > 12)
        return MONTH_FIRST;
    // 24/12/31 may have its year first, unless the last number can be no day.
    bool year_may_lead = day.has_short_year && day.year % 100 >= 1 && day.year % 100 <= 31;
    return day.day > 12 && !year_may_lead ? DAY_FIRST : ORDER_UNKNOWN;
}

// Eight bytes at once, against a pattern in which 0 stands for any digit. Each byte of `pairs` is
// then the number that its digit and the next one make. The first byte is the lowest.
static inline bool match_eight(const char *text, const char *pattern, uint64_t *pairs)
{
    uint64_t word, wanted, headroom = 0;
    memcpy(&word, text, sizeof word);
    memcpy(&wanted, pattern, sizeof wanted);
    word ^= wanted;
    // What takes a byte to 128 if it is over 9 or, where no digit belongs, over 0.
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        headroom |= (uint64_t)(pattern[i] == '0' ? 127 - 9 : 127) << 8 * i;
    *pairs = 10 * word + (word >> 8);
    return !((word | (word + headroom)) & 0x8080808080808080);
}

static inline int pair_at(uint64_t pairs, int place)
{
    return (int)(pairs >> 8 * place & 0xff);
}

// 2024-01-31, alone or with T18:30:00 and any fraction and zone: what machines write, at a third
// of the general cost.
static inline bool read_usual_timestamp(Text text, IsoDate *date)
{
    const size_t day_length = strlen("2024-01-31"), length = strlen("2024-01-31T18:30:00");
    const char *at = text.bytes;
    uint64_t year, day, time;
    double days;
    if (text.length < day_length || !match_eight(at, "0000-00-", &year) ||
        !match_eight(at + 2, "00-00-00", &day) ||
        !date_of_day(100 * pair_at(year, 0) + pair_at(year, 2), pair_at(day, 3), pair_at(day, 6),
                     &days))
        return false;
    if (text.length == day_length) {
        *date = (IsoDate){days, days};
        return true;
    }
    if (text.length < length || !match_eight(at + 11, "00:00:00", &time) ||
        (at[10] != 'T' && at[10] != ' '))
        return false;
    int hour = pair_at(time, 0), minute = pair_at(time, 3), second = pair_at(time, 6);
    if (hour > 23 || minute > 59 || second > 59)
        return false;
    int seconds = 3600 * hour + 60 * minute + second;
    Text rest = text_after(text, length);
    if (!rest.length) {
        *date = date_at(days, seconds, 0, CLOCK_LOCAL);
        return true;
    }
    double fraction = 0;
    int seconds_ahead;
    if (take_char(&rest, '.') && !take_fraction(&rest, &fraction))
        return false;
    ClockKind clock = rest.length ? CLOCK_ZONED : CLOCK_LOCAL;
    if (!take_zone(&rest, &seconds_ahead))
        return false;
    *date = date_at(days, seconds + fraction, seconds_ahead, clock);
    return !rest.length;
}

bool date_read_iso(Text text, IsoDate *date)
{
    WrittenDay day;
    double days;
    return take_iso_day(&text, &day) && date_of_day(day.year, day.month, day.day, &days) &&
           read_time_and_zone(text, days, date);
}

// A column of births or of wells that goes back beyond 1950 shows itself by a year in the forties,
// and so does one of loans that runs on beyond 2049.
static bool lacks_century(WrittenDay day)
{
    return day.has_short_year && day.year >= 2040;
}

static bool read_written_day(WrittenDay day, Text time, DateOrder order, IsoDate *date)
{
    if (order == ORDER_UNKNOWN)
        order = order_shown(day);
    bool order_matters = day.is_reversible && (day.day != day.month || day.has_short_year);
    if (order_matters && order == ORDER_UNKNOWN)
        return false;
    if (order_matters && order == MONTH_FIRST)
        day = (WrittenDay){.year = day.year, .month = day.day, .day = day.month};
    double days;
    return date_of_day(day.year, day.month, day.day, &days) && read_time_and_zone(time, days, date);
}

// Inlined, it would make the usual timestamp pay for its registers.
__attribute__((noinline)) static bool read_other_spelling(Text text, DateOrder order, IsoDate *date)
{
    if (date_read_iso(text, date))
        return true;
    WrittenDay day;
    return take_date(&text, &day) && !lacks_century(day) &&
           read_written_day(day, text, order, date);
}

bool date_read(Text text, DateOrder order, IsoDate *date)
{
    return read_usual_timestamp(text, date) || read_other_spelling(text, order, date);
}

bool date_is_spelt(Text text)
{
    IsoDate date;
    WrittenDay day;
    if (date_read_iso(text, &date))
        return true;
    return take_date(&text, &day) && (read_written_day(day, text, DAY_FIRST, &date) ||
                                      read_written_day(day, text, MONTH_FIRST, &date));
}

bool date_lacks_century(Text text)
{
    WrittenDay day;
    return take_date(&text, &day) && lacks_century(day);
}

DateOrder date_order_shown(Text text)
{
    Text rest = text;
    WrittenDay day;
    if (!take_date(&rest, &day))
        return ORDER_UNKNOWN;
    DateOrder order = order_shown(day);
    if (order == ORDER_UNKNOWN || !date_read(text, order, &(IsoDate){0}))
        return ORDER_UNKNOWN;
    return order;
}

bool time_of_day_read(Text text, double *days)
{
    double seconds;
    if (!take_time(&text, &seconds) || text.length)
        return false;
    *days = seconds / SECONDS_A_DAY;
    return true;
}

bool date_is_reversible(Text text)
{
    WrittenDay day;
    return take_date(&text, &day) && day.is_reversible;
}

bool date_is_season(Text text)
{
    int year, next;
    return take_digits(&text, 4, &year) && take_char(&text, '-') && take_digits(&text, 2, &next) &&
           !text.length && next == (year + 1) % 100;
}
