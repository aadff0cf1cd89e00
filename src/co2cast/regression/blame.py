"""Saying which model an input error belongs to."""

from collections.abc import Iterator
from contextlib import contextmanager

from co2cast.errors import InputError


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put `place` in front of the message of an InputError raised inside the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
