# The deck: the 2022 analysis, as published and corrected.

from co2cast.deck.limits import BASELINES

DECK = "results/{study}/deck"
DECK_DESIGNS = ["basic", "lagged"]
DECK_JOINED = ["trend", "gprior", "inclusion", "coefficients", "masks"]


wildcard_constraints:
    design="|".join(DECK_DESIGNS),


def deck_of(wildcards):
    return STUDIES[wildcards.study].deck


def deck_tables(*names):
    return [f"{DECK}/{name}.csv" for name in names]


def for_both_designs(*patterns):
    return expand(patterns, design=DECK_DESIGNS, allow_missing=True)


def saved_masks(wildcards):
    """Snakemake would pass over a job whose input is missing, if its outputs exist."""
    files = {design: locate(file) for design, file in deck_of(wildcards).masks.items()}
    with stopping(f"{wildcards.study}: deck.masks"):
        for file in files.values():
            check_file(Path(file))
    return files


def saved_mask(wildcards):
    return [file for design, file in saved_masks(wildcards).items() if design == wildcards.design]


def replicate_span(wildcards):
    """The first replicate of a shard, and the one after its last."""
    deck = deck_of(wildcards)
    first = int(wildcards.shard) * deck.replicates_per_job
    total = getattr(deck.replicates, wildcards.design)
    return [first, min(first + deck.replicates_per_job, total)]


def error_shards(design):
    def shards(wildcards):
        deck = deck_of(wildcards)
        count = math.ceil(getattr(deck.replicates, design) / deck.replicates_per_job)
        folder = STAGING.format(study=wildcards.study)
        return [f"{folder}/error_study/{design}_{i}.parquet" for i in range(count)]

    return shards


def deck_shards(pattern):
    return lambda w: expand(pattern, study=w.study, shard=range(deck_of(w).shards))


def if_audit(*names):
    return lambda w: expand(deck_tables(*names), study=w.study) if deck_of(w).audit else []


def regression_priors(wildcards):
    return deck_of(wildcards).priors.model_dump(exclude={"trend"})


def all_replicates(wildcards):
    return sum(deck_of(wildcards).replicates.model_dump().values())


def all_sweeps(wildcards):
    return deck_of(wildcards).chains * deck_of(wildcards).sweeps


def all_draws(wildcards):
    return deck_of(wildcards).chains * deck_of(wildcards).draws


rule deck_years:
    input:
        data=CLEAN_TABLES,
    output:
        years=f"{DECK}/years.csv",
    log:
        "logs/{study}/deck_years.log",
    localrule: True
    resources:
        mem_mb=growing(300),
        runtime=growing(2),
    params:
        arguments("deck/years", "country", "response", "deck.covariates", "deck.years"),
    script:
        "../../scripts/deck/years.py"


rule deck_overview:
    input:
        data=CLEAN_TABLES,
        years=f"{DECK}/years.csv",
    output:
        overview=f"{DECK}/overview.csv",
        correlations=f"{DECK}/correlations.csv",
    log:
        "logs/{study}/deck_overview.log",
    localrule: True
    resources:
        mem_mb=growing(300),
        runtime=growing(2),
    params:
        arguments("deck/overview", "country"),
    script:
        "../../scripts/deck/overview.py"


rule deck_design:
    input:
        years=f"{DECK}/years.csv",
    output:
        matrix=f"{DECK}/by_design/matrix_{{design}}.csv",
    log:
        "logs/{study}/deck_design_{design}.log",
    localrule: True
    resources:
        mem_mb=growing(200),
        runtime=growing(2),
    params:
        arguments(
            "deck/design",
            lag=lambda wildcards: deck_of(wildcards).lag if wildcards.design == "lagged" else 0,
        ),
    script:
        "../../scripts/deck/design.py"


rule deck_trend:
    input:
        matrix=rules.deck_design.output.matrix,
    output:
        draws=f"{DECK}/draws/trend_{{design}}.parquet",
        table=f"{DECK}/by_design/trend_{{design}}.csv",
    log:
        "logs/{study}/deck_trend_{design}.log",
    group:
        "deck_samplers"
    resources:
        mem_mb=growing(lambda wildcards: 250 + all_draws(wildcards) / 400),
        runtime=growing(2),
    params:
        arguments(
            "deck/trend",
            "deck.chains",
            "deck.draws",
            "deck.forecast_year",
            "deck.priors.trend",
            seed=CONFIG.seed,
            test_years=lambda w: 0 if deck_of(w).forecast_year else deck_of(w).test_years,
        ),
    script:
        "../../scripts/deck/trend.py"


rule deck_gprior:
    input:
        matrix=rules.deck_design.output.matrix,
    output:
        draws=f"{DECK}/draws/gprior_{{design}}.parquet",
        table=f"{DECK}/by_design/gprior_{{design}}.csv",
    log:
        "logs/{study}/deck_gprior_{design}.log",
    group:
        "deck_samplers"
    resources:
        mem_mb=growing(lambda wildcards: 250 + deck_of(wildcards).draws / 200),
        runtime=growing(2),
    params:
        arguments("deck/gprior", "deck.draws", "deck.priors.g", seed=CONFIG.seed),
    script:
        "../../scripts/deck/gprior.py"


rule deck_selection:
    input:
        matrix=rules.deck_design.output.matrix,
    output:
        draws=f"{DECK}/draws/selection_{{design}}.parquet",
        table=f"{DECK}/by_design/inclusion_{{design}}.csv",
    log:
        "logs/{study}/deck_selection_{design}.log",
    group:
        "deck_samplers"
    resources:
        mem_mb=growing(lambda wildcards: 300 + all_sweeps(wildcards) / 1000),
        runtime=growing(2),
    params:
        arguments(
            "deck/selection",
            "deck.chains",
            "deck.sweeps",
            priors=regression_priors,
            seed=CONFIG.seed,
        ),
    script:
        "../../scripts/deck/selection.py"


rule deck_coefficients:
    input:
        matrix=rules.deck_design.output.matrix,
        chains=rules.deck_selection.output.draws,
        saved_mask=saved_mask,
    output:
        draws=f"{DECK}/draws/coefficients_{{design}}.parquet",
        table=f"{DECK}/by_design/coefficients_{{design}}.csv",
        masks=f"{DECK}/by_design/masks_{{design}}.csv",
    log:
        "logs/{study}/deck_coefficients_{design}.log",
    group:
        "deck_samplers"
    resources:
        mem_mb=growing(lambda wildcards: 300 + all_sweeps(wildcards) / 500),
        runtime=growing(3),
    params:
        arguments(
            "deck/coefficients", "deck.draws", "deck.priors.g", seed=CONFIG.seed, watch=saved_mask
        ),
    script:
        "../../scripts/deck/coefficients.py"


rule deck_error_shard:
    input:
        matrix=rules.deck_design.output.matrix,
    output:
        shard=f"{STAGING}/error_study/{{design}}_{{shard}}.parquet",
    log:
        "logs/{study}/deck_error_shard_{design}_{shard}.log",
    resources:
        mem_mb=growing(lambda w: 250 + len(range(*replicate_span(w))) / 25_000),
        runtime=growing(lambda w: 2 + len(range(*replicate_span(w))) / 1_000_000),
    params:
        arguments(
            "deck/error_shard",
            "deck.test_years",
            seed=CONFIG.seed,
            span=replicate_span,
        ),
    script:
        "../../scripts/deck/error_shard.py"


rule deck_error_study:
    input:
        matrices=for_both_designs(rules.deck_design.output.matrix),
        basic=error_shards("basic"),
        lagged=error_shards("lagged"),
    output:
        draws=f"{DECK}/draws/error_study.parquet",
        table=report(
            f"{DECK}/error_study.csv",
            caption="../captions/error_study.rst",
            category="{study}",
            subcategory="deck",
        ),
        density=f"{DECK}/error_density.csv",
    log:
        "logs/{study}/deck_error_study.log",
    localrule: True
    resources:
        mem_mb=growing(lambda wildcards: 250 + all_replicates(wildcards) / 12_000),
        runtime=growing(3),
    params:
        arguments("deck/error_study", "deck.test_years"),
    script:
        "../../scripts/deck/error_study.py"


rule deck_backtest:
    input:
        years=f"{DECK}/years.csv",
    output:
        backtest=f"{STAGING}/deck/backtest_{{shard}}.parquet",
    log:
        "logs/{study}/deck_backtest_{shard}.log",
    priority: 5
    resources:
        mem_mb=growing(lambda wildcards: 300 + 15 * deck_of(wildcards).test_years),
        runtime=growing(lambda wildcards: 2 + deck_of(wildcards).test_years / 10),
    params:
        arguments(
            "deck/backtest",
            "deck.lag",
            "deck.test_years",
            "deck.shards",
            priors=regression_priors,
            seed=CONFIG.seed,
        ),
    script:
        "../../scripts/deck/backtest.py"


rule deck_baselines:
    input:
        years=f"{DECK}/years.csv",
    output:
        backtest=f"{STAGING}/deck/baselines_{{shard}}.parquet",
    log:
        "logs/{study}/deck_baselines_{shard}.log",
    priority: 6
    resources:
        mem_mb=growing(400),
        runtime=growing(3),
    params:
        arguments(
            "deck/baselines",
            "deck.lag",
            "deck.test_years",
            "deck.shards",
            loads=libraries(BASELINES),
        ),
    script:
        "../../scripts/deck/baselines.py"


rule deck_comparison:
    input:
        regressions=deck_shards(rules.deck_backtest.output.backtest),
        baselines=deck_shards(rules.deck_baselines.output.backtest),
    output:
        backtest=f"{DECK}/backtest.parquet",
        baselines=f"{DECK}/baselines.parquet",
        origins=f"{DECK}/origins.csv",
        rolling=report(
            f"{DECK}/rolling.csv",
            caption="../captions/rolling.rst",
            category="{study}",
            subcategory="deck",
        ),
        scores=f"{DECK}/scores.csv",
    log:
        "logs/{study}/deck_comparison.log",
    localrule: True
    resources:
        mem_mb=growing(250),
        runtime=growing(2),
    params:
        arguments("deck/comparison"),
    script:
        "../../scripts/deck/comparison.py"


rule deck_source_change:
    input:
        data=CLEAN_TABLES,
        years=f"{DECK}/years.csv",
    output:
        table=f"{DECK}/source_change.csv",
    log:
        "logs/{study}/deck_source_change.log",
    priority: -1  # the figures do not wait for it, so it can run beside them
    localrule: True
    resources:
        mem_mb=growing(300),
        runtime=growing(2),
    params:
        arguments(
            "deck/source_change",
            "deck.lag",
            year=setting("deck.source_change"),
            priors=regression_priors,
        ),
    script:
        "../../scripts/deck/source_change.py"


rule deck_tables:
    input:
        tables=for_both_designs(*(f"{DECK}/by_design/{t}_{{design}}.csv" for t in DECK_JOINED)),
    output:
        **{table: f"{DECK}/{table}.csv" for table in DECK_JOINED},
    log:
        "logs/{study}/deck_tables.log",
    group:
        "deck_samplers"
    resources:
        mem_mb=growing(200),
        runtime=growing(2),
    params:
        arguments("deck/tables"),
    script:
        "../../scripts/deck/tables.py"


rule deck_diagnostics:
    input:
        inclusion=f"{DECK}/inclusion.csv",
        draws=for_both_designs(rules.deck_trend.output.draws, rules.deck_selection.output.draws),
    output:
        table=f"{DECK}/diagnostics.csv",
    log:
        "logs/{study}/deck_diagnostics.log",
    priority: -1  # likewise
    group:
        "deck_samplers"
    resources:
        mem_mb=growing(lambda w: 300 + (all_sweeps(w) + all_draws(w)) / 1000),
        runtime=growing(3),
    params:
        arguments("deck/diagnostics"),
    script:
        "../../scripts/deck/diagnostics.py"


rule deck_figures:
    input:
        data=CLEAN_TABLES,
        tables=deck_tables(
            *["years", "overview", "correlations", "trend", "inclusion", "coefficients"],
            *["origins", "scores"],
        ),
        audit=if_audit("error_density"),
    output:
        figures=directory(f"{DECK}/figures"),
    log:
        "logs/{study}/deck_figures.log",
    priority: 10
    resources:
        mem_mb=growing(400),
        runtime=growing(3),
    params:
        arguments("deck/figures", formats=FIGURE_FORMATS),
    script:
        "../../scripts/deck/figures.py"


rule deck_facts:
    input:
        data=CLEAN_TABLES,
        tables=deck_tables(
            *["years", "overview", "correlations", *DECK_JOINED, "diagnostics"],
            *["rolling", "scores", "source_change"],
        ),
        audit=if_audit("error_study"),
        outlook=lambda wildcards: expand(
            "results/{study}/outlook/{table}.csv",
            study=wildcards.study,
            table=["verdict"] if STUDIES[wildcards.study].outlook else [],
        ),
    output:
        facts=f"{DECK}/facts.json",
    log:
        "logs/{study}/deck_facts.log",
    localrule: True
    resources:
        mem_mb=growing(250),
        runtime=growing(2),
    params:
        arguments(
            "deck/facts",
            "country",
            "deck.lag",
            own_priors=lambda w: deck_of(w).priors.model_dump(exclude_defaults=True),
        ),
    script:
        "../../scripts/deck/facts.py"
