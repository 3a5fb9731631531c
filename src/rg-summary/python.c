// A module that needs only the standard library, and defines predict(row).
#include <ctype.h>

#include "base/memory.h"
#include "number/number.h"
#include "steps.h"

static const char preamble[] =
    "\"\"\"A model of rg-tools. predict(row) takes a mapping from column names to values.\"\"\"\n"
    "\n"
    "from __future__ import annotations\n"
    "\n"
    "import math\n"
    "import re\n"
    "import unicodedata\n"
    "from datetime import datetime, timezone\n"
    "from typing import Any, Callable, Mapping\n"
    "\n"
    "\n"
    "def _float(value: Any) -> float:\n"
    "    try:\n"
    "        return float(value)\n"
    "    except ValueError:\n"
    "        return math.nan\n"
    "\n"
    "\n"
    "def _in_unit(row: Mapping[str, Any], header: str, name: str, unit: str) -> Any:\n"
    "    \"\"\"The unit may stand in the name, as in DT[us/ft], or in the cell, or nowhere.\"\"\"\n"
    "    cell = row[next((key for key in (name, f\"{name}[{unit}]\") if key in row), header)]\n"
    "    return cell.strip().removeprefix(unit).removesuffix(unit) if isinstance(cell, str) else cell\n"
    "\n"
    "\n"
    "def _label(cell: Any, words: list[str], numbers: list[float]) -> str | None:\n"
    "    text = str(cell).strip(\" \\t\")\n"
    "    if cell is None or cell != cell or text.lower() in words or _float(text) in numbers:\n"
    "        return None\n"
    "    return unicodedata.normalize(\"NFC\", text)\n"
    "\n"
    "\n"
    "def _number(cell: Any, words: list[str], numbers: list[float]) -> float:\n"
    "    label = _label(cell, words, numbers)\n"
    "    if label is None:\n"
    "        return math.nan\n"
    "    return float({\"true\": 1, \"false\": 0}.get(label.lower(), cell))\n"
    "\n"
    "\n"
    "def _date(label: str | None) -> datetime | None:\n"
    "    \"\"\"From ISO 8601; a ValueError for any other spelling.\"\"\"\n"
    "    if label is None:\n"
    "        return None\n"
    "    day = \"1970-01-01T\" if re.match(r\"\\d\\d:\", label) else \"\"\n"
    "    date = datetime.fromisoformat(day + re.sub(\"Z$\", \"+00:00\", label))\n"
    "    return date if date.tzinfo else date.replace(tzinfo=timezone.utc)\n"
    "\n"
    "\n"
    "def _level(label: str | float | None, values: dict[str | float, float], otherwise: float) -> float:\n"
    "    if label is None or (isinstance(label, float) and not math.isfinite(label)):\n"
    "        return math.nan\n"
    "    return values.get(label, values.get(_float(label), otherwise))\n"
    "\n"
    "\n"
    "def _of(function: Callable[..., float], *arguments: float) -> float:\n"
    "    \"\"\"NaN where an argument is missing, or the result is undefined or too large.\"\"\"\n"
    "    if not all(map(math.isfinite, arguments)):\n"
    "        return math.nan\n"
    "    try:\n"
    "        return float(function(*arguments))\n"
    "    except (ArithmeticError, ValueError):\n"
    "        return math.nan\n"
    "\n"
    "\n";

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

static void put_column(Buffer *out, const char *reader, const RawColumn *source)
{
    const MissingMarks *marks = source->marks;
    buffer_printf(out, "%s(", reader);
    put_cell(out, source);
    buffer_puts(out, ", [\"\"");
    for (size_t i = 0; i < marks->word_count; i++) {
        char *word = text_copy(marks->words[i]);
        for (char *letter = word; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        buffer_puts(out, ", ");
        put_string(out, text_of(word));
        free(word);
    }
    buffer_puts(out, "], [");
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", SHOWN_NUMBER(marks->numbers[i]));
    buffer_puts(out, "])");
}

static void put_number_column(Buffer *out, const RawColumn *source)
{
    put_column(out, "_number", source);
}

static void put_label_column(Buffer *out, const RawColumn *source)
{
    put_column(out, "_label", source);
}

static void put_lookup(Buffer *out, const char *text, const char *number, LevelValues levels)
{
    buffer_printf(out, "_level(%s, {", text ? text : number);
    for (size_t i = 0; i < levels.labels->count; i++) {
        Text label = names_text(levels.labels, i);
        double value;
        buffer_puts(out, i ? ", " : "");
        if (level_is_number(levels, i, &value))
            buffer_put_number(out, value);
        else
            put_string(out, label);
        buffer_puts(out, ": ");
        put_constant(out, &python_language, levels.values[i]);
    }
    buffer_puts(out, "}, ");
    put_constant(out, &python_language, levels.otherwise);
    buffer_put_char(out, ')');
}

static bool put_program(Buffer *out, const Steps *steps, Expression result, bool is_label,
                        Error *error)
{
    (void)error;
    buffer_puts(out, preamble);
    buffer_printf(out, "def predict(row: Mapping[str, Any]) -> %s | None:\n",
                  is_label ? "str" : "float");
    for (size_t i = 0; i < steps->value_count; i++)
        buffer_printf(out, "    %s = %s\n", steps->values[i].name,
                      steps_text(steps, steps->values[i].value));
    buffer_printf(out, "    result = %s\n", steps_text(steps, result));
    buffer_printf(out, "    return result if %s else None\n",
                  is_label ? "isinstance(result, str)" : "math.isfinite(result)");
    return true;
}

const Language python_language = {
    .title = "Python",
    .template_offset = offsetof(Translations, python),
    .missing = "math.nan",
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
