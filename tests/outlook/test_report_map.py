"""The page's map: its shapes, and that its colours say what the table does."""

import re

import numpy as np
import pytest
from report_tools import SQUARES, countries, facts_for, page_of, shapes_in, with_map, world

from co2cast.config.load import validate
from co2cast.config.map import Map
from co2cast.config.sources import available
from co2cast.core.errors import InputError
from co2cast.files import sha256
from co2cast.outlook.documents.maps import UNJUDGED, describe_map, equal_earth


@pytest.fixture(scope="module")
def facts():
    return with_map(facts_for(countries))


@pytest.mark.parametrize(("west", "south"), [(0, 0), (150, 60), (-180, -85), (-70, 35)])
def test_the_projection_keeps_areas(west, south):
    up = np.linspace(south, south + 20, 500)
    ring = [*((west, y) for y in up), *((west + 30, y) for y in up[::-1])]
    x, y = equal_earth(np.array(ring)).T
    on_the_sphere = np.radians(30) * np.ptp(np.sin(np.radians([south, south + 20])))
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(on_the_sphere, rel=1e-5)


def test_a_shape_without_a_code_is_found_by_its_name_and_a_country_without_one_is_coloured(facts):
    assert set(facts["map"]["shapes"]) == {"KEN", "FRA", "USA", "CHN", "CIV"}
    assert facts["map"]["others"].count("M") == 1
    assert "NRU" in facts["map"]["measures"][0]["colors"]


def test_each_colour_is_that_of_the_legends_range_for_the_tables_figure(facts):
    def numbers(text):
        return [
            float(n) for n in re.findall(r"-?[\d.]+", text.replace("−", "-").replace("<1", "0"))
        ]

    measures = facts["map"]["measures"]
    assert [each["column"] for each in measures] == ["change", "per_head", *facts["chance_columns"]]
    for measure in measures:
        labels = {each["color"]: each["label"] for each in measure["legend"]}
        for code, color in measure["colors"].items():
            cell, label = facts["places"][code]["cells"][measure["column"]][0], labels[color]
            if color == UNJUDGED:
                assert re.search("withdrawn|No probability", cell)
                continue
            low, high = ([-np.inf] * label.startswith("Below") + numbers(label) + [np.inf])[:2]
            assert low <= min(numbers(cell)) < high, (code, cell, label)


def test_a_member_has_its_groups_pledge_unless_it_has_its_own(facts):
    cells = {code: place["cells"]["by_2035"] for code, place in facts["places"].items()}
    own = countries()["targets"].query("year == 2035").set_index("country")["probability"]
    assert cells["FRA"] == [f"{cells['European Union'][0]} (joint)", own["European Union"]]
    assert (cells["DEU"][1], "joint" in cells["DEU"][0]) == (own["DEU"], False)
    assert (cells["USA"][1], cells["KEN"]) == (None, ["–", None])


def test_without_its_files_the_study_is_built_and_the_page_says_that_it_has_no_map(facts):
    block = {"data": {"files": ["d.csv"]}, "response": "co2", "outlook": {"map": {}}}
    study = validate({"studies": {"s": block}}).studies["s"]
    built, absent = available(study, lambda entry: not entry.path.endswith(".dbf"))
    assert (built.outlook.map, [each.name for each in absent]) == (None, ["Natural Earth"])
    assert "There is no map" in page_of(facts | {"map": None})
    assert "There is no map" not in page_of(facts)
    assert with_map(facts_for(world))["map"] is None


def test_files_that_are_no_map_are_refused(facts, tmp_path):
    shapes, names = shapes_in(tmp_path, [(*SQUARES[0][:2], 500_000, 0)])
    with pytest.raises(InputError, match="must be in degrees"):
        describe_map(facts, [shapes, names], "")
    shapes.write_text("<html>Not found</html>")
    with pytest.raises(InputError, match="no shapefile"):
        describe_map(facts, [shapes, names], "")


def test_natural_earth_is_pinned_and_has_kosovo(facts, real_data):
    entries = [Map().shapes, Map().names]
    files = [real_data / "map" / each.path.rpartition("/")[2] for each in entries]
    assert list(map(sha256, files)) == [each.sha256 for each in entries]
    places = facts["places"] | dict.fromkeys(["XKX", "NOR"], facts["places"]["KEN"])
    shapes = describe_map(facts | {"places": places}, files, "")["shapes"]
    assert {code for code in places if len(code) == 3} - set(shapes) == {"STP", "NRU"}
