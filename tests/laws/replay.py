"""The laws of replay and of sense, which hold within one model."""

import math
from pathlib import Path
from shlex import quote

from case import Case, Row
from figures import TOLERANCE, fit_model, model_keys, require_same
from session import Inapplicable, Refused, Session, Violation

RUN_EXPORT = Path(__file__).resolve().parent.parent / "run_export.py"


def check_replay(session: Session, case: Case) -> None:
    """A model accepts its own training table, and its effects add up to its prediction."""
    fit_model(session, case, "first")
    # Rows that --where left out may hold levels that the model has not seen.
    options = "--unseen missing " if "--where" in case.design_options else ""
    try:
        rows = session.table(f"rg-predict {options}--explain first.model first.csv")
    except Refused as refusal:
        raise Violation("its own table is refused", str(refusal)) from None
    predicted = [row for row in rows if row["pred(y)"]]
    keys = model_keys(session.read("first.model"))
    fitted = float(keys["rows"])
    if sum(int(row.get("as_count(n)", 1)) for row in predicted) < fitted:
        raise Violation("fitted rows lack a prediction", f"{fitted:g} were fitted")
    column = main_column(case, keys)
    require_same({(column, row["id"]): row[column] for row in predicted},
                 {(column, row["id"]): str(from_effects(keys, row)) for row in predicted})


def main_column(case: Case, keys: dict[str, str]) -> str:
    """The prediction, or the probability of the last class."""
    if "--trials" in case.design_options:
        return "prob(y)"
    return f"prob(y={keys.get('positive', keys.get('class'))})" if case.fitter == "logfit" else "pred(y)"


def has_many_classes(keys: dict[str, str]) -> bool:
    return keys["family"] == "logistic" and "positive" not in keys and "class" in keys


def sum_of_effects(row: Row, ending: str) -> float:
    effects = [value for name, value in row.items() if name.startswith("effect(") and name.endswith(ending)]
    if "" in effects:
        raise Violation("an effect is empty", f"at {row['id']}")
    return sum(map(float, effects))


def from_effects(keys: dict[str, str], row: Row) -> float:
    if has_many_classes(keys):
        links = {label: sum_of_effects(row, f",y={label})") for label in ("K0", "K1", "K2")}
        greatest = max(links.values())
        return math.exp(links["K2"] - greatest) / sum(math.exp(link - greatest) for link in links.values())
    link = sum_of_effects(row, ")")
    if keys["family"] == "logistic":
        return (1 + math.tanh(link / 2)) / 2
    return math.exp(link) if keys["family"] == "poisson" else link


def check_exports(session: Session, case: Case) -> None:
    """Each export equals rg-predict."""
    if case.has_window:
        raise Inapplicable
    fit_model(session, case, "first")
    keys = model_keys(session.read("first.model"))
    column = main_column(case, keys)
    rows = session.table("rg-predict --unseen missing first.model first.csv")
    label = " --class K2" if has_many_classes(keys) else ""
    for language in ("sql", "python"):
        try:
            session.run(f"rg-summary --export {language}{label} first.model >export")
            values = session.run(f"python3 {quote(str(RUN_EXPORT))} {language} export first.csv").split()
        except Refused as refusal:
            raise Violation(f"no {language} export", str(refusal)) from None
        require_same({(language, row["id"]): row[column] or "none" for row in rows},
                     {(language, row["id"]): value for row, value in zip(rows, values)})


def check_sense(session: Session, case: Case) -> None:
    """A fit that shrinks levels never has a greater deviance than the null model."""
    if case.family == "linear" or case.fits_with("--l1", "--l2", "--firth", "--no-bias"):
        raise Inapplicable
    fit_model(session, case, "first")
    keys = model_keys(session.read("first.model"))
    if keys["method"] != "shrunk-levels":
        raise Inapplicable
    if float(keys["deviance"]) > float(keys["null_deviance"]) * (1 + TOLERANCE):
        raise Violation("deviance", f"{keys['deviance']} against the null model's {keys['null_deviance']}")
