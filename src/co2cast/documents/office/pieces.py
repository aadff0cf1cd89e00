"""The text, tables and pictures of a PowerPoint slide: how high each is, and putting it in place.

PowerPoint fits text only while someone types, so the heights are worked out here. Lengths are in
its own unit, the EMU.
"""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from co2cast.documents.office.package import BOLD, QUIET, column_widths, ems

LINE, SPACING, INDENT, PADDING = 1.2, 0.45, 1.5, 0.45  # in ems


@dataclass
class Piece(ABC):
    """Pieces of one `row` stand side by side. `left` and `width` are shares of the slide's body."""

    shape: Any
    row: int
    left: float
    width: float

    @abstractmethod
    def height(self, room: float, scale: float) -> float:
        """Return the height in a column as wide as `room`."""

    @abstractmethod
    def dress(self, room: float, scale: float) -> float:
        """Set the size of what is inside, and return the width."""

    def put(self, left: float, top: float, room: float, scale: float) -> None:
        """Place the piece, in the middle of its column."""
        height, width, shape = self.height(room, scale), self.dress(room, scale), self.shape
        shape.left, shape.top = round(left + (room - width) / 2), round(top)
        shape.width, shape.height = round(width), round(height)


@dataclass
class Picture(Piece):
    natural_width: float

    def height(self, room: float, scale: float) -> float:
        return self.dress(room, scale) * self.shape.height / self.shape.width

    def dress(self, room: float, scale: float) -> float:
        return min(room, self.natural_width * scale)


@dataclass
class Text(Piece):
    is_note: bool
    SIZE, NOTE_SIZE = 16, 12

    def height(self, room: float, scale: float) -> float:
        size, paragraphs = self._size(scale), self.shape.text_frame.paragraphs
        lines = sum(
            count_lines(_text(each), room / size - INDENT * _depth(each)) for each in paragraphs
        )
        return size * (LINE * lines + SPACING * (len(paragraphs) - 1))

    def dress(self, room: float, scale: float) -> float:
        frame, size = self.shape.text_frame, self._size(scale)
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
        if not self.shape.is_placeholder:
            self.shape.element.nvSpPr.cNvSpPr.set("txBox", "1")
            self.shape.element.spPr.append(_xml('prstGeom prst="rect"'))
        for number, paragraph in enumerate(frame.paragraphs):
            paragraph.space_before = round(size * SPACING * bool(number))
            if depth := _depth(paragraph):
                look = paragraph._p.get_or_add_pPr()
                look.set("marL", str(round(size * INDENT * depth)))
                look.set("indent", str(round(-size * INDENT)))
                if not look.xpath("a:buAutoNum"):
                    look.append(_xml('buChar char="•"'))
            for run in paragraph.runs:
                run.font.size = size
                if self.is_note:
                    run.font.color.rgb = RGBColor.from_string(QUIET)
        return room

    def _size(self, scale: float) -> int:
        return _points((self.NOTE_SIZE if self.is_note else self.SIZE) * scale)


@dataclass
class Table(Piece):
    SIZE = 14

    def height(self, room: float, scale: float) -> float:
        return sum(self._grid(room, _points(self.SIZE * scale))[1])

    def dress(self, room: float, scale: float) -> float:
        table, size = self.shape.table, _points(self.SIZE * scale)
        widths, heights = self._grid(room, size)
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        for row, height in zip(table.rows, heights, strict=True):
            row.height = height
        for cell in table.iter_cells():
            cell.margin_left = cell.margin_right = round(size * PADDING)
            cell.margin_top = cell.margin_bottom = round(size * PADDING / 2)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            for paragraph in cell.text_frame.paragraphs:
                for run in paragraph.runs or [paragraph.add_run()]:
                    run.font.size = size
                paragraph._p.get_or_add_endParaRPr().sz = size // Pt(0.01)
        return sum(widths)

    def _grid(self, room: float, size: int) -> tuple[list[int], list[int]]:
        rows = [
            ["\n".join(map(_text, cell.text_frame.paragraphs)) for cell in row.cells]
            for row in self.shape.table.rows
        ]
        widths = column_widths(rows, room / size, 2 * PADDING + 0.1)
        lines = [
            max(
                count_lines(text, (w - 2 * PADDING) / bold)
                for text, w in zip(row, widths, strict=True)
            )
            for row, bold in zip(rows, [BOLD] + [1] * (len(rows) - 1), strict=True)
        ]
        heights = [round(size * (LINE * count + PADDING)) for count in lines]
        return [int(size * width) for width in widths], heights


def _points(size: float) -> int:
    """Round a font's size down to half a point."""
    return Pt(int(2 * size) / 2)


def _xml(tag: str) -> Any:
    return parse_xml(f"<a:{tag} {nsdecls('a')}/>")


def _text(paragraph: Any) -> str:
    """Return text as wide as a paragraph's. In the fixed-width font, all is as wide as a digit."""
    runs = paragraph.runs
    text = "".join(re.sub(r"\S", "0", run.text) if run.font.name else run.text for run in runs)
    return text + "\n " * paragraph.text.count("\v")


def _depth(paragraph: Any) -> int:
    """Return how deep in a list a paragraph is: 0 outside of one."""
    return paragraph.level + (not paragraph._p.xpath("a:pPr/a:buNone"))


def count_lines(text: str, width: float) -> int:
    """Count the lines of a text that is broken between words, at a width in ems."""
    count = 0
    for line in text.splitlines() or [""]:
        used = math.inf
        for word in line.split(" "):
            used += ems(" ") + ems(word)
            if used > width:
                whole, used = divmod(ems(word), max(width, 1))
                count += 1 + int(whole)
    return count
