"""More columns than rows, large squares, rare levels and gzip."""

from comparison import PROGRAMS, Answer, Bench, coefficient_size, first_term, least_loss
from shapes import MAIN
from tables import Shape

SHAPES = {
    "300x4000": Shape(300, 4000),
    "6000x1500": Shape(6000, 1500),
    "200x100k": Shape(200, 100_000),
    "1Mx2-rare": Shape(1_000_000, 2, levels=(400, 400), rare_levels=True),
    "20kx5-100": Shape(20_000, 5, classes=100),
}

# The table, the family, our options, the peer and its arguments, the answer, and how near the two must be.
# A path's least loss depends on its penalties, and RidgeCV leaves out one row at a time.
JOBS: list[tuple[str, str, str, str, Answer, float]] = [
    ("300x4000", "linear", "--l2 0.1", "numpy_dual_ridge {} 0.1", coefficient_size, 1e-6),
    ("300x4000", "linear", "--l2 cv", "sklearn_ridge_cv {}", least_loss, 0.15),
    ("300x4000", "linear", "--l1 cv", "r_cv_glmnet {} linear", least_loss, 0.02),
    ("300x4000", "logistic", "--l1 cv", "r_cv_glmnet {} logistic", least_loss, 0.02),
    ("300x4000", "logistic", "--l2 0.1", "sklearn_ridge {} logistic 0.1", coefficient_size, 1e-4),
    ("6000x1500", "linear", "", "numpy_linear {}", first_term("estimate"), 1e-5),
    ("6000x1500", "logistic", "--l2 0.1", "sklearn_ridge {} logistic 0.1", coefficient_size, 1e-4),
    ("1Mx2-rare", "logistic", "", "r_fixest_logistic {}", first_term("estimate"), 1e-5),
    ("200x100k", "linear", "--l2 0.1", "numpy_dual_ridge {} 0.1", coefficient_size, 1e-6),
    ("200x100k", "logistic", "--l1 0.05", "r_glmnet {} logistic 0.05", coefficient_size, 0.02),
    ("20kx5-100", "classes", "--memory 1M", "", coefficient_size, 0),
]


def wide(bench: Bench) -> None:
    bench.heading("Wide tables, squares, rare levels and gzip")
    for name, family, options, peer, answer, tolerance in JOBS:
        title = f"{name} {family} {options}"
        if not bench.wants(title):
            continue
        table = bench.tables.table(name, SHAPES[name], family)
        ours = f"rg-design {table} | {PROGRAMS[family]} {options} {bench.path_options if 'cv' in options else ''}"
        bench.compare(title, ours, [peer.format(table)] if peer else [], answer, tolerance=tolerance)
    if bench.wants("1Mx20 linear, from gzip"):
        table = bench.tables.dialect(bench.tables.table("1Mx20", MAIN, "linear"), "gzip")
        bench.compare("1Mx20 linear, from gzip", f"rg-design {table} | rg-linfit", [f"numpy_linear {table}"])
