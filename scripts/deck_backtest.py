"""Refit the deck's regressions at every origin, and forecast ex-post and ex-ante."""

from pathlib import Path

from co2cast.deck import published
from co2cast.deck.backtest import ESTIMATORS, DesignBacktest
from co2cast.deck.designs import DESIGNS, FITTED_DESIGNS, read_by_year
from co2cast.pipeline.job import Outputs, progress, run
from co2cast.tables import stack, write_table


def main(years: Path, study: str, lag: int, test_years: int, seed: int, out: Outputs) -> None:
    tables = {}
    for design in progress(DESIGNS, f"{study}: designs backtested"):
        test = DesignBacktest(read_by_year(years), design, lag, test_years)
        if design in FITTED_DESIGNS:
            tables[design, "published", "ex_post", "ols"] = test.ex_post(published.ols)
            tables[design, "published", "ex_post", "bayes"] = test.ex_post(published.posterior)
        for model in ("ols", "bayes"):
            tables[design, "corrected", "ex_post", model] = test.ex_post(ESTIMATORS[model])
        for model, table in test.ex_ante(seed).items():
            tables[design, "corrected", "ex_ante", model] = table
    write_table(stack(tables, "design", "method", "kind", "model"), out.backtest)


if __name__ == "__main__":
    run(main, globals())
