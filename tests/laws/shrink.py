"""Makes a failing case as small as will still fail."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from case import Case

TIME_LIMIT = 20


def simpler_recipes(case: Case) -> Iterator[Case]:
    for term in case.terms if len(case.terms) > 1 else []:
        yield replace(case, terms=[other for other in case.terms if other != term])
    for option in case.fit_options:
        yield replace(case, fit_options=[other for other in case.fit_options if other != option])
    for name in case.design_options:
        # The target is made for its trials, and a window needs its group.
        if name != "--trials" and not (name == "--group" and case.has_window):
            yield case.without_option(name)


def shrink_recipe(case: Case, fails: Callable[[Case], bool]) -> Case:
    while simpler := next(filter(fails, simpler_recipes(case)), None):
        case = simpler
    return case


def shrink_table(case: Case, fails: Callable[[Case], bool]) -> Case:
    """Takes out runs of rows, from half of the table down to single rows."""
    length = len(case.rows) // 2
    while length > 0:
        start = 0
        while start < len(case.rows) and length < len(case.rows):
            shorter = replace(case, rows=case.rows[:start] + case.rows[start + length :])
            if fails(shorter):
                case = shorter
            else:
                start += length
        length //= 2
    return case


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    deadline = time.monotonic() + TIME_LIMIT

    def fails_in_time(smaller: Case) -> bool:
        return time.monotonic() < deadline and fails(smaller)

    for step in (shrink_recipe, shrink_table, shrink_recipe):
        case = step(case, fails_in_time)
    return case
