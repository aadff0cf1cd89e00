# Each study's notebook, and the walk through the library.

import json

from co2cast.config.study import PARTS
from co2cast.pipeline.home import PACKAGE


def of_parts(**files):
    """One file of each of these parts that the study has."""
    return lambda wildcards: [
        f"results/{wildcards.study}/{part}/{name}"
        for part, name in files.items()
        if part in STUDIES[wildcards.study].parts
    ]


def notebook_settings(wildcards):
    """Each part's keys as the config gives them, and what else the library needs to run it."""
    study = STUDIES[wildcards.study]
    parts = dict.fromkeys(PARTS) | {
        part: getattr(study, part).model_dump(mode="json", exclude_unset=True)
        for part in study.parts
    }
    if study.outlook:
        releases = list(map(name_of, earlier_releases(wildcards.study)))
        others = {"releases": releases, "aggregates": study.data.aggregates}
        parts["outlook"] |= {key: value for key, value in others.items() if value}
    return parts | {"country": study.country, "response": study.response, "seed": CONFIG.seed}


rule write_notebook:
    input:
        source=document_source("notebook", "notebook.py.jinja"),
        data=CLEAN_TABLES,
        facts=of_parts(outlook="facts.json"),
        models=of_parts(regression="models.csv"),
        tables=of_parts(deck="scores.csv", regression="scores.csv"),
    output:
        notebook="results/{study}/notebook.py",
    log:
        "logs/{study}/write_notebook.log",
    localrule: True
    resources:
        mem_mb=facts_megabytes,
        runtime=growing(2),
    params:
        arguments(
            "write_notebook",
            watch=lambda _: document_sources("notebook"),
            # As text, since the order of models counts, and Snakemake would overlook it.
            settings=lambda wildcards: json.dumps(notebook_settings(wildcards)),
            cover=cover,
        ),
    script:
        "../../scripts/write_notebook.py"


rule execute_notebook:
    input:
        source=rules.write_notebook.output.notebook,
        # Its text may stay the same while the numbers change.
        tables=of_parts(deck="scores.csv", regression="scores.csv", outlook="facts.json"),
        data=CLEAN_TABLES,
    output:
        notebook="results/{study}/notebook.ipynb",
    log:
        "logs/{study}/execute_notebook.log",
    resources:
        mem_mb=sized(
            lambda w, series, mb: paths_megabytes(w, 4 * series, mb) if outlook_of(w) else 1000
        ),
        runtime=growing(20),
    params:
        arguments("execute_notebook", code=[PACKAGE / "api/study.py"]),
    script:
        "../../scripts/execute_notebook.py"


use rule execute_notebook as walkthrough with:
    input:
        source=HOME / "reports/walkthrough.py",
        data=HOME / "data/bundled/emissions.csv",
        history=HISTORY,
    output:
        notebook="results/walkthrough.ipynb",
    log:
        "logs/notebook.log",
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        arguments("execute_notebook", code=[HOME / "reports/walkthrough.py"]),


rule notebook:
    input:
        rules.walkthrough.output,
        lambda _: expand(rules.execute_notebook.output, study=available_studies()),
    localrule: True
