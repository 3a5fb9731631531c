"""The scripts that users would write instead: peers.py JOB FILE [ARGUMENT]...

Each imports only what it needs, and prints its answer and the seconds that it took once its
imports were done.
"""

import itertools
import json
import sys
import time
from collections.abc import Callable
from typing import Any

Work = Callable[..., float]
JOBS: dict[str, Callable[[], Work]] = {}


def job(prepare: Callable[[], Work]) -> Callable[[], Work]:
    JOBS[prepare.__name__] = prepare
    return prepare


def read(path: str, variant: str = "") -> Any:
    import polars as pl

    if variant == "five":
        return pl.read_csv(path, columns=["x1", "x50", "x100", "x150", "y"])
    if variant == "timed":
        frame = pl.read_csv(path, schema_overrides={"time": pl.Datetime})
        days = pl.col("time").dt.epoch("s") / 86400
        return frame.with_columns(days=days - 19_000).drop("time")
    frame = pl.read_csv(sys.stdin.buffer if path == "-" else path)
    if variant == "computed":
        x = [pl.col(f"x{j}") for j in range(1, 6)]
        return frame.select(x[0], x[1].abs().add(1).log10(), x[2] ** 2, x[3] * x[4], pl.col("y"))
    if variant == "smoothed":
        return frame.with_columns(pl.exclude("y").rolling_mean(21, min_samples=1, center=True).name.prefix("mean "))
    if variant == "pairs":
        pairs = itertools.combinations(frame.drop("y").columns, 2)
        return frame.with_columns((pl.col(a) * pl.col(b)).alias(f"{a}*{b}") for a, b in pairs)
    if variant == "where":
        return frame.filter(pl.col("x2") > pl.col("x3"))
    return frame.drop_nulls() if variant == "missing" else frame


def arrays(frame: Any, reference: str | None = "first") -> tuple[Any, Any]:
    """Text columns, if any, become sparse 0/1 columns."""
    text = [name for name in frame.columns if name.startswith("t")]
    x = frame.drop("y", *text).to_numpy()
    if text:
        import polars as pl
        from scipy import sparse
        from sklearn.preprocessing import OneHotEncoder

        codes = frame.select(pl.col(text).cast(pl.Categorical).to_physical()).to_numpy()
        x = sparse.hstack([sparse.csr_matrix(x), OneHotEncoder(drop=reference).fit_transform(codes)], format="csr")
    return x, frame["y"].to_numpy()


@job
def numpy_linear() -> Work:
    import numpy as np
    import polars  # noqa: F401

    def work(path: str, variant: str = "") -> float:
        x, y = arrays(read(path, variant))
        sums = np.asarray(x.sum(axis=0)).ravel()
        gram = x.T @ x
        gram = gram if isinstance(gram, np.ndarray) else gram.toarray()
        return float(np.linalg.solve(gram - np.outer(sums, sums) / len(y), x.T @ y - sums * y.mean())[0])

    return work


def sklearn_fit(model: Any) -> Work:
    import polars  # noqa: F401

    return lambda path, variant="": float(model.fit(*arrays(read(path, variant))).coef_.ravel()[0])


def newton_cholesky() -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=float("inf"), solver="newton-cholesky", tol=1e-8)


@job
def sklearn_logistic() -> Work:
    return sklearn_fit(newton_cholesky())


@job
def sklearn_classes() -> Work:
    import polars  # noqa: F401

    model = newton_cholesky()

    def work(path: str) -> float:
        coefficients = model.fit(*arrays(read(path))).coef_
        return float(coefficients[1, 0] - coefficients[0, 0])

    return work


@job
def sklearn_lasso() -> Work:
    import polars  # noqa: F401
    from sklearn.linear_model import Lasso

    def work(path: str) -> float:
        x, y = arrays(read(path))
        scale = x.std(axis=0)
        return float(Lasso(alpha=0.05, precompute=True, tol=1e-10).fit(x / scale, y).coef_[0] / scale[0])

    return work


def standardised(path: str) -> tuple[Any, Any, Any]:
    """For a penalty: the numbers have unit deviation, and every level has a column. Also gives the deviations."""
    import numpy as np

    frame = read(path)
    x, y = arrays(frame, reference=None)
    count = sum(name.startswith("x") for name in frame.columns)
    if isinstance(x, np.ndarray):
        scale = x.std(axis=0)
        return (x - x.mean(axis=0)) / scale, y, scale
    scale = x[:, :count].toarray().std(axis=0)
    return x.multiply(1 / np.pad(scale, (0, x.shape[1] - count), constant_values=1)).tocsr(), y, scale


def coefficient_size(coefficients: Any, scale: Any) -> float:
    return float(abs(coefficients[..., : len(scale)] / scale).sum())


@job
def numpy_dual_ridge() -> Work:
    import numpy as np
    import polars  # noqa: F401

    def work(path: str, l2: str) -> float:
        x, y, scale = standardised(path)
        dual = np.linalg.solve(x @ x.T + len(y) * float(l2) * np.eye(len(y)), y - y.mean())
        return coefficient_size(x.T @ dual, scale)

    return work


@job
def sklearn_ridge_cv() -> Work:
    import numpy as np
    import polars  # noqa: F401
    from sklearn.linear_model import RidgeCV

    def work(path: str) -> float:
        x, y, _ = standardised(path)
        return float(-RidgeCV(alphas=len(y) * np.logspace(-4, 3, 36)).fit(x, y).best_score_)

    return work


def ridge_model(family: str, l2: float, rows: int, columns: int) -> Any:
    """Newton's method is the faster on up to some hundreds of columns."""
    from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge

    options = {"solver": "newton-cholesky" if columns < 500 else "lbfgs", "tol": 1e-8, "max_iter": 10_000}
    if family == "linear":
        return Ridge(alpha=rows * l2, tol=1e-8)
    if family == "poisson":
        return PoissonRegressor(alpha=l2, **options)
    return LogisticRegression(C=1 / (rows * l2) if l2 else float("inf"), **options)


@job
def sklearn_ridge() -> Work:
    import polars  # noqa: F401
    import sklearn.linear_model  # noqa: F401

    def work(path: str, family: str, l2: str) -> float:
        x, y, scale = standardised(path)
        return coefficient_size(ridge_model(family, float(l2), *x.shape).fit(x, y).coef_, scale)

    return work


@job
def sklearn_ridge_folds() -> Work:
    import polars  # noqa: F401
    import sklearn.linear_model  # noqa: F401
    from sklearn import metrics
    from sklearn.model_selection import KFold, cross_val_predict

    def work(path: str, family: str, l2: str) -> float:
        x, y, _ = standardised(path)
        model = ridge_model(family, float(l2), len(y) * 4 // 5, x.shape[1])
        if family in ("linear", "poisson"):
            return float(metrics.mean_squared_error(y, cross_val_predict(model, x, y, cv=KFold(5))))
        return float(metrics.log_loss(y, cross_val_predict(model, x, y, cv=KFold(5), method="predict_proba")))

    return work


@job
def sklearn_poisson() -> Work:
    return sklearn_fit(ridge_model("poisson", 0, 0, 0))


@job
def sklearn_spline_folds() -> Work:
    """Each fold finds its own limits and knots. B-splines on three knots have our four columns."""
    import numpy as np
    import polars  # noqa: F401
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, SplineTransformer

    def work(path: str) -> float:
        x, y = arrays(read(path))
        squares = 0.0
        for train, test in KFold(10).split(x):
            low, high = np.quantile(x[train], [0.01, 0.99], axis=0)
            model = make_pipeline(
                FunctionTransformer(np.clip, kw_args={"a_min": low, "a_max": high}),
                SplineTransformer(n_knots=3, knots="quantile", include_bias=False),
                LinearRegression(),
            )
            squares += ((model.fit(x[train], y[train]).predict(x[test]) - y[test]) ** 2).sum()
        return squares / len(y)

    return work


def glum_fit(family: str) -> Work:
    import polars as pl
    from glum import GeneralizedLinearRegressor

    def work(path: str) -> float:
        frame = read(path).with_columns(pl.col(pl.String).cast(pl.Categorical))
        model = GeneralizedLinearRegressor(family=family, alpha=0, drop_first=True, gradient_tol=1e-8)
        return float(model.fit(frame.drop("y").to_pandas(), frame["y"].to_numpy()).coef_[0])

    return work


@job
def glum_linear() -> Work:
    return glum_fit("normal")


@job
def glum_logistic() -> Work:
    return glum_fit("binomial")


@job
def numpy_descent() -> Work:
    import numpy as np
    import polars  # noqa: F401

    def work(path: str) -> float:
        x, y = arrays(read(path))
        slopes, bias = np.zeros(x.shape[1]), 0.0
        for _ in range(100):
            residual = 1 / (1 + np.exp(-(x @ slopes + bias))) - y
            slopes -= 1e-7 * (x.T @ residual) / len(y)
            bias -= 1e-7 * residual.mean()
        return float(slopes[0])

    return work


@job
def statsmodels_hc3() -> Work:
    import polars  # noqa: F401
    import statsmodels.api as sm

    def work(path: str) -> float:
        x, y = arrays(read(path))
        return float(sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3").bse[1])

    return work


def estimates(model: str) -> dict[str, float]:
    rows = [line.split(",") for line in open(model) if not line.startswith(("#", "term,"))]
    return {row[0]: float(row[1]) for row in rows}


@job
def polars_predict() -> Work:
    import polars as pl

    def work(path: str, model: str, out: str, family: str = "linear") -> float:
        slopes = estimates(model)
        total = pl.lit(slopes.pop("bias"))
        levels: dict[str, dict[str, float]] = {}
        for term, slope in slopes.items():
            column, _, label = term.partition("=")
            if label:
                levels.setdefault(column, {})[label.strip("'")] = slope
        parts = [pl.col(term) * slope for term, slope in slopes.items() if "=" not in term]
        parts += [pl.col(column).replace_strict(effects) for column, effects in levels.items()]
        link = pl.sum_horizontal(total, *parts)
        pred = {"linear": link, "logistic": 1 / (1 + (-link).exp()), "poisson": link.exp()}[family]
        pl.scan_csv(path).with_columns(pred=pred).sink_csv(out)
        return first_row_end(out)

    return work


def first_row_end(path: str) -> float:
    with open(path) as file:
        file.readline()
        return float(file.readline().rsplit(",", 1)[1])


@job
def numpy_interval() -> Work:
    import numpy as np
    import polars as pl
    from scipy.special import stdtrit

    def work(path: str, out: str) -> float:
        frame = read(path)
        x, y = arrays(frame)
        x = np.column_stack([x, np.ones(len(y))])
        inverse = np.linalg.inv(x.T @ x)
        pred = x @ (inverse @ (x.T @ y))
        degrees = len(y) - x.shape[1]
        half = stdtrit(degrees, 0.975) * np.sqrt(
            ((y - pred) ** 2).sum() / degrees * (1 + ((x @ inverse) * x).sum(axis=1))
        )
        frame.with_columns(pred=pl.Series(pred), low=pl.Series(pred - half), high=pl.Series(pred + half)).write_csv(out)
        return first_row_end(out)

    return work


@job
def polars_split() -> Work:
    import polars  # noqa: F401

    def work(path: str, out: str) -> float:
        part = read(path).sample(fraction=0.8, seed=0)
        part.write_csv(out)
        return float(part.height)

    return work


@job
def polars_describe() -> Work:
    import polars as pl

    def work(path: str, out: str) -> float:
        frame = read(path)
        figures = frame.select(
            pl.struct(
                column=pl.lit(name),
                n=pl.col(name).count(),
                missing=pl.col(name).null_count(),
                distinct=pl.col(name).drop_nulls().n_unique(),
                min=pl.col(name).min(),
                median=pl.col(name).median(),
                max=pl.col(name).max(),
                mean=pl.col(name).mean(),
                sd=pl.col(name).std(),
            ).alias(name)
            for name in frame.columns
        )
        pl.DataFrame(figures.row(0)).write_csv(out)
        return 0

    return work


@job
def polars_join() -> Work:
    import polars as pl

    def work(path: str, other: str, strategy: Any, out: str) -> float:
        pl.scan_csv(path).join_asof(pl.scan_csv(other), on="depth", strategy=strategy).sink_csv(out)
        return 0

    return work


@job
def sklearn_metrics() -> Work:
    import polars as pl
    from sklearn import metrics

    def work(path: str) -> float:
        y, p = pl.read_csv(path, columns=["y", "prob(y=1)"]).to_numpy().T
        metrics.confusion_matrix(y, p >= 0.5)
        metrics.log_loss(y, p)
        metrics.average_precision_score(y, p)
        return float(metrics.roc_auc_score(y, p))

    return work


@job
def sklearn_cv() -> Work:
    import polars  # noqa: F401
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, cross_val_predict

    def work(path: str, family: str) -> float:
        x, y = arrays(read(path))
        if family == "linear":
            pred = cross_val_predict(LinearRegression(tol=1e-12), x, y, cv=KFold(10))
        else:
            pred = cross_val_predict(newton_cholesky(), x, y, cv=KFold(10), method="predict_proba")[:, 1]
        return float(((pred - y) ** 2).mean())

    return work


@job
def pandas_las() -> Work:
    """Less than a LAS library does: it trusts the header, and reads only the numbers."""
    import pandas as pd

    def work(path: str, out: str, table: str = "") -> float:
        with open(path) as file:
            header = list(iter(file.readline, "~A\n"))
            names = [line.split(".")[0] for line in header[header.index("~Curve\n") + 1 :]]
            frame = pd.read_csv(file, sep=r"\s+", names=names, na_values=[-999.25])
        if table:
            frame["NEW"] = pd.read_csv(table, usecols=["y[m]"])["y[m]"]
        frame.to_csv(out, index=False, sep=" " if table else ",")
        return float(len(frame))

    return work


def main() -> None:
    work = JOBS[sys.argv[1]]()
    start = time.perf_counter()
    answer = work(*sys.argv[2:])
    print(json.dumps({"answer": answer, "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
