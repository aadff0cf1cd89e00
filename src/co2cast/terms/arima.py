"""Reading `arima()` in a formula.

Orders that are left out are chosen. With p, d and q all given, no seasonal part is added. They may
be at most 12, 2 and 12, and the seasonal ones 2, 1 and 2.
"""

import ast

from co2cast.core.errors import InputError
from co2cast.terms.arguments import items_of, whole
from co2cast.terms.formula import Arima

HIGHEST_ORDERS, HIGHEST_SEASONAL_ORDERS = (12, 2, 12), (2, 1, 2)
ARIMA_USAGE = "arima(), arima(d=1), arima(1, 0, 1) or arima(0, 1, 1, seasonal=[0, 1, 1])"


def arima(
    p: ast.expr | None = None,
    d: ast.expr | None = None,
    q: ast.expr | None = None,
    *,
    seasonal: ast.expr | None = None,
) -> Arima:
    ar, differences, ma = (
        None if node is None else whole(node, f"The order {name}", 0, most)
        for name, node, most in zip("pdq", (p, d, q), HIGHEST_ORDERS, strict=True)
    )
    if seasonal is None:
        return Arima(ar, differences, ma)
    if len(nodes := items_of(seasonal)) != 3:
        raise InputError("The seasonal order is [P, D, Q], as in seasonal=[0, 1, 1].")
    limits = zip("PDQ", nodes, HIGHEST_SEASONAL_ORDERS, strict=True)
    more = tuple(whole(node, f"The order {name}", 0, most) for name, node, most in limits)
    return Arima(ar, differences, ma, more)
