"""Execute the walk-through of the library, and save it as a notebook."""

from pathlib import Path

import jupytext
from nbclient import NotebookClient

from co2cast.pipeline.job import Outputs, run


def main(source: Path, out: Outputs) -> None:
    notebook = jupytext.read(source)
    for number, cell in enumerate(notebook.cells):
        cell["id"] = f"cell-{number}"  # random otherwise
    NotebookClient(notebook, kernel_name="python3", record_timing=False, timeout=600).execute()
    jupytext.write(notebook, out.notebook, fmt="ipynb")


if __name__ == "__main__":
    run(main, globals())
