"""Times a job beside its peers, checks that the answers agree, and prints a row."""

import csv
import math
from collections.abc import Callable
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal
from tables import Tables
from timing import Result, Timer

FITTERS = {"linear": "rg-linfit", "logistic": "rg-logfit"}
Answer = Callable[[Path], float]


def first_term(column: str) -> Answer:
    return lambda out: float(next(csv.DictReader(line for line in out.open() if line[0] != "#"))[column])


def figure(key: str) -> Answer:
    return lambda out: float(next(line for line in out.open() if line.startswith(f"# {key}:")).split()[-1])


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

    def compare(
        self,
        title: str,
        ours: str,
        peers: list[str],
        answer: Answer = first_term("estimate"),
        floor: float = math.nan,
        tolerance: float = 1e-5,
    ) -> None:
        if self.only not in title:
            return
        mine = self.timer.ours(ours, answer)
        results: list[Result] = []
        for job in [] if self.alone else peers:
            results.append(self.timer.peer(job, min((result.seconds for result in results), default=math.inf)))
            if not math.isclose(mine.answer, results[-1].answer, rel_tol=tolerance, abs_tol=1e-12):
                raise SystemExit(f"{title}: we answer {mine.answer}, but {job} answers {results[-1].answer}")
        best = min(results, key=lambda result: result.seconds, default=Result("-", math.nan))
        warm = min((result.without_start for result in results), default=math.nan)
        others = " ".join(f"{result.name} {result.seconds:.2f}" for result in results if result is not best)
        print(
            f"{title:26}{mine.seconds:7.3f}{mine.megabytes:6.0f}{floor:7.3f}  {best.name:17}{best.seconds:6.2f}"
            f"{best.megabytes:6.0f}{best.seconds / mine.seconds:7.1f}x"
            f"{warm:7.3f}{warm / mine.seconds:6.1f}x  {others}".replace(
                "nan", "  -"
            ),
            flush=True,
        )

    def heading(self, title: str) -> None:
        print(
            f"\n{title:26}{'ours s':>7}{'MiB':>6}{'floor':>7}  {'fastest peer':17}"
            f"{'s':>6}{'MiB':>6}{'ratio':>8}{'warm s':>7}{'ratio':>7}  others"
        )

    def model(self, table: Path, family: str) -> Path:
        model = self.tables.folder / "model"
        self.timer.peak(f"rg-design {table} | {FITTERS[family]} -o {model}")
        return model

    def compare_tables(self, title: str, ours: str, peer: str) -> None:
        """For a peer that writes the same table as we do. Every cell must agree."""
        self.compare(title, ours, [f"{peer} {self.timer.peer_out}"], lambda _: 0)
        if self.only in title and not self.alone:
            self.timer.peak(ours)
            mine, theirs = (pl.read_csv(out, infer_schema_length=None) for out in (self.timer.out, self.timer.peer_out))
            assert_frame_equal(mine.select(theirs.columns), theirs, check_dtypes=False, rel_tol=1e-10, abs_tol=0)

    def relative(self, title: str, seconds: float, reference: float, to: str, rest: str = "") -> None:
        print(f"{title:26}{seconds:7.3f} s{seconds / reference:7.2f}x {to}{rest}", flush=True)
