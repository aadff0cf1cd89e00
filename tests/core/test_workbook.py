"""The Excel workbooks, read back by another library."""

import numpy as np
import openpyxl
import pandas as pd
from report_tools import COVER, HOSTILE, what_ifs

from co2cast.documents.office import excel
from co2cast.documents.office.excel import Sheet, read_sheet, source_tables, write_workbook
from co2cast.outlook.documents import workbook
from co2cast.tables import write_table

TEXTS = [*HOSTILE, "+1", "@SUM(A1)", "{=1}", "https://example.org", "<r><b>&</r>", "007", "#N/A"]


def written(folder, table, title="T", sources=None):
    file = folder / "tables.xlsx"
    sheets = [Sheet("one", table, "All of it.", "Mt"), Sheet("empty", table[:0], "", "")]
    write_workbook(file, COVER | {"title": title}, sheets, sources or {})
    return openpyxl.load_workbook(file)


def test_text_stays_text(tmp_path):
    labels = pd.DataFrame({"=A1": TEXTS, "period": "2030"})
    write_table(labels, tmp_path / "one.csv")
    book = written(tmp_path, read_sheet(tmp_path / "one.csv"), "=1+1", {"Sources": labels})
    assert [cell.value for cell in book["one"]["A"]] == ["=A1", *TEXTS]
    assert set(TEXTS) <= {cell.value for cell in book["Contents"]["A"]}
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert [(c.hyperlink.location, c.hyperlink.target) for c in cells if c.hyperlink] == [
        ("'one'!A1", None)
    ]


def test_numbers_are_numbers_and_a_rerun_gives_the_same_bytes(tmp_path):
    table = pd.DataFrame(
        {
            "period": ["2030", "2035"],
            "origin": ["2020Q1", "2020Q2"],
            "value": [1 / 3, 12345.678],
            "probability": [0.25, np.nan],
            "upper": [np.inf, 2e-9],
            "met": [True, None],
        }
    )
    book = written(tmp_path, table)
    assert book.sheetnames == ["Contents", "one"]
    assert list(book["one"].values)[1:] == [
        (2030, "2020Q1", 1 / 3, 0.25, "inf", True),
        (2035, "2020Q2", 12345.678, None, 2e-9, None),
    ]
    assert [book["one"][at].number_format for at in ("A2", "D2", "E3")] == [
        "General",
        "0.0%",
        "0.00E+00",
    ]
    assert book["one"].freeze_panes == "B2"
    before = (tmp_path / "tables.xlsx").read_bytes()
    written(tmp_path, table)
    assert (tmp_path / "tables.xlsx").read_bytes() == before


def test_what_excel_cannot_hold_is_cut_visibly(tmp_path, monkeypatch):
    table = pd.DataFrame({"note": ["x" * 40_000, "a\x07b"]})
    long, bell = (cell.value for cell in written(tmp_path, table)["one"]["A"][1:])
    assert (len(long), long[-1], bell) == (32_767, "…", "a_x0007_b")  # which Excel reads as a bell
    monkeypatch.setattr(excel, "MOST_ROWS", 1)
    book = written(tmp_path, table)
    assert book.sheetnames == ["Contents"]
    assert book["Contents"]["B6"].value == "All of it. Too long for a sheet: see one.csv."


def test_a_row_is_as_tall_as_its_longest_text(tmp_path):
    table = pd.DataFrame({"note": ["word " * 30, "short", ""], "reason": [None, "word " * 20, ""]})
    sheet = written(tmp_path, table)["one"]
    assert [sheet.row_dimensions[row].height or 15 for row in (2, 3, 4)] == [45, 30, 15]
    assert sheet["A2"].alignment.wrap_text


def test_a_licence_is_never_guessed():
    about = {"name": "CO2", "note": "", "unit": "", "source": "GCP", "vintage": "2025"}
    variables = pd.DataFrame(about | {"file": "a.csv"}, ["co2"])
    files = [
        {"file": "a.csv", "source": None, "licence": None, "open": True},
        {"file": "b.csv", "source": "IEA", "licence": "Bought", "open": False},
    ]
    assert source_tables(variables, files)["Sources and licences"].to_numpy().tolist() == [
        ["a.csv", "GCP, 2025", "Unknown: the config states none", ""],
        ["b.csv", "IEA", "Bought", "The file may not be passed on"],
    ]


def test_the_outlooks_sheets_hold_sums_and_series_and_say_what_they_leave_out(monkeypatch):
    given = what_ifs()
    monkeypatch.setattr(workbook, "LONG", len(given["gases"]) - 1)
    tables, remarks = workbook.outlook_sheets(given)
    forecast = tables["forecast"].set_index("name")["q0.5"]
    own = given["forecast"].query("model == 'walk' and country == 'POL'")
    assert forecast["Poland"].tolist() == own["q0.5"].tolist()
    assert forecast["Total"].tolist() == given["group_forecast"]["q0.5"].tolist()
    assert set(tables["gases"]["period"]) == {"2020", "2024"}
    assert "Every fifth year" in remarks["gases"]
    assert len(tables["peaks"]) == len(given["peaks"])
    assert "peaks" not in remarks


def test_a_wide_sheet_prints_across_several_pages_that_each_name_the_row(tmp_path):
    wide = pd.DataFrame({f"column {number}": ["fifteen letters"] for number in range(30)})
    sheet = written(tmp_path, wide)["one"]
    assert (sheet.page_setup.fitToWidth, sheet.print_title_cols) == (3, "$A:$A")
    assert written(tmp_path, wide.iloc[:, :8])["one"].page_setup.fitToWidth in (None, 1)
