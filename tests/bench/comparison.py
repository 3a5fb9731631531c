"""Times a job beside its peers, checks that the answers agree, and prints a row."""

import csv
import math
import re
from collections.abc import Callable
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal
from tables import Tables
from timing import Failure, Result, Timer

FITTERS = {"linear": "rg-linfit", "logistic": "rg-logfit"}
PROGRAMS = FITTERS | {"poisson": "rg-poisfit", "classes": "rg-logfit"}
TITLE_WIDTH = 44
Answer = Callable[[Path], float]


def first_term(column: str) -> Answer:
    return lambda out: float(next(csv.DictReader(line for line in out.open() if line[0] != "#"))[column])


def figure(key: str) -> Answer:
    return lambda out: float(next(line for line in out.open() if line.startswith(f"# {key}:")).split()[-1])


def coefficient_size(out: Path) -> float:
    """The sum of the sizes of the numeric columns' coefficients, many of which a penalty may make 0."""
    rows = csv.DictReader(line for line in out.open() if line[0] != "#")
    return sum(abs(float(row["estimate"])) for row in rows if row["term"].startswith("x"))


def least_loss(out: Path) -> float:
    return min(float(row["loss"]) for row in csv.DictReader(out.open()))


def last_field(out: Path) -> float:
    with out.open() as file:
        file.readline()
        return float(file.readline().rsplit(",", 1)[-1])


def number(out: Path) -> float:
    return float(out.read_text())


def row_count(out: Path) -> float:
    return sum(line[0].isdigit() or line[0] in "-m" for line in out.open())


class Bench:
    def __init__(self, tables: Tables, timer: Timer, only: str, alone: bool) -> None:
        self.tables, self.timer, self.only, self.alone = tables, timer, only, alone
        self.path_options = f"--contiguous --path /dev/stdout -o {tables.folder}/model"
        self.ratios: dict[str, float] = {}
        self.failures: list[str] = []

    def wants(self, title: str) -> bool:
        return re.search(self.only, title) is not None

    def compare(
        self,
        title: str,
        ours: str,
        peers: list[str],
        answer: Answer = first_term("estimate"),
        floor: float = math.nan,
        tolerance: float = 1e-5,
    ) -> None:
        if not self.wants(title):
            return
        try:
            [mine], results = self.timer.race([ours], [] if self.alone else peers)
            mine.answer = answer(self.timer.out)
            for result in results:
                if not math.isclose(mine.answer, result.answer, rel_tol=tolerance, abs_tol=1e-12):
                    raise Failure(f"we answer {mine.answer}, but {result.name} answers {result.answer}")
        except Failure as failure:
            print(f"{title:{TITLE_WIDTH}}FAILED: {failure}", flush=True)
            self.failures.append(title)
            return
        self.print_row(title, mine, results, floor)

    def print_row(self, title: str, mine: Result, peers: list[Result], floor: float) -> None:
        best = min(peers, key=lambda peer: peer.seconds, default=Result("-"))
        warm = min((peer.without_start for peer in peers), default=math.nan)
        others = " ".join(f"{peer.name} {peer.seconds:.2f}" for peer in peers if peer is not best)
        if peers:
            self.ratios[title] = best.seconds / mine.seconds
        figures = (
            f"{mine.seconds:7.3f}{mine.megabytes:6.0f}{floor:7.3f}  {best.name:20}{best.seconds:6.2f}"
            f"{best.megabytes:6.0f}{best.seconds / mine.seconds:7.1f}x{warm:7.3f}{warm / mine.seconds:6.1f}x"
        )
        print(f"{title:{TITLE_WIDTH}}{figures.replace('nan', '  -')}  {others}", flush=True)

    def compare_ours(self, title: str, pipeline: str, reference: str, to: str) -> None:
        """One of our pipelines beside another."""
        if self.wants(title):
            (mine, other), _ = self.timer.race([pipeline, reference], [])
            self.relative(title, mine.seconds, other.seconds, to, f", {mine.megabytes:.0f} MiB")

    def heading(self, title: str) -> None:
        print(
            f"\n{title:{TITLE_WIDTH}}{'ours s':>7}{'MiB':>6}{'floor':>7}  {'fastest peer':20}"
            f"{'s':>6}{'MiB':>6}{'ratio':>8}{'warm s':>7}{'ratio':>7}  others"
        )

    def model(self, table: Path, family: str, options: str = "") -> Path:
        model = self.tables.folder / "model"
        self.timer.peak(f"rg-design {table} | {PROGRAMS[family]} {options} -o {model}")
        return model

    def compare_tables(self, title: str, ours: str, peer: str) -> None:
        """For a peer that writes the same table as we do. Every cell must agree."""
        self.compare(title, ours, [f"{peer} {self.timer.peer_out}"], lambda _: 0)
        if title in self.ratios:
            mine, theirs = (pl.read_csv(out, infer_schema_length=None) for out in (self.timer.out, self.timer.peer_out))
            assert_frame_equal(mine.select(theirs.columns), theirs, check_dtypes=False, rel_tol=1e-10, abs_tol=0)

    def relative(self, title: str, seconds: float, reference: float, to: str, rest: str = "") -> None:
        print(f"{title:{TITLE_WIDTH}}{seconds:7.3f} s{seconds / reference:7.2f}x {to}{rest}", flush=True)
