"""What a table's series are called, and the names by which a study can ask for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from co2cast.core.text import SEPARATOR, fold, letters, split_unit
from co2cast.core.unit_parsing import parse_unit
from co2cast.data.read.columns import Layout
from co2cast.data.read.publishers import KNOWN_UNITS, Publisher, look_up
from co2cast.data.read.roles import GASES, PLACES, rank
from co2cast.data.read.units import short_unit, unit_in_header

# The indicator of a table that does not say what its numbers are.
UNTITLED = "value"


@dataclass(frozen=True)
class Indicator:
    """A kind of number. `code` identifies it, `variable` is its default name, `name` its label."""

    code: str
    variable: str
    title: str
    name: str
    unit: str
    source: str
    vintage: str
    picks: Mapping[str, str]
    """The values, by header, with which `where` would single it out."""
    terms: frozenset[str]
    """All that describes it, folded."""
    nameless: bool
    """Whether it has no name of its own, or is what `where` left."""
    context: Mapping[str, str]
    """What the columns that hold one value say, by header."""
    parts: Mapping[str, str] = field(default_factory=dict)
    """Its labels in the columns that are added up."""
    part_of: "Indicator | None" = None

    @property
    def whole(self) -> "Indicator":
        """What it adds up to."""
        return self.part_of or self

    def rank(self, asked: str) -> int | None:
        """Say how exactly this answers to a name, 0 being best. Some of its terms are enough."""
        names = [fold(self.code), fold(self.title), fold(self.variable), fold(self.name)]
        if (asked := fold(asked)) in names:
            return names.index(asked)
        some = self.terms.issuperset(asked.split(SEPARATOR))
        return len(names) if some or (self.parts and self.whole.rank(asked) is not None) else None


class Naming:
    """Names a table's series. `picked` has the columns of `where`, and `given` is `indicator`."""

    def __init__(
        self, layout: Layout, picked: list[int], publisher: Publisher, sheet: str, given: str | None
    ) -> None:
        table, self.publisher, self.sheet, self.given = layout.table, publisher, sheet, given
        self.layout = layout
        # The labels that tell series apart, and the headers under which `where` finds them.
        self.labels = ["indicator", "title"]
        self.labels += [f"{kind} {j}" for j in layout.dimensions for kind in ("column", "label")]
        self.headers = {
            label: table.header[j]
            for label, j in layout.by_row.items()
            if label.startswith("column") or (label == "indicator" and table.count(j) > 1)
        }
        # What the columns with a single value say of every series.
        fixed = {j: table.cells(j)[0] for j in layout.words if table.count(j) == 1}
        self.context = {table.header[j]: text for j, text in fixed.items()}
        self.chosen = _joined(*(text for j, text in fixed.items() if j in picked))
        self.gas = next((fixed[j] for j in fixed if table.keys[j] in GASES and j not in picked), "")
        places = {j for label, j in layout.by_row.items() if label in PLACES}
        self.nameless = table.sdmx or not places.issuperset(picked)

    def indicator(self, labels: Mapping[str, str]) -> Indicator:
        return self.described(labels, self.layout.dimensions)

    def described(self, labels: Mapping[str, str], dimensions: list[int]) -> Indicator:
        """Describe one series. A unit is given in a column or row, or ends the title."""
        code, publisher, chosen = labels["indicator"], self.publisher, self.chosen
        title = look_up(publisher.titles, code) or labels["title"] or code
        parts = [labels[f"column {j}"] for j in dimensions]
        parts = parts if any(parts) or not parts else ["(blank)"]
        words = [labels[f"label {j}"] or x for j, x in zip(dimensions, parts, strict=False)]
        name, unit = split_unit(title)
        terms = [code, title, name, self.sheet, *parts, *words, *self.context.values()]
        untitled = rank("value", letters(name)) or letters(name) == publisher.roles.get("value")
        known = look_up(publisher.units, code, self.sheet) or look_up(KNOWN_UNITS, code, title)
        stated = labels.get("unit") or known
        if not stated and labels.get("overall") and not parse_unit(unit).known:
            stated = labels["overall"]  # the title's, which holds for `Methane (CH4)` too
        stated = stated or unit or unit_in_header(title)
        if stated and stated != unit:
            name, unit = title, stated
        variable = name if title == code else code

        if self.given and (untitled or chosen):
            code = variable = title = name = self.given
        elif untitled and (parts or chosen or publisher.indicator):
            code = variable = publisher.indicator or ("" if parts else chosen)
            title = name = publisher.indicator or chosen
        elif untitled and publisher.source and publisher.units and self.sheet:
            title = name = self.sheet
        else:
            name = _joined(chosen, name)
        name = _joined(*words, name)
        if untitled and self.gas and not self.given:
            name = self.gas if name == labels["indicator"] else _joined(self.gas, name)
        return Indicator(
            *(_joined(*parts, code), _joined(*parts, variable), _joined(*words, title), name),
            *(short_unit(unit), labels.get("source", ""), labels.get("vintage", "")),
            picks={header: labels[label] for label, header in self.headers.items() if header},
            terms=frozenset(part for term in terms for part in fold(term).split(SEPARATOR)),
            context=self.context,
            nameless=not (self.given or publisher.indicator) and bool(untitled or self.nameless),
        )


def _joined(*parts: str) -> str:
    return SEPARATOR.join(filter(None, parts))
