"""The benchmarks of the collector: allocation beside malloc and Boehm's collector, and a server beside Redis."""

import shlex
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import Figure, Step, in_readme, race, ratio
from peers import HERE, ROOT, quoted

NODE_SIZE = 32
DROPPED_TREES = 20_000
KV_LOAD = "-q -t set,get,incr -n 1000000 -r 10000 -P 16 -d 100"
KV_DATA_LIMIT = 48 << 20


def trees(program: str, live_megabytes: int) -> Step:
    return Step(f"./{program} {live_megabytes * 1_000_000 // NODE_SIZE} {DROPPED_TREES}", f"{program}.out")


def printed(step: Step) -> tuple[int, float]:
    """Return the count of nodes and the longest pause, in seconds, of the step's latest run."""
    nodes, microseconds = map(int, Path(step.stdout).read_text().split())
    return nodes, microseconds / 1e6


def least_longest_pause(step: Step, rounds: int = 3) -> float:
    pauses = []
    for _ in range(rounds):
        step.run()
        pauses.append(printed(step)[1])
    return min(pauses)


def allocation() -> Iterator[Figure]:
    """Debian builds Boehm's collector for the host alone, so that twin is a 64-bit program."""
    mu, c = (quoted(HERE / f"allocation/trees.{extension}") for extension in ("mu", "c"))
    for line in [
        f"mu build -O {mu} -o optimized",
        f"mu build {mu} -o direct",
        f"gcc -m32 -O2 {c} -o by-malloc",
        f"gcc -O2 -DBOEHM {c} -lgc -o by-boehm",
    ]:
        Step(line).run()
    for live, limit in [(1, 1), (100, None)]:
        steps = [trees(program, live) for program in ("optimized", "direct", "by-malloc", "by-boehm")]
        optimized, direct, malloc, boehm = race(*steps)
        if len({printed(step)[0] for step in steps}) != 1:
            sys.exit("the programs of tests/bench/allocation count different nodes")
        yield in_readme(ratio(f"allocating with -O, {live} MB live, against malloc", optimized, malloc, limit))
        yield ratio("  against Boehm's collector", optimized, boehm)
        yield ratio("  direct code, against malloc", direct, malloc)
        peaks = [step.peak_megabytes() for step in steps]
        yield Figure("  peak memory", peaks[0], "MB", detail=f"malloc {peaks[2]:,.0f} MB, Boehm {peaks[3]:,.0f} MB")
    pauses = [least_longest_pause(trees(program, 100)) for program in ("optimized", "direct", "by-boehm")]
    yield ratio("longest pause with -O, 100 MB live, against Boehm's", pauses[0], pauses[2])
    yield ratio("  direct code", pauses[1], pauses[2])


@contextmanager
def serving(command: str) -> Iterator[int]:
    """Run a server on a free port, which takes the place of {port} in the command."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(shlex.split(command.format(port=port)), stdout=subprocess.DEVNULL) as server:
        try:
            while Step(f"redis-cli -p {port} ping", status=None).run()[1] != 0:
                if server.poll() is not None:
                    sys.exit(f"status {server.returncode} from: {command}")
                time.sleep(0.05)
            yield port
        finally:
            server.kill()


def key_value_server() -> Iterator[Figure]:
    sources = " ".join(map(quoted, sorted((ROOT / "examples/kv").glob("*.mu"))))
    Step(f"mu build -O {sources} -o kv").run()
    with (
        serving(f"prlimit --data={KV_DATA_LIMIT} ./kv {{port}} store.kv") as our_port,
        serving("redis-server --bind 127.0.0.1 --port {port} --save ''") as their_port,
    ):
        ours, theirs = race(*(Step(f"redis-benchmark -p {port} {KV_LOAD}") for port in (our_port, their_port)))
    yield ratio("examples/kv with -O, against redis-server", ours, theirs)
