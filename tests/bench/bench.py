"""Times rg-tools beside its peers, and checks that their answers agree. See rg-benchmarks(7)."""

import argparse
import csv
import math
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal
from tables import Shape, Tables
from timing import Result, Timer, start

ROOT = Path(__file__).resolve().parents[2]
MAIN = Shape(1_000_000, 20)
TEXT = Shape(1_000_000, 8, levels=(8, 60, 500))
SHAPES = {
    "1Mx20": MAIN,
    "5Mx3": Shape(5_000_000, 3),
    "40kx400": Shape(40_000, 400),
    "17-digits": Shape(500_000, 20, decimals=None),
    "text": TEXT,
    "2000x8": Shape(2000, 8),
}
FITTERS = {"linear": "rg-linfit", "logistic": "rg-logfit"}
FIT_PEERS = {
    "linear": ["numpy_linear", "r_linear", "glum_linear"],
    "logistic": ["sklearn_logistic", "glum_logistic", "r_logistic"],
}
Answer = Callable[[Path], float]


def first_term(column: str) -> Answer:
    return lambda out: float(next(csv.DictReader(line for line in out.open() if line[0] != "#"))[column])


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
        self, title: str, ours: str, peers: list[str], answer: Answer = first_term("estimate"), floor: float = math.nan
    ) -> None:
        if self.only not in title:
            return
        mine = self.timer.ours(ours, answer)
        results: list[Result] = []
        for job in [] if self.alone else peers:
            results.append(self.timer.peer(job, min((result.seconds for result in results), default=math.inf)))
            if not math.isclose(mine.answer, results[-1].answer, rel_tol=1e-5, abs_tol=1e-12):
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

    def shapes(self) -> None:
        self.heading("Shapes")
        for name, shape in SHAPES.items():
            for family, fitter in FITTERS.items():
                table = self.tables.table(name, shape, family)
                # R would expand the levels into gigabytes of 0/1 columns.
                peers = [
                    f"{peer} {table}" for peer in FIT_PEERS[family] if not (shape.levels and peer.startswith("r_"))
                ]
                floor = self.timer.best(f"dd if={table} bs=1M | dd of=/dev/null bs=1M")
                self.compare(f"{name} {family}", f"rg-design {table} | {fitter}", peers, floor=floor)
            table = self.tables.table(name, shape, "linear")
            model = self.model(table, "linear")
            floor = self.timer.best(f"dd if={table} bs=1M")
            self.compare(
                f"{name} predict",
                f"rg-predict {model} {table}",
                [f"polars_predict {table} {model} {self.timer.peer_out}"],
                last_field,
                floor,
            )

    def features(self) -> None:
        for size, rows in (("1M", 1_000_000), ("2000", 2000)):
            self.heading(f"Features, {size} rows")
            self.features_on(size, rows)

    def features_on(self, size: str, rows: int) -> None:
        def table(name: str, target: str = "linear", shape: Shape = Shape(rows, 20)) -> Path:
            return self.tables.table(f"{size}x{name}", shape, target)

        linear, logistic, out = table("20"), table("20", "logistic"), self.timer.peer_out
        wide = table("200", shape=Shape(rows // 5, 200))
        gappy = table("5-gaps", shape=Shape(rows, 5, missing=0.3))
        exponents = table("20-exponents", shape=Shape(rows, 20, decimals=6, exponents=True))
        terms = "'x1,log10(abs(x2)+1),x3^2,x4*x5'"
        for title, ours, peer in [
            ("computed terms", f"rg-design -x {terms} {linear} | rg-linfit", f"numpy_linear {linear} computed"),
            ("--where", f"rg-design --where x2>x3 {linear} | rg-linfit", f"numpy_linear {linear} where"),
            ("5 columns of 200", f"rg-design -x x1,x50,x100,x150 {wide} | rg-linfit", f"numpy_linear {wide} five"),
            ("30% missing", f"rg-design {gappy} | rg-linfit", f"numpy_linear {gappy} missing"),
            ("exponents", f"rg-design {exponents} | rg-linfit", f"numpy_linear {exponents}"),
            ("cat in front", f"cat {linear} | rg-design | rg-linfit", f"cat {linear} | numpy_linear -"),
            ("lasso", f"rg-design {linear} | rg-linfit --l1 0.05", f"sklearn_lasso {linear}"),
            (
                "five classes",
                f"rg-design {table('20', 'classes')} | rg-logfit",
                f"sklearn_classes {table('20', 'classes')}",
            ),
            (
                "100 descent steps",
                f"rg-design {logistic} | rg-logfit --solver gd --rate 1e-7 --iters 100",
                f"numpy_descent {logistic}",
            ),
        ]:
            self.compare(f"{size} {title}", ours, [peer])
        self.compare(
            f"{size} HC3 errors",
            f"rg-design {linear} | rg-linfit --errors hc3",
            [f"statsmodels_hc3 {linear}"],
            first_term("std_error"),
        )
        self.compare(
            f"{size} fit, intervals",
            f"rg-design {linear} | rg-linfit | rg-predict --interval - {linear}",
            [f"numpy_interval {linear} {out}"],
            last_field,
        )
        self.compare(f"{size} rg-split", f"rg-split --part train {linear}", [f"polars_split {linear} {out}"], row_count)
        scored = self.tables.folder / "scored"
        self.timer.peak(f"rg-predict -o {scored} {self.model(logistic, 'logistic')} {logistic}")
        self.compare(
            f"{size} metrics with AUC", f"rg-metrics -m roc_auc {scored}", [f"sklearn_metrics {scored}"], number
        )
        for family, source, score in (("linear", linear, "mse"), ("logistic", logistic, "brier")):
            ours = f"rg-design {source} | rg-cv {FITTERS[family][3:]} --folds 10 --contiguous | rg-metrics -m {score}"
            self.compare(f"{size} 10 folds, {family}", ours, [f"sklearn_cv {source} {family}"], number)
        logs = table("20-logs", shape=Shape(rows // 10, 20))
        las, listed = self.tables.las(logs), self.tables.folder / "listed"
        self.timer.peak(f"rg-las -o {listed} {las}")
        self.compare(f"{size}/10 rg-las", f"rg-las {las}", [f"pandas_las {las} {out}"], row_count)
        self.compare(
            f"{size}/10 rg-las --into",
            f"rg-las --into {las} --curve NEW=y {listed}",
            [f"pandas_las {las} {out} {listed}"],
            row_count,
        )
        self.compare(f"{size} rg-plot roc", f"rg-plot roc --format png {scored}", [], lambda _: 0)
        self.timer.peak(f"rg-predict -o {scored} {self.model(linear, 'linear')} {linear}")
        self.compare(f"{size} rg-plot fit", f"rg-plot fit --format png {scored}", [], lambda _: 0)

    def compare_tables(self, title: str, ours: str, peer: str) -> None:
        """For a peer that writes the same table as we do. Every cell must agree."""
        self.compare(title, ours, [f"{peer} {self.timer.peer_out}"], lambda _: 0)
        if self.only in title and not self.alone:
            self.timer.peak(ours)
            mine, theirs = (pl.read_csv(out, infer_schema_length=None) for out in (self.timer.out, self.timer.peer_out))
            assert_frame_equal(mine.select(theirs.columns), theirs, check_dtypes=False, rel_tol=1e-10, abs_tol=0)

    def describe(self) -> None:
        self.heading("A first look")
        table = self.tables.table("1Mx20", MAIN, "linear")
        self.compare_tables("1Mx20 rg-describe", f"rg-describe {table}", f"polars_describe {table}")

    def join(self) -> None:
        self.heading("Against 10,000 keys")
        logs = self.tables.by_depth("log", Shape(1_000_000, 8), top=100)
        # Its offset leaves no ties for the nearest, which polars breaks the other way.
        core = self.tables.by_depth("core", Shape(10_000, 3), top=100.002)
        for ours, theirs in (("nearest", "nearest"), ("before", "backward")):
            self.compare_tables(
                f"1Mx9 rg-join, {ours}",
                f"rg-join --on depth --match {ours} {core} {logs}",
                f"polars_join {logs} {core} {theirs}",
            )

    def relative(self, title: str, seconds: float, reference: float, to: str, rest: str = "") -> None:
        print(f"{title:26}{seconds:7.3f} s{seconds / reference:7.2f}x {to}{rest}", flush=True)

    def dialects(self) -> None:
        print("\nDialects of 1Mx20, through rg-design | rg-linfit")
        clean = self.tables.table("1Mx20", MAIN, "linear")
        pipeline = "rg-design -x " + ",".join(f"x{j + 1}" for j in range(MAIN.numbers)) + " {} | rg-linfit"
        expected = self.timer.ours(pipeline.format(clean), first_term("estimate"))
        for name in (
            "semicolons",
            "tabs",
            "CRLF",
            "aligned",
            "quoted text",
            "decimal commas",
            "padded",
            "title and units",
            "gzip",
        ):
            table = self.tables.dialect(clean, name)
            result = self.timer.ours(pipeline.format(table), first_term("estimate"))
            if not math.isclose(result.answer, expected.answer, rel_tol=1e-14):
                raise SystemExit(f"{name} gives {result.answer}, not {expected.answer}")
            if name == "gzip":
                self.relative(name, result.seconds, self.timer.best(f"gzip -t {table}"), "gzip's own unpacking")
            else:
                self.relative(
                    name,
                    result.seconds,
                    expected.seconds * table.stat().st_size / clean.stat().st_size,
                    "the clean file, per byte",
                )

    def firth(self) -> None:
        print("\nSeparation")
        plain = self.timer.best(f"rg-design {self.tables.table('text', TEXT, 'logistic')} | rg-logfit")
        pure = self.tables.table(
            "pure", Shape(TEXT.rows, TEXT.numbers, levels=TEXT.levels, pure_level=True), "logistic"
        )
        seconds = self.timer.best(f"rg-design {pure} | rg-logfit")
        if "# method: firth" not in self.timer.out.read_text():
            raise SystemExit("the pure level was not found")
        self.relative("text, one pure level", seconds, plain, "the plain fit")

    def scale(self) -> None:
        print("\nTen times the rows (the same file ten times over)")
        for name, shape in list(SHAPES.items())[:-1]:
            for family, fitter in FITTERS.items():
                table = self.tables.table(name, shape, family)
                once = self.timer.best(f"rg-design {table} | {fitter}")
                # Ten copies of a column's minimum would look like a null.
                pipeline = f"rg-design --trust {f'{table} ' * 10}| {fitter}"
                result = self.timer.ours(pipeline, first_term("estimate"))
                self.relative(
                    f"{name} {family}", result.seconds, once, "the time of one", f", {result.megabytes:.0f} MiB"
                )
                if shape == MAIN and family == "logistic":
                    spilt = self.timer.ours(f"{pipeline} --memory 128M", first_term("estimate"))
                    self.relative(
                        "  with --memory 128M",
                        spilt.seconds,
                        result.seconds,
                        "the time in memory",
                        f", {spilt.megabytes:.0f} MiB",
                    )

    def threads(self) -> None:
        print("\nOne tool on a file, with two threads; the serial share is by Amdahl's law")
        design = self.tables.folder / "design"
        for name in ("1Mx20", "text"):
            linear, logistic = (self.tables.table(name, SHAPES[name], family) for family in FITTERS)
            for table, command in [
                (linear, f"rg-design -o /dev/null {linear}"),
                (linear, f"rg-linfit {design}"),
                (logistic, f"rg-logfit {design}"),
                (linear, f"rg-predict -o /dev/null {self.model(linear, 'linear')} {linear}"),
            ]:
                self.timer.peak(f"rg-design -o {design} {table}")
                one, two = (self.timer.best(f"{command} --threads {count}") for count in (1, 2))
                self.relative(
                    f"{name} {command.split()[0]}", two, one, "one thread", f", serial {2 * two / one - 1:.0%}"
                )

    def shards(self) -> None:
        print("\nEight shards, with GNU parallel")
        for name, shape in SHAPES.items():
            shards = self.tables.shards(self.tables.table(name, shape, "logistic"), 8)
            files = " ".join(map(str, sorted(shards.iterdir())))
            whole = self.timer.ours(f"rg-design {files} | rg-logfit", first_term("estimate"))
            run = subprocess.run(
                f"{ROOT}/samples/parallel/fit.sh logistic -q {files}".split(),
                capture_output=True,
                text=True,
                check=True,
            )
            self.timer.out.write_text(run.stdout)
            error = abs(first_term("estimate")(self.timer.out) / whole.answer - 1)
            self.timer.peak(
                f"rg-design {shards}/0.csv | rg-logfit --partial --at {self.model(shards / '0.csv', 'logistic')}"
            )
            print(
                f"{name:26}{run.stderr.split(', ')[-1].strip()}, "
                f"{self.timer.out.stat().st_size} bytes a shard and round, off by {error:.0e}",
                flush=True,
            )

    def spark(self) -> None:
        print("\nEight shards of 1Mx20 on Spark, with two executors; one run each")
        submit = f"{ROOT}/tests/cluster/spark-submit.sh"
        for family in FITTERS:
            shards = f"{self.tables.shards(self.tables.table('1Mx20', MAIN, family), 8)}/*.csv"
            seconds, answers = [], []
            for script in (f"{ROOT}/samples/spark/fit.py {family} -q", f"{ROOT}/tests/bench/mllib.py {family}"):
                seconds.append(start(f"{submit} {script} {shards} {self.timer.peer_out}", [], self.timer.out))
                answers.append(first_term("estimate")(self.timer.peer_out))
            if not math.isclose(answers[0], answers[1], rel_tol=1e-4):
                raise SystemExit(f"{family}: we answer {answers[0]}, but MLlib answers {answers[1]}")
            self.relative(f"our recipe, {family}", seconds[0], seconds[1], f"MLlib's {seconds[1]:.1f} s")


def main() -> None:
    sections = ["shapes", "features", "describe", "join", "dialects", "firth", "scale", "threads", "shards", "spark"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the tables are kept: about 6 GB")
    parser.add_argument("sections", nargs="*", default=sections, help=" ".join(sections))
    parser.add_argument("--only", default="", help="compare only the rows whose title has this")
    parser.add_argument("--alone", action="store_true", help="run no peers")
    parser.add_argument("--runs", type=int, default=5, help="take the best of so many")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_intermixed_args()
    tables = Tables(arguments.folder, arguments.seed)
    bench = Bench(tables, Timer(tables.folder, arguments.runs), arguments.only, arguments.alone)
    processor = next(
        (line.split(":")[1].strip() for line in open("/proc/cpuinfo") if line.startswith("model name")), "?"
    )
    print(
        f"{processor}, {len(os.sched_getaffinity(0))} cores; Python {sys.version.split()[0]}; best of {arguments.runs}"
    )
    for section in arguments.sections:
        getattr(bench, section)()


if __name__ == "__main__":
    main()
