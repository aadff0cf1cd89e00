"""Units as tables state them, and their short forms. What they mean is in `core`."""

import re

from co2cast.core.unit_parsing import parse_unit
from co2cast.core.unit_spellings import VAGUE_MASS, starts
from co2cast.core.unit_text import split_count, split_multiple
from co2cast.core.units import CO2_PER_CARBON

_MILLION = "million (?:metric ton(?:ne)?|tonne)s (?:of )?(?:energy-related )?"
_SHORT = {
    rf"{_MILLION}(carbon dioxide|co2)": "Mt CO2",
    rf"{_MILLION}(carbon dioxide|co2)[ -]equivalent": "Mt CO2e",
    rf"{_MILLION}carbon( per year)?|(?-i:Mt) ?c(/yr)?": "Mt carbon",
    r"(?:(\w+) \* gigagram|gg (\w+)) / (yr|a)": r"kt \1\2",
    "mio_t": "Mt",
    "ths_t": "kt",
    "(t|k?g)_hab": r"\1 per person",
    r"i(\d\d)": r"index I\1",
    r"([kM])ton (CO2\w*) ?/ ?(year|yr)": r"\1t \2",
}
# What may be a unit: the start of a title, or what follows a bracket, a comma or "in".
_CLAUSE = re.compile(r"(?:\bin |^[#\s]*|\(|[,:] )(?!in )(?=((?:[^.,()=]|,(?=000))+))", re.I)


def short_unit(unit: str) -> str:
    """Return a publisher's unit as documents print it, as in `Mt CO2`."""
    for form, short in _SHORT.items():
        if found := re.fullmatch(form, " ".join(unit.split()), re.IGNORECASE):
            return re.sub("^(T|K?G) ", lambda mass: mass[0].lower(), found.expand(short))
    return unit


def stated_unit(line: str) -> str:
    """Return the unit of mass that a line above a table gives, or nothing."""
    return next(filter(_is_mass, map(str.strip, _CLAUSE.findall(line))), "")


def unit_in_header(header: str) -> str:
    """Return the mass of a gas that ends a header without brackets, as in `Emissions Mt CO2`."""
    endings = (header[word.start() :] for word in re.finditer(r"\S+", header))
    if not (ending := next(filter(_is_mass, endings), "")):
        return ""
    # The words before it must not change it, as they do in `Price per t CO2`.
    whole, unit = parse_unit(header), parse_unit(ending)
    same = (whole.measure, whole.size) == (unit.measure, unit.size)
    return ending if same and unit.gas_is_stated else ""


def _is_mass(words: str) -> bool:
    """Say whether the words start with a mass. `MT` may be Montana, and so needs a gas."""
    uncounted = split_count(words)[1]
    if re.match(r"(metric |short |kilo|mega|giga)?ton(ne)?s\b", uncounted, re.I):
        return True
    _, is_mass, rest = split_multiple(words)
    if is_mass and not rest and len(words) > 1:
        return True
    return bool((is_mass or starts(VAGUE_MASS, uncounted)) and parse_unit(words).gas)


def carbon_warning(unit: str) -> str:
    """Return a sentence for a unit that counts carbon alone, or nothing."""
    warning = f"The numbers are of carbon, not CO2, which weighs {CO2_PER_CARBON} times as much."
    return warning if parse_unit(unit).gas == "C" else ""
