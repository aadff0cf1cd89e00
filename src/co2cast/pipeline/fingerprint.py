"""A fingerprint of the code that a job runs.

Snakemake watches a rule's script but not what the script imports. With this fingerprint among a
rule's params, an edit to a library module reruns the jobs that import it, and no others.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from co2cast.pipeline.home import PACKAGE

# An upgrade of one of these can change results too.
LIBRARIES = {"holidays", "matplotlib", "numpy", "pandas", "pycountry", "scipy", "statsforecast"}


@cache
def fingerprint(script: Path, package: Path = PACKAGE) -> str:
    """Hash the syntax trees of a script and of every module of `package` that it reaches."""
    parts, seen, queue = set(), {script}, [script]
    while queue:
        digest, imports = scan(queue.pop())
        parts.add(digest)
        for module in imports:
            top, *rest = module.split(".")
            if top in LIBRARIES:
                parts.add(_version(top))
            elif top == package.name:
                new = set(_files(package, rest)) - seen
                seen |= new
                queue += new
    return hashlib.sha256(" ".join(sorted(parts)).encode()).hexdigest()[:16]


@cache
def scan(path: Path) -> tuple[str, list[str]]:
    """Return the hash of a file's syntax tree, and the dotted names that it imports."""
    tree = ast.parse(path.read_bytes(), path)
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [f"{node.module}.{alias.name}" for alias in node.names]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports


def _files(package: Path, names: list[str]) -> Iterator[Path]:
    """Yield the files that run when `package.names` is imported."""
    for depth in range(len(names) + 1):
        stem = package.joinpath(*names[:depth])
        yield from filter(Path.is_file, [stem / "__init__.py", stem.with_suffix(".py")])


@cache
def _version(library: str) -> str:
    return f"{library}=={metadata.version(library)}"
