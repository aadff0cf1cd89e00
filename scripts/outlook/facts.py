"""Put the outlook's tables into the numbers and sentences of its documents."""

import gc
from pathlib import Path

from co2cast.config.breakdown import CarbonBudget
from co2cast.documents.facts import write_facts
from co2cast.outlook.documents.facts import outlook_facts
from co2cast.pipeline.job import Outputs, run
from co2cast.tables import read_table, read_tables


def main(
    tables: list[Path],
    warming: list[Path],
    scenarios: list[Path],
    regression: list[Path],
    briefs: list[str],
    country: str | None,
    absent: list[str],
    carbon_budget: CarbonBudget | None,
    population_projection: str | None,
    rest: str | None,
    out: Outputs,
) -> None:
    gc.disable()  # the many rows hold no cycles, and searching them takes a tenth of the job
    given = read_tables([*tables, *warming])
    given |= {f"scenarios/{path.stem}": read_table(path) for path in scenarios}
    headline = read_tables(regression)
    facts = outlook_facts(
        given, briefs, country, headline, absent, carbon_budget, population_projection, rest
    )
    write_facts(facts, out.facts)


if __name__ == "__main__":
    run(main, globals())
