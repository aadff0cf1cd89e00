"""All that is known at an origin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from co2cast.core.errors import listing
from co2cast.outlook.knowledge.estimates import Estimates, observed_growth
from co2cast.outlook.knowledge.observations import (
    Observation,
    newer_sums,
    newer_years,
    years_to_date,
)
from co2cast.outlook.knowledge.releases import check_releases, panel_of_release
from co2cast.outlook.knowledge.revisions import Revisions, choose_revisions
from co2cast.outlook.panel.divisors import future_growth
from co2cast.outlook.panel.notes import panel_notes
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.panel.source import Source
from co2cast.outlook.tables import Notes


@dataclass(frozen=True)
class Knowledge:
    """A release's panel, what was known of the years after it, and how far it will be revised.

    `earlier` holds what was known at each release before it, oldest first. `notes` are for readers.
    """

    panel: Panel
    release: str = ""
    observations: list[Observation] = field(default_factory=list)
    revisions: Revisions | None = None
    earlier: list["Knowledge"] = field(default_factory=list)
    notes: Notes = field(default_factory=list)

    def as_of(self, year: int) -> "Knowledge":
        """Return this release's figures up to a year, and nothing else."""
        return Knowledge(self.panel.as_of(year))


def gather_knowledge(
    panel: Panel,
    release: str = "",
    earlier: Mapping[str, Source] = {},
    estimates: Sequence[Estimates] = (),
    revisions: str = "auto",
) -> Knowledge:
    """Return what is known today. No release knows anything of those after it.

    A file of estimates belongs to the edition whose running year is its last.
    """
    check_releases({**earlier, release: panel.source}, panel.plan.response)
    panels: dict[str, Panel] = {}
    known: list[Knowledge] = []
    for name in [*earlier, release]:
        then = panels[name] = panel if name == release else panel_of_release(earlier[name], panel)
        files = [each for each in estimates if then is panel or each.last_year == then.origin + 1]
        estimated, notes = observed_growth(files, then)
        sums, on_sums = newer_sums(then)
        own = [*newer_years(then), *sums, *years_to_date(then)]
        whole = {(*each.series, each.year) for each in own if each.is_exact}
        estimated = [each for each in estimated if (*each.series, each.year) not in whole]
        learnt = choose_revisions(panels) if revisions == "auto" else None
        known.append(Knowledge(then, name, own + estimated, learnt, [], on_sums + notes))
    *before, today = known
    notes = [*panel_notes(panel), *_notes(today, before, estimates), *today.notes]
    return replace(today, earlier=before, notes=notes)


def _notes(today: Knowledge, before: list[Knowledge], files: Sequence[Estimates]) -> Notes:
    """Say where the years after the data come from, and which files the data has overtaken."""
    notes, panel = [], today.panel
    for source in dict.fromkeys(each.source for each in today.observations if each.base_year):
        own = [each for each in today.observations if each.source == source]
        years = listing(sorted({each.year for each in own}))
        count = len({code for each in own for code in each.series})
        text = f"For {years}, the joint paths of {count:,} series take their growth from {source}"
        notes.append(("estimates", f"{text}, with an allowance for its error."))
    if not (growth := future_growth(panel, panel.plan.gdp).filter(panel.series.columns)).empty:
        text = f"The data has '{panel.plan.gdp}' up to {growth.last_valid_index()} for"
        text += (
            f" {growth.shape[1]:,} series. Their joint paths take it as given, as an assumption."
        )
        notes.append(("estimates", text))
    for name in panel.plan.scope.clean_power:
        if panel.source.annual(name, True).index.year.max() > panel.origin:
            notes.append(("years", f"The pace of '{name}' is that of the years to {panel.origin}."))
    editions = {each.panel.origin + 1 for each in before}
    for file in files:
        if file.last_year <= panel.origin and file.last_year not in editions:
            text = f"{file.name} is passed over: it ends in {file.last_year}, and the data in"
            notes.append(("estimates", f"{text} {panel.origin}."))
    return notes
