"""Every shape by every family and penalty, through the fitters, rg-cv and rg-predict; and real tables."""

import csv
import itertools
import os
from dataclasses import dataclass
from pathlib import Path

from comparison import PROGRAMS, Bench, coefficient_size, first_term, least_loss, number
from shapes import FIT_PEERS, TEXT_PEERS
from tables import Shape

ROWS = (100, 10_000, 1_000_000, 10_000_000)
COLUMNS = (3, 30, 300, 3000, 100_000)
MOST_NUMBERS = 30_000_000
L2 = 0.1

PLAIN_PEERS = FIT_PEERS | {"poisson": ["sklearn_poisson"], "classes": ["sklearn_classes"]}
CATEGORY_PEERS = TEXT_PEERS | {"poisson": ["r_fixest_poisson", "sklearn_poisson"], "classes": ["sklearn_classes"]}


@dataclass(frozen=True)
class Cell:
    shape: Shape
    family: str

    @property
    def name(self) -> str:
        return f"{self.shape.rows}x{self.shape.numbers}{'+levels' if self.shape.levels else ''}"

    @property
    def needs_penalty(self) -> bool:
        """With few rows to each coefficient, classes are separated."""
        coefficients = (self.shape.numbers + sum(self.shape.levels)) * (4 if self.family == "classes" else 1)
        return self.shape.rows < (2 if self.family == "linear" else 5) * coefficients


def slope_of_second_class(out: Path) -> float:
    rows = csv.DictReader(line for line in out.open() if line[0] != "#")
    return float(next(row for row in rows if row["class"] == "1")["estimate"])


def plain(bench: Bench, title: str, cell: Cell, table: Path) -> None:
    peers = (CATEGORY_PEERS if cell.shape.levels else PLAIN_PEERS)[cell.family]
    answer = slope_of_second_class if cell.family == "classes" else first_term("estimate")
    bench.compare(title, f"rg-design {table} | {PROGRAMS[cell.family]}", [f"{peer} {table}" for peer in peers], answer,
                  tolerance=1e-4)


def ridge(bench: Bench, title: str, cell: Cell, table: Path) -> None:
    peers = [f"sklearn_ridge {table} {cell.family} {L2}"]
    if cell.family == "linear" and cell.shape.numbers > cell.shape.rows and not cell.shape.levels:
        peers.append(f"numpy_dual_ridge {table} {L2}")
    bench.compare(title, f"rg-design {table} | {PROGRAMS[cell.family]} --l2 {L2}", peers, coefficient_size,
                  tolerance=1e-3)


def lasso(bench: Bench, title: str, cell: Cell, table: Path) -> None:
    l1 = (1 if cell.family == "linear" else 0.04) * (1 if cell.needs_penalty else 0.2)
    bench.compare(title, f"rg-design {table} | {PROGRAMS[cell.family]} --l1 {l1}",
                  [f"r_glmnet {table} {cell.family} {l1}"], coefficient_size, tolerance=0.03)


def chosen(bench: Bench, title: str, cell: Cell, table: Path) -> None:
    bench.compare(title, f"rg-design {table} | {PROGRAMS[cell.family]} --l1 cv {bench.path_options}",
                  [f"r_cv_glmnet {table} {cell.family}"], least_loss, tolerance=0.05)


def folds(bench: Bench, title: str, cell: Cell, table: Path) -> None:
    """The peer scales its columns once, and not in each fold."""
    score = "mse" if cell.family in ("linear", "poisson") else "log_loss"
    ours = f"rg-design {table} | rg-cv {PROGRAMS[cell.family][3:]} --l2 {L2} --contiguous | rg-metrics -m {score}"
    bench.compare(title, ours, [f"sklearn_ridge_folds {table} {cell.family} {L2}"], number, tolerance=0.05)


def first_prediction(out: Path) -> float:
    csv.field_size_limit(1 << 24)
    row = next(csv.DictReader(out.open()))
    return float(row.get("prob(y=1)", row["pred(y)"]))


def predict(bench: Bench, title: str, cell: Cell, table: Path) -> None:
    model = bench.model(table, cell.family, f"--l2 {L2}")
    peers = [] if cell.family == "classes" else [f"polars_predict {table} {model} {bench.timer.peer_out} {cell.family}"]
    bench.compare(title, f"rg-predict {model} {table}", peers, first_prediction)


def grid(bench: Bench) -> None:
    bench.heading("The grid")
    for rows, columns, has_levels, family in itertools.product(ROWS, COLUMNS, (False, True), PROGRAMS):
        levels = (5, 50) if rows > 100 else (3,)
        cell = Cell(Shape(rows, columns, levels=levels if has_levels else ()), family)
        for job in (plain, ridge, lasso, chosen, folds, predict):
            title = f"{cell.name} {family} {job.__name__}"
            if rows * columns <= MOST_NUMBERS and bench.wants(title) and not (job is plain and cell.needs_penalty):
                job(bench, title, cell, bench.tables.table(cell.name, cell.shape, family))


# The file, its target, and the family.
REAL_TABLES = [
    ("classic/bank.csv", "y", "logistic"),
    ("classic/auto-mpg.csv", "mpg", "linear"),
    ("classic/winequality-red.csv", "quality", "linear"),
    ("wells/panoma.csv", "PE", "linear"),
    ("wells/volve_three_wells.csv", "DTS", "linear"),
]


def real(bench: Bench) -> None:
    """Repeated values would look like nulls, hence --trust."""
    bench.heading("Real tables, repeated to a million rows")
    if "RG_TEST_DATA" not in os.environ:
        print("Skipped: RG_TEST_DATA does not name the reference data.")
        return
    for name, target, family in REAL_TABLES:
        source = Path(os.environ["RG_TEST_DATA"], name)
        table = bench.tables.repeated(source, target, keeps_text=True)
        peers = (TEXT_PEERS if ",t1," in table.open().readline() else FIT_PEERS)[family]
        bench.compare(source.stem, f"rg-design --trust {table} | {PROGRAMS[family]}",
                      [f"{peer} {table}" for peer in peers], tolerance=1e-4)
        table = bench.tables.repeated(source, target, keeps_text=False)
        peer = "numpy_linear" if family == "linear" else "sklearn_logistic"
        bench.compare(f"{source.stem}, pairs(.)", f"rg-design --trust -x pairs(.) {table} | {PROGRAMS[family]}",
                      [f"{peer} {table} pairs"], tolerance=1e-3)
