"""The `outlook` block of a study."""

from co2cast.config.base import Section


class Outlook(Section):
    """Where are emissions going?"""

    horizon: int = 10
    """Years ahead."""
