"""Seeded tables for the benchmark, written once into a folder and then reused."""

import gzip
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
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
    rare_levels: bool = False  # the k-th level's share falls as 1 / k^2
    groups: int = 0  # in a column g
    sorted_groups: bool = False
    classes: int = 5


def draw_codes(shape: Shape, count: int, random: np.random.Generator) -> np.ndarray:
    if not shape.rare_levels:
        return random.integers(count, size=shape.rows)
    shares = 1 / np.arange(1, count + 1) ** 2
    return random.choice(count, size=shape.rows, p=shares / shares.sum())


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
        codes = draw_codes(shape, count, random)
        signal += 0.3 * random.standard_normal(count)[codes]
        if shape.pure_level and count == max(shape.levels):
            signal[codes == 7] = np.inf
        name = f"t{count}b" if f"t{count}" in columns else f"t{count}"
        columns[name] = pl.Series([f"level {k}" for k in range(count)]).gather(codes)
    if shape.groups:
        codes = random.permutation(shape.rows) % shape.groups
        columns["g"] = pl.Series([f"g{k}" for k in range(shape.groups)]).gather(
            np.sort(codes) if shape.sorted_groups else codes
        )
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
        y = np.digitize(signal + random.logistic(size=shape.rows), np.linspace(-1.5, 1.5, shape.classes - 1))
    elif target == "poisson":
        y = random.poisson(np.exp(0.5 * signal))
    else:
        y = (1.5 * signal - 0.5 + random.logistic(size=shape.rows) > 0).astype(int)
    return pl.DataFrame(columns).with_columns(y=pl.Series(y))


class Tables:
    def __init__(self, folder: Path, seed: int, shrink: int) -> None:
        self.folder = folder / (f"seed-{seed}" if shrink == 1 else f"seed-{seed}-shrunk-{shrink}")
        self.folder.mkdir(parents=True, exist_ok=True)
        self.seed, self.shrink = seed, shrink

    def shrunk(self, shape: Shape) -> Shape:
        rows = max(shape.rows // self.shrink, min(shape.rows, 2000))
        numbers = max(shape.numbers // self.shrink, min(shape.numbers, 400))
        return replace(shape, rows=rows, numbers=numbers, groups=min(shape.groups, rows // 100))

    def table(self, name: str, shape: Shape, target: str) -> Path:
        path = self.folder / f"{name}-{target}.csv"
        if not path.exists():
            make(self.shrunk(shape), target, self.seed).write_csv(
                path.with_suffix(".part"),
                float_precision=shape.decimals,
                float_scientific=shape.exponents or None,
                quote_style="non_numeric" if shape.levels else "necessary",
            )
            path.with_suffix(".part").rename(path)
        return path

    def repeated(self, source: Path, target: str, keeps_text: bool) -> Path:
        """A real table's complete rows, over and over, under the names that the peers expect."""
        path = self.folder / f"{source.stem}-{'text' if keeps_text else 'numbers'}.csv"
        if not path.exists():
            separator = ";" if ";" in source.read_text().partition("\n")[0] else ","
            frame = pl.read_csv(source, separator=separator, infer_schema_length=None, null_values=["?", ""])
            frame = frame.drop_nulls()
            y, rest = frame[target], frame.drop(target)
            numbers = {f"x{j + 1}": column for j, column in enumerate(rest.select(pl.selectors.numeric()))}
            text = {f"t{j + 1}": column for j, column in enumerate(rest.select(pl.selectors.string())) if keeps_text}
            frame = pl.DataFrame(numbers | text | {"y": y if y.dtype.is_numeric() else (y == y.max()).cast(int)})
            frame[np.arange(max(1_000_000 // self.shrink, len(y))) % len(y)].write_csv(path.with_suffix(".part"))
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
