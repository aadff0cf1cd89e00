"""Where each projection falls in our forecast's distribution.

`probability_below` is the share of the baseline's paths below the projection, or is read from a
model's quantiles. A policy scenario is no forecast: a low figure says that it is far from the
present course, and not that its authors erred.
"""

from statistics import NormalDist

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.config.outlook import LONGEST_HORIZON, Span
from co2cast.core.errors import listing
from co2cast.models.forecast import Forecast
from co2cast.outlook.forecast.paths import has_paths, paths_of
from co2cast.outlook.forecast.quantiles import quantiles_at
from co2cast.outlook.knowledge.knowledge import Knowledge
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.projections.tables import COLUMNS, LINE, table_of
from co2cast.outlook.tables import Tables, join_rows

DRAWS = 2000  # evenly spaced quantiles, which stand in for paths where a model gives none


def compare_projections(
    read: Tables, scored: Tables, known: Knowledge, forecast: Forecast, model: str, span: Span
) -> Tables:
    """Return all tables on projections. Without any, `read` and `scored` may be empty."""
    tables = {name: scored.get(name, table_of(name)) for name in COLUMNS}
    if not len(points := read.get("points", pd.DataFrame())):
        return tables
    panel = known.panel
    end = panel.origin + span.years_after(panel.origin)
    shown = _in_view(points[points["year"] > panel.origin], end).assign(probability_below=np.nan)
    for place, own in shown[shown["year"] <= end].groupby("country"):
        if place not in forecast.declined:
            draws = _draws(forecast, panel, str(place))[:, own["year"] - panel.origin - 1]
            shown.loc[own.index, "probability_below"] = (draws < own["value"].to_numpy()).mean(0)
    shown = shown.assign(period=shown["year"].astype(str), model=model)
    shown["common_year"] = shown["common_year"].astype("Int64")
    notes = [
        (source, "years", f"{source} {text}")
        for source in points["source"].unique()
        for text in _gaps(shown[shown["source"] == source], panel, end)
    ]
    notes_in_turn = [read["notes"], table_of("projection_notes", notes), scored["notes"]]
    return tables | {
        "projections": shown[COLUMNS["projections"]].reset_index(drop=True),
        "projection_notes": join_rows(notes_in_turn),
    }


def _in_view(points: pd.DataFrame, end: int) -> pd.DataFrame:
    """Keep each line up to its first point at or after the end, so that it can be drawn so far."""
    later = points["year"].where(points["year"] >= end)
    last = later.groupby([points[key] for key in LINE]).transform("min")
    return points[points["year"] <= last.fillna(end)]


def _draws(forecast: Forecast, panel: Panel, place: str) -> Floats:
    """Return a place's (draw, year)."""
    if has_paths(forecast, panel, place):
        return paths_of(forecast, panel, place)
    scores = np.array([NormalDist().inv_cdf((rank + 0.5) / DRAWS) for rank in range(DRAWS)])
    return quantiles_at(forecast.quantiles[panel.history.columns.get_loc(place)], scores).T


def _gaps(shown: pd.DataFrame, panel: Panel, end: int) -> list[str]:
    """Say why a source has no probability, in some places or at all."""
    if shown.empty:
        return [f"is not drawn: it has no year after {panel.origin}."]
    if (first := int(shown["year"].min())) > end:
        remedy = f" 'outlook.until: {first}' would reach it." * (
            first <= panel.origin + LONGEST_HORIZON
        )
        return [
            f"has no probability: it starts in {first}, and the forecast ends in {end}.{remedy}"
        ]
    lacking = shown.loc[shown["probability_below"].isna() & (shown["year"] <= end), "country"]
    text = f"has no probability for {listing(panel.names[lacking.unique()])}: we have no forecast."
    return [text] * bool(len(lacking))
