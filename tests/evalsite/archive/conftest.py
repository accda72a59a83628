import io
import random
import zipfile

import pytest

from assessments.campaigns import evaluators, plans
from assessments.formats.files import File
from assessments.models import Item, Line
from evalsite.archive.exporting import export_study
from metrics.models import TaggedLine, Tagger
from metrics.runs import custom
from tests.assessments.judging.people import people_of, start_campaign
from tests.factories import make_judged_campaign, make_test_set
from tests.snapshots import built_once

WORDS = [
    "der",
    "Hund",
    "läuft",
    "heute",
    "sehr",
    "schnell",
    "über",
    "die",
    "Straße",
    "=1+1",
    "<b>",
    "und",
    "bellt",
]
SIZE = 30


@pytest.fixture
def study(lead, monkeypatch):
    monkeypatch.setattr("metrics.runs.computing.tag_translations", lambda *args: None)  # The tags are stored.
    return make_study(lead)


@built_once
def make_study(lead):
    """A test set with all that can travel, and two campaigns: one that was run here and one imported."""
    rng = random.Random(0)

    def lines():
        return [" ".join(rng.choices(WORDS, k=9)) for _ in range(SIZE)]

    systems = {name: lines() for name in ("zeta", "α & β", "mid")}
    systems["mid"][:3] = [systems["zeta"][0], "", "two\nlines\u2028here "]
    domains = ["news", "chat"] * (SIZE // 2)
    test_set = make_test_set(systems=systems, references={"ref": lines()}, domains=domains, owner=lead)
    tagger = Tagger.objects.create(
        name="toy", kind="udpipe", language="de", size=1, digest="f" * 64, ready=True
    )
    for line in Line.objects.all():
        tags = " ".join(f"T{len(word)}" for word in line.text.split())
        TaggedLine.objects.create(tagger=tagger, translation=line.translation, number=line.number, tags=tags)
    outside = {name: [None, *(rng.random() for _ in range(SIZE - 1))] for name in ("zeta", "mid")}
    custom.save_scores(test_set, "errors", outside, higher_is_better=False)
    custom.save_combination(test_set, "mix", ["chrf", "errors"])

    options = {"check_rate": 10, "repeat_rate": 10, "max_participants": 5, "completion_code": "SECRET-CODE"}
    campaign = start_campaign(
        test_set, lead, evaluators=["ann", "bo", "cy", "late"], sample_size=25, **options
    )
    campaign.probes.create(kind="practice", segment=1, text1="gut", text2="schlecht")
    ann, bo, cy, late = people_of(campaign)

    def choose(pair):
        return rng.choice(["left", "tied", "right"])

    abandoned = late.pairs()[-1]
    late.walk_away()
    ann.judge(choose, limit=60, comment="Zu wörtlich", reasons=["style"], seconds=3.25)
    for pair in bo.pairs():
        bo.put(pair, skip="Garbled", comment="Halb leer", reasons=["style"])
    bo.judge(choose, limit=50)
    cy.judge(choose, limit=20)
    late.put(abandoned, "left")
    evaluators.set_left_out(cy.evaluator, True)
    plans.set_state(campaign, "paused")
    old = [(n, "mid", "zeta", person, rng.choice([1, 0, -1])) for n in range(1, 9) for person in "xxy"]
    make_judged_campaign(test_set, old, name="old", auto_stop=True, simulated=True, state="closed")
    Item.objects.filter(campaign__name="old", segment=1).update(identical=True)
    return test_set


def archive_of(test_set):
    return File("study.zip", b"".join(export_study(test_set, test_set.campaigns.all())))


def members_of(file):
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return File("study.zip", stream.getvalue())
