"""The standard forecasting methods that the models of every part are measured against."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

AnnualPeer = Literal["naive", "drift", "auto_theta", "auto_ets", "auto_arima"]
Peer = Literal[AnnualPeer, "seasonal_naive"]


class About(NamedTuple):
    label: str
    """What a document calls the method."""
    seconds: float
    """CPU time to fit 200 annual series once, as measured and rounded up."""


PEERS: dict[str, About] = {
    "naive": About("Naive", 0.3),
    "seasonal_naive": About("Seasonal naive", 0.3),
    "drift": About("Drift", 0.3),
    "auto_theta": About("Theta", 2),
    "auto_ets": About("ETS", 2),
    "auto_arima": About("ARIMA", 40),
}


def libraries(methods: Iterable[str]) -> list[str]:
    """Return what these methods will import, in steps of under a second."""
    automatic = any(name in PEERS and name.startswith("auto_") for name in methods)
    return ["scipy.stats", "statsmodels.api", "statsforecast.models"] * automatic
