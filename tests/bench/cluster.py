"""Fits on shards, with GNU parallel and with Spark."""

import math
import subprocess
from pathlib import Path

from comparison import FITTERS, Bench, first_term
from shapes import MAIN, SHAPES
from timing import start

ROOT = Path(__file__).resolve().parents[2]


def shards(bench: Bench) -> None:
    print("\nEight shards, with GNU parallel")
    for name, shape in SHAPES.items():
        shards = bench.tables.shards(bench.tables.table(name, shape, "logistic"), 8)
        files = " ".join(map(str, sorted(shards.iterdir())))
        whole = bench.timer.ours(f"rg-design {files} | rg-logfit", first_term("estimate"))
        run = subprocess.run(
            f"{ROOT}/samples/parallel/fit.sh logistic -q {files}".split(),
            capture_output=True,
            text=True,
            check=True,
        )
        bench.timer.out.write_text(run.stdout)
        error = abs(first_term("estimate")(bench.timer.out) / whole.answer - 1)
        bench.timer.peak(
            f"rg-design {shards}/0.csv | rg-logfit --partial --at {bench.model(shards / '0.csv', 'logistic')}"
        )
        print(
            f"{name:26}{run.stderr.split(', ')[-1].strip()}, "
            f"{bench.timer.out.stat().st_size} bytes a shard and round, off by {error:.0e}",
            flush=True,
        )


def spark(bench: Bench) -> None:
    print("\nEight shards of 1Mx20 on Spark, with two executors; one run each")
    submit = f"{ROOT}/tests/cluster/spark-submit.sh"
    for family in FITTERS:
        shards = f"{bench.tables.shards(bench.tables.table('1Mx20', MAIN, family), 8)}/*.csv"
        seconds, answers = [], []
        for script in (f"{ROOT}/samples/spark/fit.py {family} -q", f"{ROOT}/tests/bench/mllib.py {family}"):
            seconds.append(start(f"{submit} {script} {shards} {bench.timer.peer_out}", [], bench.timer.out))
            answers.append(first_term("estimate")(bench.timer.peer_out))
        if not math.isclose(answers[0], answers[1], rel_tol=1e-4):
            raise SystemExit(f"{family}: we answer {answers[0]}, but MLlib answers {answers[1]}")
        bench.relative(f"our recipe, {family}", seconds[0], seconds[1], f"MLlib's {seconds[1]:.1f} s")
