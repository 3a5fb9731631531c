"""Fits one model on a table that Spark holds.

    spark-submit fit.py linear|logistic 'OPTIONS FOR rg-design' 'PATH/*.csv' MODEL

For example, in this folder:

    spark-submit fit.py logistic '-y pay -x GR,RHOB' ../logs.csv pay.model

The driver and every executor need rg-tools on their own PATH; spark.executorEnv.PATH sets the
executors'. Spark cuts the files into partitions at line ends, and each is given the header. So the
files must all start with the same header, with the rows just below it, and no field may hold a
line break. The model goes to a file, since spark-submit mixes the two streams.
"""

import csv
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from pyspark import RDD, SparkContext, SparkFiles

WINDOW = re.compile(r"\b(lag|smooth|trail|rescale)\s*\(", re.IGNORECASE)
LINES_JUDGED = 6  # enough to tell a title or a row of units from the rows
LINES_A_WRITE = 4096


def pipe(pipeline: str, lines: Iterator[str]) -> str:
    """Unlike RDD.pipe, this keeps the executor's own environment, and reports why a tool failed."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        shell = ["bash", "-o", "pipefail", "-c", pipeline]
        # A tool that stops reading has failed, and its status says so.
        with (
            suppress(BrokenPipeError),
            subprocess.Popen(shell, stdin=subprocess.PIPE, stdout=out, stderr=errors) as tools,
        ):
            assert tools.stdin
            while batch := list(islice(lines, LINES_A_WRITE)):
                text = "\n".join(batch) + "\n"
                if "\N{REPLACEMENT CHARACTER}" in text:
                    raise ValueError("a file is not UTF-8, so Spark has lost letters. Convert it with iconv.")
                tools.stdin.write(text.encode())
        out.seek(0)
        errors.seek(0)
        if tools.wait() != 0:
            raise RuntimeError(errors.read().decode(errors="replace"))
        return out.read().decode()


def is_filled(line: str) -> bool:
    return bool(line.strip(" \t,;|"))


def file_start(records: Iterable[tuple[int, str]]) -> Iterator[tuple[str, ...]]:
    """The first lines of a partition, if it starts a file. A record is a line's offset and its text."""
    start = list(islice(records, LINES_JUDGED))
    if start and start[0][0] == 0:
        yield tuple(line for _, line in start if is_filled(line))


def header_of(lines: tuple[str, ...]) -> str | None:
    """The first line, if the tools take it for the header and all the others for rows."""
    described = pipe("rg-describe --bad-rows fail", iter(lines))
    column = next(csv.DictReader(described.splitlines()))
    return lines[0] if int(column["n"]) + int(column["missing"]) == len(lines) - 1 else None


def shared_header(spark: SparkContext, paths: str) -> str:
    kinds = ("mapred.TextInputFormat", "io.LongWritable", "io.Text")
    records = spark.hadoopFile(paths, *(f"org.apache.hadoop.{kind}" for kind in kinds))
    headers: set[str | None] = set(records.mapPartitions(file_start).filter(bool).map(header_of).collect())
    if not headers or None in headers:
        sys.exit(
            "fit.py: each file must start with one line of names, and have its rows just below\n"
            "  Take out any title, and put units into the names, as in DT[us/ft]."
        )
    if len(headers) > 1:
        listed = "".join(f"    {header}\n" for header in islice(headers, 2))
        sys.exit(f"fit.py: the files' headers differ, as these do:\n{listed}  Give all the same columns and units.")
    return str(headers.pop())


@dataclass
class Table:
    lines: "RDD[str]"
    header: str
    design_options: str

    def partials(self, fitter: str, model: str | None = None) -> str:
        """Each partition's sums, at the model of that name. On a cluster, Spark retries one that fails."""
        # Only these may travel to the executors: an RDD cannot.
        header, pipeline = self.header, f"rg-design -q {self.design_options} | {fitter} --partial"

        def partial(number: int, lines: Iterable[str]) -> Iterator[str]:
            rows = (line for line in lines if line != header)
            first = next(filter(is_filled, rows), None)
            if first is not None:
                at = f"--at {shlex.quote(SparkFiles.get(model))}" if model else ""
                yield pipe(f"{pipeline} --shard {number} {at}", chain([header, first], rows))

        return "".join(self.lines.mapPartitionsWithIndex(partial).collect())


def fit_linear(table: Table, out: str) -> int:
    return subprocess.run(["rg-linfit", "--merge", "-o", out], input=table.partials("rg-linfit").encode()).returncode


def fit_logistic(table: Table, out: str, work: Path) -> int:
    """One Spark session serves every round: the leader's command only asks this script."""
    asks, asking = os.pipe()
    answers = work / "answers"
    os.mkfifo(answers)
    ask = f'echo "$RG_MODEL" > /dev/fd/{asking} && cat {shlex.quote(str(answers))}'
    with subprocess.Popen(["rg-logfit", "-o", out, "--map", ask], pass_fds=[asking]) as leader, open(asks) as models:
        os.close(asking)
        for number, path in enumerate(models):
            with answers.open("wb") as answer:
                model = work / f"round-{number}.model"  # Spark sends a file of one name only once
                model.write_bytes(Path(path.strip()).read_bytes())
                table.lines.context.addFile(str(model))
                answer.write(table.partials("rg-logfit", model.name).encode())
    return leader.returncode


def main() -> int:
    if len(sys.argv) != 5 or sys.argv[1] not in ("linear", "logistic"):
        print(__doc__, file=sys.stderr)
        return 2
    family, options, paths, out = sys.argv[1:]
    if window := WINDOW.search(options):
        sys.exit(
            f"fit.py: {window[1]} needs a group's rows together, and Spark cuts them apart\n"
            "  Keep each group in one file, and fit with ../parallel/fit.sh."
        )
    with SparkContext(appName="rg-tools") as spark, tempfile.TemporaryDirectory() as work:
        table = Table(spark.textFile(paths), shared_header(spark, paths), options)
        if family == "linear":
            return fit_linear(table, out)
        return fit_logistic(table, out, Path(work))


if __name__ == "__main__":
    sys.exit(main())
