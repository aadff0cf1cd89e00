"""Run co2cast and its peers on the same work, and print a table. See docs/evidence.md."""

import argparse
import json
import os
import sys
from dataclasses import asdict
from functools import cache, partial

# Set before NumPy loads. Every process below inherits them.
os.environ |= {"CO2CAST_OFFLINE": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

from benchmarks import (
    deck,
    features,
    outlook,
    reading,
    real_time,
    regression,
    scale,
    selection,
    sweep,
    workflow,
    world,
)
from benchmarks.harness import ROOT, Benchmark, Measurement, Unavailable, measure

PARTS = deck, selection, regression, outlook, world, real_time, workflow, sweep, scale, reading
PARTS += (features,)
BENCHMARKS = {benchmark.name: benchmark for part in PARTS for benchmark in part.BENCHMARKS}
SAVED = ROOT / ".benchmark_cache"
COLUMNS = ["Benchmark", "Ours", "MB", "Peer", "Time", "MB", "Ratio", "Target", "Answers"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}")
    parser.add_argument(
        "--peers",
        choices=["run", "reuse", "skip"],
        default="run",
        help="run them (the default), reuse saved measurements where there are any, or skip them",
    )
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"no benchmark {unknown[0]}; choose from {', '.join(BENCHMARKS)}")

    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    passed = [run(BENCHMARKS[name], options.peers) for name in options.names or BENCHMARKS]
    return 0 if all(passed) else 1


def run(benchmark: Benchmark, peers: str) -> bool:
    """Print a benchmark's row. Return whether it ran, agreed and met its target."""
    try:
        compared = benchmark.peer and peers != "skip"
        peer = measure_peer(benchmark.peer, peers == "reuse") if compared else None
        ours = measure(benchmark.ours)
    except Unavailable as reason:
        print_row([benchmark.name, *[""] * (len(COLUMNS) - 2), f"NOT RUN: {reason}"])
        return False
    ratio = peer.seconds / ours.seconds if peer and benchmark.least_ratio else None
    agreed, note = (
        benchmark.agree(ours.answer, peer.answer)
        if peer
        else (True, "not compared" if benchmark.peer else "")
    )
    targets = checked_targets(benchmark, ours, ratio)
    print_row(
        [
            benchmark.name,
            *cells(ours),
            *([benchmark.peer_name, *cells(peer)] if peer else ["", "", ""]),
            f"{ratio:.{int(ratio < 20)}f}×" if ratio else "",
            "; ".join(f"{text} {'met' if met else 'MISSED'}" for text, met in targets.items()),
            note if agreed else f"DIFFER: {note}",
        ]
    )
    return agreed and all(targets.values())


@cache  # two benchmarks may share a peer
def measure_peer(peer: partial, reuse: bool) -> Measurement:
    saved = SAVED / f"{'-'.join([peer.func.__name__, *map(str, peer.args)])}.json"
    if reuse and saved.is_file():
        return Measurement(**json.loads(saved.read_text()))
    measurement = measure(peer)
    SAVED.mkdir(exist_ok=True)
    saved.write_text(json.dumps(asdict(measurement)))
    return measurement


def checked_targets(
    benchmark: Benchmark, ours: Measurement, ratio: float | None
) -> dict[str, bool]:
    targets = {}
    if ratio:
        targets[f"{benchmark.least_ratio}×"] = ratio >= benchmark.least_ratio
    if benchmark.most_seconds:
        targets[f"{benchmark.most_seconds:g} s"] = ours.seconds <= benchmark.most_seconds
    if benchmark.most_megabytes:
        targets[f"{benchmark.most_megabytes} MB"] = ours.megabytes <= benchmark.most_megabytes
    return targets


def cells(measurement: Measurement) -> list[str]:
    return [f"{measurement.seconds:.3g} s", f"{measurement.megabytes:.0f}"]


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    sys.exit(main())
