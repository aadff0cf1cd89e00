"""Write a part's tables as one Excel workbook."""

from pathlib import Path

from co2cast.data.study import read_variables
from co2cast.documents.office.excel import Sheet, read_sheet, source_tables, write_workbook
from co2cast.documents.office.sheets import SHEETS
from co2cast.outlook.documents.workbook import outlook_sheets
from co2cast.pipeline.job import Outputs, run


def main(
    study: str,
    part: str,
    data: list[Path],
    tables: list[Path],
    response: str,
    files: list[dict],
    cover: dict,
    out: Outputs,
) -> None:
    given = {path.stem: read_sheet(path) for path in tables}
    variables = read_variables(data[0].parent)
    shown, remarks = outlook_sheets(given) if part == "outlook" else (given, {})
    if part == "regression":  # whose formulas may name another
        response = given["series"]["variable"].iloc[0]
    name, unit = variables.loc[response, ["name", "unit"]]
    subject = f"The {part}’s tables of {name or response}"
    sheets = [
        Sheet(
            key,
            shown[key],
            f"{holds} {remarks.get(key, '')}".strip(),
            units.format(unit=unit or f"The unit of {response}, which the data does not state"),
        )
        for key, (holds, units) in SHEETS[part].items()
        if key in shown
    ]
    cover = cover | {"title": cover["title"] or study, "subject": subject}
    write_workbook(out.workbook, cover, sheets, source_tables(variables, files))


if __name__ == "__main__":
    run(main, globals())
