"""Fits one model on a table that Spark holds.

    spark-submit fit.py linear|logistic 'OPTIONS FOR rg-design' 'PATH/*.csv' MODEL

Every executor needs rg-tools on its PATH. Spark cuts its partitions at line ends, so no field
may hold a line break. The model goes to a file, since spark-submit mixes the two streams.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark import RDD, SparkContext


def partials(rows: "RDD[str]", pipeline: str) -> str:
    """Pipes each partition through the pipeline. Spark retries one that fails."""
    command = shlex.join(["bash", "-o", "pipefail", "-c", pipeline])
    return "\n".join(rows.pipe(command, dict(os.environ), checkCode=True).collect()) + "\n"


def fit_linear(rows: "RDD[str]", design: str, out: str) -> int:
    sums = partials(rows, f"{design} | rg-linfit --partial")
    merge = ["rg-linfit", "--merge", "-o", out, "--shards", str(rows.getNumPartitions())]
    return subprocess.run(merge, input=sums, text=True).returncode


def fit_logistic(rows: "RDD[str]", design: str, out: str, work: Path) -> int:
    """One Spark session serves every round: the leader's command only asks this script."""
    asks, asking = os.pipe()
    answers = work / "answers"
    os.mkfifo(answers)
    ask = f'echo "$RG_MODEL" > /dev/fd/{asking} && cat {shlex.quote(str(answers))}'
    lead = ["rg-logfit", "-o", out, "--shards", str(rows.getNumPartitions()), "--map", ask]
    with subprocess.Popen(lead, pass_fds=[asking]) as leader, open(asks) as models:
        os.close(asking)
        for number, path in enumerate(models):
            with answers.open("w") as answer:
                model = work / f"round-{number}.model"
                model.write_bytes(Path(path.strip()).read_bytes())
                rows.context.addFile(str(model))  # to each executor's working folder
                answer.write(partials(rows, f"{design} | rg-logfit --partial --at {model.name}"))
    return leader.returncode


def main() -> int:
    family, options, paths, out = sys.argv[1:]
    with SparkContext(appName="rg-tools") as spark, tempfile.TemporaryDirectory() as work:
        rows = spark.textFile(paths)
        # Most partitions have no header, and those that do only repeat these names.
        design = f"rg-design -q --names {shlex.quote(rows.first())} {options}"
        if family == "linear":
            return fit_linear(rows, design, out)
        return fit_logistic(rows, design, out, Path(work))


if __name__ == "__main__":
    sys.exit(main())
