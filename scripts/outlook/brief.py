"""Write one place's brief, as PDF and for Word."""

import json
from pathlib import Path

from co2cast.outlook.documents.brief import render_brief
from co2cast.pipeline.home import document_sources
from co2cast.pipeline.job import Outputs, run


def main(facts: Path, place: str, cover: dict, out: Outputs) -> None:
    values = json.loads(facts.read_text(encoding="utf-8")) | {"cover": cover}
    render_brief(document_sources("brief"), values, place, out.pdf, out.word)


if __name__ == "__main__":
    run(main, globals())
