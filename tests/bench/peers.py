"""The benchmarks that set our tools beside others on the same work. Each checks that the programs built agree."""

import os
import shlex
import statistics
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from measure import Figure, Step, in_readme, race, ratio

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
KERNELS = sorted((HERE / "kernels").glob("*.mu"))
# Each makes a program of about a million lines.
ASSEMBLY_FUNCTIONS = 24000
MU_FUNCTIONS = 16000
C_START = 'int main(void); void _start(void) { int s = main(); __asm__("int $0x80" :: "a"(1), "b"(s)); }\n'
HELLO_MU = 'fn main -> _: int {\n  print "hello\\n"\n  return 0\n}\n'
HELLO_C = '#include <stdio.h>\nint main(void) { puts("hello"); return 0; }\n'
SSE = "-msse2 -mfpmath=sse"
TCC = Step("i386-tcc -nostdlib -static start.c big.c -o by-tcc")


def quoted(path: Path) -> str:
    return shlex.quote(str(path))


def make(target: str) -> Step:
    return Step(f"make -C {quoted(ROOT)} {target}")


@cache
def self_hosted_tools() -> tuple[str, str]:
    """Build the self-hosted mu and subx, and return their commands."""
    make("bootstrap").run()
    return quoted(ROOT / "build/bootstrap/mu"), quoted(ROOT / "build/bootstrap/subx")


def generate(script: str, flavour: str, functions: int) -> None:
    Step(f"{shlex.quote(sys.executable)} {quoted(HERE / script)} {flavour} {functions}", f"big.{flavour}").run()


@cache
def generate_mu_and_c() -> None:
    for flavour in ("mu", "c"):
        generate("generate_mu.py", flavour, MU_FUNCTIONS)
    Path("start.c").write_text(C_START)


def require_same_checksum(*programs: str) -> None:
    statuses = {program: Step(f"./{program}", status=None).run()[1] for program in programs}
    if len(set(statuses.values())) != 1:
        sys.exit(f"checksums differ: {statuses}")


def build_figures(
    tool: str, source: str, peers: dict[str, list[Step]], limit: float, memory: int, one_core_limit: float | None = None
) -> Iterator[Figure]:
    default = Step(f"{tool} build {source} -o ours")
    one_core = Step(f"{tool} build {source} -o ours-on-one-core", on_one_core=True)
    stripped = Step(f"{tool} build --strip {source} -o ours-stripped")
    ours, alone, without_lines, *times = race(default, one_core, stripped, *peers.values(), rounds=7)
    theirs, peer = min(zip(times, peers, strict=True))
    yield in_readme(ratio(f"{tool} build of a million lines, against {peer}", ours, theirs, limit))
    yield in_readme(ratio(f"{tool} build on one core, against {peer}", alone, theirs, one_core_limit))
    yield ratio(f"{tool} build --strip, against {peer}", without_lines, theirs)
    yield ratio(f"  {tool} build, against --strip", ours, without_lines, 1.5)
    yield Figure(f"{tool} build, peak memory", default.peak_megabytes(), "MB", memory)


def assemble() -> Iterator[Figure]:
    for flavour in ("subx", "fasm", "gas"):
        generate("generate_assembly.py", flavour, ASSEMBLY_FUNCTIONS)
    peers = {
        "fasm": [Step("fasm -m 262144 big.fasm by-fasm")],
        "as + ld": [Step("as --32 big.gas -o big.o"), Step("ld -s -m elf_i386 big.o -o by-gas")],
    }
    yield from build_figures("subx", "big.subx", peers, limit=0.2, memory=100)
    require_same_checksum("ours", "ours-on-one-core", "ours-stripped", "by-gas")


def compile_directly() -> Iterator[Figure]:
    generate_mu_and_c()
    yield from build_figures("mu", "big.mu", {"tcc": [TCC]}, limit=0.8, memory=250, one_core_limit=1.2)
    require_same_checksum("ours", "ours-on-one-core", "ours-stripped", "by-tcc")


def compile_optimized() -> Iterator[Figure]:
    generate_mu_and_c()
    gcc = Step("gcc -O0 -m32 -fno-pie -no-pie big.c -o by-gcc")
    ours, theirs = race(Step("mu build -O big.mu -o ours"), gcc, rounds=3)
    require_same_checksum("ours", "by-gcc")
    yield ratio("mu build -O, against gcc -O0", ours, theirs, 0.25)


def self_hosted() -> Iterator[Figure]:
    generate_mu_and_c()
    mu, subx = self_hosted_tools()
    ours, theirs = race([Step(f"{mu} big.mu", "emitted.subx"), Step(f"{subx} emitted.subx -o ours")], TCC, rounds=3)
    require_same_checksum("ours", "by-tcc")
    yield ratio("self-hosted mu and subx, against tcc", ours, theirs, 15)


def bootstrap() -> Iterator[Figure]:
    self_hosted_tools()
    for target, limit in (("bootstrap", 5), ("from-seed", 3)):
        seconds = race(make(f"--always-make {target}"), rounds=2)[0]
        yield in_readme(Figure(f"make {target}", seconds, "s", limit, "once the Rust tools are built"))


def first_build() -> Iterator[Figure]:
    before = os.times()
    seconds = Step(f"env CARGO_TARGET_DIR={quoted(Path('fresh').resolve())} {make('build').line}").run()[0]
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    yield in_readme(
        Figure("building the Rust tools from nothing", seconds, "s", None, f"{processor:.0f} s of CPU time")
    )


def hello() -> Iterator[Figure]:
    Path("hello.mu").write_text(HELLO_MU)
    Path("hello.c").write_text(HELLO_C)
    ours, theirs = race(Step("mu build hello.mu -o ours"), Step("tcc hello.c -o by-tcc"), rounds=200)
    for program in ("ours", "by-tcc"):
        Step(f"./{program}", "printed").run()
        require_printed("printed", b"hello\n", program)
    yield ratio("mu build of hello world, against tcc", ours, theirs, 1)
    Step("mu build --strip hello.mu -o ours").run()
    yield Figure("hello world with --strip, size", Path("ours").stat().st_size, "bytes", 4095)


def require_printed(file: str, expected: bytes, program: str) -> None:
    if Path(file).read_bytes() != expected:
        sys.exit(f"{program} printed the wrong result")


def time_kernel(source: Path) -> dict[str, float]:
    """Build a kernel in both of our ways and its C twin in three, and race all five."""
    twin = source.with_suffix(".c")
    # gcc -O2 gets SSE only where floats need it: with it on, gcc 12 makes matmul four times slower.
    peers = {"gcc -O2": SSE if "float" in twin.read_text() else "", "gcc -O3": SSE, "clang -O3": SSE}
    builds = {"direct": f"mu build {quoted(source)}", "-O": f"mu build -O {quoted(source)}"}
    builds |= {peer: f"{peer} -m32 -fno-pie -no-pie {flags} {quoted(twin)}" for peer, flags in peers.items()}
    entrants = []
    for number, build in enumerate(builds.values()):
        Step(f"{build} -o kernel-{number}").run()
        entrants.append(Step(f"./kernel-{number}", f"printed-{number}"))
    times = race(*entrants, rounds=9)
    for name, entrant in zip(builds, entrants, strict=True):
        require_printed(entrant.stdout, source.with_suffix(".out").read_bytes(), f"{source.stem} by {name}")
    return dict(zip(builds, times, strict=True))


def mean(title: str, ratios: list[float], limit: float | None = None) -> Figure:
    return Figure(title, statistics.geometric_mean(ratios), "x", limit, f"geometric mean of {len(ratios)} kernels")


def kernels() -> Iterator[Figure]:
    all_times = []
    for source in KERNELS:
        times = time_kernel(source)
        fastest = min(times.keys() - {"direct", "-O"}, key=times.__getitem__)
        all_times.append({**times, "fastest": times[fastest]})
        figure = ratio(f"  {source.stem} with -O, against {fastest}", times["-O"], times[fastest])
        yield replace(figure, detail=f"{figure.detail}; direct {times['direct'] * 1000:,.1f} ms")

    def ratios(ours: str, theirs: str) -> list[float]:
        return [times[ours] / times[theirs] for times in all_times]

    yield in_readme(mean("mu -O's code, against the fastest C", ratios("-O", "fastest"), 1))
    yield Figure("  its worst kernel", max(ratios("-O", "fastest")), "x", 1.4)
    yield in_readme(mean("direct code, against the fastest C", ratios("direct", "fastest")))
    yield mean("mu -O's code, against gcc -O2's", ratios("-O", "gcc -O2"))
    yield mean("direct code, against gcc -O2's", ratios("direct", "gcc -O2"), 2)


def programs() -> Iterator[Figure]:
    """Race two of the examples against the system's own commands, on an archive of the C headers."""
    Step("tar -chf headers.tar -C /usr include").run()
    Step("gzip -kf headers.tar").run()
    for example, peer, file in [("gunzip", "gzip -d", "headers.tar.gz"), ("sha256sum", "sha256sum", "headers.tar")]:
        sources = " ".join(map(quoted, sorted((ROOT / "examples" / example).glob("*.mu"))))
        Step(f"mu build -O {sources} -o {example}").run()
        ours, theirs = race(Step(f"sh -c './{example} < {file}'", "ours"), Step(f"sh -c '{peer} < {file}'", "theirs"))
        require_printed("ours", Path("theirs").read_bytes(), f"examples/{example}")
        yield ratio(f"examples/{example} with -O, against {peer}", ours, theirs)


def emulator() -> Iterator[Figure]:
    """Each run takes seconds even with -O, so one round is enough."""
    ratios = []
    for source in KERNELS:
        Step(f"mu build -O {quoted(source)} -o ours").run()
        ours, theirs = race(Step("subx run ours --via emulator", "printed"), Step("qemu-i386 ours"), rounds=1)
        require_printed("printed", source.with_suffix(".out").read_bytes(), source.name)
        ratios.append(ours / theirs)
    yield mean("emulator, against qemu-i386", ratios, 15)
    yield Figure("  its worst kernel", max(ratios))
