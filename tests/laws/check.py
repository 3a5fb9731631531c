"""Checks that the answer depends on the data, and not on how it is laid out, on tables and recipes made from seeds.

The tools are taken from PATH. A violation is shrunk, and printed as a shell script that shows it.
"""

import argparse
import itertools
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from case import FITTERS, Case
from generator import make_case
from layout import check_expansion, check_order, check_spelling
from parts import check_absorbing, check_shards, check_threads
from refit import check_forward, check_held_out_error, check_refit
from replay import check_exports, check_replay, check_sense
from session import Inapplicable, Refused, Session, Violation
from shrink import shrink
from subsets import check_by, check_where

LAWS: dict[str, Callable[[Session, Case], None]] = {
    "order": check_order,
    "spelling": check_spelling,
    "expansion": check_expansion,
    "threads": check_threads,
    "shards": check_shards,
    "absorbing": check_absorbing,
    "refit": check_refit,
    "forward": check_forward,
    "heldout": check_held_out_error,
    "where": check_where,
    "by": check_by,
    "replay": check_replay,
    "exports": check_exports,
    "sense": check_sense,
}


@dataclass
class Outcome:
    verdict: str
    kind: str = ""
    script: str = ""


def try_law(law: str, case: Case, ignored: str | None) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        session = Session(Path(folder))
        try:
            LAWS[law](session, case)
        except Inapplicable:
            return Outcome("inapplicable")
        except Refused:
            return Outcome("refused")
        except Violation as violation:
            script = "\n".join([*session.transcript, re.sub("(?m)^", "# ", str(violation))])
            return Outcome("ignored" if ignored and re.search(ignored, script) else "violated", violation.kind, script)
    return Outcome("held")


def shrunk_script(law: str, case: Case, kind: str, ignored: str | None) -> str:
    def fails(smaller: Case) -> bool:
        outcome = try_law(law, smaller, ignored)
        return outcome.verdict == "violated" and outcome.kind == kind

    return try_law(law, shrink(case, fails), ignored).script


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--law", nargs="+", choices=LAWS, default=list(LAWS))
    parser.add_argument("--family", nargs="+", choices=FITTERS, default=list(FITTERS))
    parser.add_argument("--seed", type=int, default=0, help="the first seed (0)")
    parser.add_argument("--seeds", type=int, default=1, help="how many seeds (1)")
    parser.add_argument("--seconds", type=float, help="go on for this long, whatever --seeds says")
    parser.add_argument("--only", metavar="REGEX", default="", help="take only the recipes whose commands match")
    parser.add_argument("--ignore", metavar="REGEX", help="pass over the violations whose scripts match")
    parser.add_argument("--brief", action="store_true", help="list every violation in a line, and shrink none")
    return parser.parse_args()


def seeds(options: argparse.Namespace) -> Iterator[int]:
    if options.seconds is None:
        return iter(range(options.seed, options.seed + options.seeds))
    deadline = time.monotonic() + options.seconds
    return itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count(options.seed))


def main() -> int:
    options = parse_options()
    verdicts: dict[str, Counter[str]] = {law: Counter() for law in options.law}
    for seed, family, law in ((s, f, law) for s in seeds(options) for f in options.family for law in options.law):
        case = make_case(seed, family)
        commands = f"{case.design()} | {case.fit()}"
        if not re.search(options.only, commands):
            continue
        outcome = try_law(law, case, options.ignore)
        verdicts[law][outcome.verdict] += 1
        if outcome.verdict != "violated":
            continue
        print(f"# Violated: --law {law} --family {family} --seed {seed}: {outcome.kind}: {commands}", flush=True)
        if not options.brief:
            print(shrunk_script(law, case, outcome.kind, options.ignore))
            break
    for law, counts in verdicts.items():
        print(f"# {law}: " + ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return int(any(counts["violated"] for counts in verdicts.values()))


if __name__ == "__main__":
    sys.exit(main())
