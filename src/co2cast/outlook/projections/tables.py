"""The columns of the result tables on projections.

`value` and `common_value` are in the response's unit. A line with no point in the forecast's last
year also has its next, with no probability. `error` and `our_error` are weighted by size, and the
`plain_` ones are not. The country `All` is the series together.
"""

from collections.abc import Iterable, Sequence

import pandas as pd

LINE = ["source", "scenario", "country"]
COLUMNS = {
    "projections": [
        *(*LINE, "period", "value", "probability_below", "model", "published", "published_unit"),
        *("common_year", "common_value", "scope"),
    ],
    "projection_notes": ["source", "topic", "note"],
    "projection_backtest": [
        *(*LINE, "origin", "period", "actual", "value", "q0.1", "q0.5", "q0.9"),
        *("model", "release", "ex_post"),
    ],
    "projection_scores": [
        *(*LINE, "origin", "first_year", "last_year", "cases", "series", "error", "our_error"),
        *("plain_error", "our_plain_error", "our_coverage_80", "model", "ex_post"),
    ],
}


def table_of(name: str, rows: Iterable[Sequence[object]] = ()) -> pd.DataFrame:
    """Return rows as the table of that name."""
    return pd.DataFrame(list(rows), columns=COLUMNS[name])
