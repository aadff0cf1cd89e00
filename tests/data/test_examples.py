"""An example, as it is written."""

import pandas as pd
import pytest
from helpers import ROOT, co2cast, write_config
from pypdf import PdfReader

from co2cast.config.load import read_yaml
from co2cast.files import sha256


@pytest.mark.slow
def test_kenyas_file_yields_both_sets_of_slides(tmp_path, real_data):
    example = ROOT / "examples/kenya.yaml"
    assert len(example.read_text().splitlines()) <= 15
    (tmp_path / "data").mkdir()
    (tmp_path / "data/raw").symlink_to(real_data / "formats")
    co2cast(tmp_path, "run", "--configfile", example)
    checksum = sha256(next(real_data.glob("formats/API_KEN*")))
    for part in ("deck", "regression"):
        pages = PdfReader(tmp_path / f"results/kenya/{part}/slides.pdf").pages
        text = " ".join(" ".join(page.extract_text() for page in pages).split())
        for expected in ("Kenya", "Mt CO2e", "World Bank", "2026-04-08", checksum[:8]):
            assert expected in text, part

    config = read_yaml(example)
    config["studies"]["kenya"]["deck"]["years"] = [2010, 2023]
    write_config(tmp_path, config)
    assert "there are 14 (2010-2023)" in co2cast(tmp_path, "run", succeeds=False)
    assert pd.read_csv(tmp_path / "results/kenya/data/clean.csv")["co2"].count() == 55
