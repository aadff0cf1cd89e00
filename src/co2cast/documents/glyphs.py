"""Which characters each typesetter can set."""

import unicodedata
from importlib.util import find_spec
from pathlib import Path

from fontTools.ttLib import TTFont
from pylatexenc.latexencode import get_builtin_uni2latex_dict

# Matplotlib's DejaVu fonts stand behind Typst's own, so that slides look the same on any machine.
FONTS = Path(str(getattr(find_spec("matplotlib"), "origin", ""))).parent / "mpl-data/fonts/ttf"

# LaTeX sets these unaided, and all other Latin letters up to U+017F but the exceptions.
_TEX_KNOWS = set("–—‘’‚“”„…•†‡‰€™‹›ȘșȚț")
_TEX_LACKS = set("ĦħĸĿŀŉŦŧſ")


def tex_declarations(text: str) -> tuple[str, set[str]]:
    """Return a preamble that teaches pdfLaTeX the text's symbols, and those that it cannot."""
    lines, missing = [], set()
    for character in sorted(set(text) - _TEX_KNOWS):
        if character <= "\u017f" and character not in _TEX_LACKS:
            continue
        if command := _tex_command(character):
            lines.append(rf"\DeclareUnicodeCharacter{{{ord(character):04X}}}{{{command}}}")
        else:
            missing.add(character)
    return "\n".join(lines), missing


def missing_in_typst(text: str) -> set[str]:
    """Return the characters that Typst can set only if the machine happens to have a font."""
    known = TTFont(FONTS / "DejaVuSans.ttf", lazy=True).getBestCmap()
    return {character for character in set(text) if character > "~" and ord(character) not in known}


def _tex_command(character: str) -> str | None:
    kind = unicodedata.decomposition(character).partition(" ")[0]
    plain = unicodedata.normalize("NFKC", character)
    if kind in ("<sub>", "<super>") and plain.isascii() and plain.isalnum():
        return rf"\text{kind.strip('<>')}script{{{plain}}}"
    if character == "−":
        return r"\ensuremath{-}"
    command = get_builtin_uni2latex_dict().get(ord(character), "")
    return command if command.startswith(r"\ensuremath") else None
