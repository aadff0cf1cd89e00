"""Which places the labels of one table mean. Codes are countries only if the names agree.

Half or more of the names beside the codes must agree, in any language. So DE beside Delaware stays
a state, and numbers are the UN's M49 codes only where they are. Two-letter codes with no names must
be countries nine times in ten, and NA is then Namibia. A name that is another country's overrules
its code. Where one country stands under two labels, the rows with its code hold, and then those
with its own name. Results use the three-letter code, and XKX for Kosovo.

In every file the World is WLD, and international shipping, aviation and both are XIS, XIA and XIT.
Among lower-case ISO codes, as in CEDS, `global` is XIT unless it is the largest row. Footnote
marks, as in `Brazil1`, are dropped unless they tell two rows apart.

Aggregates stay in the clean table. A place is one if it has an aggregate's code of the World Bank,
PRIMAP-hist, Eurostat or Our World in Data; is named like a group or a remainder; is no country in a
table whose codes are countries'; or is listed under `aggregates`. So is the FAO's `China` beside
`China, mainland`. Any other unknown name is a series of its own.
"""

import gettext
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pycountry

from co2cast.core.place_groups import WHOLE_CHINA
from co2cast.core.place_names import BEYOND_COUNTRIES, FOOTNOTE, M49_REGIONS, TOTAL
from co2cast.core.places import UNNAMED, is_aggregate, numbered, place_code, spellings
from co2cast.core.text import fold, letters

Place = tuple[str, str, bool]  # code, name, and whether it is an aggregate

# Among the UN's M49 numbers, those from here on are regions.
_FIRST_REGION = 900


def names_of_numbers(numbers: Sequence[str]) -> list[str]:
    """Name the M49 numbers of a table that has no names, if most of them are countries."""
    regions = (M49_REGIONS.get(int(n), "") if n.isdecimal() else "" for n in numbers)
    codes = [numbered(number) for number in numbers]
    names = [spellings(iso)[0] if iso else name for iso, name in zip(codes, regions, strict=True)]
    return names if sum(map(bool, codes)) > names.count("") else [""] * len(names)


def without_footnotes(names: Sequence[str]) -> list[str]:
    """Drop the marks of `Brazil1` and `Brazil (a)`, unless they tell two rows apart."""
    bare = {name: FOOTNOTE.sub("", name) for name in names}
    rows = Counter(place_code(name) or place_code(text) for name, text in bare.items())
    marked = {
        name: text
        for name, text in bare.items()
        if len(text) > 3 and (code := place_code(text)) and rows[code] == 1
    }
    return [marked.get(name, name) for name in names]


def with_one_china(names: Sequence[str], numbers: Sequence[str]) -> list[str]:
    """Rename the FAO's `China`, number 159, where the table also holds what it is the sum of."""
    mainland = any(place_code(name) == "CHN" and "mainland" in fold(name) for name in names)
    parts = any(place_code(name) in ("HKG", "MAC", "TWN") for name in names)
    return [
        WHOLE_CHINA if fold(name) == "china" and (mainland or (parts and number == "159")) else name
        for name, number in zip(names, numbers, strict=True)
    ]


def labelled(code: str, name: str, trusted: set[str], by_name: bool) -> Place:
    """Return the place of a code and a name, given the table's trusted kinds of code."""
    if name == WHOLE_CHINA:
        return name, name, True
    coded, named = _decoded(code), place_code(name)
    region = "number" in trusted and code.isdigit() and int(code) >= _FIRST_REGION
    if named not in (coded, *BEYOND_COUNTRIES) and (region or not by_name):
        named = None  # Micronesia is also a region, and Georgia a state
    # An unknown name leaves a trusted code standing, but that of another country or a group not.
    disputed = named or (len(code) == 2 and is_aggregate("", name))
    stands = coded and _scheme(code) in trusted and (not disputed or _agree(coded, name))
    if iso := coded if stands or (coded in BEYOND_COUNTRIES and not name) else named:
        beyond = iso in BEYOND_COUNTRIES
        return iso, spellings(iso)[0] if beyond or len(name) <= 3 else name, beyond
    # Anything but a country that bore a country's three letters would be taken for it later.
    label = name if name and (not code or spellings(code.upper())) else code
    return label, name or code, bool(trusted) or is_aggregate("" if coded else code, name)


def series(label: str) -> Place:
    """Return the place of a label that names something else than countries."""
    if place_code(label) == "WLD":
        return "WLD", "World", True
    return label or UNNAMED, label or UNNAMED, bool(TOTAL.fullmatch(fold(label)))


def trusted_schemes(codes: Iterable[str], names: Sequence[str]) -> set[str]:
    """Return the kinds of code of which half or more are countries that the names bear out.

    With no names, two letters must be a country nine times in ten: half of the US states are one.
    """
    votes = defaultdict(list)
    for code, name in set(zip(codes, names, strict=True)):
        iso = _decoded(code)
        if code and (iso or not is_aggregate(code, name)) and (name or not code.isdigit()):
            votes[_scheme(code)].append(bool(iso and (not name or _agree(iso, name))))
    least = {"two letters": 0.5 if any(names) else 0.9}
    return {kind for kind, vote in votes.items() if sum(vote) >= least.get(kind, 0.5) * len(vote)}


def _scheme(code: str) -> str:
    return "number" if code.isdigit() else "two letters" if len(code) == 2 else "letters"


def _decoded(code: str) -> str | None:
    parts = code.split("_")  # FRA_MCO, for France and Monaco, counts as France
    return numbered(code) or place_code(parts[0] if all(map(spellings, parts)) else code)


def _agree(code: str, name: str) -> bool:
    """Say whether a name is the country's, in any language, or part or more of it."""
    if place_code(name) == code:
        return True
    words = _words(name)
    known = [_words(spelling) for spelling in spellings(code) if not spelling.isupper()]
    return any(words <= other or other <= words for other in known) or any(
        letters(name) == letters(language.gettext(spelling))
        for language in _languages()
        for spelling in spellings(code)
    )


def _words(name: str) -> set[str]:
    return set(map(letters, re.findall(r"\w+", name)))


@cache
def _languages() -> list[gettext.NullTranslations]:
    folder = Path(pycountry.LOCALES_DIR)
    return [
        gettext.translation("iso3166-1", folder, [file.parents[1].name])
        for file in folder.glob("??/LC_MESSAGES/iso3166-1.mo")
    ]
