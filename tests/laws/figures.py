"""What a fit gives, as named figures, and whether two sets of them agree."""

import math
import re
from collections.abc import Callable, Iterable

from case import Case, Row
from session import Inapplicable, Refused, Session, Violation, parse_table

# Each figure is found by its kind, such as "std_error", and by its place, such as a term or a row's id.
Figures = dict[tuple[str, str], str]

TOLERANCE = 2e-6

FIT_KEYS = ["method", "rows", "df_residual", "r2", "sigma", "f_statistic", "deviance", "null_deviance",
            "log_likelihood", "aic", "l1", "l2", "clusters", "held_out_rmse", "intervals"]


def table_figures(rows: Iterable[Row], keys: list[str], prefix: str = "") -> Figures:
    figures = {}
    for row in rows:
        place = " ".join(row[key] for key in keys if key in row)
        figures.update({(prefix + name, place): value for name, value in row.items() if name not in keys})
    return figures


def model_keys(model: str) -> dict[str, str]:
    return dict(re.findall(r"^# (\w+): (.*)$", model, re.MULTILINE))


def fit_model(session: Session, case: Case, name: str) -> None:
    """Leaves the table in NAME.csv, and its model in NAME.model."""
    session.write(f"{name}.csv", case.rows, case.used_columns())
    session.run(f"{case.design(f'{name}.csv')} | {case.fit()} >{name}.model")
    keys = model_keys(session.read(f"{name}.model"))
    session.remark(f"method: {keys['method']}")
    # The errors and tests of a fit that leaves no residuals are only rounding.
    if float(keys.get("sigma", 1)) < 1e-6 or keys.get("df_residual") == "0":
        raise Inapplicable


def predicted_columns(rows: list[Row]) -> list[Row]:
    return [{name: value for name, value in row.items() if re.match(r"id$|(pred|prob|low|high)\(", name)}
            for row in rows]


def prediction_figures(rows: list[Row]) -> Figures:
    """A predicted class is left out where it may be a tie: its probabilities say as much."""
    figures = table_figures(predicted_columns(rows), ["id"])
    if any(kind.startswith("prob(") for kind, _ in figures):
        return without(figures, r"pred\(")
    return figures


def optional_figures(session: Session, command: str, keys: list[str], prefix: str) -> Figures:
    try:
        return table_figures(session.table(command), keys, prefix)
    except Refused:
        return {(prefix + "refusal", ""): "refused"}


def interval_figures(session: Session, name: str, table: str) -> Figures:
    try:
        rows = session.table(f"rg-predict --unseen missing --interval {name}.model {table}")
    except Refused:
        return {("interval refusal", ""): "refused"}
    return only(table_figures(rows, ["id"], "interval "), r"interval (low|high)\(")


def model_figures(session: Session, name: str, table: str) -> Figures:
    """The figures of NAME.model, with its tests, and its predictions and scores on a table."""
    model = session.read(f"{name}.model")
    figures = {(key, "the fit"): value for key, value in model_keys(model).items() if key in FIT_KEYS}
    # Among the levels of many classes, or those of a product, several solutions of a lasso are equally good.
    if "l1" not in model_keys(model) or not re.search(r",class$|^# term: .*cat\(.*cat\(", model, re.MULTILINE):
        figures |= table_figures(parse_table(model), ["term", "class"], "coefficient ")
    figures |= optional_figures(session, f"rg-summary --anova {name}.model", ["term"], "test ")
    figures |= optional_figures(session, f"rg-summary --vif {name}.model", ["term"], "inflation ")
    figures |= optional_figures(session, f"rg-margins {name}.model {table}", ["term", "class"], "margin ")
    figures |= interval_figures(session, name, table)
    session.run(f"rg-predict --unseen missing {name}.model {table} >{name}.predicted")
    figures |= prediction_figures(parse_table(session.read(f"{name}.predicted")))
    scores = optional_figures(session, f"rg-metrics {name}.predicted", ["metric"], "score ")
    # Scores of ranks and of predicted classes jump where rounding breaks a tie.
    return figures | {key: value for key, value in scores.items() if key[1] in ("n", "mse", "mae", "log_loss", "brier")}


def fit_figures(session: Session, case: Case, name: str) -> Figures:
    fit_model(session, case, name)
    return model_figures(session, name, f"{name}.csv")


def without(figures: Figures, kinds: str) -> Figures:
    return {key: value for key, value in figures.items() if not re.match(kinds, key[0])}


def only(figures: Figures, kinds: str) -> Figures:
    return {key: value for key, value in figures.items() if re.match(kinds, key[0])}


def agree(left: str, right: str) -> bool:
    try:
        return left == right or math.isclose(float(left), float(right), rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    except ValueError:
        return False


def require_same(left: Figures, right: Figures) -> None:
    if not left:
        raise Violation("nothing to compare", "no figures")
    for key in left | right:
        values = left.get(key, "nothing"), right.get(key, "nothing")
        if not agree(*values):
            raise Violation(key[0], f"at {key[1]}, {values[0] or 'empty'} against {values[1] or 'empty'}")


def require_same_outcome(first: Callable[[], Figures], second: Callable[[], Figures]) -> None:
    """Both are refused, which is passed on, or else both give the same figures."""
    try:
        left = first()
    except Refused as refusal:
        second()
        raise Violation("only the first is refused", str(refusal)) from None
    try:
        right = second()
    except Refused as refusal:
        raise Violation("only the second is refused", str(refusal)) from None
    require_same(left, right)
