# The named targets: each part, each study, and the record of how each part was made.

from co2cast.config.sources import sources

DOCUMENTS = {"deck": "slides.pdf", "regression": "slides.pdf", "outlook": "report.html"}
DOCUMENTS["sweep"] = "report.html"
SLIDES = ["slides.pdf"]
SLIDES += ["slides.html"] * CONFIG.slides.revealjs + ["slides.pptx"] * CONFIG.slides.powerpoint


def built_parts(study):
    return study.parts + ["sweep"] * bool(study.sweep)


def has_slides(study, part):
    """An outlook that asks for no briefs and no PowerPoint needs no Quarto, and so has none."""
    if part == "outlook":
        return bool(study.outlook.briefs) or CONFIG.slides.powerpoint
    return part != "sweep"


def products(studies, parts=DOCUMENTS):
    """The documents of these studies, and the record of how each was made."""
    files = []
    for study in studies:
        files += [f"results/{study}/data/clean.csv"] * (parts != ["sweep"])
        for part in filter(parts.__contains__, built_parts(STUDIES[study])):
            names = [DOCUMENTS[part], "provenance.json"]
            names += SLIDES if has_slides(STUDIES[study], part) else []
            names += ["tables.xlsx", *brief_files(study)] if part == "outlook" else []
            files += [f"results/{study}/{part}/{name}" for name in dict.fromkeys(names)]
    return files


def part_products(part):
    if not any(part in built_parts(study) for study in CONFIG.studies.values()):
        sys.exit(f"error: The config has no '{part}' block. Add one to a study.")
    return products(available_studies(part), [part])


def part_config(wildcards):
    """A config that builds this one part again, with its defaults written out."""
    study = STUDIES[wildcards.study]
    kept = built_parts(study) if wildcards.part == "sweep" else [wildcards.part]
    block = study.model_dump(mode="json", exclude=DOCUMENTS.keys() - kept)
    block["data"] = data_keys(study.data)
    return {
        **CONFIG.model_dump(mode="json", exclude={"studies"}),
        "studies": {wildcards.study: block},
    }


def part_files(wildcards):
    """The user's files behind a part. The check reports missing pledges or a missing model."""
    if wildcards.part == "sweep":
        return sweep_files(wildcards.study)
    files = data_files(wildcards)
    if wildcards.part == "deck":
        files += saved_masks(wildcards).values()
    elif wildcards.part == "outlook":
        files += earlier_release_files(wildcards)
        files += local_paths(list(sources(outlook_of(wildcards))), wildcards.study)
        own = [each for each in outlook_of(wildcards).named_models.values() if each.is_own]
        named = [*pledge_files(wildcards), *(file for each in own for file in model_files(each))]
        files += filter(os.path.isfile, dict.fromkeys(map(str, named)))
    return files


rule provenance:
    input:
        files=part_files,
        document=lambda w: f"results/{w.study}/{w.part}/{DOCUMENTS[w.part]}",
    output:
        record=report(
            "results/{study}/{part,deck|regression|outlook|sweep}/provenance.json",
            caption="../captions/provenance.rst",
            category="{study}",
            subcategory="{part}",
        ),
    log:
        "logs/{study}/provenance_{part}.log",
    localrule: True
    resources:
        mem_mb=growing(100),
        runtime=growing(2),
    params:
        arguments("provenance", settings=part_config),
    script:
        "../../scripts/provenance.py"


TARGETS = {part: lambda _, part=part: part_products(part) for part in DOCUMENTS}
for study in STUDIES.keys() - {"all", *DOCUMENTS, *(rule.name for rule in workflow.rules)}:
    TARGETS[study] = lambda _, study=study: products([study])

for target in sorted(TARGETS):

    rule:
        name:
            target
        input:
            TARGETS[target],
        localrule: True


# This file is the last with rules that run.
ask_memory_by_cpu()
