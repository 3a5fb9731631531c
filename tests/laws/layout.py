"""The laws of order, spelling and expansion: the answer does not depend on how the table is laid out."""

import re
from dataclasses import replace
from itertools import groupby, zip_longest
from random import Random

from case import Case, Row
from figures import Figures, fit_figures, only, require_same_outcome, without
from session import Inapplicable, Session

LABEL = r"\b[ABC]\d+\b"


def check_order(session: Session, case: Case) -> None:
    """Shuffling the rows changes no estimate, prediction, test or score."""
    rows = shuffled_groups(case) if case.has_window or case.chooses_penalty or case.fits_with("hac") else shuffled(case)
    require_same_outcome(lambda: fit_figures(session, case, "first"),
                         lambda: fit_figures(session, replace(case, rows=rows), "shuffled"))


def shuffled(case: Case) -> list[Row]:
    # Each row draws its place from its own id, so that rows keep their order while a case is shrunk.
    return sorted(case.rows, key=lambda row: Random(row["id"]).random())


def shuffled_groups(case: Case) -> list[Row]:
    if case.group is None:
        raise Inapplicable
    group = case.group
    rows = sorted(case.rows, key=lambda row: Random(row[group]).random())
    if case.calls("smooth|rescale") or "lag(x,-1)" in case.terms or case.fits_with("hac"):
        return rows
    # The other windows follow groups that take turns.
    groups = [list(members) for _, members in groupby(rows, lambda row: row[group])]
    return [row for turn in zip_longest(*groups) for row in turn if row]


def check_spelling(session: Session, case: Case) -> None:
    """Renaming the levels, which changes the reference, changes no prediction, deviance or test of a term."""
    def figures(spelt: Case, name: str) -> Figures:
        # As in R, a variance inflation beside a product depends on the reference.
        found = without(fit_figures(session, spelt, name), "coefficient|inflation")
        if case.fits_with("--no-bias"):  # the first category then stands in for the bias
            found = without(found, "test")
        # The margin of a level is measured from the reference.
        return {(kind, original_spelling(place)): value for (kind, place), value in found.items()
                if not (kind.startswith("margin") and re.match("[abc]=", place))}

    renamed = replace(case, rows=[{name: respell(cell) for name, cell in row.items()} for row in case.rows],
                      terms=[respell(term) for term in case.terms])
    require_same_outcome(lambda: figures(case, "first"), lambda: figures(renamed, "renamed"))


def respell(text: str) -> str:
    """A letter before each label puts the levels in another order."""
    return re.sub(LABEL, lambda label: f"{Random(label[0]).choice('klmnopqrst')}_{label[0]}", text)


def original_spelling(term: str) -> str:
    """Also takes out the levels that lump() and impute() list: their spelling sorts them, and breaks ties."""
    return re.sub(f",'?{LABEL}'?", "", re.sub(r"\b[k-t]_", "", term))


def check_expansion(session: Session, case: Case) -> None:
    """Counts and trials give the results of the expanded table."""
    has_trials = "--trials" in case.design_options
    if case.has_window or case.fits_with("hac") or (case.chooses_penalty and case.group is None):
        raise Inapplicable
    if has_trials:
        expanded = replace(case.without_option("--trials"), rows=expand_trials(case.rows))
    else:
        case = replace(case, design_options=case.design_options | {"--count": "n"})
        expanded = replace(case.without_option("--count"), rows=expand_counts(case.rows))
    ids = {row["id"] for row in expanded.rows}

    def figures(form: Case, name: str) -> Figures:
        found = fit_figures(session, form, name)
        found = {(kind.replace("(y=1)", "(y)"), place): value for (kind, place), value in found.items()
                 if not kind.startswith(("pred(", "prob(", "interval low", "interval high")) or place in ids}
        return trial_figures(case, found) if has_trials else found

    require_same_outcome(lambda: figures(case, "first"), lambda: figures(expanded, "expanded"))


def expand_counts(rows: list[Row]) -> list[Row]:
    return [row for row in rows for _ in range(int(row["n"]))]


def expand_trials(rows: list[Row]) -> list[Row]:
    return [row | {"y": row["y"] and str(int(trial < int(row["y"])))} for row in rows for trial in range(int(row["m"]))]


def trial_figures(case: Case, figures: Figures) -> Figures:
    """As in R, the deviance and the robust errors of trials are those of the rows as they are given."""
    is_robust = case.fits_with("--errors", "--balanced") or bool({"--weight", "--cluster"} & case.design_options.keys())
    return only(figures, r"method|l1|l2|prob|score|\w+ estimate" + ("" if is_robust else "|coefficient|test|margin"))
