"""The benchmarks of the PC target, in QEMU with no KVM."""

from collections.abc import Iterator
from pathlib import Path

from measure import Figure, Step, race, ratio
from peers import HERE, quoted

TICKS_PER_SECOND = 18.2
HELLO = 'fn main {\n  print "hello\\n"\n}\n'
# It ends QEMU by its debug exit, so its time is that of QEMU and the BIOS alone.
LEAST_BOOT = "bits 16\n== code 0x7c00\n  e6/write-port 0xf4/imm8\n  pad-to 0x7dfe\n  bytes 55 aa\n"
BARE_QEMU = "qemu-system-i386 -m 256 -nic none -display none -device isa-debug-exit,iobase=0xf4"


def first_picture() -> Figure:
    Path("hello-pc.mu").write_text(HELLO)
    Path("least.subx").write_text(LEAST_BOOT)
    Step("subx build --flat least.subx").run()
    ours = Step("mu run --target pc hello-pc.mu --screenshot hello.png")
    theirs = Step(f"{BARE_QEMU} -drive file=least.bin,format=raw", status=None)
    return ratio("source to first picture, against booting nothing", *race(ours, theirs))


def booting_and_drawing() -> Iterator[Figure]:
    yield first_picture()
    Step(f"mu run -O --target pc {quoted(HERE / 'pc/draw.mu')} --screenshot drawn.png", "printed").run()
    for kind, frames, ticks in map(str.split, Path("printed").read_text().splitlines()):
        microseconds = int(ticks) / TICKS_PER_SECOND / int(frames) * 1e6
        yield Figure(f"  a screen of {kind}, with -O", microseconds, "µs")
