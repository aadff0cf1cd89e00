"""Write a study's jupytext notebook, with the keys of its config."""

import json
from pathlib import Path

from co2cast.archive.contents import Contents
from co2cast.documents.markdown import fill
from co2cast.pipeline.job import Outputs, run
from co2cast.tables import read_table


def main(
    study: str,
    source: Path,
    facts: list[Path],
    models: list[Path],
    settings: str,
    cover: dict,
    out: Outputs,
) -> None:
    # A notebook is passed on, so its addresses lose what may be a secret.
    values = Contents().portable(json.loads(settings)) | {"study": study, "cover": cover}
    if models:
        values["formula"] = read_table(models[0], ["formula"])["formula"].iloc[0]
    if facts:
        outlook = json.loads(facts[0].read_text(encoding="utf-8"))
        places = [code for code, each in outlook["places"].items() if each["has_forecast"]]
        place = outlook["lead"] if outlook["lead"] in places else next(iter(places), None)
        has_paths = outlook["joint_model"] == outlook["model"]
        values |= {"place": place, "has_paths": has_paths, "has_targets": bool(outlook["targets"])}
    out.notebook.write_text(fill(source, values), encoding="utf-8")


if __name__ == "__main__":
    run(main, globals())
