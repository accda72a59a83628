"""How a judgment is written, whether an evaluator, a file or an archive brings it."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from django.db import connection
from django.utils import timezone

from assessments.bulk import insert_rows
from assessments.models import Judgment

FIELDS = ("reasons", "created", "item", "evaluator", "attempt", "spare", "seconds", "comment", "imported_by")
_as_json = lru_cache(json.dumps)


def store(campaign_id: int, own_fields: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
    """Rows have FIELDS, and then the protocol's own. A judgment without a time was made now."""
    stamp = connection.ops.adapt_datetimefield_value
    now = stamp(timezone.now())
    ready = ((campaign_id, _as_json(tuple(row[0])), stamp(row[1]) or now, *row[2:]) for row in rows)
    insert_rows(Judgment, ("campaign", *FIELDS, *own_fields), ready)
