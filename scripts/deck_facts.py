"""Collect every number and verdict that the deck's slides print."""

from pathlib import Path

from co2cast.data.study import find_country, read_countries, read_variables
from co2cast.documents.deck_facts import deck_facts
from co2cast.documents.facts import write_facts
from co2cast.pipeline.job import Outputs, run
from co2cast.tables import read_tables


def main(data: list[Path], tables: list[Path], country: str | None, lag: int, out: Outputs) -> None:
    countries = read_countries(data[0].parent)
    name = countries.loc[find_country(countries, country), "name"]
    facts = deck_facts(read_tables(tables), read_variables(data[0].parent), name, lag)
    write_facts(facts, out.facts)


if __name__ == "__main__":
    run(main, globals())
