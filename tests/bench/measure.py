"""Times commands and holds the results. A time is the least wall-clock time of interleaved rounds."""

import os
import select
import shlex
import signal
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

PATIENCE_S = 600
# Noise is a small part of a time this long, so an entrant that has run for it gets no more rounds.
ENOUGH_S = 5


@dataclass(frozen=True)
class Figure:
    """One result. `unit` is "x" for a ratio of ours to a peer's. An indented name is that of a detail."""

    name: str
    value: float
    unit: str = "x"
    limit: float | None = None
    detail: str = ""
    is_in_readme: bool = False

    @property
    def is_met(self) -> bool:
        return self.limit is None or self.value <= self.limit

    def shown(self, value: float | None) -> str:
        if value is None:
            return ""
        return f"{value:.2f}x" if self.unit == "x" else f"{value:,.{1 if self.unit == 's' else 0}f} {self.unit}"


def in_readme(figure: Figure) -> Figure:
    return replace(figure, is_in_readme=True)


def ratio(name: str, ours: float, theirs: float, limit: float | None = None) -> Figure:
    return Figure(name, ours / theirs, "x", limit, f"{ours * 1000:,.1f} ms against {theirs * 1000:,.1f} ms")


@dataclass(frozen=True)
class Step:
    """A command line that must exit with `status`. No shell runs it: one costs as much as a small build."""

    line: str
    stdout: str = os.devnull
    status: int | None = 0
    stdin: str = os.devnull
    on_one_core: bool = False

    def run(self, wrapper: Sequence[str] = ()) -> tuple[float, int]:
        """Return the seconds taken and the exit status. A command that takes too long is ended, and takes forever."""
        words = [*wrapper, *shlex.split(self.line)]
        outputs = [(1, self.stdout), (2, "stderr")]
        files = [(os.POSIX_SPAWN_OPEN, fd, path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644) for fd, path in outputs]
        files.append((os.POSIX_SPAWN_OPEN, 0, self.stdin, os.O_RDONLY, 0))
        cores = os.sched_getaffinity(0)
        if self.on_one_core:
            os.sched_setaffinity(0, [min(cores)])
        start = time.perf_counter()
        try:
            process = os.posix_spawnp(words[0], words, os.environ, file_actions=files)
        except FileNotFoundError:
            sys.exit(f"{words[0]} is missing; see --help for what the benchmarks need")
        handle = os.pidfd_open(process)
        has_ended = bool(select.select([handle], [], [], PATIENCE_S)[0])
        seconds = time.perf_counter() - start
        os.close(handle)
        os.sched_setaffinity(0, cores)
        if not has_ended:
            os.kill(process, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
        if has_ended and (status < 0 or self.status not in (None, status)):
            sys.exit(f"status {status} from: {self.line[:200]}\n{Path('stderr').read_text(errors='replace')[:2000]}")
        return seconds if has_ended else float("inf"), status

    def peak_megabytes(self) -> float:
        # A direct child's peak would include this interpreter's memory.
        self.run(["time", "--format=%M", "--output=peak"])
        return int(Path("peak").read_text().split()[-1]) / 1024


def race(*entrants: Step | Sequence[Step], rounds: int = 5) -> list[float]:
    """Return each entrant's best time. An entrant of several steps takes their sum."""
    best = [float("inf")] * len(entrants)
    spent = [0.0] * len(entrants)
    for _ in range(rounds):
        for index, entrant in enumerate(entrants):
            if spent[index] < ENOUGH_S:
                steps = [entrant] if isinstance(entrant, Step) else entrant
                seconds = sum(step.run()[0] for step in steps)
                best[index] = min(best[index], seconds)
                spent[index] += seconds
    return best
