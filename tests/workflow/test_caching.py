"""One built deck, and what each kind of change does to it."""

import functools
import json
import operator
import os
import re
import shutil

import pandas as pd
import pytest
from helpers import ROOT, co2cast, documented, pdf_text
from small_study import assert_same, clone, configure, create, planned, results

from co2cast.deck import facts as deck_facts

pytestmark = pytest.mark.xdist_group("caching")

OTHER_PARTS = ["regression", "outlook"]
DOCUMENT = {"render_deck", "provenance_deck"}
SLIDES = {"deck_figures", "deck_facts", *DOCUMENT}


def both(*rules):
    return {f"deck_{rule}_{design}" for rule in rules for design in ("basic", "lagged")}


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    """A private copy of the project, which tests may edit."""
    folder = tmp_path_factory.mktemp("code")
    for name in ("src", "scripts", "workflow", "reports"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder / "src"))
        yield folder


@pytest.fixture(scope="module")
def built(tmp_path_factory, code):
    folder = create(tmp_path_factory.mktemp("built") / "José's study", without=OTHER_PARTS)
    return folder, co2cast(folder, "run")


@pytest.fixture
def folder(built, tmp_path):
    return clone(built[0], tmp_path)


def test_a_run_is_brief_and_ends_with_its_documents(built):
    lines = built[1].splitlines()
    assert len(lines) <= 15
    assert lines[-2:] == ["Made:", "  results/small/deck/slides.pdf"]


def test_the_slides_print_this_runs_numbers_and_names(built):
    deck = built[0] / "results/small/deck"
    text = pdf_text(deck / "slides.pdf")
    rolling = pd.read_csv(deck / "rolling.csv").query("test_years == 1 and method == 'corrected'")
    assert "Bayes wins {bayes_wins} of {origins} origins".format(**rolling.iloc[0]) in text
    assert "R&D_%_2" in text
    assert "Côte d'Ivoire" in text
    assert "changes source" not in text


def test_the_provenance_holds_a_config_that_builds_the_same(folder):
    record = json.loads((folder / "results/small/deck/provenance.json").read_text())
    variables = pd.read_csv(folder / "results/small/data/variables.csv")
    assert record["inputs"] == [{"file": "my data.csv", "sha256": variables["sha256"][0]}]
    assert record["config"]["seed"] == 4444
    assert record["versions"]["pandas"] == pd.__version__
    (folder / "again.json").write_text(json.dumps(record["config"]))
    assert planned(folder, "--configfile", "again.json", "deck") == set()


def test_a_second_run_does_nothing_even_if_the_data_is_touched(folder):
    (folder / "my data.csv").touch()
    assert "Nothing to be done" in co2cast(folder, "run", "small")


@pytest.mark.parametrize(
    ("changes", "jobs"),
    [
        (
            {"deck.replicates.basic": 2000},
            {"deck_error_shard_basic_0", "deck_error_study", *SLIDES},
        ),
        (
            {"deck.sweeps": 600},
            {*both("selection", "coefficients"), "deck_tables", "deck_diagnostics", *SLIDES},
        ),
        ({"deck.source_change": 2000}, {"deck_source_change", "deck_facts", *DOCUMENT}),
        ({"title": "Mine", "authors": ["Us"], "date": "Today"}, DOCUMENT),
    ],
)
@pytest.mark.slow
def test_a_changed_key_reruns_what_depends_on_it(folder, changes, jobs):
    configure(folder, changes, OTHER_PARTS)
    assert planned(folder) == jobs


@pytest.mark.slow
def test_a_changed_lag_leaves_the_basic_design_alone(folder):
    configure(folder, {"deck.lag": 1}, OTHER_PARTS)
    jobs = planned(folder)
    assert {"deck_design_lagged", "deck_selection_lagged", "deck_backtest_0"} <= jobs
    assert not [job for job in jobs if "basic" in job or job in ("clean", "deck_years")]


@pytest.mark.slow
def test_two_keys_that_swap_their_values_count_as_changed(folder):
    configure(folder, {"deck.lag": 3, "deck.test_years": 2}, OTHER_PARTS)
    assert {"deck_backtest_0", "deck_baselines_0"} <= planned(folder)


@pytest.mark.slow
def test_changed_data_reruns_everything_even_under_an_old_date(folder):
    file = folder / "my data.csv"
    file.write_text(file.read_text().replace("CIV,1990,", "CIV,1990,1"))
    os.utime(file, (0, 0))
    assert planned(folder) == {log.stem for log in folder.glob("logs/small/*.log")}


@pytest.mark.slow
def test_a_result_without_its_history_is_rebuilt_even_if_asked_for_by_path(folder):
    shutil.rmtree(folder / ".snakemake")
    everything = {log.stem for log in folder.glob("logs/small/*.log")}
    assert planned(folder, "results/small/deck/provenance.json") == everything
    co2cast(folder, "run", "results/small/data/clean.csv")
    assert planned(folder, "results/small/deck/years.csv") == {"deck_years"}


@pytest.mark.slow
def test_a_mask_that_is_replaced_by_an_older_file_counts(folder):
    mask, table = folder / "mask.csv", "results/small/deck/by_design/coefficients_basic.csv"
    mask.write_text("year,R&D_%\n" + "1,1\n" * 18)
    configure(folder, {"deck.masks.basic": "mask.csv"}, OTHER_PARTS)
    co2cast(folder, "run", table)
    mask.write_text("year,R&D_%\n" + "1,0\n1,1\n" * 9)
    os.utime(mask, (0, 0))
    assert planned(folder, table) == {"deck_coefficients_basic"}


@pytest.mark.slow
def test_a_teacher_makes_the_deck_their_own(folder):
    co2cast(folder, "init", "--reports")
    source = folder / "reports/deck/slides.qmd"
    source.write_text(source.read_text() + "\n## Homework\n\nForecast {{ last + 1 }}.\n")
    cover = {"title": "Week 9: $1 & *more*", "authors": ["Statistics 551"], "date": "Spring 2027"}
    configure(folder, cover | {"deck.audit": False}, OTHER_PARTS)
    (folder / "results/small/deck/error_study.csv").unlink()
    assert planned(folder) == SLIDES
    co2cast(folder, "run")
    text = pdf_text(folder / "results/small/deck/slides.pdf")
    assert text.startswith("Week 9: $1 & *more*")
    assert all(words in text for words in ("Statistics 551", "Spring 2027", "Forecast 2008."))
    assert not re.search("published|corrected|2022 slides", text, re.IGNORECASE)

    source.write_text(source.read_text().replace("Homework", "Exercise"))
    os.utime(source, (0, 0))
    assert planned(folder) == DOCUMENT


def test_the_documented_values_are_the_facts(built):
    facts = json.loads((built[0] / "results/small/deck/facts.json").read_text())
    names = documented(deck_facts)
    assert {name.partition(".")[0] for name in names} == set(facts)
    facts["designs"]["<design>"] = facts["designs"]["lagged"]
    for name in names:
        functools.reduce(operator.getitem, name.split("."), facts)


@pytest.mark.slow
def test_comments_and_docstrings_rerun_nothing(folder, code):
    files = ["scripts/deck/years.py", "src/co2cast/deck/designs.py"]
    for file in files:
        text = (code / file).read_text()
        (code / file).write_text("# A remark.\n" + text.replace('."""', ', reworded."""'))
    try:
        assert planned(folder) == set()
    finally:
        for file in files:
            shutil.copy2(ROOT / file, code / file)


@pytest.mark.parametrize(
    ("file", "jobs"),
    [
        ("reports/deck/slides.qmd", DOCUMENT),
        ("src/co2cast/deck/figures/data.py", {"deck_figures", *DOCUMENT}),
        ("src/co2cast/models/peers.py", {"deck_baselines_0", "deck_comparison", *SLIDES}),
        ("src/co2cast/outlook/models/pooled/fit.py", set()),
    ],
)
@pytest.mark.slow
def test_an_edited_slide_or_module_reruns_what_depends_on_it(folder, code, file, jobs):
    (code / file).write_text((code / file).read_text() + "\nEDITED = True\n")
    try:
        assert planned(folder) == jobs
    finally:
        shutil.copy2(ROOT / file, code / file)


def with_variable(name):
    return {"data.variables": {"co2": "co2", "R&D_%": "energy", name: name}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"deck.lagg": 1}, "unknown key 'studies.small.deck.lagg'"),
        ({"country": "Norwey"}, "Did you mean 'Norway'"),
        (with_variable("snow"), "snow"),
        (with_variable("holed") | {"deck.test_years": 2}, "'holed' has no value in 1995"),
        (with_variable("copy"), "'copy' is collinear with 'R&D_%'"),
        ({"deck.test_years": 12}, "Too few years: there are 18"),
        ({"deck.masks.basic": "mask.csv"}, "mask.csv"),
        ({"data.files": ["results/small/data/clean.csv"]}, "would write over"),
        (
            {
                "data.download": {
                    "url": "http://127.0.0.1/",
                    "file": "my data.csv",
                    "sha256": "a" * 64,
                }
            },
            "checksum",
        ),
    ],
)
@pytest.mark.slow
def test_bad_input_names_its_cause_and_leaves_the_results(folder, changes, message):
    before, data = results(folder), (folder / "my data.csv").read_bytes()
    configure(folder, changes, OTHER_PARTS)
    output = co2cast(folder, "run", succeeds=False)
    assert message in output
    assert "Traceback" not in output
    assert len(output.splitlines()) <= 8
    assert_same(results(folder), before)
    assert (folder / "my data.csv").read_bytes() == data


@pytest.mark.slow
def test_only_the_parts_that_a_run_computes_are_checked(folder):
    configure(folder, {"regression.models": {"bad": "co2 ~ snow"}}, ["outlook"])
    (folder / "results/small/deck/facts.json").unlink()
    assert "snow" in co2cast(folder, "run", succeeds=False)
    co2cast(folder, "run", "results/small/deck/facts.json")


@pytest.mark.slow
def test_undoing_a_bad_key_reruns_no_result(folder):
    configure(folder, {"deck.test_years": 12}, OTHER_PARTS)
    for _ in range(2):
        assert "Too few years" in co2cast(folder, "run", succeeds=False)
    configure(folder, without=OTHER_PARTS)
    assert planned(folder) == set()
