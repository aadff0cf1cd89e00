"""The `deck` block of a study."""

from co2cast.config.base import Section


class Deck(Section):
    """The 2022 analysis."""
