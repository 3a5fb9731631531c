"""Runs an export on each row of a table: run_export.py sql|python EXPORT TABLE."""

import csv
import runpy
import sqlite3
import sys
from typing import Any


def by_sql(path: str, names: list[str], rows: list[list[str]]) -> list[Any]:
    columns = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t({columns})")
    database.executemany(f"INSERT INTO t VALUES({','.join('?' * len(names))})", rows)
    with open(path, encoding="utf-8", newline="") as export:
        return [value for (value,) in database.execute(f"SELECT {export.read()} FROM t")]


def by_python(path: str, names: list[str], rows: list[list[str]]) -> list[Any]:
    predict = runpy.run_path(path)["predict"]
    return [predict(dict(zip(names, row))) for row in rows]


def main(language: str, export: str, path: str) -> None:
    with open(path, encoding="utf-8", newline="") as table:
        names, *rows = csv.reader(table)
    run = by_sql if language == "sql" else by_python
    for value in run(export, names, rows):
        print("none" if value is None else value)


if __name__ == "__main__":
    main(*sys.argv[1:])
