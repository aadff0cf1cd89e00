"""The keys of the `outlook` block that break its forecast down."""

from typing import Annotated

from pydantic import Field, field_validator

from co2cast.config.base import Section, Text
from co2cast.config.scope import Names, Year
from co2cast.config.split import MOST_CELLS

REST = "Rest"
MID_CENTURY = 2050  # paths reach it for pledges and budgets
BUDGET_YEARS = 35  # and they follow a budget for at least so long

Positive = Annotated[float, Field(gt=0)]


class CarbonBudget(Section):
    """The world's remaining carbon budgets, and what they count beside the response."""

    budgets: dict[Positive, Positive] = Field(min_length=1, max_length=20)
    """What is left, in Gt of CO2, by warming in °C: `{1.5: 170, 2: 1055}`."""
    first_year: Year
    """The year from whose start the budgets are counted."""
    land_use: Text
    """The variable that holds the world's CO2 from land-use change. Without a unit, it is in Gt."""
    net_fossil: Text
    """The variable that holds the world's fossil CO2 as the budgets count it: with shipping and
    aviation, less the cement sink. Without a unit, it is in Gt."""
    likelihood: Annotated[float, Field(gt=1, lt=100)] | None = None
    """The chance, in per cent, that warming stays within each level if its budget is kept."""
    source: Text | None = None
    """Who published the budgets, for the documents to credit."""

    @property
    def last_year(self) -> int:
        return max(MID_CENTURY, self.first_year + BUDGET_YEARS - 1)


class Breakdown(Section):
    """Questions that the joint paths answer beside the total."""

    components: Names = Field(default=[], max_length=MOST_CELLS)
    """Variables that are parts of the response, such as fuels or sectors: in its unit, or in per
    cent of it. What they leave is `Rest`. At most 1,000."""
    gases: Names = Field(default=[], max_length=20)
    """Variables of other greenhouse gases, to forecast with the response and add to it in CO2e."""
    population_projection: Text | None = None
    """The variable that holds projected population, such as the UN's. Only its growth is used, and
    never in a backtest."""
    pledges: Text | None = None
    """A CSV file of pledges up to 2050, to judge beside `targets`. co2cast ships
    `data/pledges/pledges.csv`."""
    carbon_budget: CarbonBudget | None = None
    """The budgets to give the year of spending for, if the study's total is the world."""

    @property
    def breakdown(self) -> "Breakdown":
        """The keys that the tables of components, ratios and budgets depend on."""
        return Breakdown(**self.model_dump(include=set(Breakdown.model_fields) - {"pledges"}))

    @property
    def last_years(self) -> list[int]:
        """The years that the paths must reach for these keys."""
        if self.carbon_budget:
            return [self.carbon_budget.last_year]
        return [MID_CENTURY] if self.pledges else []

    @field_validator("components")
    @classmethod
    def _each_once(cls, components: list[str]) -> list[str]:
        if REST in components:
            raise ValueError(f"leave out '{REST}', which is worked out, or rename that variable")
        return list(dict.fromkeys(components))
