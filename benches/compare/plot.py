"""Draws size against quality as an SVG."""

from __future__ import annotations

import math
from html import escape

COLOURS = ["#8a8f98", "#e8890c", "#1f6feb"]
WIDTH, HEIGHT = 640, 380
LEFT, RIGHT, TOP, BOTTOM = 56, 620, 40, 330


def plot(title: str, curves: dict[str, list[tuple[float, float]]]) -> str:
    """Each curve is a list of megabytes and SSIMULACRA2 scores."""
    sizes, scores = zip(*(point for curve in curves.values() for point in curve))
    size_step = 2 ** math.ceil(math.log2(max(sizes) / 8))
    most = math.ceil(max(sizes) / size_step) * size_step
    low, high = math.floor(min(scores) / 10) * 10, math.floor(max(scores) / 10) * 10 + 10

    def x(size: float) -> int:
        return round(LEFT + size / most * (RIGHT - LEFT))

    def y(score: float) -> int:
        return round(BOTTOM - (score - low) / (high - low) * (BOTTOM - TOP))

    def text(left: int, top: int, words: str, anchor: str = "middle", colour: str = "#333") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
             text(LEFT, 24, f"{title}: SSIMULACRA2, higher is better", "start"),
             text((LEFT + RIGHT) // 2, HEIGHT - 10, "file size, MB")]
    for score in range(low, high + 1, 10):
        parts += [f'<path d="M{LEFT} {y(score)}H{RIGHT}" stroke="#ddd"/>', text(LEFT - 8, y(score) + 4, str(score), "end")]
    parts += [text(x(n * size_step), BOTTOM + 18, f"{n * size_step:g}") for n in range(round(most / size_step) + 1)]
    for n, ((name, curve), colour) in enumerate(zip(curves.items(), COLOURS)):
        points = [(x(size), y(score)) for size, score in curve]
        line = " ".join(f"{left},{top}" for left, top in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{left}" cy="{top}" r="3" fill="{colour}"/>' for left, top in points]
        parts.append(text(RIGHT - 8, BOTTOM - 12 - n * 20, name, "end", colour))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="14">'
    return "\n".join([head, *parts, "</svg>", ""])
