"""Pint's units, which take half a second to load. As a module, the fork server loads them once."""

import pint

REGISTRY: pint.UnitRegistry = pint.UnitRegistry()
