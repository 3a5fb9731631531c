"""The law of refitting: rg-cv gives what a user would get by fitting each fold by hand."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from case import Case, Row
from figures import fit_model, model_keys, prediction_figures, require_same
from session import Inapplicable, Refused, Session, Violation


def check_refit(session: Session, case: Case) -> None:
    # Without a group, the folds that choose a penalty are not those of a fit by hand.
    if case.chooses_penalty and case.group is None:
        raise Inapplicable
    compare_folds(session, case, "" if case.chooses_penalty else "--folds 3", lambda rows: training_rows(case, rows))


def check_forward(session: Session, case: Case) -> None:
    """With --forward, each fold is predicted from the days before it."""
    if case.chooses_penalty or case.has_window:
        raise Inapplicable

    def earlier_rows(held_out: list[Row]) -> list[Row]:
        first_day = min(row["day"] for row in held_out)
        return [row for row in case.rows if row["day"] < first_day]

    compare_folds(session, case, "--forward day --folds 2", earlier_rows)


def compare_folds(session: Session, case: Case, folds: str, training_for: Callable[[list[Row]], list[Row]]) -> None:
    case = case.without_errors()
    columns = list(dict.fromkeys([*case.used_columns(), "day"]))
    interval = "--interval" if case.family == "linear" and not case.fit_options and not case.calls("absorb") else ""
    session.write("first.csv", case.rows, columns)
    command = " ".join(["rg-cv", case.fitter, *case.fit_options, folds, interval])
    held_out = session.table(f"{case.design('--keep', 'id,day', 'first.csv')} | {command}")
    for fold in sorted({row["fold"] for row in held_out} - {""})[:3]:
        rows = [row for row in held_out if row["fold"] == fold]
        session.write("training.csv", training_for(rows), columns)
        try:
            session.run(f"{case.design('--trust', 'training.csv')} | {case.fit()} >fold.model")
            predicted = session.table(f"rg-predict {interval} --trust --unseen missing fold.model first.csv")
        except Refused as refusal:
            # rg-cv makes do where the other folds lack a class or the reference level, and needs no errors.
            if re.search("only one class|the reference level|robust errors", str(refusal)):
                continue
            raise Violation("refused only by hand", str(refusal)) from None
        figures, by_hand = prediction_figures(rows), prediction_figures(predicted)
        # A class that the other folds lack has probability 0, and no column in a model made by hand.
        require_same({key: value for key, value in figures.items() if key in by_hand},
                     {key: value for key, value in by_hand.items() if key in figures})


def training_rows(case: Case, held_out: list[Row]) -> list[Row]:
    if case.group is not None:
        groups = {row[case.group] for row in held_out}
        return [row for row in case.rows if row[case.group] not in groups]
    if "--count" not in case.design_options:
        ids = {row["id"] for row in held_out}
        return [row for row in case.rows if row["id"] not in ids]
    # A row with a count is shared out among the folds.
    taken = {row["id"]: int(row["as_count(n)"]) for row in held_out}
    return [row | {"n": str(int(row["n"]) - taken.get(row["id"], 0))} for row in case.rows]


def check_held_out_error(session: Session, case: Case) -> None:
    """A model's held_out_rmse is the rmse of rg-cv leaving out each group, weighted as sigma is."""
    if case.family != "linear" or case.chooses_penalty or len({row["g"] for row in case.rows}) > 20:
        raise Inapplicable
    case = replace(case, design_options=case.design_options | {"--group": "g"})
    fit_model(session, case, "first")
    stated = model_keys(session.read("first.model")).get("held_out_rmse")
    if stated is None:
        raise Inapplicable
    command = " ".join(["rg-cv linfit", *case.without_errors().fit_options])
    weights = {row["id"]: float(row["w"]) if "--weight" in case.design_options else 1 for row in case.rows}
    squares = rows = 0.0
    for row in session.table(f"{case.design('--keep', 'id', 'first.csv')} | {command}"):
        if row["y"] and row["pred(y)"]:
            count = float(row.get("as_count(n)", 1))
            squares += count * weights[row["id"]] * (float(row["y"]) - float(row["pred(y)"])) ** 2
            rows += count
    require_same({("held_out_rmse", "the fit"): stated}, {("held_out_rmse", "the fit"): str(math.sqrt(squares / rows))})
