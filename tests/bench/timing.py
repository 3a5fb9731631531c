"""Whole-process times and peak memory of pipelines."""

import json
import math
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
LEAST_SECONDS, MOST_RUNS = 1.5, 12
LONG_SECONDS = 8  # a peer that takes longer is run once


def start(pipeline: str, prefix: list[str], out: Path) -> float:
    """Runs commands joined by " | ", without a shell, and returns the seconds that they took."""
    stages = pipeline.split(" | ")
    processes: list[subprocess.Popen[bytes]] = []
    with out.open("wb") as sink, tempfile.TemporaryFile() as notes:
        began = time.perf_counter()
        for stage in stages:
            source = processes[-1].stdout if processes else None
            last = len(processes) + 1 == len(stages)
            processes.append(
                subprocess.Popen(
                    prefix + shlex.split(stage), stdin=source, stdout=sink if last else subprocess.PIPE, stderr=notes
                )
            )
            if source:
                source.close()
        failed = [process.wait() for process in processes]
        seconds = time.perf_counter() - began
        if any(failed):
            notes.seek(0)
            raise SystemExit(f"{pipeline} failed:\n{notes.read().decode()}")
    return seconds


@dataclass
class Result:
    name: str
    seconds: float
    answer: float = math.nan
    without_start: float = math.nan
    megabytes: float = math.nan


class Timer:
    def __init__(self, scratch: Path, runs: int) -> None:
        self.out = scratch / "out"
        self.peer_out = scratch / "peer-out"
        self.peaks = scratch / "peaks"
        self.runs = runs

    def wants_more(self, times: list[float]) -> bool:
        """One hiccup of the machine can cover all the runs of a short job, so that gets more."""
        return len(times) < self.runs or (sum(times) < LEAST_SECONDS and len(times) < MOST_RUNS)

    def best(self, pipeline: str) -> float:
        times: list[float] = []
        while self.wants_more(times):
            times.append(start(pipeline, [], self.out))
        return min(times)

    def watched(self, pipeline: str) -> tuple[float, float]:
        """The seconds, and the stages' peaks added up, in MiB. GNU time is small, so they inherit none of ours."""
        self.peaks.write_text("")
        seconds = start(pipeline, ["time", "-f", "%M", "-a", "-o", str(self.peaks)], self.out)
        return seconds, sum(map(int, self.peaks.read_text().split())) / 1024

    def peak(self, pipeline: str) -> float:
        return self.watched(pipeline)[1]

    def ours(self, pipeline: str, answer: Callable[[Path], float]) -> Result:
        megabytes = self.peak(pipeline)
        return Result("rg-tools", self.best(pipeline), answer(self.out), megabytes=megabytes)

    def peer(self, job: str, to_beat: float = math.inf) -> Result:
        """A peer that takes twice as long as another is not run again."""
        feed, _, job = job.rpartition(" | ")
        name = job.split()[0]
        if name.startswith("r_"):
            command = f"{Path(sys.executable).parent}/Rscript {HERE}/peers.R {job[2:]}"
        else:
            command = f"{sys.executable} {HERE}/peers.py {job}"
        command = f"{feed} | {command}" if feed else command
        results: list[Result] = []
        while self.wants_more([result.seconds for result in results]):
            if results and min(result.seconds for result in results) > min(2 * to_beat, LONG_SECONDS):
                break
            self.peer_out.unlink(missing_ok=True)
            seconds, megabytes = self.watched(command)
            printed = json.loads(self.out.read_text())
            results.append(Result(name, seconds, printed["answer"], printed["seconds"], megabytes))
        return min(results, key=lambda result: result.seconds)
