"""Gives each tool ten times the input, in each direction, and compares time and memory."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import shapes
from measure import Figure, Step, race, ratio
from peers import self_hosted_tools

FACTOR = 10
LIMIT = 12


def write_files(folder: str, stem: str, extension: str, texts: list[str]) -> str:
    paths = [Path(folder, f"{stem}{number}.{extension}") for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return " ".join(map(str, paths))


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
            large_time, small_time = race(large, small)
            yield ratio(f"  {tool}, {direction}: time", large_time, small_time, LIMIT)
            if large_time < float("inf"):
                more, less = large.peak_megabytes(), small.peak_megabytes()
                yield Figure(
                    f"  {tool}, {direction}: memory", more / less, "x", LIMIT, f"{more:.0f} MB against {less:.0f} MB"
                )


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
