"""What tests of several parts share."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pandas as pd
from pypdf import PdfReader
from ruamel.yaml import YAML

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT / "tests" / "reference"
CO2CAST = str(Path(sys.executable).with_name("co2cast"))


def write_config(folder, config):
    YAML().dump(config, folder / "config.yaml")


def shell(*command, succeeds=True, **options):
    """Run a command, check how it ends, and return what the terminal shows."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def co2cast(folder, *arguments, **options):
    return shell(CO2CAST, *map(str, arguments), cwd=folder, **options)


def pdf_text(path):
    """The words of a PDF, on one line."""
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def office_text(path):
    """All the text of a Word or PowerPoint file, a paragraph to a line."""
    with ZipFile(path) as file:
        names = [
            name for name in file.namelist() if re.fullmatch(r"(word|ppt/slides)/\w+.xml", name)
        ]
        parts = [ElementTree.fromstring(file.read(name)) for name in names]
    paragraphs = (each for part in parts for each in part.iterfind(".//{*}p"))
    return "\n".join("".join(t.text or "" for t in each.iterfind(".//{*}t")) for each in paragraphs)


def documented(module):
    """The names that open the items of the list in a module's docstring."""
    heads = re.findall(r"^- (`.*?`): ", module.__doc__, re.MULTILINE)
    return {name for head in heads for name in re.findall(r"`([\w.<>]+)", head)}


def small_table(years=30, seed=0):
    """A made-up country: `co2` follows `energy`, and `rain` is noise."""
    rng = np.random.default_rng(seed)
    energy = 100 + np.cumsum(rng.normal(1, 2, years))
    return pd.DataFrame(
        {
            "co2": 50 + 3 * energy + rng.normal(0, 3, years),
            "energy": energy,
            "rain": rng.normal(10, 2, years),
        },
        index=pd.period_range("1990", periods=years, freq="Y", name="period"),
    ).round(3)
