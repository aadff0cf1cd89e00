"""One side of a unit's fraction: a multiple and what it counts, as in `thousand short tons CO2`."""

import re
from dataclasses import replace
from typing import Any

import pycountry

from co2cast.core import gases
from co2cast.core import unit_spellings as spelt
from co2cast.core.unit_spellings import has, starts
from co2cast.core.unit_text import split_count, split_multiple
from co2cast.core.units import UNKNOWN, Unit

# Each measure that pint sizes, and what its size is counted in.
_BASES = {
    "mass": "metric_ton",
    "energy": "TWh",
    "power": "GW",
    "volume": "m**3",
    "area": "km**2",
    "length": "km",
    "freight": "metric_ton * km",
}
_WORD = re.compile(r"(?<![^ (\[$€£])[^ (\[]")


def read_amount(words: str) -> Unit:
    """Return the amount that the words state. It may stand late, as in `CO2e tonnes`."""
    if _is_money(words):
        power, currency = _count_among(words)
        return Unit("", "money", 10.0**power, currency)
    for word in _WORD.finditer(words):
        before = words[: word.start()]
        unit, after = _leading(words[word.start() :], ask_pint=not before)
        if unit.known:
            gas = unit.is_mass and (gases.weighed(after) or gases.named(before))
            return replace(unit, size=_size(unit, before, after), gas=gas or "")
    power, rest = _count_among(words)
    if starts(f"(?:{spelt.NUMBER})$", rest):
        return Unit("", "number", 10.0**power)
    if power:
        return Unit("", "number", 10.0**power, rest)
    return Unit(gas=next(iter(gases.mentioned(words)), ""))


def _leading(words: str, ask_pint: bool = False) -> tuple[Unit, str]:
    """Return the multiple and measure that the words start with, and the words after them."""
    power, rest = split_count(words)
    for pattern, expression in spelt.PINT_WORDS.items():
        if found := starts(rf"(?:{pattern})(?=\b|co2)", rest):
            return _sized(expression, power), rest[found.end() :]
    of_tonnes, is_mass, after = split_multiple(words)
    if is_mass:
        return _mass(of_tonnes, "", after)
    if found := starts(spelt.VAGUE_MASS, rest):
        symbol = found[0].lower().rstrip("s")
        # No one counts in millions of megatonnes, so after a multiple "MT" is a metric ton.
        return _mass(power, "" if symbol == "mt" and power else symbol, rest[found.end() :])
    if found := starts(spelt.PEOPLE, rest):
        return Unit("", "people", 10.0**power), rest[found.end() :]
    name = starts(r"[a-z]{5,}\b", rest)
    if ask_pint and name and (parsed := _registry().parse_unit_name(name[0].lower())):
        unit = _sized("".join(parsed[0][:2]), power)
        if unit.measure in ("mass", "energy", "power"):  # to pint, "points" are a length
            return unit, rest[name.end() :]
    return UNKNOWN, words


def _mass(power: int, basis: str, after: str) -> tuple[Unit, str]:
    for pattern, expression in spelt.FUELS.items():
        if basis in ("", "ton") and starts(pattern, after.strip()):
            return _sized(expression, power), ""
    return Unit("", "mass", 10.0**power, basis), after


def _size(unit: Unit, before: str, after: str) -> float | None:
    """Apply a multiple that stands apart, as in `Persons, thousands`. One in doubt is unknown."""
    first, before = _count_among(before)
    last = max(map(_bare_count, re.split(r"[,;()\[\]]", after)))
    last_word = before.rstrip(" (").rpartition(" ")[2]
    explained = (
        not before
        or before.endswith(("(", "[", ":"))
        or re.fullmatch(rf"in|.*,|{spelt.NO_MULTIPLE}", last_word, re.IGNORECASE)
        or gases.named(before)
    )
    if not explained or unit.size is None or (last and unit.size >= 1000):
        return None
    return unit.size * 10.0 ** (first + last)


def _bare_count(words: str) -> int:
    """Return the multiple that the words end with: 3 for `CO2 in thousands`."""
    counts = (split_count(words[word.start() :].strip()) for word in _WORD.finditer(words))
    return next((power for power, rest in counts if not rest), 0)


def _count_among(words: str) -> tuple[int, str]:
    """Return the multiple that stands anywhere among the words, and the other words."""
    for word in _WORD.finditer(words):
        power, rest = split_count(words[word.start() :])
        if power:
            others = re.sub(r"[(\[] ?[)\]]", "", words[: word.start()] + rest)
            return power, " ".join(others.split()).strip(" ,;")
    return 0, words.strip()


def _is_money(words: str) -> bool:
    codes = set(re.findall(r"\b[A-Z]{3}(?![A-Za-z])", words)) - {"ALL", "TOP"}
    named = has(spelt.MONEY, words) or any(pycountry.currencies.get(alpha_3=c) for c in codes)
    return named and not _leading(words)[0].known


def _sized(expression: str, power: int) -> Unit:
    quantity = _registry().Quantity(expression)
    for measure, base in _BASES.items():
        if quantity.is_compatible_with(base):
            return Unit("", measure, float(f"{quantity.m_as(base) * 10.0**power:.15g}"))
    return UNKNOWN


def _registry() -> Any:
    """Load pint when a word first needs it. Metric masses, people and money do not."""
    from co2cast.core.registry import REGISTRY

    return REGISTRY
