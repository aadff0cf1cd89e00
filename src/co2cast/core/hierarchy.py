"""What adds up to what.

Series are added only if they are countries, if the table's own total confirms it, or if the config
says so.

The config says so by `total: true`, by naming the sums under `data.aggregates`, or by a group that
has the name and the numbers of one of the rows.

- Shipping, aviation, "Other" and "Rest of" are remainders. They are added, unless the table's own
  total shows that they are not.
- A region none of whose countries is present is a member, as the EU is beside China and India.
  Beside a country that some publishers put into it, it may overlap.
- A region all of whose countries are present is left out. Any other aggregate is left out of the
  World and of a confirmed total, and otherwise may overlap.

The table's own total is a row called Total, World or the like, or any row that equals all the
others, to rounding, in four years or more. If the series add up to more, rows that equal a sum of
others are looked for, among up to 300 that are no countries. They count as subtotals only if the
rest then adds up. Failing that, ours leaves out what the total exactly leaves out, such as memo
items or a second split. If that total is still over 2% below the sum, the run stops. The search
often fails with more series than years, and then nothing is guessed.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from co2cast.core.places import country_code, group_members
from co2cast.core.subtotals import (
    may_hold_a_total,
    parts_of,
    resolution,
    subtotals,
    sum_of_all,
    total_gap,
)
from co2cast.core.text import fold

WORLD, SHIPPING, AVIATION, TRANSPORT = "WLD", "XIS", "XIA", "XIT"
SLIGHT = 1e-4  # a share of a sum that its rounding may hide
NEAR, WIDEST_GAP = 0.02, 0.1  # how far below and above its parts a total may lie

_TRANSPORT = re.compile(r"\b(xi[ast]|international|bunkers?)\b")
_REST = re.compile(r"(all )?(others?|rest|row)\b(?!.*small states).*")
_A_TOTAL = re.compile(r"\b(totals?|all|sum|world|global)\b")
_THE_TOTAL = re.compile(r"(grand |net |national )?totals?|all( (?!other)\w+)?|sum")

# Countries that some publishers count in a region, and our list of its members does not.
_BORDERLINE = {
    "Europe": "ARM AZE CYP GEO GRL KAZ TUR",
    "Asia": "RUS",
    "Middle East": "CYP EGY TUR",
    "Middle East and North Africa": "AFG PAK SDN TUR",
    "Sub-Saharan Africa": "DJI",
}


@dataclass(frozen=True)
class Declared:
    """What a config says: the series that are `sums`, those that are not, and that none overlap."""

    sums: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)
    disjoint: bool = False


@dataclass(frozen=True)
class Hierarchy:
    """The series to forecast: `members`, and `remainders` such as shipping or "Other".

    `in_total` make up the total, and `own_total` is the table's row for it. `sums` holds the parts
    of each subtotal. If any series are `unsure`, they may overlap others, and there is no total.
    """

    members: list[str]
    remainders: list[str] = field(default_factory=list)
    in_total: list[str] = field(default_factory=list)
    sums: dict[str, list[str]] = field(default_factory=dict)
    own_total: str | None = None
    unsure: list[str] = field(default_factory=list)

    def parts_of(self, code: str) -> list[str]:
        return self.in_total if code == self.own_total else self.sums.get(code, [code])

    def with_remainder(self, code: str) -> "Hierarchy":
        return replace(self, remainders=[*self.remainders, code], in_total=[*self.in_total, code])


def is_country(code: str) -> bool:
    """Say whether a series' code is a country's."""
    return country_code(code) == code


def is_rest(name: str) -> bool:
    """Say whether a row is called what the others leave, as `Rest of world` is."""
    return bool(_REST.fullmatch(fold(name)))


def find_hierarchy(
    table: pd.DataFrame, places: pd.DataFrame, declared: Declared, world: bool, amount: bool = True
) -> Hierarchy:
    """Sort a table of years by series. `places` has each one's `name`, and if it is an `aggregate`.

    `world` says that its countries are nearly all that there are. Only an `amount` has sums.
    """
    names = {code: fold(name) for code, name in places["name"][table.columns].items()}
    free = [code for code in table if code not in declared.members]
    flagged = [code for code in free if places.at[code, "aggregate"]]
    stated = [code for code in free if code == WORLD or _THE_TOTAL.fullmatch(names[code])]
    rest = [code for code in flagged if is_rest(names[code])]
    transport = [code for code in flagged if _TRANSPORT.search(f"{fold(code)} {names[code]}")]
    totals = [c for c in flagged if _A_TOTAL.search(names[c]) and c not in rest + transport]
    totals = list(dict.fromkeys([*stated, *totals]))
    listed = [code for code in table if code not in totals and code not in declared.sums]
    if not listed:
        return Hierarchy(list(table), unsure=list(table) * (table.shape[1] > 1))
    if {SHIPPING, AVIATION} <= set(listed):
        listed = [code for code in listed if code != TRANSPORT]
    transport = [code for code in transport if code in listed]
    rest = [code for code in rest if code in listed and code not in transport]

    countries = {code for code in listed if is_country(code)}
    regions = [c for c in flagged if c in listed and c not in transport + rest]
    apart, covered = _regions({code: places.at[code, "name"] for code in regions}, countries)
    overlapping = [code for code in regions if code not in apart + covered] if countries else []
    members = [c for c in listed if c not in {*transport, *rest, *covered, *overlapping}]
    unknown = [code for code in members if code not in countries and code not in apart]

    if amount and members:
        extras = [transport + rest, transport, rest, [], transport + rest + overlapping]
        sure = [code for code in stated if code != WORLD or world]
        searched = [code for code in unknown if code in free]
        if found := _confirmed(table, members, extras, totals, sure, searched):
            return found
    if declared.disjoint and (apart or rest):  # among countries alone, a region is their sum
        members += overlapping
    if world or declared.disjoint:
        overlapping = []
    unknown += [c for c in apart if _may_hold(places.at[c, "name"], c) & countries]
    unsure = overlapping + ([] if declared.disjoint or declared.sums else unknown)
    if unsure and len(listed) > 1:
        return Hierarchy([c for c in table if c not in declared.sums], unsure=unsure)
    return Hierarchy(members, transport + rest, members + transport + rest)


def _regions(names: Mapping[str, str], countries: Collection[str]) -> tuple[list[str], list[str]]:
    """Return the regions that share no country with another row, and those with all of theirs."""
    held = {code: group_members(name) or group_members(code) for code, name in names.items()}
    known = {code: members for code, members in held.items() if members}
    outside = {code: members for code, members in known.items() if members.isdisjoint(countries)}
    apart = [
        code
        for code, members in outside.items()
        if all(members.isdisjoint(other) for name, other in outside.items() if name != code)
    ]
    return apart, [code for code, members in known.items() if members.issubset(countries)]


def _may_hold(name: str, code: str) -> set[str]:
    """Return the countries that a publisher's region may hold beyond its usual members."""
    members = group_members(name) or group_members(code)
    found = (codes for region, codes in _BORDERLINE.items() if group_members(region) == members)
    return set(next(found, "").split())


def _confirmed(
    table: pd.DataFrame,
    members: list[str],
    extras: list[list[str]],
    totals: list[str],
    sure: list[str],
    searched: list[str],
) -> Hierarchy | None:
    """Return the hierarchy that the table's own total confirms, if it has one.

    `totals` are called so, and the `sure` ones count however far off they are. Each of `extras` is
    a choice of remainders. Only `searched` series may be subtotals, or a total by another name.
    """
    if not totals and searched and (code := sum_of_all(table[members + extras[0]])) in searched:
        members = [each for each in members if each != code]
        return Hierarchy(members, extras[0], members + extras[0], {}, code)
    if not (totals or may_hold_a_total(table[members + extras[0]])):
        return None
    gap, code, extra = _nearest(table, totals, members, extras)
    sums: dict[str, list[str]] = {}
    if searched and not -SLIGHT <= gap <= NEAR:
        sums = subtotals(table[members + extras[0]], searched)
        finest = [each for each in members if each not in sums]
        size = table[finest + extras[0]].abs().mean()
        for whole, parts in sums.items():
            if not totals and size.drop(parts).sum() <= SLIGHT * size.sum():
                others = {name: each for name, each in sums.items() if name != whole}
                return Hierarchy(finest, extras[0], finest + extras[0], others, whole)
        if _fits((without := _nearest(table, totals, finest, extras))[0]):
            members, (gap, code, extra) = finest, without
        else:
            sums = {}
    if code is None:
        return None
    held = members + extra
    if code != WORLD and abs(gap) > SLIGHT:  # memo items, or two splits
        step = resolution(table[[code, *held]])
        if parts := parts_of(table[code], table[held], step):
            return Hierarchy(members, extra, parts, sums, code)
    return Hierarchy(members, extra, held, sums, code) if _fits(gap) or code in sure else None


def _fits(gap: float) -> bool:
    return -NEAR <= gap <= WIDEST_GAP


def _nearest(
    table: pd.DataFrame, totals: list[str], members: list[str], extras: list[list[str]]
) -> tuple[float, str | None, list[str]]:
    """Return the smallest gap of a total to the members and some extras, and those two."""
    gaps = [
        (gap, code, extra)
        for code in sorted(totals, key=WORLD.__ne__)
        for extra in map(list, dict.fromkeys(map(tuple, extras)))
        if np.isfinite(gap := total_gap(table[code], table[members + extra]))
    ]
    return min(gaps, key=lambda each: abs(each[0]) // SLIGHT, default=(np.nan, None, []))
