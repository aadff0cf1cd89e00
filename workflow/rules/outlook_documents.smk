# The outlook's documents: its tables are put into words once, for the report and every brief.

ANSWERS_SHOWN = """scenarios targets peaks pledge_notes components component_history derived
    derived_history kaya gases gas_history budgets budget_paths breakdown_notes
    split split_history projections projection_notes projection_scores"""
SCENARIOS_SHOWN = "assumptions differences targets peaks derived budgets budget_paths"


def regression_headline(wildcards):
    """The regression's tables, so that the outlook can show its figure for the same country."""
    tables = ["forecast", "verdict"] if STUDIES[wildcards.study].regression else []
    return [f"results/{wildcards.study}/regression/{table}.csv" for table in tables]


def absent_downloads(wildcards):
    """But for releases, which the head of each document names."""
    study, absent = resolved(wildcards.study)
    names = dict.fromkeys(map(name_of, absent))
    return [name for name in names if name not in study.absent_releases]


def map_files(wildcards):
    block = outlook_of(wildcards).map
    return local_paths([block.shapes, block.names], wildcards.study) if block else []


def map_credit(wildcards):
    block = outlook_of(wildcards).map
    return name_of(block.shapes) if block else ""


def facts_megabytes(wildcards, input, attempt):
    return growing(300 + 8 * input.size_mb)(wildcards, attempt)


rule outlook_facts:
    input:
        data=CLEAN_TABLES,
        tables=[
            "results/{study}/data/variables.csv",
            *rules.outlook_panel.output,
            *rules.outlook_forecast.output,
            *rules.outlook_scores.output,
            *outlook_tables(ANSWERS_SHOWN).values(),
        ],
        warming=warming_tables,
        scenarios=[f"{OUTLOOK}/scenarios/{name}.csv" for name in SCENARIOS_SHOWN.split()],
        regression=regression_headline,
    output:
        facts=f"{OUTLOOK}/facts.json",
    log:
        "logs/{study}/outlook_facts.log",
    priority: 10
    resources:
        mem_mb=sized(lambda _, series, mb: 400 + 8 * mb),
        runtime=sized(lambda _, series, mb: 2 + mb / 100),
    params:
        arguments(
            "outlook/facts",
            "country",
            "outlook.briefs",
            "outlook.carbon_budget",
            "outlook.population_projection",
            "outlook.rest",
            absent=absent_downloads,
        ),
    script:
        "../../scripts/outlook/facts.py"


rule outlook_report:
    input:
        facts=rules.outlook_facts.output.facts,
        shapes=map_files,
    output:
        report=report(
            f"{OUTLOOK}/report.html",
            caption="../captions/outlook_report.rst",
            category="{study}",
            subcategory="outlook",
        ),
    log:
        "logs/{study}/outlook_report.log",
    resources:
        mem_mb=facts_megabytes,
        runtime=growing(3),
    params:
        arguments(
            "outlook/report",
            watch=lambda w: [*document_sources("outlook"), *map_files(w)],
            cover=cover,
            credit=map_credit,
        ),
    script:
        "../../scripts/outlook/report.py"
