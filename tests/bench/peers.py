"""The benchmarks that set our tools beside others on the same work. Each checks that the programs built agree."""

import shlex
import statistics
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from measure import Figure, Step, race, ratio

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
KERNELS = sorted((HERE / "kernels").glob("*.mu"))
# Each makes a program of about a million lines.
ASSEMBLY_FUNCTIONS = 24000
MU_FUNCTIONS = 16000
C_START = 'int main(void); void _start(void) { int s = main(); __asm__("int $0x80" :: "a"(1), "b"(s)); }\n'
HELLO_MU = 'fn main -> _/ebx: int {\n  print-string 0/screen, "hello\\n"\n  return 0\n}\n'
HELLO_C = '#include <stdio.h>\nint main(void) { puts("hello"); return 0; }\n'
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


def build_figures(tool: str, source: str, peers: dict[str, list[Step]], limit: float, memory: int) -> Iterator[Figure]:
    stripped = Step(f"{tool} build --strip {source} -o ours")
    one_thread = Step(f"{tool} build --strip {source} -o ours-on-one-thread", threads=1)
    default = Step(f"{tool} build {source} -o ours-with-lines")
    ours, alone, with_lines, *times = race(stripped, one_thread, default, *peers.values(), rounds=7)
    theirs, peer = min(zip(times, peers, strict=True))
    yield ratio(f"{tool} build --strip, against {peer}", ours, theirs, limit)
    yield ratio(f"{tool} build --strip on one thread, against {peer}", alone, theirs)
    yield ratio(f"{tool} build, against --strip", with_lines, ours, 1.5)
    yield Figure(f"{tool} build --strip, peak memory", stripped.peak_megabytes(), "MB", memory)


def assemble() -> Iterator[Figure]:
    for flavour in ("subx", "fasm", "gas"):
        generate("generate_assembly.py", flavour, ASSEMBLY_FUNCTIONS)
    peers = {
        "fasm": [Step("fasm -m 262144 big.fasm by-fasm")],
        "as + ld": [Step("as --32 big.gas -o big.o"), Step("ld -s -m elf_i386 big.o -o by-gas")],
    }
    yield from build_figures("subx", "big.subx", peers, limit=0.2, memory=100)
    require_same_checksum("ours", "ours-on-one-thread", "ours-with-lines", "by-gas")


def compile_directly() -> Iterator[Figure]:
    generate_mu_and_c()
    yield from build_figures("mu", "big.mu", {"tcc": [TCC]}, limit=1.5, memory=250)
    require_same_checksum("ours", "ours-on-one-thread", "ours-with-lines", "by-tcc")


def compile_optimized() -> Iterator[Figure]:
    generate_mu_and_c()
    gcc = Step("gcc -O0 -m32 -fno-pie -no-pie big.c -o by-gcc")
    ours, theirs = race(Step("mu build -O --strip big.mu -o ours"), gcc, rounds=3)
    require_same_checksum("ours", "by-gcc")
    yield ratio("mu build -O --strip, against gcc -O0", ours, theirs, 0.25)


def self_hosted() -> Iterator[Figure]:
    generate_mu_and_c()
    mu, subx = self_hosted_tools()
    ours, theirs = race([Step(f"{mu} big.mu", "emitted.subx"), Step(f"{subx} emitted.subx -o ours")], TCC, rounds=3)
    require_same_checksum("ours", "by-tcc")
    yield ratio("self-hosted mu and subx, against tcc", ours, theirs, 15)


def bootstrap() -> Iterator[Figure]:
    self_hosted_tools()
    for target, limit in (("bootstrap", 5), ("from-seed", 10)):
        yield Figure(f"make {target}", race(make(f"--always-make {target}"), rounds=2)[0], "s", limit)


def hello() -> Iterator[Figure]:
    Path("hello.mu").write_text(HELLO_MU)
    Path("hello.c").write_text(HELLO_C)
    ours, theirs = race(Step("mu build hello.mu -o ours"), Step("tcc hello.c -o by-tcc"), rounds=200)
    for program in ("ours", "by-tcc"):
        Step(f"./{program}", "printed").run()
        require_printed(b"hello\n", program)
    yield ratio("mu build of hello world, against tcc", ours, theirs, 1)
    Step("mu build --strip hello.mu -o ours").run()
    yield Figure("hello world with --strip, size", Path("ours").stat().st_size, "bytes", 4095)


def require_printed(expected: bytes, program: str) -> None:
    if Path("printed").read_bytes() != expected:
        sys.exit(f"{program} printed the wrong result")


def race_kernels(
    title: str, flags: str, runners: tuple[str, str], rounds: int, limit: float, limit_of_each: float | None = None
) -> Iterator[Figure]:
    """Race two command lines on each kernel, which is built as `ours`, and its C twin as `by-gcc`."""
    ratios = []
    for source in KERNELS:
        twin = source.with_suffix(".c")
        # SSE only where floats need it: with it on, gcc 12 makes matmul four times slower.
        sse = "-msse2 -mfpmath=sse" if "float" in twin.read_text() else ""
        Step(f"gcc -O2 -m32 -fno-pie -no-pie {sse} {quoted(twin)} -o by-gcc").run()
        Step(f"mu build {flags} {quoted(source)} -o ours").run()
        ours, theirs = race(Step(runners[0], "printed"), Step(runners[1]), rounds=rounds)
        require_printed(source.with_suffix(".out").read_bytes(), source.name)
        ratios.append(ours / theirs)
        yield ratio(f"  {source.stem}", ours, theirs, limit_of_each)
    yield Figure(title, statistics.geometric_mean(ratios), "x", limit, f"geometric mean of {len(ratios)} kernels")


def kernels() -> Iterator[Figure]:
    return race_kernels("direct code, against gcc -O2's", "", ("./ours", "./by-gcc"), rounds=5, limit=2)


def optimized_kernels() -> Iterator[Figure]:
    runners = ("./ours", "./by-gcc")
    return race_kernels("-O code, against gcc -O2's", "-O", runners, rounds=5, limit=1.15, limit_of_each=1.8)


def emulator() -> Iterator[Figure]:
    runners = ("subx run ours --via emulator", "qemu-i386 ours")
    return race_kernels("emulator, against qemu-i386", "", runners, rounds=2, limit=15)
