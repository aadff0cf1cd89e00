"""Country codes."""

import pycountry


def country_code(text: str) -> str | None:
    try:
        return pycountry.countries.lookup(text.strip()).alpha_3
    except LookupError:
        return None
