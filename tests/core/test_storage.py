import csv

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from co2cast.files import replacing
from co2cast.streams import stream
from co2cast.tables import read_table, write_table


@given(st.text("=+-@'a1 ,\"é₂", min_size=1), st.floats(allow_nan=False))
@example("=1+1", 0.1)
@example("NA", -1.0)
def test_text_comes_back_and_no_spreadsheet_runs_it(tmp_path_factory, text, value):
    path = tmp_path_factory.mktemp("tables") / "table.csv"
    table = pd.DataFrame({"country": [text], f"{text}x": [value]})
    write_table(table, path)
    pd.testing.assert_frame_equal(read_table(path), table, check_exact=True)
    header, row = csv.reader(path.read_text(encoding="utf-8").splitlines())
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in [*header, row[0]])


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")

    def write_half():
        with replacing(path) as scratch:
            scratch.write_text("half")
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_streams_depend_on_the_seed_and_on_each_part_of_the_name():
    names = [(1, "a", "b"), (2, "a", "b"), (1, "ab"), (1, "b", "a")]
    first = [stream(*name).random() for name in names]
    assert len(set(first)) == len(names)
    assert first == [stream(*name).random() for name in names]
