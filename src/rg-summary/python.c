// A module that needs only the standard library, and defines predict(row).
#include <ctype.h>

#include "base/memory.h"
#include "number/number.h"
#include "steps.h"

// A module has those that it calls. Each calls only later ones.
static const struct {
    const char *call, *definition;
} helpers[] = {
    {"_of(",
     "def _of(function: Callable[..., float], *arguments: float) -> float:\n"
     "    \"\"\"NaN where an argument is missing, or the result is undefined or too large.\"\"\"\n"
     "    if not all(map(math.isfinite, arguments)):\n"
     "        return math.nan\n"
     "    try:\n"
     "        return float(function(*arguments))\n"
     "    except (ArithmeticError, ValueError):\n"
     "        return math.nan\n"},
    {"_level(",
     "def _level(label: str | float | None, values: Mapping[Any, float], otherwise: float) -> float:\n"
     "    if label is None or (isinstance(label, float) and not math.isfinite(label)):\n"
     "        return math.nan\n"
     "    if isinstance(label, str) and label not in values:\n"
     "        label = label.removesuffix(\" 00:00:00\")\n"
     "    return values.get(label, values.get(_float(label), otherwise))\n"},
    {"_lumped(",
     "def _lumped(label: str | None, kept: set[str], value: float) -> float:\n"
     "    \"\"\"A new spelling of a level that was kept is unseen, and not one of the others.\"\"\"\n"
     "    return math.nan if label and unicodedata.normalize(\"NFKC\", label).casefold().rstrip(\" .\") in kept else value\n"},
    {"_date(", "def _date(label: str | None) -> datetime | None:\n"
               "    \"\"\"From ISO 8601; a ValueError for any other spelling.\"\"\"\n"
               "    if label is None:\n"
               "        return None\n"
               "    if re.match(r\"\\d\\d:\", label):\n"
               "        label = \"1970-01-01T\" + label\n"
               "    elif re.fullmatch(r\"\\d{4}-\\d\\d\", label):\n"
               "        label += \"-01\"\n"
               "    date = datetime.fromisoformat(re.sub(\" ?(Z|UTC|GMT)$\", \"+00:00\", label))\n"
               "    return date if date.tzinfo else date.replace(tzinfo=timezone.utc)\n"},
    {"_number(",
     "def _number(cell: Any, missing: set[Any]) -> float:\n"
     "    label = _label(cell, missing)\n"
     "    return math.nan if label is None else float({\"true\": 1, \"false\": 0}.get(label, label))\n"},
    {"_label(",
     "def _label(cell: Any, missing: set[Any]) -> str | None:\n"
     "    \"\"\"None for a missing mark, and for None, NaN, and the NA and NaT of pandas.\"\"\"\n"
     "    text = str(cell).strip(\" \\t\")\n"
     "    is_null = cell is None or (not isinstance(cell, str) and text in (\"nan\", \"NaN\", \"<NA>\", \"NaT\"))\n"
     "    if is_null or text.lower() in missing or _float(text) in missing:\n"
     "        return None\n"
     "    return text.lower() if text.lower() in (\"true\", \"false\") else unicodedata.normalize(\"NFC\", text)\n"},
    {"_in_unit(",
     "def _in_unit(row: Mapping[str, Any], header: str, name: str, unit: str) -> Any:\n"
     "    \"\"\"The unit may stand in the name, as in DT[us/ft], or in the cell, or nowhere.\"\"\"\n"
     "    cell = row[next((key for key in (name, f\"{name}[{unit}]\") if key in row), header)]\n"
     "    return cell.strip().removeprefix(unit).removesuffix(unit) if isinstance(cell, str) else cell\n"},
    {"_float(", "def _float(value: Any) -> float:\n"
                "    try:\n"
                "        return float(value)\n"
                "    except ValueError:\n"
                "        return math.nan\n"},
};

static void put_string(Buffer *out, Text text)
{
    buffer_put_char(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte == '"' || byte == '\\')
            buffer_printf(out, "\\%c", byte);
        else if (byte < ' ')
            buffer_printf(out, "\\x%02x", byte);
        else
            buffer_put_char(out, text.bytes[i]);
    }
    buffer_put_char(out, '"');
}

static void put_cell(Buffer *out, const RawColumn *source)
{
    if (!source->unit.length) {
        buffer_puts(out, "row[");
        put_string(out, source->name);
        buffer_put_char(out, ']');
        return;
    }
    buffer_puts(out, "_in_unit(row, ");
    put_string(out, source->header);
    buffer_puts(out, ", ");
    put_string(out, source->name);
    buffer_puts(out, ", ");
    put_string(out, source->unit);
    buffer_put_char(out, ')');
}

// Writes the name of a table that the module sets up once, and takes over its text.
static void put_table(Buffer *out, Steps *steps, Buffer *table)
{
    buffer_printf(out, "_TABLE_%zu", names_add(&steps->tables, buffer_text(table)) + 1);
    buffer_free(table);
}

static void put_column(Buffer *out, Steps *steps, const char *reader, const RawColumn *source)
{
    const MissingMarks *marks = source->marks;
    Buffer table = {0};
    buffer_puts(&table, "{\"\"");
    for (size_t i = 0; i < marks->word_count; i++) {
        char *word = text_copy(marks->words[i]);
        for (char *letter = word; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        buffer_puts(&table, ", ");
        put_string(&table, text_of(word));
        free(word);
    }
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_printf(&table, ", %s", SHOWN_NUMBER(marks->numbers[i]));
    buffer_put_char(&table, '}');

    buffer_printf(out, "%s(", reader);
    put_cell(out, source);
    buffer_puts(out, ", ");
    put_table(out, steps, &table);
    buffer_put_char(out, ')');
}

static void put_number_column(Buffer *out, Steps *steps, const RawColumn *source)
{
    put_column(out, steps, "_number", source);
}

static void put_label_column(Buffer *out, Steps *steps, const RawColumn *source)
{
    put_column(out, steps, "_label", source);
}

static void put_lumped(Buffer *out, Steps *steps, const char *text, LevelValues levels)
{
    Buffer table = {0}, scratch = {0};
    buffer_puts(&table, "{\"\"");
    for (size_t i = 0; i < levels.labels->count; i++) {
        buffer_puts(&table, ", ");
        put_string(&table, label_looks(names_text(levels.labels, i), &scratch));
    }
    buffer_put_char(&table, '}');
    buffer_free(&scratch);
    buffer_printf(out, "_lumped(%s, ", text);
    put_table(out, steps, &table);
    buffer_printf(out, ", %s)", SHOWN_NUMBER(levels.otherwise));
}

static void put_lookup(Buffer *out, Steps *steps, const char *text, const char *number,
                       LevelValues levels)
{
    Buffer table = {0};
    buffer_put_char(&table, '{');
    for (size_t i = 0; i < levels.labels->count; i++) {
        double value;
        buffer_puts(&table, i ? ", " : "");
        if (level_kind(levels, i, &value) == LEVEL_NUMBER)
            buffer_put_number(&table, value);
        else
            put_string(&table, names_text(levels.labels, i));
        buffer_puts(&table, ": ");
        buffer_puts(&table, isnan(levels.values[i]) ? "math.nan" : SHOWN_NUMBER(levels.values[i]));
    }
    buffer_put_char(&table, '}');

    buffer_printf(out, "_level(%s, ", text ? text : number);
    put_table(out, steps, &table);
    buffer_puts(out, ", ");
    if (text && levels.refuses_look_alikes && !isnan(levels.otherwise))
        put_lumped(out, steps, text, levels);
    else
        put_constant(out, &python_language, levels.otherwise);
    buffer_put_char(out, ')');
}

static void put_imports(Buffer *out, const char *code)
{
    bool has_dates = strstr(code, "def _date(") != NULL;
    buffer_printf(
        out,
        "\"\"\"A model of rg-tools. predict(row) takes a mapping from column names to values.\"\"\"\n\n"
        "from __future__ import annotations\n\n"
        "import math\n%simport unicodedata\n%sfrom typing import Any, %sMapping\n\n",
        has_dates ? "import re\n" : "",
        has_dates ? "from datetime import datetime, timezone\n" : "",
        strstr(code, "def _of(") ? "Callable, " : "");
}

static bool put_program(Buffer *out, const Steps *steps, Expression result, bool is_label,
                        Error *error)
{
    (void)error;
    Buffer code = {0};
    buffer_printf(&code, "\n\ndef predict(row: Mapping[str, Any]) -> %s | None:\n",
                  is_label ? "str" : "float");
    for (size_t i = 0; i < steps->value_count; i++)
        buffer_printf(&code, "    %s = %s\n", steps->values[i].name,
                      steps_text(steps, steps->values[i].value));
    buffer_printf(&code, "    result = %s\n", steps_text(steps, result));
    buffer_printf(&code, "    return result if %s else None\n",
                  is_label ? "isinstance(result, str)" : "math.isfinite(result)");
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        if (strstr(buffer_string(&code), helpers[i].call))
            buffer_printf(&code, "\n\n%s", helpers[i].definition);

    put_imports(out, buffer_string(&code));
    for (size_t i = 0; i < steps->tables.count; i++)
        buffer_printf(out, "_TABLE_%zu = %s\n", i + 1, names_text(&steps->tables, i).bytes);
    buffer_put(out, buffer_text(&code));
    buffer_free(&code);
    return true;
}

const Language python_language = {
    .title = "Python",
    .template_offset = offsetof(Translations, python),
    .missing = "math.nan",
    .name_prefix = "v_",
    .sum_break = "\n              ",
    .odds = "math.exp(min($1, 700))",
    .lacks_label = "float($1 is None)",
    .finite = "_of(float, $1)",
    .labels_as_numbers = true,
    .choice = {"(", "$2 if $1 else ", "math.nan)"},
    .dates = {.is_text = true,
              .check = "_date($1)",
              .days = "($1.timestamp() / 86400 if $1 else math.nan)",
              .year = "($1.year if $1 else math.nan)",
              .month = "($1.month if $1 else math.nan)",
              .day = "($1.day if $1 else math.nan)",
              .weekday = "($1.isoweekday() if $1 else math.nan)",
              .yearday = "($1.timetuple().tm_yday if $1 else math.nan)",
              .hour = "($1.hour if $1 else math.nan)"},
    .put_string = put_string,
    .put_number_column = put_number_column,
    .put_label_column = put_label_column,
    .put_lookup = put_lookup,
    .put_program = put_program,
};
