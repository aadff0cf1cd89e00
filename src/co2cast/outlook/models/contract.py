"""The one contract of every model: `model(past, horizon, rng)`.

`past` is a `Panel` that ends at the origin. The model returns joint paths, as an array of (path,
series, year) in the response's unit, or a `Forecast`, which may hold quantiles instead. The series
are the columns of `past.response`. Only one without a value at the origin may be NaN.

It is called once for each origin of the backtest and once for the last year, with a `horizon` that
differs between calls. `rng` is a NumPy generator from the config's seed, the model's name and the
origin. `past` has:

    response           years by series: members and remainders, never their sums
    variables[name]    any variable of the study, on the same rows and columns
    population, gdp    likewise, as the config names them, or None
    clean_power        solar and wind in TWh, likewise
    sums, names        the codes in each sum, by its name; the name of each series
    origin             the last year, as a number

Values can be missing, zero or negative. Any number of paths will do. Sums add the same path of
every series, so their intervals are right only if the errors are correlated as in the world.
Estimates, revisions and scenarios are laid over the paths afterwards.

A series that is NaN is skipped. If it matters to a sum, the model is called again with the sums as
its series. Any other NaN, a wrong shape or an exception stops the run, and the traceback is in
`logs/<study>/outlook_model_<name>_*.log`.

Quantiles are an `api.Forecast` of (series, year, level), at the 15 `api.LEVELS`. Such a model is
run on each sum as a series of its own, and cannot judge targets. The first model that is no
standard method judges them. On a cluster a model gets as much time as `auto_arima`.
"""

import importlib
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from co2cast.arrays import Floats
from co2cast.config.models import STANDARD, ModelName
from co2cast.core.errors import InputError, listing, suggest
from co2cast.models.forecast import LEVELS, Forecast
from co2cast.outlook.panel.panel import Panel
from co2cast.streams import stream

Function = Callable[[Panel, int, np.random.Generator], Floats | Forecast]


@dataclass(frozen=True)
class Model:
    """A function that meets the contract, and its name in the tables."""

    name: str
    function: Function

    @classmethod
    def load(cls, named: ModelName) -> "Model":
        """Import a model. It is found by name, so that a job depends on its own model alone."""
        try:
            module = _import(named)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"'outlook.models': cannot load {named.source}: {_cause(error, named.source)}"
            ) from None
        if named.name in STANDARD:
            return cls(named.name, partial(module.standard, named.name))
        if not callable(function := getattr(module, named.name, None)):
            known = [name for name, each in vars(module).items() if callable(each)]
            raise InputError(
                f"'outlook.models': {named.source} has no function '{named.name}'."
                f" {suggest(named.name, known) if known else 'Define it.'}"
            )
        return cls(named.name, function)

    def predict(self, past: Panel, horizon: int, seed: int, *purpose: str) -> Forecast:
        """Call the function, and hold its answer against the contract."""
        place = f"The model '{self.name}', at the origin {past.origin},"
        own = replace(past, series=past.series.copy())  # a function may change what it is handed
        try:
            answer = self.function(own, horizon, stream(seed, self.name, past.origin, *purpose))
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            file = getattr(getattr(self.function, "__code__", None), "co_filename", "")
            raise InputError(f"{place} failed: {_cause(error, file)}") from error
        made = answer if isinstance(answer, Forecast) else Forecast(paths=_numbers(answer, place))
        series, joint = past.response.columns, made.paths is not None
        values = _numbers(made.paths if joint else made.quantiles, place)
        wanted = (len(series), horizon)
        if joint and not (values.ndim == 3 and values.shape[1:] == wanted and len(values)):
            raise InputError(
                f"{place} returned the shape {values.shape}. It must return (path, series, year):"
                f" (any number, {len(series)}, {horizon})."
            )
        if not joint and values.shape != (*wanted, len(LEVELS)):
            raise InputError(
                f"{place} returned quantiles of the shape {values.shape}. They must be (series,"
                f" year, level): {(*wanted, len(LEVELS))}."
            )
        lacking = series[~np.isfinite(values.sum(axis=(0, 2) if joint else (1, 2)))]
        due = past.response.iloc[-1].notna() & (past.skip_reasons[series] == "")
        if wrong := [code for code in lacking if due[code] and code not in made.declined]:
            raise InputError(
                f"{place} returned NaN or infinity for {listing(wrong)}. Only a series with no"
                " value at the origin may be NaN. Mind that others can have gaps, zeros and"
                " negative values."
            )
        declined = dict.fromkeys(lacking, "no value at the origin") | dict(made.declined)
        checked = replace(made, paths=values) if joint else replace(made, quantiles=np.sort(values))
        return replace(checked, declined=declined)


def _import(named: ModelName) -> ModuleType:
    if not named.is_file:
        return importlib.import_module(named.source)
    path = Path(named.source).expanduser().resolve(strict=True)
    sys.path.append(str(path.parent))  # so that it can import the files beside it
    module = ModuleType(f"co2cast_own_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    # From the source: cached bytecode misses an edit that keeps the file's size and date.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _numbers(values: Any, place: str) -> Floats:
    try:
        if values is not None:
            return np.asarray(values, float)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{place} returned {values!r:.40}. It must return an array of numbers.")


def _cause(error: BaseException, file: str) -> str:
    """Describe an error, with the last line of the model's own file that led to it."""
    name = Path(file).name
    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).name == name]
    where = f" ({name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {str(error).rstrip('.'):.300}{where}."
