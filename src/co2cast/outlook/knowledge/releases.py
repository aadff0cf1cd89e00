"""Earlier releases as panels: each holds what its own file said, and nothing after its end.

Each must hold the response, and any other of `variables` that the last one supplies. Releases out
of order, in another unit or with no figure in common stop the run.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from co2cast.config.scope import Scope
from co2cast.core.errors import InputError
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.panel.plan import make_plan
from co2cast.outlook.panel.source import Source

OTHER_UNIT = 3  # no revision moves most figures by such a factor, but carbon for CO2 does


def comparable_sums(then: Panel, newest: Panel) -> list[str]:
    """Return the total, and the groups that have the same members in both releases."""
    same = [name for name, codes in then.sums.items() if codes == newest.sums.get(name)]
    return [name for name in then.sums if name in same or name == newest.total]


def check_releases(releases: Mapping[str, Source], response: str) -> None:
    """Raise InputError unless the releases are in order, and give the same thing in one unit."""
    for name, source in releases.items():
        if response not in source.about.index or source.annual(response, False).empty:
            raise InputError(
                f"'releases': {name} has no whole year of '{response}'. Each release must hold the"
                " response under the same header."
            )
    for (first, earlier), (second, later) in pairwise(releases.items()):
        if earlier.spacing != later.spacing:
            raise InputError(f"'releases': {first} and {second} differ in frequency. Drop one.")
        before, after = earlier.annual(response, False), later.annual(response, False)
        if before.index[-1] > after.index[-1]:
            raise InputError(
                f"'releases': {first} ends in {before.index[-1]}, and {second}, which follows it,"
                f" in {after.index[-1]}. List the releases from the oldest to the newest."
            )
        ratios = (after / before).abs().to_numpy()
        ratios = ratios[np.isfinite(ratios) & (ratios > 0)]
        if not len(ratios):
            raise InputError(
                f"'releases': {first} and {second} have no series and year in common. Each release"
                " must repeat the years before it, under the same names."
            )
        if not 1 / OTHER_UNIT < (ratio := np.median(ratios)) < OTHER_UNIT:
            raise InputError(
                f"'releases': the figures of {second} are {ratio:.4g} times those of {first}."
                " Give all releases in one unit."
            )


def panel_of_release(release: Source, panel: Panel) -> Panel:
    """Return an earlier release under today's plan. Variables from other files stay as they are."""
    today, plan = panel.source, panel.plan
    files = today.about["sha256"]
    own = files.index[(files == files[plan.response]) | files.index.isin(release.about.index)]
    kept, given = (
        table.set_index("country", append=True)
        for table in (
            today.clean.drop(columns=own),
            release.clean.reindex(columns=["country", *own]),
        )
    )
    source = replace(
        today,
        clean=kept.join(given, how="outer").reset_index("country"),
        places=today.places.combine_first(release.places).astype(today.places.dtypes),
    )
    unnamed = Scope.model_validate(plan.scope.model_dump(include={"years", "kind"}))
    _, origin = make_plan(release, plan.response, unnamed)  # it may lack series that keys name
    return Panel.build(source.until(origin), plan, origin)
