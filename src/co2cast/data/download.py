"""Saving snapshots of remote data. A snapshot takes its name only once it reads properly.

Each World Bank indicator has its own snapshot, so adding one leaves the others as they are. Other
`countries`, or another `source`, mean a new one. The API is called with `requests`, because wbgapi
drops the vintage, fails on an empty reply and does not notice a short page.

The Bank has retired its emissions under EN.ATM and EN.CO2, and an error on such a code names its
successor. That of EN.ATM.CO2E.KT is in Mt instead of kt, comes from EDGAR and starts in 1970, so
the two are never swapped or spliced.
"""

import io
import json
import re
import time
from pathlib import Path
from typing import Any

from co2cast.config.data import OFFLINE, Query, Snapshot, offline
from co2cast.core.errors import InputError, naming
from co2cast.core.place_names import WORLD_BANK_GROUPS
from co2cast.core.places import place_code
from co2cast.core.text import fold
from co2cast.data.limits import check_size
from co2cast.data.replies import parse_json, reply_rows, retirement, unpack
from co2cast.data.transfer import get
from co2cast.files import mismatch

PAUSE = 1.0  # seconds before each call to the World Bank
PER_PAGE = 20_000


def fetch(snapshot: Snapshot, target: Path, *, brief: bool = False) -> None:
    """Download into `target`, a scratch file. `brief` gives up soon on a silent server."""
    if offline():
        raise InputError(OFFLINE)
    if isinstance(snapshot, Query):
        target.write_text(json.dumps(_pages(snapshot), ensure_ascii=False), encoding="utf-8")
        return
    with target.open("wb") as file:
        get(snapshot.url, file, snapshot.path, snapshot.timeout, brief=brief)
    fault = mismatch(target, snapshot.checksums)
    if snapshot.checksums and not fault:
        return
    with target.open("rb") as file:
        start = _start(file.read(1000))
    if not start or start.lower().startswith((b"<!doctype html", b"<html")):
        found = "a web page" if start else "an empty reply"
        raise InputError(f"{snapshot.url} gave {found} in place of the file.")
    if fault:
        keys = "` and `".join(["url", *snapshot.checksums])
        raise InputError(f"{snapshot.url} gave a file with {fault}. Check `{keys}`.")


def _start(content: bytes) -> bytes:
    return content.lstrip(b"\xef\xbb\xbf \t\r\n")


def _pages(query: Query) -> list[Any]:
    """Return every page of the reply for one indicator, as the API gave them."""
    codes = sorted({_code(country) for country in query.countries})
    places = "all" if "ALL" in codes else ";".join(codes)
    address = f"{query.api.rstrip('/')}/country/{places}/indicator/{query.indicator}"
    address += f"?format=json&per_page={PER_PAGE}" + f"&source={query.source}" * bool(query.source)
    name = f"{query.indicator} for {places}"

    pages: list[Any] = []
    count, size = 1, 0
    while len(pages) < count:
        time.sleep(PAUSE)
        reply = io.BytesIO()
        with naming(name):
            get(f"{address}&page={len(pages) + 1}", reply, query.path, query.timeout)
        check_size(name, size := size + reply.tell())
        pages.append(_page(reply.getvalue(), name))
        try:
            number, count, total, rows = unpack(pages[-1], name)
            if not total:
                raise InputError(f"{name}: the World Bank has no data. Check the codes.")
        except InputError as error:
            raise InputError(f"{error}{retirement(query.indicator)}") from None
        if number != len(pages) or not rows:
            raise InputError(f"{name}: page {len(pages)} of {count} did not come. Try again later.")
    if len({page[0].get("lastupdated") for page in pages}) > 1:
        raise InputError(f"{name}: the data was updated between two pages. Try again.")
    list(reply_rows(pages, name))  # complete, and in the expected form
    return pages


def _code(country: str) -> str:
    """Return a country's ISO code. The World Bank's own codes, such as WLD, go as they are."""
    code = place_code(country) or WORLD_BANK_GROUPS.get(fold(country)) or country.upper()
    if not re.fullmatch("[A-Z0-9]{2,3}", code):
        raise InputError(f"`world_bank.countries`: '{country}' is unknown. Give its code.")
    return code


def _page(content: bytes, name: str) -> Any:
    start = _start(content)[:1]
    if start in (b"", b"<"):
        found = "a web page or XML instead of JSON" if start else "an empty reply"
        raise InputError(f"{name}: the server sent {found}. Try later, or from another network.")
    return parse_json(content, f"The reply on {name}")
