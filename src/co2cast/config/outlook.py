"""The `outlook` block of a study."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from co2cast.config.base import OneOrMore, Section, Text
from co2cast.config.breakdown import Breakdown
from co2cast.config.map import Map
from co2cast.config.models import STANDARD, ModelName
from co2cast.config.projections import Projections
from co2cast.config.releases import Release
from co2cast.config.scenarios import WhatIfs
from co2cast.config.scope import FIRST_YEAR, Names, Scope, Year
from co2cast.config.split import SplitKeys
from co2cast.config.targets import Target
from co2cast.config.warming import WarmingKeys
from co2cast.core.errors import InputError

LONGEST_HORIZON = 40

Origins = list[int] | Literal["auto", "all"]


class Span(Section):
    """How far ahead the forecast goes."""

    horizon: int = Field(10, ge=1, le=LONGEST_HORIZON)
    """How many years to forecast, at most 40."""
    until: Year | None = None
    """The last year to forecast, in place of `horizon`, so that new data changes no key."""

    @model_validator(mode="after")
    def _one_end(self) -> Self:
        if self.until and self.horizon != Span.model_fields["horizon"].default:
            raise ValueError("give 'horizon' or 'until', and not both")
        return self

    def years_after(self, origin: int) -> int:
        """Return the horizon of data that ends in this year."""
        if self.until and not origin < self.until <= origin + LONGEST_HORIZON:
            raise InputError(
                f"'outlook.until' is {self.until}, and the data ends in {origin}. Choose a year"
                f" from {origin + 1} to {origin + LONGEST_HORIZON}."
            )
        return self.until - origin if self.until else self.horizon


class Outlook(WarmingKeys, Projections, SplitKeys, Span, Breakdown, Scope):
    """Forecasts for every series of the study, and a backtest of the methods that made them."""

    origins: Origins = "auto"
    """The last year seen in each backtest. `auto` takes up to ten, two years apart, the latest
    leaving room for the horizon. `all` takes every year from the tenth on, and `[]` none."""
    models: list[Text] = Field(["pooled", "naive", "drift"], min_length=1)
    """Any of `pooled`, `naive`, `drift`, the slower `auto_theta`, `auto_ets` and `auto_arima`, and
    your own as `file.py:function` or `package.module:function`, whose code is then run. The
    documents show the first."""
    revisions: Literal["auto", "none"] = "auto"
    """`auto` forecasts national emissions, and data that has releases, as later releases will give
    them. `none` forecasts the figures of this release."""
    estimates: Annotated[list[Release], OneOrMore] = Field([], max_length=50)
    """Files of estimates for years after the data's last, each as in `releases`. They count as
    growth, so a file must also hold the year before. At most 50."""
    targets: list[Target] = Field([], max_length=200)
    """Targets to give the probability of, up to 40 years after the data ends. At most 200."""
    scenarios: WhatIfs = {}
    """What-ifs by name, at most 20. They are assumptions, and have no probability."""
    briefs: Names = Field([], max_length=300)
    """The countries and sums whose two-page briefs are built by default."""
    map: Map | None = None
    """Draw a map of the countries on the page. `{}` takes the defaults, which are downloaded. The
    page is built without the map if they cannot be had."""
    rest: Text | None = None
    """What `components` leave of the response, in words, for the documents to explain `Rest`."""
    shards: int = Field(1, ge=1, le=100)
    """Jobs that share each model's origins. The results do not depend on it."""

    @field_validator("origins", mode="before")
    @classmethod
    def _origins_are_years(cls, origins: Any) -> Any:
        if origins in ("auto", "all"):
            return origins
        years = origins if isinstance(origins, list | tuple | range) else [origins]
        if not all(str(year).isdecimal() for year in years):
            raise ValueError("write a list of years such as [1999, 2009], or auto, or all")
        return sorted({int(year) for year in years})

    @field_validator("models")
    @classmethod
    def _each_name_once(cls, models: list[str]) -> list[str]:
        models = list(dict.fromkeys(models))
        names = [ModelName.parse(text).name.casefold() for text in models]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two functions are called '{twice[0]}'. Rename one")
        return models

    @model_validator(mode="after")
    def _targets_need_paths(self) -> Self:
        if (
            self.targets or self.pledges or self.scenarios or self.warming
        ) and not self.joint_model:
            raise ValueError(
                "targets, pledges, scenarios and warming need joint paths. Add 'pooled' to 'models'"
            )
        return self

    @property
    def named_models(self) -> dict[str, ModelName]:
        """The models by the names that the tables give them."""
        return {model.name: model for model in map(ModelName.parse, self.models)}

    @property
    def joint_model(self) -> str | None:
        """The first model that is no standard method. Its paths judge the targets."""
        return next((name for name in self.named_models if name not in STANDARD), None)

    @property
    def last_year(self) -> int | None:
        """The last year for which paths are needed, whatever the horizon."""
        years = [target.span[-1] for target in self.targets] + self.last_years + self.warming_years
        years += [level.year for each in self.scenarios.values() for level in each.emissions]
        return max(years, default=None)

    def reach(self, model: str) -> int | None:
        """Return the year that a model's final forecast must reach, whatever the horizon."""
        return self.last_year if model == self.joint_model else None

    @property
    def answering_model(self) -> str:
        """The model whose forecast the answers come from, with paths or without."""
        return self.joint_model or next(iter(self.named_models))

    @property
    def span(self) -> Span:
        return Span(horizon=self.horizon, until=self.until)

    @property
    def scope(self) -> Scope:
        """The keys that shape the panel. An early origin moves the default first year back."""
        first, last = self.years
        early = isinstance(self.origins, list) and self.origins and self.origins[0] < FIRST_YEAR + 9
        if first is None and early:
            first = max(1000, int(self.origins[0]) - 30)
        keys = self.model_dump(include=set(Scope.model_fields))
        return Scope.model_validate(keys | {"years": (first, last)})
