"""Telling an inventory's parts from its own totals, and checking that they add up to those.

The file's totals are never added to their parts. They are checks, which allow for the file's
rounding and 0.1% more.

- A total or subtotal with no rows under it is a part, whose missing label is `Undivided`.
- A second total that does not match, such as `Total excluding LULUCF`, is left out with a note. So
  are rows that start with `of which` or `Memo`.
- A row with an ordinary label whose numbers are the sum of other rows is a subtotal, if the file's
  total confirms it. With no total, the run stops.
- Parts that miss their total stop the run, and so does a row that stands twice.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.divisions import are_gases
from co2cast.core.errors import InputError, listing
from co2cast.core.subtotals import subtotals
from co2cast.data.inventory.outline import Holds, holding, plain_labels
from co2cast.data.inventory.rows import Rows

SLACK = 0.001  # beyond rounding, parts may miss their total by this share of their sizes
STEADY_SHARE = 0.01  # parts whose shares move by less are multiples, which can add up by chance


@dataclass(frozen=True)
class Totals:
    """`cube` has every row's numbers as (country, period, cell), and `rounding` their margins.

    A row is a total of a country if it holds another row of that country, and otherwise a part.
    """

    rows: Rows
    cube: Floats
    rounding: Floats
    by_division: list[Holds]

    @cached_property
    def holds(self) -> Holds:
        """Whether one cell holds another, and more than that."""
        holds = np.all(self.by_division, axis=0)
        return holds & ~holds.T

    @cached_property
    def is_part(self) -> Holds:
        """By country and cell."""
        present = ~np.isnan(self.cube).all(axis=1)
        return present & (present.astype(np.float32) @ self.holds.T == 0)

    @cached_property
    def parts(self) -> Floats:
        return np.where(self.is_part[:, None], self.cube, np.nan)

    @cached_property
    def misses(self) -> Holds:
        """Whether a total differs from its parts, wherever it and any of those have a number."""
        given, held = ~np.isnan(self.parts), self.holds.T.astype(float)
        allowed = np.nan_to_num(self.rounding + SLACK * np.abs(self.parts)) @ held + self.rounding
        return (given @ held > 0) & (np.abs(self.cube - np.nan_to_num(self.parts) @ held) > allowed)

    @cached_property
    def unmatched(self) -> Holds:
        """By country and cell: totals of something else, beside one of like labels that matches."""
        alike = np.all(self.by_division, axis=0) & ~self.holds
        missed = self.misses.any(axis=1)
        matched = ~np.isnan(self.cube).all(axis=1) & ~missed & ~self.is_part
        return missed & (matched.astype(np.float32) @ alike > 0)

    @property
    def faults(self) -> Holds:
        return self.misses & ~self.unmatched[:, None]

    @cached_property
    def stated(self) -> Floats:
        """The file's own total of everything, as (country, period)."""
        whole = (self.rows.labels.apply(plain_labels) == "").all(axis=1).to_numpy()
        stated = np.full(self.cube.shape[:2], np.nan)
        for cell in np.flatnonzero(whole):
            usable = np.isnan(stated) & ~self.unmatched[:, cell, None]
            stated[usable] = self.cube[..., cell][usable]
        return stated


def find_totals(rows: Rows, factors: Floats) -> tuple[Totals, list[str]]:
    """Return the checked rows, and notes. `factors` bring each value to the common unit.

    A sum that only the numbers show counts where it makes the parts match a stated total.
    """
    rounding = rows.values.groupby(["table", factors])["value"].transform(_rounding)
    cubes = rows.cube(rows.values["value"] * factors), rows.cube(rounding * factors)
    totals, notes = Totals(rows, *cubes, holding(rows.labels)), []
    _check_overlap(totals)
    missed = totals.faults.any()
    if (missed or np.isnan(totals.stated).all()) and (sums := _unmarked_sums(totals)):
        mended = Totals(rows, *cubes, holding(rows.labels, sums))
        if not missed:
            raise _unconfirmed(rows, *next(iter(sums.items())))
        if not mended.faults.any():
            found = listing(f"'{label}'" for _, label in sums)
            totals, notes = mended, [f"taken as sums of other rows, as the total confirms: {found}"]
    if totals.faults.any():
        raise _missed(totals)
    if len(cells := np.flatnonzero(totals.unmatched.any(axis=0)).tolist()):
        names = listing(f"'{rows.name(cell)}'" for cell in cells)
        notes.append(f"left out, as totals of something other than all the parts: {names}")
    return totals, notes


def _rounding(values: pd.Series) -> Floats:
    """Return half the last digit, by the most decimals and the most figures that any value has."""
    x = np.abs(values.to_numpy())
    leading = 10 ** np.floor(np.log10(np.where(x > 0, x, 1e-300)))

    def step(numbers: Floats) -> float:
        exact = (d for d in range(10) if np.allclose(numbers.round(d), numbers, 1e-12, 0))
        return 10.0 ** -next(exact, 10)

    return np.maximum(step(x), min(step(x / leading), 0.01) * leading) / 2 * 1.001


def _check_overlap(totals: Totals) -> None:
    """Refuse parts that share something, as the totals of a sector and of a gas do."""
    meet = np.all([holds | holds.T for holds in totals.by_division], axis=0)
    for first, second in np.argwhere(np.triu(meet & ~totals.holds & ~totals.holds.T, 1)):
        if (both := totals.is_part[:, first] & totals.is_part[:, second]).any():
            rows = totals.rows
            raise InputError(
                f"{rows.holding(int(both.argmax()), None, [first, second])}:"
                f" '{rows.name(first)}' and '{rows.name(second)}' overlap, and no rows divide them"
                " further. Keep one kind of them with `where`."
            )


def _unmarked_sums(totals: Totals) -> dict[tuple[str, str], list[str]]:
    """Find the labels whose numbers are the sum of other labels', in the fullest country."""
    parts = totals.parts[np.isfinite(totals.parts).sum(axis=(1, 2)).argmax()]
    found = {}
    for name, labels in totals.rows.labels.items():
        table = pd.DataFrame(parts.T).groupby(labels).sum(min_count=1).dropna(how="all").T
        for label, members in subtotals(table, list(table)).items():
            shares = table[members].div(table[label].where(table[label] != 0), axis=0)
            if (shares.max() - shares.min()).max() > STEADY_SHARE:
                found[str(name), label] = members
    return found


def _unconfirmed(rows: Rows, sum_of: tuple[str, str], members: list[str]) -> InputError:
    division, label = sum_of
    own = rows.values["cell"].isin(np.flatnonzero(rows.labels[division] == label))
    return InputError(
        f"{rows.where(rows.values[own])}: '{label}' equals the sum of {listing(members)}, and would"
        f' count twice. Leave it out with `without: {{{division}: "{label}"}}` or, if it is a part'
        " of its own, add a row for the total."
    )


def _missed(totals: Totals) -> InputError:
    """Describe the narrowest total that is missed, in the last period in which it is."""
    rows, faults = totals.rows, totals.faults
    cell = min(
        np.flatnonzero(faults.any(axis=(0, 1))).tolist(), key=lambda c: totals.holds[c].sum()
    )
    country = int(faults[..., cell].any(axis=1).argmax())
    time = (times := np.flatnonzero(faults[country, :, cell]))[-1]
    parts = np.where(totals.holds[cell], totals.parts[country, time], np.nan)
    stated, added = totals.cube[country, time, cell], np.nansum(parts)
    remedy = "Correct or add rows, or leave out those that do not belong with `without`"
    for name, labels in rows.labels.items():
        sizes = pd.Series(parts).groupby(labels).sum()
        if len(extra := sizes.index[np.isclose(sizes, added - stated, rtol=0.02, atol=0)]) == 1:
            remedy = (
                f"The gap is the size of '{extra[0]}'. Leave out that or the total, as in"
                f' `without: {{{name}: "{extra[0]}"}}`'
            )
    if len({item.unit for item in rows.items}) > 1 and rows.labels.apply(are_gases).any():
        remedy += ", and see that 'outlook.gwp' is the file's"
    others = f", and likewise in {len(times) - 1} more periods" * (len(times) > 1)
    of_parts = rows.holding(country, time, np.flatnonzero(~np.isnan(parts)))
    total = rows.holding(country, time, [cell])
    return InputError(
        f"{total}: '{rows.name(cell)}' is {stated:,.6g}{rows.at(country, time)}, but its parts"
        f" ({of_parts.removeprefix(total.rpartition(', row')[0] + ', ')}) add up to"
        f" {added:,.6g}{others}. {remedy}."
    )
