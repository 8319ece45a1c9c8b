"""Write font.subx from the files of Debian's `unifont` package, with the folder that holds them as the argument."""

import sys
from pathlib import Path

GLYPH_COUNT = 0x1100
CELL_HEIGHT = 16
WIDE, COMBINING = 1, 2
ENTRIES_IN_A_LINE = 16

NOTICE = (
    "Glyphs from GNU Unifont. Copyright (c) 1998-2022 Roman Czyborra, Paul Hardy, Qianqian Fang, Andrew Miller, "
    "Johnnie Weaver, David Corbett, Nils Moskopp, Rebecca Bettencourt, et al. "
    "Licensed under the SIL Open Font License, Version 1.1: https://openfontlicense.org"
)

HEAD = f"""\
# The font, as glyphs.mu describes it. make-font.py has written this file.
#
# These are the glyphs of GNU Unifont below U+{GLYPH_COUNT:04X}, with a blank for U+0000. Unlike the rest of the library
# they are under the SIL Open Font License, which is in FONT-LICENSE. Every image holds the notice below.

== code

__font-index:
  b8/copy-to-eax $__font:index/imm32
  c3/return

__font-cells:
  b8/copy-to-eax $__font:cells/imm32
  c3/return

__Font:
  text "{NOTICE}"
"""


def read_table(path: Path) -> dict[int, str]:
    """Each line is a code point in hex, a colon, and what there is to say of it."""
    rows = (line.split(":") for line in path.read_text().split())
    return {int(code, 16): value for code, value in rows}


def cells_of(glyph: bytes) -> list[bytes]:
    """A wide glyph has two bytes in each row, and becomes its left cell and then its right."""
    count = len(glyph) // CELL_HEIGHT
    return [glyph[column::count] for column in range(count)]


def font_text(folder: Path) -> str:
    glyphs = read_table(folder / "unifont.hex") | {0: "00" * CELL_HEIGHT}
    marks = read_table(folder / "plane00-combining.txt")
    entries: list[str] = []
    cells: list[bytes] = []
    for code in range(GLYPH_COUNT):
        own = cells_of(bytes.fromhex(glyphs[code]))
        entry = len(cells) << 2 | (WIDE if len(own) == 2 else 0) | (COMBINING if code in marks else 0)
        entries.append(entry.to_bytes(2, "little").hex(" "))
        cells += own
    index = [" ".join(entries[at : at + ENTRIES_IN_A_LINE]) for at in range(0, GLYPH_COUNT, ENTRIES_IN_A_LINE)]
    lines = ["$__font:index:", *(f"  bytes {line}" for line in index)]
    lines += ["$__font:cells:", *(f"  bytes {cell.hex(' ')}" for cell in cells)]
    return HEAD + "\n".join(lines) + "\n"


if __name__ == "__main__":
    source = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/unifont")
    Path(__file__).with_name("font.subx").write_text(font_text(source))
