"""The record of the chances of a peak: how often the peak came, by the chance that it was given.

At each origin the chances are worked out for every series that stayed positive, and checked against
the years up to the horizon or the end of the data. A series gives many cases, so `series` is the
better count. In `peaks.csv`, `record` and `record_cases` repeat the figures of each chance's band.
"""

import numpy as np
import pandas as pd

from co2cast.config.breakdown import Breakdown
from co2cast.models.forecast import Forecast
from co2cast.outlook.answers.peaks import peak_table
from co2cast.outlook.answers.quantity import Quantities
from co2cast.outlook.forecast.scenario import Scenario
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.tables import table_of

EDGES = np.array([0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1])


def peak_cases(forecast: Forecast, past: Panel, today: Panel, horizon: int) -> pd.DataFrame:
    """Return the rows of peaks.csv at a past origin, and whether each series had peaked by then.

    A series counts if it has a positive value at the origin and in every year after it.
    """
    seen = today.series.filter(past.hierarchy.members).loc[: str(past.origin + horizon)]
    seen = seen.loc[:, (seen.iloc[-horizon - 1 :] > 0).all()]
    table = peak_table(Quantities(forecast, past, Breakdown(), 0), Scenario(), horizon)
    table = table.query("country in @seen.columns")
    size = seen.loc[str(past.origin)]
    return table.assign(
        origin=past.origin,
        peaked=table["country"].map(seen.idxmax().astype(str)).astype(str) <= table["period"],
        share=table["country"].map(size / size.sum()),
    )


def peak_scores(cases: pd.DataFrame) -> pd.DataFrame:
    """Return, for each band of chances, their mean, the share that peaked, and the Brier score."""
    rows = []
    ordered = cases.sort_values("origin", kind="stable")
    for band, own in ordered.groupby(_band(ordered["probability"])):
        chance, peaked = own["probability"], own["peaked"].astype(float)
        means = chance.mean(), peaked.mean(), np.average(peaked, weights=own["share"])
        counts = len(own), own["country"].nunique()
        rows.append((*EDGES[band : band + 2], *counts, *means, np.mean((chance - peaked) ** 2)))
    return table_of("peak_scores", rows)


def beside_record(peaks: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Add to each chance the share of past cases in its band that peaked, and their number."""
    record = scores.set_axis(_band(scores["lower"])).reindex(_band(peaks["probability"]))
    cases = record["cases"].astype(float).fillna(0).astype(int)
    return peaks.assign(record=record["peaked"].to_numpy(float), record_cases=cases.to_numpy())


def _band(chances: pd.Series) -> np.ndarray:
    return np.digitize(chances.to_numpy(float), EDGES[1:-1])
