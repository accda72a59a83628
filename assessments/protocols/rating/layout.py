"""Which translations a task has. `Item.layout` holds this as JSON."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypedDict

from assessments.campaigns.sampling import even_pieces
from assessments.models.campaigns import MOST_SIDE_BY_SIDE
from assessments.texts.identical import identity

Cell = tuple[int, int]  # A system's id and a segment's number.


class Layout(TypedDict):
    systems: list[int]  # Whose column each is.
    segments: list[int]
    # For each segment and column, the systems that its rating counts for. None if it is rated elsewhere.
    rated: list[list[list[int]]]


def cells(layout: Layout) -> Iterator[Cell]:
    for number, row in zip(layout["segments"], layout["rated"], strict=True):
        yield from ((system, number) for alike in row for system in alike)


def renamed(layout: Mapping[str, Any], name: Callable[[Any], Any]) -> Layout:
    """With what `name` gives in the place of each system."""
    rated = [[list(map(name, alike)) for alike in row] for row in layout["rated"]]
    return {"systems": list(map(name, layout["systems"])), "segments": layout["segments"], "rated": rated}


def is_sound(layout: Layout) -> bool:
    """Whether one from elsewhere can be shown and rated."""
    systems, numbers = layout["systems"], layout["segments"]
    return (
        len(systems) <= MOST_SIDE_BY_SIDE
        and numbers == sorted(set(numbers))
        and [len(row) for row in layout["rated"]] == [len(systems)] * len(numbers)
        and 0 < len(found := list(cells(layout))) == len(set(found))
    )


def without(layout: Layout, lost: set[Cell]) -> Layout:
    """A rating that also counted for other systems stays for them, in its column, and empty columns go."""
    rows = [
        [[system for system in alike if (system, number) not in lost] for alike in row]
        for number, row in zip(layout["segments"], layout["rated"], strict=True)
    ]
    owners = {}
    for column, owner in enumerate(layout["systems"]):
        if heirs := [row[column][0] for row in rows if row[column]]:
            owners[column] = owner if owner in heirs else heirs[0]
    rated = [[row[column] for column in owners] for row in rows]
    return {"systems": list(owners.values()), "segments": layout["segments"], "rated": rated}


def of_item(segment: int, system: Any, layout: Layout | None) -> Layout:
    """From an item's columns. An imported rating's has a system instead, and is like a task of one cell."""
    return layout or Layout(systems=[system], segments=[segment], rated=[[[system]]])


def systems_by_segment(layout: Layout) -> dict[int, list[int]]:
    rows = zip(layout["segments"], layout["rated"], strict=True)
    return {number: [system for alike in row for system in alike] for number, row in rows}


def lay_out(run: list[int], systems: list[int], texts: Mapping[Cell, str], width: int) -> list[Layout]:
    """Tasks for the run's cells that are in `texts`. Of identical ones, the first of `systems` is rated."""
    rated: dict[Cell, list[int]] = {}
    for number in run:
        first: dict[str, int] = {}
        for system in systems:
            if (system, number) in texts:
                stand_in = first.setdefault(identity(texts[system, number]), system)
                rated.setdefault((stand_in, number), []).append(system)
    shown = [system for system in systems if any((system, number) in rated for number in run)]
    return [
        {"systems": own, "segments": run, "rated": [[rated.get((s, n), []) for s in own] for n in run]}
        for own in even_pieces(shown, width)
    ]
