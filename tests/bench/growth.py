"""Gives each tool ten times the input, in each direction, and compares time and memory."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import sessions
import shapes
from measure import Figure, Step, race, ratio
from peers import self_hosted_tools

FACTOR = 10
LIMIT = 12
TESTS = 100


def write_files(folder: str, stem: str, extension: str, texts: list[str]) -> str:
    paths = [Path(folder, f"{stem}{number}.{extension}") for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return " ".join(map(str, paths))


def compare(name: str, large: Step, small: Step) -> Iterator[Figure]:
    large_time, small_time = race(large, small, rounds=3)
    yield ratio(f"  {name}: time", large_time, small_time, LIMIT)
    if large_time < float("inf"):
        more, less = large.peak_megabytes(), small.peak_megabytes()
        yield Figure(f"  {name}: memory", more / less, "x", LIMIT, f"{more:.0f} MB against {less:.0f} MB")


def grow(tool: str, command: str, extension: str) -> Iterator[Figure]:
    for direction, (size, shape) in (shapes.MU if extension == "mu" else shapes.SUBX).items():
        with tempfile.TemporaryDirectory(dir=".") as folder:
            short_path = Path(folder).name
            small, large = (
                Step(
                    command.format(files=write_files(short_path, stem, extension, shape(count))),
                    status=int(direction == shapes.ERRORS),
                )
                for stem, count in (("s", size), ("l", size * FACTOR))
            )
            yield from compare(f"{tool}, {direction}", large, small)


def of_mu() -> Iterator[Figure]:
    return grow("mu", "mu build {files} -o ours", "mu")


def of_optimizer() -> Iterator[Figure]:
    return grow("mu -O", "mu build -O {files} -o ours", "mu")


def of_subx() -> Iterator[Figure]:
    return grow("subx", "subx build {files} -o ours", "subx")


def of_self_hosted() -> Iterator[Figure]:
    mu, subx = self_hosted_tools()
    yield from grow("self-hosted mu", mu + " {files}", "mu")
    yield from grow("self-hosted subx", subx + " {files} -o ours", "subx")


def of_tests() -> Iterator[Figure]:
    for count in (TESTS, TESTS * FACTOR):
        Path(f"tests-{count}.mu").write_text(shapes.each(count, shapes.MU_TEST))
    for via in ("native", "emulator"):
        small, large = (Step(f"mu test --via {via} tests-{count}.mu") for count in (TESTS, TESTS * FACTOR))
        yield from compare(f"mu test --via {via}, tests", large, small)


def of_language_server() -> Iterator[Figure]:
    for direction, (size, session) in sessions.ALL.items():
        with tempfile.TemporaryDirectory(dir=".") as folder:
            small, large = (
                Step("mu lsp", "replies", stdin=sessions.write(Path(folder, stem).resolve(), session, count))
                for stem, count in (("s", size), ("l", size * FACTOR))
            )
            yield from compare(f"mu lsp, {direction}", large, small)
            sessions.require_answer(Path("replies"), direction)
