"""Runs an export on each row of a typed table: run_engine.py ENGINE EXPORT TABLE [COLUMN=TYPE]...

A column gets the SQL type that its values suggest, unless one is given. PostgreSQL is reached
through psql, and so by PGHOST. Each database's connection has the time zone of TZ.
"""

import csv
import io
import os
import re
import runpy
import sqlite3
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

PATTERNS = {
    "boolean": r"(?i)true|false",
    "integer": r"-?(0|[1-9]\d{0,8})",
    "double precision": r"-?(0|[1-9]\d*)(\.\d*)?([eE][-+]?\d+)?",
    "date": r"\d{4}-\d\d-\d\d",
    "time": r"\d\d:\d\d(:\d\d)?",
    "timestamp": r"\d{4}-\d\d-\d\d[T ][\d:.]+",
    "timestamptz": r"\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[-+][\d:]+)",
}


class Table(NamedTuple):
    types: dict[str, str]
    rows: list[list[str | None]]

    def definition(self) -> str:
        columns = ", ".join('"' + name.replace('"', '""') + '" ' + kind for name, kind in self.types.items())
        return f"CREATE TEMPORARY TABLE t(place integer, {columns})"

    def text(self) -> str:
        out = io.StringIO()
        csv.writer(out, lineterminator="\n").writerows([place, *row] for place, row in enumerate(self.rows))
        return out.getvalue()


def type_of(cells: list[str]) -> str:
    present = [cell for cell in cells if cell not in ("", "NA")]
    fitting = (kind for kind, pattern in PATTERNS.items() if all(re.fullmatch(pattern, cell) for cell in present))
    return next(fitting, "text")


def read_table(path: str, given: dict[str, str]) -> Table:
    with open(path, encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    types = {name: given.get(name) or type_of([row[i] for row in rows]) for i, name in enumerate(names)}
    return Table(types, [[None if not cell or (cell == "NA" and kind != "text") else cell
                          for cell, kind in zip(row, types.values())] for row in rows])


def query(export: str) -> str:
    return f"SELECT {Path(export).read_text(encoding='utf-8')} FROM t ORDER BY place"


def by_sqlite(export: str, table: Table) -> list[Any]:
    def stored(cell: str | None, kind: str) -> Any:
        return cell.lower() == "true" if cell and kind == "boolean" else cell

    database = sqlite3.connect(":memory:")
    database.execute(table.definition())
    database.executemany(f"INSERT INTO t VALUES(?{', ?' * len(table.types)})",
                         [[place, *map(stored, row, table.types.values())] for place, row in enumerate(table.rows)])
    return [value for (value,) in database.execute(query(export))]


def by_duckdb(export: str, table: Table) -> list[Any]:
    import duckdb

    database = duckdb.connect(config={"memory_limit": "1GB", "threads": 1, "autoinstall_known_extensions": False})
    database.execute(table.definition())
    Path("loaded.csv").write_text(table.text(), encoding="utf-8")
    database.execute("""COPY t FROM 'loaded.csv' (HEADER false, AUTO_DETECT false, ESCAPE '"')""")
    return [value for (value,) in database.execute(query(export)).fetchall()]


def by_postgresql(export: str, table: Table) -> list[Any]:
    script = (f"SET TIME ZONE '{os.environ.get('TZ', 'UTC')}';\n{table.definition()};\n"
              f"COPY t FROM STDIN (FORMAT csv);\n{table.text()}\\.\n{query(export)};\n")
    psql = ["psql", "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1", "postgres"]
    lines = subprocess.run(psql, input=script, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return [line or None for line in lines]


def by_pandas(export: str, table: Table) -> list[Any]:
    import pandas

    dtypes = {"boolean": "boolean", "integer": "Int64", "double precision": "Float64", "text": "string"}
    frame = pandas.read_csv(io.StringIO(table.text()), names=["place", *table.types], float_precision="round_trip",
                            dtype={name: dtypes[kind] for name, kind in table.types.items() if kind in dtypes})
    for name, kind in table.types.items():
        if kind in ("date", "timestamp", "timestamptz"):
            frame[name] = pandas.to_datetime(frame[name], format="ISO8601")
    return list(frame.astype(object).apply(runpy.run_path(export)["predict"], axis=1).astype(object))


def main(engine: str, export: str, path: str, *types: str) -> None:
    run = {"sqlite": by_sqlite, "duckdb": by_duckdb, "postgresql": by_postgresql, "pandas": by_pandas}[engine]
    for value in run(export, read_table(path, dict(given.split("=") for given in types))):
        print("none" if value is None or value != value else value)


if __name__ == "__main__":
    main(*sys.argv[1:])
