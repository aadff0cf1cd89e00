"""The scores of all variants on the cases that they share, and how far each key moves them.

    comparison   variant, each swept key, part, model, crps, cases, relative_crps and other scores
    effects      key, part, model, median_change, largest_change, sets
    cases        the cases that were scored
    failures     variant, each swept key, cause

The outlook is scored on logs and without its sums, and the other parts in the response's unit.
Variants with the same number under `outcomes` forecast the same values. `relative_crps` is the CRPS
over that of `naive` in the first variant with those outcomes. A set is the variants that differ in
one key alone, and its change is its worst `relative_crps` over its best, less one.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path

import pandas as pd

from co2cast.config.sweep import described
from co2cast.core.errors import InputError
from co2cast.evaluation.league import contested
from co2cast.evaluation.scores import summarise
from co2cast.regression.scoring import BASELINE_SUFFIX
from co2cast.sweep.plan import YARDSTICK, Variant
from co2cast.tables import read_table, stack

CASE = ["country", "origin", "period"]
ENTRANT = ["step", "model", "baseline"]
SCORES = ["crps", "cases", "relative_crps", "crps_by_tonnes", "rmse", "mae", "bias"]
SCORES += ["coverage_80", "coverage_95"]
BEST = "(best of each variant)"


def sweep_tables(
    variants: Sequence[Variant], files: Mapping[str, Sequence[Path]], causes: Mapping[str, str]
) -> dict[str, pd.DataFrame]:
    """Return the sweep's tables, from each part's files of forecasts and the steps that failed."""
    keys = list(variants[0].values)
    listed = pd.DataFrame([each.values for each in variants], dtype=object)
    listed.insert(0, "variant", range(1, len(variants) + 1))
    cause = pd.Series(
        each.cause or next(filter(None, map(causes.get, each.steps)), None) for each in variants
    )
    if cause.notna().all():
        raise InputError(f"Every variant failed. With {described(variants[0].values)}: {cause[0]}")
    links = listed.assign(step=[each.steps for each in variants])[cause.isna()].explode("step")
    scores, cases = {}, {}
    for part, batches in files.items():
        if made := _score(part, batches, set(links["step"])):
            by_step, cases[part] = made
            scores[part] = _beside_yardstick(links.merge(by_step, on="step"))
    columns = ["variant", *keys, "part", "model", *SCORES, "baseline", "outcomes"]
    comparison = stack(scores, "part").filter(columns)
    return {
        "comparison": comparison,
        "effects": effects(comparison, keys),
        "cases": stack(cases, "part").filter(["part", *CASE]),
        "failures": listed.assign(cause=cause)[cause.notna()],
    }


def _score(
    part: str, batches: Sequence[Path], steps: Collection[str]
) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """Return these steps' scores, and the cases that all forecast. One batch is held at a time."""

    def tables() -> Iterator[pd.DataFrame]:
        for table in map(read_table, batches):
            if (wanted := table["step"].isin(steps)).any():
                yield table[wanted]

    each = [contested(table, ENTRANT).filter(CASE).drop_duplicates() for table in tables()]
    if not each:
        return None
    if (shared := reduce(pd.merge, each)).empty:
        raise InputError(
            f"The variants' {part} backtests share no case, so they cannot be compared."
            " Sweep values whose series and periods overlap."
        )
    scores = []
    for table in tables():
        table = table.merge(shared)
        hashes = pd.util.hash_pandas_object(table[[*shared, "actual"]], index=False)
        outcomes = hashes.groupby([table["step"], table["model"]]).sum().rename("outcomes")
        scores.append(summarise(table, ENTRANT).join(outcomes, on=["step", "model"]))
    return pd.concat(scores), shared.sort_values(list(shared))


def _beside_yardstick(scores: pd.DataFrame) -> pd.DataFrame:
    """Divide by one naive forecast's CRPS for each set of outcomes: that of its first variant.

    A variant's own would not do, since the naive intervals change with the periods that it sees.
    """
    scores = scores.sort_values(["variant", "baseline", "model"], ignore_index=True)
    scores["outcomes"] = pd.factorize(scores["outcomes"])[0] + 1
    naive = scores[scores["baseline"] & scores["model"].eq(YARDSTICK)]
    yardsticks = naive.groupby("outcomes")["crps"].first()
    scores["relative_crps"] = scores["crps"] / scores["outcomes"].map(yardsticks)
    taken = scores["baseline"] & scores["model"].isin(scores.loc[~scores["baseline"], "model"])
    scores.loc[taken, "model"] += BASELINE_SUFFIX
    return scores


def with_best(comparison: pd.DataFrame) -> pd.DataFrame:
    """Add each variant's best model, which links variants whose models have different names.

    The baselines compete only in a variant that has nothing else.
    """
    only_baselines = comparison.groupby(["part", "variant"])["baseline"].transform("all")
    rivals = comparison[~comparison["baseline"] | only_baselines]
    rivals = rivals[rivals.groupby("part")["model"].transform("nunique") > 1]
    best = rivals.sort_values("crps", kind="stable").drop_duplicates(["part", "variant"])
    best = best.sort_index().assign(model=BEST, baseline=False)
    return pd.concat([comparison, best], ignore_index=True)


def effects(comparison: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Within each set of variants that differ in one key alone, take worst CRPS / best CRPS - 1.

    Return the median and the largest of that over the sets, for each key and model.
    """
    table, tables = with_best(comparison).astype(dict.fromkeys(keys, str)), {}
    model = ["part", "model", "baseline"]
    for key in keys:
        sets = table.groupby([*model, *(other for other in keys if other != key)], sort=False)
        ranges = sets["relative_crps"].agg(["min", "max", "count"]).query("count > 1")
        changes = (ranges["max"] / ranges["min"] - 1).groupby(model, sort=False)
        tables[key] = changes.agg(median_change="median", largest_change="max", sets="size")
    return stack({key: each.reset_index() for key, each in tables.items()}, "key")
