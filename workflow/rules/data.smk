"""From raw files to the clean table."""

DATA_TABLES = ["clean", "variables", "countries"]


def available_studies(part=None):
    return [name for name, study in STUDIES.items() if part is None or part in study.parts]


rule read:
    localrule: True
    input:
        files=lambda wildcards: [locate(file) for file in STUDIES[wildcards.study].data.files],
    output:
        **{table: f"{STAGING}/data/{table}.csv" for table in DATA_TABLES},
    log:
        "logs/{study}/read.log",
    params:
        code=code("read"),
        variables=setting("data.variables"),
    script:
        "../../scripts/read.py"


rule clean:
    localrule: True
    input:
        staged=[f"{STAGING}/data/{table}.csv" for table in DATA_TABLES],
        checked=checked,
    output:
        **{table: f"results/{{study}}/data/{table}.csv" for table in DATA_TABLES},
    log:
        "logs/{study}/clean.log",
    params:
        code=code("clean"),
    script:
        "../../scripts/clean.py"
