"""Seeded tables for the benchmark, written once into a folder and then reused."""

import gzip
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Shape:
    rows: int
    numbers: int
    decimals: int | None = 4  # None writes every digit
    levels: tuple[int, ...] = ()
    missing: float = 0.0  # the share of values
    exponents: bool = False
    pure_level: bool = False
    timestamps: bool = False


def predictors(shape: Shape, random: np.random.Generator) -> tuple[dict[str, pl.Series], np.ndarray]:
    """Correlated columns with scales from 0.1 to 300 and offsets, and a signal of unit size."""
    common = random.standard_normal((3, shape.rows))
    scales = random.permutation(np.geomspace(0.1, 300, shape.numbers))
    columns = {}
    signal = np.zeros(shape.rows)
    for j, scale in enumerate(scales):
        z = 0.6 * common[j % 3] + 0.8 * random.standard_normal(shape.rows)
        signal += random.standard_normal() * z
        values = scale * (z + random.uniform(-2, 6))
        if shape.missing:
            values[random.random(shape.rows) < shape.missing] = np.nan
        columns[f"x{j + 1}"] = pl.Series(values, nan_to_null=True)
    signal /= signal.std()
    for count in shape.levels:
        codes = random.integers(count, size=shape.rows)
        signal += 0.3 * random.standard_normal(count)[codes]
        if shape.pure_level and count == max(shape.levels):
            signal[codes == 7] = np.inf
        columns[f"t{count}"] = pl.Series([f"level {k}" for k in range(count)]).gather(codes)
    if shape.timestamps:
        seconds = 1_600_000_000 + np.sort(random.integers(100_000_000, size=shape.rows))
        columns["time"] = pl.from_epoch(pl.Series(seconds)).dt.to_string("%Y-%m-%dT%H:%M:%S")
    return columns, signal


def make(shape: Shape, target: str, seed: int) -> pl.DataFrame:
    random = np.random.default_rng(seed)
    columns, signal = predictors(shape, random)
    if target == "linear":
        y = 50 + 10 * (signal + random.standard_normal(shape.rows))
    elif target == "classes":
        y = np.digitize(signal + random.logistic(size=shape.rows), [-1.5, -0.5, 0.5, 1.5])
    else:
        y = (1.5 * signal - 0.5 + random.logistic(size=shape.rows) > 0).astype(int)
    return pl.DataFrame(columns).with_columns(y=pl.Series(y))


class Tables:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder = folder / f"seed-{seed}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.seed = seed

    def table(self, name: str, shape: Shape, target: str) -> Path:
        path = self.folder / f"{name}-{target}.csv"
        if not path.exists():
            make(shape, target, self.seed).write_csv(
                path.with_suffix(".part"),
                float_precision=shape.decimals,
                float_scientific=shape.exponents or None,
                quote_style="non_numeric" if shape.levels else "necessary",
            )
            path.with_suffix(".part").rename(path)
        return path

    def by_depth(self, name: str, shape: Shape, top: float) -> Path:
        """Rows in order of depth, at whole centimetres below the top, over 10 km."""
        path = self.folder / f"{name}-by-depth.csv"
        if not path.exists():
            random = np.random.default_rng(self.seed)
            depths = top + np.sort(random.choice(1_000_000, shape.rows, replace=False)) / 100
            columns = {f"{name}_{column}": values for column, values in predictors(shape, random)[0].items()}
            pl.DataFrame({"depth": depths, **columns}).write_csv(
                path.with_suffix(".part"), float_precision=shape.decimals
            )
            path.with_suffix(".part").rename(path)
        return path

    def core(self) -> Path:
        # Its offset leaves no ties for the nearest, which polars breaks the other way.
        return self.by_depth("core", Shape(10_000, 3), top=100.002)

    def mixed(self, rows: int) -> Path:
        """Numbers, categories, timestamps, percent, money and gaps, in ten wells."""
        path = self.folder / f"{rows}-mixed.csv"
        if not path.exists():
            frame = make(Shape(rows, 4, levels=(8, 60, 500, 8000), timestamps=True), "linear", self.seed)
            row = pl.int_range(pl.len())
            frame.with_columns(
                well=pl.format("W{}", row // (rows // 10)),
                depth=100 + row / 100,
                share=pl.format("{}%", pl.col("x1").round(1)),
                price=pl.format("${}", pl.col("x2").abs().round(2)),
                gappy=pl.when(row % 500 >= 50).then(pl.col("y") + (row / 200).sin() * 10),
            ).write_csv(path.with_suffix(".part"), float_precision=4)
            path.with_suffix(".part").rename(path)
        return path

    def dialect(self, clean: Path, name: str) -> Path:
        """The same table, saved another way."""
        path = clean.with_suffix(f".{name.replace(' ', '-')}")
        if path.exists():
            return path
        if name == "gzip":
            with clean.open("rb") as source, gzip.open(path, "wb", compresslevel=6) as packed:
                shutil.copyfileobj(source, packed)
            return path
        header, rows = clean.read_bytes().split(b"\n", 1)
        text = header + b"\n" + rows
        lines = text.splitlines() if name in ("aligned", "quoted text") else []
        ways: dict[str, Callable[[], bytes]] = {
            "semicolons": lambda: text.replace(b",", b";"),
            "decimal commas": lambda: text.replace(b",", b";").replace(b".", b","),
            "tabs": lambda: text.replace(b",", b"\t"),
            "CRLF": lambda: text.replace(b"\n", b"\r\n"),
            "padded": lambda: text.replace(b",", b", "),
            "title and units": lambda: b"A title\n\n%s\n%s\n%s"
            % (header, b",".join(b"m" for _ in header.split(b",")), rows),
            "aligned": lambda: b"".join(b"".join(f.rjust(11) for f in line.split(b",")) + b"\n" for line in lines),
            "quoted text": lambda: b"".join(b'"well, %d",%s\n' % (i > 0, line) for i, line in enumerate(lines)),
        }
        path.write_bytes(ways[name]())
        return path

    def shards(self, table: Path, count: int) -> Path:
        folder = table.with_suffix(".shards")
        if not folder.exists():
            header, *rows = table.read_bytes().splitlines(keepends=True)
            folder.mkdir()
            for k in range(count):
                (folder / f"{k}.csv").write_bytes(header + b"".join(rows[k::count]))
        return folder

    def las(self, clean: Path) -> Path:
        path = clean.with_suffix(".las")
        if not path.exists():
            frame = pl.read_csv(clean).with_row_index("DEPT")
            curves = "".join(f"{name}.m : a curve\n" for name in frame.columns)
            header = (
                f"~Version\nVERS. 2.0 :\nWRAP. NO :\n~Well\nSTRT.m 0 :\nSTOP.m {frame.height - 1} :\n"
                f"STEP.m 1 :\nNULL. -999.25 :\nWELL. made up :\n~Curve\n{curves}~A\n"
            )
            path.write_text(header + frame.write_csv(include_header=False, separator=" ", float_precision=4))
        return path
