"""Arrays in the database."""

import io

import numpy as np
from django.db import transaction

from assessments.models import Translation
from metrics.models import Score
from metrics.scoring.arrays import Numbers


def to_bytes(array: Numbers) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def from_bytes(data: bytes | memoryview) -> Numbers:
    return np.asarray(np.load(io.BytesIO(data), allow_pickle=False))


@transaction.atomic
def replace_score(system: Translation, metric: str, **fields: str | bytes) -> None:
    # The lock keeps the system from being deleted under us, and two writers apart.
    if Translation.objects.select_for_update().filter(pk=system.pk).exists():
        Score.objects.filter(system=system, metric=metric).only("pk").delete()
        Score.objects.create(system=system, metric=metric, **fields)
