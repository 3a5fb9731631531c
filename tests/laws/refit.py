"""The law of refitting: rg-cv gives what a user would get by fitting each fold by hand."""

from dataclasses import replace

from case import Case, Row
from results import Figures, prediction_figures, require_same
from session import Inapplicable, Refused, Session, Violation


def check_refit(session: Session, case: Case) -> None:
    # Without a group, the folds that choose a penalty are not those of a fit by hand.
    if case.chooses_penalty and case.group is None:
        raise Inapplicable
    session.write("first.csv", case.rows, case.used_columns())
    folds = [] if case.chooses_penalty else ["--folds 3"]
    command = " ".join(["rg-cv", case.fitter, *case.fit_options, *folds])
    held_out = session.table(f"{case.design('--keep', 'id', 'first.csv')} | {command}")
    for fold in sorted({row["fold"] for row in held_out} - {""})[:3]:
        rows = [row for row in held_out if row["fold"] == fold]
        try:
            by_hand = predict_by_hand(session, case, rows, f"fold{fold}")
        except Refused as refusal:
            raise Violation("refused only by hand", str(refusal)) from None
        figures = prediction_figures(rows)
        # A class that the other folds lack has probability 0, and no column in a model made by hand.
        require_same({key: value for key, value in figures.items() if key in by_hand},
                     {key: value for key, value in by_hand.items() if key in figures})


def predict_by_hand(session: Session, case: Case, held_out: list[Row], name: str) -> Figures:
    training = replace(case, rows=training_rows(case, held_out))
    session.write(f"{name}.csv", training.rows, case.used_columns())
    session.run(f"{case.design('--trust', f'{name}.csv')} | {case.fit()} >{name}.model")
    return prediction_figures(session.table(f"rg-predict --trust --unseen missing {name}.model first.csv"))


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
