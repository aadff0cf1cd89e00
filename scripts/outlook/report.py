"""Write the outlook's report, one HTML file."""

import json
from pathlib import Path

from co2cast.outlook.documents.maps import describe_map
from co2cast.outlook.documents.page import render_page
from co2cast.pipeline.home import source_folders
from co2cast.pipeline.job import Outputs, run


def main(facts: Path, shapes: list[Path], cover: dict, credit: str, out: Outputs) -> None:
    values = json.loads(facts.read_text(encoding="utf-8")) | {"cover": cover}
    if shapes:
        values["map"] = describe_map(values, shapes, credit)
    out.report.write_text(render_page(source_folders("outlook"), values), encoding="utf-8")


if __name__ == "__main__":
    run(main, globals())
