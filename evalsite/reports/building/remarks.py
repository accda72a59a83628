"""What evaluators said beside their verdicts: comments, ticked reasons and skips."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..listed import listed_judgments, listed_skips
from .study import ITEM, Study

# The report quotes this many of each. The sentences pages have them all.
MOST_QUOTED = 200
SAID = (*ITEM, "item__system1__name", "item__system2__name", "evaluator")


def collect_remarks(study: Study) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The report's section, and the item keys behind each of its counts."""
    judgments = listed_judgments(study.campaign)
    comments = study.in_domain(judgments.exclude(comment="").values_list(*SAID, "comment", "pk"))
    skips = study.in_domain(listed_skips(study.campaign).values_list(*SAID, "skip_reason", "pk"))
    ticked = study.in_domain(judgments.exclude(reasons=[]).values_list(*SAID, "verdict", "reasons"))
    ticks = [(*row[:-1], reason) for row in ticked for reason in set(row[-1])]
    reasons = list(dict.fromkeys([*study.campaign.reasons, *sorted({tick[-1] for tick in ticks})]))

    arrays = {"comments": _entries(study, comments), "skips": _entries(study, skips)}
    counts = []
    for index, reason in enumerate(reasons):
        own = [tick for tick in ticks if tick[-1] == reason]
        losers = [{1: tick[4], 0: None, -1: tick[3]}[tick[-2]] for tick in own]
        against = Counter(losers)
        counts.append(
            {"reason": reason, "count": len(own), "against": {s: against[s] for s in study.systems}}
        )
        positions = np.array([study.systems.index(loser) if loser else -1 for loser in losers], dtype=int)
        arrays[f"reason:{index}"] = np.vstack([_entries(study, own), positions])
    section = {
        "comment_count": len(comments),
        "comments": _quote(study, comments),
        "skip_count": len(skips),
        "skips": _quote(study, skips),
        "reasons": counts,
    }
    return section, arrays


def _entries(study: Study, rows: list[tuple[Any, ...]]) -> NDArray[Any]:
    """A row of item keys, and a row of evaluators' ids."""
    numbers = np.array([(*row[:3], row[5]) for row in rows], dtype=int).reshape(-1, 4)
    return np.array([study.keys(numbers), numbers[:, 3]])


def _quote(study: Study, rows: list[tuple[Any, ...]]) -> list[dict[str, Any]]:
    """Without the words, which `Report` looks up by `id` on each reading."""
    names = {pk: name for name, pk, _ in study.evaluators}
    ordered = sorted(rows, key=lambda row: (row[0], sorted(row[3:5]), names.get(row[5], ""), row[6]))
    return [
        {"segment": segment, "system1": min(a, b), "system2": max(a, b), "evaluator": evaluator, "id": pk}
        for segment, _, _, a, b, evaluator, _, pk in ordered[:MOST_QUOTED]
    ]
