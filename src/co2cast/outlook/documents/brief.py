"""A place's brief: two pages of PDF, set by Quarto's Typst, and the same for Word.

A place is given by its code, its name or another spelling, and the files take the name as it was
written, with `_` for all but letters, digits, spaces and `-`.

A brief shows at most four targets, three divisions and the assumptions of five scenarios. Its chart
has every scenario and projection. Where scenarios, projections or gases compete with targets or
budgets for room, it leaves out the table of drivers and the chart of past forecasts, and may give
the fuels as a table alone. A page of the PDF that is too full is set smaller. In Word the same text
runs in one column. A `reference.docx` among the sources gives it its page and styles.
"""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from co2cast.core.places import Places
from co2cast.documents.markdown import fill
from co2cast.documents.office.word import finish_word
from co2cast.documents.quarto import run_quarto
from co2cast.documents.style import save_figures
from co2cast.outlook.documents.cards import noted
from co2cast.outlook.documents.figures import draw_chart
from co2cast.outlook.documents.page import charts_of
from co2cast.outlook.documents.slides import without_switches

# Width and height in inches, as on the page.
WIDE, TALL, NARROW = (7.0, 2.9), (7.0, 4.2), (4.0, 2.1)


def render_brief(
    sources: Sequence[Path], facts: Mapping[str, Any], name: str, pdf: Path, word: Path
) -> None:
    """Write the brief of the place of this name, from brief.qmd and the other `sources`."""
    names = {code: each["name"] for code, each in facts["places"].items()}
    sums = {
        code: each["members"]["codes"] for code, each in facts["places"].items() if each["members"]
    }
    place = facts["places"][Places(names, sums).find(name)]
    template = next(source for source in sources if source.name == "brief.qmd")
    text = fill(template, {**facts, "place": place, "noted": noted})
    charts = charts_of(place)
    if warming := facts["warming"]:  # at this size the scenarios would lie on top of each other
        charts["warming"] = without_switches(warming["chart"])
    full = any(place[key] for key in ("components", "scenarios", "projections"))
    sizes = {"total": WIDE if full else TALL}
    figures = {
        key: partial(draw_chart, chart, *sizes.get(key, NARROW))
        for key, chart in charts.items()
        if f"figures/{key}.pdf" in text
    }
    with tempfile.TemporaryDirectory() as private:
        folder = Path(private)
        save_figures(figures, folder / "figures", ["pdf", "png"])
        for source in sources:
            shutil.copyfile(source, folder / source.name)
        (folder / "brief.qmd").write_text(text, encoding="utf-8")
        look = ["--reference-doc", "reference.docx"] * (folder / "reference.docx").exists()
        run_quarto(folder, "render", "brief.qmd", "--to", "typst,docx", *look)
        shutil.copyfile(folder / "brief.pdf", pdf)
        finish_word(folder / "brief.docx", word, own_look=bool(look))
