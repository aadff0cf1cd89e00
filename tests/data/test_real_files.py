"""Publishers' own files, against plain pandas and the publishers' metadata."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

from co2cast.config.load import read_yaml
from co2cast.core.errors import InputError
from co2cast.core.places import country_code, is_aggregate
from co2cast.data.bundled import bundled_panel

pytestmark = pytest.mark.slow


def melted(table, indicator="Indicator Code"):
    table = table.set_index(["Country Code", indicator]).filter(regex=r"^\d{4}")
    return table.rename(columns=lambda header: header[:4]).stack().dropna().to_dict()


def test_cleaning_equals_the_authors_table(real_data, clean):
    variables = read_yaml(ROOT / "config.yaml")["studies"]["wdi-2022"]["data"]["variables"]
    ours = clean(real_data / "wdi-2022-04/us_alldata.csv", variables=variables).clean
    theirs = pd.read_csv(real_data / "wdi-2022-04/us_df.csv", float_precision="round_trip")[:-1]
    assert list(ours["period"].astype(int)) == list(theirs.pop("year"))
    assert list(ours)[2:] == list(theirs)
    np.testing.assert_array_equal(ours[list(theirs)], theirs)


def test_bundled_emissions_equal_the_benchmark_panel(real_data):
    theirs = pd.read_csv(real_data / "benchmark_panel.csv").pivot(index="year", columns="country")
    ours = bundled_panel(ROOT / "data/bundled/emissions.csv", "co2")
    ours = ours.loc[:, (ours > 0).all()]
    assert list(ours) == list(theirs["co2"])
    np.testing.assert_array_equal(ours, theirs)


def test_world_bank_csv(real_data, values):
    path = real_data / "formats/API_KEN_DS2_en_csv_v2_5938.csv"
    assert values(path) == melted(pd.read_csv(path, skiprows=4, float_precision="round_trip"))


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # from pandas, the oracle
def test_world_bank_excel(real_data, values):
    path = next(real_data.glob("formats/API_EN*.xls"))
    assert values(path) == melted(pd.read_excel(path, skiprows=3, engine="calamine"))


def test_aggregates_are_those_without_a_region(real_data, clean):
    path = next(real_data.glob("wdi-2022-04/API_19*.zip"))
    with zipfile.ZipFile(path) as archive:
        theirs = pd.read_csv(archive.open(f"Metadata_Country_{path.stem}.csv"), index_col=0)
    ours = clean(path, variables={"pop": "SP.POP.TOTL"}).countries.set_index("country")
    assert ours["aggregate"].to_dict() == theirs["Region"].isna().to_dict()
    for code, name in ours["name"].items():  # also where a table has names alone
        assert is_aggregate("", name) == ours.loc[code, "aggregate"], name
        assert ours.loc[code, "aggregate"] or country_code(name) == code, name


def test_databank_export(real_data, values, clean):
    path = next(real_data.glob("formats/P_Data_Extract*.zip"))
    with zipfile.ZipFile(path) as archive:
        theirs = pd.read_csv(archive.open(archive.namelist()[0]), na_values="..")
    assert values(path) == melted(theirs, "Series Code")
    assert clean(path).variables.loc[0, "vintage"] == "10/26/2023"


def test_our_world_in_data(real_data, clean):
    path = real_data / "formats/owid-india.csv"
    cleaned = clean(path)
    np.testing.assert_array_equal(cleaned.clean.iloc[:, 2], pd.read_csv(path).iloc[:, 3])
    assert cleaned.variables.loc[0, ["unit", "source"]].tolist() == ["t", "Our World in Data"]


def test_eia(real_data, clean):
    path = real_data / "formats/MER_T11_01.csv"
    ours = clean(path, variables={"co2": "TETCEUS"}).clean
    theirs = pd.read_csv(path).query("MSN == 'TETCEUS' and YYYYMM % 100 != 13")
    assert list(ours["period"].str.replace("-", "").astype(int)) == list(theirs["YYYYMM"])
    assert list(ours["co2"]) == list(theirs["Value"])


def test_the_first_of_two_pages_is_refused(real_data, clean):
    with pytest.raises(InputError, match="only page 1 of 2"):
        clean(real_data / "formats/SP.POP.TOTL.json")


def latest(cleaned, variable, year):
    """One year's values by country, and the codes of the aggregates."""
    values = cleaned.clean.query("period == @year").set_index("country")[variable].dropna()
    return values, values.index.intersection(cleaned.countries.query("aggregate")["country"])


@pytest.mark.parametrize("year", range(2020, 2025))
def test_global_carbon_budget_releases(real_data, clean, year):
    path = next(real_data.glob(f"gcb/GCB{year + 1}*"))
    cleaned = clean(path)
    assert list(cleaned.variables["unit"]) == ["Mt CO2"] * 7 + ["t CO2 per person"]
    ours, aggregates = latest(cleaned, "Total", str(year))
    theirs = pd.read_csv(path, encoding="latin-1", index_col=1).query("Year == @year")["Total"]
    theirs = theirs.dropna().groupby(level=0).sum().rename({"KSV": "XKX"})
    assert ours[theirs.index].to_dict() == pytest.approx(theirs.to_dict())
    assert ours.drop("WLD").sum() == pytest.approx(ours["WLD"])
    assert all(country_code(code) == code for code in ours.index.difference(aggregates))


def test_the_worlds_inputs_join(real_data, clean):
    cleaned = clean(
        real_data / "gcb/GCB2025v15_MtCO2_flat.csv",
        real_data / "gcb/FF_emissions_and_LandUse_change_tot.csv",
        {"path": str(real_data / "drivers/population.csv"), "indicator": "people"},
        real_data / "drivers/popprojMed.txt",
        variables={"co2": "Total", "all": "Total emissions", "pop": "people", "un": "Population"},
    )
    table = cleaned.clean.query("period == '2024'").set_index("country")
    assert table.loc["WLD", ["co2", "all"]].astype(float).round(1).tolist() == [38598.6, 42.4]
    projected, aggregates = latest(cleaned, "un", "2024")
    assert projected.drop(aggregates).sum() == pytest.approx(projected["WLD"])
    assert table.loc[["XKX", "FSM", "TWN"], ["co2", "un"]].notna().all(axis=None)
    assert not cleaned.variables["note"].any()


def test_the_national_workbook_is_in_carbon(real_data, clean):
    cleaned = clean(next(real_data.glob("formats/National_Fossil*")))
    assert list(cleaned.variables["unit"]) == ["Mt carbon"] * 3
    ours, aggregates = latest(cleaned, "Territorial Emissions", "2023")
    assert round(ours["USA"], 2) == 1340.97
    assert ours.drop(aggregates).sum() + ours["XIT"] == pytest.approx(ours["WLD"])


def test_edgar(real_data, clean):
    cleaned = clean(next(real_data.glob("formats/EDGAR*")))
    units = cleaned.variables.set_index("variable")["unit"]
    assert units[["CO2 | Transport", "GHG_per_capita_by_country"]].tolist() == [
        "Mt CO2e",
        "t CO2e per person",
    ]
    ours, aggregates = latest(cleaned, "GHG_totals_by_country", "2023")
    assert round(ours["FRA"], 2) == 385.52
    assert set(aggregates) == {"EU27", "WLD", "XIA", "XIS"}
    assert ours.drop(["EU27", "WLD"]).sum() == pytest.approx(ours["WLD"])


def test_eia_states(real_data, clean):
    cleaned = clean(real_data / "formats/eia-states.xlsx")
    assert "State Energy Data" in cleaned.variables.loc[0, "source"]
    ours, aggregates = latest(cleaned, "value", "2021")
    assert (round(ours.drop(aggregates).sum(), 1), cleaned.variables.loc[0, "unit"]) == (
        4911.2,
        "Mt CO2",
    )


def test_population_since_the_ice_age(real_data, clean):
    path = real_data / "formats/owid-population.csv"
    ours, theirs = (
        clean(path).clean,
        pd.read_csv(path).query("Entity == 'World'").sort_values("Year"),
    )
    world = ours.query("country == 'WLD'").iloc[:, 1:].astype(float)
    np.testing.assert_array_equal(world, theirs.iloc[:, 2:])


@pytest.mark.parametrize("year", range(2021, 2027))
def test_the_global_carbon_budgets_estimates(real_data, clean, year):
    path = real_data / f"estimates/GCB{year}_Projections.csv"
    cleaned, theirs = clean(path, response="co2"), pd.read_csv(path, index_col=0).loc[year]
    assert cleaned.variables["unit"].tolist() == ["Gt CO2"]
    ours, _ = latest(cleaned, cleaned.variables.loc[0, "variable"], str(year))
    assert (ours["CHN"], sorted(ours)) == (theirs["China"], sorted(theirs))


def test_our_world_in_datas_zip_gives_its_units(real_data, clean):
    cleaned = clean(real_data / "drivers/electricity-prod-source-stacked.zip", first_year=2000)
    assert set(cleaned.variables["unit"]) == {"TWh"}
    assert cleaned.clean["period"].min() == "2000"


def test_the_uks_sectors(real_data, clean):
    path = next(real_data.glob("offices/final*"))
    cleaned = clean(path, sheet="1.2")
    ours = cleaned.clean.set_index("period").loc["2023"].drop("country").astype(float)
    assert set(cleaned.variables["unit"]) == {"Mt CO2e"}
    assert round(ours["Grand total"], 2) == 384.97
    parts = ours[ours.index.str.count(r"\|") == 2]
    assert parts.sum() == pytest.approx(ours["Grand total"])
    road = parts[parts.index.str.startswith("Domestic transport | ")]
    assert road.sum() == pytest.approx(ours["Domestic transport total | Total"])
    whole = clean(path, variables={"ch4": "1.1 | Methane (CH4)"})
    assert round(whole.clean["ch4"].iloc[-1], 1) == 57.0


def test_edgars_sectors_and_gases_add_up(real_data, clean):
    cleaned = clean(next(real_data.glob("formats/EDGAR*")), sheet="GHG_by_sector_and_country")
    table = cleaned.clean.query("period == '2023'").set_index("country").drop(columns="period")
    assert table.loc["FRA"].sum() == pytest.approx(385.52, abs=0.01)
    assert table.loc["WLD"].filter(like="CH4").sum() == pytest.approx(10_001.1, abs=0.1)


def test_faostat(real_data, clean):
    path = real_data / "offices/FAOSTAT_population.csv"
    cleaned, theirs = clean(path), pd.read_csv(path).groupby("Element")["Value"].sum()
    assert cleaned.clean.iloc[:, 2:].sum().to_dict() == pytest.approx(theirs.to_dict())
    assert set(cleaned.variables["unit"]) == {"1000 persons"}
    assert all(map(country_code, cleaned.countries["country"]))


@pytest.mark.parametrize(
    ("file", "asked", "key", "value", "observed"),
    [
        (
            "rcmip*",
            "ssp245 | Emissions|CO2|Energy and Industrial Processes",
            "2030",
            40_594.7,
            None,
        ),
        (
            "IEA*",
            "Stated Policies Scenario | CO2 total | Total | Total energy supply",
            "2035",
            35_244,
            2024,
        ),
        ("EIA_IEO2019*", "value", "2050", 43_085, 2018),
        ("EIA_IEO2017*", "value", "2050", 42_771.4, 2015),
    ],
)
def test_projections_of_the_world(real_data, clean, file, asked, key, value, observed):
    path = next(real_data.glob(f"projections/{file}"))
    ours, _ = latest(clean(path, variables={"x": asked}, keep_estimates=True), "x", key)
    assert ours["WLD"] == pytest.approx(value, abs=0.5)
    if observed:
        assert clean(path).clean["period"].max() == str(observed)
    if "USA" in ours or "EIA" in file:
        parts = ours.filter(regex=r"^(?!WLD)[A-Z]{3}$|^Other|^(OECD Eu|Africa|Middle|Mexico|Austr)")
        assert (parts.sum(), "USA" in parts) == (pytest.approx(value, abs=1), True)


def test_climate_action_tracker(real_data, clean):
    path = real_data / "projections/CAT_2025-09.csv"
    theirs = pd.read_csv(path, skiprows=16).filter(regex=r"^\d{4}$")
    ours = clean(path, keep_estimates=True).clean.iloc[:, 2:]
    assert ours.count().sum() == theirs.count().sum()
    assert ours.sum().sum() == pytest.approx(theirs.sum().sum())
    assert all(
        "Historical" in name for name in clean(path).clean.iloc[:, 2:].dropna(axis=1, how="all")
    )
