"""How large a data file may be.

The limit on bytes is five times the World Bank's bulk download. It is checked before reading, or
for gzip while unpacking, and a cell of Parquet counts as 8 bytes or more. A table's cells are its
rows times its widest row, and the clean table's its rows times its variables. Reading needs up to
ten times a file's size in memory, and about half of that when `variables` picks a few indicators.
"""

import gzip
import zipfile
from pathlib import Path
from typing import IO

from co2cast.core.errors import InputError

MAX_BYTES = 10**9
MAX_CELLS = 200_000_000


def check_size(name: str, size: int) -> None:
    """Refuse a file whose size, unpacked, is past the limit."""
    if size > MAX_BYTES:
        raise InputError(
            f"{name} holds {size / 1e6:,.0f} MB or more when unpacked, and the limit is"
            f" {MAX_BYTES / 1e6:,.0f} MB. Export only the indicators or countries that you need."
        )


def check_file(path: Path) -> None:
    """Refuse a file that is absent or too large, before any of it is read."""
    if not path.is_file():
        problem = "is a folder. Name the files in it" if path.is_dir() else "does not exist"
        raise InputError(f"The data file {path} {problem}.")
    check_size(path.name, unpacked_size(path))


def gunzip(file: IO[bytes], name: str) -> bytes:
    """Unpack gzip, which does not announce its size, but no further than the limit."""
    content = gzip.GzipFile(fileobj=file).read(MAX_BYTES + 1)
    check_size(name, len(content))
    return content


def unpacked_size(path: Path) -> int:
    """Return the bytes in a file, or in all files of a zip. Workbooks are zips too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, OSError):  # reading the file will say what is wrong
        return path.stat().st_size
