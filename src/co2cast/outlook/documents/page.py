"""The outlook's report: one HTML file, with its style, script and data inside.

It makes no request, and is tested in Chromium and Firefox. Without JavaScript, as in some mail
previews, it shows the text and tables of the leading place and of the whole study.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2

from co2cast.core.errors import InputError, listing
from co2cast.documents.markdown import counted
from co2cast.outlook.documents.cards import noted
from co2cast.outlook.documents.charts import LOOKS
from co2cast.printing import amount, amount_range, fixed, number, percent

SECTIONS = ("components", "gases", "per_head", "intensity", "record")


def render_page(folders: Sequence[Path], facts: Mapping[str, Any]) -> str:
    """Fill report.html. Each source comes from the first folder that has it. Facts stay text."""
    try:
        return _environment(*folders).get_template("report.html").render(facts)
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.message}.") from None
    except jinja2.TemplateNotFound as error:
        raise InputError(f"{folders[0]} has no file {error.name}.") from None
    except jinja2.UndefinedError as error:
        raise InputError(f"{folders[0]}: unresolved variable: {error}. See facts.json.") from None


@cache
def _environment(*folders: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    printers = (amount, amount_range, counted, fixed, listing, number, percent, packed)
    environment.filters |= {printer.__name__: printer for printer in printers}
    environment.globals |= {"address": address, "charts_of": charts_of, "noted": noted}
    environment.globals |= {"looks": LOOKS, "map": None}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def address(**view: str) -> str:
    """Return the link to a view of the page, such as #place=KEN."""
    return f"#{urlencode(view)}"


def packed(charts: Mapping[str, Any]) -> dict[str, Any]:
    """Return charts with their lists of numbers as short text, which page.js turns back."""

    def pack(layer: Mapping[str, Any]) -> dict[str, Any]:
        return {key: _as_steps(v) if isinstance(v, list) else v for key, v in layer.items()}

    return {name: c | {"layers": list(map(pack, c["layers"]))} for name, c in charts.items()}


def _as_steps(values: list[float | None]) -> str | list[float | None]:
    """Write 12.5, 12.31, gap, 12.4 with no loss, as its decimals and its steps: `2:1250,-19,,9`."""
    given = [value for value in values if value is not None]
    texts = list(map(repr, given))
    decimals = max((len(text.partition(".")[2].rstrip("0")) for text in texts), default=0)
    if not given or "e" in "".join(texts) or max(map(abs, given)) * 10**decimals > 1e14:
        return values
    whole = [0, *(round(value * 10**decimals) for value in given)]
    steps = (str(b - a) for a, b in pairwise(whole))
    return f"{decimals}:" + ",".join("" if value is None else next(steps) for value in values)


def charts_of(place: Mapping[str, Any]) -> dict[str, Any]:
    """Return a place's charts by the names under which the page asks for them."""
    charts = {name: place[name]["chart"] for name in SECTIONS if place[name]}
    charts |= {f"division{n}": each["chart"] for n, each in enumerate(place["divisions"])}
    return {name: chart for name, chart in (charts | {"total": place["chart"]}).items() if chart}
