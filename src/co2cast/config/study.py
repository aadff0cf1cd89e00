"""The top of the config: the seed, the slide options and the studies."""

import datetime
import math
import re
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator, model_validator

from co2cast.config.base import OneOrMore, Section, Text
from co2cast.config.data import Data
from co2cast.config.deck import Deck
from co2cast.config.outlook import Outlook
from co2cast.config.regression import Regression
from co2cast.config.releases import LocalRelease, Release, name_of, with_newest
from co2cast.config.split import Split

PARTS = ("deck", "regression", "outlook")
MOST_VARIANTS = 2000


class Study(Section):
    """A data source and up to three parts. A part that is absent is not built."""

    title: Text | None = None
    """The title of the study's documents. By default each describes what it is about."""
    authors: Annotated[list[Text], OneOrMore] = []
    """The names to print on them."""
    date: Text | None = None
    """The date to print on them, as it is written."""
    releases: Annotated[list[Release], OneOrMore] = Field([], max_length=30)
    """Releases of the response's source, oldest first, at most 30, each as in `data.files` or
    `data.download`. The last that can be had joins `data`. The outlook learns revisions from them
    all, and scores the forecasts that each would have given."""
    absent_releases: list[Text] = []
    """The names of the releases that a run had to do without, as `provenance.json` records them."""
    data: Data
    """Where the numbers come from."""
    country: Text | None = None
    """The country of the deck and the regression, by ISO code or name. One series needs none."""
    response: Text = "co2"
    """The variable to forecast."""
    deck: Deck | None = None
    """The 2022 analysis, as published and corrected."""
    regression: Regression | None = None
    """Time-series regressions, compared and forecast."""
    outlook: Outlook | None = None
    """Forecasts for every country, with their backtest."""
    sweep: dict[Text, Annotated[list[Any], Field(min_length=1)]] = {}
    """Lists of values for any of the study's keys, each written as in `regression.averaging.g`.
    Every combination is a variant, and all are scored on the same cases. At most 2,000."""

    @model_validator(mode="before")
    @classmethod
    def _releases_are_data_enough(cls, study: Any) -> Any:
        return {"data": {}, **study} if isinstance(study, dict) and "releases" in study else study

    @field_validator("releases")
    @classmethod
    def _each_release_once(cls, releases: list[Release]) -> list[Release]:
        if len({release.path for release in releases}) < len(releases):
            raise ValueError("two releases are the same file. Give each its own")
        if len({name_of(release) for release in releases}) < len(releases):
            raise ValueError("two releases have the same name. Give each its own `name`")
        return releases

    @field_validator("data", mode="before")
    @classmethod
    def _newest_release_is_data(cls, data: Any, info: ValidationInfo) -> Any:
        # A faulty list has its own message, and must not add that the data is missing.
        releases = info.data.get("releases", [LocalRelease(path="release")])
        return with_newest(data, releases) if releases and isinstance(data, dict) else data

    @field_validator("sweep")
    @classmethod
    def _variants_differ(cls, sweep: dict[str, list]) -> dict[str, list]:
        if (count := math.prod(map(len, sweep.values()))) > MOST_VARIANTS:
            raise ValueError(
                f"these values make {count:,} variants, and the limit is {MOST_VARIANTS:,}."
                " List fewer"
            )
        for key, values in sweep.items():
            if key.partition(".")[0] == "sweep":
                raise ValueError("a sweep cannot vary itself")
            if inner := [other for other in sweep if other.startswith(f"{key}.")]:
                raise ValueError(f"'{inner[0]}' is part of '{key}'. Sweep one of them")
            if len(set(map(repr, values))) < len(values):
                raise ValueError(f"'{key}' has a value twice. List it once")
        return sweep

    @field_validator(*PARTS, mode="before")
    @classmethod
    def _empty_part_takes_defaults(cls, part: Any) -> Any:
        return {} if part is None else part

    @field_validator("date", mode="before")
    @classmethod
    def _date_is_text(cls, date: Any) -> Any:
        return str(date) if isinstance(date, datetime.date) else date

    @property
    def split(self) -> Split | None:
        """How cleaning is to add the response up, if the outlook divides it."""
        if not (self.outlook and self.outlook.split):
            return None
        return Split(columns=self.outlook.split, gwp=self.outlook.gwp, country=self.country)

    @property
    def parts(self) -> list[str]:
        return [part for part in PARTS if getattr(self, part) is not None]


class Slides(Section):
    """How slides are rendered."""

    engine: Literal["auto", "beamer", "typst"] = "auto"
    """`auto` takes beamer where TeX is installed and can set the text, and otherwise Typst."""
    revealjs: bool = False
    """Also write `slides.html`."""
    powerpoint: bool = False
    """Also write `slides.pptx`, and the slides of an outlook that lists no briefs."""
    strict: bool = False
    """Fail on an overflowing slide or a missing glyph, which otherwise only warn."""


class Config(Section):
    """The whole config file."""

    seed: int = Field(4444, ge=0)
    """Each job's random stream derives from this number and the job's name."""
    slides: Slides = Slides()
    """How slides are rendered."""
    studies: dict[str, Study] = Field(min_length=1)
    """Studies by name. The name is the folder under `results/`."""

    @field_validator("studies")
    @classmethod
    def _names_are_folders(cls, studies: dict[str, Study]) -> dict[str, Study]:
        for name in studies:
            if not re.fullmatch(r"\w[\w.-]*", name):
                raise ValueError(
                    f"'{name}' cannot name a folder. Use letters, digits, '.', '-' and '_'"
                )
        if len({name.casefold() for name in studies}) < len(studies):
            raise ValueError("two names differ only in letter case. Rename one")
        return studies
