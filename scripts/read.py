"""Read a study's files into the staging folder."""

from pathlib import Path

from co2cast.data.clean import clean_tables
from co2cast.pipeline.job import Outputs, run
from co2cast.tables import write_table


def main(files: list[Path], variables: dict[str, str], out: Outputs) -> None:
    for name, table in clean_tables(files, variables).items():
        write_table(table, getattr(out, name))


if __name__ == "__main__":
    run(main, globals())
