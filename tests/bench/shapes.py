"""Plain fits and predictions, on tables of every shape and dialect."""

import math

from comparison import FITTERS, Bench, first_term, last_field
from tables import Shape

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
FIT_PEERS = {
    "linear": ["numpy_linear", "r_linear", "glum_linear"],
    "logistic": ["sklearn_logistic", "glum_logistic", "r_logistic"],
}
# Plain R would expand the levels into gigabytes of 0/1 columns.
TEXT_PEERS = {
    "linear": ["r_fixest_linear", "glum_linear", "numpy_linear"],
    "logistic": ["r_fixest_logistic", "glum_logistic", "sklearn_logistic"],
}


def shapes(bench: Bench) -> None:
    bench.heading("Shapes")
    for name, shape in SHAPES.items():
        for family, fitter in FITTERS.items():
            if not bench.wants(f"{name} {family}"):
                continue
            table = bench.tables.table(name, shape, family)
            peers = [f"{peer} {table}" for peer in (TEXT_PEERS if shape.levels else FIT_PEERS)[family]]
            floor = bench.timer.median(f"dd if={table} bs=1M | dd of=/dev/null bs=1M")
            bench.compare(f"{name} {family}", f"rg-design {table} | {fitter}", peers, floor=floor)
        if not bench.wants(f"{name} predict"):
            continue
        table = bench.tables.table(name, shape, "linear")
        model = bench.model(table, "linear")
        floor = bench.timer.median(f"dd if={table} bs=1M")
        bench.compare(
            f"{name} predict",
            f"rg-predict {model} {table}",
            [f"polars_predict {table} {model} {bench.timer.peer_out}"],
            last_field,
            floor,
        )


def absorbed(bench: Bench) -> None:
    bench.heading("Large categories")
    for family, fitter in FITTERS.items():
        table = bench.tables.table("2Mx5-levels", Shape(2_000_000, 5, levels=(20_000, 6000)), family)
        bench.compare(f"2Mx5 levels {family}", f"rg-design {table} | {fitter}", [f"r_fixest_{family} {table}"])


def dialects(bench: Bench) -> None:
    print("\nDialects of 1Mx20, through rg-design | rg-linfit")
    clean = bench.tables.table("1Mx20", MAIN, "linear")
    pipeline = "rg-design -x " + ",".join(f"x{j + 1}" for j in range(MAIN.numbers)) + " {} | rg-linfit"
    expected = bench.timer.ours(pipeline.format(clean), first_term("estimate"))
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
        table = bench.tables.dialect(clean, name)
        result = bench.timer.ours(pipeline.format(table), first_term("estimate"))
        if not math.isclose(result.answer, expected.answer, rel_tol=1e-14):
            raise SystemExit(f"{name} gives {result.answer}, not {expected.answer}")
        if name == "gzip":
            bench.relative(name, result.seconds, bench.timer.median(f"gzip -t {table}"), "gzip's own unpacking")
        else:
            bench.relative(
                name,
                result.seconds,
                expected.seconds * table.stat().st_size / clean.stat().st_size,
                "the clean file, per byte",
            )


def separation(bench: Bench) -> None:
    print("\nSeparation")
    plain = bench.timer.median(f"rg-design {bench.tables.table('text', TEXT, 'logistic')} | rg-logfit")
    pure = bench.tables.table(
        "pure", Shape(TEXT.rows, TEXT.numbers, levels=TEXT.levels, pure_level=True), "logistic"
    )
    seconds = bench.timer.median(f"rg-design {pure} | rg-logfit")
    if "# method: shrunk-levels" not in bench.timer.out.read_text():
        raise SystemExit("the pure level was not found")
    bench.relative("text, one pure level", seconds, plain, "the plain fit")


def scale(bench: Bench) -> None:
    print("\nTen times the rows (the same file ten times over)")
    for name, shape in list(SHAPES.items())[:-1]:
        for family, fitter in FITTERS.items():
            if not bench.wants(f"{name} {family}"):
                continue
            table = bench.tables.table(name, shape, family)
            once = bench.timer.median(f"rg-design {table} | {fitter}")
            # Ten copies of a column's minimum would look like a null.
            pipeline = f"rg-design --trust {f'{table} ' * 10}| {fitter}"
            result = bench.timer.ours(pipeline, first_term("estimate"))
            bench.relative(
                f"{name} {family}", result.seconds, once, "the time of one", f", {result.megabytes:.0f} MiB"
            )
            if shape == MAIN and family == "logistic":
                spilt = bench.timer.ours(f"{pipeline} --memory 128M", first_term("estimate"))
                bench.relative(
                    "  with --memory 128M",
                    spilt.seconds,
                    result.seconds,
                    "the time in memory",
                    f", {spilt.megabytes:.0f} MiB",
                )


def threads(bench: Bench) -> None:
    print("\nOne tool on a file, with two threads; the serial share is by Amdahl's law")
    design = bench.tables.folder / "design"
    for name in ("1Mx20", "text"):
        linear, logistic = (bench.tables.table(name, SHAPES[name], family) for family in FITTERS)
        for table, command in [
            (linear, f"rg-design -o /dev/null {linear}"),
            (linear, f"rg-linfit {design}"),
            (logistic, f"rg-logfit {design}"),
            (linear, f"rg-predict -o /dev/null {bench.model(linear, 'linear')} {linear}"),
        ]:
            bench.timer.peak(f"rg-design -o {design} {table}")
            one, two = (bench.timer.median(f"{command} --threads {count}") for count in (1, 2))
            bench.relative(
                f"{name} {command.split()[0]}", two, one, "one thread", f", serial {2 * two / one - 1:.0%}"
            )
