"""Make sure that Quarto is there, while the network is."""

from co2cast.documents.quarto import quarto_environment
from co2cast.pipeline.job import Outputs, run


def main(out: Outputs) -> None:
    quarto_environment()
    out.stamp.touch()


if __name__ == "__main__":
    run(main, globals())
