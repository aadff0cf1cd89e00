"""Turn the what-ifs into scenarios, and write the forecast of each."""

from pathlib import Path

from co2cast.config.breakdown import Breakdown
from co2cast.config.outlook import Span
from co2cast.config.scenarios import WhatIf
from co2cast.outlook import steps
from co2cast.outlook.answers.quantity import Quantities
from co2cast.outlook.answers.world import world_emissions
from co2cast.pipeline.job import Outputs, run
from co2cast.store import load, save
from co2cast.tables import write_tables


def main(
    known: Path,
    joint: Path,
    what_ifs: list[tuple[str, WhatIf]],
    settings: Breakdown,
    span: Span,
    warming: bool,
    seed: int,
    out: Outputs,
) -> None:
    knowledge = load(known)
    quantities = Quantities(load(joint / "forecast"), knowledge.panel, settings, seed)
    scenarios = steps.make_scenarios(knowledge, quantities, dict(what_ifs))
    write_tables(steps.scenario_tables(quantities, scenarios, span), vars(out))
    save(scenarios, out.made)
    save(world_emissions(quantities, scenarios) if warming else {}, out.world)


if __name__ == "__main__":
    run(main, globals())
