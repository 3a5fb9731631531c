"""The other features, each beside the script that users would write for it."""

from pathlib import Path

from comparison import FITTERS, Bench, figure, first_term, last_field, least_loss, number, row_count
from shapes import MAIN
from tables import Shape


def features(bench: Bench) -> None:
    for size, rows in (("1M", 1_000_000), ("2000", 2000)):
        bench.heading(f"Features, {size} rows")
        features_on(bench, size, rows)


def features_on(bench: Bench, size: str, rows: int) -> None:
    def table(name: str, target: str = "linear", shape: Shape = Shape(rows, 20)) -> Path:
        return bench.tables.table(f"{size}x{name}", shape, target)

    linear, logistic, out = table("20"), table("20", "logistic"), bench.timer.peer_out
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
        bench.compare(f"{size} {title}", ours, [peer])
    bench.compare(
        f"{size} HC3 errors",
        f"rg-design {linear} | rg-linfit --errors hc3",
        [f"statsmodels_hc3 {linear}"],
        first_term("std_error"),
    )
    bench.compare(
        f"{size} fit, intervals",
        f"rg-design {linear} | rg-linfit | rg-predict --interval - {linear}",
        [f"numpy_interval {linear} {out}"],
        last_field,
    )
    bench.compare(f"{size} rg-split", f"rg-split --part train {linear}", [f"polars_split {linear} {out}"], row_count)
    scored = bench.tables.folder / "scored"
    bench.timer.peak(f"rg-predict -o {scored} {bench.model(logistic, 'logistic')} {logistic}")
    bench.compare(
        f"{size} metrics with AUC", f"rg-metrics -m roc_auc {scored}", [f"sklearn_metrics {scored}"], number
    )
    for family, source, score in (("linear", linear, "mse"), ("logistic", logistic, "brier")):
        ours = f"rg-design {source} | rg-cv {FITTERS[family][3:]} --folds 10 --contiguous | rg-metrics -m {score}"
        bench.compare(f"{size} 10 folds, {family}", ours, [f"sklearn_cv {source} {family}"], number)
    logs = table("20-logs", shape=Shape(rows // 10, 20))
    las, listed = bench.tables.las(logs), bench.tables.folder / "listed"
    bench.timer.peak(f"rg-las -o {listed} {las}")
    bench.compare(f"{size}/10 rg-las", f"rg-las {las}", [f"pandas_las {las} {out}"], row_count)
    bench.compare(
        f"{size}/10 rg-las --into",
        f"rg-las --into {las} --curve NEW=y {listed}",
        [f"pandas_las {las} {out} {listed}"],
        row_count,
    )
    bench.compare(f"{size} rg-plot roc", f"rg-plot roc --format png {scored}", [], lambda _: 0)
    bench.timer.peak(f"rg-predict -o {scored} {bench.model(linear, 'linear')} {linear}")
    bench.compare(f"{size} rg-plot fit", f"rg-plot fit --format png {scored}", [], lambda _: 0)


def describe(bench: Bench) -> None:
    bench.heading("A first look")
    table = bench.tables.table("1Mx20", MAIN, "linear")
    bench.compare_tables("1Mx20 rg-describe", f"rg-describe {table}", f"polars_describe {table}")


def join(bench: Bench) -> None:
    bench.heading("Against 10,000 keys")
    logs = bench.tables.by_depth("log", Shape(1_000_000, 8), top=100)
    core = bench.tables.core()
    for ours, theirs in (("nearest", "nearest"), ("before", "backward")):
        bench.compare_tables(
            f"1Mx9 rg-join, {ours}",
            f"rg-join --on depth --match {ours} {core} {logs}",
            f"polars_join {logs} {core} {theirs}",
        )


def terms(bench: Bench) -> None:
    bench.heading("Terms and penalties")
    for family, fitter in FITTERS.items():
        table = bench.tables.table("200kx50", Shape(200_000, 50), family)
        # Each has its own path, and so a slightly different least loss.
        ours = f"rg-design {table} | {fitter} --l1 cv {bench.path_options}"
        bench.compare(f"--l1 cv, {family}", ours, [f"r_cv_glmnet {table} {family}"], least_loss, tolerance=1e-3)
    linear, logistic = (bench.tables.table("1Mx6", Shape(1_000_000, 6), family) for family in FITTERS)
    ours = f"rg-design -x spline(.,4) {linear} | rg-linfit"
    bench.compare("splines, linear", ours, [f"r_ns {linear}"], figure("sigma"))
    # bam has other knots, and rounds its inputs.
    ours = f"rg-design -x spline(.,4) {logistic} | rg-logfit"
    bench.compare("splines, logistic", ours, [f"r_bam {logistic}"], figure("deviance"), tolerance=1e-3)
    ours = f"rg-design -x .,smooth(.,21) {linear} | rg-linfit"
    bench.compare("smoothed columns", ours, [f"numpy_linear {linear} smoothed"])
    timed = bench.tables.table("2Mx3-timed", Shape(2_000_000, 3, timestamps=True), "linear")
    bench.compare("a timestamp", f"rg-design {timed} | rg-linfit", [f"numpy_linear {timed} timed"])


def questions(bench: Bench) -> None:
    print("\nQuestions about each row of 1Mx20")
    for family in FITTERS:
        table = bench.tables.table("1Mx20", MAIN, family)
        model = bench.model(table, family)
        plain = bench.timer.median(f"rg-predict {model} {table}")
        for option in ("--explain", "--influence"):
            result = bench.timer.ours(f"rg-predict {option} {model} {table}")
            rest = f", {result.megabytes:.0f} MiB"
            bench.relative(f"{option}, {family}", result.seconds, plain, "a plain prediction", rest)
