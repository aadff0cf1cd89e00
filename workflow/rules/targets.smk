"""Named targets."""


def products(studies):
    return []
