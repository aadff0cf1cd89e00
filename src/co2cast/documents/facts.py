"""facts.json: the numbers and verdicts that a document prints."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic_core import to_json

Facts = dict[str, Any]


def write_facts(facts: Mapping[str, Any], path: Path) -> None:
    """Save facts. A table becomes a list of rows, a row a mapping, and NaN null."""
    path.write_bytes(to_json(facts, indent=1, inf_nan_mode="null", fallback=_plain))


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value.to_dict("records")
    return value.to_dict() if isinstance(value, pd.Series) else value.tolist()
