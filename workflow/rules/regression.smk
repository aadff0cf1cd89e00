# The regression part: fit and forecast, test beside the baselines, and prepare the slides.

REGRESSION = "results/{study}/regression"
REGRESSION_PARTS = f"{STAGING}/regression"
REGRESSION_TRIALS = [f"{REGRESSION}/{table}.parquet" for table in ("backtest", "baselines")]
REGRESSION_FITS = (
    "series models coefficients residuals effects acf residual_tests subsets inclusion likeliest"
).split()

# The keys that say what the models are.
REGRESSION_MODELS = (
    "models select forced criterion search averaging semiconjugate twins periods".split()
)


def regression_of(wildcards):
    return STUDIES[wildcards.study].regression


def regression_keys(*keys):
    """A param that holds these keys of the `regression` block."""
    return lambda wildcards: {key: setting(f"regression.{key}")(wildcards) for key in keys}


def baseline_keys(wildcards):
    """The baselines need the models' rows alone, so moving a knot does not run them again."""
    keys = regression_keys("periods", "horizon", "folds", "baselines", "shards")(wildcards)
    models = {text: text for text in regression_of(wildcards).row_formulas}
    return keys | {"models": models, "twins": False}


def regression_shards(wildcards):
    shards = range(regression_of(wildcards).shards)
    return expand(f"{REGRESSION_PARTS}/{{table}}_{{shard}}.parquet", shard=shards, **wildcards)


def outlook_beside_regression(wildcards):
    tables = ["forecast", "study"] if STUDIES[wildcards.study].outlook else []
    return [f"results/{wildcards.study}/outlook/{table}.csv" for table in tables]


def regression_memory(wildcards):
    """Simulated paths take about 0.25 MB for each predictor and step."""
    regression = regression_of(wildcards)
    predictors = max((text.count("+") + 1 for text in regression.formulas), default=1)
    return 400 + 0.25 * (predictors + 4) * (regression.horizon or 28)


def regression_minutes(seconds_an_origin):
    """The length of the data is not known here, so a chosen step is taken to span 1,000 rows."""

    def minutes(wildcards):
        regression = regression_of(wildcards)
        origins = 1000 / regression.folds.step if regression.folds.step else 20
        return 3 + origins * seconds_an_origin(regression) / regression.shards / 60

    return minutes


rule regression_fit:
    input:
        data=CLEAN_TABLES,
    output:
        **{table: f"{REGRESSION}/{table}.csv" for table in REGRESSION_FITS},
        forecast=f"{REGRESSION_PARTS}/forecast.parquet",
        criteria=report(
            f"{REGRESSION}/criteria.csv",
            caption="../captions/regression_criteria.rst",
            category="{study}",
            subcategory="regression",
        ),
    log:
        "logs/{study}/regression_fit.log",
    resources:
        mem_mb=growing(regression_memory),
        runtime=growing(5),
    params:
        arguments(
            "regression/fit",
            "country",
            "response",
            settings=regression_keys(*REGRESSION_MODELS, "horizon", "scenarios"),
            seed=CONFIG.seed,
        ),
    script:
        "../../scripts/regression/fit.py"


rule regression_backtest:
    input:
        data=CLEAN_TABLES,
    output:
        shard=f"{REGRESSION_PARTS}/backtest_{{shard}}.parquet",
    log:
        "logs/{study}/regression_backtest_{shard}.log",
    resources:
        mem_mb=growing(regression_memory),
        runtime=growing(
            regression_minutes(lambda block: 2 * len(block.models) + 5 * bool(block.select))
        ),
    params:
        arguments(
            "regression/backtest",
            "country",
            "response",
            settings=regression_keys(*REGRESSION_MODELS, "horizon", "folds", "shards"),
            seed=CONFIG.seed,
        ),
    script:
        "../../scripts/regression/backtest.py"


rule regression_baselines:
    input:
        data=CLEAN_TABLES,
    output:
        shard=f"{REGRESSION_PARTS}/baselines_{{shard}}.parquet",
    log:
        "logs/{study}/regression_baselines_{shard}.log",
    priority: 5
    resources:
        mem_mb=growing(600),
        runtime=growing(
            regression_minutes(lambda block: 1 + 10 * ("auto_arima" in block.baselines))
        ),
    params:
        arguments(
            "regression/baselines",
            "country",
            "response",
            settings=baseline_keys,
            loads=lambda wildcards: libraries(regression_of(wildcards).baselines),
        ),
    script:
        "../../scripts/regression/baselines.py"


rule regression_gather:
    input:
        shards=regression_shards,
    output:
        table=f"{REGRESSION}/{{table,backtest|baselines}}.parquet",
    log:
        "logs/{study}/regression_gather_{table}.log",
    localrule: True
    resources:
        mem_mb=growing(400),
        runtime=growing(2),
    params:
        arguments("regression/gather"),
    script:
        "../../scripts/regression/gather.py"


rule regression_scores:
    input:
        data=CLEAN_TABLES,
        tables=[*rules.regression_fit.output, *REGRESSION_TRIALS],
    output:
        scores=report(
            f"{REGRESSION}/scores.csv",
            caption="../captions/regression_scores.rst",
            category="{study}",
            subcategory="regression",
        ),
        scores_by_horizon=f"{REGRESSION}/scores_by_horizon.csv",
        folds=f"{REGRESSION}/folds.csv",
        forecast=f"{REGRESSION}/forecast.csv",
        verdict=f"{REGRESSION}/verdict.csv",
    log:
        "logs/{study}/regression_scores.log",
    localrule: True
    resources:
        mem_mb=growing(600),
        runtime=growing(3),
    params:
        arguments(
            "regression/scores",
            "country",
            "response",
            settings=baseline_keys,
            loads=lambda wildcards: libraries(regression_of(wildcards).baselines),
        ),
    script:
        "../../scripts/regression/scores.py"


rule regression_slides:
    input:
        data=CLEAN_TABLES,
        tables=[
            *(f"{REGRESSION}/{table}.csv" for table in [*REGRESSION_FITS, "criteria"]),
            *REGRESSION_TRIALS,
            *rules.regression_scores.output,
        ],
        outlook=outlook_beside_regression,
    output:
        figures=directory(f"{REGRESSION}/figures"),
        facts=f"{REGRESSION}/facts.json",
    log:
        "logs/{study}/regression_slides.log",
    localrule: True
    resources:
        mem_mb=growing(500),
        runtime=growing(3),
    params:
        arguments(
            "regression/slides",
            "country",
            settings=regression_keys(*REGRESSION_MODELS, "folds", "baselines", "scenarios"),
            formats=FIGURE_FORMATS,
        ),
    script:
        "../../scripts/regression/slides.py"
