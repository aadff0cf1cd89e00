"""Where the workflow's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries the workflow inside the package. In a checkout it is at the top.
HOME = PACKAGE / "home" if (PACKAGE / "home").is_dir() else PACKAGE.parents[1]


def locate(path: str) -> str:
    """Return a config's path as it is, or the installation's copy of shipped data."""
    shipped = Path(path).parts[:2] in {("data", "bundled"), ("data", "published")}
    return str(HOME / path) if shipped and not Path(path).exists() else path
