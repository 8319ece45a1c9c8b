"""Writes figures into the performance page, between its two markers, and draws their chart beside it."""

import math
import os
import platform
import re
from html import escape
from pathlib import Path

from measure import Figure

START, END = "<!-- figures -->", "<!-- /figures -->"
LABEL_WIDTH, PLOT_WIDTH, ROW_HEIGHT = 350, 420, 26
FASTER, SLOWER = "#2a7f62", "#b8651b"


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, Linux"


def table(figures: list[Figure]) -> str:
    rows = ["| Measure | Result | Limit | From |", "|---|--:|--:|---|"]
    for figure in figures:
        limit = figure.shown(figure.limit) + ("" if figure.is_met else " (missed)")
        rows.append(f"| {figure.name.strip()} | {figure.shown(figure.value)} | {limit} | {figure.detail} |")
    return "\n".join(rows)


def chart(figures: list[Figure]) -> str:
    """Bars on a logarithmic scale, which start from the peer's time."""
    lowest = math.floor(math.log10(min(0.5, *(figure.value for figure in figures)) / 2))
    highest = math.ceil(math.log10(max(2, *(figure.value for figure in figures)) * 2))

    def x(value: float) -> float:
        return round(LABEL_WIDTH + PLOT_WIDTH * (math.log10(value) - lowest) / (highest - lowest), 1)

    def text(left: float, top: float, anchor: str, words: str) -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}">{escape(words)}</text>'

    bottom = ROW_HEIGHT * (len(figures) + 1.5)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {LABEL_WIDTH + PLOT_WIDTH + 30} {bottom + ROW_HEIGHT}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LABEL_WIDTH + PLOT_WIDTH / 2, 20, "middle", "Our time divided by the other's: left is faster"),
    ]
    for power in range(lowest, highest + 1):
        colour = "#444" if power == 0 else "#ddd"
        parts.append(f'<path d="M{x(10**power)} {ROW_HEIGHT + 6}V{bottom}" stroke="{colour}"/>')
        parts.append(text(x(10**power), bottom + 16, "middle", f"{10**power:g}x"))
    for row, figure in enumerate(figures):
        middle, end, is_faster = ROW_HEIGHT * (row + 2), x(figure.value), figure.value <= 1
        parts.append(text(LABEL_WIDTH - 10, middle + 4, "end", figure.name))
        parts.append(f'<path d="M{x(1)} {middle}H{end}" stroke="{FASTER if is_faster else SLOWER}" stroke-width="16"/>')
        label_x, anchor = (end - 5, "end") if is_faster else (end + 5, "start")
        parts.append(text(label_x, middle + 4, anchor, figure.shown(figure.value)))
    return "\n".join([*parts, "</svg>\n"])


def write(page: Path, results: dict[str, list[Figure]]) -> None:
    """`results` maps each benchmark's name to its figures. An indented name is a detail, which the chart leaves out."""
    figures = [figure for group in results.values() for figure in group]
    headlines = [figure for figure in figures if figure.unit == "x" and not figure.name.startswith(" ")]
    sections = [f"Measured in one run of `make bench` on {hardware()}."]
    if headlines:
        page.with_suffix(".svg").write_text(chart(headlines))
        sections.append(f"![Our times as ratios to those of peers]({page.stem}.svg)")
    sections += [f"### {name}\n\n{table(group)}" for name, group in results.items()]
    before, _, rest = (page.read_text() if page.exists() else "# Performance\n\n").partition(START)
    after = rest.partition(END)[2] or "\n"
    page.write_text(before + "\n\n".join([START, *sections, END]) + after)
