# Warming, from the world's emissions.
# Each rule takes one of the steps in src/co2cast/outlook/warming/steps.py.

from co2cast.config.warming import CALIBRATION


def climate_files(*keys):
    return lambda w: local_paths(outlook_of(w).warming.files(*keys), w.study)


def calibration_keys(wildcards):
    """All that the history depends on, so that no other key runs it again."""
    warming = outlook_of(wildcards).warming
    paths = {key: getattr(warming, key).path for key in CALIBRATION}
    return paths | {"history_until": warming.history_until}


def warming_tables(wildcards):
    """For the rules that show warming. A study without it has none."""
    return list(rules.outlook_warming.output) if outlook_of(wildcards).warming else []


rule outlook_climate_history:
    input:
        files=climate_files(*CALIBRATION),
    output:
        history=directory(f"{STAGING}/climate_history"),
    log:
        "logs/{study}/outlook_climate_history.log",
    priority: -1  # so that it runs beside the check, which every other job waits for
    resources:
        mem_mb=growing(800),
        runtime=growing(3),
    params:
        arguments(
            "outlook/climate_history", settings=calibration_keys, watch=climate_files(*CALIBRATION)
        ),
    script:
        "../../scripts/outlook/climate_history.py"


rule outlook_warming:
    input:
        history=lambda w: (
            [] if outlook_of(w).warming.absent else list(rules.outlook_climate_history.output)
        ),
        files=climate_files("pathways", "observed"),
        world=rules.outlook_scenarios.output.world,
        budgets=f"{OUTLOOK}/budgets.csv",
        scenario_budgets=f"{OUTLOOK}/scenarios/budgets.csv",
    output:
        **outlook_tables("warming warming_levels warming_observed warming_notes"),
    log:
        "logs/{study}/outlook_warming.log",
    priority: -3  # so that it runs beside the scores
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        arguments("outlook/warming", "outlook.warming", watch=climate_files("pathways", "observed")),
    script:
        "../../scripts/outlook/warming.py"
