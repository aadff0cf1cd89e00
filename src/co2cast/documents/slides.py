"""Rendering a filled Quarto source as slides: by beamer, Typst, reveal.js or for PowerPoint."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from co2cast.core.errors import InputError, listing
from co2cast.documents import glyphs
from co2cast.documents.quarto import run_quarto

GET_TEX = "apt install texlive-latex-recommended texlive-pictures lmodern"

# Only these need TeX to run twice.
_CROSS_REFERENCES = re.compile(r"\btoc:|\\(tableofcontents|\w*ref)\b|@(eq|fig|sec|tbl)-")

_TEX_FAULTS = re.compile(
    r"Overfull \\[hv]box \(\d*[1-9]\d*\.[^)]*\)|Missing character: .*|co2cast: slide \d+ overflows"
)


def choose_engine(wanted: str, text: str) -> tuple[str, str | None]:
    """Return `beamer` or `typst`, and the reason if `auto` has to do without beamer."""
    if wanted == "typst":
        return wanted, None
    if not has_beamer():
        obstacle = f"TeX with beamer is not installed ({GET_TEX})"
    elif missing := glyphs.tex_declarations(text)[1]:
        obstacle = f"pdfLaTeX cannot set {listing(sorted(missing))}"
    else:
        return "beamer", None
    if wanted == "beamer":
        raise InputError(f"slides.engine is beamer, but {obstacle}. Or set it to auto or typst.")
    return "typst", obstacle


def render(text: str, figures: Path, theme: Sequence[Path], engine: str, target: Path) -> list[str]:
    """Write the slides to `target`, and return their faults: overflows and missing glyphs.

    An overflowing slide is shrunk to fit. Quarto works in a private folder, because renders that
    share one delete each other's files.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(figures, folder / "figures")
        for file in theme:
            shutil.copyfile(file, folder / file.name)
        (folder / "slides.qmd").write_text(text, encoding="utf-8")
        (folder / "symbols.tex").write_text(glyphs.tex_declarations(text)[0], encoding="utf-8")
        if engine == "pptx":
            return _powerpoint(folder, target)
        runs = [] if _CROSS_REFERENCES.search(text) else ["--metadata", "latex-max-runs:1"]
        printed = run_quarto(folder, "render", "slides.qmd", "--to", engine, *runs)
        shutil.copyfile(folder / f"slides{target.suffix}", target)
        if engine == "beamer":
            return _TEX_FAULTS.findall((folder / "slides.log").read_text(encoding="latin-1"))
        return _typst_faults(printed, text) if engine == "typst" else []


def has_beamer() -> bool:
    """Say whether TeX and the packages of the theme are installed."""
    needed = ["beamer.cls", "lmodern.sty", "pgf.sty", "booktabs.sty"]
    if not (shutil.which("pdflatex") and shutil.which("kpsewhich")):
        return False
    found = subprocess.run(["kpsewhich", *needed], capture_output=True, text=True).stdout
    return len(found.splitlines()) == len(needed)


def _powerpoint(folder: Path, target: Path) -> list[str]:
    from co2cast.documents.office.powerpoint import finish_powerpoint  # slow to import

    own_look = (folder / "reference.pptx").exists()
    options = ["--lua-filter", "powerpoint.lua", *["--reference-doc", "reference.pptx"] * own_look]
    run_quarto(folder, "render", "slides.qmd", "--to", "pptx", *options)
    return finish_powerpoint(folder / "slides.pptx", target, own_look)


def _typst_faults(printed: str, text: str) -> list[str]:
    return [
        *re.findall(r"unknown font family: (slide \d+ overflows)", printed),
        *(f"no glyph for {character}" for character in sorted(glyphs.missing_in_typst(text))),
    ]
