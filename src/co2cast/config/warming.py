"""The keys of the `outlook` block on warming."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from co2cast.config.base import OneOrMore, Section, Text
from co2cast.config.reading import Reading
from co2cast.config.releases import FetchedRelease, Release
from co2cast.config.scope import Year

WARMING_UNTIL = 2060  # paths reach it, so that the 20 years around 2050 lie within them
CALIBRATION = ("parameters", "species", "history", "natural_forcing")
NEEDED = (*CALIBRATION, "pathways")

_RAW = "https://raw.githubusercontent.com"
_FAIR = (
    f"{_RAW}/OMS-NetZero/FAIR/c361625dfd58f8b7877009e863d9b1a83cb81ae2"
    "/examples/data/calibrated_constrained_ensemble"
)
_RCMIP = f"{_RAW}/chrisroadmap/fair-calibrate/a339c8028bcc095c850f074e45590afaa3216f93"
_IGCC = f"{_RAW}/ClimateIndicator/data/77a147e111ec8d8be17431fc9fe042ebad9b18e6"
_CALIBRATED = "FaIR's calibration 1.4.1"


def _download(url: str, sha256: str, source: str, licence: str | None) -> Any:
    """Return a default download, of which the reference shows only the address."""
    file = f"data/raw/{url.rpartition('/')[2]}"
    entry = {"url": url, "file": file, "sha256": sha256, "if_available": True}
    entry |= {"name": source, "source": source, "licence": licence}
    return Field(
        default_factory=lambda: FetchedRelease.model_validate(entry),
        json_schema_extra={"address": url},
    )


def _read_as_it_is(entry: Release) -> Release:
    given = entry.model_dump(exclude_defaults=True).keys() - {"source"}
    if keys := sorted(given & Reading.model_fields.keys()):
        raise ValueError(f"this file has a fixed layout, so leave out '{keys[0]}'")
    return entry


ClimateFile = Annotated[Release, AfterValidator(_read_as_it_is)] | None


class Warming(Section):
    """Warming by the climate model FaIR. Each file is a path or a download, as in `releases`. To
    supply a default one yourself, save it in `data/raw` under the name that ends its address.
    FaIR's files are under Apache 2.0, and the observed record under CC BY 4.0."""

    ssp: Text = "ssp245"
    """The scenario of `pathways` that a gas follows if the study does not forecast it."""
    aerosols: Annotated[list[Text], OneOrMore] = Field(
        ["ssp126", "ssp245", "ssp370"], min_length=1, max_length=8
    )
    """The scenarios that aerosols and other air pollutants follow, each in an equal share of the
    ensemble, so that the range holds the choice. At most 8."""
    levels: Annotated[list[Annotated[float, Field(gt=0, le=10)]], OneOrMore] = Field(
        [1.5, 2], min_length=1, max_length=20
    )
    """The warming, in °C above 1850–1900, to give the year of passing for."""
    parameters: ClimateFile = _download(
        f"{_FAIR}/calibrated_constrained_parameters_calibration1.4.1.csv",
        "7b6c5d9fa0b0b0d3eb47189bf5d63cbf77e752ddac682947abee5ff529206780",
        _CALIBRATED,
        "Apache-2.0",
    )
    """The calibrated ensemble, with a row for each member."""
    species: ClimateFile = _download(
        f"{_FAIR}/species_configs_properties_calibration1.4.1.csv",
        "42d04aa1a8f385cc53eae22beab26f857c535c5aa7dfdb98176d712bfc0c95a0",
        _CALIBRATED,
        "Apache-2.0",
    )
    """The properties of each species."""
    history: ClimateFile = _download(
        f"{_FAIR}/extensions_1750-2500.csv",
        "fcf994bb97bd08aae04bb4373ee7b8639e007f44055af1aa3d458aefc14b61ae",
        _CALIBRATED,
        "Apache-2.0",
    )
    """The emissions that the ensemble was calibrated on."""
    history_until: Year = 2022
    """The last year of `history` that is no scenario. The study's emissions join it there."""
    natural_forcing: ClimateFile = _download(
        f"{_FAIR}/volcanic_solar.csv",
        "621b551dafa6ff0e5a789b94a81a12876d796832c0e15f627545af40d6de58e5",
        _CALIBRATED,
        "Apache-2.0",
    )
    """The forcing by volcanoes and the sun, past and future."""
    pathways: ClimateFile = _download(
        f"{_RCMIP}/data/emissions/rcmip-5-1-0-corrected-nox.csv",
        "2275ef4ff97229537ff0e1bff730df1d8a89b9d778c5a8698191d1b632025b67",
        "RCMIP 5.1.0",
        None,
    )
    """The world's emissions of every species under each SSP, in the IAMC's format."""
    observed: ClimateFile = _download(
        f"{_IGCC}/data/global_mean_temperatures/annual_averages.csv",
        "6fa6a3c66a82f829859e49b820b17c698dd9261e7a2ae3abe76b2839e8374dc0",
        "Indicators of Global Climate Change",
        "CC-BY-4.0",
    )
    """Observed warming, to draw beside the model's. It changes no forecast."""

    @field_validator("aerosols", "levels")
    @classmethod
    def _each_once(cls, values: list[Any]) -> list[Any]:
        return list(dict.fromkeys(values))

    @property
    def absent(self) -> list[str]:
        """The keys of the files that the model needs, and that could not be had."""
        return [key for key in NEEDED if getattr(self, key) is None]

    def files(self, *keys: str) -> list[Release]:
        """Return the entries under these keys, less the absent ones."""
        return [entry for key in keys if (entry := getattr(self, key))]


class WarmingKeys(Section):
    """Keys of the `outlook` block."""

    warming: Warming | None = None
    """Give global warming by year and scenario, if the study is of the whole world's fossil CO2.
    `{}` takes the defaults."""

    @property
    def warming_years(self) -> list[int]:
        """The years that the paths must reach for this key."""
        return [WARMING_UNTIL] if self.warming and not self.warming.absent else []
