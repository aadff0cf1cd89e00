"""Join the two designs' tables, and diagnose the samplers from their saved draws."""

from pathlib import Path

from co2cast.deck.designs import FITTED_DESIGNS
from co2cast.deck.diagnostics import selection_diagnostics, trend_diagnostics
from co2cast.pipeline.job import Outputs, run
from co2cast.tables import read_tables, stack, write_table


def main(tables: list[Path], draws: list[Path], out: Outputs) -> None:
    parts, samples = read_tables(tables), read_tables(draws)
    for name in ("trend", "gprior", "inclusion", "coefficients", "masks"):
        joined = stack({design: parts[f"{name}_{design}"] for design in FITTED_DESIGNS}, "design")
        write_table(joined, getattr(out, name))

    diagnostics = {}
    for design in FITTED_DESIGNS:
        for method, sample in samples[f"trend_{design}"].groupby("method", sort=False):
            diagnostics[design, method, "trend"] = trend_diagnostics(sample)
        inclusion = parts[f"inclusion_{design}"].set_index("method")
        for method, chain in samples[f"selection_{design}"].groupby("method", sort=False):
            table = selection_diagnostics(chain, inclusion.loc[method])
            diagnostics[design, method, "selection"] = table
    write_table(stack(diagnostics, "design", "method", "sampler"), out.diagnostics)


if __name__ == "__main__":
    run(main, globals())
