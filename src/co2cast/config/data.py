"""The `data` block of a study."""

from co2cast.config.base import Section, Text


class Data(Section):
    """Where a study's numbers come from."""

    files: list[Text] = []
    """Data files, relative to the working directory."""
    variables: dict[Text, Text] = {}
    """The indicators to keep, as `name: code`."""
