"""A campaign's tasks: each run of its sample, with a few systems at a time."""

import json
import random
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

from assessments.bulk import batches
from assessments.campaigns import plans
from assessments.campaigns.sampling import split_runs
from assessments.models import Campaign, Job
from assessments.reuse import matching
from assessments.texts.searching import texts_at

from .layout import Layout, cells, lay_out
from .reusing import RatingTaking

RUN_LENGTH = 10
RUNS_AT_ONCE = 200


def runs_of(campaign: Campaign, numbers: set[int]) -> list[list[int]]:
    """Cut as the whole test set is, so that a larger sample leaves the earlier runs as they were."""
    whole = split_runs(enumerate(campaign.test_set.documents(), 1), RUN_LENGTH)
    return [
        piece for run in whole for piece in split_runs(((n, "run") for n in run if n in numbers), len(run))
    ]


def count_items(campaign: Campaign) -> int:
    return count_tasks(campaign, campaign.sample(), campaign.systems.count())


def count_tasks(campaign: Campaign, sample: list[int], systems: int) -> int:
    """Identical translations can make it fewer."""
    return len(runs_of(campaign, set(sample))) * -(-systems // campaign.side_by_side)


def layouts(campaign: Campaign, runs: list[list[int]], present: Iterable[Layout] = ()) -> list[Layout]:
    """The tasks that these runs need, beside those that they have."""
    systems = list(campaign.systems.order_by("pk").values_list("pk", flat=True))
    texts = texts_at(systems, [number for run in runs for number in run])
    for layout in present:
        for cell in cells(layout):
            texts.pop(cell, None)
    found = []
    for run in runs:
        # Each system meets others, and comes early or late, by chance.
        shuffled = random.Random(f"{campaign.seed} {run[0]}").sample(systems, len(systems))
        found += lay_out(run, shuffled, texts, campaign.side_by_side)
    return found


def plan(job: Job | None, campaign: Campaign) -> None:
    runs, positions, done = runs_of(campaign, set(campaign.sample())), plans.positions(campaign), 0
    systems, earlier = campaign.systems.values_list("pk", flat=True), matching.sources(campaign)
    taking = RatingTaking(campaign, list(systems), campaign.sample(), earlier) if earlier else None
    for batch in batches(runs, RUNS_AT_ONCE):
        near = campaign.items.filter(part__isnull=False, segment__range=(batch[0][0], batch[-1][-1]))
        present: list[Any] = list(near.order_by("part").values_list("segment", "part", "layout"))
        parts = Counter({first: part + 1 for first, part, _ in present})
        position = {run[0]: next(positions) for run in batch}  # One for all of a run's parts.
        rows, planned = [], [layout for *_, layout in present]
        reused = taking.layouts(batch, planned) if taking else []
        for layout in reused + layouts(campaign, batch, planned + reused):
            first = layout["segments"][0]
            rows.append((campaign.overlap, position[first], first, parts[first], json.dumps(layout)))
            parts[first] += 1
        with taking.locked() if taking else nullcontext():
            plans.add_items(campaign, ["segment", "part", "layout"], rows)
            if taking:
                taking.fill({row[2:4]: layout for row, layout in zip(rows, reused, strict=False)})
        done += len(batch)
        if job:
            job.report(done / len(runs), "Preparing the tasks")
