"""The outlook on a pandas table, with the workflow's numbers.

The table may be any that the reader takes, long or wide. Its index counts as columns, unless it
holds unnamed whole numbers, and a table of years by countries needs `data={"indicator": "co2"}`. No
file is written and no job is started, so `shards` and `briefs` have nothing to act on. Tables that
follow from the paths are made when they are first read.
"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from co2cast.api.lazy import LazyTables
from co2cast.config.arguments import from_arguments
from co2cast.config.load import validate
from co2cast.config.outlook import Outlook
from co2cast.config.scenarios import BASELINE
from co2cast.config.study import Config, Study
from co2cast.config.warming import Warming
from co2cast.core.errors import InputError, suggest
from co2cast.data.clean import clean_data
from co2cast.data.merge import KEPT_APART
from co2cast.data.usage import used_by
from co2cast.outlook import steps
from co2cast.outlook.answers.pledges import read_pledges
from co2cast.outlook.answers.quantity import Quantities
from co2cast.outlook.answers.world import world_emissions
from co2cast.outlook.check import check_knowledge, check_scenarios
from co2cast.outlook.forecast.paths import has_paths, labelled
from co2cast.outlook.forecast.scenario import Scenario
from co2cast.outlook.knowledge.files import read_estimates
from co2cast.outlook.knowledge.knowledge import Knowledge
from co2cast.outlook.models.contract import Function, Model
from co2cast.outlook.panel.notes import PRESSING
from co2cast.outlook.panel.source import Source
from co2cast.outlook.projections.compare import compare_projections
from co2cast.outlook.projections.files import read_projections
from co2cast.outlook.projections.iamc import iamc_table
from co2cast.outlook.projections.scores import score_projections
from co2cast.outlook.projections.tables import COLUMNS as PROJECTION_TABLES
from co2cast.outlook.warming.tables import COLUMNS as WARMING_TABLES
from co2cast.tables import Tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from xarray import DataArray

NEWEST = "the newest release"
SEED = Config.model_fields["seed"].default


@dataclass(frozen=True)
class OutlookResult:
    """Each table of the workflow is an attribute: `forecast`, `scores`, `targets` and so on."""

    tables: LazyTables = field(repr=False)
    known: Knowledge = field(repr=False)
    settings: Outlook = field(repr=False)
    quantities: Quantities = field(repr=False)
    made: Sequence[Scenario] = field(repr=False)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in (tables := vars(self).get("tables", {})):
            raise AttributeError(f"The outlook has no table '{name}'. {suggest(name, tables)}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def paths(self, place: str | None = None, scenario: str = BASELINE) -> pd.DataFrame:
        """Return paths by year for a series or sum. A row is the same draw for every place."""
        panel, forecast = self.known.panel, self.quantities.forecast
        if not has_paths(forecast, panel, code := panel.find(place, "place")):
            reason = forecast.declined.get(code, "it gives only quantiles")
            model = self.settings.answering_model
            raise InputError(f"The model '{model}' has no paths of {code}: {reason}.")
        if scenario not in (named := {each.name: each for each in self.made}):
            raise InputError(
                f"The outlook has no scenario '{scenario}'. {suggest(scenario, named)}"
            )
        values = self.quantities.paths(code, named[scenario])
        years = pd.RangeIndex(values.shape[1], name="period") + panel.origin + 1
        return pd.DataFrame(values, columns=years).rename_axis("path")

    def to_xarray(self) -> "DataArray":
        """Return all joint paths, with the axes scenario, path, series and year."""
        panel, forecast = self.known.panel, self.quantities.forecast
        if forecast.paths is None:
            raise InputError("No model gives joint paths. Add 'pooled' to 'models'.")
        return labelled({each.name: each.apply(forecast, panel) for each in self.made}, panel)

    def what_if(self, **scenarios: Mapping[str, Any]) -> "OutlookResult":
        """Return the outlook with these scenarios in place of its own. Nothing is fitted again."""
        keys = self.settings.model_dump(mode="json", exclude_unset=True) | {"scenarios": scenarios}
        settings = from_arguments(Outlook, **keys)
        last = self.known.panel.origin + self.quantities.forecast.quantiles.shape[1]
        if (settings.last_year or 0) > last:
            raise InputError(f"The paths end in {last}. Give api.outlook a longer 'horizon'.")
        check_scenarios(self.known, settings)
        return _answered(self.tables, self.known, settings, self.quantities)

    def plot(self, place: str | None = None, model: str | None = None) -> "Figure":
        """Draw the past and the fan of a series or sum, by default the first model's total."""
        from co2cast.outlook.documents.notebook import plot_place  # matplotlib is slow to import

        return plot_place(self.tables, self.known.panel.find(place, "place"), model)


def outlook(
    table: pd.DataFrame,
    *,
    response: str = "co2",
    models: Sequence[str | Function] | None = None,
    data: Mapping[str, Any] | None = None,
    releases: Mapping[str, pd.DataFrame] = {},
    seed: int = SEED,
    **keys: Any,
) -> OutlookResult:
    """Forecast every series of a table, backtest the models and judge the targets.

    The table is read as a file would be, long or wide, with `data` for the keys of that block.
    `keys` are those of the `outlook` block. `models` may hold functions, and `estimates` and
    `projections` tables. `releases` are the earlier editions of the table, by name, oldest first.
    The notes that the workflow prints on the terminal go to the logger `co2cast` as warnings.
    """
    named = {getattr(each, "__name__", ""): each for each in models or [] if callable(each)}
    if not all(map(str.isidentifier, named)):
        raise InputError("A model needs a name for the tables. Define it with `def`.")
    if models is not None:
        keys["models"] = [
            f"__main__:{each.__name__}" if callable(each) else each for each in models
        ]
    frames: dict[str, pd.DataFrame] = {}
    for key in keys.keys() & {"estimates", "projections"}:
        keys[key] = _as_entries(keys[key], key, frames)
    block = {
        "data": {**(data or {}), "files": ["table.csv"]},
        "response": response,
        "outlook": keys,
    }
    config = validate({"seed": seed, "studies": {"api": block}}, "api.outlook")
    [study] = config.studies.values()
    earlier = {str(name): _source(each, study) for name, each in releases.items()}
    made = run_outlook(_source(table, study), study, seed, named, earlier, frames)
    _tell(note for topic, note in made.known.notes if topic in PRESSING)
    return made


def run_outlook(
    source: Source,
    study: Study,
    seed: int,
    named: Mapping[str, Function] = {},
    earlier: Mapping[str, Source] = {},
    frames: Mapping[str, pd.DataFrame] = {},
    scores: Tables | None = None,
) -> OutlookResult:
    """Take the workflow's steps in one process.

    `named` holds models that need no import, and `frames` tables that stand in for files.
    `scores` are the tables of an earlier backtest, which is then not run again.
    """
    assert study.outlook is not None
    keys = study.outlook
    release, span, runs = NEWEST * bool(earlier), keys.span, []
    estimates = read_estimates(keys.estimates, study.response, frames)
    given = source, study.response, keys.scope, study.data.aggregates
    known = steps.know(*given, release, earlier, estimates, keys.revisions)
    check_knowledge(known, keys)
    theirs = read_projections(keys.projections, known.panel, frames)
    names, finals = list(keys.named_models), []
    for name, each in keys.named_models.items():
        model = Model(name, named[name]) if name in named else Model.load(each)
        components = keys.components if name == keys.joint_model else None
        if scores is None:
            runs.append(steps.backtest_origins(known, model, span, keys.origins, seed, components))
            runs.append(steps.backtest_releases(known, model, span, name == names[0], seed))
        forecast, final = steps.forecast_from_today(known, model, span, keys.reach(name), seed)
        finals.append(final)
        if name == keys.answering_model:
            joint, answering = forecast, model
    tables = steps.describe(known, names[0]) | steps.forecast_tables(known, finals, [])
    tables |= steps.score(known, runs + finals, names, keys.origins) if scores is None else scores

    def beside_projections() -> Tables:
        scored = score_projections(theirs, known, answering, seed) if keys.projections else {}
        return compare_projections(theirs, scored, known, joint, answering.name, span)

    lazy = LazyTables(tables).then(PROJECTION_TABLES, beside_projections)
    return _answered(lazy, known, keys, Quantities(joint, known.panel, keys, seed))


def _answered(
    tables: LazyTables, known: Knowledge, keys: Outlook, quantities: Quantities
) -> OutlookResult:
    """Add the steps that follow from the paths. Each runs when one of its tables is first read."""
    made, span = steps.make_scenarios(known, quantities, keys.scenarios), keys.span
    judged = quantities, made, keys.answering_model, tables["peak_scores"], keys.targets
    pledges = read_pledges(keys, known.panel)
    tables = tables.then(steps.SCENARIOS, partial(steps.scenario_tables, quantities, made, span))
    tables = tables.then(steps.TARGETS, partial(steps.judge_targets, *judged, pledges, span))
    tables = tables.then(steps.BREAKDOWN, partial(steps.break_down, quantities, made, span))
    answers, model = tables, keys.answering_model
    tables = tables.then(["iamc"], lambda: {"iamc": iamc_table(answers, known.panel, model)})

    def warming(settings: Warming) -> Tables:
        from co2cast.outlook.warming.steps import climate_history, project_warming  # and FaIR

        worlds = world_emissions(quantities, made)
        return project_warming(climate_history(settings), settings, worlds, answers)

    if keys.warming:
        tables = tables.then(WARMING_TABLES, partial(warming, keys.warming))
    return OutlookResult(tables, known, keys, quantities, made)


def _as_entries(given: Any, key: str, frames: dict[str, pd.DataFrame]) -> list[Any]:
    """Return a key's files as a config lists them. Each table goes into `frames`, by a name."""
    entries = list(given) if isinstance(given, list | tuple) else [given]
    for number, entry in enumerate(entries):
        entries[number] = block = dict(entry) if isinstance(entry, dict) else {"path": entry}
        if isinstance(table := block.get("path"), pd.DataFrame):
            block["path"] = f"{key} {number + 1}"
            frames[block["path"]] = table
        elif isinstance(table, Path):
            block["path"] = str(table)
    return entries


def _source(table: pd.DataFrame, study: Study) -> Source:
    given = study.data, {"table.csv": table}, study.response, used_by(study)
    cleaned = clean_data(*given, split=study.split)
    _tell(note for note in cleaned.notes if not note.startswith(KEPT_APART))
    return Source.of(cleaned.clean, cleaned.variables, cleaned.countries)


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        logging.getLogger("co2cast").warning("note: %s", note)
