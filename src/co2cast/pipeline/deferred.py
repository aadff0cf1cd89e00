"""Keeping a slow library out of a process until it is needed.

Snakemake loads pandas at every start if it can be found, in case a param is a table, and so does
the SLURM plugin, for a report that few ask for. That is a fifth of a run with nothing to do.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        allow(self.__name__)
        return getattr(import_module(self.__name__), name)


@contextmanager
def deferred(name: str) -> Iterator[None]:
    """Within the block, `import name` gives a stand-in that imports the module at its first use.

    If none came, the module counts as not installed from then on, until it is allowed.
    """
    sys.modules.setdefault(name, _StandIn(name))
    yield
    if isinstance(sys.modules[name], _StandIn):
        sys.modules[name] = None  # type: ignore[assignment]


def allow(name: str) -> None:
    """Let a deferred module be imported."""
    if isinstance(sys.modules.get(name), _StandIn | None):
        sys.modules.pop(name, None)
