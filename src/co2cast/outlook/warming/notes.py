"""What a reader must know of the warming, in sentences that are computed from the run."""

from collections.abc import Iterable, Mapping

import pandas as pd

from co2cast.config.breakdown import MID_CENTURY
from co2cast.config.releases import name_of
from co2cast.config.warming import NEEDED, Warming
from co2cast.outlook.warming.emissions import NAMES, WILD
from co2cast.outlook.warming.files import FOSSIL, LAND_USE
from co2cast.outlook.warming.tables import WINDOW, YEARS_AFTER
from co2cast.printing import fixed, number, percent

DECADE = 10


def left_out(settings: Warming) -> list[str]:
    """Name the files that the study had to do without."""
    lacks = "because the study lacks"
    if absent := settings.absent:
        keys = _and(f"'{key}'" for key in absent)
        where = "docs/config.md has their addresses."
        return [f"Warming is left out, {lacks} the climate model's files for {keys}. {where}"]
    return [] if settings.observed else [f"Observed warming is left out, {lacks} its file."]


def headline_year(last_year: int) -> int:
    """Return the year that the notes speak of."""
    return min(MID_CENTURY, last_year)


def headline(warming: pd.Series) -> list[str]:
    """Give the members' warming in one year."""
    low, median, high = map(fixed, warming.quantile([0.1, 0.5, 0.9]))
    return [
        f"In {warming.name} the world is {median} °C warmer than in 1850–1900, with an 80% interval"
        f" of {low} to {high} °C."
    ]


def passing(levels: pd.DataFrame) -> list[str]:
    """Say when each level is passed in one scenario."""
    last, said = levels["last_year"].iloc[0], []
    for _, row in levels.iterrows():
        low, median, high = (row[column] for column in ("q0.1", "q0.5", "q0.9"))
        start = f"The {WINDOW}-year mean passes {row['warming']:g} °C"
        share = f"by {last} in {percent(row['probability_passed'])} of runs"
        if pd.isna(median):
            said.append(f"{start} {share}.")
        else:
            end = f"after {last}" if pd.isna(high) else high
            said.append(f"{start} in {median} (80% interval: {low} to {end}), and {share}.")
    return [
        *said,
        "Such a mean is dated to its middle year, and a single year can pass a level sooner. The"
        f" paths of emissions end in {last}, so the means after {last - YEARS_AFTER} take them to"
        " stay level from then on.",
    ]


def beside_budgets(levels: pd.DataFrame, budgets: pd.DataFrame) -> list[str]:
    """Set the years in which levels are passed against those in which their budgets are spent."""
    said = []
    for _, row in levels[levels["warming"].isin(budgets["warming"])].iterrows():
        spent, passed, end = row["budget_year"], row["q0.5"], budgets["last_year"].iloc[0]
        budget = f"not spent by {end}" if pd.isna(spent) else f"spent in {spent}"
        level = f"not passed by {row['last_year']}" if pd.isna(passed) else f"passed in {passed}"
        said.append(
            f"At the median, the budget for {row['warming']:g} °C is {budget}, and that level is"
            f" {level}."
        )
    why = (
        "A carbon budget answers another question: how much more CO2 leaves a given chance that"
        " warming peaks below a level, if CO2 then falls to net zero and other gases fall too. The"
        " range of the year in which it is spent holds only the uncertainty of emissions. The year"
        " of passing also depends on other gases, on aerosols and on the climate's response."
    )
    return said + [why] * bool(len(budgets))


def beside_record(warming: pd.DataFrame, observed: pd.Series) -> list[str]:
    """Set the model against the last ten observed years."""
    recent = observed[observed.index.isin(warming.columns)].tail(DECADE)
    if recent.empty:
        return []
    low, median, high = warming[recent.index].mean(axis=1).quantile([0.1, 0.5, 0.9])
    return [
        f"Over {recent.index[0]}–{recent.index[-1]} the model gives {fixed(median)} °C (80%"
        f" interval: {fixed(low)} to {fixed(high)}), and {fixed(recent.mean())} °C was observed."
        " The model is not moved to close any gap."
    ]


def spread(by_aerosols: Mapping[str, pd.Series]) -> list[str]:
    """Say what the range holds, from the members' warming in one year under each choice."""
    medians = pd.Series({name: each.median() for name, each in by_aerosols.items()}).sort_values()
    one = next(iter(by_aerosols.values()))
    said = (
        f"The range comes from {len(one):,} calibrated versions of the climate model FaIR, each"
        " with its own path of emissions and its own natural variability."
    )
    if len(medians) == 1:
        return [said, f"Air pollutants follow {_ssp(medians.index[0])} alone, which narrows it."]
    each = _and(f"{fixed(median)} °C under {_ssp(name)}" for name, median in medians.items())
    return [
        said,
        f"It also holds the choice of aerosols and other air pollutants, which moves {one.name} by"
        f" {fixed(medians.max() - medians.min())} °C: the median is {each}.",
    ]


def wild(counts: Mapping[str, int]) -> list[str]:
    """Warn of the runs whose emissions are past belief."""
    if not counts:
        return []
    runs = _and(f"{NAMES[name]} in {count}" for name, count in counts.items())
    return [
        f"In some runs the study's emissions grow over {WILD}-fold: {runs}. They are kept, so"
        " trust the median before the mean and the highest quantiles."
    ]


def joins(
    levels: Mapping[str, tuple[float, float]], settings: Warming, is_forecast: bool
) -> list[str]:
    """Say which emissions are the study's, and how far they lay from the model's history."""
    year = settings.history_until
    pairs = [
        f"{NAMES[name]} {number(ours)} against {number(theirs)}"
        f" {'Gt CO2' if name in (FOSSIL, LAND_USE) else 'Mt CO2e'}"
        for name, (ours, theirs) in levels.items()
    ]
    others = [*(NAMES[name] for name in NAMES if name not in levels), "ozone-depleting gases"]
    said = [
        f"The study gives {_and(NAMES[name] for name in levels)}. {_ssp(settings.ssp)} gives"
        f" {_and(others)}.",
        f"Each goes on from the model's history with no jump, by its change since {year}. In that"
        f" year the study has, against the model: {'; '.join(pairs)}.",
    ]
    ex_post = (
        f"The study's data ends before {year}, so this warming is ex-post: it knows that year."
    )
    return said + [ex_post] * is_forecast


def beside_baseline(warming: Mapping[str, pd.Series]) -> list[str]:
    """Compare each scenario with the first, member by member, in one year."""
    (_, baseline), *others = warming.items()
    said = []
    for name, each in others:
        change = round((each - baseline).median(), 2)
        size = f"{fixed(abs(change))} °C {'warmer' if change > 0 else 'cooler'} than"
        said.append(
            f"Under '{name}', {each.name} is {size if change else 'as warm as'} the baseline."
        )
    caveat = (
        "Every scenario has the same aerosols. Burning less fuel would also cut those that cool,"
        " so a cut cools less at first than these differences say."
    )
    return said + [caveat] * bool(others)


def credit(settings: Warming, version: str) -> list[str]:
    """Name the model and its files' sources."""
    sources = [each.source or name_of(each) for each in settings.files(*NEEDED, "observed")]
    return [f"Warming is from FaIR {version}, with data from {_and(dict.fromkeys(sources))}."]


def _ssp(name: str) -> str:
    """Write `ssp245` as SSP2-4.5."""
    digits = name.removeprefix("ssp")
    is_usual = name != digits and len(digits) == 3 and digits.isdecimal()
    return "SSP{}-{}.{}".format(*digits) if is_usual else name


def _and(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
