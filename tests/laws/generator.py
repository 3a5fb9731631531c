"""Makes a table and a recipe from a seed.

The columns are the same in every table:

    a, b, c   categories with thin levels; some cells of a by b are empty, and c may lie within a
    x, z, u   numbers; x may have gaps, and u is positive and skewed
    twin      2z - u, an alias
    step      a number that is constant within the levels of a
    flag      true or false
    day       a date, which rises within each group
    g, h      the group, and a second cluster
    w, n, m   a weight, a count and a number of trials
    y         the target

A wide table has 15 more numbers, whose products make 120 columns.
"""

import math
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from case import Case, Row

NUMBER_TERMS = ["x", "z", "u", "log(u)", "poly(z,2)", "z*u", "abs(z)", "z>0", "twin", "step", "pairs(x,z)",
                "clip(z,-1,1)", "if(z>0,u,0)", "coalesce(x,z)", "missing(x)", "day", "a=A1", "spline(z,2,-2,0,2)"]
CATEGORY_TERMS = ["a", "a", "b", "c", "flag", "cat(a,A1)", "cat(z>0)", "cat(weekday(day)>3)", "a*b", "a*z", "b*x",
                  "b*flag", "pairs(a,b,z)", "b*poly(z,2)", "absorb(a)", "absorb(c)", "cut(z,-0.5,0.5)"]
LEARNING_TERMS = ["winsor(u,0.1)", "winsor(x)", "impute(x)", "impute(b)", "lump(c,4)", "lump(a,6)", "spline(z,3)",
                  "spline(winsor(log(u),0.05),2)", "b*spline(z,2)", "lump(a,6)*z", "bins(x,3)"]
WINDOW_TERMS = ["lag(z,1)", "lag(x,-1)", "trail(x,3)", "smooth(u,3)", "rescale(u)", "smooth(winsor(u,0.1),3)"]

PENALTIES = ["--l2 0.1", "--l2 0.002", "--l1 0.02", "--l1 0.01 --l2 0.05", "--l1 cv", "--l2 cv", "--l1 cv1se"]


def make_case(seed: int, family: str) -> Case:
    random = Random(f"{family} {seed}")
    design_options = draw_design_options(random, family)
    terms = draw_terms(random, design_options)
    fit_options = draw_fit_options(random, family, design_options)
    rows = draw_predictors(random)
    add_target(random, rows, family, "--trials" in design_options)
    case = Case(rows, family, terms, design_options, fit_options)
    return widened(random, case) if random.random() < 0.1 else case


def widened(random: Random, case: Case) -> Case:
    """More columns than rows, and a penalty. Half of these keep their other terms."""
    names = [f"v{column}" for column in range(15)]
    rows = [row | {name: f"{random.gauss(0, 1):.3f}" for name in names} for row in case.rows[:60]]
    terms = [f"pairs({','.join(names)})", *(case.terms if random.random() < 0.5 else ["z"])]
    return replace(case, rows=rows, terms=terms, fit_options=[random.choice(PENALTIES)])


def draw_design_options(random: Random, family: str) -> dict[str, str]:
    chances = [
        ("--group", "g", 0.5),
        ("--cluster", random.choice(["h", "g", "g,h"]), 0.12),
        ("--weight", "w", 0.2),
        ("--count", "n", 0.25),
        ("--trials", "m", 0.25 if family == "logistic" else 0),
        ("--offset", "log(w)", 0 if family == "multinomial" else 0.15),
        ("--where", "z<1.2", 0.1),
        ("--let", "z=z/2+0.1", 0.1),
    ]
    return {name: value for name, value, chance in chances if random.random() < chance}


def draw_terms(random: Random, design_options: dict[str, str]) -> list[str]:
    kinds = [NUMBER_TERMS] * 3 + [CATEGORY_TERMS] * 3 + [LEARNING_TERMS] * 2
    if "--group" in design_options and "--count" not in design_options:
        kinds.append(WINDOW_TERMS)
    terms = [random.choice(random.choice(kinds)) for _ in range(random.randint(1, 4))]
    if "--let" in design_options or "twin" in terms:
        terms += ["z", "u"]
    if "--group" in design_options and random.random() < 0.1:
        terms.append("g")
    return list(dict.fromkeys(terms))


def draw_fit_options(random: Random, family: str, design_options: dict[str, str]) -> list[str]:
    errors = ["hc1"] if family == "multinomial" else ["hc1", "hc3"]
    if family == "poisson":
        errors.append("classical")
    if "--group" in design_options:
        errors += ["cluster", "cluster"]
    if "--count" not in design_options:
        errors.append("hac:2")
    method = random.choice(["", "", f"--errors {random.choice(errors)}", random.choice(PENALTIES)])
    if family == "logistic" and random.random() < 0.1:
        method = "--firth"
    options = [method] if method else []
    if random.random() < 0.07:
        options.append("--no-bias")
    if family in ("logistic", "multinomial") and random.random() < 0.07:
        options.append("--balanced")
    return options


def draw_level(random: Random, letter: str, count: int) -> str:
    """Later levels are ever thinner."""
    return f"{letter}{random.choices(range(count), [0.6**level for level in range(count)])[0]}"


def draw_predictors(random: Random) -> list[Row]:
    size = random.choice([15, 30, 60, 60, 120, 250])
    group_count = random.choice([3, 4, 6, 9, 25] if size > 100 else [3, 4, 6])
    a_count, b_count = random.randint(2, 6), random.randint(2, 3)
    gap_share = random.choice([0, 0, 0.1])
    is_nested = random.random() < 0.3
    follows_groups = random.random() < 0.15
    rows = []
    for index, group in enumerate(sorted(random.randrange(group_count) for _ in range(size))):
        a = f"A{group % a_count}" if follows_groups else draw_level(random, "A", a_count)
        z, u = round(random.gauss(0, 1), 3), round(0.1 + random.lognormvariate(0, 0.7), 3)
        rows.append({
            "id": f"r{index}",
            "g": f"G{group}",
            "h": draw_level(random, "H", 5),
            "a": a,
            "b": "" if random.random() < gap_share / 2 else draw_level(random, "B", b_count),
            "c": f"C{a[1:]}{random.randrange(2)}" if is_nested else draw_level(random, "C", 9),
            "x": "" if random.random() < gap_share else f"{random.gauss(10 + group % 3, 2):.2f}",
            "z": str(z),
            "u": str(u),
            "twin": f"{2 * z - u:.3f}",
            "step": str(int(a[1:]) ** 2),
            "flag": random.choice(["true", "false"]),
            "day": str(date(2024, 1, 1) + timedelta(index)),
            "w": random.choice(["0.5", "1", "1.5", "3"]),
            "n": str(random.choice([0, 1, 1, 1, 2, 2, 5])),
            "m": str(random.randint(1, 6)),
        })
    return rows


def add_target(random: Random, rows: list[Row], family: str, has_trials: bool) -> None:
    labels = sorted({row[name] for row in rows for name in "abg"})
    effects = {label: random.gauss(0, 0.6) for label in labels}
    bias, slope = random.gauss(0, 0.5), random.choice([0.3, 0.8, 2])
    gap_share = random.choice([0, 0, 0, 0.05])
    for row in rows:
        link = bias + slope * float(row["z"]) + sum(effects[row[name]] for name in "abg")
        target = draw_target(random, family, link, int(row["m"]) if has_trials else 1)
        row["y"] = "" if random.random() < gap_share else target


def draw_target(random: Random, family: str, link: float, trials: int) -> str:
    if family == "linear":
        return f"{link + random.gauss(0, 1):.3f}"
    if family == "logistic":
        return str(sum(random.random() < 1 / (1 + math.exp(-link)) for _ in range(trials)))
    if family == "multinomial":
        return random.choices(["K0", "K1", "K2"], [1, math.exp(link / 2), math.exp(-link / 3)])[0]
    return str(int(random.expovariate(math.exp(-link / 2))))
