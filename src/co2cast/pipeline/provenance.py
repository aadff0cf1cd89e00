"""The record of how a document was made. It holds no date and no path of the machine."""

import platform
import re
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from co2cast.files import sha256


def provenance(config: Mapping[str, Any], inputs: Sequence[Path], document: Path) -> dict[str, Any]:
    """Return the config with its seed, the checksums of inputs and document, and all versions."""
    needed = [need for need in metadata.requires("co2cast") or [] if "extra ==" not in need]
    packages = ["co2cast", *(re.split(r"[^\w.-]", need)[0] for need in needed)]
    return {
        "config": config,
        "inputs": [{"file": file.name, "sha256": sha256(file)} for file in inputs],
        "document": {"file": document.name, "sha256": sha256(document)},
        "versions": {"python": platform.python_version()}
        | {package: metadata.version(package) for package in packages},
    }
