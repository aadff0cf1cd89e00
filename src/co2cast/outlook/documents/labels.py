"""Keys and codes as words, so that no name from a config or a file's header shows as a label."""

import re
from collections.abc import Mapping

# By a model's key: its label in a table, and what a reader who knows no package would call it.
METHODS = {
    "pooled": ("Pooled model", "the pooled model"),
    "naive": ("No change", "the naive forecast of no change"),
    "drift": ("Steady growth", "steady growth at the past average"),
    "auto_theta": ("Theta", "the Theta method"),
    "auto_ets": ("Exponential smoothing", "exponential smoothing"),
    "auto_arima": ("ARIMA", "ARIMA"),
}
_CAPITALS = re.compile(r"\b(co2|ch4|n2o|sf6|ghg|gdp)\b")
_POTENTIAL = re.compile(r"\bGWP_\d+_[A-Z\d]+_")  # as in EDGAR's GWP_100_AR5_CH4


def words(name: object) -> str:
    """Return a key as it stands within a sentence: `co2_per_gdp` is `CO2 per GDP`."""
    spaced = re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", _POTENTIAL.sub("", str(name)))
    return re.sub(r"\bfgas\b", "F-gases", _CAPITALS.sub(lambda found: found[0].upper(), spaced))


def label(name: object) -> str:
    """Return a key as a heading. A first word such as `kWh` stays as it is."""
    text = words(name)
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def method(model: str) -> str:
    """Name a model within a sentence."""
    return METHODS[model][1] if model in METHODS else f"the model “{words(model)}”"


def method_label(model: str) -> str:
    """Name a model in a table or a legend."""
    return METHODS[model][0] if model in METHODS else label(model)


def reworded(note: str, names: Mapping[str, str]) -> str:
    """Put these names for the keys that a table's note quotes, as in `The data has 'gdpg'`."""
    quoted = r"(?<!\w)'([^']+)'(?!\w)"
    named = re.sub(quoted, lambda key: f"“{names[key[1]]}”" if key[1] in names else key[0], note)
    return _POTENTIAL.sub("", named)
