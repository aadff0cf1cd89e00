"""What the report says: each sentence has to be true of the tables that it is made from."""

import html
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from report_tools import (
    BUDGET,
    HOSTILE,
    awkward,
    countries,
    facts_for,
    facts_of,
    growing,
    page_of,
    run,
    tables_of,
    walk,
    what_ifs,
    world,
)

from co2cast.config.breakdown import CarbonBudget
from co2cast.core.errors import InputError
from co2cast.outlook.documents import facts as facts_module
from co2cast.outlook.documents.cards import noted
from co2cast.outlook.documents.charts import fan_chart
from co2cast.outlook.documents.figures import draw_chart
from co2cast.outlook.documents.notebook import plot_place
from co2cast.outlook.documents.page import render_page
from co2cast.outlook.documents.phrases import chance
from co2cast.outlook.documents.results import headline_year
from co2cast.outlook.models.clean_power import pace_table
from co2cast.printing import amount, amount_range, number, percent

LONG = {"horizon": 10, "origins": [2000, 2005, 2009]}


def first_screen(facts):
    page = page_of(facts)
    shown = page[page.index("<body>") : page.index('<div class="slot" id="details">')]
    return " ".join(re.sub("<[^>]*>", " ", shown).split())


def words_of(facts):
    """All that a reader can see on any view."""
    page = re.sub(
        r"<(style|script|script type=.application/json[^>]*)>.*?</(style|script)>",
        "",
        page_of(facts),
        flags=re.S,
    )
    return html.unescape(" ".join(re.sub("<[^>]*>", " ", page).split()))


def view_of(facts, code):
    """The text of one place's view, as the page has it without its script."""
    page = page_of(facts | {"lead": code})
    view = page.partition('<section data-page="place">')[2].partition("<section data-page=")[0]
    return html.unescape(" ".join(re.sub("<[^>]*>", " ", view).split()))


def with_verdict(tables, **cells):
    return tables | {"verdict": tables["verdict"].assign(**cells)}


@pytest.fixture(scope="module")
def three():
    return tables_of(
        growing(["a", "b", "c"]), targets=[{"country": "b", "year": 2024, "level": 150}]
    )


def test_the_answer_has_the_tables_numbers():
    tables = countries()
    place = facts_of(tables)["places"]["GBR"]
    past = tables["history"].query("country == 'GBR'").set_index("period")["value"]
    end = tables["forecast"].query("country == 'GBR' and model == 'walk'").iloc[-1]
    latest, total = past.iloc[-1], tables["series"].set_index("country").loc["Total", "latest"]
    assert place["standing"] == (
        f"CO2 emissions stood at {latest:.0f} Mt in 2019, {1 - latest / past.max():.0%} below the"
        f" high of {past.idxmax()}, and {latest / total:.1%} of the total."
    )
    growth, ends = end["q0.5"] / latest - 1, amount_range(end["q0.1"], end["q0.9"], "Mt")
    assert place["heading"].endswith(
        f"for 2024 is {end['q0.5']:.0f} Mt, {growth:.0%} above 2019, with an 80% range of {ends}."
    )


def test_the_first_screen_is_in_plain_words_under_the_studys_cover():
    cover = {"title": "<Mine>", "authors": ["A", "B"], "date": "May 2026"}
    text = first_screen(facts_of(countries(), cover))
    assert text.startswith(
        "&lt;Mine&gt; A, B · May 2026 · Release: the newest release · Data for 1960–2019"
    )
    assert "on one release of the data, up to 5 years ahead" in text
    assert not re.search("CRPS|series|sha256|asbio|auto_|walk", text)


@pytest.mark.slow
def test_it_leads_with_what_the_study_is_about(three):
    assert facts_of(three)["lead"] == "b"
    assert facts_for(countries)["lead"] == "Total"
    assert facts_of(countries(), briefs=["uk", "KEN"])["lead"] == "GBR"
    among_pledges = countries() | {"targets": countries()["targets"].drop(index=1)}
    assert facts_of(among_pledges)["lead"] == "KEN"
    untargeted = three | {"targets": three["targets"][:0]}
    assert facts_of(untargeted, country="C")["lead"] == "c"


def test_a_ratio_has_no_leader_no_share_and_no_tonnes():
    facts = facts_of(tables_of(growing(["a", "b"]), "kg per US$"))
    assert facts["lead"] is None
    assert "rises for 2 and falls for 0 of the 2 that" in facts["overview"]
    assert not re.search("emitter|by tonnes|of the total", page_of(facts))


@pytest.mark.parametrize(
    ("verdict", "words"),
    [
        ({"outcome": "better", "ratio": 0.7}, "with all 3 series counted alike, it had 30% less"),
        (
            {"outcome": "unclear", "ratio": 0.9, "lower": 0.01, "upper": 282.54},
            "that could be chance.",
        ),
        (
            {"outcome": "unclear", "ratio": 1.25},
            "no change had 20% less error than this one, though",
        ),
        ({"outcome": "worse", "ratio": 2}, "A simpler method did better"),
        ({"outcome": "worse", "ratio": 2, "rival": "mine"}, "Another method did better"),
        ({"outcome": "alone", "ratio": np.nan}, "No other method was tested"),
        ({"outcome": "untested", "reason": "too few years"}, "no backtest: too few years."),
        ({"tested_horizon": 2}, "years after 2021."),
    ],
)
def test_the_first_screen_gives_the_verdict(three, verdict, words):
    text = first_screen(facts_of(with_verdict(three, **verdict)))
    assert words in text
    assert "282" not in text


def test_the_model_listed_first_is_shown_even_if_it_lost():
    tables = tables_of(growing(["a", "b", "c"]), models=["naive", walk])
    facts = facts_of(tables)
    median = tables["forecast"].query("country == 'a' and model == 'naive'")["q0.5"].iloc[-1]
    assert f"is {amount(median, 'Mt')}, about level with 2019" in facts["places"]["a"]["heading"]
    assert re.search("Another method did better.*the model “walk” had", first_screen(facts))


def test_bad_calibration_is_on_each_card_and_takes_the_odds_out_of_the_headline(three):
    good = facts_of(with_verdict(three, calibrated=True))
    bad = facts_of(with_verdict(three, calibrated=False, coverage_80=0.62))
    assert good["targets"][0]["warnings"] == []
    assert "too narrow in the backtest: the 80% ones held 62%" in bad["targets"][0]["warnings"][0]
    assert good["places"]["Total"]["direction"] == "Very likely higher in 2024 than in 2019"
    assert bad["places"]["Total"]["direction"] == "Forecast to be higher in 2024 than in 2019"


def test_sinks_zeros_and_series_without_a_forecast():
    facts = facts_for(awkward)
    sink, spent, flat = (facts["places"][code] for code in ("sink", "spent", "flat"))
    assert "%" not in sink["standing"] + sink["heading"].replace("80%", "")
    assert spent["direction"] == "Forecast to stay at 0 <i>t</i>"
    assert flat["heading"] == "There is no forecast: constant in its last 20 years."
    assert flat["numbers"] is None
    missing = facts_for(countries)["places"]["CIV"]
    assert missing["chart"] is None
    assert "no values" in missing["heading"]


def test_each_kind_of_target_gets_its_words():
    cards = {card["country"]: card for card in facts_for(awkward)["targets"]}
    assert cards[HOSTILE[0]]["warnings"][-1] == "The backtest did not reach 16 years ahead."
    assert cards["<pair>/1"]["title"].endswith("in 2024, 100% below 1990")
    assert cards["<pair>/1"]["figure"] == "<1% chance"
    assert cards["Total"]["lines"][-1] == "The budget is already spent."
    assert cards["=1+1"]["figure"] == "Met"
    assert all(card["illustration"] for card in cards.values())


def test_a_pledge_has_its_source_and_its_caveat_and_some_have_no_chance():
    facts = facts_for(countries)
    row = countries()["targets"].query("country == 'USA'").iloc[0]
    card = facts["places"]["USA"]["targets"][0]
    page = html.unescape(page_of(facts))
    beside = page[page.index(f">{card['title']}</h") :].partition("</article>")[0]
    assert all(row[key] in beside for key in ("source", "url", "date", "scope"))
    assert row["note"] in view_of(facts, "USA")
    assert (card["status"], card["illustration"]) == ("withdrawn", False)
    assert facts["places"]["FRA"]["covered_by"] == ["European Union"]
    assert facts["places"]["TUR"]["targets"][0]["figure"] == "No probability"


def test_the_real_time_record_leads_and_changes_are_split():
    tables = countries()
    facts, live = facts_of(tables), tables["release_summary"].query("model == 'walk'").iloc[0]
    assert facts["trust"]["lines"][0].startswith("Tested in real time")
    assert f"held {live['coverage_80']:.0%} of the later figures" in facts["trust"]["lines"][0]
    end = tables["changes"].query("country == 'IND'").iloc[-1]
    text = facts["places"]["IND"]["changes"]["text"]
    assert f"Revised history added {amount(end['from_revisions'], 'Mt', 2)}" in text
    assert text.endswith(f"which gives {amount(end['current'], 'Mt')}.")


def test_the_release_in_use_and_the_missing_one_are_named_at_the_top(three):
    named = three["revisions"].assign(release="GCB 2025", missing="GCB 2026")
    assert "Release: GCB 2025 (GCB 2026 not available) · Data for" in first_screen(
        facts_of(three | {"revisions": named})
    )
    assert "Release" not in first_screen(facts_of(three))


def test_data_estimate_and_forecast_are_told_apart():
    facts = facts_for(countries)
    china, india = facts["places"]["CHN"], facts["places"]["IND"]
    early = countries()["forecast"].query("country == 'CHN' and model == 'walk'")["q0.5"].iloc[0]
    assert china["estimate"].startswith(
        f"The estimate for 2020, from early figures, is {amount(early, 'Mt')} (−"
    )
    years = [row[0] for row in china["numbers"]["rows"]]
    assert years[:3] == ["2019 (data)", "2020 (estimate)", "2021 (forecast)"]
    drawn = [(layer["kind"], layer["start"]) for layer in china["chart"]["layers"]]
    assert drawn[:3] == [("data", 1960), ("estimate", 2020), ("forecast", 2021)]
    assert india["estimate"] is None
    assert "take in early figures for 2020 where there are any. They know" in first_screen(facts)
    assert "early" not in first_screen(facts_for(world))


def test_a_headline_year_that_is_estimated_is_not_called_a_forecast(three):
    tables = three | {"forecast": three["forecast"].assign(basis="estimate")}
    heading = facts_of(tables)["places"]["a"]["heading"]
    assert heading.startswith("From early figures, the estimate for 2024 is")


def test_the_assumption_on_clean_power_is_stated_only_where_it_is_made(three):
    paces = pace_table(np.array([0.009]), np.array([1.0])).assign(model="walk")
    text = first_screen(facts_of(three | {"parameters": paces}))
    assert "if past patterns and the pace of solar and wind hold" in text
    assert "displace 0.9% of the study’s emissions each year" in text
    assert "0.3% to 2.7% in 20 years" in text
    assert "solar" not in words_of(facts_of(three))


def test_each_chance_of_a_peak_has_its_record():
    tables = tables_of(growing(list("abcdef"), years=40) / growing(list("abcdef"), 40, 1), **LONG)
    facts, rows = facts_of(tables), tables["peaks"].query("period == '2019' and record_cases > 0")
    assert len(rows)
    for row in rows.itertuples():
        record = f"came true in {percent(row.record)} of {row.record_cases} tested case"
        assert record in facts["places"][row.country]["peak"].partition(", and by")[0]
    assert len(facts["backtest"]["peaks"]["rows"]) == len(tables["peak_scores"])
    untested = facts_of(tables | {"peak_scores": tables["peak_scores"][:0]})
    assert "no such chance has been tested" in untested["places"]["a"]["peak"]


def test_a_lead_that_comes_from_estimates_is_shown_beside_a_fair_contest():
    summary = countries()["release_summary"].query("scope == 'all'")
    both = pd.concat([summary, summary.assign(scope="no_estimates", crps=[0.7, 0.6])])
    page = page_of(facts_of(countries() | {"release_summary": both}))
    assert re.search("only a model with joint paths.*Like for like.*0.6000.*0.7000", page, re.S)


def test_the_fuels_in_the_chart_add_up_to_the_total():
    place = facts_for(countries)["places"]["DEU"]
    layers, data = place["components"]["chart"]["layers"], place["chart"]["layers"][0]
    mean = countries()["forecast"].query("country == 'DEU' and model == 'walk'")["mean"]
    assert [layer["label"] for layer in layers] == ["Coal", "Oil", "Rest"]
    stacked = np.sum([layer["y"] for layer in layers], axis=0)
    np.testing.assert_allclose(stacked, [*data["y"], *mean], rtol=1e-5)


def test_budgets_come_with_their_caveats():
    facts = facts_for(world)
    soon, late = facts["budget"]["cards"]
    assert soon["figure"] == f"Spent in {world()['budgets']['q0.5'][0]:.0f}"
    assert (late["figure"], late["range"]) == ("Spent after 2054", "after 2054")
    view = page_of(facts).partition('data-page="budget"')[2].partition("</section>")[0]
    for words in ("itself uncertain", "not the year in which", "did not reach 35 years"):
        assert words in view


def in_2024(name, **where):
    """The one row of a table of `what_ifs` that has these values."""
    table = what_ifs()[name].query("period == '2024'")
    [row] = table[(table[list(where)] == pd.Series(where)).all(axis=1)].to_dict("records")
    return row


def test_a_scenario_has_its_difference_and_its_line_where_it_changes_something():
    facts = facts_for(what_ifs)
    total, germany = facts["places"]["Total"], facts["places"]["DEU"]
    level, gap = (
        in_2024(name, country="Total", scenario="polish_exit")
        for name in ("scenarios", "scenarios/differences")
    )
    assert total["scenarios"]["rows"][1] == [
        "Polish exit",
        number(level["q0.5"]),
        number(gap["q0.5"], 2),
        f"{number(gap['q0.1'], 2)} to {number(gap['q0.9'], 2)}",
    ]
    assert [row[2] for row in germany["scenarios"]["rows"]] == ["", "none", "none"]
    [line] = [layer for layer in total["chart"]["layers"] if layer["kind"] == "scenario"]
    assert line["y"][-1] == pytest.approx(level["q0.5"], rel=1e-3)
    assert "scenario" in [layer["kind"] for layer in total["per_head"]["chart"]["layers"]]
    assert "scenario" not in [layer["kind"] for layer in germany["chart"]["layers"]]


def test_scenarios_are_called_assumptions_and_reach_targets_and_budgets():
    facts = facts_for(what_ifs)
    view = html.unescape(page_of(facts).partition('data-page="scenarios"')[2])
    assert "with no probability of its own" in view
    assert what_ifs()["scenarios/assumptions"]["assumption"][0] in view
    assert facts["scenarios"][1]["assumptions"] == ["It assumes nothing, and equals the baseline."]
    assert facts["targets"][0]["lines"][-1] == "Its chance by scenario: Polish exit, >99%."
    spent = facts_for(world)["budget"]["table"]["rows"]
    years = world()["scenarios/budgets"].query("warming == 1.5")["q0.5"]
    assert [row[1][:4] for row in spent] == [f"{year:.0f}" for year in years]
    assert "cenario" not in words_of(facts_for(countries))


def test_a_projection_is_drawn_and_placed_in_the_forecast_by_its_growth():
    facts = facts_for(what_ifs)
    poland, row = facts["places"]["POL"], in_2024("projections", scenario="Flat")
    assert poland["projections"]["table"]["rows"][0] == [
        *("Agency: Flat", "2024", number(row["value"]), "0% on 2015"),
        chance(row["probability_below"]),
    ]
    assert poland["projections"]["text"].endswith("compared by growth.")
    assert poland["projections"]["notes"][0].startswith("Agency")
    flat, steep = (layer for layer in poland["chart"]["layers"] if layer["kind"] == "projection")
    assert (flat["y"][-1], steep["tag"]) == (pytest.approx(row["value"], rel=1e-5), "Steep")
    assert facts["places"]["KEN"]["projections"] is None
    errors = what_ifs()["projection_scores"][["error", "our_error"]]
    low, high, ours = (percent(e, 1) for e in (*sorted(errors["error"]), errors["our_error"][0]))
    assert poland["projections"]["record"] == [
        f"Here in 2017, Agency missed by {low} to {high}, and we by {ours} (ex post)."
    ]


def test_an_old_projection_that_beat_us_is_shown_as_nearer():
    scores = what_ifs()["projection_scores"].assign(plain_error=[0.039, 0.5], our_plain_error=0.053)
    shown = facts_of(what_ifs() | {"projection_scores": scores})["projection_scores"]
    assert [row[3:6] for row in shown["table"]["rows"]] == [
        ["3.9%", "5.3% (ex post)", "theirs"],
        ["50.0%", "5.3% (ex post)", "ours"],
    ]


def test_each_division_of_an_inventory_adds_up_and_its_small_parts_are_shown_as_one():
    cells = [
        (f"Sector {sector}", f"Activity {sector}{activity}", gas)
        for sector in "AB"
        for activity in range(7)
        for gas in ("CO2", "CH4")
    ]
    names = ["Sector", "Activity", "Gas"]
    wide = growing(pd.MultiIndex.from_tuples(cells, names=names)).rename_axis("year")
    table = wide.stack(names, future_stack=True).rename("co2").reset_index().assign(country="DEU")
    tables = run(table, data={"units": {"co2": "Mt CO2e"}}, split=names, origins=[], horizon=2)
    facts = facts_of(tables)
    place = facts["places"]["DEU"]
    shown = [place["components"], *place["divisions"]]
    assert [each["heading"] for each in shown] == ["By sector", "By activity", "By gas"]
    assert [len(each["table"]["rows"]) for each in shown] == [2, 11, 2]
    assert shown[1]["table"]["rows"][-1][0] == "4 others"
    mean = tables["forecast"].query("model == 'walk'")["mean"]
    for each in shown:
        stacked = np.sum([layer["y"] for layer in each["chart"]["layers"]], axis=0)
        np.testing.assert_allclose(stacked, [*wide.sum(axis=1), *mean], rtol=1e-3)
    assert facts["title"].startswith("Germany: ")


def test_all_gases_add_up_in_the_years_that_have_them_all():
    gases = facts_for(what_ifs)["places"]["KEN"]["gases"]
    past = what_ifs()["gas_history"].query("country == 'KEN' and gas == 'All'")["value"]
    end = in_2024("gases", country="KEN", gas="All")
    assert gases["text"].startswith(
        f"All gases came to {amount(past.iloc[-1], 'Mt CO2e')} in 2018. The central forecast for"
        f" 2024 is {amount(end['q0.5'], 'Mt CO2e')}"
    )
    layers = gases["chart"]["layers"]
    assert [layer["label"] for layer in layers] == ["CO2", "CH4"]
    stacked = np.array([layer["y"] for layer in layers], float).sum(axis=0)
    np.testing.assert_allclose(stacked[:30], [*past, np.nan], rtol=1e-3)
    assert stacked[-1] == pytest.approx(end["mean"], rel=1e-3)


def test_a_card_says_what_it_is_judged_on_and_only_the_charts_own_limit_is_marked():
    poland = facts_for(what_ifs)["places"]["POL"]
    judged = [card["judged_on"] for card in poland["targets"]]
    assert judged == ["Judged on: CO2.", "Judged on: CO2, CH4."]
    [mark] = [layer for layer in poland["chart"]["layers"] if layer["kind"] == "target"]
    assert mark["y"] == pytest.approx([what_ifs()["targets"]["limit"][0]], rel=1e-5)


def test_warming_is_drawn_with_the_record_and_its_years_stand_beside_the_budgets():
    facts = facts_for(world)
    warming, spent = facts["warming"], facts["budget"]["cards"][0]["figure"][-4:]
    assert warming["years"]["head"] == ["Scenario", "2020", "2030", "2040", "2050", "2055"]
    assert warming["years"]["rows"][0][4] == "1.60 (1.34 to 1.86)"  # 1.6 times 0.84 and 1.16
    soon, _, late, _ = warming["levels"]["rows"]
    passed = world()["warming_levels"]["q0.5"][0]
    assert (soon[0], soon[1], soon[-1]) == ("1.5 °C, Baseline", f"{passed:.0f}", spent)
    assert late[1:3] + late[-1:] == ["after 2055", "after 2055", "–"]
    labels = [layer["label"] for layer in warming["chart"]["layers"]]
    assert labels == ["Climate model", "Observed", "Less", "1.5 °C", "2 °C"]
    assert "A note on the budgets." in page_of(facts).partition('data-page="warming"')[2]


def test_the_notebooks_chart_draws_all_that_the_page_can():
    figure = plot_place(what_ifs(), "POL")
    drawn = {line.get_label(): line.get_ydata() for line in figure.axes[0].get_lines()}
    assert drawn["Polish exit"][-1] == pytest.approx(20)
    assert drawn["Agency"][-1] == pytest.approx(
        in_2024("projections", scenario="Steep")["value"], 1e-5
    )
    assert figure.axes[0].get_ylim()[1] > drawn["Agency"][-1]
    naive = plot_place(what_ifs(), "POL", "naive").axes[0]
    assert "Polish exit" not in [line.get_label() for line in naive.get_lines()]


def test_a_study_of_one_place_is_titled_with_it(three):
    assert facts_for(world)["title"] == "World: CO2, outlook to 2024"
    assert facts_of(three)["title"] == "CO2: outlook to 2024"


def test_what_is_left_out_is_said_once(three):
    note = pd.DataFrame({"topic": ["gases"], "note": ["So other gases are left out."]})
    page = page_of(facts_of(three | {"breakdown_notes": note}, absent=["EDGAR 2024"]))
    assert page.count("EDGAR 2024") == page.count("other gases are left out") == 1


def test_the_regressions_figure_stands_beside_the_outlooks(three):
    about = {"country": "a", "variable": "co2", "frequency": "annual", "headline": "bend"}
    rows = {"period": ["2023", "2024"], "headline": True, "baseline": False}
    rows |= {"q0.1": 4100.0, "q0.5": [5000.0, 5786.0], "q0.9": 7920.0}
    tables = {"forecast": pd.DataFrame(rows)}
    facts, other = (
        facts_of(three, regression=tables | {"verdict": pd.DataFrame([about | change])})
        for change in ({}, {"variable": "gdp"})
    )
    ours = three["forecast"].query("country == 'a' and model == 'walk'")["q0.5"].iloc[-1]
    assert facts["places"]["a"]["regression"].endswith(
        f"5.79 Gt for 2024 (80% range 4.10 to 7.92 Gt), against {ours:.0f} Mt here."
    )
    assert facts["places"]["b"]["regression"] is other["places"]["a"]["regression"] is None


@pytest.mark.parametrize(("top", "note"), [(25, ""), (4000, "as far as 4.00 Gt.")])
def test_a_range_is_never_cut_without_a_word(top, note):
    year = {"period": 2020, "q0.025": 1, "q0.1": 5, "q0.5": 10, "q0.9": 20, "q0.975": top}
    chart = fan_chart("", "Mt", [{"period": 2019, "value": 9}], [year])
    assert chart["note"].endswith(note)
    assert (chart["axis"]["top"] < top) == bool(chart["note"]) == bool(note)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_any_panel_gets_a_page_without_holes(seed):
    rng = np.random.default_rng(seed)
    wide = growing(list("abcdef"), years=int(rng.integers(9, 30)), seed=seed)
    wide *= 10.0 ** rng.integers(-7, 9, 6) * rng.choice([1, 1, -1], 6)
    wide.iloc[-rng.integers(1, 9) :, 0] = rng.choice([0, np.nan])
    wide.iloc[: rng.integers(len(wide)), 1] = rng.choice([0, np.nan])
    wide["c"] -= wide["c"].mean()
    wide.loc[2021, "d"] = wide["d"].iloc[-1]
    models = [[walk, "naive"], ["naive", walk], ["drift"], [walk]][seed % 4]
    keys = {"models": models, "horizon": int(rng.choice([1, 7, 30])), "lone_zeros": "value"}
    origins = [int(wide.index[9])] * (len(wide) > 20)
    page = page_of(facts_of(tables_of(wide, origins=origins, total=False, **keys)))
    text = re.sub("<style>.*</style>|<script>.*</script>", "", page, flags=re.DOTALL)
    assert not re.findall(r".{30}\b(?:None|nan|NaN|inf|Infinity|&lt;NA)\b.{30}", text)


def test_a_far_horizon_is_headed_by_a_nearer_year():
    assert [headline_year(2024, last) for last in (2025, 2039, 2050)] == [2025, 2039, 2035]


def test_a_source_of_ones_own_takes_the_shipped_ones_place(three, tmp_path):
    folders, facts = [tmp_path, ROOT / "reports/outlook"], facts_of(three)
    (own := tmp_path / "sections/data.html").parent.mkdir()
    own.write_text("Mine: {{ 5786 | amount(unit) }}")
    assert "Mine: 5.79 Gt" in render_page(folders, facts)
    own.write_text("{{ nothing }}")
    with pytest.raises(InputError, match="'nothing' is undefined"):
        render_page(folders, facts)


def test_the_docs_list_every_template_value(three):
    facts = facts_of(three)
    listed = [
        set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^- [^:]*", part, re.MULTILINE))))
        for part in facts_module.__doc__.split("\n\n")[2:]
    ]
    assert listed == [set(facts), set(facts["places"]["b"]), set(facts["targets"][0])]


def test_the_first_screen_gives_the_years_of_policy_the_peak_and_the_warming():
    tables = tables_of(growing(["a"]), horizon=33, origins=[])
    place, ahead = facts_of(tables)["places"]["a"], tables["forecast"].query("model == 'walk'")
    *years, peak = place["key_figures"]
    for figure, year in zip(years, ["2030", "2035", "2050"], strict=True):
        row = ahead.set_index("period").loc[year]
        assert (figure["label"], figure["figure"]) == (year, amount(row["q0.5"], "Mt"))
        assert figure["note"].startswith(amount_range(row["q0.1"], row["q0.9"], "Mt"))
    assert peak["label"] == "Peak"
    assert "Warming in 2050 1.60 °C 1.34 to 1.86 °C" in first_screen(facts_for(world))
    assert facts_for(world)["key_years"] == [2022, 2023, 2024]


@pytest.mark.parametrize(
    ("chances", "figure", "note"),
    [
        ([0.7, 0.8, 0.9, 1], "1999", "70% chance that it is past"),
        ([0, 0.1, 0.5, 0.9], "2021", "2020 to 2022"),
        ([0.2, 0.6, 0.7, 0.8], "2020", "may be past, or beyond 2022"),
        ([0, 0.1, 0.2, 0.3], "After 2022", "30% chance of one by then"),
    ],
)
def test_the_peak_is_dated_by_its_median(three, chances, figure, note):
    peaks = pd.DataFrame({"period": range(2019, 2023), "probability": chances})
    peaks = peaks.assign(country="a", peak_year_so_far=1999, until=2027)
    shown = facts_of(three | {"peaks": peaks})["places"]["a"]["key_figures"][-1]
    assert shown == {"label": "Peak", "figure": figure, "note": note}


def test_a_place_where_the_winner_lost_has_one_verdict_that_says_so(three):
    scores = three["country_scores"]
    lost = scores["crps"].mask(scores["country"] == "a", np.where(scores["model"] == "walk", 5, 3))
    tables = with_verdict(three, outcome="better", ratio=0.63, rival="naive")
    facts = facts_of(tables | {"country_scores": scores.assign(crps=lost)})
    text, naive = view_of(facts, "a"), three["series"].set_index("country").at["a", "latest"]
    assert text.count("Verdict.") == text.count("37% less error") == 1
    assert "For a alone it came second, behind the naive forecast of no change, but one" in text
    assert f"had 40% less error here. It now gives {amount(naive, 'Mt')} for 2024, against" in text


def test_a_lead_over_a_third_method_that_could_be_chance_is_owned_up_to(three):
    third = three["summary"][:1].assign(model="drift", walk_ratio=0.5, walk_ratio_upper=1.1)
    tables = with_verdict(three, outcome="better", ratio=0.7, rival="naive")
    facts = facts_of(tables | {"summary": pd.concat([three["summary"], third])})
    assert "its lead over steady growth at the past average could be" in facts["trust"]["verdict"]


@pytest.mark.parametrize("calibrated", [True, False])
def test_no_warning_or_note_is_given_twice_for_a_place(calibrated):
    tables = with_verdict(countries(), calibrated=calibrated)
    facts = facts_of(tables | {"country_scores": tables["country_scores"].assign(coverage_80=0.3)})
    text = view_of(facts, "CHN")
    remarks = Counter(
        remark
        for card in facts["places"]["CHN"]["targets"]
        for remark in [*card["warnings"], *re.split(r"(?<=\.) ", card["note"])]
    )
    assert max(remarks.values()) == 3
    assert {remark: text.count(remark) for remark in remarks} == dict.fromkeys(remarks, 1)


def test_cards_point_to_the_notes_that_only_some_of_them_share():
    given = [("All. Two.", ["Look out."]), ("All. Two. Own.", []), ("All.", ["Look out."])]
    cards, notes = noted([{"note": note, "warnings": warnings} for note, warnings in given])
    assert [tuple(note.values()) for note in notes] == [
        (1, "Look out.", True),
        (None, "All.", False),
        (2, "Two.", False),
    ]
    assert [(card["see"], card["note"]) for card in cards] == [
        ([1, 2], None),
        ([2], "Own."),
        ([1], None),
    ]


def test_no_key_or_code_shows_as_a_label():
    tables = what_ifs()
    names = {"ch4": "GWP_100_AR5_CH4", "pop": "Population", "co2": "co2"}
    notes = pd.DataFrame({"topic": "years", "note": ["The data's 'pop' under 'polish_exit'."]})
    variables = tables["variables"].assign(name=tables["variables"]["variable"].map(names))
    text = words_of(facts_of(tables | {"variables": variables, "notes": notes}))
    assert "The data's “Population” under “Polish exit”." in text
    assert re.findall(r"(?<![.'\w])[A-Za-z]\w*_\w+|\bco2\b|\bch4\b", text) == []


def test_a_long_name_stays_whole_in_a_figures_legend():
    name = "Clean power at twice its pace, and coal gone from the grid by 2040"
    chart = facts_for(what_ifs)["places"]["POL"]["chart"]
    layers = [each | {"label": name} if "switch" in each else each for each in chart["layers"]]
    [legend] = draw_chart(chart | {"layers": layers}, 7, 3).legends
    assert name in [text.get_text().replace("\n", " ") for text in legend.get_texts()]
    end = in_2024("forecast", country="POL", model="walk")["q0.5"]
    assert chart["description"].endswith(f"forecast: {amount(end, 'Mt CO2')} in 2024.")


def test_it_says_what_a_sum_the_rest_and_a_budget_are_and_whose_pledge_a_country_has():
    facts = facts_of(countries(), rest="gas and cement")
    assert "the sum of 2 members: France and Germany." in view_of(facts, "European Union")
    assert "“Rest” is what the total holds beyond coal and oil: gas and cement." in view_of(
        facts, "DEU"
    )
    assert "table has no pledge for Kenya, which does not mean" in view_of(facts, "KEN")
    assert "France comes under its joint pledges." in view_of(facts, "FRA")
    assert not re.search("no pledge for [^.]*France", words_of(facts))
    assert facts["places"]["USA"]["pledge_status"] is None
    even_odds = CarbonBudget(**BUDGET, likelihood=50)
    assert "for a 50% likelihood that warming" in words_of(facts_of(world(), budget=even_odds))
    assert "does not state which likelihood" in words_of(facts_for(world))


def test_a_chart_credits_what_it_is_drawn_from_and_nothing_else():
    def credited(tables):
        about = tables["variables"]
        about = about.set_axis(about["variable"])
        about.loc["projected"] = about.loc["co2"].replace({"co2": "projected"})
        about = about.assign(source="Of " + about["variable"]).reset_index(drop=True)
        return facts_of(tables | {"variables": about}, projection="projected")

    assert credited(world())["budget"]["chart"]["source"] == "Of co2; Of land; Of net"
    per_head = credited(what_ifs())["places"]["POL"]["per_head"]
    assert per_head["chart"]["source"] == "Of co2; Of pop; Of projected"


def test_a_sums_notes_say_what_it_lacks_but_name_no_key():
    wide = growing(["a", "b"])
    wide.iloc[:3, 0] = np.nan
    tables = tables_of(wide, groups={"Both": ["a", "b"]}, origins=[])
    assert tables["notes"]["note"].str.contains("Both has no value.*empty_is_zero").any()
    [note] = facts_of(tables)["places"]["Both"]["members"]["notes"]
    assert note.endswith("for want of a.")


def test_a_continent_is_summed_by_its_name_and_a_club_says_which_members_it_has():
    south = "ARG BOL BRA CHL COL ECU GUY PER PRY SUR URY VEN"
    wide = growing([*south.split(), "CHN", "IND", "RUS", "ZAF"])
    groups = {"The south": ["South America"], "BRICS": ["BRICS"]}
    facts = facts_of(tables_of(wide, groups=groups, origins=[]))
    continent = facts["places"]["The south"]
    assert continent["cells"]["latest"][1] == pytest.approx(wide[south.split()].iloc[-1].sum())
    assert "South America" in continent["spellings"]
    assert "RUS and ZAF. These are the members from before 2024" in view_of(facts, "BRICS")
    assert {each["name"]: each["codes"] for each in facts["regions"]}["Asia"] == ["CHN", "IND"]
