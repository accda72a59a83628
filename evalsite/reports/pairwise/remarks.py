"""What evaluators said beside their verdicts: comments, ticked reasons and skips."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..building.verdicts import Arrays, Verdicts
from ..figures import Quote, Reason, Remarks
from ..listed import listed_judgments, listed_skips

# The report quotes this many of each. The sentences pages have them all.
MOST_QUOTED = 200
ITEM = ("item__segment", "item__system1", "item__system2")
SAID = (*ITEM, "item__system1__name", "item__system2__name", "evaluator")


def collect_remarks(verdicts: Verdicts) -> tuple[Remarks, Arrays]:
    judgments = listed_judgments(verdicts.campaign)
    comments = verdicts.in_domain(judgments.exclude(comment="").values_list(*SAID, "comment", "pk"))
    skips = verdicts.in_domain(listed_skips(verdicts.campaign).values_list(*SAID, "skip_reason", "pk"))
    ticked = verdicts.in_domain(judgments.exclude(reasons=[]).values_list(*SAID, "verdict", "reasons"))
    ticks = [(*row[:-1], reason) for row in ticked for reason in set(row[-1])]
    reasons = list(dict.fromkeys([*verdicts.campaign.reasons, *sorted({tick[-1] for tick in ticks})]))

    arrays = {"comments": _entries(verdicts, comments), "skips": _entries(verdicts, skips)}
    counts: list[Reason] = []
    for index, reason in enumerate(reasons):
        own = [tick for tick in ticks if tick[-1] == reason]
        losers = [{1: tick[4], 0: None, -1: tick[3]}[tick[-2]] for tick in own]
        against = dict.fromkeys(verdicts.systems, 0) | Counter(filter(None, losers))
        counts.append({"reason": reason, "count": len(own), "against": against})
        positions = np.array([verdicts.systems.index(loser) if loser else -1 for loser in losers], dtype=int)
        arrays[f"reason:{index}"] = np.vstack([_entries(verdicts, own), positions])
    section: Remarks = {
        "comment_count": len(comments),
        "comments": _quote(verdicts, comments),
        "skip_count": len(skips),
        "skips": _quote(verdicts, skips),
        "reasons": counts,
    }
    return section, arrays


def _entries(verdicts: Verdicts, rows: list[tuple[Any, ...]]) -> NDArray[Any]:
    """A row of item keys, and a row of evaluators' ids."""
    numbers = np.array([(*row[:3], row[5]) for row in rows], dtype=int).reshape(-1, 4)
    return np.array([verdicts.keys(numbers), numbers[:, 3]])


def _quote(verdicts: Verdicts, rows: list[tuple[Any, ...]]) -> list[Quote]:
    names = {pk: name for name, pk, _ in verdicts.evaluators}
    ordered = sorted(rows, key=lambda row: (row[0], sorted(row[3:5]), names.get(row[5], ""), row[6]))
    return [
        {"segment": segment, "system1": min(a, b), "system2": max(a, b), "evaluator": str(person), "id": pk}
        for segment, _, _, a, b, person, _, pk in ordered[:MOST_QUOTED]
    ]
