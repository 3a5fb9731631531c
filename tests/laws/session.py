"""Runs shell commands in a folder, and remembers them so that a failure can be repeated by hand."""

import csv
import io
import subprocess
from pathlib import Path

from case import Row

TIME_LIMIT = 10


class Inapplicable(Exception):
    """The law says nothing of this case."""


class Refused(Exception):
    """A tool refused its input, as it may."""


class Violation(Exception):
    """A law does not hold. Shrinking keeps to violations of the same kind."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def parse_table(text: str) -> list[Row]:
    return list(csv.DictReader(line for line in text.splitlines() if not line.startswith("#")))


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.transcript: list[str] = []

    def write(self, name: str, rows: list[Row], columns: list[str]) -> None:
        text = io.StringIO()
        writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        (self.folder / name).write_text(text.getvalue())
        self.transcript.append(f"cat >{name} <<END\n{text.getvalue()}END")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def remark(self, text: str) -> None:
        self.transcript.append(f"# {text}")

    def run(self, command: str) -> str:
        self.transcript.append(command)
        # The statuses of a pipeline are printed apart, since a later stage's refusal would hide a crash.
        script = command + '\necho "${PIPESTATUS[*]}" >&2'
        # timeout ends the whole pipeline, and not just the shell.
        done = subprocess.run(["timeout", str(TIME_LIMIT), "bash", "-c", script], cwd=self.folder,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise Violation("no answer", command)
        *messages, last_line = done.stderr.splitlines()
        statuses = set(last_line.split())
        if statuses - {"0", "1", "2", "141"}:
            raise Violation("crash", f"status {last_line}: {command}\n" + "\n".join(messages))
        if statuses != {"0"}:
            raise Refused("\n".join(messages))
        return done.stdout

    def table(self, command: str) -> list[Row]:
        return parse_table(self.run(command))
