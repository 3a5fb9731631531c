"""Whole-process times and peak memory of pipelines."""

import json
import math
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
LEAST_SECONDS, MOST_RUNS = 1.5, 12
LONG_SECONDS = 10  # a peer that takes longer is timed once


class Failure(Exception):
    """A pipeline has failed, or two answers differ."""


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
            raise Failure(f"{pipeline} failed:\n{notes.read().decode()}")
    return seconds


@dataclass
class Result:
    name: str
    command: str = ""
    answer: float = math.nan
    megabytes: float = math.nan
    times: list[float] = field(default_factory=list)
    times_without_start: list[float] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(self.times or [math.nan])

    @property
    def without_start(self) -> float:
        return statistics.median(self.times_without_start or [math.nan])


def peer_command(job: str) -> Result:
    feed, _, job = job.rpartition(" | ")
    name = job.split()[0]
    if name.startswith("r_"):
        command = f"{Path(sys.executable).parent}/Rscript {HERE}/peers.R {job[2:]}"
    else:
        command = f"{sys.executable} {HERE}/peers.py {job}"
    return Result(name, f"{feed} | {command}" if feed else command)


class Timer:
    def __init__(self, scratch: Path, runs: int) -> None:
        self.out = scratch / "out"
        self.peer_out = scratch / "peer-out"
        self.peer_answer = scratch / "peer-answer"
        self.peaks = scratch / "peaks"
        self.runs = runs

    def watched(self, pipeline: str, out: Path) -> tuple[float, float]:
        """The seconds, and the stages' peaks added up, in MiB. GNU time is small, so they inherit none of ours."""
        self.peaks.write_text("")
        seconds = start(pipeline, ["time", "-f", "%M", "-a", "-o", str(self.peaks)], out)
        return seconds, sum(map(int, self.peaks.read_text().split())) / 1024

    def peak(self, pipeline: str) -> float:
        return self.watched(pipeline, self.out)[1]

    def record_peer(self, peer: Result, seconds: float) -> None:
        """A peer may leave out of its time a step that ours does not have to take."""
        printed = json.loads(self.peer_answer.read_text())
        peer.answer = printed["answer"]
        peer.times.append(seconds - printed.get("excluded", 0))
        peer.times_without_start.append(printed["seconds"] - printed.get("excluded", 0))

    def wants_more(self, results: list[Result]) -> bool:
        """One hiccup of the machine can cover all the runs of a short job, so those get more."""
        runs, seconds = len(results[0].times), sum(sum(result.times) for result in results)
        return runs < self.runs or (seconds < LEAST_SECONDS and runs < MOST_RUNS)

    def race(self, pipelines: list[str], jobs: list[str]) -> tuple[list[Result], list[Result]]:
        """Our pipelines and the peers' jobs take turns, equally often, after a first run that measures memory."""
        ours = [Result("rg-tools", pipeline, megabytes=self.peak(pipeline)) for pipeline in pipelines]
        peers, repeated = [peer_command(job) for job in jobs], []
        for peer in peers:
            self.peer_out.unlink(missing_ok=True)
            seconds, peer.megabytes = self.watched(peer.command, self.peer_answer)
            if seconds > LONG_SECONDS:
                self.record_peer(peer, seconds)
            else:
                repeated.append(peer)
        while self.wants_more(ours + repeated):
            for result in ours:
                self.out.unlink()
                result.times.append(start(result.command, [], self.out))
            for peer in repeated:
                self.peer_out.unlink(missing_ok=True)
                self.record_peer(peer, start(peer.command, [], self.peer_answer))
        return ours, peers

    def ours(self, pipeline: str, answer: Callable[[Path], float] = lambda _: 0) -> Result:
        [result], _ = self.race([pipeline], [])
        result.answer = answer(self.out)
        return result

    def median(self, pipeline: str) -> float:
        return self.ours(pipeline).seconds
