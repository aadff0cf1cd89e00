"""Record how a part's document was made."""

import json
from pathlib import Path

from co2cast.pipeline.job import Outputs, run
from co2cast.pipeline.provenance import provenance


def main(files: list[Path], document: Path, settings: dict, out: Outputs) -> None:
    record = json.dumps(provenance(settings, files, document), indent=2, ensure_ascii=False)
    out.record.write_text(record + "\n", encoding="utf-8")


if __name__ == "__main__":
    run(main, globals())
