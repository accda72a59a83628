"""A campaign's ratings as a file."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from django.db.models import Q

from assessments.analysis.counting import is_counted, is_seated
from assessments.bulk import batches
from assessments.campaigns.exporting import DETAILS, design_of, pages
from assessments.errors import InputError
from assessments.formats.judgments.ratings.records import Rated, as_json
from assessments.formats.judgments.ratings.writing import Place, write_mqm, write_ratings
from assessments.formats.matching.segments import counted
from assessments.models import Campaign, Line, Rating
from assessments.texts.searching import ids_by_number

JUDGMENTS_AT_ONCE = 1000  # Each may have 50 ratings.


def export(campaign: Campaign, format: str) -> Iterator[str]:
    test_set, design = campaign.test_set, " ".join(design_of(campaign))
    settings = {name: value for name in ("weights", "categories") if (value := getattr(campaign, name))}
    if format == "mqm":
        return write_mqm(_with_texts(campaign), settings | ({"design": design} if design else {}))
    ids = ids_by_number(test_set, Rating.objects.filter(judgment__campaign=campaign).values("segment"))
    return write_ratings(_ratings(campaign), campaign.protocol, design, settings, ids)


def _ratings(campaign: Campaign) -> Iterator[Rated]:
    """A task's time is shared among its ratings, and its comment and reasons stand with the first."""
    judgments = campaign.judgments.values_list("evaluator__name", *DETAILS, "pk")
    # Only someone who has rated here and in a file can have rated a translation twice, each with a seat.
    both = campaign.evaluators.filter(
        Q(answered__gt=0) | Q(reused__gt=0), judgments__item__system1__isnull=False
    )
    seen: dict[str, set[tuple[int, str]]] = {
        name: set() for name in both.values_list("name", flat=True).distinct()
    }
    for page in pages(campaign, judgments, JUDGMENTS_AT_ONCE):
        by_id = {row[-1]: row[:-1] for row in page}
        stored = Rating.objects.filter(judgment__in=by_id).order_by("judgment", "segment", "copy", "system")
        rows = stored.values_list("judgment", "segment", "system__name", "score", "spans", "copy")
        for pk, group in groupby(rows, itemgetter(0)):
            (name, seconds, comment, reasons, attempt, spare, *rest), own = by_id[pk], list(group)
            share = seconds and round(seconds / max(sum(not row[-1] for row in own), 1), 6)
            for _, segment, system, score, spans, copy in own:
                turn = attempt
                if name in seen and is_seated(attempt, spare):
                    turn = int((segment, system) in seen[name])
                    seen[name].add((segment, system))
                given = segment, system, name, score, as_json(spans), copy
                yield Rated(*given, None if copy else share, comment, reasons, turn, spare, *rest)
                comment, reasons = "", ()


def _with_texts(campaign: Campaign) -> Iterator[tuple[Rated, Place, str]]:
    """Those that count, since the format cannot mark the others."""
    test_set = campaign.test_set
    within = [number for _, number in counted(test_set.documents())]
    labels = test_set.segments.filter(label__regex="^[1-9][0-9]*$").values("label")
    # As in the MQM file that gave the test set, so that the two can be joined.
    has_own_numbers = labels.distinct().count() == test_set.segment_count
    systems = dict(test_set.translations.values_list("name", "pk"))
    ratings = (each for each in _ratings(campaign) if is_counted(each.attempt, each.spare, each.left_out))
    for batch in batches(ratings):
        segments = test_set.segments.filter(number__in={each.segment for each in batch})
        places = {
            n: Place(document, within[n - 1] if document else 1, label if has_own_numbers else str(n), source)
            for n, document, label, source in segments.values_list("number", "document", "label", "source")
        }
        texts = {}
        for name, own in groupby(sorted(batch, key=itemgetter(1)), itemgetter(1)):
            lines = Line.objects.filter(
                translation=systems.get(name, 0), number__in={each.segment for each in own}
            )
            texts[name] = dict(lines.values_list("number", "text"))
        for each in batch:
            if each.segment not in places or each.segment not in texts[each.system]:
                raise InputError(f"The texts of '{campaign}' changed during the export. Export it again.")
            yield each, places[each.segment], texts[each.system][each.segment]
