"""Components' paths: shares of each path of the total, which add up to it.

A share s is followed as asinh(s / small), where small is 1%, or a tenth of the largest that s has
been if that is less. This is a logarithm for a large share of either sign, and passes through zero,
so a fuel can run out and a sector can be a sink.

The shares are scaled to add up, which narrows the largest one's interval. With sinks they are
shares of the gross amount, which is the total over their net sum. The nearer that sum is to zero,
the nearer the gross amount stays to its last value. A component takes no sign that it never had.

A component that is zero follows a random past case: a series within a factor of 2 in size that
lacked it, in the last 40 years. Size matters, as within ten years 1% of the series under 0.3 Mt
took up coal or gas, and about a quarter of those over 10 Mt. Where no more than a fifth of the
cases started, it stays at zero, so its intervals leave out that chance. While the chance is small,
the mean can lie above an 80% interval of 0 to 0. `Rest`, remainders such as shipping, and an
inventory's cells never start.

More than 30 components share one drift and one response, which is five times faster and 0.5% worse,
and have no term for clean power. None of them passes three times its largest share so far, or three
times its median if that is more, since tiny ones would otherwise get huge ranges. Forecasting each
cell with the pooled model is as accurate as shares are, but makes their sum's intervals too narrow.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.outlook.models.clean_power import displacement
from co2cast.outlook.models.conditional.model import ConditionalModel
from co2cast.outlook.models.conditional.terms import Quantities
from co2cast.outlook.panel.eligibility import LONGEST_LAG
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.panel.parts import Parts
from co2cast.streams import stream

SMALL_SHARE, DAMPING = 0.01, 0.9
MOST_KINDS = 30  # more components share their coefficients, which keeps the regression small
REACH = 3  # times its largest so far, or its median: the most that one of those then reaches
AT_ONCE = 32  # components are drawn in batches, to bound the memory
START_YEARS, START_MEMORY = 10, 30  # how long a past start is followed, and how old it may be
LIKE_SIZE = 2  # series are alike if their emissions are within this factor
LEAST_STARTS = 0.2  # where fewer like series started a component, it stays absent


class ShareModel:
    """Splits paths of the total, a series at a time."""

    def __init__(self, past: Panel, parts: Parts, paths: int, horizon: int, seed: int) -> None:
        self.parts, self.horizon, self.seed = parts, horizon, seed
        self.shares = parts.shares
        years, series, count = self.shares.shape

        self.largest = np.abs(np.nan_to_num(self.shares)).max(axis=0)
        self.small = np.clip(self.largest / 10, 1e-12, SMALL_SHARE)

        labels = pd.MultiIndex.from_product([parts.total.columns, parts.names])

        def columns(values: Floats) -> pd.DataFrame:
            table = np.broadcast_to(values, self.shares.shape).reshape(years, -1)
            return pd.DataFrame(table, columns=labels)

        displaced = displacement(past)
        shares = Quantities(
            level=columns(np.arcsinh(self.shares / self.small)),
            emissions=columns(parts.total.to_numpy()[..., None]),
            size=columns(np.abs(parts.amounts) * (self.shares != 0)),
            kind=np.tile(np.arange(count), series),
            damping=DAMPING,
            shares=True,
            mix=self.shares,
            alike=count > MOST_KINDS,
            displaced=None if displaced is None else columns(displaced.to_numpy()[..., None]),
        )
        self.model = ConditionalModel(shares, paths, horizon, seed, "shares")
        self.gross = np.abs(parts.amounts).sum(axis=-1)
        # A country may take up a fuel. An inventory's empty cell is a source that it lacks or shut.
        kinds = range(0 if parts.is_inventory else count - 1)
        self.starts = [Starts.of(self.shares[..., kind], self.gross) for kind in kinds]

    @property
    def displacement(self) -> Floats:
        """How each component's log responds to the share that clean power displaces."""
        terms = (f"clean_power {kind}" for kind in range(len(self.parts.names)))
        return np.array([np.mean(self.model.coefficients.get(term, 0)) for term in terms])

    def latest(self, code: str) -> Floats | None:
        """Return a series' last shares, or None if it has none from the last few years."""
        recent = self.shares[-LONGEST_LAG - 1 :, self.parts.total.columns.get_loc(code)]
        known = recent[~np.isnan(recent[:, 0])]
        return known[-1] if len(known) else None

    def constant(self, code: str, total: Floats) -> Floats:
        """Return (path, component, year) if the last shares held. Without any, all is the rest."""
        latest = self.latest(code)
        if latest is None:
            return np.eye(len(self.parts.names))[-1, :, None] * total[:, None]
        shares = self._blank(*total.shape)
        shares[:] = latest[:, None]
        return self._add_up(code, shares, total)

    def draw(self, code: str, total: Floats, published: Floats, may_start: bool) -> Floats:
        """Split a series' (path, year) into (path, component, year).

        Its shares respond to `published`, which is the total without revisions of its past.
        """
        latest = self.latest(code)
        if latest is None:
            return self.constant(code, total)
        place, rng = self.parts.total.columns.get_loc(code), stream(self.seed, "shares", code)
        shares = self._blank(len(total), self.horizon)
        gross = self.gross[self.gross[:, place] > 0, place][-1]
        for kind in np.flatnonzero((latest[:-1] == 0) & (may_start and bool(self.starts))):
            followed = np.minimum(np.arange(self.horizon), START_YEARS - 1)
            shares[:, kind] = rng.choice(self.starts[kind].like(gross), len(total))[:, followed]
        present = np.flatnonzero(latest)
        for some in np.split(present, range(AT_ONCE, len(present), AT_ONCE)):
            level = self.model.draw(place * len(latest) + some, published)
            drawn = self.small[place, some, None] * np.sinh(level.clip(-7, 7))
            if self.model.past.alike:  # among so many, some are tiny and leap from year to year
                most = np.fmax(self.largest[place, some, None], np.abs(np.median(drawn, axis=0)))
                drawn = drawn.clip(-REACH * most, REACH * most)
            shares[:, some] = drawn
        # A component takes no sign that it has never had in this series.
        past = self.shares[:, place]
        sink, source = (past < 0).any(axis=0), (past > 0).any(axis=0)
        least, most = np.where(sink, -np.inf, 0), np.where(sink & ~source, 0, np.inf)
        shares.clip(least[:, None], most[:, None], out=shares)
        np.copyto(shares, latest[:, None], where=~shares.any(axis=1, keepdims=True))
        return self._add_up(code, shares, total)

    def _blank(self, paths: int, years: int) -> Floats:
        """Return zeros as (path, component, year), with a year's paths side by side in memory."""
        return np.moveaxis(np.zeros((len(self.parts.names), years, paths)), -1, 0)

    def _add_up(self, code: str, shares: Floats, total: Floats) -> Floats:
        """Turn shares of the gross amount into amounts that add up to the total, in place.

        The gross amount is the total over the net share. The more sinks cancel sources, the less
        that tells, and the nearer it stays to the last one. What is then missing is spread by size.
        """
        gross = self.gross[:, self.parts.total.columns.get_loc(code)]
        size, whole = np.abs(shares), total[:, None]
        scale = size.sum(axis=1, keepdims=True)
        net = shares.sum(axis=1, keepdims=True) / scale
        doubt = (1 - np.abs(net)) ** 2 / 4
        amount = (np.abs(whole * net) + doubt * gross[gross > 0][-1]) / (net**2 + doubt)
        shares *= amount / scale
        size *= (whole - amount * net) / scale
        return np.add(shares, size, out=shares)


@dataclass(frozen=True)
class Starts:
    """What became of one component's share where it was absent, as (case, year), and the size of
    each case's series then."""

    shares: Floats
    size: Floats

    @classmethod
    def of(cls, shares: Floats, size: Floats) -> "Starts":
        """Collect the cases from arrays of years by series."""
        shares, size = shares[-START_MEMORY - START_YEARS :], size[-START_MEMORY - START_YEARS :]
        start, series = np.nonzero(shares[:-START_YEARS] == 0)
        after = shares[start[:, None] + np.arange(1, START_YEARS + 1), series[:, None]]
        known = ~np.isnan(after).any(axis=1)
        return cls(after[known], size[start, series][known])

    def like(self, size: float) -> Floats:
        """Return the cases of about this size. Large emitters take up a fuel, and tiny ones do not.

        A start too rare to show in an 80% interval would only lift the mean out of it.
        """
        cases = self.shares[np.abs(np.log(self.size / size)) <= np.log(LIKE_SIZE)]
        common = np.count_nonzero(cases[:, -1]) > LEAST_STARTS * len(cases)
        return cases if common else np.zeros((1, START_YEARS))
