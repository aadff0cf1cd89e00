"""Where things are in an archive, and which files a study names."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from co2cast.config import sweep
from co2cast.config.data import Licensed
from co2cast.config.models import ModelName
from co2cast.config.sources import sources
from co2cast.config.study import Study

CONFIG, REQUIREMENTS, README = "config.yaml", "requirements.txt", "README.md"
METADATA = "ro-crate-metadata.json"
TEMPLATES = "reports"
MODULES = "modules"  # models that the config names as modules, and that no package installs
TABLES = (".csv", ".parquet")
DOCUMENTS = (".pdf", ".html", ".docx", ".pptx", ".xlsx")

# An input that lies under one of these names is stored under another.
RESERVED = {CONFIG, REQUIREMENTS, README, METADATA, TEMPLATES, MODULES, "results", "logs"}


def stays_inside(path: str) -> bool:
    """Say whether a path leads to a place inside the folder that it starts from, on any system."""
    windows = PureWindowsPath(path)  # which takes both slashes for separators
    leaves = windows.anchor or ".." in windows.parts or path.startswith("~")
    return bool(windows.parts) and not leaves and path.isprintable()


def is_free(path: str) -> bool:
    """Say whether an input can have this path in an archive."""
    return stays_inside(path) and PurePosixPath(path).parts[0] not in {*RESERVED, ".snakemake"}


def variants(study: Study) -> list[Study]:
    """Return the study, and each valid variant of its sweep."""
    swept = sweep.variants(study) if study.sweep else []
    return [study, *(variant for _, variant in swept if isinstance(variant, Study))]


def data_files(study: Study) -> Iterator[tuple[str, Licensed | None]]:
    """Yield the path of each file of data that a study names, with its entry if it has one."""
    for each in variants(study):
        yield from ((entry.path, entry) for entry in sources(each))
        yield from each.data.snapshots().items()
        if each.deck:
            yield from ((path, None) for path in each.deck.masks.values())
        if each.outlook and each.outlook.pledges:
            yield each.outlook.pledges, None


def own_models(study: Study) -> list[ModelName]:
    """Return the models whose code a run of the study imports, but for the built-in ones."""
    outlooks = [each.outlook for each in variants(study) if each.outlook]
    models = (model for outlook in outlooks for model in outlook.named_models.values())
    return list(dict.fromkeys(model for model in models if model.is_own))


def files_under(path: Path) -> list[Path]:
    """Return a file, or all the files in a folder."""
    return sorted(filter(Path.is_file, [path, *path.rglob("*")]))
