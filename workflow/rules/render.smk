# From a part's facts and figures to its slides.

import shutil

from co2cast.outlook.documents.names import file_stem


def theme_files(*endings):
    shared = (".yml", ".lua")
    return [file for file in document_sources("theme") if file.suffix in shared + endings]


def slide_sources(*endings):
    return lambda wildcards: [*document_sources(wildcards.part), *theme_files(*endings)]


rule render:
    input:
        source=lambda wildcards: document_source(wildcards.part, "slides.qmd"),
        facts="results/{study}/{part}/facts.json",
        figures="results/{study}/{part}/figures",
        theme=theme_files(".tex", ".typ"),
    output:
        slides=report(
            "results/{study}/{part,deck|regression}/slides.pdf",
            caption="../captions/slides.rst",
            category="{study}",
            subcategory="{part}",
        ),
    log:
        "logs/{study}/render_{part}.log",
    priority: 10
    resources:
        mem_mb=growing(600),
        runtime=growing(3),
    params:
        arguments(
            "render",
            watch=slide_sources(".tex", ".typ"),
            cover=cover,
            engine=CONFIG.slides.engine,
            strict=CONFIG.slides.strict,
            # Installing TeX changes what `auto` gives.
            has_tex=CONFIG.slides.engine == "auto" and bool(shutil.which("pdflatex")),
        ),
    script:
        "../../scripts/render.py"


use rule render as render_revealjs with:
    input:
        source=lambda wildcards: document_source(wildcards.part, "slides.qmd"),
        facts="results/{study}/{part}/facts.json",
        figures="results/{study}/{part}/figures",
        theme=theme_files(".css"),
    output:
        slides="results/{study}/{part,deck|regression}/slides.html",
    log:
        "logs/{study}/render_{part}_revealjs.log",
    params:
        arguments(
            "render", watch=slide_sources(".css"), cover=cover, engine="revealjs", strict=False
        ),


def brief_files(study):
    """The briefs that a study builds by default."""
    stems = map(file_stem, STUDIES[study].outlook.briefs)
    return [f"{OUTLOOK}/briefs/{{stem}}.pdf".format(study=study, stem=stem) for stem in stems]


rule render_brief:
    input:
        facts=rules.outlook_facts.output.facts,
    output:
        brief=f"{OUTLOOK}/briefs/{{place}}.pdf",
    log:
        "logs/{study}/brief_{place}.log",
    wildcard_constraints:
        place="[^/]+",
    resources:
        mem_mb=facts_megabytes,
        runtime=growing(3),
    params:
        arguments("outlook/brief", watch=lambda _: document_sources("brief"), cover=cover),
    script:
        "../../scripts/outlook/brief.py"


def prepare_rendering(jobs):
    """Get Quarto here, where there is a network, and say if the slides must do without TeX."""
    renders = {job.name for job in jobs if job.name.startswith("render")}
    if renders:
        from co2cast.documents.quarto import quarto_environment
        from co2cast.documents.slides import choose_engine

        with stopping():
            _, obstacle = choose_engine(
                CONFIG.slides.engine if "render" in renders else "typst", ""
            )
            quarto_environment()
        if obstacle:
            print(f"note: the slides use Typst, because {obstacle}.", file=sys.stderr)
