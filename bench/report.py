"""Turns the JSON output of boxen_bench into Markdown tables of medians and ratios, and into a chart."""

from __future__ import annotations

import argparse
import json
import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from statistics import median
from typing import Any

TITLES = {
    "single": "One test in a plain loop over 4,096 boxes",
    "mask": "BoxArray, 4,096 boxes",
    "bounds": "bounds_of_batch and bounds_of",
    "methods": "Five ways to test a ray",
    "tree": "BoxTree",
    "churn": "Queries after each of 100,000 boxes has moved a hundred times",
    "stall": "The slowest single edit, after reserve",
    "edited": "Queries after those edits",
    "frame": "A frame in which 5% of the boxes move, with 1,000 box queries",
    "cliff": "Scenes that defeat simple trees",
    "scale": "BoxTree by size",
    "lattice": "BoxTree on 64 x 64 x 64 cubes that touch",
    "mesh": "Mesh",
    "awkward": "Batches that suit neither packets nor streams",
    "points": "The nearest point of a mesh",
    "scene": "Scene",
    "pairs": "Mesh against mesh",
    "clashes": "Clashes",
    "contacts": "Convex shapes and characters",
    "ties": "Rays through vertices and edges, by the count of triangles",
    "voxelize": "Voxels, by cells on the longest axis",
    "double": "double against float",
    "threads": "Two threads against one",
    "memory": "Memory",
    "wrong": "Wrong answers on hard cases",
    "leaks": "Rays from inside the closed bunny that miss it",
}

CHARTED = {
    "single/ray": "One ray against one box",
    "mask/box": "A box against 4,096 boxes",
    "tree/build/random": "Building a tree of a million boxes",
    "tree/box/random": "Box queries in it",
    "tree/pairs/random": "All its pairs",
    "tree/moving": "Moving boxes",
    "tree/first_hits/random/camera": "Camera rays at boxes",
    "tree/first_hits/random/random": "Random rays at boxes",
    "mesh/build/bunny": "Building a mesh",
    "mesh/first_hit/bunny/random": "One ray at a mesh",
    "mesh/first_hits/bunny/camera": "Camera rays at a mesh",
    "mesh/first_hits/bunny/random": "Random rays at a mesh",
    "mesh/first_hits/bunny/bounce": "Bounces off a mesh",
    "mesh/any_hits/bunny/sun": "Shadows of the sun",
    "points/nearest_each/bunny/uniform": "Nearest points of a mesh",
    "scene/first_hits/crowd/camera": "Camera rays at 2,000 instances",
    "scene/first_hits/crowd/random": "Random rays at them",
    "pairs/intersects/bunny/anywhere": "Do two posed meshes meet?",
    "pairs/closest_points/bunny/apart": "Their closest points",
    "pairs/self_intersections/bunny": "Self-intersections",
}


@dataclass
class Entry:
    """One contestant of one row, with all its rounds."""

    name: str
    rounds: list[dict[str, Any]] = field(default_factory=list)

    def __getitem__(self, counter: str) -> Any:
        return self.rounds[-1].get(counter)

    @property
    def times(self) -> list[float]:
        return [run["real_time"] / run["items"] for run in self.rounds]

    @property
    def nanoseconds(self) -> float:
        return median(self.times)

    def __str__(self) -> str:
        if self["figure"] is None:
            differing = f" ({self['differing']:,.0f} of {self['cases']:,.0f} differ)" if self["differing"] else ""
            return duration(self.nanoseconds) + differing
        if self["cases"]:
            return f"{self['figure']:,.0f} ({self['figure'] / self['cases']:.1%})" if self["figure"] else "0"
        return f"{self['figure']:.1f}"


Rows = dict[str, list[Entry]]


@dataclass
class Comparison:
    """A row's subject beside the fastest of the peers that share a target."""

    subject: Entry
    peer: Entry

    @property
    def speed_up(self) -> float:
        """Taken round by round, so that both sides meet the machine in the same state."""
        return median(theirs / ours for theirs, ours in zip(self.peer.times, self.subject.times, strict=True))

    def cells(self) -> list[str]:
        target = self.peer["target"]
        verdict = "met" if self.speed_up >= target else "**not met**"
        if target < 1:
            ratio, goal = f"{1 / self.speed_up:.2f}x the cost", f"at most {1 / target:.3g}x"
        else:
            ratio, goal = f"{self.speed_up:.2f}x as fast", f"at least {target:.3g}x"
        return [str(self.subject), f"{self.peer.name}: {self.peer}", ratio, goal, verdict]


def duration(nanoseconds: float) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)):
        if nanoseconds >= 0.9995 * size:
            return f"{nanoseconds / size:.3g} {unit}"
    return f"{nanoseconds:.3g} ns"


def read_groups(runs: list[dict[str, Any]]) -> dict[str, Rows]:
    """The rows, by the first part of their names."""
    rows: dict[str, dict[str, Entry]] = defaultdict(dict)
    for run in runs:
        row, name = re.split("/(?:min_time|iterations):", run["name"])[0].split(":")
        rows[row].setdefault(name, Entry(name)).rounds.append(run)
    groups: dict[str, Rows] = {group: {} for group in TITLES}
    for row, entries in rows.items():
        groups[row.split("/")[0]][row] = list(entries.values())
    return {group: members for group, members in groups.items() if members}


def comparisons(entries: list[Entry]) -> list[Comparison]:
    if entries[0]["place"] != 0:
        return []
    fastest_last = sorted((entry for entry in entries if entry["target"]), key=lambda entry: -entry.nanoseconds)
    by_target = {entry["target"]: entry for entry in fastest_last}
    return [Comparison(entries[0], peer) for peer in by_target.values()]


def table(header: list[str], lines: list[list[str]]) -> str:
    """A Markdown table that also lines up in a terminal. Empty columns are left out."""
    columns = [column for column in zip(header, *lines, strict=True) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    padded = [list(map(str.ljust, line, widths)) for line in zip(*columns, strict=True)]
    padded.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(line) + " |" for line in padded)


def ratio_table(rows: Rows) -> str:
    lines = []
    for row, entries in rows.items():
        judged = comparisons(entries)
        shown = [entries[0], *(comparison.peer for comparison in judged)]
        others = "; ".join(f"{entry.name}: {entry}" for entry in entries if entry not in shown)
        for cells in [comparison.cells() for comparison in judged] or [[str(entries[0]), "", "", "", ""]]:
            lines.append([row, entries[0]["label"], *cells, others])
            others = ""
    subject = next(iter(rows.values()))[0].name
    return table(["Row", "Time per", subject, "Peer", "Ratio", "Target", "Result", "Also"], lines)


def side_by_side_tables(rows: Rows) -> list[str]:
    """One table for each set of contestants."""
    lines: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for row, entries in rows.items():
        first = entries[0]
        if first["figure"] is None:
            unit = f"time per {first['label']}"
        else:
            unit = first["label"] + (f" of {first['cases']:,.0f}" if first["cases"] else "")
        verdict = ["", ""]
        if first["limit"] is not None:
            verdict = [f"at most {first['limit']:g}", "met" if first["figure"] <= first["limit"] else "**not met**"]
        lines[tuple(entry.name for entry in entries)].append([row, unit, *map(str, entries), *verdict])
    return [table(["Row", "Unit", *names, "Target", "Result"], body) for names, body in lines.items()]


def markdown(groups: dict[str, Rows], machine: str) -> str:
    parts = [
        f"{machine}. In `float` on one thread unless a row says otherwise. Times and ratios are medians of rounds.",
        'A ratio is to the fastest peer with its target. "Differ" counts the queries answered otherwise than by boxen.',
    ]
    for group, rows in groups.items():
        has_targets = any(comparisons(entries) for entries in rows.values())
        parts.append(f"### {TITLES[group]}")
        parts += [ratio_table(rows)] if has_targets else side_by_side_tables(rows)
    return "\n\n".join(parts) + "\n"


def chart(groups: dict[str, Rows], machine: str) -> str:
    """A bar for each of the charted rows, on a logarithmic axis."""
    rows = {row: entries for members in groups.values() for row, entries in members.items()}
    bars = [
        (label, min(found, key=lambda comparison: comparison.speed_up))
        for row, label in CHARTED.items()
        if row in rows and (found := comparisons(rows[row]))
    ]
    top, pitch, width = 84, 20, 980
    bottom = top + pitch * len(bars)

    def x(ratio: float) -> int:
        return round(640 + 70 * math.log2(min(max(ratio, 0.25), 16)))

    def text(left: int, y: int, words: str, style: str = "") -> str:
        return f'<text x="{left}" y="{y}" {style}>{escape(words)}</text>'

    def line(left: int, y1: int, y2: int, colour: str) -> str:
        return f'<path d="M{left} {y1}V{y2}" stroke="{colour}"/>'

    shapes = [
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 26, "How many times as fast boxen is as the fastest peer", 'font-size="17" font-weight="bold"'),
        text(16, 46, f"{machine}. Orange is a loss.", 'fill="#666"'),
    ]
    for ratio in (0.25, 0.5, 1, 2, 4, 8, 16):
        shapes.append(line(x(ratio), top - 4, bottom, "#888" if ratio == 1 else "#e4e4e4"))
        shapes.append(text(x(ratio), top - 10, f"{ratio:g}x", 'text-anchor="middle" fill="#666"'))
    for i, (row, comparison) in enumerate(bars):
        y, ratio = top + pitch * i, comparison.speed_up
        left, right = sorted((x(1), x(ratio)))
        colour = "#2f7fc1" if ratio >= 1 else "#e08a2e"
        shapes += [
            text(16, y + 14, row),
            text(290, y + 14, comparison.peer.name, 'fill="#666"'),
            f'<rect x="{left}" y="{y + 4}" width="{max(right - left, 1)}" height="12" fill="{colour}"/>',
            text(width - 12, y + 14, f"{ratio:.2f}x", 'text-anchor="end"'),
        ]
    size = f'width="{width}" height="{bottom + 16}" viewBox="0 0 {width} {bottom + 16}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="files from --benchmark_out; their rounds are pooled")
    parser.add_argument("--save", type=Path, metavar="DIR", help="also write benchmark.md and benchmark.svg there")
    args = parser.parse_args()

    results = [json.loads(path.read_text(encoding="utf-8")) for path in args.results]
    context = {"cpu": "Unnamed CPU", **results[0]["context"]}
    machine = "{cpu}, {simd_target}, {compiler}".format_map(context)
    if "embree_isa" in context:
        machine += f", Embree held to {context['embree_isa']}"
    groups = read_groups([run for result in results for run in result["benchmarks"]])
    tables = markdown(groups, machine)
    print(tables, end="")
    if args.save:
        args.save.mkdir(parents=True, exist_ok=True)
        (args.save / "benchmark.md").write_text(tables, encoding="utf-8")
        (args.save / "benchmark.svg").write_text(chart(groups, machine), encoding="utf-8")


if __name__ == "__main__":
    main()
