"""Whatever is wrong with whichever key, the message is in plain words."""

import datetime
import math
import re
from typing import Annotated, Literal

import pytest
from pydantic import Field

from co2cast.config.arguments import from_arguments
from co2cast.config.base import Section
from co2cast.config.load import validate
from co2cast.config.study import Config
from co2cast.core.errors import InputError

SCHEMA = Config.model_json_schema()
SCALARS = [None, True, -1, 0, 1.5, 10**9, 10**400, math.nan, "", "x y", datetime.date(2030, 1, 1)]
WRONG = [*SCALARS, [], ["x y"], [None], [[1]], [1, 2, 3], list(range(999)), {}, {"x y": {"z": []}}]
WRONG += [{"": 1}, {1.5: None}]

# Valid values, for the keys that a block needs beside the one that is spoilt.
NEEDED = {"url": "http://127.0.0.1/a", "path": "a.csv", "year": 2030, "base_year": 2005}
NEEDED |= {"peak_by": 2030, "years": [2020, 2030], "data": {"files": "a.csv"}}

JARGON = re.compile(
    r"Input should|It must be|after validation|Value error|valid (integer|number|string|list|dict)"
    r"|function-|literal\[|constrained-|\[key\]|\w\[\w|\^|is (None|True)|datetime\.|instance of"
    rf"|another kind of value|\.(int|float|str|bool)\b|\.({'|'.join(SCHEMA['$defs'])})\b"
)


def places(node, key=(), fill=lambda value: value):
    """Yield each key of a schema, with a function that gives a config with a value there."""
    node = SCHEMA["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
    yield key, fill
    for branch in node.get("anyOf", []):
        yield from (place for place in places(branch, key, fill) if place[0] != key)
    others = {name: NEEDED.get(name, 1) for name in node.get("required", [])}
    inner = dict(node.get("properties", {}))
    if isinstance(values := node.get("additionalProperties"), dict):
        names = node.get("propertyNames", {}).get("enum", ["2030"])
        inner[names[0]] = values
    for name, field in inner.items():
        yield from places(field, (*key, name), lambda v, name=name: fill(others | {name: v}))
    if items := node.get("prefixItems") or [node[key] for key in node.keys() & {"items"}]:
        yield from places(items[0], (*key, 0), lambda value: fill([value] * len(items)))


def message(config):
    try:
        validate(config)
    except InputError as error:
        return str(error).removeprefix("The config: ")
    return ""


@pytest.mark.slow
def test_every_key_refuses_wrong_values_in_plain_words():
    keys, named = set(), set()
    for key, fill in list(places(SCHEMA))[1:]:
        keys.add(name := ".".join(map(str, key)))
        for value in WRONG:
            for line in message(fill(value)).splitlines():
                assert not JARGON.search(line), (name, value)
                assert re.fullmatch(
                    r" *(unknown key |A key of )?'(seed|slides|studies).*[.?]", line
                ), line
                if f"'{name.removesuffix('.0')}" in line:
                    named.add(name)
    assert len(keys) > 200
    assert keys - named == set()


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"deck": {"lag": 0}}, "'s.deck.lag' is 0. Write a number of at least 1."),
        ({"deck": {"lag": 1.5}}, "'s.deck.lag' is 1.5. Write a whole number."),
        ({"deck": {"years": [1990]}}, "'s.deck.years' is [1990]. Write a list of 2."),
        ({"deck": {"audit": None}}, "'s.deck.audit' is empty. Write true or false."),
        ({"deck": [1]}, "'s.deck' is [1]. Write a block of keys, as in {key: value}."),
        (
            {"deck": {"masks": {"lag": []}}},
            "A key of 's.deck.masks' is 'lag'. Write 'basic' or 'lagged'.",
        ),
        (
            {"releases": [{"url": "http://127.0.0.1/a", "mdd5": "0"}]},
            "unknown key 's.releases.0.mdd5'. Did you mean 'md5'?",
        ),
        (
            {"releases": [{"url": "ftp://127.0.0.1/a"}]},
            "'s.releases.0.url': write an address that starts with https:// or http://, and has no"
            " spaces.",
        ),
    ],
)
def test_a_message_gives_the_key_the_value_and_the_remedy(keys, said):
    config = {"studies": {"s": {"data": {"files": "a.csv"}, **keys}}}
    assert message(config).replace("studies.", "") == said


class Choices(Section):
    total: bool | Literal["auto"] = "auto"
    growth: dict[str, Annotated[float, Field(le=20)] | dict[int, float]] = {}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"total": "all"}, "'total' is 'all'. Write true or false, or 'auto'."),
        ({"growth": {"int": {2030: "x"}}}, "'growth.int.2030' is 'x'. Write a number."),
        (
            {"growth": {"A[1]": 25}},
            "'growth.A[1]' is 25. Write a number of at most 20, or a block of keys, as in"
            " {key: value}.",
        ),
    ],
)
def test_a_key_that_takes_several_kinds_of_value_gets_one_sentence(keys, said):
    with pytest.raises(InputError) as raised:
        from_arguments(Choices, **keys)
    assert str(raised.value) == f"Wrong {next(iter(keys))}: {said}"


@pytest.mark.parametrize(
    "block",
    [
        {"regression": {"scenarios": {"a": {"x": [1, True]}}}},
        {"regression": {"scenarios": {"a": {"x": True}}}},
        {"regression": {"semiconjugate": {"model": "a", "priors": {"x": [False, 1]}}}},
        {"outlook": {"warming": {"levels": [1.5, True]}}},
        {"outlook": {"scenarios": {"a": {"gdp_growth": {"CHN": {2030: True}}}}}},
        {"outlook": {"scenarios": {"a": {"clean_power": {"CHN": True}}}}},
    ],
)
def test_true_is_no_number_inside_a_list_or_a_mapping(block):
    with pytest.raises(InputError, match=r"are not numbers|not a switch"):
        validate({"studies": {"s": {"data": {"files": "a.csv"}} | block}})
