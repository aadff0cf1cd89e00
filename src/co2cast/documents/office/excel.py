"""A part's tables as one Excel workbook, behind a sheet of contents, units, sources and licences.

A sheet has the name and the columns of its CSV file, with five of its quantiles. Every cell is
written as a number, a truth value or plain text, so none is a formula or a link.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from co2cast.tables import TEXT_COLUMNS, read_table

MOST_ROWS = 500_000  # half of what Excel holds, and half a minute's writing
MOST_CHARACTERS = 32_767  # Excel's limit for a cell
WIDEST, TALLEST = 60, 409
PAGE = 220  # characters that fit across a printed page and can still be read
QUANTILES = ["q0.025", "q0.1", "q0.5", "q0.9", "q0.975"]
LABELS = [
    "component",
    "gas",
    "release",
    "scope",
    "date",
    "status",
    "judged_on",
    "terms",
    "formula",
    "response",
]
SHARES = r"probability.*|coverage_.*|record|bayes_win_share|inclusion|gibbs|exact"
YEARS = r"period|origin|first|last|.*year|until|peak_year_so_far"
GUIDE = {
    "q0.5": "The median, or central forecast. Medians do not add up, and means do.",
    "q0.1": "With q0.9, the 80% range: it should hold the outcome four times in five.",
    "q0.025": "With q0.975, the 95% range. The CSV files have further quantiles.",
    "basis": "An estimate rests on early figures for its year, and a forecast on none.",
    "crps": "The error of a whole forecast distribution. Lower is better.",
    "coverage_80": "The share of outcomes in the 80% range, and coverage_95 in the 95% range.",
}

HEAD = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#12304D"}
WRAPPED = {"text_wrap": True, "valign": "top"}
Look = Callable[..., Any]


@dataclass(frozen=True)
class Sheet:
    """`name` is ours, and never a user's text."""

    name: str
    table: pd.DataFrame
    holds: str
    unit: str


def read_sheet(path: Path) -> pd.DataFrame:
    """Load a table for a sheet. Whatever stands before `period` is a label, even a number."""
    names = list(pd.read_csv(path, nrows=0))
    keys = names[: names.index("period")] if "period" in names else []
    table = read_table(path, [*TEXT_COLUMNS, *LABELS, *keys])
    return table.drop(columns=table.filter(regex=r"^q0\.\d+$").columns.difference(QUANTILES))


def source_tables(
    variables: pd.DataFrame, files: Sequence[Mapping[str, Any]]
) -> dict[str, pd.DataFrame]:
    """Describe a study's variables, and its files: a `file`, `source`, `licence` and `open`."""
    # The cells of an inventory are hundreds of variables, which its response stands for.
    variables = variables[variables["cell"] == ""] if "cell" in variables else variables
    named = {
        file: ", ".join(filter(None, [row.source, row.vintage]))
        for row in variables.itertuples()
        for file in row.file.split("; ")
    }
    described = [
        (
            row.Index,
            ". ".join(filter(None, [row.name, row.note])),
            row.unit or "Not stated",
            row.file,
        )
        for row in variables.itertuples()
    ]
    terms = {
        each["file"]: (
            each["file"],
            named.get(each["file"]) or each["source"] or "",
            each["licence"] or "Unknown: the config states none",
            "" if each["open"] else "The file may not be passed on",
        )
        for each in files
    }
    return {
        "Variables": pd.DataFrame(described, columns=["Variable", "Meaning", "Unit", "File"]),
        "Sources and licences": pd.DataFrame(
            terms.values(), columns=["File", "Source", "Licence", "Note"]
        ),
    }


def write_workbook(
    target: Path,
    cover: Mapping[str, Any],
    sheets: Sequence[Sheet],
    sources: Mapping[str, pd.DataFrame],
) -> None:
    """Write the sheets that have rows. `sources` are tables for the first sheet, by heading."""
    sheets = [sheet for sheet in sheets if len(sheet.table)]
    with xlsxwriter.Workbook(target) as book:
        # A fixed date makes the same tables give the same bytes.
        book.set_properties({"created": datetime(2022, 4, 16)})
        look = cache(lambda **keys: book.add_format(keys))
        _contents(book.add_worksheet("Contents"), look, cover, sheets, sources)
        for sheet in sheets:
            if len(sheet.table) <= MOST_ROWS:
                _table(book.add_worksheet(sheet.name), look, sheet.table)


def _text(page: Any, row: int, column: int, text: str, look: Any = None) -> None:
    if len(text) > MOST_CHARACTERS:
        text = text[: MOST_CHARACTERS - 1] + "…"
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
        page.write_rich_string(row, column, text[0], text[1], text[2:], *[look] * bool(look))
    else:
        page.write_string(row, column, text, look)


def _fit_row(page: Any, row: int, cells: Iterable[Any], widths: Iterable[int]) -> None:
    """Make a row as tall as its wrapped text, which not every program does by itself."""
    lines = max(len(wrap(str(cell), width)) for cell, width in zip(cells, widths, strict=False))
    page.set_row(row, min(15 * max(lines, 1), TALLEST))


def _table(page: Any, look: Look, table: pd.DataFrame) -> None:
    table = table.dropna(axis="columns", how="all").reset_index(drop=True)
    wrapped, widths = [], []
    for column, (name, cells) in enumerate(table.items()):
        cells = cells.dropna().infer_objects()
        is_year = bool(re.fullmatch(YEARS, name))
        if is_year and pd.Series(cells.unique()).astype(str).str.fullmatch(r"\d{4}").all():
            cells = cells.astype(int)
        like = table["q0.5"].dropna() if name in [*QUANTILES, "mean"] and "q0.5" in table else cells
        write, style, width = _kind(page, name, cells, like, is_year)
        side = {"align": "right" if cells.dtype.kind in "iuf" else "left", "indent": 1}
        width = min(max(width + 3, len(name) + 5), WIDEST)
        widths.append(width)
        page.set_column(column, column, width, look(**style | side | {"valign": "top"}))
        if style == WRAPPED:
            wrapped.append(name)
        _text(page, 0, column, name, look(**HEAD, **side))
        for row, value in zip(cells.index + 1, cells.tolist(), strict=True):
            write(row, column, value)
    for row, *texts in table[wrapped].dropna(how="all").itertuples():
        _fit_row(page, row + 1, texts, [WIDEST - 3] * len(texts))
    page.freeze_panes(1, 1)
    page.autofilter(0, 0, len(table), table.shape[1] - 1)
    page.repeat_rows(0)
    page.repeat_columns(0)
    _print_across(page, widths)


def _kind(
    page: Any, name: str, cells: pd.Series, like: pd.Series, is_year: bool
) -> tuple[Callable, dict, int]:
    """Return how to write a column's cells, their width, and the format that suits `like`."""
    if cells.dtype.kind == "b":
        return page.write_boolean, {}, 6
    if cells.dtype.kind not in "iuf":
        width = max(len(str(cell)) for cell in cells.unique())
        style = WRAPPED if width > WIDEST else {}
        return lambda row, column, cell: _text(page, row, column, str(cell)), style, width

    def number(row: int, column: int, value: float) -> None:
        if math.isinf(value):  # which Excel has no number for
            page.write_string(row, column, str(value))
        else:
            page.write_number(row, column, value)

    sizes = like[np.isfinite(like) & (like != 0)].abs()
    if re.fullmatch(SHARES, name) and sizes.max() <= 1:
        return number, {"num_format": "0.0%"}, 8
    if sizes.empty or is_year or (sizes.between(1800, 2200) & (sizes % 1 == 0)).all():
        return number, {}, 6
    # Three digits for all but the smallest tenth.
    decimals = (
        0 if (sizes % 1 == 0).all() else max(0, 2 - math.floor(np.log10(sizes.quantile(0.1))))
    )
    if decimals > 7 or sizes.max() >= 1e15:
        return number, {"num_format": "0.00E+00"}, 10
    width = len(f"-{sizes.max():,.{decimals}f}") + 2
    return number, {"num_format": f"#,##0.{'0' * decimals}".rstrip(".")}, width


def _contents(
    page: Any,
    look: Look,
    cover: Mapping[str, Any],
    sheets: Sequence[Sheet],
    sources: Mapping[str, pd.DataFrame],
) -> None:
    widths, row = [36, 68, 40, 36], 0
    for column, width in enumerate(widths):
        page.set_column(column, column, width)

    def line(cells: Sequence[Any], **style: Any) -> None:
        nonlocal row
        if style.get("text_wrap"):
            _fit_row(page, row, cells, widths)
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                _text(page, row, column, cell, look(**style))
            else:
                page.write_number(
                    row, column, cell, look(**style, num_format="#,##0", align="left")
                )
        row += 1

    def heading(title: str, columns: Sequence[str]) -> None:
        line([])
        line([title], bold=True, font_size=13)
        line(columns, **HEAD)

    line([cover["title"]], bold=True, font_size=16, font_color="#12304D")
    byline = [
        cover.get("subject"),
        ", ".join(cover["authors"]),
        cover["date"],
        cover.get("release"),
    ]
    line([" · ".join(filter(None, [*byline, "Made with co2cast"]))])
    heading("Contents", ["Sheet", "Holds", "Unit", "Rows"])
    for sheet in sheets:
        fits = len(sheet.table) <= MOST_ROWS
        holds = sheet.holds + f" Too long for a sheet: see {sheet.name}.csv." * (not fits)
        line([sheet.name, holds, sheet.unit, len(sheet.table)], **WRAPPED)
        if fits:
            link = look(font_color="#005D94", underline=1, valign="top")
            page.write_url(row - 1, 0, f"internal:'{sheet.name}'!A1", link, sheet.name)
    used = {name for sheet in sheets for name in sheet.table}
    guide = [(name, meaning) for name, meaning in GUIDE.items() if name in used]
    blocks = {"Columns": pd.DataFrame(guide, columns=["Column", "Meaning"]), **sources}
    for title, table in blocks.items():
        heading(title, list(table))
        for cells in table.itertuples(index=False):
            line(cells, **WRAPPED)
    page.hide_gridlines(2)
    _print_across(page, widths)


def _print_across(page: Any, widths: Sequence[int]) -> None:
    page.set_landscape()
    page.set_paper(9)  # A4
    page.fit_to_pages(math.ceil(sum(widths) / PAGE), 0)
