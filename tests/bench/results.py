"""Held-out errors, fits by group and marginal effects."""

import csv
from pathlib import Path

from comparison import FITTERS, Bench, number
from tables import Shape

LEARNING = "-x spline(winsor(.),4)"


def heldout(bench: Bench) -> None:
    bench.heading("Held-out errors")
    for order in ("sorted", "shuffled"):
        shape = Shape(1_000_000, 20, groups=12, sorted_groups=order == "sorted")
        table = bench.tables.table(f"1Mx20-{order}-groups", shape, "linear")
        bench.compare_ours(f"a group, {order}", f"rg-design --group g {table} | rg-linfit",
                           f"rg-design --drop g {table} | rg-linfit", "the fit without one")
    table = bench.tables.table("1Mx6-groups", Shape(1_000_000, 6, groups=12, sorted_groups=True), "linear")
    design = f"rg-design {LEARNING} --group g {table}"
    bench.compare_ours("a group, and terms that learn", f"{design} | rg-linfit", f"{design} | rg-cv linfit", "rg-cv")
    table = bench.tables.table("1Mx6", Shape(1_000_000, 6), "linear")
    design = f"rg-design {LEARNING} {table}"
    bench.compare("terms that learn, only fitted", f"{design} | rg-linfit", [], lambda _: 0)
    # The peer's splines are not natural ones.
    bench.compare("10 folds that learn", f"{design} | rg-cv linfit --folds 10 --contiguous | rg-metrics -m mse",
                  [f"sklearn_spline_folds {table}"], number, tolerance=1e-2)


def first_slope_of_g0(out: Path) -> float:
    return float(next(row for row in csv.DictReader(out.open()) if row["g"] == "g0")["estimate"])


def results(bench: Bench) -> None:
    bench.heading("Results to send")
    for family, fitter in FITTERS.items():
        for order in ("sorted", "shuffled"):
            title = f"{fitter} --by, 10,000 groups, {order}"
            if not bench.wants(title):
                continue
            shape = Shape(1_000_000, 5, groups=10_000, sorted_groups=order == "sorted")
            table = bench.tables.table(f"1Mx5-{order}-groups", shape, family)
            bench.compare(title, f"rg-design --group g {table} | {fitter} --by g", [f"r_by_{family} {table}"],
                          first_slope_of_g0)
    for name, rows in (("100kx20", 100_000), ("1Mx20", 1_000_000)):
        title = f"rg-margins, {name} logistic"
        if bench.wants(title):
            table = bench.tables.table(name, Shape(rows, 20), "logistic")
            bench.compare(title, f"rg-margins {bench.model(table, 'logistic')} {table}",
                          [f"r_marginaleffects {table}"], tolerance=1e-4)
