"""From raw files to the clean table."""


def available_studies(part=None):
    return [name for name, study in STUDIES.items() if part is None or part in study.parts]
