import html
import re
from pathlib import Path

import pytest
from helpers import ROOT, documented, pdf_text

from co2cast.core.errors import InputError
from co2cast.documents import markdown, slides
from co2cast.documents.markdown import FILTERS, fill
from co2cast.pipeline.home import document_source

THEME = sorted((ROOT / "reports/theme").iterdir())
NAMES = ["R&D_%", "Côte", "<b>", "=1+1", "$x$", "#let", "@a", "*b*", r"\input{x}", "a--b", "|"]
SOURCE = """\
---
title: {{ (names | join(" ") ~ shortcode) | yaml }}
---

## Names

{{ names | words }} {{ shortcode }} {{ shortcode | code }} CO₂ β ≤

{{ names | batch(2, "") | table(["Name", "Other"]) }}
"""


def filled(tmp_path, source, **facts):
    (tmp_path / "slides.qmd").write_text(source, encoding="utf-8")
    return fill(tmp_path / "slides.qmd", facts)


def rendered(tmp_path, text, engine):
    if engine == "beamer" and slides.choose_engine("auto", "")[0] != "beamer":
        pytest.skip("needs TeX with beamer")
    target = tmp_path / ("slides.html" if engine == "revealjs" else "slides.pdf")
    (tmp_path / "figures").mkdir()
    return target, slides.render(text, tmp_path / "figures", THEME, engine, target)


@pytest.mark.parametrize("engine", ["beamer", "typst", "revealjs"])
@pytest.mark.slow
def test_names_stay_text(tmp_path, monkeypatch, engine):
    monkeypatch.setenv("SECRET", "hunter2")
    text = filled(tmp_path, SOURCE, names=NAMES, shortcode=" {{< env SECRET >}}")
    target, faults = rendered(tmp_path, text, engine)
    if engine == "revealjs":
        body = re.search('<div class="slides">.*</section>', target.read_text(), re.DOTALL)[0]
        shown = html.unescape(re.sub("<[^>]*>", " ", body))
    else:
        shown = pdf_text(target)
    assert faults == []
    assert "hunter2" not in shown
    for name in NAMES:
        assert shown.replace(" ", "").count(name) >= 3, name  # in the title, the text and the table


@pytest.mark.parametrize("engine", ["beamer", "typst"])
@pytest.mark.slow
def test_an_overflowing_slide_is_reported_and_loses_no_text(tmp_path, engine):
    lines = "".join(f"- line{i}\n" for i in range(30))
    target, faults = rendered(tmp_path, f"---\ntitle: T\n---\n\n## Long\n\n{lines}", engine)
    assert [fault.removeprefix("co2cast: ") for fault in faults] == ["slide 2 overflows"]
    assert "line29" in pdf_text(target)


def test_a_missing_glyph_is_reported(tmp_path):
    assert rendered(tmp_path, "---\ntitle: T\n---\n\n## A\n\n中", "typst")[1] == ["no glyph for 中"]


@pytest.mark.parametrize("source", ["{{ nothing }}", "{{ known.nothing }}", "{{ empty }}"])
def test_an_unresolved_variable_is_an_error(tmp_path, source):
    with pytest.raises(InputError, match="unresolved variable"):
        filled(tmp_path, source, known={}, empty=None)


def test_a_fault_in_a_template_names_its_line(tmp_path):
    with pytest.raises(InputError, match=r"slides\.qmd, line 2: .*str"):
        filled(tmp_path, "\ufeffFine.\n{{ name | fixed }}", name="Kenya")


def test_an_own_file_takes_the_place_of_the_shipped_one_that_a_source_includes(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (own := Path("reports/theme")).mkdir(parents=True)
    (own / "revealjs.css").write_text("mine")
    (own / "a.qmd").write_text('{% include "revealjs.css" %} {% include "_quarto.yml" %}')
    assert fill(document_source("theme", "a.qmd"), {}).startswith("mine # What all slides share")


def test_the_documented_filters_are_those_that_exist():
    assert documented(markdown) == set(FILTERS)


@pytest.mark.parametrize(("header", "mentions"), [("", 1), ("toc: true\n", 2)])
@pytest.mark.slow
def test_beamer_counts_its_slides_and_fills_a_table_of_contents(tmp_path, header, mentions):
    text = f"---\ntitle: T\n{header}---\n\n# Part\n\n## A\n\na\n\n## B\n\nb\n"
    shown = pdf_text(rendered(tmp_path, text, "beamer")[0]).replace(" ", "")
    assert shown.endswith(f"{mentions + 2}/{mentions + 2}")
    assert shown.count("Part") == mentions + 1  # it heads both of its slides too


def test_without_tex_auto_takes_typst_and_says_how_to_get_beamer(monkeypatch):
    monkeypatch.setenv("PATH", "")
    engine, reason = slides.choose_engine("auto", "")
    assert engine == "typst"
    assert "texlive" in reason
    with pytest.raises(InputError, match="texlive"):
        slides.choose_engine("beamer", "")


def test_text_that_tex_cannot_set_goes_to_typst(monkeypatch):
    monkeypatch.setattr(slides, "has_beamer", lambda: True)
    assert slides.choose_engine("auto", "CO₂ é β") == ("beamer", None)
    assert slides.choose_engine("auto", "Ж") == ("typst", "pdfLaTeX cannot set Ж")
