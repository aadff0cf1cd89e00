"""The `co2cast` command."""

import subprocess
import sys

from co2cast.pipeline.home import HOME


def main() -> int:
    if sys.argv[1] == "read":
        from co2cast.data.show import main as show

        return show(sys.argv[2:])
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
    command += ["--workflow-profile", str(HOME / "workflow/profiles/default")]
    return subprocess.call([*command, *sys.argv[2:]])
