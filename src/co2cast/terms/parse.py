"""From the text of a formula to its tree. Only the functions listed here are understood.

The config is checked with this module, so it imports neither NumPy nor pandas.

A log comes before any difference. `lag(x, [1, 12])` picks lags, and `trend(degree=2)` gives powers
of time, which extrapolate badly. `fourier` has waves over 4 quarters, 12 months, 52.18 weeks or 7
days, or over `period=`, and K is at most half of that. Lags and the spans of differences are at
most 400.
"""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from co2cast.core.errors import InputError, suggest
from co2cast.terms.arguments import call, items_of, whole
from co2cast.terms.arima import ARIMA_USAGE, arima
from co2cast.terms.formula import (
    Arima,
    Feast,
    Formula,
    Fourier,
    Holiday,
    Intervention,
    Predictor,
    Season,
    Series,
    Term,
    Trend,
)
from co2cast.terms.syntax import signed_terms

MOST_TERMS = 60
LONGEST_LAG = 400
HIGHEST_DEGREE = 5
MOST_HARMONICS = 50

_SIDES = re.compile(r"((?:`[^`]*`|[^`~])*)~((?:`[^`]*`|[^~])*)")
_PERIOD = re.compile(r"\d{4}(Q[1-4]|-\d\d(-\d\d)?)?")


def parse_formula(text: str, variables: Sequence[str] = ()) -> Formula:
    """Read `response ~ terms`. A dot stands for all `variables` other than the response's."""
    sides = _SIDES.fullmatch(text)
    if not sides or not all(side.strip() for side in sides.groups()):
        raise InputError(f"'{text}' is no formula. Write it as in: co2 ~ trend() + energy.")
    match parse_term(sides[1]):
        case Predictor((response,)) if not response.lag:
            others = [name for name in variables if name != response.variable]
            formula = Formula(response, *_terms(sides[2], others))
        case other:
            raise InputError(f"'{other}' cannot be the response. Use a variable, log() or diff().")
    _check_own_lags(formula)
    return formula


def parse_term(text: str) -> Term:
    """Read a single term."""
    (_, node), *more = signed_terms(text)
    if more:
        raise InputError(f"'{text.strip()}' must be one term. Put backticks round an odd name.")
    return _term(node)


def period_label(value: object) -> str:
    """Return a period as results print it."""
    label = re.sub(r"[ -]?Q", "Q", str(value).strip().upper())
    if not _PERIOD.fullmatch(label):
        raise InputError(f"'{value}' is no period. Write 2014, 2014Q1, 2014-03 or 2014-03-31.")
    return label


def _terms(text: str, others: Sequence[str]) -> tuple[tuple[Term, ...], Arima | None]:
    terms: list[Term] = []
    named: list[Term] = []
    errors = None
    for added, node in signed_terms(text):
        match node:
            case ast.Constant(value=1) if added:
                pass
            case ast.Constant(value=0 | 1):
                raise InputError("Every model has an intercept. Take out '0 +' or '- 1'.")
            case ast.Call(func=ast.Name(id="arima" | "ARIMA")) if added and not errors:
                errors = call(node, "arima", arima, ARIMA_USAGE)
            case ast.Name(id=".") if added:
                terms += [Predictor((Series(name),)) for name in others]
            case _ if not added:
                if (term := _term(node)) not in terms and others:
                    raise InputError(f"'{term}' is taken away, but is not among the terms.")
                terms = [kept for kept in terms if kept != term]
            case _:
                if (term := _term(node)) in named:
                    raise InputError(f"'{term}' is in the formula twice. Leave one out.")
                named.append(term)
                terms.append(term)
    if len(unique := tuple(dict.fromkeys(terms))) > MOST_TERMS:
        raise InputError(f"A formula may have {MOST_TERMS} terms, not {len(unique)}.")
    return unique, errors


def _check_own_lags(formula: Formula) -> None:
    response = formula.response
    for series in formula.series:
        if series.variable == response.variable and not series.lag:
            raise InputError(f"'{series}' holds the response itself. Write lag({series}, 1).")
        if series.variable == response.variable and series.log and not response.log:
            raise InputError(
                f"'{series}' needs positive forecasts. Take the log of the response too."
            )


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Name(id=name):
            return Predictor((Series(name),))
        case ast.Call(func=ast.Name(id=name)) if name in _FUNCTIONS:
            return call(node, name, *_FUNCTIONS[name])
        case ast.Call(func=ast.Name(id="arima" | "ARIMA" | "ar" | "ma" | "arma" | "pdq" | "PDQ")):
            raise InputError(f"Add the errors' process to a formula once, as {ARIMA_USAGE}.")
        case ast.Call(func=ast.Name(id=name)):
            known = [*_FUNCTIONS, "arima"]
            raise InputError(f"Unknown function '{name}'. {suggest(name, known, most=20)}")
    raise InputError(
        f"'{ast.unparse(node)}' is no term. Add products, ratios and powers to the data as columns,"
        " and put backticks round a name that holds signs."
    )


def _period(node: ast.expr) -> str:
    return period_label(node.value if isinstance(node, ast.Constant) else ast.unparse(node))


def _series(node: ast.expr, function: str) -> tuple[Series, ...]:
    if not isinstance(term := _term(node), Predictor):
        raise InputError(f"{function}() takes a variable, not '{term}'.")
    return term.series


def _log(x: ast.expr) -> Term:
    inner = _series(x, "log")
    if inner[0].log or inner[0].differences:
        raise InputError(f"Cannot take the log of '{inner[0]}'. For growth write diff(log(x)).")
    return Predictor(tuple(replace(series, log=True) for series in inner))


def _diff(x: ast.expr, lag: ast.expr | None = None) -> Term:
    span = 1 if lag is None else whole(lag, "The span of diff()", 1, LONGEST_LAG)
    return Predictor(
        tuple(replace(one, differences=(*one.differences, span)) for one in _series(x, "diff"))
    )


def _lag(x: ast.expr, k: ast.expr | None = None) -> Term:
    match k:
        case None:
            lags = [1]
        case ast.Tuple(elts=[start, ast.Constant(value=dots), stop]) if dots is ...:
            ends = [whole(end, "A lag", 0, LONGEST_LAG) for end in (start, stop)]
            lags = list(range(min(ends), max(ends) + 1))
        case _:
            lags = [whole(item, "A lag", 0, LONGEST_LAG) for item in items_of(k)]
    inner = _series(x, "lag")
    total = sorted({series.lag + lag for series in inner for lag in lags})
    return Predictor(tuple(replace(inner[0], lag=lag) for lag in total))


def _trend(*, knots: ast.expr | None = None, degree: ast.expr | None = None) -> Term:
    return Trend(
        () if knots is None else tuple(sorted(map(_period, items_of(knots)))),
        1 if degree is None else whole(degree, "The degree of a trend", 1, HIGHEST_DEGREE),
    )


def _fourier(k: ast.expr, period: ast.expr | None = None) -> Term:
    harmonics = whole(k, "K", 1, MOST_HARMONICS)
    match period:
        case None:
            return Fourier(harmonics)
        case ast.Constant(value=int(length) | float(length)) if length >= 2:
            return Fourier(harmonics, float(length))
    raise InputError(f"The period of fourier() is a number from 2 up, not '{ast.unparse(period)}'.")


def _holiday(country: ast.expr) -> Term:
    return Holiday(re.sub(r"[' ]", "", ast.unparse(country)).upper())


# Each function's builder, whose parameters are its arguments, and how to write it.
_FUNCTIONS: dict[str, tuple[Callable[..., Term], str]] = {
    "log": (_log, "log(x)"),
    "diff": (_diff, "diff(x) or diff(x, 12)"),
    "lag": (_lag, "lag(x, 2), lag(x, 1:4) or lag(x, [1, 12])"),
    "trend": (_trend, "trend(), trend(knots=[1990, 2007]) or trend(degree=2)"),
    "season": (Season, "season()"),
    "fourier": (_fourier, "fourier(K=2) or fourier(K=2, period=365.25)"),
    "spike": (lambda period: Intervention("spike", _period(period)), "spike(2020-04)"),
    "step": (lambda period: Intervention("step", _period(period)), "step(1990)"),
    "holiday": (_holiday, "holiday(US) or holiday(DE-BY)"),
    "easter": (lambda: Feast("easter"), "easter()"),
    "ramadan": (lambda: Feast("ramadan"), "ramadan()"),
    "chinese_new_year": (lambda: Feast("chinese_new_year"), "chinese_new_year()"),
}
