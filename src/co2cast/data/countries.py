"""Which country a code or name means, and whether it is a country at all."""

import re
from collections.abc import Iterable
from functools import cache

import pandas as pd
import pycountry

from co2cast.data.text import fold, letters

# The code of the one series in a table that names no country.
UNNAMED = "series"

# Codes that ISO 3166 lacks, and spellings by the World Bank, the UN and Our World in Data.
_OTHER_NAMES = {
    "ANT": "Netherlands Antilles",
    "ARE": "UAE",
    "BOL": "Bolivia (Plurinational State of)",
    "BRN": "Brunei",
    "CHI": "Channel Islands",
    "CIV": "Ivory Coast",
    "COD": "Congo, Dem. Rep.|Democratic Republic of Congo|DR Congo|DRC|Congo-Kinshasa",
    "COG": "Congo, Rep.|Congo-Brazzaville",
    "CPV": "Cape Verde",
    "EGY": "Egypt, Arab Rep.",
    "FLK": "Falkland Islands",
    "FRO": "Faeroe Islands",
    "FSM": "Micronesia|Micronesia, Fed. Sts.|Micronesia (country)",
    "GBR": "UK|Great Britain",
    "GRC": "EL",
    "HKG": "Hong Kong SAR, China",
    "IRN": "Iran, Islamic Rep.",
    "KOR": "Korea, Rep.|Republic of Korea|Korea, South",
    "LAO": "Lao PDR",
    "MAC": "Macau|Macao SAR, China",
    "MKD": "Macedonia",
    "MMR": "Burma",
    "PRI": "Puerto Rico (US)",
    "PRK": "Korea, Dem. People's Rep.|Korea, North",
    "PSE": "Palestine|West Bank and Gaza",
    "RUS": "Russia",
    "SHN": "Saint Helena",
    "SOM": "Somalia, Fed. Rep.",
    "SWZ": "Swaziland",
    "TLS": "Timor|East Timor",
    "TUR": "Turkey",
    "VAT": "Vatican",
    "VEN": "Venezuela, RB",
    "VIR": "United States Virgin Islands",
    "WLF": "Wallis and Futuna Islands",
    "XKX": "Kosovo|XK|OWID_KOS",
    "YEM": "Yemen, Rep.",
}

_AGGREGATE_CODE = re.compile(
    "AFE|AFW|ARB|CEB|CSS|EAP|EAR|EAS|ECA|ECS|EMU|EUU|FCS|HIC|HPC|IBD|IBT|IDA|IDB|IDX|INX|LAC|LCN"
    "|LDC|LIC|LMC|LMY|LTE|MEA|MIC|MNA|NAC|OED|OSS|PRE|PSS|PST|SAS|SSA|SSF|SST|TEA|TEC|TLA|TMN|TSA"
    "|TSS|UMC|WLD|OWID_.*",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(grand |sub ?-?)?totals?\b.*|.*\btotal|sum|all|world|global")
_GROUP = re.compile(
    r"\b(world|africa|asia|europe|americas?|oceania|middle east|caribbean|pacific|income|countries"
    r"|economies|small states|dividend|fragile|oecd|opec|asean|brics|g7|g20|ida|ibrd|annex|excl"
    r"|eu(\d\d\w*)?|euro ?(area|zone)|european union|international|bunkers?|rest of|others?"
    r"|not classified)\b"
)


def country_code(text: str) -> str | None:
    """Return the three-letter code for an ISO code or an English name, in any letter case."""
    return _codes().get(_key(text))


def mostly_countries(labels: Iterable[str]) -> bool:
    """Say whether most labels are countries' names or their three-letter codes in capitals."""
    labels = {label for label in labels if label and not is_aggregate(label, label)}
    found = [country_code(label) and (len(label) > 3 or label in _iso()) for label in labels]
    return 2 * sum(map(bool, found)) > len(found)


def is_aggregate(code: str, name: str) -> bool:
    """Say whether this is a known group of countries, such as WLD or `Asia (excl. China)`."""
    if country_code(code) or country_code(name):
        return False
    words = fold(name or code)
    coded = _AGGREGATE_CODE.fullmatch(code or name)
    return bool(coded or _TOTAL.fullmatch(words) or _GROUP.search(words))


def identify(places: pd.DataFrame) -> pd.DataFrame:
    """Turn the labels code, name and series into country, name and aggregate, row by row.

    `series` labels something else than countries, so that the state of Georgia stays a state.
    Where half of the codes or more are ISO codes, places without one are aggregates, as in the
    files of the World Bank and Our World in Data.
    """
    known = [country_code(code) is not None for code in places["code"] if code]
    coded = 2 * sum(known) >= len(known) > 0
    rows = []
    for code, name, series in places[["code", "name", "series"]].itertuples(index=False):
        if name and code == "NA":  # R's missing value. Namibia is found by its name.
            code = ""
        # Two-letter codes yield to the name, since other schemes give them other meanings.
        first, second = (code, name) if len(code) > 2 else (name, code)
        if iso := country_code(first) or country_code(second):
            rows.append((iso, name if len(name) > 3 else _iso()[iso], False))
        elif code or name:
            country = "WLD" if fold(name) == "world" else code or name
            rows.append((country, name or code, coded or is_aggregate(code, name)))
        else:
            label = series or UNNAMED
            rows.append((label, label, bool(_TOTAL.fullmatch(fold(label)))))
    return pd.DataFrame(rows, columns=["country", "name", "aggregate"], index=places.index)


def _key(text: str) -> str:
    words = re.sub(r"\bst\b", "saint", fold(text).replace("&", " and "))
    return letters(re.sub(r"\bthe\b", "", words))


@cache
def _iso() -> dict[str, str]:
    """Return everyday names by code."""
    others = {code: names.split("|")[0] for code, names in _OTHER_NAMES.items()}
    return others | {
        country.alpha_3: getattr(country, "common_name", country.name)
        for country in pycountry.countries
    }


@cache
def _codes() -> dict[str, str]:
    codes = {
        _key(name): code
        for code, names in _OTHER_NAMES.items()
        for name in [code, *names.split("|")]
    }
    for country in pycountry.countries:
        codes |= {_key(text): country.alpha_3 for _, text in country if re.search("[A-Z]", text)}
    return codes
