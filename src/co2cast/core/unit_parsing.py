"""From a unit's text and a variable's names to a Unit. Only cleaning imports this.

A unit is an amount, its divisors and a rate in time: `thousand tonnes CO2e per person a year`.

Names count where they state something outright. With no unit, `coal_share` and `co2_pc` are ratios,
of unknown scale. A stated unit wins, so `coal_share` in `Mt` is a mass, but `CO2 per capita` in `t`
is tonnes per person. A plain mass is of the gas that its name gives: `ch4` in `Mt` is methane, and
`ghg` is CO2e. The World Bank's codes give their units.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from co2cast.core import gases
from co2cast.core import unit_spellings as spelt
from co2cast.core.measures import read_amount
from co2cast.core.unit_spellings import has, starts
from co2cast.core.unit_text import split_rate
from co2cast.core.units import UNKNOWN, Unit

_PER = re.compile(r"(/|\b(?:per|pro|par|je)\b)", re.IGNORECASE)


def parse_unit(text: str, *names: str) -> Unit:
    """Return what a unit says. `names` are the variable's name, indicator code and title.

    Names count where they state something outright that the unit leaves open.
    """
    labels = [_rewritten(name, spelt.NAME_REWRITES) for name in names]
    coded = _coded(names)
    stated = _stated(text or coded)
    unit = _with_names(stated, labels)
    unit = _with_gas(unit, labels, "; ".join([text, *labels]))
    unit = _with_prices(unit, _rewritten(text, spelt.UNIT_REWRITES), "; ".join([coded, *labels]))
    rates = (split_rate(label)[1] for label in labels)
    return replace(unit, text=text, per=stated.per or next(filter(None, rates), None))


@cache
def _stated(text: str) -> Unit:
    """Return what a unit's text says alone."""
    words, per = split_rate(_rewritten(text, spelt.UNIT_REWRITES))
    if (unit := _ratio(words, spelt.SCALED)).known:
        return replace(unit, per=per or ("year" if has(r"\bannual\b", words) else None))
    unit = read_amount(_PER.split(words)[0].strip(" ,("))
    for divisor in _divisors(words, strict=False):
        unit = _quotient(unit, divisor)
    if not unit.known and (ratio := _ratio(words, spelt.RATIOS)).known:
        unit = ratio
    return replace(unit, per=per)


def _with_names(unit: Unit, labels: Sequence[str]) -> Unit:
    """Add what the names say of the measure. `t` of `CO2 per capita` is tonnes per person."""
    if unit.adds_up is False:
        return unit
    labels = [split_rate(label)[0] for label in labels]
    words = "; ".join(labels)
    if not unit.known and (ratio := _ratio(words, spelt.SCALED)).known:
        return ratio
    for label in labels:
        if divisors := _divisors(label, strict=unit.known):
            return _quotient(unit, divisors[0])
    if not unit.known:
        ratio = _ratio(words, spelt.RATIOS)
        return replace(ratio, size=None) if ratio.known else unit
    if has(r"(?:carbon|co2|ghg|emissions?|energy) intensity", words):
        return _quotient(unit, "unit")
    if unit.measure != "number" or unit.basis or gases.mentioned(words) or has("emission", words):
        return unit
    return replace(unit, measure="money" if has(spelt.GDP, words) else "people")


def _divisors(words: str, strict: bool) -> list[str]:
    """Return what the words divide by. With `strict`, only what is surely a divisor counts.

    A stroke divides only after an amount: `t CO2/plant`, but not `oil/gas` or `scope 1/2`.
    """
    parts = [part.strip() for part in _PER.split(words)]
    found: list[str] = []
    for above, sign, below in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        below = below.partition("(")[0].strip(" )") or below
        sure = read_amount(below).known or starts(spelt.DIVISOR, below)
        likely = not strict and not starts(spelt.NO_DIVISOR, below)
        last = re.split("[,(]", above.rstrip(")"))[-1].strip()
        follows = read_amount(last).known or has(r"(?:co2\w*|ghg|emissions?|gdp|^[a-z])$", last)
        if (sure and not strict) or ((sure or likely) and (follows or sign != "/")):
            found.append(below)
    return found


def _quotient(above: Unit, divisor: str) -> Unit:
    if not above.known or above.measure == "ratio":
        return Unit(measure="ratio")
    below = read_amount(divisor)
    if not below.known:
        below = Unit(measure="number", size=1.0, basis=divisor)
    return replace(
        above,
        measure=f"{above.measure}/{below.measure}",
        size=float(f"{above.size / below.size:.15g}") if above.size and below.size else None,
        basis=f"{above.basis}/{below.basis}".strip("/"),
    )


def _ratio(words: str, table: Mapping[str, tuple[str, float | None]]) -> Unit:
    return next((Unit("", *kind) for form, kind in table.items() if has(form, words)), UNKNOWN)


def _with_gas(unit: Unit, labels: Sequence[str], everything: str) -> Unit:
    """Add the gas, from the unit or else from the last name that has one, and what follows."""
    if unit.known and not unit.measure.startswith("mass"):
        return unit
    gas = unit.gas or next(filter(None, map(gases.named, reversed(labels))), "")
    equivalent = not unit.gas and "CO2e" in gases.mentioned(everything) and gas != "CO2"
    if equivalent or (unit.gas in ("", "CO2") and has("GWP", everything)):  # as PRIMAP has it
        gas = "CO2e"
    return replace(
        unit,
        gas=gas,
        gas_is_stated=bool(unit.gas),
        gwp=gases.stated_potential(everything) if gas == "CO2e" else "",
        is_emissions=(gases.is_greenhouse(gas) or (not gas and has("carbon emission", everything)))
        and unit.measure in ("mass", "")
        and not has(spelt.NO_EMISSIONS, everything),
    )


def _with_prices(unit: Unit, text: str, names: str) -> Unit:
    """Say whether money is at current prices, and whether each country has its own."""
    if not (unit.is_money or (not unit.known and has(spelt.GDP, names))):
        return unit
    nominal = has(spelt.NOMINAL, text) or (has(spelt.NOMINAL, names) and not has(spelt.REAL, text))
    local = has(spelt.LOCAL_MONEY, text if unit.currency and text else f"{text}; {names}")
    measure = "money" if nominal or local else unit.measure
    return replace(unit, measure=measure, is_nominal=nominal, is_local_currency=local)


def _coded(names: Sequence[str]) -> str:
    """Return the unit that a code of the World Bank states, or nothing."""
    for pattern, text in spelt.INDICATOR_CODES.items():
        if any(starts(f"{pattern}$", name.replace("_", ".")) for name in names):
            return text
    return ""


def _rewritten(text: str, rewrites: Mapping[str, str]) -> str:
    text = " ".join(unicodedata.normalize("NFKC", re.sub("(?<=10)(?=[³⁶⁹])", "^", text)).split())
    for pattern, plain in rewrites.items():
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return " ".join(text.split())
