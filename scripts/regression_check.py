"""Find what would stop the regression, before any result is touched."""

from pathlib import Path

from co2cast.pipeline.job import Outputs, run, say
from co2cast.regression.check import check_study
from co2cast.regression.study import load_study
from co2cast.terms.formula import POLYNOMIAL_WARNING


def main(
    data: list[Path], country: str | None, response: str, settings: dict, seed: int, out: Outputs
) -> None:
    study = load_study(data[0].parent, country, response, settings)
    check_study(study, seed)
    for name, model in study.models().items():
        if model.design.formula.is_polynomial:
            say(f"warning: model '{name}': {POLYNOMIAL_WARNING}")
    out.stamp.touch()


if __name__ == "__main__":
    run(main, globals())
