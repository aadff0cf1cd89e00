# The outlook: what is known, every model at every origin, and their forecasts and scores.
# Each rule takes one of the steps in src/co2cast/outlook/steps.py.

import shutil

from co2cast.config.outlook import LONGEST_HORIZON
from co2cast.config.peers import PEERS
from co2cast.outlook.models.files import model_files

OUTLOOK = "results/{study}/outlook"
OUTLOOK_RUNS = f"{STAGING}/outlook"
OUTLOOK_SHIPPED = [
    HOME / "data/bundled/emissions.csv",
    HOME / "data/revisions/national_emissions.json",
]

OWN_SECONDS = 40  # allowed to a model that is no standard method, for 200 series and one origin
LARGE_BYTES = 100e6  # of paths, which a failed run does not leave behind


def outlook_of(wildcards):
    return STUDIES[wildcards.study].outlook


def outlook_tables(names):
    """Outputs by name: Parquet for the backtests of all series, and otherwise CSV."""
    endings = {"backtest": "parquet", "release_backtest": "parquet"}
    files = {name: f"{OUTLOOK}/{name}.{endings.get(name, 'csv')}" for name in names.split()}
    return {name.replace("/", "_"): file for name, file in files.items()}


def estimate_files(wildcards):
    return local_paths(outlook_of(wildcards).estimates, wildcards.study)


def model_names(wildcards):
    """A param of every rule that joins the models' runs, as Snakemake overlooks their order."""
    return list(outlook_of(wildcards).named_models)


def model_runs(wildcards, *turns):
    folder = rules.outlook_model.output.folder
    return expand(folder, study=wildcards.study, model=model_names(wildcards), turn=turns)


def all_turns(wildcards):
    releases = ["releases"] * bool(earlier_releases(wildcards.study))
    return [*range(outlook_of(wildcards).shards), *releases, "last"]


def model_of(wildcards):
    return outlook_of(wildcards).named_models[wildcards.model]


def of_turn(wildcards):
    """The keys that one turn of one model depends on."""
    outlook, model = outlook_of(wildcards), wildcards.model
    if wildcards.turn == "last":
        return {"reach": outlook.reach(model), "answers": model == outlook.answering_model}
    if wildcards.turn == "releases":
        return {"first": model == model_names(wildcards)[0]}
    components = outlook.components if model == outlook.joint_model else None
    return {"origins": outlook.origins, "shards": outlook.shards, "components": components}


def sized(amount):
    """A resource that is a function of the wildcards, the number of series and the data's MB."""

    def resource(wildcards, input, attempt):
        series = Path(input.data[DATA_TABLES.index("countries")]).read_bytes().count(b"\n")
        size_mb = sum(Path(file).stat().st_size for file in input if Path(file).is_file()) / 1e6
        return growing(amount(wildcards, series, size_mb))(wildcards, attempt)

    return resource


def years_ahead(wildcards):
    outlook = outlook_of(wildcards)
    return LONGEST_HORIZON if outlook.until or outlook.last_year else outlook.horizon


def origin_count(wildcards):
    origins = outlook_of(wildcards).origins
    count = {"auto": 10, "all": 100}[origins] if isinstance(origins, str) else len(origins)
    return count + len(earlier_releases(wildcards.study))


def fits_in_turn(wildcards):
    named = {"last": 1, "releases": len(earlier_releases(wildcards.study)) + 2}
    return named.get(wildcards.turn, origin_count(wildcards) / outlook_of(wildcards).shards + 1)


def part_count(wildcards):
    """The components, or an inventory's cells and margins. Each cell is a variable."""
    if not outlook_of(wildcards).split:
        return len(outlook_of(wildcards).components)
    return 2 * Path(rules.clean.output.variables.format(**wildcards)).read_bytes().count(b"\n")


def paths_megabytes(wildcards, series, size_mb):
    """Memory for a job that holds the paths: 2,000 of 8 bytes, by series and year, with room."""
    parts = 0.02 * series + 0.016 * years_ahead(wildcards) * (1 + len(outlook_of(wildcards).groups))
    whole = 0.025 * series * years_ahead(wildcards)
    return 600 + 10 * size_mb + whole + parts * part_count(wildcards)


def model_megabytes(wildcards, series, size_mb):
    """Paths are held before and after their revision."""
    cases = series * fits_in_turn(wildcards) * years_ahead(wildcards)
    paths = paths_megabytes(wildcards, 0 if wildcards.model in PEERS else 2 * series, size_mb)
    return paths + cases / 1000


def model_minutes(wildcards, series, _):
    """Allow four times what was measured, at ten years ahead."""
    seconds = PEERS[wildcards.model].seconds if wildcards.model in PEERS else OWN_SECONDS
    return 2 + 4 * seconds * series / 200 * fits_in_turn(wildcards) / 60


def scores_megabytes(wildcards, series, size_mb):
    cases = series * origin_count(wildcards) * years_ahead(wildcards) * len(model_names(wildcards))
    return 500 + 10 * size_mb + cases / 800


def model_priority(wildcards):
    """The answers wait for the last paths. The standard methods are short, and fill the gaps."""
    return -2 if wildcards.model in PEERS else 9 if wildcards.turn == "last" else 8


def remove_large_files():
    """After a failure, remove what killed jobs had half written, and any large paths."""
    for folder in list(Path(".snakemake/co2cast").glob("*/outlook/*/*")):
        size = sum(file.stat().st_size for file in folder.rglob("*.npy"))
        if ".partial-" in folder.name or size > LARGE_BYTES:
            shutil.rmtree(folder, ignore_errors=True)


# It writes no result, so a fault that it finds leaves the earlier ones as they are.
rule outlook_knowledge:
    input:
        data=CLEAN_TABLES,
        earlier=staged_releases,
        files=estimate_files,
        shipped=OUTLOOK_SHIPPED,
    output:
        known=directory(f"{STAGING}/knowledge"),
    log:
        "logs/{study}/outlook_knowledge.log",
    priority: 10
    resources:
        mem_mb=sized(lambda w, series, mb: 400 + 10 * mb * (1 + len(earlier_releases(w.study)))),
        runtime=sized(lambda _, series, mb: 2 + series / 1000),
    params:
        arguments(
            "outlook/knowledge",
            "response",
            "data.aggregates",
            "outlook.scope",
            "outlook.estimates",
            "outlook.revisions",
            watch=estimate_files,
            listed=listed_releases,
        ),
    script:
        "../../scripts/outlook/knowledge.py"


KNOWN = {"data": CLEAN_TABLES, "known": rules.outlook_knowledge.output.known}


rule outlook_panel:
    input:
        **KNOWN,
    output:
        **outlook_tables("study series history groups group_history notes"),
    log:
        "logs/{study}/outlook_panel.log",
    resources:
        mem_mb=sized(lambda _, series, mb: 400 + 10 * mb),
        runtime=sized(lambda _, series, mb: 2 + series / 1000),
    params:
        arguments("outlook/panel", models=model_names),
    script:
        "../../scripts/outlook/panel.py"


# `turn` is a shard of the past origins, the earlier releases, or the last origin.
rule outlook_model:
    input:
        **KNOWN,
    output:
        folder=directory(f"{OUTLOOK_RUNS}/{{model}}/{{turn}}"),
    log:
        "logs/{study}/outlook_model_{model}_{turn}.log",
    wildcard_constraints:
        model=r"\w+",
        turn=r"\d+|releases|last",
    priority: model_priority
    resources:
        mem_mb=sized(model_megabytes),
        runtime=sized(model_minutes),
    params:
        lambda wildcards: arguments(
            "outlook/model",
            "outlook.span",
            code=model_files(model_of(wildcards)),
            loads=libraries([wildcards.model]),
            function=model_of(wildcards).text,
            seed=CONFIG.seed,
            **of_turn(wildcards),
        )(wildcards),
    script:
        "../../scripts/outlook/model.py"


rule outlook_forecast:
    input:
        **KNOWN,
        runs=lambda wildcards: model_runs(wildcards, "last"),
    output:
        **outlook_tables("forecast group_forecast parameters revisions"),
    log:
        "logs/{study}/outlook_forecast.log",
    resources:
        mem_mb=sized(scores_megabytes),
        runtime=sized(lambda _, series, mb: 2 + series / 500),
    params:
        arguments("outlook/forecast", models=model_names, listed=listed_releases),
    script:
        "../../scripts/outlook/forecast.py"


rule outlook_scores:
    input:
        **KNOWN,
        runs=lambda wildcards: model_runs(wildcards, *all_turns(wildcards)),
    output:
        **outlook_tables("backtest group_backtest skipped scores ratios calibration verdict"),
        **outlook_tables("country_scores largest_scores group_scores"),
        **outlook_tables("component_scores derived_scores peak_scores"),
        **outlook_tables("releases release_summary release_backtest release_group_backtest changes"),
        summary=report(
            f"{OUTLOOK}/summary.csv",
            caption="../captions/outlook_summary.rst",
            category="{study}",
            subcategory="outlook",
        ),
    log:
        "logs/{study}/outlook_scores.log",
    resources:
        mem_mb=sized(scores_megabytes),
        runtime=sized(lambda _, series, mb: 2 + series / 500),
    params:
        arguments("outlook/scores", "outlook.origins", models=model_names),
    script:
        "../../scripts/outlook/scores.py"
