"""A file as grids of text cells. Nothing after this module knows what kind of file it was.

The kind is told from the content, and not from the name.

- Text is separated by commas, semicolons, tabs or bars, with any line ends. Under lines that start
  with `#`, spaces may separate the numbers, and the last such line may be the header.
- Text is UTF-8 or, with a note, the first of Windows-1252 and UTF-16 that charset-normalizer finds
  to fit. Other encodings need the key `encoding`.
- In Parquet, a pandas index counts as a column.
- A zip or gzip file gives every table in it, less publishers' metadata files.
- JSON is a saved reply of the World Bank's API, and must hold all its pages.
"""

import csv
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat, takewhile
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from charset_normalizer import from_bytes
from python_calamine import CalamineError

from co2cast.config.reading import Reading
from co2cast.core.errors import InputError, listing, suggest
from co2cast.core.text import fold
from co2cast.data.limits import check_file, check_size, gunzip
from co2cast.data.read.cells import TEXT, THREE_DECIMALS, as_text, frame, pack, trimmed
from co2cast.data.read.workbooks import Workbook
from co2cast.data.replies import parse_json, reply_rows

_DAMAGED_PACK = (zipfile.BadZipFile, zlib.error, gzip.BadGzipFile, EOFError, NotImplementedError)
_TABLE_FILES = {".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods", ".parquet"}
# What publishers pack beside the data.
_COMPANION = re.compile(r"metadata|^meta$|readme|^\.|^wdi_?(country|series|footnote)|_noflag")
# A row as instruments' files have it under their comments.
_SPACED_NUMBERS = r" *\d{4}( +[-\d.]+)+ *(\n|$)"
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le"]  # the likeliest first
_NO_QUOTE_OR_LINE_END = bytes(set(range(256)) - set(b'"\r\n'))


@dataclass(frozen=True)
class Grid:
    """Trimmed text cells, by row number and column position."""

    name: str
    cells: pd.DataFrame
    separator: str = ""
    sheet: str = ""
    notes: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    """Those of the last columns, where a file beside this one gives them."""


def read_grids(path: Path, reading: Reading, content: bytes | None = None) -> Iterator[Grid]:
    """Yield a file's grid, or each sheet's or packed file's. `content` stands in for the file."""
    try:
        if content is None:
            check_file(path)
        with path.open("rb") if content is None else io.BytesIO(content) as file:
            yield from _grids(file, path.name, reading)
    except (*_DAMAGED_PACK, CalamineError, pa.ArrowException) as error:
        raise InputError(
            f"{path.name} is damaged or cut short ({error}). Download or save it again."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None


def _grids(file: IO[bytes], name: str, reading: Reading) -> Iterator[Grid]:
    start = file.read(1024)
    file.seek(0)
    opening = start.lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if start.startswith(b"PK\x03\x04"):
        yield from _archive(file, name, reading)
    elif start.startswith(b"\xd0\xcf\x11\xe0"):
        yield from _workbook(file, name, reading)
    elif start.startswith(b"\x1f\x8b"):
        yield from _grids(io.BytesIO(gunzip(file, name)), name, reading)
    elif start.startswith(b"PAR1"):
        yield _parquet(file, name)
    elif re.match(rb"<(!doctype|html|head|body|\?xml)", opening):
        raise InputError(f"{name} is a web page or XML, not a table. Download the data as CSV.")
    elif re.match(rb'\[\s*[\[{]|\{\s*"', opening):
        rows = reply_rows(parse_json(file.read(), name), name)
        yield Grid(name, pack(as_text(rows), name, first_row=0))
    else:
        yield _delimited(file, name, reading.encoding)


def _archive(file: IO[bytes], name: str, reading: Reading) -> Iterator[Grid]:
    archive = zipfile.ZipFile(file)
    check_size(name, sum(member.file_size for member in archive.infolist()))
    if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
        yield from _workbook(file, name, reading)
        return
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(f"{name} needs a password. Unpack it first.")
    tables = [m for m in archive.namelist() if PurePosixPath(m).suffix.lower() in _TABLE_FILES]
    for member in _choose(sorted(tables), name, reading.sheet):
        units, whole = _units_beside(archive, member), reading.model_copy(update={"sheet": None})
        with archive.open(member) as inner:
            for grid in _grids(inner, f"{name}/{member}", whole):
                yield replace(grid, units=units)


def _units_beside(archive: zipfile.ZipFile, member: str) -> tuple[str, ...]:
    """Our World in Data describes a table's columns of numbers, in order, in a file of its name."""
    try:
        about = json.loads(archive.read(str(PurePosixPath(member).with_suffix(".metadata.json"))))
        units = [str(column.get("unit") or "") for column in about["columns"].values()]
    except (LookupError, ValueError, TypeError, AttributeError):
        return ()
    return tuple(unit.replace("terawatt-hours", "TWh") for unit in units)


def _workbook(file: IO[bytes], name: str, reading: Reading) -> Iterator[Grid]:
    book = Workbook(file)
    hidden = [] if reading.sheet else book.hidden
    notes = (f"left out the hidden sheet {listing(map(repr, hidden))}",) if hidden else ()
    for sheet in _choose([s for s in book.sheets if s not in hidden], name, reading.sheet):
        cells = pack(as_text(book.rows(sheet)), name)
        yield Grid(f"{name}, sheet '{sheet}'", cells, sheet=sheet.strip(), notes=notes)
        notes = ()


def _choose(parts: list[str], name: str, wanted: str | None) -> list[str]:
    """Pick the sheets or packed files that may hold data."""
    if wanted is None:
        if {"Data", "Country", "Series"} <= set(parts):  # the World Bank's bulk workbook
            return ["Data"]
        return [part for part in parts if not _COMPANION.search(fold(PurePosixPath(part).name))]
    if chosen := [part for part in parts if fold(part) == fold(wanted)]:
        return chosen
    raise InputError(f"{name} has no sheet '{wanted}'. {suggest(wanted, parts)}")


def _parquet(file: IO[bytes], name: str) -> Grid:
    source = pq.ParquetFile(file)
    about = source.metadata
    stored = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    check_size(name, max(stored, 8 * about.num_rows * about.num_columns))
    table = source.read()
    columns: list[pa.Array] = []
    for header, column in zip(table.schema.names, table, strict=True):
        if isinstance(column.type, pa.ExtensionType):  # such as pandas' periods
            column = pa.chunked_array([pd.Series(column.to_pandas()).astype(TEXT)])
        text = column.cast(pa.large_string()).fill_null("")
        if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
            text = pc.replace_substring_regex(text, THREE_DECIMALS, r"\10")
        index = header.startswith("__index_level_")  # pandas' nameless index comes first
        cells = pa.chunked_array([["" if index else header], *text.chunks], pa.large_string())
        columns.insert(0 if index else len(columns), trimmed(cells))
    return Grid(name, frame(columns, first_row=0))


def _delimited(file: IO[bytes], name: str, given: str | None) -> Grid:
    content = file.read()
    # Tables are no prose, so only a reading full of control characters is too messy to count.
    fits = from_bytes(content, cp_isolation=_ENCODINGS, threshold=3, preemptive_behaviour=False)
    encoding = given or min((fit.encoding for fit in fits), key=_ENCODINGS.index, default="utf_8")
    note = f"read as {encoding} text. If names look wrong, set `encoding`"
    notes = () if given or encoding == "utf_8" else (note,)
    # Text may follow a closing quotation mark, as in the EIA's files, if every line closes its own.
    strict = b'"' in content.translate(None, _NO_QUOTE_OR_LINE_END).replace(b'""', b"")
    del content, fits
    file.seek(0)
    with io.TextIOWrapper(file, encoding=encoding) as text:
        lines: Iterator[str] = map(str.lstrip, text, repeat("\ufeff"))
        lines = (line.rstrip(" \n") + "\n" for line in lines) if strict else lines
        try:
            head = list(islice(lines, 200))
            comments = len(list(takewhile(re.compile(r"#\s").match, head)))
            body: Iterator[str] = chain(head[comments:], lines)
            head[:comments] = [line.replace('"', "") for line in head[:comments]]
            separator = _separator(head)
            if comments and re.match(_SPACED_NUMBERS, "".join(head[comments:])):
                body, separator = (",".join(line.split()) for line in body), ","
            body = chain(head[:comments], body)
            rows = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=strict)
            return Grid(name, pack(rows, name), separator, notes=notes)
        except UnicodeError:
            raise InputError(
                f"{name} is not {encoding} text. Save it as CSV UTF-8, or give its `encoding`."
            ) from None
        except csv.Error as error:
            raise InputError(
                f"{name}, row {rows.line_num}: a quotation mark here or above is not closed"
                f" properly, or the file is cut short ({error})."
            ) from None


def _separator(lines: list[str]) -> str:
    """Choose the mark that sets a number apart in most lines. Commas count half: see 1,5."""

    def evidence(mark: str) -> float:
        unquoted = (re.sub(r'"([^"]*)"', lambda m: m[1].replace(mark, ""), line) for line in lines)
        rows = ([cell.strip() for cell in line.split(mark) if cell.strip()] for line in unquoted)
        count = sum(
            len(row) > 1 and any(re.fullmatch(r"[-+\d\s.,/]+", cell) for cell in row)
            for row in rows
        )
        return count / 2 if mark == "," else count

    return max(",\t;|", key=evidence)
