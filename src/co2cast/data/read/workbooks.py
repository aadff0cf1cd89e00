"""The sheets of an Excel or OpenDocument workbook, as rows of cells.

Hidden sheets are left out. A formula counts as its saved result, and in an .xlsx file one with no
result is an error.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

# What a cell holds if a program wrote a formula into it, and no spreadsheet has worked it out.
UNSAVED = "=formula"
UNSAVED_ADVICE = "has a formula with no saved result. Open the file in a spreadsheet, and save it."

# A formula's cell, if it has no value, an empty one that is not text, or 0.
_FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]* t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)'
    rb"(?:<v ?/>|<v>(0?)</v>)?</c>"
)


class Workbook:
    def __init__(self, file: IO[bytes]) -> None:
        self._archive = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
        file.seek(0)
        self._book = CalamineWorkbook.from_filelike(file)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self.hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]

    def rows(self, name: str) -> Iterator[list[object]]:
        """Yield a sheet's rows, from its cell A1 on."""
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        unsaved = defaultdict(list)
        for row, column in self._unsaved_formulas(name):
            unsaved[row].append(column)
        margin = [""] * (sheet.start[1] if sheet.start else 0)
        rows: Iterable[Sequence[object]] = (
            sheet.iter_rows(preserve_errors=True) if sheet.start else []
        )
        for found, row in zip_longest(rows, range(max(unsaved, default=-1) + 1)):
            cells: list[object] = [*margin, *(found or [])]
            for column in unsaved.get(row, []):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = UNSAVED
            yield cells

    def _unsaved_formulas(self, name: str) -> Iterator[tuple[int, int]]:
        """Calamine gives such cells as empty, so look for them in the sheet's XML."""
        archive = self._archive
        if not archive or "xl/workbook.xml" not in archive.namelist():
            return
        book = archive.read("xl/workbook.xml")
        sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        target = next(item.attrib["Target"] for item in links if item.get("Id") == link)
        xml = archive.read(str(PurePosixPath("xl", target)).lstrip("/"))
        for letters, row, zero in _FORMULA.findall(xml):
            # XlsxWriter gives every formula the result 0, and asks for all to be worked out again.
            if zero and b'fullCalcOnLoad="1"' not in book:
                continue
            column = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))
            yield int(row) - 1, column - 1
