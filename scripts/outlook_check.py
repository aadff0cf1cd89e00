"""Refuse data or settings that the outlook cannot use."""

from pathlib import Path
from typing import Any

from co2cast.outlook.check import check_outlook
from co2cast.pipeline.job import Outputs, run


def main(data: list[Path], response: str, outlook: dict[str, Any], out: Outputs) -> None:
    check_outlook(data[0].parent, response, outlook)
    out.stamp.touch()


if __name__ == "__main__":
    run(main, globals())
