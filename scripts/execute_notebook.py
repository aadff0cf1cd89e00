"""Execute a jupytext notebook, and save it with its outputs."""

import tempfile
from pathlib import Path

import jupytext
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from traitlets.config import Config

from co2cast.core.errors import InputError
from co2cast.pipeline.job import Outputs, run


def main(source: Path, out: Outputs) -> None:
    notebook = jupytext.read(source)
    for number, cell in enumerate(notebook.cells):
        cell["id"] = f"cell-{number}"  # random otherwise
    with tempfile.TemporaryDirectory() as folder:
        # Private sockets, where the default would open ports to others on a shared machine.
        kernel = Config(KernelManager={"transport": "ipc", "ip": f"{folder}/kernel"})
        client = NotebookClient(notebook, kernel_name="python3", record_timing=False, config=kernel)
        try:
            client.execute()
        except CellExecutionError as error:
            print(error)
            raise InputError(f"{source} stopped at {error.ename}: {error.evalue}") from None
    jupytext.write(notebook, out.notebook, fmt="ipynb")


if __name__ == "__main__":
    run(main, globals())
