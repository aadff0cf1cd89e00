"""Which of a file's series project the response, and under which scenario.

With no key, it is the IEA's total CO2, the Climate Action Tracker's emissions without land use, the
nearest to the data of an IAMC table's CO2 and Kyoto gases, or a plain table's one variable or that
with the response's name. One of several is taken unasked only if the response is CO2 or CO2e, and
the two are within a factor of 1.25, or of 2 where one counts all gases. So a study of coal is not
given the IEA's total.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from co2cast.core.errors import InputError, listing
from co2cast.core.text import SEPARATOR, letters
from co2cast.data.read.indicators import UNTITLED, Indicator

SCENARIO = "scenario(name)?|case|pathway|variant"

# The variables that may stand for a study's CO2 when the config picks none, and what each covers.
USUAL = {
    "CO2 total | Total | Total energy supply": "CO2 from energy and industrial processes",
    "Emissions|CO2|Energy and Industrial Processes": "CO2 from energy and industrial processes",
    "Emissions|CO2|MAGICC Fossil and Industrial": "CO2 from fossil fuels and industry",
    "Emissions|CO2": "CO2 from all sources",
    "Emissions|Kyoto Gases": "all greenhouse gases",
    "Emissions (absolute) | Economy-wide, excluding LULUCF": "all gases, without land use",
}
_EIA = "Energy Information Administration"


@dataclass(frozen=True)
class Series:
    """One of the reader's indicators, with its scenario and its author apart from its variable."""

    item: Indicator
    scenario: str
    model: str
    variable: str
    picks: Mapping[str, str]
    """The values, by header, with which `where` would single out its variable."""

    @classmethod
    def of(cls, item: Indicator) -> "Series":
        labels, parts = (
            {**item.context, **item.picks},
            item.variable.split(SEPARATOR),
        )
        picks = dict(item.picks)
        for header, text in item.picks.items():
            if re.fullmatch(f"{SCENARIO}|model|source|units?", letters(header)):
                del picks[header]
                for part in filter(parts.__contains__, text.split(SEPARATOR)):
                    parts.remove(part)

        def label(pattern: str) -> str:
            return ", ".join(x for h, x in labels.items() if re.fullmatch(pattern, letters(h)))

        variable = SEPARATOR.join(part for part in parts if part != UNTITLED)
        return cls(item, label(SCENARIO), label("model"), variable, picks)

    @property
    def is_history(self) -> bool:
        return bool(re.match("(?i)hist|observed$|actuals?$", self.scenario))

    @property
    def has_own_regions(self) -> bool:
        """Whether it is from a publisher's table, whose regions need not be known to us."""
        return bool(self.model or re.search(f"^IEA$|{_EIA}|Climate Action", self.item.source))

    @property
    def usual(self) -> str | None:
        return next((name for name in USUAL if self.item.rank(name) is not None), None)

    def scope(self, response: str, gas: str) -> str:
        """Say what it covers, if the file does. `gas` is that of the study's `response`."""
        if self.usual:
            return USUAL[self.usual]
        if _EIA in self.item.source and not self.variable and gas == "CO2":
            return "CO2 from energy alone"
        return f"'{self.variable}'" if self.variable not in ("", response) else ""


def named_variables(series: Sequence[Series], response: str, only: Sequence[str]) -> list[str]:
    """Return the variables that the file or the config says are the response's, if any."""
    variables = list(dict.fromkeys(each.variable for each in series))
    if len(variables) == 1 or 1 < len(variables) == len(only):
        return variables
    return [name for name in variables if letters(name) == letters(response)][:1]


def undecided(series: Sequence[Series], response: str, why: str = "") -> InputError:
    """Return the error for a file of several variables, with the key that would pick one."""
    first = min(series, key=lambda each: not each.usual)
    variables = list(dict.fromkeys(each.variable for each in [first, *series]))
    picks = ", ".join(f'{header}: "{text}"' for header, text in first.picks.items())
    key = f"where: {{{picks}}}" if picks else f'only: ["{first.variable}"]'
    several = "" if picks else " If each is a scenario, list them all."
    return InputError(
        f"it holds {len(variables)} variables ({listing(variables, 3)}), and nothing says which"
        f" projects '{response}'{why}. Pick one in its entry, as in `{key}`.{several}"
    )
