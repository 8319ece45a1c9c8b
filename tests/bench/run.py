"""Measure the toolchain beside its peers, and hold each figure against the project's limit for it.

Needs an x86 Linux host, and Debian's fasm, tcc, binutils, gcc-multilib, clang, qemu-user, time, libgc-dev,
redis-server, redis-tools and qemu-system-x86.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import bare_pc
import growth
import language_server
import memory
import page
import peers
from measure import Figure

BENCHMARKS = {
    "assemble": peers.assemble,
    "compile": peers.compile_directly,
    "compile-optimized": peers.compile_optimized,
    "hello": peers.hello,
    "kernels": peers.kernels,
    "programs": peers.programs,
    "allocation": memory.allocation,
    "kv": memory.key_value_server,
    "pc": bare_pc.booting_and_drawing,
    "self-hosted": peers.self_hosted,
    "first-build": peers.first_build,
    "bootstrap": peers.bootstrap,
    "emulator": peers.emulator,
    "language-server": language_server.answers,
    "growth-mu": growth.of_mu,
    "growth-optimized": growth.of_optimizer,
    "growth-subx": growth.of_subx,
    "growth-self-hosted": growth.of_self_hosted,
    "growth-tests": growth.of_tests,
    "growth-language-server": growth.of_language_server,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ", ".join(BENCHMARKS)
    parser.add_argument(
        "names", nargs="*", metavar="BENCHMARK", help=f"{names}, or growth for all of those; default: all"
    )
    parser.add_argument("--bin", type=Path, default=peers.ROOT / "target/release", help="folder that holds mu and subx")
    parser.add_argument("--write", action="store_true", help="put the figures in README.md and docs/performance.md")
    parser.add_argument("--check", action="store_true", help="exit 1 if a figure is past its limit")
    options = parser.parse_args()
    if unknown := set(options.names) - {*BENCHMARKS, "growth"}:
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if options.write and options.names:
        parser.error("--write needs every benchmark")
    return options


def is_chosen(name: str, names: list[str]) -> bool:
    return not names or name in names or ("growth" in names and name.startswith("growth"))


def show(figure: Figure) -> Figure:
    verdict = "" if figure.limit is None else f"{'within' if figure.is_met else 'MISSED'} {figure.shown(figure.limit)}"
    print(f"{figure.name:52} {figure.shown(figure.value):>11}  {verdict:18} {figure.detail}".rstrip(), flush=True)
    return figure


def main() -> int:
    options = parse_arguments()
    os.environ["PATH"] = f"{options.bin.resolve()}{os.pathsep}{os.environ['PATH']}"
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_CACHE_HOME"] = scratch
        for name, benchmark in BENCHMARKS.items():
            if is_chosen(name, options.names):
                print(f"== {name}", flush=True)
                results[name] = [show(figure) for figure in benchmark()]
    if options.write:
        page.write(peers.ROOT / "docs/performance.md", results)
        page.write_readme(peers.ROOT / "README.md", results)
    verdicts = [figure.is_met for figures in results.values() for figure in figures if figure.limit is not None]
    print(f"{sum(verdicts)} of {len(verdicts)} figures are within their limits")
    return int(options.check and not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
