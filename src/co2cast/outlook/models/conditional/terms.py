"""What is known of a quantity in a year, and the terms that are built from that.

- x: the quantity's short and long trend and the emissions' trend, damped by 0.9 a year for shares
  and gases and 0.97 otherwise; its last step; a drift for each kind of component; clean power.
- w: its own past response to the emissions; a response for each kind, which may grow with log h.
- z: log h, its recent volatility and their product; its size; the age of a past outcome; for a
  share, the size of u against the emissions' usual move.

What clean power takes off a total is part of u, so it falls on the fuels that take up swings. Each
kind k also has the term h pace (1 for k itself, less k's share), which lets it give way more or
less than that. Without it oil would bear a quarter of what solar and wind displace. Names play no
part: which fuels give way is learnt, and cement's part is a correlation that the model cannot tell
from an effect.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from co2cast.arrays import Floats, Integers
from co2cast.outlook.models.clean_power import recent_pace
from co2cast.outlook.models.panel_regression import State, Terms
from co2cast.outlook.models.trends import (
    LONG,
    SHORT,
    damped,
    fading_mean,
    year_before,
    yearly_changes,
)
from co2cast.outlook.panel.eligibility import logs

LARGEST_STEP = 0.2  # one wild year counts as no more than this in a trend
LARGEST_SURPRISE = 2  # in logs
USUAL_MISS = 0.03

# Normal priors, as (mean, standard deviation). They decide only in a study of a few series.
PRIOR = {
    "long_trend": (0.3, 0.3),
    "short_trend": (0.3, 0.3),
    "last_step": (0, 0.1),
    "emissions_trend": (0, 0.2),
    "drift": (0, 0.01),
    "clean_power": (0, 1),
    "own_response": (0.5, 0.3),
    "slow_response": (0, 0.05),
    "response": (0, 0.2),
    "scale": (0, 0.3),
    "scale_horizon": (0.6, 0.1),
    "scale_volatility": (1, 0.1),
    "scale_reversion": (0, 0.05),
    "scale_size": (0, 0.05),
    "scale_age": (0, 0.1),
    "scale_shock": (0, 0.2),
}


@dataclass(frozen=True)
class Quantities:
    """What is known at the origin. Each table has consecutive years by quantities, in one order.

    `emissions` are those of each quantity's series, and `size` is its weight, which is 0 where its
    next changes are not to be learnt from. `kind` numbers the kinds from 0. `damping` is the share
    of a trend that survives a year. The last `sums` columns are sums of others, and teach nothing.
    `level` is a logarithm, or for `shares` an asinh, whose errors' scale may grow with u.
    `displaced` is the share of those emissions that each year's new clean power displaced,
    and `mix` the shares of all kinds in them, as (year, series, kind). Kinds that are `alike` share
    all their coefficients, and none gives way to clean power more than another.
    """

    level: pd.DataFrame
    emissions: pd.DataFrame
    size: pd.DataFrame
    kind: Integers
    damping: float
    sums: int = 0
    shares: bool = False
    displaced: pd.DataFrame | None = None
    mix: Floats | None = None
    alike: bool = False

    @property
    def kinds(self) -> int:
        """How many kinds have coefficients of their own."""
        return 1 if self.alike else int(self.kind.max()) + 1


def states(past: Quantities) -> State:
    """Summarise each quantity's past up to each year, as arrays of years by quantities."""
    level, size = past.level.to_numpy(float), past.size.fillna(0).to_numpy(float)
    emissions, mean = logs(past.emissions).to_numpy(), partial(fading_mean, at_first=0)
    step, growth = (yearly_changes(x).clip(-LARGEST_STEP, LARGEST_STEP) for x in (level, emissions))
    long, short, emissions_trend = mean(step, LONG), mean(step, SHORT), mean(growth, LONG)
    off, swing = step - long, growth - emissions_trend
    miss = np.abs(yearly_changes(level) - year_before(short)).clip(max=1)
    learnt = np.arange(level.shape[1])[::-1] >= past.sums
    state = {
        "level": level,
        "emissions": emissions,
        "long_trend": long,
        "short_trend": short,
        "last_step": np.nan_to_num(step),
        "emissions_trend": emissions_trend,
        # The slope of its steps on those of the emissions, shrunk where they move by under 2%.
        "response": mean(off * swing, LONG) / (mean(swing**2, LONG) + 0.02**2),
        "volatility": fading_mean(miss, LONG / 2, USUAL_MISS) + 0.001,
        "emissions_volatility": fading_mean(np.abs(swing), LONG, USUAL_MISS) + 0.005,
        "size": size / np.fmax(size, size @ learnt[:, None] + 1e-300),
        "steps": np.isfinite(step).cumsum(axis=0) * learnt.astype(float),
        "kind": np.broadcast_to(past.kind * float(not past.alike), level.shape),
    }
    if past.displaced is not None and past.mix is not None and not past.alike:
        state["pace"] = recent_pace(past.displaced)
        state["displaced"] = np.nancumsum(past.displaced, axis=0)
        for kind, share in enumerate(np.moveaxis(np.abs(past.mix), -1, 0)):
            state[f"share {kind}"] = share.repeat(past.kinds, axis=1)
    return state


def terms(
    past: Quantities, state: State, horizon: Floats, age: Floats | float = 0
) -> tuple[Terms, Terms, Terms]:
    """Return x, w and z for a change over `horizon` years that ended `age` years ago."""
    ones, carried = np.ones_like(state["level"] * horizon), damped(horizon, past.damping)
    # What all quantities share is a change in logs, which moves an asinh less as it nears zero.
    slope = ones * np.tanh(state["level"]) if past.shares else ones
    kinds = {kind: slope * (state["kind"] == kind) for kind in range(past.kinds)}
    x = {
        "long_trend": carried * state["long_trend"],
        "short_trend": carried * state["short_trend"],
        "last_step": ones * state["last_step"],
        "emissions_trend": slope * carried * state["emissions_trend"],
        **{f"drift {kind}": horizon * is_kind for kind, is_kind in kinds.items()},
    }
    for kind in kinds if "pace" in state else []:
        # If a kind is displaced, its share falls by less than its amount, and the others' rise.
        of_share = kinds[kind] - slope * state[f"share {kind}"]
        x[f"clean_power {kind}"] = horizon * state["pace"] * of_share
    w = {
        "own_response": ones * state["response"],
        **{f"slow_response {kind}": np.log(horizon) * is_kind for kind, is_kind in kinds.items()},
        **{f"response {kind}": is_kind for kind, is_kind in kinds.items()},
    }
    z = {
        "scale": ones,
        "scale_horizon": ones * np.log(horizon),
        "scale_volatility": ones * np.log(state["volatility"]),
        "scale_reversion": np.log(state["volatility"] / USUAL_MISS) * np.log(horizon),
        "scale_size": ones * np.log(state["size"].clip(min=1e-6)),
        "scale_age": ones * age / 20,
    }
    return x, w, z


def surprise(past: Quantities, state: State, horizon: Floats, emissions: Floats) -> Floats:
    """Return u, given the emissions `horizon` years on. It is 0 if they did not start positive."""
    expected = state["emissions"] + damped(horizon, past.damping) * state["emissions_trend"]
    beyond_trend = np.log(emissions.clip(min=1e-30)) - expected
    beyond_trend[np.isnan(beyond_trend)] = 0
    return beyond_trend.clip(-LARGEST_SURPRISE, LARGEST_SURPRISE, out=beyond_trend)


def shock(state: State, horizon: Floats, u: Floats) -> Floats:
    """Return a share's last term of z, which grows with u in multiples of the usual move."""
    return np.log(1 + u**2 / (state["emissions_volatility"] ** 2 * horizon)) / 2
