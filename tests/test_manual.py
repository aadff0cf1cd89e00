"""The manual's examples and links, taken from its pages, so that they fail when they go stale.

A block whose sentence ends in a file's name, as in "Save this as `a.yaml`:", is saved under that
name. All pages share one folder.

- Python blocks are run, a page at a time.
- Every config is validated. A whole one whose data is at hand is also set against that data, by
  the checks that start a run.
- Commands are slow tests. `HOW` says which are run, which are only planned, and which are left out.
"""

import os
import re
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from helpers import CO2CAST, ROOT, shell

from co2cast import api
from co2cast.config.load import read_yaml, validate
from co2cast.config.study import Study
from co2cast.data.clean import clean_data
from co2cast.data.usage import used_by
from co2cast.pipeline.checks import check_study
from co2cast.pipeline.home import locate
from co2cast.tables import read_table, write_table

pytestmark = pytest.mark.xdist_group("manual")

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"(?:`([\w.-]+\.\w+)`:\n\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)

# What is done with a command, by the first pattern that it starts with.
HOW = {
    r"pip install|\./run test|uv pip": "true",  # left to test_installed.py and CI; uv needs PyPI
    r"python -m benchmarks": "{} --help",  # test_benchmark.py checks the scores
    r"co2cast verify": "set -- {}; test -f $3",  # tests/archive rebuilds archives
    r"co2cast run .*(plants\.yaml|--dry-run)": "{}",  # one small study is built, and archived
    r"(co2cast |\./)run": "{} --dry-run",  # the others would take minutes
    r"": "{}",
}


class Block(NamedTuple):
    page: str
    file: str
    language: str
    text: str


BLOCKS = [Block(p.name, *found) for p in PAGES for found in FENCE.findall(p.read_text("utf-8"))]


def examples(language):
    blocks = [block for block in BLOCKS if block.language == language]
    return pytest.mark.parametrize("block", blocks, ids=[block.page for block in blocks])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for block in BLOCKS:
        if block.file:
            (folder / block.file).parent.mkdir(exist_ok=True)
            (folder / block.file).write_text(block.text, encoding="utf-8")
    return folder


def run_python(page):
    names = {}
    for block in BLOCKS:
        if (block.page, block.language) == (page, "python"):
            exec(block.text, names)
    return names


def test_every_example_is_of_a_kind_that_is_tested():
    assert {block.language for block in BLOCKS} == {"", "csv", "markdown", "python", "sh", "yaml"}
    pages = {block.page for block in BLOCKS if block.language == "python"}
    assert pages == {"what-if.md", "regression.md", "architecture.md"}
    assert {block.page for block in BLOCKS if not block.language} == {"architecture.md"}  # diagrams


def test_the_outlooks_example_runs_and_its_paths_give_its_tables():
    names = run_python("what-if.md")
    made, norway = names["made"], names["norway"]
    median = made.forecast.query("country == 'NOR' and model == 'pooled'")["q0.5"]
    np.testing.assert_allclose(norway.median(), median)
    assert made.targets["probability"][0] == (norway[2030] <= 35).mean()

    axes = made.plot("Nordics").axes[0]
    assert (axes.get_title(), axes.get_ylabel()[:2]) == ("Nordics: CO2 emissions", "Mt")
    fan = made.group_forecast.query("group == 'Nordics' and model == 'pooled'")
    np.testing.assert_allclose(axes.get_lines()[1].get_ydata(), fan["q0.5"])
    assert made.plot()._repr_png_().startswith(b"\x89PNG")

    own = api.outlook(names["table"], models=[names["flat"], names["band"]], origins=[2005])
    assert own.summary["model"].tolist() == own.group_scores["model"].tolist() == ["flat", "band"]


def test_the_regressions_example_runs():
    names = run_python("regression.md")
    kinds = [names[kind]["kind"].iloc[0] for kind in ("ex_ante", "scenario", "ex_post")]
    assert kinds == ["ex_ante", "scenario", "ex_post"]
    assert set(names["trials"]["model"]) == {*names["fits"], "naive"}


def test_the_sketches_for_developers_are_python_and_name_what_exists():
    code = "".join(path.read_text("utf-8") for path in ROOT.glob("src/co2cast/**/*.py"))
    for block in BLOCKS:
        if (block.page, block.language) == ("architecture.md", "python"):
            compile(block.text.replace("return ", ""), block.page, "exec")
            for name in re.findall(r"^(\w+) =|^class \w+\((\w+)\)|\.(\w+)\(", block.text, re.M):
                assert re.search(rf"^\s*(class |def )?{''.join(name)}\b", code, re.M)


def check_against_its_data(study, folder):
    files = {path: Path(locate(path)) for path in study.data.paths()}
    cleaned = clean_data(study.data, files, study.response, used_by(study), split=study.split)
    for name in ("clean", "variables", "countries"):
        write_table(getattr(cleaned, name), folder / f"{name}.csv")
    check_study(folder, study, ["deck", "regression", "outlook"], 0)


def as_config(text, folder):
    (file := folder / "config.yaml").write_text(text, encoding="utf-8")
    return read_yaml(file)


@examples("yaml")
def test_a_config_is_valid_and_fits_its_data(block, folder, tmp_path):
    config = as_config(block.text, tmp_path)
    if config.keys() <= Study.model_fields.keys():  # some keys of a study
        own = {"data": {"files": ["plants.csv"], "indicator": "co2"}}
        config = {"studies": {"s": own | config}}
    with chdir(folder):
        for study in validate(config).studies.values():
            paths = study.data.paths()
            assert paths
            if all(Path(locate(path)).is_file() for path in paths):
                check_against_its_data(study, tmp_path)


def test_the_slide_uses_values_and_filters_that_are_listed():
    from co2cast.deck import facts
    from co2cast.documents.markdown import FILTERS

    [slide] = [block.text for block in BLOCKS if block.language == "markdown"]
    [(value, field, name)] = re.findall(r"{{ (\S+)\.(\w+) \| (\w+)", slide)
    assert value.replace("basic", "<design>") in facts.__doc__
    assert field in facts.__doc__
    assert name in FILTERS


@pytest.fixture(scope="module")
def checkout(folder, real_data):
    """Give the folder what the commands expect: a checkout's files, and the downloads."""
    for name in ("examples", "benchmarks"):
        (folder / name).symlink_to(ROOT / name)
    (folder / "run").write_text('#!/bin/sh\nexec co2cast run "$@"\n')
    (folder / "run").chmod(0o755)
    (raw := folder / "data/raw").mkdir(parents=True)
    for name, file in {file.name: file for file in real_data.glob("*/*.*")}.items():
        (raw / name).symlink_to(file)
    return folder


def run_commands(block, folder):
    lines = re.sub(r" +#.*", "", block.text.replace("\\\n", "")).splitlines()
    script = [next(HOW[x] for x in HOW if re.match(x, line)).format(line) for line in lines]
    path = os.pathsep.join([str(Path(CO2CAST).parent), os.environ["PATH"]])
    return shell("bash", "-ec", "\n".join(script), cwd=folder, env=os.environ | {"PATH": path})


@pytest.mark.slow
@examples("sh")
def test_the_commands_succeed(block, checkout):
    said = run_commands(block, checkout)
    if "co2cast read" in block.text:
        assert all(words in said for words in ("unit: t CO2", "North,value,2013,912.5"))
    if "run --configfile plants.yaml" in block.text:
        total = read_table(checkout / "results/plants/outlook/group_history.csv")["value"]
        assert total.iloc[-1] == pytest.approx(765.2 + 425.7)


@pytest.mark.slow
def test_the_inventorys_config_fits_edgars_file(checkout, tmp_path):
    [text] = [block.text for block in BLOCKS if "EDGAR_2024" in block.text]
    with chdir(checkout):
        check_against_its_data(validate(as_config(text, tmp_path)).studies["germany"], tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("data/*/README.md")]:
        text = FENCE.sub("", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken


def test_every_page_that_the_project_names_exists_and_the_readme_names_them_all():
    files = [*ROOT.glob("*.*"), *ROOT.glob("data/*/*.md")]
    for name in ("benchmarks", "examples", "reports", "scripts", "src", "tests", "workflow"):
        files += ROOT.glob(f"{name}/**/*.*")
    texts = {f: f.read_bytes() for f in files if f.is_file() and f.suffix != ".pyc"}
    named = {
        f: set(map(bytes.decode, re.findall(rb"docs/([\w-]+\.md)", x))) for f, x in texts.items()
    }
    pages = {page.name for page in PAGES[1:]}
    assert {file: names - pages for file, names in named.items() if names - pages} == {}
    assert named[ROOT / "README.md"] == pages
