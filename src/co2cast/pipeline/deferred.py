"""Putting off an import until the module is used."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        _withdraw(self.__name__)
        return getattr(import_module(self.__name__), name)


@contextmanager
def deferred(name: str) -> Iterator[None]:
    """Within the block, `import name` gives a stand-in that imports the module at its first use."""
    sys.modules.setdefault(name, _StandIn(name))
    try:
        yield
    finally:
        _withdraw(name)


def _withdraw(name: str) -> None:
    if isinstance(sys.modules.get(name), _StandIn):
        del sys.modules[name]
