"""The practice and attention checks that a lead writes, and answers to checks in words.

An error is typed as `major: the words`, or in MQM as `major Accuracy/Omission: the words`.
"""

import random
import re
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from django.db import connection

from assessments.campaigns.known_answers import chosen_texts
from assessments.campaigns.sampling import even_pieces
from assessments.errors import InputError, InvalidFields
from assessments.formats.tables.grid import shorten
from assessments.judging import sql
from assessments.models import Campaign, Probe, Showing, Translation
from assessments.texts.identical import identity
from assessments.texts.searching import texts_at

from . import checks, tasks
from .presets import PRESETS, Given, categories_of
from .schema import MOST_SPANS


def fill(
    probe: Probe,
    system: Translation | None = None,
    text: str = "",
    lowest: float | None = None,
    highest: float | None = None,
    spans: Sequence[str | Given] = (),
) -> None:
    """Each error has its offsets, or is typed."""
    campaign, preset = probe.campaign, PRESETS[probe.campaign.protocol]
    [probe.text1], source = chosen_texts(probe, text=(system, text)), _source(probe)
    try:
        if len(spans) > MOST_SPANS:
            raise InputError(f"Give at most {MOST_SPANS} errors.")
        given = [
            _parse(one, source, probe.text1) if isinstance(one, str) else one
            for one in spans
            if str(one).strip()
        ]
        errors = [preset.span(one, source, probe.text1, categories_of(campaign)) for one in given]
    except InputError as error:
        raise InvalidFields({"spans": str(error)}) from None
    low, high = lowest or 0, 100 if highest is None else highest
    if not 0 <= low <= high <= 100:
        raise InvalidFields(
            {"highest": "Scores run from 0 to 100, and the lowest cannot be above the highest."}
        )
    if preset.has_score and (low, high) == (0, 100) and not errors:
        raise InvalidFields({"lowest": "Any answer would be right. Say which scores are."})
    beside = _beside(probe) if probe.kind == Probe.Kind.CHECK else []
    probe.details = checks.Expected(lowest=lowest, highest=highest, spans=errors, beside=beside)


def describe(probe: Probe) -> dict[str, str]:
    expected: Any = probe.details
    low, high, lines = expected["lowest"] or 0, expected["highest"], _lines(probe, expected["spans"])
    if low or high is not None:
        lines.insert(0, f"A score from {low:g} to {100 if high is None else high:g}")
    return {"Translation": probe.text1, "Right answer": "\n".join(lines) or "No major error"}


def describe_failure(showing: Showing) -> dict[str, str]:
    probe: Any = showing.probe
    ratings: Any = showing.ratings
    damaged = {"Translation": checks.damaged_text(probe), "Right answer": "Worse than undamaged"}
    if not ratings:
        return damaged | {"Their answer": "No worse. The texts have changed since."}
    with connection.cursor() as cursor:
        query = sql.TASKS.format(columns=tasks.COLUMNS, joins="", condition=sql.BY_KEY)
        cursor.execute(query, [probe.campaign_id, showing.evaluator_id, showing.key])
        run = tasks.Run(*cursor.fetchone())
    if probe.kind != Probe.Kind.DAMAGED:
        [(given, _)] = run.tested(ratings)
        lines = [f"{given['score']:g}"] if "score" in given else []
        return describe(probe) | {
            "Their answer": "\n".join(lines + _lines(probe, given.get("spans", []))) or "No errors"
        }
    broken = [score for _, score in run.tested(ratings)]
    if whole := checks.scored_whole(probe.details, showing.evaluator_id).values():
        damaged["Right answer"] += f", where their mean score was {round(fmean(whole), 1):g}"
    return damaged | {"Their answer": f"A mean score of {round(fmean(broken), 1):g}"}


def _beside(probe: Probe) -> list[str]:
    """Some systems' translations: alone among wider tasks, a check would be known for what it is."""
    systems = list(probe.campaign.systems.values_list("pk", flat=True))
    width = max(map(len, even_pieces(systems, probe.campaign.side_by_side)), default=1)
    texts = {identity(text): text for text in texts_at(systems, [probe.segment]).values()}
    texts.pop(identity(probe.text1), None)
    return random.sample([*texts.values()], min(width - 1, len(texts)))


def _source(probe: Probe) -> str:
    """As far as evaluators see it."""
    if probe.campaign.prompt == Campaign.Prompt.REFERENCE:
        return ""
    return probe.campaign.test_set.segments.get(number=probe.segment).source


def _parse(line: str, source: str, text: str) -> Given:
    """Words that only the source has are an omission, and so are no words."""
    label, colon, words = line.partition(":")
    if not (colon and label.strip()):
        raise InputError(f"Write a severity, a colon and the words, not '{shorten(line)}'.")
    severity, *category = re.split(r"[\s/]+", label.strip(), maxsplit=1)
    span: Given = {"severity": severity, "category": "".join(category)}
    if not (words := words.strip()):
        return span
    wanted = r"\s+".join(map(re.escape, words.split()))
    # Part of a word comes last, and is all that there is in a script without spaces.
    for pattern in (rf"(?<!\w){wanted}(?!\w)", wanted):
        for side, searched in (("target", text), ("source", source)):
            if len(found := list(re.finditer(pattern, searched))) > 1:
                raise InputError(f"'{shorten(words)}' stands more than once. Add a word beside it.")
            if found:
                return span | {"start": found[0].start(), "end": found[0].end(), "side": side}
    raise InputError(f"Neither the translation nor the source has '{shorten(words)}'.")


def _lines(probe: Probe, spans: list[Given]) -> list[str]:
    lines = []
    for span in spans:
        text = _source(probe) if "side" in span else probe.text1
        words = f"“{text[span['start'] : span['end']]}”" if "start" in span else "something"
        missing = " is missing" if "side" in span or "start" not in span else ""
        lines.append(f"{span['severity']} {span.get('category', '')}".strip() + f": {words}{missing}")
    return lines
