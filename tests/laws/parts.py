"""The law of parts: threads, --memory, shards and absorbing change nothing."""

from dataclasses import replace
from shlex import quote

from case import Case
from figures import Figures, fit_figures, model_figures, only, require_same, require_same_outcome, without
from session import Inapplicable, Refused, Session, Violation

# A wide kept column spreads even a small design over many blocks.
PADDED_BYTES = 3_000_000


def check_threads(session: Session, case: Case) -> None:
    """Threads and --memory change no byte of a model, and the cuts between blocks change no figure."""
    whole = fit_figures(session, case, "first")
    width = PADDED_BYTES // len(case.rows)
    session.run(f"""awk 'BEGIN {{ for (p = "p"; length(p) < {width}; ) p = p p; p = substr(p, 1, {width}) }}"""
                """ { print $0 "," (NR == 1 ? "pad" : p) }' first.csv >padded.csv""")
    try:
        for name, limits in (("one", ["--threads", "1"]), ("three", ["--threads", "3", "--memory", "1K"])):
            session.run(f"{case.design('--keep', 'pad', *limits, 'padded.csv')} | {case.fit(*limits)} >{name}.model")
    except Refused as refusal:
        raise Violation("refused in blocks", str(refusal)) from None
    if session.read("one.model") != session.read("three.model"):
        raise Violation("other bytes", "one.model and three.model differ")
    require_same(whole, model_figures(session, "three", "first.csv"))


def check_shards(session: Session, case: Case) -> None:
    """Shards of one design, which hold different levels, give the model of the whole."""
    if case.chooses_penalty or case.fits_with("--errors", "--balanced") or case.calls("absorb") or case.has_clusters:
        raise Inapplicable

    def merged() -> Figures:
        session.run(f"{case.design('first.csv')} >design")
        for shard in range(3):
            session.run(f"awk -F, 'NR == 1 || {shard_of(case)} == {shard}' design >shard{shard}")
        session.run(f"{merging_command(case)} >merged.model")
        return model_figures(session, "merged", "first.csv")

    def comparable(figures: Figures) -> Figures:
        is_profiled = case.fits_with("--firth") or figures["method", "the fit"] == "firth"
        held_out = "held_out_rmse|interval" if case.group else "intervals"
        return without(figures, held_out + ("|coefficient (ci|p_|stat)" if is_profiled else ""))

    require_same_outcome(lambda: comparable(fit_figures(session, case, "first")), lambda: comparable(merged()))


def shard_of(case: Case) -> str:
    """An awk expression. A window's group, which is the design's first column, stays in one shard."""
    return "substr($1, 2) % 3" if case.has_window else "NR % 3"


def merging_command(case: Case) -> str:
    if case.family == "linear":
        bias = " --no-bias" if case.fits_with("--no-bias") else ""
        return f"for s in shard[012]; do rg-linfit{bias} --partial --shard $s $s; done | {case.fit('--merge')}"
    each = f'for s in shard[012]; do rg-{case.fitter} --partial --shard $s --at "$RG_MODEL" $s; done'
    return case.fit("--map", quote(each))


def check_absorbing(session: Session, case: Case) -> None:
    """Absorbed categories leave the predictions, and the other terms' estimates and errors, as they are."""
    if case.family == "multinomial" or case.fits_with("--l1", " cv", "--firth", "--no-bias"):
        raise Inapplicable
    names = ["a", "c"] if {"c", "absorb(c)"} & set(case.terms) else ["a"]
    if len(names) > 1 and case.fits_with("hc3"):  # whose leverages are unknown beside two absorbed categories
        raise Inapplicable
    # An absorbed category comes before every other term in the search for aliases, so it is named first.
    rest = [term for term in case.terms if not any(uses_as_category(term, name) for name in names)]
    dense = fit_figures(session, replace(case, terms=names + rest), "first")
    try:
        absorbed = fit_figures(session, replace(case, terms=[f"absorb({name})" for name in names] + rest), "absorbed")
    except Refused as refusal:
        if dense["method", "the fit"] == "firth":
            raise
        raise Violation("refused when absorbed", str(refusal)) from None
    if dense["method", "the fit"] == "shrunk-levels":  # a term that is fitted with absorbed levels has no error
        absorbed |= {key: dense[key] for key in only(dense, "coefficient (std|stat|p_|ci)|clusters")
                     if not absorbed.get(key)}
    require_same(slope_figures(dense, names), slope_figures(absorbed, names))


def uses_as_category(term: str, name: str) -> bool:
    return name in term.replace("(", ",").replace(")", ",").replace("*", ",").split(",")


def slope_figures(figures: Figures, absorbed: list[str]) -> Figures:
    levels = ("bias", *(f"{name}=" for name in absorbed))
    # An absorbed level has no error, and so neither has anything that depends on one.
    figures = without(figures, "test|inflation|f_stat|held_out|interval|margin (std|stat|p_|ci)")
    return {(kind, place): value for (kind, place), value in figures.items() if not place.startswith(levels)}
