# Bad input must leave earlier results intact, but Snakemake deletes a job's outputs before it runs.
# So the parts that a run computes are checked first: by a job after the study's data is read, and
# otherwise when the run starts.
#
# The rule does not watch the config, or every changed key would rerun the whole study. Nor would
# ancient() help: while a job upstream has to run, Snakemake overlooks changed params downstream.

import json

from co2cast.config.study import PARTS
from co2cast.pipeline.checks import PENDING_PARTS, check_study


rule check:
    input:
        staged=rules.read.output,
        history=HISTORY,
    output:
        stamp=CHECKED,
    log:
        "logs/{study}/check.log",
    localrule: True
    resources:
        mem_mb=growing(lambda wildcards: 300 + 10 * data_megabytes(wildcards)),
        runtime=growing(5),
    script:
        "../../scripts/check.py"


def check_pending_studies(jobs):
    pending = defaultdict(set)
    for job in jobs:
        pending[job.wildcards.get("study")].add(job.name)
    # A rule's name starts with its part. One that only fills a template needs no check.
    parts = {
        study: [p for p in PARTS if any(n.startswith(p) for n in names - {"outlook_report"})]
        for study, names in pending.items()
    }
    os.environ[PENDING_PARTS] = json.dumps(parts)
    for study in STUDIES:
        if parts.get(study) and "check" not in pending[study]:
            allow("pandas")
            folder = STAGING if "clean" in pending[study] else "results/{study}"
            with stopping(study):
                data = Path(folder.format(study=study), "data")
                check_study(data, STUDIES[study], parts[study], CONFIG.seed)
