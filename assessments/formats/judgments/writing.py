"""Writes judgments as our CSV, or as WMT's pairwise rankings."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from assessments.analysis.counting import is_counted
from assessments.formats.languages import Languages, three_letters
from assessments.formats.tables.writing import guard, write_csv

from .reading import DETAILS, REQUIRED, VERDICTS, Judged

HEADER = ["segment", *(names[0] for names in REQUIRED), *DETAILS, "counted", "design"]
WMT_HEADER = (
    "srclang,trglang,srcIndex,segmentId,judgeID,system1Id,system1rank,system2Id,system2rank,rankingID"
)


def _write_reasons(reasons: Sequence[str]) -> str:
    plain = not any(";" in reason or reason.startswith("[") for reason in reasons)
    return "; ".join(reasons) if plain else json.dumps(reasons, ensure_ascii=False)


def write_judgments(
    judgments: Iterable[Judged], design: Iterable[str] = (), ids: Mapping[int, str] | None = None
) -> Iterator[str]:
    """Our CSV, in pieces. `ids` are the segments' own, by number."""
    name, counts, designed = cache(guard), cache(is_counted), " ".join(design)
    rows = (
        (
            each.segment,
            name(each.system1),
            name(each.system2),
            name(each.evaluator),
            VERDICTS[each.verdict],
            "" if each.swapped is None else name(each.system2 if each.swapped else each.system1),
            each.seconds,
            each.comment and guard(re.sub(r"\r\n?", "\n", each.comment)),
            guard(_write_reasons(each.reasons)) if each.reasons else "",
            each.attempt,
            "yes" if each.spare else "no",
            "yes" if each.left_out else "no",
            each.time.isoformat() if each.time else "",
            "yes" if counts(each.attempt, each.spare, each.left_out) else "no",
            designed,
        )
        for each in judgments
    )
    if ids:
        return write_csv([*HEADER, "segment_id"], ((*row, guard(ids.get(row[0], ""))) for row in rows))
    return write_csv(HEADER, rows)


def write_rankings(judgments: Iterable[Judged], languages: Languages) -> Iterator[str]:
    """The pairwise format, which has no way to mark a judgment that must not count."""
    source, target = map(three_letters, languages)
    name = cache(guard)
    usable = (each for each in judgments if not (each.spare or each.left_out))
    rows = (
        (
            *(source, target, each.segment, each.segment, name(each.evaluator)),
            *(name(each.system1), 2 if each.verdict < 0 else 1),
            *(name(each.system2), 2 if each.verdict > 0 else 1),
            number,
        )
        for number, each in enumerate(usable, 1)
    )
    return write_csv(WMT_HEADER.split(","), rows)
