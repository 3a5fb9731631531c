"""Reads what rg-las reads, and what it writes, with lasio: las.py BIN FILE.las..."""

import csv
import io
import subprocess
import sys
from typing import Any

import lasio
import numpy


def rg_las(*arguments: str, stdin: bytes = b"") -> bytes:
    command = [f"{sys.argv[1]}/rg-las", "--quiet", *arguments]
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True)
    return done.stdout


def read_las(text: bytes) -> Any:
    return lasio.read(io.StringIO(text.decode("latin-1")), mnemonic_case="preserve")


def columns_of(table: bytes) -> Any:
    """Each curve's numbers, without the WELL."""
    rows = list(csv.reader(io.StringIO(table.decode("latin-1"))))[1:]
    return numpy.array([[float(cell or "nan") for cell in row[1:]] for row in rows]).T


def check_values(log: Any, columns: Any) -> None:
    assert len(log.curves) == len(columns)
    for curve, column in zip(log.curves, columns):
        numpy.testing.assert_array_equal(curve.data, column, err_msg=curve.mnemonic)


def check_into(path: str, original: Any, table: bytes) -> None:
    source = original.curves[-1]
    option = f"THIRD.us/ft={source.original_mnemonic}/3"
    log = read_las(rg_las("--into", path, "--curve", option, stdin=table))
    new = log.curves.pop()
    assert (new.mnemonic, new.unit) == ("THIRD", "us/ft")
    # Four digits are the fewest that a new value keeps.
    numpy.testing.assert_allclose(new.data, source.data / 3, rtol=5e-4)
    check_values(log, columns_of(table))


def check_create(original: Any, table: bytes) -> None:
    log = read_las(rg_las("--create", stdin=table))
    check_values(log, columns_of(table))
    assert (log.well.STRT.value, log.well.STOP.value) == (log.index[0], log.index[-1])
    assert log.well.WELL.value == original.well.WELL.value
    for new, old in zip(log.curves, original.curves):
        assert new.unit == old.unit or (new.unit, old.unit) == ("", "_"), new.mnemonic


def main() -> None:
    for path in sys.argv[2:]:
        with open(path, "rb") as file:
            original = read_las(file.read())
        table = rg_las(path)
        check_values(original, columns_of(table))
        check_into(path, original, table)
        check_create(original, table)
        print(f"{path}: lasio agrees")


main()
