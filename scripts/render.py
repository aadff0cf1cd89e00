"""Fill a part's Quarto source with its facts, and render the slides."""

import json
from pathlib import Path

from co2cast.core.errors import InputError, listing
from co2cast.documents.markdown import fill
from co2cast.documents.slides import choose_engine, has_beamer, render
from co2cast.pipeline.job import Outputs, run, say


def main(
    study: str,
    part: str,
    source: Path,
    facts: Path,
    figures: Path,
    theme: list[Path],
    engine: str,
    strict: bool,
    cover: dict,
    out: Outputs,
) -> None:
    text = fill(source, json.loads(facts.read_text(encoding="utf-8")) | {"cover": cover})
    if engine not in ("revealjs", "pptx"):
        engine, obstacle = choose_engine(engine, text)
        if obstacle and has_beamer():  # that TeX is missing is said once, when the run starts
            say(f"{study}: the {part} slides use Typst, because {obstacle}.")
    if faults := render(text, figures, theme, engine, out.slides):
        kind = "PowerPoint slides" if engine == "pptx" else "slides"
        message = f"the {part} {kind} have faults: {listing(dict.fromkeys(faults))}"
        if strict:
            raise InputError(f"{message}. Shorten the text, or turn off slides.strict.")
        say(f"warning: {study}: {message}.")


if __name__ == "__main__":
    run(main, globals())
