"""Writes figures into the performance page and the README, between their two markers, and draws their chart."""

import math
import os
import platform
import re
from dataclasses import replace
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


def fill(page: Path, sections: list[str]) -> None:
    before, rest = page.read_text().split(START)
    page.write_text(before + "\n\n".join([START, *sections, END]) + rest.split(END)[1])


def with_worst_growth(results: dict[str, list[Figure]]) -> dict[str, list[Figure]]:
    """Put one row in the place of all those on growth."""
    others = {name: group for name, group in results.items() if not name.startswith("growth")}
    growth = [figure for name, group in results.items() if name not in others for figure in group]
    worst = max(growth, key=lambda figure: figure.value)
    return {**others, "growth": [replace(worst, name=f"  the worst of {len(growth)}: {worst.name.strip()}")]}


def write(page: Path, results: dict[str, list[Figure]]) -> None:
    """`results` maps each benchmark's name to its figures. The chart leaves out details."""
    figures = [figure for group in results.values() for figure in group]
    ratios = [figure for figure in figures if figure.unit == "x" and not figure.name.startswith(" ")]
    page.with_suffix(".svg").write_text(chart(ratios))
    sections = [
        f"Measured in one run of `make bench` on {hardware()}.",
        f"![Our times as ratios to those of peers]({page.stem}.svg)",
    ]
    fill(page, sections + [f"### {name}\n\n{table(group)}" for name, group in with_worst_growth(results).items()])


def write_readme(readme: Path, results: dict[str, list[Figure]]) -> None:
    figures = [figure for group in results.values() for figure in group if figure.is_in_readme]
    rows = [f"| {figure.name} | {figure.shown(figure.value)} | {figure.detail} |" for figure in figures]
    fill(readme, ["\n".join([f"| On {hardware()} | Result | From |", "|---|--:|---|", *rows])])
