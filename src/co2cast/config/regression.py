"""The `regression` block of a study."""

from co2cast.config.base import Section, Text


class Regression(Section):
    """Which regression forecasts the series best?"""

    models: dict[Text, Text] = {}
    """Formulas by name."""
