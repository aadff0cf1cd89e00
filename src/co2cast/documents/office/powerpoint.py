"""Putting together the slides that reports/theme/powerpoint.lua has taken apart."""

import json
from copy import deepcopy
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Inches, Mm, Pt

from co2cast.documents.office.package import BOLD, FONT, NAVY, save_undated
from co2cast.documents.office.pieces import LINE, Picture, Piece, Table, Text, count_lines

MARK = "co2cast:"
PDF_WIDTH = Mm(160)
GAP, GUTTER = Pt(9), Pt(12)
TITLE_SIZE, COVER_SIZE, SUBTITLE_SIZE = 22, 30, 16
TITLE_SIZES = {
    PP_PLACEHOLDER.TITLE: TITLE_SIZE,
    PP_PLACEHOLDER.CENTER_TITLE: COVER_SIZE,
    PP_PLACEHOLDER.SUBTITLE: SUBTITLE_SIZE,
}
# A slide that is too full is set smaller. Below the second of these, that counts as an overflow.
SCALES, LEGIBLE = [step / 100 for step in range(100, 10, -4)], 0.7


def finish_powerpoint(source: Path, target: Path, own_look: bool = False) -> list[str]:
    """Write the finished slides, and return their faults. `own_look` leaves the master alone."""
    deck = pptx.Presentation(str(source))
    if not own_look:
        _set_master(deck)
    faults = []
    for number, (slide, pieces) in enumerate(_gather(deck).values(), 1):
        if not own_look:
            _fit_titles(slide)
        if pieces and _arrange(pieces, _body(deck.slide_master)) < LEGIBLE:
            faults.append(f"slide {number} overflows")
        for each in slide.slide_layout.placeholders if pieces else ():
            if each.placeholder_format.type == PP_PLACEHOLDER.SLIDE_NUMBER:
                _append(slide, deepcopy(each.element))
        for identifier, names in enumerate(slide.element.xpath(".//p:cNvPr"), 1):
            names.set("id", str(identifier))
    deck.part.rename_slide_parts([each.rId for each in deck.element.sldIdLst])
    save_undated(deck.save, target)
    return faults


def _gather(deck: Any) -> dict[int, tuple[Any, list[Piece]]]:
    """Move each piece to the slide that it belongs to, and delete the one that it came on."""
    slides: dict[int, tuple[Any, list[Piece]]] = {}
    place: dict[str, Any] = {}
    for slide, entry in list(zip(deck.slides, deck.element.sldIdLst, strict=True)):
        title = slide.shapes.title
        heading = title.text if title is not None else ""
        if heading.startswith(MARK):
            place = json.loads(heading.removeprefix(MARK))
        elif heading or not place:  # one without a title is the rest of a piece
            place = {}
        shapes = [shape for shape in slide.shapes if shape != title]
        empty = [each for each in shapes if each.has_text_frame and not each.text_frame.text]
        if not (place and slides):
            slides[entry.id] = slide, []
        host, pieces = next(reversed(slides.values()))
        if place:
            pieces += [_move(s, host, place, pieces, deck) for s in shapes if s not in empty]
        if host is slide:
            for shape in [*empty, *[title] * bool(place)]:
                shape.element.getparent().remove(shape.element)
        else:
            deck.element.sldIdLst.remove(entry)
            deck.part.drop_rel(entry.rId)
    return slides


def _move(shape: Any, host: Any, place: dict[str, Any], before: list[Piece], deck: Any) -> Piece:
    where = place["row"], place["left"], place["width"]
    if hasattr(shape, "image"):
        picture = host.shapes.add_picture(BytesIO(shape.image.blob), 0, 0)
        picture.element.nvPicPr.cNvPr.set("descr", place.get("alt") or host.shapes.title.text)
        width = Inches(shape.image.size[0] / place["ppi"]) * deck.slide_width / PDF_WIDTH
        return Picture(picture, *where, natural_width=width)
    for link in shape.element.xpath(".//a:hlinkClick"):
        relation = shape.part.rels.get(link.get(qn("r:id")))
        if relation is not None and relation.is_external:
            link.set(qn("r:id"), host.part.relate_to(relation.target_ref, relation.reltype, True))
        else:
            link.getparent().remove(link)
    # The first text stays the slide's body, which outlines and screen readers go by.
    if place["kind"] != "text" or any(isinstance(piece, Text) for piece in before):
        for mark in shape.element.xpath(".//p:ph"):
            mark.getparent().remove(mark)
    moved = _append(host, shape.element)
    if moved.has_text_frame:
        return Text(moved, *where, is_note=place["kind"] == "note")
    return Table(moved, *where)


def _append(slide: Any, element: Any) -> Any:
    slide.shapes.element.insert_element_before(element, "p:extLst")
    return slide.shapes[-1]


def _body(master: Any) -> Any:
    return next(s for s in master.placeholders if s.placeholder_format.type == PP_PLACEHOLDER.BODY)


def _arrange(pieces: list[Piece], body: Any) -> float:
    """Stack the pieces in the body's place, at the largest scale that fits, and return that."""
    for scale in SCALES:
        tops, bottom = [], 0.0
        for _, row in groupby(pieces, lambda piece: piece.row):
            start = bottom
            for _, column in groupby(row, lambda piece: piece.left):
                top = start
                for piece in column:
                    tops.append(top)
                    top += piece.height(_room(piece, body), scale) + GAP * scale
                bottom = max(bottom, top)
        if bottom - GAP * scale <= body.height:
            break
    for piece, top in zip(pieces, tops, strict=True):
        left = body.left + piece.left * body.width + GUTTER * bool(piece.left)
        piece.put(left, body.top + top, _room(piece, body), scale)
    return scale


def _room(piece: Piece, body: Any) -> float:
    return piece.width * body.width - GUTTER * bool(piece.left)


def _fit_titles(slide: Any) -> None:
    """Put each title where its layout has it, and set one that is too long smaller."""
    for shape in slide.placeholders:
        if full := TITLE_SIZES.get(shape.placeholder_format.type):
            shape.element.spPr.clear()
            for size in range(full, 5, -1):
                lines = count_lines(shape.text, shape.width / Pt(size) / BOLD)
                if lines * LINE * Pt(size) <= shape.height:
                    break
            for run in (run for each in shape.text_frame.paragraphs for run in each.runs):
                run.font.size = Pt(size) if size < full else None


def _set_master(deck: Any) -> None:
    """Give Pandoc's own master the look of the PDF."""
    master, width, height = deck.slide_master, deck.slide_width, deck.slide_height
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme._blob = theme.blob.replace(b"Calibri", FONT.encode()).replace(b"4F81BD", NAVY.encode())
    margin, head, foot = Inches(0.4), Inches(0.7), Inches(0.3)
    inner = width - 2 * margin

    def dress(shape: Any, top: int, tall: int, size: int, colour: str, anchor: str) -> None:
        shape.left, shape.top, shape.width, shape.height = margin, top, inner, tall
        text = shape.element.txBody
        text.bodyPr.attrib.update({"anchor": anchor, "lIns": "0", "rIns": "0"})
        bold = int(size >= TITLE_SIZE)
        look = f"""<a:lstStyle {nsdecls("a")}><a:lvl1pPr marL="0" indent="0" algn="l"><a:buNone/>
            <a:defRPr sz="{100 * size}" b="{bold}" cap="none"><a:solidFill>
            <a:schemeClr val="{colour}"/></a:solidFill></a:defRPr></a:lvl1pPr></a:lstStyle>"""
        text.replace(text.find(qn("a:lstStyle")), parse_xml(look))

    dress(master.placeholders[0], Inches(0.1), head - Inches(0.1), TITLE_SIZE, "accent1", "ctr")
    body = _body(master)
    body.left, body.top, body.width = margin, head + GAP, inner
    body.height = height - head - GAP - foot
    for level in master.element.xpath(".//p:bodyStyle//a:defRPr"):
        level.set("sz", str(100 * Text.SIZE))
    for shape in list(master.placeholders)[2:]:
        shape.left, shape.top, shape.width, shape.height = (
            shape.left,
            height - foot,
            shape.width,
            foot,
        )
    for name in ("Title Slide", "Section Header"):
        layout = deck.slide_layouts.get_by_name(name)
        layout.background.fill.solid()
        layout.background.fill.fore_color.rgb = RGBColor.from_string(NAVY)
        title, subtitle, *_ = layout.placeholders
        dress(title, height // 8, 3 * height // 8, COVER_SIZE, "bg1", "b")
        dress(subtitle, height // 2, 3 * height // 8, SUBTITLE_SIZE, "bg1", "t")
