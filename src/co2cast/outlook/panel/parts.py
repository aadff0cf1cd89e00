"""The past of a study's components, or of its inventory's cells, set against their total.

- Another unit of mass is converted, and so is per cent. A component with no unit is in the
  response's, if that has none either or the components add up to it.
- What the components leave is `Rest`, unless it is only rounding. If they exceed the total it is
  negative, and over 1.5 times the total is refused.
- An empty cell is zero. It is a gap if the component had over 1% shortly before, and the others
  leave room for it.
- A split that ends up to 5 years early is forecast from its own last year. A series with no recent
  split is all `Rest`, also in its sums.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.config.breakdown import REST
from co2cast.core import divisions
from co2cast.core.errors import InputError, listing
from co2cast.outlook.panel.eligibility import LONGEST_LAG
from co2cast.outlook.panel.panel import Panel

Margins = dict[tuple[str, ...], list[int]]

COMPONENT = "component"  # the one division of `outlook.components`
ROUNDING = 0.005  # components that miss their total by less than this share add up to it


@dataclass(frozen=True)
class Parts:
    """A total split into `names`, as `amounts` of (year, series, component).

    The last component is the rest. A year in which a series' split is not known is all NaN.
    `labels` has a row for each component, and a column for each division.
    """

    total: pd.DataFrame
    names: list[str]
    amounts: Floats
    labels: pd.DataFrame

    @property
    def shares(self) -> Floats:
        """Shares of the gross amount, where a sink counts by its size. Rounding leaves no rest."""
        gross = np.abs(self.amounts).sum(axis=-1, keepdims=True)
        shares = self.amounts / np.where(gross > 0, gross, np.nan)
        rest = shares[..., -1]
        known = np.append(rest[~np.isnan(rest)], 0)
        only_rounding = np.abs(known).max() <= ROUNDING and abs(known.mean()) < ROUNDING / 10
        least = ROUNDING if only_rounding else 1e-4
        rest[(rest >= -ROUNDING) & (rest <= least)] = 0
        return shares

    @property
    def split_lately(self) -> pd.Series:
        """Whether each series has a split in its last few years."""
        recent = self.amounts[-LONGEST_LAG - 1 :]
        return pd.Series((np.abs(recent).sum(axis=-1) > 0).any(axis=0), self.total.columns)

    @property
    def is_inventory(self) -> bool:
        return list(self.labels.index) != list(self.labels.iloc[:, 0])

    def margins(self, rest: bool) -> Margins:
        """Return the components of every sum, by its labels, with `All` for those it sums over."""
        if not self.is_inventory:
            return {(name,): [k] for k, name in enumerate(self.names[: None if rest else -1])}
        return divisions.margins(self.labels[: None if rest else -1])

    def select(self, text: str) -> list[int]:
        """Return the components that a name means: `coal`, `CO2` or `Power Industry | CO2`."""
        return divisions.select(self.labels, text)


def cell_labels(panel: Panel) -> pd.DataFrame:
    """Return the labels that `outlook.split` gave to the response's cells, by variable."""
    about = panel.source.about
    cells = about["cell"][about["cell"] != ""] if "cell" in about else {}
    return pd.DataFrame.from_dict({name: json.loads(x) for name, x in cells.items()}, "index")


def part_names(panel: Panel, components: Sequence[str]) -> list[str]:
    """Return the variables that divide the response: the components, or else its cells."""
    return list(components or cell_labels(panel).index)


def read_parts(panel: Panel, components: Sequence[str]) -> Parts:
    """Return a panel's components or cells, in the response's unit."""
    if not components and len(labels := cell_labels(panel)):
        amount = panel.plan.scope.amount
        cells = {name: panel.source.annual(name, amount) for name in labels.index}
        rest = pd.DataFrame(REST, [REST], labels.columns)
        return replace(split(panel.response, cells), labels=pd.concat([labels, rest]))
    named, whole, unitless = {}, panel.unit, []
    for name in components:
        amount = panel.source.unit(name).adds_up is not False
        unit = panel.source.annual_unit(name, amount)
        table = panel.source.annual(name, amount).reindex_like(panel.response)
        if unit.fraction:
            table *= unit.fraction * panel.response
        elif not (unit.text or amount):
            raise InputError(f"'{name}' has no unit. Give it one under 'data.units', such as %.")
        elif unit.text or unit.needs_gwp(whole):
            try:
                table *= unit.to(whole, panel.plan.scope.gwp)
            except InputError as error:
                raise InputError(
                    f"'{name}' is no part of '{panel.plan.response}': {error} Name another"
                    " variable, or correct a unit under 'data.units'."
                ) from None
        named[name] = table
        unitless += [name] * bool(whole.text and not unit.text)
    parts = split(panel.response, named)
    if unitless and np.nanmax(np.abs(parts.shares[..., -1]), initial=0) > ROUNDING:
        raise InputError(
            f"'{panel.plan.response}' is in {whole.text}, and {listing(unitless)} in no stated"
            " unit. Give one under 'data.units'."
        )
    return parts


def split(total: pd.DataFrame, named: Mapping[str, pd.DataFrame]) -> Parts:
    """Set the named components against their total, and add the rest.

    Publishers leave a fuel that is not burnt empty, so an empty cell is zero. It is a gap if the
    component was large shortly before, and the others leave room for at least half of that.
    """
    tables = [table.reindex_like(total) for table in named.values()]
    given = np.stack(tables, axis=-1)
    before = np.stack([table.ffill(limit=LONGEST_LAG).abs() for table in tables], axis=-1)
    lost = np.nansum(np.where(np.isnan(given), before, 0), axis=-1)
    rest = total.to_numpy() - np.nansum(given, axis=-1)
    gap = (lost > 2 * ROUNDING * total.abs().to_numpy()) & (np.abs(rest) > lost / 2)
    amounts = np.concatenate([np.nan_to_num(given), rest[..., None]], axis=-1)
    unreported = np.isnan(given).all(axis=-1) & (rest != 0)
    amounts[gap | np.isnan(rest) | unreported] = np.nan
    names = [*named, REST]
    return Parts(total, names, amounts, pd.DataFrame({COMPONENT: names}, names))
