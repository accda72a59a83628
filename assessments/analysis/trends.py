"""What people made of a system's versions."""

from typing import NamedTuple


class Point(NamedTuple):
    score: float
    interval: list[float] | None
    segments: int  # Those that it rests on,
    planned: int  # and those that it will.


class Trend(NamedTuple):
    """The people's result for several systems, on one scale."""

    label: str
    points: dict[int, Point]  # By system.
    level: float | None = None  # That of the system which they are held against.
