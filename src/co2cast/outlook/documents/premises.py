"""What the forecasts rest on: a release, early figures and an assumption on clean power."""

from collections.abc import Sequence

from co2cast.config.releases import release_label
from co2cast.outlook.documents.labels import label, method
from co2cast.outlook.documents.phrases import joined
from co2cast.outlook.documents.results import Results, Row, find
from co2cast.printing import percent

PACE = "clean_power_pace"


def release(results: Results) -> str | None:
    """Name the release in use, and those that the config lists in vain."""
    row = results.all("revisions")[0]
    return release_label(row["release"], row["missing"]) if row["release"] else None


def proviso(results: Results, model: str | None) -> str:
    """Return what must be so for a model's forecast to stand, as the words after `if`."""
    paced = find(_paces(results), model=model)
    return f"past patterns{' and the pace of solar and wind' * bool(paced)} hold"


def premises(results: Results) -> str:
    """Say what the forecasts know, and what they do not."""
    years = sorted({row["period"] for row in results.all("estimates")})
    early = f", and take in early figures for {joined(years)} where there are any" if years else ""
    return (
        f"The forecasts carry past patterns forward{early}."
        " They know nothing of policy that has yet to show in the figures."
    )


def clean_power(results: Results) -> str | None:
    """State the assumption on the pace of solar and wind."""
    if not (rows := _paces(results)):
        return None
    today, later = rows[:2]
    whose = "The forecast" if today["model"] == results.model else label(method(today["model"]))
    return (
        f"{whose} assumes that solar and wind keep their recent pace, enough to displace"
        f" {percent(today['median'], 1)} of the study’s emissions each year. It allows for"
        f" {percent(later['lower'], 1)} to {percent(later['upper'], 1)}"
        f" {later['term'].removeprefix(PACE).replace('_', ' ').strip()} (95% range)."
    )


def left_out(results: Results, absent: Sequence[str]) -> list[str]:
    """Say which downloads could not be had, and what the study lacks for want of them."""
    lines = [f"These downloads could not be had: {joined(absent)}."] if absent else []
    if not results.all("gases"):
        lines += [row["note"] for row in results.all("breakdown_notes") if row["topic"] == "gases"]
    return lines + [
        row["note"] for row in results.all("warming_notes") if row["topic"] == "left_out"
    ]


def _paces(results: Results) -> list[Row]:
    return [row for row in results.all("parameters") if row["term"].startswith(PACE)]
