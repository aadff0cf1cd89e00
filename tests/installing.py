"""What the tests of installed packages share."""

import json
import sys
from pathlib import Path

import pytest
from helpers import ROOT, shell


def slides_config(**keys):
    """The flags that make any fault in a slide fail the run."""
    return "--config", f"slides={json.dumps({'strict': True, **keys})}"


def uv(*arguments):
    if not (program := Path(sys.executable).with_name("uv")).exists():
        pytest.skip("needs uv: install the extra `lowest`")
    return shell(program, "--quiet", *arguments)


def install(folder, source):
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, "--constraint", ROOT / "requirements.txt", source)
    return folder / "bin/co2cast"
