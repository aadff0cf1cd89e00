# co2cast: raw file -> clean table -> design -> fit -> result table -> figure -> document.

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/captions/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/check.smk"
include: "workflow/rules/deck.smk"
include: "workflow/rules/regression.smk"
include: "workflow/rules/outlook.smk"
include: "workflow/rules/outlook_answers.smk"
include: "workflow/rules/outlook_projections.smk"
include: "workflow/rules/outlook_warming.smk"
include: "workflow/rules/outlook_documents.smk"


if any(study.sweep for study in CONFIG.studies.values()):

    include: "workflow/rules/sweep.smk"


include: "workflow/rules/render.smk"
include: "workflow/rules/notebooks.smk"
include: "workflow/rules/archive.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        lambda _: products(available_studies()),
    localrule: True


include: "workflow/rules/unknown.smk"


onstart:
    pending = list(workflow.dag.needrun_jobs())
    start_forks(pending)
    check_pending_studies(pending)
    prepare_rendering(pending)


onerror:
    remove_large_files()
