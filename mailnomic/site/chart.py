"""The geometry of the chart of scores by Day. The template draws it."""

import math
from dataclasses import dataclass

from mailnomic.engine.entities import Player

WIDTH, HEIGHT, TOP, RIGHT, BOTTOM = 440, 240, 12, 14, 30
DIGIT_WIDTH = 11  # on a phone, where the labels are at their largest
MAX_LINES = 6


@dataclass
class Chart:
    lines: list[tuple[Player, str]]  # each with its points
    across: list[tuple[float, int]]  # ticks: a place, and the number there
    up: list[tuple[float, int]]
    left: int


def _step(span: int) -> int:
    """A round number that cuts the span into at most five."""
    power = 10 ** max(0, math.floor(math.log10(max(1, span) / 5)))
    return int(next(power * each for each in (1, 2, 5, 10) if power * each * 5 >= span))


def chart_of(balances: dict[Player, dict[int, int]], today: int) -> Chart:
    scores = [0, 5, *(score for by_day in balances.values() for score in by_day.values())]
    rise = _step(max(scores) - min(scores))
    top, bottom = math.ceil(max(scores) / rise) * rise, math.floor(min(scores) / rise) * rise
    left = DIGIT_WIDTH * (max(len(str(top)), len(str(bottom))) + 1)

    def x(day: int) -> float:
        return round(left + (WIDTH - left - RIGHT) * day / today, 1)

    def y(score: int) -> float:
        return round(HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * (score - bottom) / (top - bottom), 1)

    lines = []
    for player, by_day in balances.items():
        points, score = [], 0
        for day in range(max(0, min(by_day, default=today) - 1), today + 1):
            score = by_day.get(day, score)
            points.append(f"{x(day)},{y(score)}")
        lines.append((player, " ".join(points)))
    across = [(x(day), day) for day in range(_step(today), today + 1, _step(today))]
    return Chart(lines, across, [(y(score), score) for score in range(bottom, top + 1, rise)], left)
