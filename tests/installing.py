"""What the tests of installed packages share."""

import json
import sys

from helpers import ROOT, shell


def slides_config(**keys):
    """The flags that make any fault in a slide fail the run."""
    return "--config", f"slides={json.dumps({'strict': True, **keys})}"


def install(folder, source):
    shell(sys.executable, "-m", "venv", folder)
    pip = [folder / "bin/pip", "install", "--quiet", "--no-compile"]
    shell(*pip, "--constraint", ROOT / "requirements.txt", source)
    return folder / "bin/co2cast"
