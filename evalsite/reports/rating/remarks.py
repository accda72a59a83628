"""Comments, skips and reasons, each of which is about a whole task."""

from typing import Any

import numpy as np

from assessments.analysis.verdicts import Ints
from assessments.protocols.rating.layout import of_item, systems_by_segment

from ..building.remarks import MOST_QUOTED, Rows, read_remarks
from ..building.verdicts import Arrays, Verdicts
from ..figures import Quote, Remarks
from .detail_figures import TaskQuote

ABOUT = ("item__segment", "item", "item__system1", "item__layout", "evaluator")


def collect_remarks(verdicts: Verdicts) -> tuple[Remarks, Arrays]:
    comments, skips, ticks = read_remarks(verdicts, ABOUT)
    section: Remarks = {
        "comment_count": len(comments),
        "comments": _quote(verdicts, comments),
        "skip_count": len(skips),
        "skips": _quote(verdicts, skips),
        "reasons": [{"reason": reason, "count": len(own)} for reason, own in ticks.items()],
    }
    ticked = [row for own in ticks.values() for row in own]
    reason = np.repeat(np.arange(len(ticks)), [len(own) for own in ticks.values()])
    return section, {
        "comments": _entries(comments),
        "skips": _entries(skips),
        "reasons": _entries(ticked, reason),
    }


def _entries(rows: Rows, reason: Ints | int = -1) -> Ints:
    """A column a remark: its task's first and last segment, its item, its evaluator's id and any reason."""
    found = [(row[0], max(_task(row)), row[1], row[4]) for row in rows]
    return np.vstack([np.array(found, dtype=int).reshape(-1, 4).T, np.broadcast_to(reason, len(rows))])


def _task(row: tuple[Any, ...]) -> dict[int, list[int]]:
    return systems_by_segment(of_item(row[0], row[2], row[3]))


def _quote(verdicts: Verdicts, rows: Rows) -> list[Quote]:
    people = {pk: name for name, pk, _ in verdicts.evaluators}
    names = dict(zip(verdicts.system_ids.tolist(), verdicts.systems, strict=True))

    def systems(row: tuple[Any, ...]) -> list[str]:
        return sorted({names[pk] for own in _task(row).values() for pk in own if pk in names})

    ordered = sorted(rows, key=lambda row: (row[0], systems(row), people.get(row[4], ""), row[5]))
    return [
        TaskQuote(
            segment=row[0],
            last_segment=max(_task(row)),
            systems=systems(row),
            evaluator=str(row[4]),
            id=row[6],
        )
        for row in ordered[:MOST_QUOTED]
    ]
