"""Which place a code or name means: among all countries and groups, or among a study's.

The same names work in every key, command and search box, whatever their case, accents and
punctuation. They are tried in this order:

1. The study's own codes and names, so `Georgia` is the state in a table of states.
2. A country's ISO codes (`CIV`, `CI`, `384`), and its usual and shortened names (`Ivory Coast`).
   `World`, `Global` and `WLD` are one place.
3. Any spelling of a group in place_groups.py (`EU`, `EU-27`, `European Union (27)`, `EUU`), which
   also finds a sum of any name that has just its members.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property

import pycountry

from co2cast.core.errors import InputError, listing, suggest
from co2cast.core.place_groups import GROUPS, SELDOM_REPORTED
from co2cast.core.place_names import (
    ABBREVIATIONS,
    BEYOND_COUNTRIES,
    COUNTRIES,
    GROUP_CODE,
    GROUP_NAME,
    GROUP_TRIMMINGS,
    TOTAL,
)
from co2cast.core.text import fold, letters

# The code of the one series in a table that names no country.
UNNAMED = "series"

# Ever looser forms of a study's own codes and names.
_FORMS: tuple[Callable[[str], str], ...] = (str.strip, fold, letters)


class Places:
    """A study's series and sums, found by any spelling.

    `names` maps each code to its name, and `members` each sum to its codes. The study's own codes
    and names come first, and then the other spellings of the countries and groups among them.
    """

    def __init__(
        self, names: Mapping[str, str], members: Mapping[str, Collection[str]] | None = None
    ) -> None:
        self._names, self._members = names, members or {}

    def get(self, text: str) -> str | None:
        """Return the code of the place that a text means, if just one does."""
        found = self._matches(text)
        return found[0] if len(found) == 1 else None

    def find(self, text: str) -> str:
        """Return what `get` finds, or raise InputError."""
        if len(found := self._matches(text)) == 1:
            return found[0]
        if found:
            raise InputError(f"'{text}' may be any of {listing(found)}. Write one of these.")
        fault = f"The study has no place '{text}'"
        own = [*self._names.values(), *self._names]
        if not (known := _identity(text)):
            raise InputError(f"{fault}. {suggest(text, own)}")
        usual = _all_spellings(known)[0]
        fault += f" ({usual})" * (letters(usual) != letters(text))
        if group_members(text):
            raise InputError(f"{fault}. The outlook can sum it under 'outlook.groups'.")
        raise InputError(f"{fault}. It has {listing(self._names.values())}.")

    def spellings(self, code: str) -> list[str]:
        """Return all that finds a place, with its name first, and each spelling once."""
        identities = self._named(code) + self._alike(code)
        known = [name for each in identities for name in _all_spellings(each)]
        found: dict[str, str] = {}
        for text in (self._names[code], code, *known, self._initials(code)):
            if text == self._names[code] or self.get(text) == code:
                found.setdefault(letters(text), text)
        return list(found.values())

    def _matches(self, text: str) -> list[str]:
        if text in self._names:
            return [text]
        for form, codes in zip(_FORMS, self._own, strict=True):
            if found := codes.get(form(text)):
                return found
        return self._known.get(_identity(text) or letters(text), [])

    @cached_property
    def _own(self) -> list[dict[str, list[str]]]:
        """The codes by each form of a code or name. Of two alike, a code comes before a name."""
        return [
            _index((form(name), code) for code, name in self._names.items())
            | _index((form(code), code) for code in self._names)
            for form in _FORMS
        ]

    @cached_property
    def _known(self) -> dict[str, list[str]]:
        """The codes by the country or group that each is.

        A name comes before a list of members, and a sum of the study before a row of its data.
        """
        found = _index((letters(self._initials(code)), code) for code in self._members)
        for by_name, is_sum in ((False, True), (True, False), (True, True)):
            found |= _index(
                (known, code)
                for code in self._names
                if (code in self._members) == is_sum
                for known in (self._named(code) if by_name else self._alike(code))
            )
        return found

    def _named(self, code: str) -> list[str]:
        """Return the country or group that a place is called. Georgia, the state, is none."""
        if spellings(code):
            return [code]
        named = map(_identity, dict.fromkeys((self._names[code], code)))
        return [each for each in named if each and (each in BEYOND_COUNTRIES or each in GROUPS)][:1]

    def _alike(self, code: str) -> list[str]:
        """Return the groups that have just the members of a sum."""
        members = frozenset(self._members.get(code, ()))
        return [group for group in GROUPS if members and members == _members_among(group, members)]

    def _initials(self, code: str) -> str:
        words = re.findall(r"\w+", self._names.get(code, code)) if code in self._members else []
        return "".join(word[0] for word in words) if len(words) > 1 else ""


def find_place(
    text: str, names: Mapping[str, str], members: Mapping[str, Collection[str]] | None = None
) -> str:
    """Look one place up. For many, keep a `Places`."""
    return Places(names, members).find(text)


def group_members(text: str, among: Iterable[str] | None = None) -> frozenset[str] | None:
    """Return the ISO codes of a well-known group or region, or None if the text names none.

    Territories that are seldom reported count only if they are `among` the codes given.
    """
    if not (group := _group(text)):
        return None
    return _members(group) if among is None else _members_among(group, among)


def country_code(text: str) -> str | None:
    """Return the three-letter code for an ISO code or an English name, in any letter case."""
    code = place_code(text)
    return None if code in BEYOND_COUNTRIES else code


def place_code(text: str) -> str | None:
    """As `country_code`, but also WLD, and XIS, XIA and XIT for shipping, aviation and both."""
    return _codes().get(_key(text)) or _codes().get(_word_key(text))


def spellings(code: str) -> list[str]:
    """Return the names and codes of the place with this three-letter code, the usual name first."""
    return _spellings().get(code, [])


def mostly_countries(labels: Iterable[str]) -> bool:
    """Say whether most labels are countries' names or their three-letter codes.

    `and`, `can` and `per` are also words, so lower-case codes count only if nearly all are such.
    """
    labels = {label for label in labels if label and not is_aggregate(label, label)}
    lower = sum(label.islower() and bool(spellings(label.upper())) for label in labels)
    if lower >= max(2, 0.8 * len(labels)):
        return True
    clear = [
        label for label in labels if len(label) > 3 or spellings(label) or label in ("UK", "US")
    ]
    return 2 * sum(country_code(label) is not None for label in clear) > len(labels)


def is_aggregate(code: str, name: str) -> bool:
    """Say whether this is known to be no country, as are WLD and `Asia (excl. China)`."""
    if place := place_code(code) or place_code(name):
        return place in BEYOND_COUNTRIES
    words = fold(name or code)
    coded = GROUP_CODE.fullmatch(code or name)
    return bool(coded or TOTAL.fullmatch(words) or GROUP_NAME.search(words) or _group(name))


def numbered(text: str) -> str | None:
    """Return the country with this ISO or M49 number, which may be written 4, 004 or '004."""
    digits = text.strip().lstrip("'")
    found = digits.isdecimal() and pycountry.countries.get(numeric=digits.zfill(3))
    return found.alpha_3 if found else None


def _identity(text: str) -> str | None:
    """Return the code of the country, or the key in GROUPS, that a text names."""
    return place_code(text) or numbered(text) or _group(text)


def _group(text: str) -> str | None:
    """Return the key in GROUPS of a name, which may be written `Total Africa` or `Africa (UN)`."""
    bare = GROUP_TRIMMINGS.sub("", text)
    keys = (form(name) for name in (text, bare) for form in (_key, _word_key))
    return next(filter(None, map(_groups().get, keys)), None)


def _all_spellings(identity: str) -> list[str]:
    return spellings(identity) or identity.split("|")


def _index(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, code in pairs:
        if key:
            found.setdefault(key, []).append(code)
    return found


def _words(text: str) -> list[str]:
    """Return the words of a name, with abbreviations spelled out and small words dropped."""
    joined = re.sub(r"(?<=\b[a-z])\.(?=[a-z]\b)|\(formerly .*\)", "", fold(text))  # D.R. is DR
    words = map(letters, re.split(r"[\s,.()/_&-]", joined))
    full = " ".join(ABBREVIATIONS.get(word, word) for word in words).split()
    return [word for word in full if word not in ("and", "of", "the")]


def _key(text: str) -> str:
    """Return what spellings share that differ in case, accents, spaces and abbreviations."""
    return letters(text) if len(text.strip()) <= 3 else "".join(_words(text))


def _word_key(text: str) -> str:
    """As `_key`, for words in any order: `Korea, Rep.` and `Republic of Korea`."""
    words = _words(text)
    return " ".join(sorted(words)) if len(words) > 1 else ""


def _members_among(group: str, codes: Iterable[str]) -> frozenset[str]:
    return _members(group) - set(SELDOM_REPORTED.split()).difference(codes)


@cache
def _members(group: str) -> frozenset[str]:
    listed = re.sub(
        r"\[(.*?)\]", lambda part: " ".join(group_members(part[1]) or ()), GROUPS[group]
    )
    codes = listed.split()
    return frozenset(code for code in codes if code.isalpha() and f"-{code}" not in codes)


@cache
def _groups() -> dict[str, str]:
    return _by_key({group: group.split("|") for group in GROUPS})


@cache
def _spellings() -> dict[str, list[str]]:
    found = {
        country.alpha_3: [
            getattr(country, "common_name", country.name),
            *(text for _, text in country if re.search("[A-Z]", text)),
        ]
        for country in pycountry.countries
    }
    for code, names in (COUNTRIES | BEYOND_COUNTRIES).items():
        found[code] = [*found.get(code, []), *names.split("|"), code]
    return {code: list(dict.fromkeys(names)) for code, names in found.items()}


@cache
def _codes() -> dict[str, str]:
    return _by_key(_spellings())


def _by_key(known: Mapping[str, list[str]]) -> dict[str, str]:
    pairs = ((name, code) for code, names in known.items() for name in names)
    return {key: code for name, code in pairs for key in (_key(name), _word_key(name)) if key}
