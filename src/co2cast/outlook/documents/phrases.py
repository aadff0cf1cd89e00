"""The phrases and small tables that the report and the brief are made of. All are plain text."""

import re
from collections.abc import Iterable, Sequence

from co2cast.outlook.documents.results import Row
from co2cast.printing import Scale, amount_range, fixed, number, percent


def chance(probability: float) -> str:
    """Print a share of simulated paths, which can never show that something is certain."""
    return percent(min(max(probability, 1e-6), 1 - 1e-6))


def change(value: float | None, base: float | None) -> float | None:
    """Return a relative change. There is none from zero, or where either value is negative."""
    return value / base - 1 if value is not None and base and base > 0 and value >= 0 else None


def signed(share: float | None, decimals: int = 0) -> str:
    """Print a relative change with its sign: +12%, −3%, 0%."""
    if share is None:
        return "–"
    return f"{'+' * (round(100 * share, decimals) > 0)}{fixed(100 * share, decimals)}%"


def against(share: float) -> str:
    """Put a relative change before what it is measured from: 12% above, 3.5 times."""
    if share >= 2:
        return f"{number(1 + share, 2)} times"
    if abs(share) < 0.005:
        return "about level with"
    return f"{percent(abs(share))} {'above' if share > 0 else 'below'}"


def spread(row: Row, unit: str) -> str:
    """Print the 80% range of a row of quantiles."""
    return amount_range(row["q0.1"], row["q0.9"], unit)


def ends(row: Row, shown: Scale, low: str = "q0.1", high: str = "q0.9", digits: int = 3) -> str:
    """Print a range for a table whose caption has the unit."""
    return " to ".join(dict.fromkeys(shown.number(row[end], digits) for end in (low, high)))


def plus(difference: float, shown: Scale) -> str:
    """Print a difference with its sign."""
    return "+" * (difference > 0) + shown.number(difference, 2)


def in_unit(label: str, unit: str) -> str:
    """Put a unit, if there is one, after a label."""
    return f"{label} ({unit})" if unit else label


def joined(items: Iterable[object]) -> str:
    """Join items as a sentence does: a, b and c."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def sentence(text: str) -> str:
    """Start a table's remark with a capital, and end it with a full stop."""
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "?", "!")))


def sentences(text: str) -> list[str]:
    """Split a remark into its sentences."""
    return re.split(r"(?<=\.) (?=[A-Z])", text) if text else []


def table(caption: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> Row:
    """Describe a small table whose cells are already printed."""
    return {"caption": caption, "head": list(head), "rows": [list(row) for row in rows]}
