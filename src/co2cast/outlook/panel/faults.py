"""What would make a sum or a target wrong. Each fault names its cause and its remedy."""

from collections.abc import Iterable

from co2cast.core.errors import InputError, listing
from co2cast.core.hierarchy import NEAR
from co2cast.core.subtotals import total_gap
from co2cast.outlook.panel.panel import UNALLOCATED, Panel
from co2cast.outlook.panel.sums import NEGLIGIBLE, missing_members, shares
from co2cast.printing import percent


def check_sums(panel: Panel) -> None:
    """Raise InputError unless every sum can be forecast whole."""
    undeclared = panel.total and panel.plan.scope.total == "auto" and not panel.plan.scope.amount
    if undeclared and not panel.unit.known and not panel.hierarchy.own_total:
        _refuse_unknown_kind(panel)
    taken = {
        name.casefold() for name in [*panel.series, *panel.hierarchy.sums, panel.total] if name
    }
    for name, codes in panel.plan.groups.items():
        key = f"'outlook.groups.{name}'"
        if name.casefold() in taken:
            raise InputError(f"{key} has the name of another series or sum. Rename it.")
        taken.add(name.casefold())
        for code in codes:
            if not set(panel.hierarchy.parts_of(code)) <= set(panel.series):
                raise InputError(
                    f"{key}: '{panel.names[code]}' is an aggregate, or has no values in the"
                    " outlook's years. Name countries that have data."
                )
    if panel.total and UNALLOCATED in panel.series:
        listed = panel.parts(panel.total).drop(columns=UNALLOCATED)
        if (gap := total_gap(panel.own_total, listed)) < -NEAR:
            raise InputError(
                f"The data's own total, '{panel.names[panel.hierarchy.own_total]}', is"
                f" {percent(-gap)} below the sum of its series, so some may hold others. List those"
                " under 'data.aggregates', or that total under 'outlook.exclude'. If the values are"
                " ratios, set 'outlook.kind' to ratio."
            )
    for name in panel.sums:
        require_forecast(panel, name)


def _refuse_unknown_kind(panel: Panel) -> None:
    """Without a unit, only a name such as `co2` or the config's groups say that numbers add up."""
    unit, response = panel.unit, panel.plan.response
    remedy = "under 'data.units', or set 'outlook.kind' to amount or ratio."
    if unit.text:
        raise InputError(
            f"The unit '{unit.text}' of '{response}' is not known, so neither is whether it adds"
            f" up. Give another {remedy}"
        )
    if not (unit.is_emissions or "emission" in response.lower() or panel.plan.groups):
        raise InputError(
            f"'{response}' has no unit, so it is not known whether it adds up. Give one {remedy}"
        )


def require_forecast(panel: Panel, place: str) -> None:
    """Raise InputError unless a series or sum can be forecast from values that are not in doubt."""
    name, parts = panel.names[place], panel.parts(place)
    if reason := panel.skip_reasons[place]:
        remedy = (
            "Add its later years, list it under 'outlook.empty_is_zero' if they are zeros, or leave"
            " it out under 'outlook.exclude'."
            if place in panel.sums
            else "Add data, or remove the target."
        )
        remedy += " 'outlook.total: false' does without the total." * (place == panel.total)
        raise InputError(f"{name} has no forecast: {reason}. {remedy}")
    if panel.plan.scope.lone_zeros == "auto":
        # The zeros that end a series, which its forecast would start from.
        ending = panel.lone_zeros[parts.columns] & parts[::-1].isna().cummin()[::-1]
        doubted = ending.columns[ending.any()]
        if shares(parts).iloc[-1][doubted].sum() > NEGLIGIBLE:
            cells = (f"{panel.names[code]} in {ending[code].idxmax()}" for code in doubted)
            raise InputError(
                f"The forecast of {name} hangs on a lone zero after large values: {listing(cells)}."
                " Correct the cell, or set 'outlook.lone_zeros' to gap or value."
            )


def require_years(panel: Panel, place: str, years: Iterable[int]) -> None:
    """Raise InputError unless a series or sum has a value in each of these past years."""
    name, known = panel.names[place], panel.history[place].dropna().index.year
    if not (missing := [year for year in years if year not in known]):
        return
    fault, year = f"{name} has no value for {listing(missing)}", missing[0]
    lacking = missing_members(panel.parts(place), year)
    if zeros := [code for code in lacking if panel.lone_zeros.loc[str(year), code]]:
        raise InputError(
            f"{fault}: {panel.names[zeros[0]]} in {year} is a lone zero among large values."
            " Correct the cell, choose other years, or set 'outlook.lone_zeros' to value."
        )
    if lacking and place in panel.sums:
        raise InputError(
            f"{fault}, for want of {listing(panel.names[lacking], 3)}. Choose other years or, if"
            " empty years are zeros, list the series under 'outlook.empty_is_zero'."
        )
    raise InputError(f"{fault}. Choose other years.")
