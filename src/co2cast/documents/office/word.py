"""The look of a Word file that Quarto has written: its styles, page, head, foot and tables."""

from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from co2cast.documents.office.package import (
    BLUE,
    FONT,
    NAVY,
    PALE,
    QUIET,
    RULE,
    column_widths,
    save_undated,
)

PANDOCS_WIDTH = Pt(419)  # to which it shrinks a picture, not knowing the page
INK, TABLE_SIZE = "1B2733", 9
# Size, colour, bold, and the points above and below.
STYLES = {
    "Normal": (10, INK, False, 0, 6),
    "Body Text": (10, INK, False, 6, 6),
    "Compact": (TABLE_SIZE, INK, False, 2, 2),
    "Heading 1": (24, NAVY, True, 0, 4),
    "Heading 2": (13, NAVY, True, 16, 4),
    "Heading 3": (10.5, NAVY, True, 12, 2),
    "Table Caption": (9.5, NAVY, True, 10, 3),
    "Verdict": (13, BLUE, True, 0, 10),
    "Answer": (10.5, INK, False, 8, 10),
    "Caution": (10, INK, False, 6, 6),
    "Chance": (12, BLUE, True, 4, 2),
    "Small": (8.5, QUIET, False, 5, 4),
    "Header": (8.5, QUIET, False, 0, 0),
    "Footer": (8.5, QUIET, False, 0, 0),
}
SHADES = {"Answer": PALE, "Caution": "FDF1E6"}


def finish_word(source: Path, target: Path, own_look: bool = False) -> None:
    """Write the finished file. With `own_look`, the page and the styles stay as they are."""
    document = docx.Document(str(source))
    page = document.sections[0]
    if not (own_look and page.page_width):
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = Mm(16)
        page.top_margin = page.bottom_margin = Mm(20)
        page.header_distance = page.footer_distance = Mm(10)
        page.gutter = Mm(0)
    width = (page.page_width or 0) - (page.left_margin or 0) - (page.right_margin or 0)
    if not own_look:
        _set_styles(document.styles)
        _move_titles(document, width)
    for picture in document.inline_shapes:
        picture._inline.attrib.update({"distL": "0", "distR": "0"})
        if picture.width >= PANDOCS_WIDTH:
            picture.width, picture.height = width, picture.height * width // picture.width
    for table in document.tables:
        _spread(table, width)
    save_undated(document.save, target)


def _xml(tag: str, attributes: str = "", inside: str = "") -> Any:
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{inside}</w:{tag}>")


def _line(side: str, colour: str, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="4" w:space="{space}" w:color="{colour}"/>'


def _set_styles(styles: Any) -> None:
    named = {style.name: style for style in styles}
    for name, (size, colour, bold, above, below) in STYLES.items():
        style = named.get(name) or styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        for old in style.element.xpath("w:rPr | w:pPr[not(w:outlineLvl)]"):
            style.element.remove(old)
        if shade := SHADES.get(name):
            sides = "".join(_line(side, shade, 5) for side in ("top", "left", "bottom", "right"))
            fill = _xml("shd", f'w:val="clear" w:color="auto" w:fill="{shade}"')
            style.element.get_or_add_pPr().extend([_xml("pBdr", inside=sides), fill])
            style.paragraph_format.left_indent = style.paragraph_format.right_indent = Pt(5)
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.bold = FONT, Pt(size), bold or None
        font.italic = False
        font.color.rgb = RGBColor.from_string(colour)
        spacing.space_before, spacing.space_after = Pt(above), Pt(below)
        spacing.keep_with_next, spacing.widow_control = bold, True
    named["Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    borders = _xml("tblBorders", inside=_line("bottom", RULE) + _line("insideH", RULE))
    named["Table"].element.find(f"{qn('w:tblPr')}/{qn('w:tblCellMar')}").addprevious(borders)


def _move_titles(document: Any, width: int) -> None:
    """Put the subtitle at the head of each page, and the title and a number at its foot."""
    titles = {}
    for paragraph in document.paragraphs[:2]:
        if paragraph.style.name in ("Title", "Subtitle"):
            titles[paragraph.style.name] = paragraph.text
            document.element.body.remove(paragraph._p)
    [head], [foot] = document.sections[0].header.paragraphs, document.sections[0].footer.paragraphs
    head.text = titles.get("Subtitle", "")
    foot.text = f"{titles.get('Title', '')}\tMade with co2cast · "
    foot.paragraph_format.tab_stops.add_tab_stop(width, WD_TAB_ALIGNMENT.RIGHT)
    foot._p.append(_xml("fldSimple", 'w:instr="PAGE"', "<w:r><w:t>1</w:t></w:r>"))


def _spread(table: Any, width: int) -> None:
    """Give a table the page's width and a bold head, and keep it on one page."""
    rows = [row.cells for row in table.rows]
    texts = [[cell.text for cell in cells] for cells in rows]
    widths = column_widths(texts, width / Pt(TABLE_SIZE), padding=1.4)
    table.autofit = False
    size = table._tbl.tblPr.find(qn("w:tblW"))
    size.attrib.update({qn("w:type"): "pct", qn("w:w"): "5000"})
    for column, share in zip(table.columns, widths, strict=True):
        column.width = round(width * share / sum(widths))
    for number, cells in enumerate(rows, 1):
        for cell, column in zip(cells, table.columns, strict=True):
            cell.width = column.width
            for paragraph in cell.paragraphs:
                paragraph.paragraph_format.keep_with_next = number < len(rows)
                for run in paragraph.runs if number == 1 else ():
                    run.bold = True
