"""Which of the indicators that were read are a study's variables, and what they are called.

Under `variables`, any parts of a name that single it out will do, in any order: `CO2 | Energy`.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from co2cast.core.errors import InputError, listing, suggest
from co2cast.core.text import fold
from co2cast.data.read.indicators import Indicator
from co2cast.data.read.observations import Observations
from co2cast.data.replies import retirement


def find_variables(
    indicators: Sequence[Indicator], variables: Mapping[str, str], tables: Sequence[Observations]
) -> dict[str, int]:
    """Return the position of each variable's indicator."""
    chosen = {}
    for variable, asked in variables.items():
        best = best_matches(indicators, asked)
        if not best:
            raise no_values(asked, tables)
        if len(best) > 1:
            meant = [indicators[j] for j in best]
            advice = _how_to_pick(meant, variable) or "Name one."
            raise InputError(f"'{asked}' may mean {listing(item.code for item in meant)}. {advice}")
        chosen[variable] = best[0]
    return chosen


def own_variables(indicators: Sequence[Indicator], response: str | None) -> dict[str, int]:
    """Name variables by their indicators, less a unit as in `co2 (Mt)` where that is clear.

    The response's name goes to the one series that answers to it, or that `where` left.
    """
    counts = Counter(item.variable for item in indicators)
    names = [item.variable if counts[item.variable] == 1 else item.code for item in indicators]
    if taken := sorted({"country", "period"} & set(names)):
        raise InputError(f"An indicator is called '{taken[0]}'. Rename it under `variables`.")
    if response and response not in names:
        best = best_matches(indicators, response)
        if len(indicators) == 1 and indicators[0].nameless:
            best = [0]
        if len(best) == 1 and (indicators[best[0]].nameless or indicators[best[0]].picks):
            names[best[0]] = response
        elif advice := _how_to_pick(indicators, response):
            raise InputError(
                f"The data holds {len(indicators):,} series, and none is picked as the response"
                f" '{response}'. {advice}"
            )
    return {name: position for position, name in enumerate(names)}


def best_matches(indicators: Sequence[Indicator], asked: str) -> list[int]:
    """Return the positions of the indicators that answer most exactly to a name."""
    ranks = {j: rank for j, item in enumerate(indicators) if (rank := item.rank(asked)) is not None}
    least = min(ranks.values(), default=0)
    return [j for j, rank in ranks.items() if rank == least]


def no_values(asked: str | None, tables: Sequence[Observations]) -> InputError:
    """Say why there are no values of an indicator, or none at all."""
    where = listing(table.name for table in tables)
    offered = [item for table in tables for item in table.offered if item.code]
    passed = [x for table in tables for x in table.notes if re.match("not read|left out, with", x)]
    notes = "".join(f" Note: {note}." for note in list(dict.fromkeys(passed))[:3])
    if asked is None or not offered:
        return InputError(f"There are no numbers in {where}.{notes}")
    if best_matches(offered, asked):
        return InputError(f"'{asked}' has no values in {where}.{retirement(asked)}")
    names = [item.code for item in offered] + [table.sheet for table in tables if table.sheet]
    advice = retirement(asked) or f" {suggest(asked, names)}{notes}"
    return InputError(f"There is no indicator '{asked}' in {where}.{advice}")


def _how_to_pick(indicators: Sequence[Indicator], variable: str) -> str:
    """List the choices, with a `where` line for the likeliest. Without dimensions, say nothing."""
    choices: dict[str, dict[str, None]] = {}
    for item in indicators:
        for header, value in item.picks.items():
            choices.setdefault(header, {})[value] = None
    if all(len(values) < 2 for values in choices.values()):
        return ""
    example = max((item for item in indicators if item.picks), key=_likelihood)
    picks = ", ".join(f"{_quoted(key)}: {_quoted(value)}" for key, value in example.picks.items())
    listed = "; ".join(f"{key}: {listing(values, 12)}" for key, values in choices.items())
    return (
        f"The choices are {listed}. Pick one in the `data` block, as in `where: {{{picks}}}`, or"
        f" name it, as in `variables: {{{_quoted(variable)}: {_quoted(example.code)}}}`."
    )


def _likelihood(item: Indicator) -> int:
    """Rate a series as the response: totals of CO2 come first, and ratios last."""
    text = fold(item.title + " " + item.code)
    signs = {
        "co2|carbon dioxide": 4,
        r"total|territorial|m\.?0\.?el\b|totx": 2,
        "excluding|without": 1,
        "equivalent": -2,
        "per[ _]|_pc|%|share|index": -4,
    }
    return sum(weight for sign, weight in signs.items() if re.search(sign, text))


def _quoted(text: str) -> str:
    """Write text so that YAML reads it back as it is."""
    plain = re.fullmatch(r"(?i)(?!(true|false|null)$)[^\W\d][\w .()/|-]*", text)
    return text if plain else json.dumps(text, ensure_ascii=False)
