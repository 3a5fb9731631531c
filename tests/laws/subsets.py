"""Whatever picks out rows gives the results of a table that has only those rows."""

from dataclasses import replace

from case import Case
from figures import (Figures, fit_model, only, optional_figures, prediction_figures, require_same,
                     require_same_outcome, table_figures)
from session import Inapplicable, Refused, Session, Violation, parse_table

CONDITION = "u<2"


def check_where(session: Session, case: Case) -> None:
    """--where in rg-design, rg-predict, rg-margins and rg-metrics is the same as leaving the rows out."""
    if case.has_window:
        raise Inapplicable
    filtered = replace(case, design_options=case.design_options | {"--where": CONDITION})
    chosen = replace(case.without_option("--where"), rows=[row for row in case.rows if float(row["u"]) < 2])

    def figures(form: Case, name: str, where: str) -> Figures:
        fit_model(session, form, name)
        found = table_figures(parse_table(session.read(f"{name}.model")), ["term", "class"])
        arguments = f"--unseen missing {name}.model {name}.csv"
        found |= prediction_figures(session.table(f"rg-predict {where} {arguments}"))
        found |= optional_figures(session, f"rg-margins {where} {arguments}", ["term", "class"], "margin ")
        return found | optional_figures(session, f"rg-predict {arguments} | rg-metrics {where}", ["metric"], "score ")

    require_same_outcome(lambda: figures(filtered, "first", f"--where '{CONDITION}'"),
                         lambda: figures(chosen, "chosen", ""))


def check_by(session: Session, case: Case) -> None:
    """A fitter's --by gives the fit to each group's rows of the design."""
    if case.group is None or case.chooses_penalty or case.has_clusters or case.fits_with("cluster"):
        raise Inapplicable
    if case.fits_with("--l1"):  # which may have several solutions in a small group
        raise Inapplicable
    session.write("first.csv", case.rows, case.used_columns())
    session.run(f"{case.design('first.csv')} >design")
    table = session.table(f"{case.fit('--by g')} design")
    for group in sorted({row["g"] for row in table})[:3]:
        together = table_figures([row for row in table if row["g"] == group], ["g", "term", "class"])
        try:
            model = session.table(f"""awk -F, 'NR == 1 || $1 == "{group}"' design | {case.fit()}""")
        except Refused as refusal:
            # Where a group lacks the reference level, --by takes another.
            # A table of several classes absorbs nothing, though one of its groups alone may.
            is_expected = "reference" in str(refusal) or "cannot absorb" in str(refusal)
            if not is_expected and any(only(together, "estimate").values()):
                raise Violation("refused only alone", str(refusal)) from None
            continue
        if ("class" in model[0]) != ("class" in table[0]):
            continue
        alone = table_figures([{"g": group} | row for row in model], ["g", "term", "class"])
        if any(kind == "std_error" and value and float(value) < 1e-6 for (kind, _), value in alone.items()):
            continue
        require_same(alone, {key: together.get(key, "") for key in alone})
