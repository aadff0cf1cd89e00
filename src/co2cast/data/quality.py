"""Coverage, gaps and suspicious jumps of every series, and the notes on their files.

`quality.csv` has country, variable, first, last, values, gaps, gap_periods, not_positive, jumps,
jump_periods, estimates, first_estimate and study_notes. The last holds, in its first rows, all the
notes on the study, of which the terminal shows five.

A gap is a period with no value between the first and the last. A jump is a change from one period
to the next that is over a fifth of the smaller value, and over six robust standard deviations from
the series' median change (in logs, for a positive series). It may be a change of unit or source, or
a real event, so it is listed and never corrected.

A step of a thousand or a million times, within a factor of two and between steady values, marks a
changed unit. It goes into the variable's note, which the documents print.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from co2cast.core.errors import listing
from co2cast.core.places import UNNAMED
from co2cast.data.periods import format_periods, parse_periods

JUMP_DEVIATIONS = 6
SMALLEST_JUMP = 0.2
MOST_NOTES = 5
_MAD_TO_SD = 1.4826


def quality_table(clean: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each variable and country.

    Gaps are periods with no value between the first and the last. A jump is a change from one
    period to the next (in logs, for a positive series) that lies over six robust standard
    deviations from the series' median change, and is over a fifth of the smaller of its two values.
    """
    country, countries = pd.factorize(clean["country"])
    position, labels = pd.factorize(clean["period"])
    periods = parse_periods(labels)
    calendar = pd.period_range(periods.min(), periods.max())
    step = calendar.get_indexer(periods)[position]
    order = np.lexsort((step, country))
    names = np.array([*format_periods(calendar), ""], object)
    blocks = [
        pd.DataFrame(
            {"country": countries, "variable": variable}
            | _assess(clean[variable].to_numpy(float)[order], country[order], step[order], names)
        )
        for variable in clean.columns.drop(["country", "period"])
    ]
    return pd.concat(blocks, ignore_index=True)


def annotated(quality: pd.DataFrame, estimates: pd.DataFrame, notes: Sequence[str]) -> pd.DataFrame:
    """Add the estimates that were left out, and the study's notes, which fill the first rows."""
    quality = quality.merge(estimates, how="left").fillna({"estimates": 0, "first_estimate": ""})
    cells = ["\n".join(notes[row :: len(quality)]) for row in range(min(len(notes), len(quality)))]
    return quality.astype({"estimates": int}).assign(study_notes=pd.Series(cells, dtype=object))


def shortened(notes: Sequence[str], elsewhere: str) -> list[str]:
    """Return as many notes as fit a screen, and where the others are."""
    rest = len(notes) - MOST_NOTES
    return [*notes[:MOST_NOTES], *([f"{rest} more in {elsewhere}"] if rest > 0 else [])]


def unit_jumps(clean: pd.DataFrame, variable: str, names: pd.Series, least: float = 0) -> str:
    """Return a sentence on where a variable seems to change its unit, or nothing.

    That is a step of 1,000 or a million times, within a factor of two, between two values in a
    row. The steps before and after it must be under a factor of two, or be such steps too: a small
    country's first emissions can also leap, but not from one steady level to another. A series of
    both signs may pass close to zero, so there each level must last three periods.
    `clean` is sorted by country and period, and `names` has the countries' names by code.
    Nothing is said unless at least the share `least` of the countries have such a step.
    """
    value = clean[variable].to_numpy(float)
    rows = np.flatnonzero(np.abs(value) > 0)
    steps = np.diff(np.log10(np.abs(value[rows])))
    thousands = np.round(steps / 3)
    steady = np.abs(steps - 3 * thousands) < np.log10(2)
    if not (leaps := steady & (thousands != 0) & (np.abs(thousands) < 3)).any():
        return ""
    country = clean["country"].to_numpy()[rows]
    within = country[1:] == country[:-1]
    calm = np.pad(steady | ~within, 1, constant_values=True)
    level = np.pad(steady & within & ~leaps, 2)
    lasting = level[:-4] & level[1:-3] & level[3:-1] & level[4:]
    one_sign = pd.Series(value[rows] > 0).groupby(country).transform("nunique").to_numpy() == 1
    found = np.flatnonzero(leaps & within & np.where(one_sign[1:], calm[:-2] & calm[2:], lasting))
    if len(set(country[found])) < least * len(set(country)):
        return ""
    places = []
    for j, before, after in zip(found, rows[found], rows[found + 1], strict=True):
        who = "" if country[j] == UNNAMED else f"for {names[country[j]]} "
        when = clean["period"].iloc[after]
        places.append(f"{who}in {when} (from {value[before]:,.7g} to {value[after]:,.7g})")
    sentence = f"The values jump about a thousand times or more {listing(places, 3)}."
    return f"{sentence} Check whether the unit changes there." if places else ""


def _assess(
    value: NDArray[np.float64], country: NDArray[np.intp], step: NDArray[np.intp], names: NDArray
) -> dict[str, object]:
    """Assess one variable, whose values are sorted by country and time. `names[-1]` is empty."""
    size = country[-1] + 1
    known = ~np.isnan(value)
    value, country, step = value[known], country[known], step[known]
    count = np.bincount(country, minlength=size)
    end = np.cumsum(count)
    first = np.where(count > 0, np.append(step, -1)[end - count], -1)
    last = np.where(count > 0, np.append(step, -1)[end - 1], -1)
    not_positive = np.bincount(country[value <= 0], minlength=size)

    stride = np.where(np.diff(country) == 0, np.diff(step), 0)
    gaps = np.flatnonzero(stride > 1)
    start, stop = names[step[gaps] + 1], names[step[gaps + 1] - 1]
    pairs = np.flatnonzero(stride == 1)
    positive = not_positive[country[pairs]] == 0
    jumps = pairs[_jumps(value[pairs], value[pairs + 1], country[pairs], positive)] + 1
    return {
        "first": names[first],
        "last": names[last],
        "values": count,
        "gaps": np.where(count > 0, last - first + 1 - count, 0),
        "gap_periods": _lists(
            country[gaps], np.where(start == stop, start, start + " to " + stop), size
        ),
        "not_positive": not_positive,
        "jumps": np.bincount(country[jumps], minlength=size),
        "jump_periods": _lists(country[jumps], names[step[jumps]], size),
    }


def _jumps(
    before: NDArray[np.float64],
    after: NDArray[np.float64],
    country: NDArray[np.intp],
    positive: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    def median(array: NDArray[np.float64]) -> NDArray[np.float64]:
        return pd.Series(array).groupby(country).transform("median").to_numpy()

    change = after - before
    large = np.abs(change) > SMALLEST_JUMP * np.minimum(np.abs(before), np.abs(after))
    change[positive] = np.log(after[positive]) - np.log(before[positive])
    deviation = np.abs(change - median(change))
    spread = np.maximum(_MAD_TO_SD * median(deviation), 1e-9 * np.abs(change))  # not rounding error
    return large & (deviation > JUMP_DEVIATIONS * spread)


def _lists(country: Iterable[int], items: Iterable[str], size: int) -> list[str]:
    found = defaultdict(list)
    for code, item in zip(country, items, strict=True):
        found[code].append(item)
    return [listing(found[code]) if code in found else "" for code in range(size)]
