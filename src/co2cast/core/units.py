"""What a variable's numbers measure, and how they convert.

`unit_parsing` makes a Unit once, in cleaning. Later jobs load it from a cell, without pint.

Masses, energy and people add up over places, and money does within one currency. Ratios do not. A
rate in time, such as `t/mth`, is still an amount. `MT`, `mt` and a bare `ton` are of doubtful size,
so they add up but do not convert.

Carbon becomes CO2 by 3.664, as in the Global Carbon Budget, and CO2 is CO2e as it stands. Another
single gas becomes CO2e by a warming potential of openscm-units: AR5 at 100 years, unless the CO2e
names its own. A mass of no named gas converts by its size alone. These are refused:

- different kinds, such as `Mtoe` or `t per person` to `Mt`;
- CO2e or methane to CO2, and carbon or methane to a mass of no named gas;
- a mixture in its own mass, such as `t HFCs`, to CO2e;
- CO2e under one named potential to CO2e under another;
- one currency or base year to another.
"""

import json
import re
from dataclasses import asdict, dataclass, replace
from operator import attrgetter

from co2cast.core.errors import InputError, listing
from co2cast.core.text import fold
from co2cast.core.unit_text import PER_YEAR, split_rate

CO2_PER_CARBON = 3.664  # as the Global Carbon Budget has it
DEFAULT_GWP = "AR5GWP100"
GWP_NAMES = ("SARGWP100", "AR4GWP100", "AR5GWP100", "AR6GWP100", "AR6GWP20")

_RATIOS = ("share", "index", "concentration", "temperature", "ratio")


@dataclass(frozen=True)
class Unit:
    """A unit's text, and what it and the variable's names say outright."""

    text: str = ""
    measure: str = ""
    """An amount (mass, energy, people, money, number, volume...), a quotient such as
    `mass/people`, or share, index, concentration, temperature or ratio. Empty if unknown."""
    size: float | None = None
    """In tonnes, TWh, persons or ones of `basis`. None if unknown."""
    basis: str = ""
    """What `size` counts where that has no fixed worth: a currency, a bare `ton`, `vehicles`."""
    gas: str = ""
    """CO2, C, CO2e or another species of openscm-units. Empty if nothing says."""
    gas_is_stated: bool = False
    """Whether `gas` comes from the text, and not from a name."""
    gwp: str = ""
    """The warming potential that a mass of CO2e says it was made with."""
    per: str | None = None
    """The length of time of a rate: year, quarter, month, week, day, hour..."""
    is_emissions: bool = False
    is_nominal: bool = False
    is_local_currency: bool = False

    @property
    def known(self) -> bool:
        return bool(self.measure)

    @property
    def adds_up(self) -> bool | None:
        """True for an amount, False for a ratio, and None if unknown."""
        return not (self.measure in _RATIOS or "/" in self.measure) if self.known else None

    @property
    def is_stock(self) -> bool:
        """Whether an amount stands at a time, so that places add up but months average."""
        return self.measure in ("people", "power", "area")

    @property
    def is_mass(self) -> bool:
        return self.measure == "mass"

    @property
    def is_energy(self) -> bool:
        return self.measure == "energy"

    @property
    def is_money(self) -> bool:
        return self.measure == "money"

    @property
    def is_population(self) -> bool:
        """Whether this may count people, as `persons` and a bare `thousands` may."""
        return self.measure == "people"

    @property
    def is_index(self) -> bool:
        return self.measure == "index"

    @property
    def is_share(self) -> bool:
        """Whether this is a share or a rate of growth, at any scale or none."""
        return self.measure == "share"

    @property
    def is_percent(self) -> bool:
        return self.fraction == 0.01

    @property
    def fraction(self) -> float | None:
        """0.01 for per cent and 1 for a share of one. None for the rest, or a scale unknown."""
        return self.size if self.is_share else None

    @property
    def factor(self) -> float | None:
        """What takes values to tonnes, persons, TWh or ones of the currency. None if unknown."""
        return None if self.basis and not self.is_money else self.size

    @property
    def currency(self) -> str:
        """The money that is counted, such as `constant 2015 US$`."""
        return self.basis if self.is_money else ""

    @property
    def mass_of(self) -> str:
        """What is weighed, to follow a symbol: ` CO2`, or nothing if the text does not say."""
        return f" {self.gas}" if self.gas and self.gas_is_stated else ""

    def without_rate(self) -> "Unit":
        """Return the unit of a rate's sum over time: `t` for `t/month`."""
        return replace(self, text=split_rate(self.text)[0], per=None)

    def needs_gwp(self, other: "Unit") -> bool:
        """Say whether converting to `other` takes a warming potential."""
        return other.gas == "CO2e" and self.gas not in ("", "C", "CO2", "CO2e")

    def to(self, other: "Unit", gwp: str = DEFAULT_GWP) -> float:
        """Return what values are multiplied by to be in `other`, or raise InputError.

        A potential that `other` states holds over `gwp`. An amount with no rate is a year's.
        """
        try:
            return self._scale(other) * self._rate(other) * self._gas(other, other.gwp or gwp)
        except InputError as reason:
            raise InputError(f"{self} does not convert to {other}: {reason}.") from None

    def _scale(self, other: "Unit") -> float:
        same = attrgetter("text", "measure", "size", "basis")
        if same(self) == same(other) and (self.known or not self.needs_gwp(other)):
            return 1.0
        if self.known and other.known and self.measure != other.measure:
            kinds = (unit.measure.replace("/", " over ") for unit in (self, other))
            raise InputError("one measures {}, and the other {}".format(*kinds))
        if self.size and other.size and _terms(self.basis) == _terms(other.basis):
            return self.size / other.size
        if self.is_mass and other.is_mass and (self.basis or other.basis):
            raise InputError("'ton' and 'MT' have several meanings. Write t, Mt or short tons")
        raise InputError("the size of one in the other is not known")

    def _rate(self, other: "Unit") -> float:
        if self.per and other.per:
            return PER_YEAR[self.per] / PER_YEAR[other.per]
        if (per := self.per or other.per or "year") != "year":
            raise InputError(f"only one of them is per {per}")
        return 1.0

    def _gas(self, other: "Unit", gwp: str) -> float:
        if self.gwp and other.gwp and self.gwp != other.gwp:
            raise InputError(f"one weighs the gases by {self.gwp}, and the other by {other.gwp}")
        if self.needs_gwp(other):
            return warming_potential(self.gas, gwp)
        pair = self.gas, other.gas
        if self.gas in ("", other.gas) or pair in (("CO2", "CO2e"), ("CO2", ""), ("CO2e", "")):
            return 1.0
        if pair in (("C", "CO2"), ("C", "CO2e")):
            return CO2_PER_CARBON
        if pair == ("CO2", "C"):
            return 1 / CO2_PER_CARBON
        raise InputError(f"one is of {self.gas}, and the other of {other.gas or 'no named gas'}")

    def __str__(self) -> str:
        """Return the unit as a message quotes it."""
        return f"'{self.text}'" if self.text else "a value with no unit"

    def dump(self) -> str:
        """Return all that is known, but for the text, as one cell of JSON."""
        known = {key: value for key, value in asdict(self).items() if value and key != "text"}
        return json.dumps(known, ensure_ascii=False)

    @classmethod
    def load(cls, text: str, dumped: str) -> "Unit":
        """Return the unit of a text and its `dump`. With an empty cell it is unknown."""
        return cls(text, **json.loads(dumped or "{}"))


def warming_potential(gas: str, gwp: str = DEFAULT_GWP) -> float:
    """Return the tonnes of CO2e in a tonne of a gas, from the table that openscm-units uses."""
    from globalwarmingpotentials import data

    if gwp not in GWP_NAMES:
        raise InputError(f"'{gwp}' is none of the warming potentials {listing(GWP_NAMES)}")
    if gas not in data[gwp]:
        raise InputError(f"{gwp} has no warming potential for {gas}. Give it in CO2e")
    return float(data[gwp][gas])


def _terms(basis: str) -> set[str]:
    """Return what `constant 2015 US$` and `USD 2015` share."""
    words = re.sub(r"u\.?s\.? ?(?:\$|dollars?)", "usd", fold(basis))
    words = re.sub(r"€|euros?", "eur", words)
    return set(re.findall(r"\d+|[^\s\d,()]+", words)) - {"constant", "prices"}


UNKNOWN = Unit()
MT_CO2 = Unit("Mt CO2", "mass", 1e6, gas="CO2", is_emissions=True, gas_is_stated=True)
GT_CO2 = replace(MT_CO2, text="Gt CO2", size=1e9)
MT_CO2E = replace(MT_CO2, text="Mt CO2e", gas="CO2e")
TWH = Unit("TWh", "energy", 1.0)
