"""Years, quarters, months and dates as people write them. The whole column settles any doubt.

    annual      2014, 2014.0, 2014 [YR2014], X2014
    quarterly   2014Q1, 2014-Q1, Q1 2014
    monthly     2014-03, 201403, 2014M03, 03/2014, Mar 2014
    by days     2014-03-31, 20140331, 31.03.2014, 3/31/2014, 31 Mar 2014, 2014-W14

Dates that lie whole months, quarters or years apart stand for the calendar periods that hold them.
Dates that all fall on one weekday are the last days of weeks. Six or more that lie multiples of two
or four weeks apart end such spans. Six or more that mostly follow each other and miss every weekend
are business days, and a missing weekday is then a gap.

One date with a day above 12 settles day-first or month-first. Without one, `date_order` must. Years
before 1000 are read from Our World in Data, or beside years such as -10000. Two-digit years, fiscal
years such as 2010-11, spreadsheet day numbers and a mix of frequencies are refused.
"""

import datetime
import re
from collections.abc import Callable, Sequence

import pandas as pd

from co2cast.core.errors import InputError
from co2cast.core.text import fold
from co2cast.data.periods import format_periods

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:n]: i for i, name in enumerate(_MONTHS.split(), 1) for n in (3, 4, 9)}

_YEAR = r"(?P<year>[12]\d{3})"
_NAME = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
# Only midnight may have a time zone: 23:00 UTC is often the next day in the place measured.
_TIME = r"(?:[t ]00:00(?::00(?:\.0+)?)? ?(?:z|utc|[-+][\d:]+)|[t ]\d\d?:\d\d[\d:.]*(?: [ap]m)?)?"
_STATUS = r"(?:[efpr]|est\.?|estimated?|forecast|project(?:ed|ion)|provisional|note \d+)"
_FORMS = [
    re.compile(form)
    for form in [
        rf"(?:x|y|y_|yr)?{_YEAR}(?:[.,]0+| \[yr\d+\])?",
        rf"{_YEAR} ?[\[(]?{_STATUS}[\])]?",
        rf"(?:last|latest)[a-z ]* \({_YEAR}\)",
        rf"{_YEAR}[- /.]?q0?(?P<quarter>[1-4])(?: \[yr\w+\])?",
        rf"q(?P<quarter>[1-4])[- /.]?{_YEAR}",
        rf"{_YEAR}(?:[-/]|[- ]?m)(?P<month>\d\d?)(?: \[yr\w+\])?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)?",
        rf"(?P<month>\d\d?)[-/]{_YEAR}",
        rf"(?P<month>\d\d)\.(?=19|20){_YEAR}",  # but 3.2014 and 10.1234 are numbers
        rf"{_YEAR}[- /]{_NAME}(?:[- /]{_DAY})?",
        rf"(?:{_DAY}[- /]?)?{_NAME},?[- /]?{_YEAR}{_TIME}",
        rf"{_NAME} {_DAY},? {_YEAR}{_TIME}",
        rf"{_YEAR}[- ]?w(?P<week>\d\d?)",
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){_TIME}",
        rf"(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?{_YEAR}{_TIME}",
    ]
]
_HINTS = {
    rf"\d\d?[-/.]\d\d?[-/.]\d\d|(\d\d?[- ])?{_NAME}[- ]\d\d": "Write the year with four digits",
    r"[1-6]\d{4}(\.\d+)?": "If it is a spreadsheet's day number, format the column as dates",
    r".*\d:\d\d.*": "Give the local date alone",
}

Parts = dict[str, int]


def is_period(cell: str) -> bool:
    """Say whether a cell has the form of a period."""
    parts = _parts(cell)
    return parts is not None and parts.get("month", 1) <= 13


def read_periods(
    cells: Sequence[str],
    date_order: str | None,
    place: Callable[[int], str],
    early_years: bool = False,
) -> list[str]:
    """Return distinct cells as results print them. `place` names a cell by its position.

    Dates that lie whole months, quarters or years apart stand for those periods. A year before
    1000 is a slip of the hand, unless `early_years` is set or the cells go back before the year 0.
    """
    if all(re.fullmatch(r"-\d{1,5}|[12]?\d{1,3}", cell) for cell in cells) and (
        early_years or any(re.fullmatch(r"-\d+00", cell) for cell in cells)
    ):
        return [str(int(cell)) for cell in cells]

    def fault(position: int, problem: str) -> InputError:
        return InputError(f"{place(position)}: {cells[position]!r:.60} {problem}.")

    parsed = []
    for position, cell in enumerate(cells):
        if (parts := _parts(cell)) is None:
            hints = (hint for form, hint in _HINTS.items() if re.fullmatch(form, fold(cell)))
            hint = next(hints, "Write 2014, 2014Q1, 2014-03 or 2014-03-31")
            raise fault(position, f"is not a period. {hint}")
        parsed.append(parts)
    _settle_order(parsed, date_order, fault)
    fiscal = ("day" not in x and x.get("month") == (x["year"] + 1) % 100 for x in parsed)
    if len(parsed) > 1 and all(fiscal):
        raise fault(0, "looks like a fiscal year. Write the one year that it should count as")

    labels: list[str] = []
    for position, parts in enumerate(parsed):
        try:
            labels.append(_label(parts))
        except ValueError:
            raise fault(position, "is not in the calendar. Correct it") from None
        if kind(labels[-1]) != kind(labels[0]):
            mixed = f"is a {kind(labels[-1])}, but '{cells[0]}' is a {kind(labels[0])}"
            raise fault(
                position, f"{mixed}. Keep one frequency in a table, or pick one with `where`"
            )
    return _coarsen(labels) if labels and kind(labels[0]) == "date" else labels


def kind(label: str) -> str:
    """Name what a printed period is."""
    return "quarter" if "Q" in label else ("year", "month", "date")[label.count("-")]


def _parts(cell: str) -> Parts | None:
    text = fold(cell)
    for form in _FORMS:
        if found := form.fullmatch(text):
            fields = found.groupdict().items()
            return {key: _MONTH_NUMBERS.get(part) or int(part) for key, part in fields if part}
    return None


def _settle_order(
    parsed: list[Parts], date_order: str | None, fault: Callable[[int, str], InputError]
) -> None:
    """Turn `first` and `second` into day and month."""
    dates = {position: parts for position, parts in enumerate(parsed) if "first" in parts}
    proofs = {
        order: position
        for position, parts in reversed(dates.items())
        for order, day in [("day-first", "first"), ("month-first", "second")]
        if parts[day] > 12
    }
    if date_order is None and len(proofs) == 2:
        other = min(proofs, key=proofs.__getitem__)
        raise fault(max(proofs.values()), f"breaks the {other} order of the dates above it")
    order = date_order or next(iter(proofs), None)
    for position, parts in dates.items():
        day, month = parts["first"], parts["second"]
        if order is None and day != month:
            raise fault(
                position,
                "may be day-first or month-first, and no other date settles it."
                " Set `date_order` to one of the two",
            )
        if order == "month-first":
            day, month = month, day
        if month > 12:
            raise fault(position, f"is not {order}, as the key `date_order` says")
        parts.update(day=day, month=month)


def _label(parts: Parts) -> str:
    year = parts["year"]
    if "quarter" in parts:
        return f"{year}Q{parts['quarter']}"
    if "week" in parts:
        return datetime.date.fromisocalendar(year, parts["week"], 7).isoformat()
    date = datetime.date(year, parts.get("month", 1), parts.get("day", 1)).isoformat()
    return date[: 10 if "day" in parts else 7 if "month" in parts else 4]


def _coarsen(labels: list[str]) -> list[str]:
    days = pd.PeriodIndex(labels, freq="D")
    months = days.asfreq("M")
    # The last working day of a month moves by up to five days.
    if not 1 < days.nunique() == months.nunique() or days.day.max() - days.day.min() > 5:
        return labels
    freq = "Y" if days.month.nunique() == 1 else "Q" if (days.month % 3).nunique() == 1 else "M"
    return format_periods(days.asfreq(freq))
