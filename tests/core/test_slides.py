import html
import re
from itertools import combinations
from pathlib import Path

import pptx
import pytest
from helpers import ROOT, documented, office_text, pdf_text

from co2cast.core.errors import InputError
from co2cast.documents import markdown, slides
from co2cast.documents.markdown import FILTERS, fill
from co2cast.documents.style import new_figure, save_figures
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
    target = tmp_path / f"slides.{ {'revealjs': 'html', 'pptx': 'pptx'}.get(engine, 'pdf') }"
    (tmp_path / "figures").mkdir(exist_ok=True)
    return target, slides.render(text, tmp_path / "figures", THEME, engine, target)


@pytest.mark.parametrize("engine", ["beamer", "typst", "revealjs", "pptx"])
@pytest.mark.slow
def test_names_stay_text(tmp_path, monkeypatch, engine):
    monkeypatch.setenv("SECRET", "hunter2")
    text = filled(tmp_path, SOURCE, names=NAMES, shortcode=" {{< env SECRET >}}")
    target, faults = rendered(tmp_path, text, engine)
    if engine == "revealjs":
        body = re.search('<div class="slides">.*</section>', target.read_text(), re.DOTALL)[0]
        shown = html.unescape(re.sub("<[^>]*>", " ", body))
    else:
        shown = office_text(target) if engine == "pptx" else pdf_text(target)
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


MIXED = r"""---
title: T
authors-text: Us
---

## All kinds

Before $\beta_0$, see [this](https://example.org).

![](figures/blank){fig-alt="A blank"}

| A | B |
|:--|--:|
| a | 1 |

$$y = \frac{a}{b}$$

::: note
After.
:::

::: notes
Say this.
:::

## Columns

:::: columns
::: {.column width="60%"}
![](figures/blank)
:::
::: {.column width="40%"}
1. Beside it.
:::
::::

## Long

""" + "".join(f"- line{i}\n" for i in range(30))


@pytest.mark.slow
def test_powerpoint_keeps_each_slide_whole_and_its_pieces_apart(tmp_path):
    save_figures(
        {"blank": lambda: new_figure(0.8, 3).add_subplot().figure}, tmp_path / "figures", ["pdf"]
    )
    target, faults = rendered(tmp_path, MIXED, "pptx")
    deck = pptx.Presentation(target)
    cover, mixed, columns, long = deck.slides
    assert faults == ["slide 4 overflows"]
    assert [shape.text for shape in cover.shapes] == ["T", "Us"]
    _, before, figure, table, equation, note, _ = mixed.shapes
    assert (before.text, note.text) == ("Before β0, see this.", "After.")
    assert before.text_frame.paragraphs[0].runs[-2].hyperlink.address == "https://example.org"
    assert [cell.text for cell in table.table.iter_cells()] == ["A", "B", "a", "1"]
    assert mixed.element.xpath("//p:pic//@descr") == ["A blank", r"y = \frac{a}{b}"]
    assert figure.width / figure.height == pytest.approx(3 / 0.8, rel=0.01)
    assert figure.top < table.top < equation.top < note.top
    assert mixed.notes_slide.notes_text_frame.text == "Say this."
    assert columns.shapes[1].top == columns.shapes[2].top
    assert long.shapes[1].text.endswith("line29")
    for slide in deck.slides:
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        assert max(box[2] for box in boxes) <= deck.slide_width
        assert max(box[3] for box in boxes) <= deck.slide_height
        for a, b in combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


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
