"""Times rg-tools beside its peers, and checks that their answers agree. See rg-benchmarks(7)."""

import argparse
import os
import sys
from pathlib import Path

import cluster
import features
import growth
import shapes
from comparison import Bench
from tables import Tables
from timing import Timer

SECTIONS = {
    section.__name__: section
    for section in (
        shapes.shapes,
        shapes.absorbed,
        features.features,
        features.terms,
        features.describe,
        features.join,
        features.questions,
        shapes.dialects,
        shapes.separation,
        shapes.scale,
        growth.growth,
        shapes.threads,
        cluster.shards,
        cluster.spark,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the tables are kept: about 8 GB")
    parser.add_argument("sections", nargs="*", default=list(SECTIONS), help=" ".join(SECTIONS))
    parser.add_argument("--only", default="", help="compare only the rows whose title has this")
    parser.add_argument("--alone", action="store_true", help="run no peers")
    parser.add_argument("--runs", type=int, default=3, help="take the best of so many, or of more if short")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_intermixed_args()
    tables = Tables(arguments.folder, arguments.seed)
    bench = Bench(tables, Timer(tables.folder, arguments.runs), arguments.only, arguments.alone)
    processor = next(
        (line.split(":")[1].strip() for line in open("/proc/cpuinfo") if line.startswith("model name")), "?"
    )
    print(
        f"{processor}, {len(os.sched_getaffinity(0))} cores; Python {sys.version.split()[0]}; best of {arguments.runs}"
    )
    for section in arguments.sections:
        SECTIONS[section](bench)


if __name__ == "__main__":
    main()
