"""Each feature through each tool that offers it, at a usual size and at ten times that."""

from comparison import Bench

ROWS = (100_000, 1_000_000)
TERMS = {
    "plain": "x1,x2,x3,x4",
    "dates": "time,cat(month(time)),cat(weekday(time)),hour(time)",
    "units": "share,price",
    "spline": "spline(winsor(x1),4),spline(winsor(x2),4),spline(winsor(x3),4)",
    "impute": "impute(gappy),lump(t500,200)",
    "products": "cat(t8)*cat(t60),x1",
    "pairs": "pairs(x1,x2,x3,x4)",
    "lag": "lag(x1,1),lag(x2,-1),trail(x3,50)",
    "smooth": "smooth(x1,21),smooth(x2,1001)",
    "rescale": "rescale(x1),rescale(x2)",
}


def term_jobs() -> dict[str, str]:
    jobs = {}
    for name, terms in TERMS.items():
        design = f"-x {terms} --group well {{table}}"
        jobs[f"{name}: linfit"] = f"rg-design -y y {design} | rg-linfit -o {{model}}"
        jobs[f"{name}: predict"] = "rg-predict {model} {table}"
        jobs[f"{name}: logfit"] = f"rg-design -y y>50 {design} | rg-logfit"
        jobs[f"{name}: cv"] = f"rg-design -y y {design} | rg-cv linfit --folds 5"
    return jobs


NUMBERS = "-x x1,x2,x3,x4"
# In order: a job may read the model or the predictions that the one before it wrote.
JOBS = {
    **term_jobs(),
    "linfit --l2 cv": f"rg-design -y y {NUMBERS},t60 {{table}} | rg-linfit --l2 cv",
    "logfit --l2 cv": f"rg-design -y y>50 {NUMBERS},t60 {{table}} | rg-logfit --l2 cv",
    "8 classes --l1 cv": f"rg-design -y t8 {NUMBERS} {{table}} | rg-logfit --l1 cv",
    "cv logfit --l1 cv": f"rg-design -y y>50 {NUMBERS} {{table}} | rg-cv logfit --l1 cv",
    "absorbed: cv": f"rg-design -y y {NUMBERS},cat(t8000) {{table}} | rg-cv linfit",
    "absorbed: logfit": f"rg-design -y y>50 {NUMBERS},cat(t8000) {{table}} | rg-logfit",
    "absorbed: cluster": f"rg-design -y y {NUMBERS},cat(t8000) --group well {{table}}"
    " | rg-linfit --errors cluster -o {model}",
    "absorbed: predict": "rg-predict {model} {table}",
    "gaps: linfit": f"rg-design -y gappy {NUMBERS} --group well {{table}} | rg-linfit -o {{model}}",
    "--fill --tie": "rg-predict --fill --tie {model} {table} -o {scored}",
    "plot track": "rg-plot track -x depth --track x1 --format png {scored}",
    "--interval=mean": "rg-predict --interval=mean {model} {table}",
    "--explain": "rg-predict --explain --influence {model} {table} -o {scored}",
    "plot effect": "rg-plot effect -x x1 --format png {scored}",
    "plot qq": "rg-plot qq --format png {scored}",
    "plot influence": "rg-plot influence --format png {scored}",
    "metrics --compare": "rg-metrics --compare {scored} {scored}",
    "describe": "rg-describe {table}",
    "describe --by": "rg-describe --by well {table}",
    "--correlations": "rg-describe --correlations {table}",
    "split --stratify": "rg-split --part train --stratify t8 {table}",
    "join --match linear": "rg-join --on depth --match linear {core} {table}",
}


def growth(bench: Bench) -> None:
    print(f"\n{'Growth, on mixed columns':26}{ROWS[0]:>9,}{ROWS[1]:>11,}{'ratio':>7}{'MiB':>6}")
    folder = bench.tables.folder
    files = [
        {
            "table": bench.tables.mixed(rows),
            "core": bench.tables.core(),
            "model": folder / f"model-{rows}",
            "scored": folder / f"scored-{rows}",
        }
        for rows in ROWS
    ]
    for title, job in JOBS.items():
        if not bench.wants(title):
            continue
        usual, large = (bench.timer.ours(job.format(**names)) for names in files)
        print(
            f"{title:26}{usual.seconds:9.3f}{large.seconds:11.3f}"
            f"{large.seconds / usual.seconds:6.1f}x{large.megabytes:6.0f}",
            flush=True,
        )
