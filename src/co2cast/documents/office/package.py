"""What Word and PowerPoint files share: they are zip files, and their text must be measured."""

from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from PIL import ImageFont

from co2cast.documents.glyphs import FONTS

FONT, BOLD = "Arial", 1.15  # bold text is that much wider
NAVY, BLUE, QUIET, PALE, RULE = "12304D", "005D94", "55616D", "F0F4F8", "D5DBE1"


def save_undated(save: Callable[[BytesIO], None], target: Path) -> None:
    """Save a document without the time of day, so that the same source gives the same bytes."""
    save(dated := BytesIO())
    with ZipFile(dated) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            packing = ZIP_STORED if name.endswith(".png") else ZIP_DEFLATED
            new.writestr(ZipInfo(name), old.read(name), packing)


@cache
def ems(text: str) -> float:
    """Return a text's width in DejaVu Sans: wider than Arial, and what stands in for it."""
    return _font().getlength(text) / _font().size


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONTS / "DejaVuSans.ttf", 100, layout_engine=ImageFont.Layout.BASIC)


def column_widths(rows: Sequence[Sequence[str]], room: float, padding: float) -> list[float]:
    """Return each column's width in ems. If `room` is too little, the widest give way."""
    head, *body = rows
    wanted = [
        max([BOLD * ems(name), *(ems(row[i]) for row in body)]) + padding
        for i, name in enumerate(head)
    ]
    for done, width in enumerate(sorted(wanted)):
        if width > (share := room / (len(wanted) - done)):
            return [min(each, share) for each in wanted]
        room -= width
    return wanted
