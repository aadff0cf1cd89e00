"""The `outlook` block of a study."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from co2cast.config.base import Section, Text

LONGEST_HORIZON = 40

Model = Literal["pooled", "naive", "drift", "auto_theta", "auto_ets", "auto_arima"]
Year = Annotated[int, Field(ge=1000, le=9999)]

_KINDS = ({"year", "level"}, {"year", "cut_percent", "base_year"}, {"years", "budget"})


class Target(Section):
    """A ceiling on emissions: a level in one year, a cut from a base year, or a budget."""

    name: Text | None = None
    """What the report calls the target. By default it is described."""
    country: Text | None = None
    """A country by ISO code or name, one of `groups`, or `World`. By default the total."""
    year: Year | None = None
    """The year in which `level` or `cut_percent` must be met."""
    level: float | None = Field(None, ge=0)
    """The most that may be emitted in `year`, in the response's unit."""
    cut_percent: float | None = Field(None, le=100)
    """The cut from `base_year` to `year`: 55 or `55%`. A negative cut allows a rise."""
    base_year: Year | None = None
    """The year that `cut_percent` is measured from. The data must hold it."""
    years: tuple[Year, Year] | None = None
    """The first and the last year of `budget`. Years already in the data count as spent."""
    budget: float | None = Field(None, gt=0)
    """The most that may be emitted over `years` in all, in the response's unit."""

    @field_validator("cut_percent", mode="before")
    @classmethod
    def _per_cent(cls, cut: Any) -> Any:
        if isinstance(cut, float) and 0 < abs(cut) < 1:
            raise ValueError(f"{cut} is ambiguous. Write {100 * cut:g}% or {cut}%")
        return cut.replace("%", "").strip() if isinstance(cut, str) else cut

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if {key for key, value in self if value is not None} - {"name", "country"} not in _KINDS:
            raise ValueError(
                "a target has 'year' and 'level'; or 'year', 'cut_percent' and 'base_year';"
                " or 'years' and 'budget'"
            )
        if self.years and self.years[0] > self.years[1]:
            raise ValueError("'years' must name the first year first")
        if self.base_year and self.year and self.base_year >= self.year:
            raise ValueError("'base_year' must come before 'year'")
        return self


class Outlook(Section):
    """Forecasts for every series of the study, and a backtest of the methods that made them."""

    horizon: int = Field(10, ge=1, le=LONGEST_HORIZON)
    """How many years to forecast, at most 40."""
    origins: list[int] | Literal["auto", "all"] = "auto"
    """The last year seen in each backtest. `auto` takes up to ten, two years apart, the latest
    leaving room for the horizon. `all` takes every year from the tenth on, and `[]` none."""
    models: list[Model] = Field(["pooled", "naive", "drift"], min_length=1)
    """Any of `pooled`, `naive`, `drift`, and the slower `auto_theta`, `auto_ets`, `auto_arima`."""
    population: Text | None = "auto"
    """The variable that `pooled` takes for population. `auto` takes one named `pop` or
    `population` if there is one, and `null` none."""
    gdp: Text | None = "auto"
    """The variable that `pooled` takes for the level of real GDP. `auto` takes one named `gdp` if
    there is one, and `null` none."""
    total: bool = True
    """Forecast the sum of all series. A ratio, such as tonnes a head, is never summed."""
    groups: dict[Text, Annotated[list[Text], Field(min_length=1)]] = Field({}, max_length=100)
    """Sums to forecast, as `name: [countries]`, by ISO code or name. At most 100."""
    targets: list[Target] = Field([], max_length=200)
    """Targets to give the probability of, up to 40 years after the data ends. At most 200."""
    shards: int = Field(1, ge=1, le=100)
    """Jobs that share each model's origins. The results do not depend on it."""

    @field_validator("origins", mode="before")
    @classmethod
    def _origins_are_years(cls, origins: Any) -> Any:
        if origins in ("auto", "all"):
            return origins
        years = origins if isinstance(origins, list | tuple) else [origins]
        if not all(str(year).isdecimal() for year in years):
            raise ValueError("write a list of years such as [1999, 2009], or auto, or all")
        return sorted({int(year) for year in years})

    @field_validator("models")
    @classmethod
    def _each_model_once(cls, models: list[Model]) -> list[Model]:
        return list(dict.fromkeys(models))

    @model_validator(mode="after")
    def _sums_and_targets_need_paths(self) -> Self:
        if (self.groups or self.targets) and "pooled" not in self.models:
            raise ValueError("'groups' and 'targets' need joint paths. Add 'pooled' to 'models'")
        return self
