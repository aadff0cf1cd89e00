"""What tests of several parts share."""

import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT / "tests" / "reference"
CO2CAST = str(Path(sys.executable).with_name("co2cast"))


def write_config(folder, config):
    YAML().dump(config, folder / "config.yaml")


def co2cast(folder, *arguments, succeeds=True, env=None):
    """Run the command in a folder, check how it ends, and return what the terminal shows."""
    done = subprocess.run(
        [CO2CAST, *map(str, arguments)],
        cwd=folder,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout
