"""The briefs, as PDF and for Word, and the outlook's slides."""

import re

import docx
import pytest
from breakdown_tools import study_of
from helpers import ROOT, office_text
from pypdf import PdfReader
from report_tools import HOSTILE, awkward, countries, facts_of, growing, tables_of, what_ifs, world

from co2cast.core.errors import InputError
from co2cast.documents.markdown import escape, fill
from co2cast.outlook.documents.brief import render_brief
from co2cast.outlook.documents.names import file_stem
from co2cast.outlook.documents.slides import outlook_figures


@pytest.fixture
def brief(tmp_path):
    """Render a brief, and return the texts of its two files."""

    def render(facts, name):
        sources = list((ROOT / "reports/brief").iterdir())
        render_brief(sources, facts, name, tmp_path / "brief.pdf", tmp_path / "brief.docx")
        pages = PdfReader(tmp_path / "brief.pdf").pages
        assert len(pages) == 2
        return Both(
            "".join(page.extract_text() for page in pages), office_text(tmp_path / "brief.docx")
        )

    return render


class Both:
    """Holds the words that each text holds, but for spaces, which a PDF does not keep."""

    def __init__(self, *texts):
        self.texts = list(map(squeezed, texts))

    def __contains__(self, words):
        return all(words in text for text in self.texts)


def squeezed(text):
    return "".join(text.split()).replace("ﬁ", "fi")


@pytest.mark.slow
def test_a_brief_says_what_the_report_says(brief, tmp_path):
    facts = facts_of(countries(), {"title": "Mine", "authors": ["A", "B"], "date": "May 2026"})
    place, text = facts["places"]["KEN"], brief(facts, "kenya")
    wanted = [place["standing"], place["heading"], facts["trust"]["lines"][0], facts["source"]]
    wanted += [place["record"]["text"], place["targets"][0]["figure"], "A, B · May 2026"]
    wanted += [facts["release"], facts["premises"], place["verdict"]]
    assert [words for words in wanted if squeezed(words) not in text] == []
    assert [each.count(squeezed(facts["trust"]["verdict"])) for each in text.texts] == [1, 1]

    word = docx.Document(tmp_path / "brief.docx")
    styles = {paragraph.text: paragraph.style.name for paragraph in word.paragraphs}
    assert (styles["Kenya"], styles["Sources"]) == ("Heading 1", "Heading 2")
    assert styles[place["numbers"]["caption"]] == "Table Caption"
    cells = [[cell.text for cell in row.cells] for row in word.tables[0].rows]
    assert cells == [place["numbers"]["head"], *place["numbers"]["rows"]]
    assert word.element.xpath("//wp:docPr/@descr")[0] == place["chart"]["description"]


@pytest.mark.slow
def test_a_brief_has_the_scenarios_the_projections_and_the_gases(brief):
    facts = facts_of(what_ifs())
    place, text = facts["places"]["POL"], brief(facts, "POL")
    wanted = ["no probability of their own", *facts["scenarios"][0]["assumptions"], HOSTILE[1]]
    wanted += [
        " ".join(place["scenarios"]["rows"][1]),
        place["gases"]["text"],
        "Judged on: CO2, CH4",
        place["projections"]["text"],
        *place["projections"]["record"],
    ]
    assert [words for words in wanted if squeezed(words) not in text] == []


@pytest.mark.slow
def test_hostile_text_stays_text(brief, tmp_path):
    name = HOSTILE[3]
    facts = facts_of(awkward(), {"title": name, "authors": HOSTILE[:3], "date": "#x"})
    text = brief(facts, file_stem(name))
    assert squeezed(f"{name} {facts['places'][name]['direction']}") in text
    assert squeezed(HOSTILE[1]) in text
    described = docx.Document(tmp_path / "brief.docx").element.xpath("//wp:docPr/@descr")[0]
    assert "env HOME" in described


@pytest.mark.slow
def test_two_pages_with_nothing_to_say_and_with_too_much(brief):
    assert squeezed("There is no forecast: no values") in brief(facts_of(countries()), "CIV")
    targets = [{"name": "A long name. " * 60, "year": 2020 + n, "level": 100} for n in range(9)]
    text = brief(facts_of(tables_of(growing(["only"]), origins=[], targets=targets)), "only")
    for words in (
        "These chances are untested",
        "The report has 5 more",
        "Forecast: the model “walk”",
    ):
        assert squeezed(words) in text


def slides_of(facts):
    return fill(ROOT / "reports/outlook/slides.qmd", facts)


@pytest.mark.parametrize("study", [countries, what_ifs, world, awkward])
@pytest.mark.slow
def test_the_slides_say_what_the_report_says_and_have_their_figures(study):
    facts = facts_of(study())
    text, place = slides_of(facts), facts["places"][facts["lead"]]
    wanted = [place["direction"], place["heading"], place["verdict"], facts["premises"]]
    wanted += [each["figure"] for each in place["key_figures"]]
    wanted += [facts["budget"]["meaning"]] if facts["budget"] else []
    assert [words for words in wanted if escape(words) not in text] == []
    assert set(re.findall(r"\(figures/(\w+)\)", text)) == set(outlook_figures(facts))


def test_a_study_with_no_leading_place_has_slides_on_all_its_series():
    facts = facts_of(what_ifs()) | {"lead": None}
    assert escape(facts["overview"]) in slides_of(facts)
    assert outlook_figures(facts) == {}


def test_unknown_and_clashing_names_are_refused(walks):
    def check(*briefs):
        study_of(walks(series=2), {"groups": {"a/b": ["s00"], "a_b": ["s01"]}, "briefs": briefs})

    check("S00", "total", "a_b")
    assert file_stem("../{x}") == "____x_"
    with pytest.raises(InputError, match=r"outlook.briefs.*'Totl'. Did you mean 'Total'"):
        check("Totl")
    with pytest.raises(InputError, match="another place's file"):
        check("a/b")
