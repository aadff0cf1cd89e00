"""Draw the figures of the outlook's slides."""

import json
from pathlib import Path

from co2cast.documents.style import save_figures
from co2cast.outlook.documents.slides import outlook_figures
from co2cast.pipeline.job import Outputs, run


def main(facts: Path, formats: list[str], out: Outputs) -> None:
    figures = outlook_figures(json.loads(facts.read_text(encoding="utf-8")))
    save_figures(figures, out.figures, formats)


if __name__ == "__main__":
    run(main, globals())
