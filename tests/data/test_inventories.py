"""Adding up a table that is divided by sector and gas, and what is said when it cannot be."""

import json

import numpy as np
import pandas as pd
import pytest

from co2cast.config.data import Data
from co2cast.config.split import Split
from co2cast.core.errors import InputError
from co2cast.data.clean import clean_data

YEARS = [str(year) for year in range(2010, 2022)]
SECTORS, GASES = ["Energy", "Farms", "Waste"], ["CO2", "CH4"]
BOTH = ["Sector", "Gas"]


def numbers(count, seed=0):
    return np.random.default_rng(seed).uniform(10, 99, (count, len(YEARS))).round(3)


def rows(labels, values, columns=BOTH, unit="kt CO2e"):
    table = pd.DataFrame(labels, columns=columns).assign(Unit=unit)
    return table.join(pd.DataFrame(np.atleast_2d(values), columns=YEARS))


@pytest.fixture
def crossed():
    return rows([(sector, gas) for sector in SECTORS for gas in GASES], numbers(6))


def with_rows(*tables):
    return pd.concat(tables, ignore_index=True)


def cleaned(table, columns=BOTH, gwp="AR5GWP100", country=None, **keys):
    tables = table if isinstance(table, dict) else {"a.csv": table}
    split = Split(columns=columns, gwp=gwp, country=country) if columns else None
    return clean_data(Data(**{"files": list(tables)} | keys), tables, "ghg", split=split)


def cells(made):
    return [tuple(json.loads(cell).values()) for cell in made.variables["cell"] if cell]


def assert_sum(made, expected):
    np.testing.assert_allclose(made.clean["ghg"], expected)
    np.testing.assert_allclose(made.clean.filter(like="ghg | ").sum(axis=1), expected)


@pytest.mark.parametrize("layout", ["wide", "long", "shuffled", "gases across", "two files"])
def test_any_layout_gives_the_same_cells(crossed, layout):
    long = crossed.melt([*BOTH, "Unit"], var_name="Year", value_name="Value")
    across = long.pivot(index=["Year", "Sector"], columns="Gas", values="Value")
    table = {
        "wide": crossed,
        "long": long,
        "shuffled": long.sample(frac=1, random_state=0).rename(columns=str.lower),
        "gases across": across.add_suffix(" (kt CO2e)").reset_index(),
        "two files": {"a.csv": long[:30], "b.csv": long[30:]},
    }[layout]
    made = cleaned(table)
    assert_sum(made, crossed[YEARS].sum())
    assert sorted(cells(made)) == sorted(zip(crossed["Sector"], crossed["Gas"], strict=True))
    np.testing.assert_allclose(made.clean["ghg | Farms | CH4"], crossed.loc[3, YEARS].astype(float))
    assert made.variables.loc[0, ["name", "unit"]].tolist() == [
        "Greenhouse gas emissions",
        "kt CO2e",
    ]


@pytest.mark.parametrize(
    ("sectors", "gases"),
    [("Total", "Total"), ("All sectors", "GHG"), ("National total", "Kyoto gases"), ("_T", "")],
)
def test_totals_are_never_added_to_their_parts(crossed, sectors, gases):
    by_sector = crossed.groupby("Sector", as_index=False)[YEARS].sum().assign(Gas=gases)
    table = with_rows(crossed, by_sector)
    by_gas = table.groupby("Gas", as_index=False)[YEARS].sum().assign(Sector=sectors)
    made = cleaned(with_rows(table, by_gas).assign(Unit="kt CO2e"))
    assert_sum(made, crossed[YEARS].sum())
    assert len(cells(made)) == 6


@pytest.mark.parametrize(
    "labels",
    [
        ["1. Energy", "1.A Combustion", "1.B Leaks", "10. Other", "Total"],
        ["CRF1", "CRF1A", "CRF1B", "CRF2", "TOTXMEMO"],
        ["Energy", "Energy|Supply", "Energy|Demand", "All other sectors", "Sum"],
        ["Energy", "Power", "Transport", "Waste", "Total net emissions"],
        ["Total energy", "Power", "Transport", "Waste", "Total"],
    ],
)
def test_levels_in_one_column_are_told_by_their_codes_or_by_the_total(labels):
    parts = numbers(3)
    made = cleaned(rows(labels, [parts[:2].sum(0), *parts, parts.sum(0)], ["Sector"]), ["Sector"])
    assert_sum(made, parts.sum(0))
    assert cells(made) == [(label,) for label in labels[1:4]]


def test_a_column_of_codes_names_no_places_and_rows_for_information_are_left_out():
    parts, codes = numbers(4), ["1", "1.x", "2", "M"]
    labels = zip(codes, ["Energy", "of which cars", "All Saints", "Memo: ships"], strict=True)
    made = cleaned(rows(list(labels), parts, ["Code", "Sector"]), ["Sector"])
    assert_sum(made, parts[0] + parts[2])
    assert "'Memo: ships', 'of which cars'" in made.notes[0]


def test_a_sum_that_no_total_confirms_stops_the_run():
    parts = numbers(3)
    table = rows(["Energy", "Power", "Cars", "Waste"], [parts[:2].sum(0), *parts], ["Sector"])
    with pytest.raises(InputError, match=r"a.csv, row 2: 'Energy' equals the sum of Cars, Power"):
        cleaned(table, ["Sector"])
    assert_sum(cleaned(table, ["Sector"], without={"Sector": "Energy"}), parts.sum(0))
    multiples = np.outer([1, 2, 3], parts[0])
    assert_sum(cleaned(rows(SECTORS, multiples, ["Sector"]), ["Sector"]), multiples.sum(0))


def test_an_outline_may_be_ragged_and_cut_at_any_level():
    parts, levels = numbers(4) * [[1], [1], [-1], [1]], ["Sector", "Source"]
    labels = [("Land (LULUCF)", "Peat"), ("", "Crops"), ("", "Forest"), ("LULUCF total", "")]
    labels += [("Waste", ""), ("Grand total", "")]
    table = rows(labels, [*parts[:3], parts[:3].sum(0), parts[3], parts.sum(0)], levels)
    made = cleaned(table, levels)
    assert_sum(made, parts.sum(0))
    assert cells(made)[2:] == [("Land (LULUCF)", "Forest"), ("Waste", "Undivided")]
    coarse = cleaned(table, ["Sector"])
    np.testing.assert_allclose(coarse.clean["ghg | Land (LULUCF)"], parts[:3].sum(0))


@pytest.mark.parametrize(("gwp", "methane"), [("AR5GWP100", 28), ("AR4GWP100", 25)])
@pytest.mark.parametrize("units", [["Mt CO2", "kt CH4"], ["Mt", "Gg"]])
def test_gases_in_their_own_mass_meet_in_co2e(crossed, units, gwp, methane):
    made = cleaned(crossed.assign(Unit=units * 3), gwp=gwp)
    assert_sum(made, np.array([1, methane / 1000] * 3) @ crossed[YEARS])
    assert made.variables["unit"][0] == "Mt CO2e"
    assert json.loads(made.variables["quantity"][0])["gwp"] == gwp
    assert f"CH4 × {methane}" in made.notes[0]


def test_units_in_the_config_label_a_gas_or_all_rows(crossed):
    values = crossed[YEARS]
    assert_sum(cleaned(crossed.assign(Unit="kt"), units={"ghg": "kt CO2e"}), values.sum())
    made = cleaned(crossed.assign(Unit=["kt CO2", "bags"] * 3), units={"CH4": "t"})
    assert_sum(made, np.array([1, 0.028] * 3) @ values)
    made = cleaned(crossed.assign(Unit=["kt CO2", "t CH4"] * 3), units={"ghg": "t CO2e"})
    assert_sum(made, np.array([1000, 28] * 3) @ values)
    with pytest.raises(InputError, match=r"converts none"):
        cleaned(crossed.assign(Unit="kt"), units={"ghg": "Mt CO2e"})


@pytest.mark.parametrize(
    ("gas", "units", "message"),
    [
        ("CH4", ["kt CO2", "bags"], r"rows 3, 5, 7 \(CH4\): 'bags' is no known mass"),
        ("CH4", ["kt CO2", "m3"], r"rows 3, 5, 7 \(CH4\): 'm3' is no known mass"),
        ("CH4", ["", ""], r"rows 2, 4, 6 \(CO2\): no unit is given.*ghg: kt CO2e"),
        ("CH4", ["kt CO2", "%"], r"rows 3, 5, 7 \(CH4\): '%' is a ratio"),
        ("HFCs", ["kt", "kt"], r"rows 3, 5, 7 \(HFCs\):.*no warming potential"),
        ("Other", ["kt", "kt"], r"rows 3, 5, 7 \(Other\): 'kt' is no known mass of a gas"),
        ("CH4", ["kt CO2e (AR4)", "kt CO2e (AR6)"], r"rows 3, 5, 7 .*AR6GWP100.*AR4GWP100"),
    ],
)
def test_a_gas_in_an_unknown_unit_is_named_with_its_rows(crossed, gas, units, message):
    with pytest.raises(InputError, match=rf"a.csv, {message}"):
        cleaned(crossed.assign(Gas=["CO2", gas] * 3, Unit=units * 3))


def test_parts_that_miss_their_total_are_named_with_their_rows(crossed):
    table = with_rows(crossed, rows([("Total", "Total")], crossed[YEARS].sum()))
    table.loc[2, "2015"] += 3
    message = r"a.csv, row 8: 'Total \| Total' is [\d.]+ in 2015, but its parts \(rows 2–7\) add up"
    with pytest.raises(InputError, match=message):
        cleaned(table)


def test_rounding_is_no_miss():
    parts = numbers(8) / 30
    table = rows([*"abcdefgh", "Total"], np.round([*parts, parts.sum(0)], 1), ["Sector"])
    assert_sum(cleaned(table, ["Sector"]), parts.round(1).sum(0))


def test_a_memo_item_is_pointed_out_and_a_second_total_is_passed_over():
    parts, labels = numbers(3), ["Energy", "Waste", "Land", "Total excluding land"]
    table = rows(labels, [*parts, parts[:2].sum(0)], ["Sector"])
    with pytest.raises(InputError, match=r'without: {Sector: "Land"}'):
        cleaned(table, ["Sector"])
    assert_sum(cleaned(table, ["Sector"], without={"Sector": "land"}), parts[:2].sum(0))
    both = with_rows(table, rows(["Total including land"], parts.sum(0), ["Sector"]))
    assert_sum(made := cleaned(both, ["Sector"]), parts.sum(0))
    assert "'Total excluding land'" in made.notes[0]


@pytest.mark.parametrize("change", [0, 1])
@pytest.mark.parametrize("name", ["Farms", "FARMS "])
def test_a_row_that_stands_twice_is_named_even_if_it_is_the_same(crossed, change, name):
    again = crossed[2:3].assign(Sector=name)
    again[YEARS] += change
    with pytest.raises(InputError, match=r"a.csv, rows 4, 8 are both 'Farms \| CO2'"):
        cleaned(with_rows(crossed, again))


def test_totals_by_sector_and_by_gas_do_not_add_up_without_their_cells():
    labels = [("Energy", "All"), ("Waste", "All"), ("All", "CO2"), ("All", "CH4")]
    with pytest.raises(InputError, match=r"rows 2, 4: 'Energy \| All' and 'All \| CO2' overlap"):
        cleaned(rows(labels, numbers(4)))


def test_a_source_that_stopped_is_zero_and_one_not_yet_reported_is_a_gap(crossed):
    crossed.loc[0, YEARS[5:]] = np.nan
    made = cleaned(crossed.fillna("NO"))
    assert_sum(made, crossed[YEARS].sum())
    assert "row 2 ('Energy | CO2') is empty in 2021" in made.notes[0]
    crossed.loc[3, ["2012", "2021"]] = np.nan
    made = cleaned(crossed)
    assert made.clean["period"][made.clean["ghg"].isna()].tolist() == ["2012", "2021"]
    assert "row 5 ('Farms | CH4') is empty in 2021. Write 0" in made.notes[0]
    stated = with_rows(crossed, rows([("Total", "Total")], crossed[YEARS].sum()))
    assert_sum(cleaned(stated), crossed[YEARS].sum())


def test_years_with_only_a_total_keep_it(crossed):
    table = with_rows(crossed, rows([("Total", "Total")], total := crossed[YEARS].sum()))
    table.loc[:5, YEARS[:3]] = np.nan
    np.testing.assert_allclose(cleaned(table).clean["ghg"], total)


def test_one_country_or_many_with_population_from_another_file(crossed):
    table = with_rows(crossed.assign(Country="Kenya"), crossed[:4].assign(Country="Peru"))
    people = pd.DataFrame({"country": "PER", "year": YEARS, "pop": 30.0})
    files = {"a.csv": table[["Country", *crossed]], "people.csv": people}
    both = cleaned(files).clean.groupby("country")["ghg"].sum()
    np.testing.assert_allclose(both, table.groupby("Country")[YEARS].sum().sum(axis=1))
    for keys in ({}, {"variables": {"pop": "pop"}}):
        made = cleaned(files, country="peru", **keys)
        assert_sum(made, crossed[:4][YEARS].sum())
        assert made.clean["pop"].eq(30).all()


def test_a_column_that_is_left_over_is_summed_only_if_the_config_says_so(crossed):
    with pytest.raises(InputError, match=r"Add Gas to 'outlook.split', or to `data.sum_over`"):
        cleaned(crossed, ["Sector"])
    made = cleaned(crossed, ["Sector"], sum_over="Gas")
    np.testing.assert_allclose(made.clean["ghg | Waste"], crossed[4:][YEARS].sum())
    made = cleaned(crossed, [], sum_over="Sector", variables={"ghg": "CH4"})
    np.testing.assert_allclose(made.clean["ghg"], crossed[1::2][YEARS].sum())
    assert "cell" not in made.variables


@pytest.mark.parametrize(
    ("columns", "message"),
    [(["Sectr"], "no column 'Sectr'. Did you mean 'Sector'"), (["Sector", "Fuel"], "'Fuel'")],
)
def test_a_column_that_is_not_there_is_named(crossed, columns, message):
    with pytest.raises(InputError, match=rf"'outlook.split'.*a.csv has .*{message}"):
        cleaned(crossed, columns)


def test_a_bad_number_stops_the_sum(crossed):
    crossed["2015"] = [*crossed["2015"][:5], "12 or so"]
    with pytest.raises(InputError, match=r"a.csv, row 7, column '2015'"):
        cleaned(crossed)


def test_too_many_cells_are_refused():
    table = rows([f"plant {n}" for n in range(1001)], numbers(1001), ["Source"])
    with pytest.raises(InputError, match=r"1,001 cells of a.csv, and the limit is 1,000"):
        cleaned(table, ["Source"])


@pytest.mark.parametrize(
    ("file", "sheet", "columns", "country", "count", "latest"),
    [
        (
            "formats/EDGAR_2024_GHG_booklet_2024.xlsx",
            "GHG_by_sector_and_country",
            ["Sector", "Substance"],
            "Germany",
            25,
            681.81,
        ),
        (
            "offices/final-greenhouse-gas-emissions-tables-2023.xlsx",
            "1.2",
            ["TES sector", "TES subsector", "TES category"],
            "United Kingdom",
            146,
            384.97,
        ),
    ],
)
@pytest.mark.slow
def test_real_inventories(real_data, file, sheet, columns, country, count, latest):
    named = country if count == 25 else None  # the UK's sheet says whose it is
    made = cleaned({"a.xlsx": real_data / file}, columns, country=named, sheet=sheet)
    assert made.countries["name"].tolist() == [country]
    assert len(cells(made)) == count
    assert made.clean["ghg"].iloc[-1] == pytest.approx(latest, abs=0.005)
