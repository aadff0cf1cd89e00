"""Find what would stop the deck, before any result is touched."""

from pathlib import Path

from co2cast.data.study import read_series
from co2cast.deck.designs import build_design, check_designs
from co2cast.deck.published import mask_from_table
from co2cast.deck.source_change import step_tests
from co2cast.deck.years import choose_years
from co2cast.errors import InputError
from co2cast.pipeline.job import Outputs, run
from co2cast.tables import read_table


def main(data: list[Path], country: str | None, response: str, deck: dict, out: Outputs) -> None:
    series, _ = read_series(data[0].parent, country)
    years = choose_years(series, response, deck["covariates"], deck["years"])
    check_designs(years, deck["lag"], deck["test_years"])
    last = years.index[-1].year
    if deck["forecast_year"] and deck["forecast_year"] <= last:
        raise InputError(f"deck.forecast_year must come after the deck's last year, {last}.")
    if (change := deck["source_change"]) and step_tests(years, deck["lag"], change).empty:
        raise InputError(f"deck.source_change: {change} is outside the deck's years.")
    for name, file in deck["masks"].items():
        design = build_design(years, name, deck["lag"])
        mask_from_table(read_table(Path(file)), design.names, len(design.y), Path(file).name)
    out.stamp.touch()


if __name__ == "__main__":
    run(main, globals())
