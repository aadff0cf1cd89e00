"""Numbers and names as documents and figures print them."""

import math

_SUFFIXES = ((1e12, "T"), (1e9, "bn"), (1e6, "M"), (1e4, "k"))


def number(value: float | None, digits: int = 3) -> str:
    """Print `digits` significant digits, or every digit before the point: 0.0123, 12.3, 12,345."""
    if value is None or not math.isfinite(value):
        return "–"
    if value and not 1e-5 <= abs(value) < 1e15:
        return _minus(f"{value:.{digits - 1}e}")
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    return _minus(f"{value + 0.0:,.{decimals}f}")


def fixed(value: float | None, decimals: int = 2) -> str:
    """Print a set number of decimals."""
    if value is None or not math.isfinite(value):
        return "–"
    return _minus(f"{value:z,.{decimals}f}")


def percent(share: float | None, decimals: int = 0) -> str:
    """Print a share as per cent. Only 0 prints as 0%, and only 1 as 100%."""
    if share is None or not math.isfinite(share):
        return "–"
    text, step = fixed(100 * share, decimals), 10.0**-decimals
    if share > 0 and text == fixed(0, decimals):
        return f"<{fixed(step, decimals)}%"
    if share < 1 and text == fixed(100, decimals):
        return f">{fixed(100 - step, decimals)}%"
    return f"{text}%"


def compact(value: float, digits: int = 4) -> str:
    """Print a large number briefly: 25k, 5.2M, 49.05bn."""
    for limit, suffix in _SUFFIXES:
        if abs(value) >= limit:
            scaled = value / (1e3 if suffix == "k" else limit)
            return _minus(f"{float(f'{scaled:.{digits}g}'):,.15g}{suffix}")
    return _minus(f"{float(f'{value:.{digits}g}') + 0.0:,.15g}")


def shorten(name: str, most: int = 20) -> str:
    """Cut a long name in the middle, since names that are alike tend to differ at their ends."""
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-((most - 1) // 2) :]}"


def _minus(text: str) -> str:
    return text.replace("-", "−")
