"""Times rg-tools beside its peers, and checks that their answers agree. See rg-benchmarks(7)."""

import argparse
import os
import sys
from pathlib import Path

import cluster
import features
import grid
import growth
import results
import shapes
import wide
from comparison import TITLE_WIDTH, Bench
from tables import Tables
from timing import Timer

SECTIONS = {
    section.__name__: section
    for section in (
        shapes.shapes,
        shapes.absorbed,
        wide.wide,
        features.features,
        features.terms,
        features.describe,
        features.join,
        features.questions,
        results.heldout,
        results.results,
        shapes.dialects,
        shapes.separation,
        shapes.scale,
        growth.growth,
        shapes.threads,
        cluster.shards,
        cluster.spark,
        grid.real,
        grid.grid,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the tables are kept: about 8 GB")
    parser.add_argument("sections", nargs="*", default=list(SECTIONS)[:-1],
                        help=" ".join(SECTIONS) + " (default: all but the grid, which takes hours)")
    parser.add_argument("--only", default="", metavar="REGEX", help="compare only the rows whose title matches")
    parser.add_argument("--alone", action="store_true", help="run no peers")
    parser.add_argument("--runs", type=int, default=3, help="take the median of so many, or of more if short")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shrink", type=int, default=1, help="divide long tables by this, to try the benchmark out")
    arguments = parser.parse_intermixed_args()
    tables = Tables(arguments.folder, arguments.seed, arguments.shrink)
    bench = Bench(tables, Timer(tables.folder, arguments.runs), arguments.only, arguments.alone)
    processor = next(
        (line.split(":")[1].strip() for line in open("/proc/cpuinfo") if line.startswith("model name")), "?"
    )
    cores = len(os.sched_getaffinity(0))
    print(f"{processor}, {cores} cores; Python {sys.version.split()[0]}; medians of {arguments.runs} runs")
    for section in arguments.sections:
        SECTIONS[section](bench)
    print("\nThe lowest ratios")
    for title in sorted(bench.ratios, key=bench.ratios.__getitem__)[:10]:
        print(f"{title:{TITLE_WIDTH}}{bench.ratios[title]:7.1f}x")
    if bench.failures:
        raise SystemExit("Failed: " + "; ".join(bench.failures))


if __name__ == "__main__":
    main()
