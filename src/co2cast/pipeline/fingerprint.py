"""A fingerprint of the code that a job runs.

Snakemake goes by the date of a rule's script, and knows nothing of what the script imports. With
this fingerprint among a rule's params instead, an edit to a module reruns the jobs that import it,
and no others. An edit to a comment or a docstring reruns nothing.

The versions of NumPy, SciPy, pandas, Matplotlib, statsforecast, holidays and pycountry count too,
for a job that imports them.
"""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from platformdirs import user_cache_path

from co2cast.files import replacing, sha256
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
                new = _files(package, *rest) - seen
                seen |= new
                queue += new
    return hashlib.sha256(" ".join(sorted(parts)).encode()).hexdigest()[:16]


def checksum(file: Path) -> str | None:
    """Hash the bytes of a file, if it is there yet."""
    return _checksum(file, file.stat().st_ctime_ns) if file.is_file() else None


@cache
def _checksum(file: Path, changed: int) -> str:
    """The time of change is part of the cache's key, since a download can change the file."""
    return sha256(file)


@cache
def scan(path: Path) -> tuple[str, list[str]]:
    """Return the hash of a file's syntax tree, and the dotted names that it imports.

    Parsing is slow, so the answer is kept under a hash of all that it depends on.
    """
    try:
        source = path.read_bytes()
        facts = repr((sys.version, checksum(Path(__file__)), _package_of(path).parts)).encode()
        kept = user_cache_path("co2cast") / "scans" / hashlib.sha256(facts + source).hexdigest()
        with suppress(OSError, ValueError):
            digest, imports = json.loads(kept.read_bytes())
            return digest, imports
        found = _scan_tree(ast.parse(source, path), path)
    except (SyntaxError, OSError):  # in a user's file: whatever loads it says what is wrong
        return str(checksum(path)), []
    with suppress(OSError), replacing(kept) as file:
        file.write_text(json.dumps(found))
    return found


def _scan_tree(tree: ast.AST, path: Path) -> tuple[str, list[str]]:
    imports = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            within = _package_of(path).parts[: 1 - node.level or None] if node.level else ()
            module = [*within, *filter(None, [node.module])]
            imports += [".".join([*module, alias.name]) for alias in node.names]
        elif isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_docstring(statement)]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):  # as most nodes are
            yield from _statements(child)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cache
def _package_of(file: Path) -> Path:
    """Return the packages that hold a file, as a relative path: `.` for a lone module."""
    folder = file.absolute().parent
    return _package_of(folder) / folder.name if (folder / "__init__.py").exists() else Path()


@cache
def _files(folder: Path, *names: str) -> frozenset[Path]:
    """Return the files that run when the module with these names is imported from a package."""
    stem = folder.joinpath(*names)
    own = frozenset(filter(Path.is_file, [stem / "__init__.py", stem.with_suffix(".py")]))
    return own | _files(folder, *names[:-1]) if names else own


@cache
def _version(library: str) -> str:
    return f"{library}=={metadata.version(library)}"
