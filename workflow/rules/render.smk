# From a part's facts, figures and tables to its slides, its briefs and its workbook.

import shutil

from co2cast.config.study import PARTS
from co2cast.documents.office.sheets import SHEETS
from co2cast.outlook.documents.names import file_stem


def theme_files(*endings):
    shared = (".yml", ".lua")
    return [file for file in document_sources("theme") if file.suffix in shared + endings]


def slide_sources(*endings):
    """The outlook's folder also holds its page, whose sources the slides do not read."""

    def sources(wildcards):
        own = document_sources(wildcards.part)
        page = (".html", ".css", ".js") if wildcards.part == "outlook" else ()
        return [*(file for file in own if file.suffix not in page), *theme_files(*endings)]

    return sources


def render_megabytes(wildcards, input, attempt):
    return growing(600 + 8 * input.size_mb)(wildcards, attempt)


rule outlook_figures:
    input:
        facts=rules.outlook_facts.output.facts,
    output:
        figures=directory(f"{OUTLOOK}/figures"),
    log:
        "logs/{study}/outlook_figures.log",
    priority: 10
    resources:
        mem_mb=facts_megabytes,
        runtime=growing(3),
    params:
        arguments("outlook/figures", formats=FIGURE_FORMATS),
    script:
        "../../scripts/outlook/figures.py"


rule render:
    input:
        source=lambda wildcards: document_source(wildcards.part, "slides.qmd"),
        facts="results/{study}/{part}/facts.json",
        figures="results/{study}/{part}/figures",
        theme=theme_files(".tex", ".typ"),
    output:
        slides=report(
            "results/{study}/{part,deck|regression|outlook}/slides.pdf",
            caption="../captions/slides.rst",
            category="{study}",
            subcategory="{part}",
        ),
    log:
        "logs/{study}/render_{part}.log",
    priority: 10
    resources:
        mem_mb=render_megabytes,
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
        slides="results/{study}/{part,deck|regression|outlook}/slides.html",
    log:
        "logs/{study}/render_{part}_revealjs.log",
    params:
        arguments(
            "render", watch=slide_sources(".css"), cover=cover, engine="revealjs", strict=False
        ),


use rule render as render_powerpoint with:
    input:
        source=lambda wildcards: document_source(wildcards.part, "slides.qmd"),
        facts="results/{study}/{part}/facts.json",
        figures="results/{study}/{part}/figures",
        theme=theme_files(".pptx"),
    output:
        slides="results/{study}/{part,deck|regression|outlook}/slides.pptx",
    log:
        "logs/{study}/render_{part}_powerpoint.log",
    params:
        arguments(
            "render",
            watch=slide_sources(".pptx"),
            cover=cover,
            engine="pptx",
            strict=CONFIG.slides.strict,
        ),


def brief_files(study):
    """The briefs that a study builds by default."""
    stems = map(file_stem, STUDIES[study].outlook.briefs)
    return [f"briefs/{stem}.{ending}" for stem in stems for ending in ("pdf", "docx")]


rule render_brief:
    input:
        facts=rules.outlook_facts.output.facts,
    output:
        pdf=f"{OUTLOOK}/briefs/{{place}}.pdf",
        word=f"{OUTLOOK}/briefs/{{place}}.docx",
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


def sheet_tables(wildcards):
    """The files behind a workbook's sheets, less those that this study does not make."""
    study, names = STUDIES[wildcards.study], list(SHEETS[wildcards.part])
    if wildcards.part == "outlook":
        names = [f"scenarios/{name}" if name == "assumptions" else name for name in names]
        names = [name for name in names if study.outlook.warming or "warming" not in name]
        names += ["study", "group_forecast", "group_history"]
    elif wildcards.part == "deck" and not study.deck.audit:
        names.remove("error_study")
    return [f"results/{wildcards.study}/{wildcards.part}/{name}.csv" for name in names]


def licences(wildcards):
    """The terms of each file that a part reads. Addresses stay out, as they may hold a key."""
    from co2cast.archive import contents, layout

    others = dict.fromkeys(set(PARTS) - {wildcards.part})
    others |= {"sweep": {}} | ({} if wildcards.part == "outlook" else {"releases": []})
    return [
        {
            "file": Path(path).name,
            "source": getattr(entry, "source", None) or getattr(entry, "name", None),
            "licence": getattr(entry, "licence", None)
            or contents.shipped_licence(Path(locate(path))),
            "open": getattr(entry, "redistribute", True),
        }
        for path, entry in layout.data_files(STUDIES[wildcards.study].model_copy(update=others))
    ]


rule workbook:
    input:
        data=CLEAN_TABLES,
        tables=sheet_tables,
    output:
        workbook="results/{study}/{part,deck|regression|outlook}/tables.xlsx",
    log:
        "logs/{study}/workbook_{part}.log",
    resources:
        mem_mb=sized(lambda _, series, mb: 400 + 10 * mb),
        runtime=sized(lambda _, series, mb: 2 + mb / 50),
    params:
        arguments("workbook", "response", files=licences, cover=cover),
    script:
        "../../scripts/workbook.py"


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
