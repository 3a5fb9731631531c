"""A table, and the recipe that is fitted to it."""

import re
from dataclasses import dataclass, replace
from shlex import join

Row = dict[str, str]

FITTERS = {"linear": "linfit", "logistic": "logfit", "multinomial": "logfit", "poisson": "poisfit"}


@dataclass(frozen=True)
class Case:
    """Each row has an id, by which its predictions are found whatever the order of the rows."""

    rows: list[Row]
    family: str
    terms: list[str]
    design_options: dict[str, str]
    fit_options: list[str]

    @property
    def fitter(self) -> str:
        return FITTERS[self.family]

    @property
    def group(self) -> str | None:
        return self.design_options.get("--group")

    @property
    def has_window(self) -> bool:
        return self.calls("lag|smooth|trail|rescale")

    @property
    def chooses_penalty(self) -> bool:
        return self.fits_with(" cv")

    @property
    def has_clusters(self) -> bool:
        return "--cluster" in self.design_options

    def calls(self, functions: str) -> bool:
        return any(re.search(rf"\b({functions})\(", term) for term in self.terms)

    def fits_with(self, *words: str) -> bool:
        return any(word in option for option in self.fit_options for word in words)

    def design(self, *more: str) -> str:
        options = [word for pair in self.design_options.items() for word in pair]
        return join(["rg-design", "-y", "y", "-x", ",".join(self.terms), *options, *more])

    def fit(self, *more: str) -> str:
        return " ".join([f"rg-{self.fitter}", *self.fit_options, *more])

    def without_option(self, name: str) -> "Case":
        return replace(self, design_options={key: value for key, value in self.design_options.items() if key != name})

    def without_errors(self) -> "Case":
        return replace(self, fit_options=[option for option in self.fit_options if "--errors" not in option])

    def used_columns(self) -> list[str]:
        words = re.findall(r"\w+", " ".join(["id y", *self.terms, *self.design_options.values()]))
        return [name for name in self.rows[0] if name in words]
