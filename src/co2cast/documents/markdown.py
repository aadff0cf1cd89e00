"""Filling a Quarto source with a run's facts. Every value goes in as text, never as markup.

Every document has `cover`: the study's `title` and `date`, or none; a list of `authors`; and
`release`, words that name the release in use and any that could not be had, or none.

The filters, beside Jinja's own:

- `number(digits=3)`: 0.012345 gives 0.0123.
- `fixed(decimals=2)`: 1234.5 gives 1,234.50.
- `percent(decimals=0)`: 0.999 gives >99%.
- `compact(digits=4)`: 25000 gives 25k.
- `amount(unit, digits=3)`: 5786 with "Mt" gives 5.79 Gt.
- `amount_range(high, unit)`: 4100 with 7920 and "Mt" gives 4.10 to 7.92 Gt.
- `scaled(scale)`: 263000 with the deck's `errors` gives 263, in `errors.unit`.
- `counted(one, many)`: 2 with "year" gives 2 years.
- `shorten(most=20)`: a long name, cut in the middle.
- `code`: a name, in the fixed-width font.
- `words`: a list, as a, b and c.
- `table(header, align)`: a list of rows, as a table. `align` has l, c or r for the first columns.
- `markdown`: what a macro returns, as markup.
- `yaml`: a value in the header, quoted.
- `alt`: text, as a figure's description, inside its braces.
- `python`: a value, as Python source, for a notebook.
- `byline`: `cover`, on a line of the header, as the authors, the date and the release.
"""

import json
import re
import traceback
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from pprint import pformat
from typing import Any

import jinja2

from co2cast.core.errors import InputError
from co2cast.pipeline.home import source_folders
from co2cast.printing import Scale, amount, amount_range, compact, fixed, number, percent, shorten


class Markdown(str):
    """Text that is already Markdown."""


def escape(value: object) -> Markdown:
    """Return Markdown that shows the value as it is, on one line."""
    if isinstance(value, Markdown):
        return value
    if value is None:
        raise jinja2.UndefinedError("a fact that the slide prints is empty")
    text = re.sub(r"[\s\x00-\x1f\x7f]+", " ", str(value))
    return Markdown(re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text))


def code(value: object) -> Markdown:
    """Show a value in the fixed-width font. (Quarto would expand shortcodes between backticks.)"""
    return Markdown(f"[{escape(value)}]{{.mono}}")


def yaml(value: object) -> Markdown:
    """Quote a value for the YAML header, where no escape keeps {{ from opening a shortcode."""
    apart = re.sub(r"([{}])(?=\1)", r"\1 ", str(value))
    return Markdown(json.dumps(escape(apart), ensure_ascii=False))


def alt(text: str) -> Markdown:
    """Return the attribute that describes a figure. It is no Markdown, and so has no escapes."""
    plain = " ".join(text.translate(str.maketrans('"\\{}', "”/()")).split())
    return Markdown(f'fig-alt="{"".join(filter(str.isprintable, plain))}"')


def python(value: object) -> Markdown:
    """Return plain data as Python source."""
    return Markdown(pformat(value, width=96, compact=True, sort_dicts=False))


def byline(cover: Mapping[str, Any]) -> Markdown:
    """Return the header's lines for a study's authors, date and release, as they are written."""
    given = {"authors-text": ", ".join(cover["authors"]), "date-text": cover["date"]}
    given["release-text"] = cover.get("release")
    return Markdown("\n".join(f"{key}: {yaml(text)}" for key, text in given.items() if text))


def table(rows: Iterable[Sequence[object]], header: Sequence[str], align: str = "l") -> Markdown:
    """Lay out rows as a table. `align` has l, c or r for the first columns; the rest go right."""
    rules = {"l": ":--", "c": ":-:", "r": "--:"}
    lines = [
        map(escape, header),
        [rules[letter] for letter in align.ljust(len(header), "r")],
        *(map(escape, row) for row in rows),
    ]
    return Markdown("\n".join(f"| {' | '.join(cells)} |" for cells in lines))


def words(items: Iterable[object]) -> Markdown:
    """Join items as a sentence does: a, b and c."""
    *others, last = [escape(item) for item in items] or [Markdown("none")]
    return Markdown(f"{', '.join(others)} and {last}" if others else last)


def counted(count: int, one: str, many: str | None = None) -> str:
    """Print a count with its noun: 1 year, 2 years."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def scaled(value: float | None, scale: Mapping[str, Any], digits: int = 3) -> str:
    """Print a value at a scale that the facts hold, without the unit."""
    return Scale(**scale).number(value, digits)


_NUMBERS = (number, fixed, percent, compact, scaled, amount, amount_range, counted)
FILTERS: dict[str, Any] = {
    f.__name__: f for f in (*_NUMBERS, shorten, code, words, table, yaml, alt, python, byline)
}
FILTERS["markdown"] = Markdown  # for what a macro returns


def fill(source: Path, facts: Mapping[str, Any]) -> str:
    """Return the source with its facts filled in. A fact that does not exist is an error."""
    folders = source_folders(source.parent.name)
    search = folders if source.parent in folders else [source.parent]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(search, encoding="utf-8-sig"),
        undefined=jinja2.StrictUndefined,
        finalize=escape,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
        comment_start_string="<!--",
        comment_end_string="-->",
    )
    environment.filters |= FILTERS
    try:
        return environment.get_template(source.name).render(facts)
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.message}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{source}, or a file that it includes, is not UTF-8 text.") from None
    except jinja2.TemplateNotFound as error:
        raise InputError(f"{source} includes {error}, which is not beside it.") from None
    except jinja2.UndefinedError as error:
        raise InputError(f"{_line(error)}: unresolved variable: {error}. See facts.json.") from None
    except (TypeError, ValueError, ArithmeticError) as error:
        raise InputError(f"{_line(error)}: {error}.") from None


def _line(error: Exception) -> str:
    """Name the line of the template that was being filled."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((f for f in reversed(frames) if not f.filename.endswith(".py")), frames[-1])
    return f"{frame.filename}, line {frame.lineno}"
