"""Small simulated studies, scored by the real metrics."""

import random
from itertools import combinations

from evalsite.reports.options import Options
from evalsite.reports.store import current_report
from metrics.runs.scores import finish_scoring
from tests.factories import make_judged_campaign, make_test_set

WORDS = [
    "der",
    "Hund",
    "sieht",
    "eine",
    "Katze",
    "im",
    "Garten",
    "und",
    "läuft",
    "schnell",
    "zum",
    "alten",
    "Haus",
    "am",
    "Fluss",
]
PEOPLE = ("Ann", "Bob", "Cyd")


def make_texts(names=("alpha", "beta", "gamma"), size=40, **options):
    """Each system gets more words wrong than the one before it."""
    dice = random.Random(1)
    reference = [dice.sample(WORDS, 10) for _ in range(size)]
    systems = {
        name: [
            " ".join("falsch" if dice.random() < 0.1 + 0.15 * place else w for w in words)
            for words in reference
        ]
        for place, name in enumerate(names)
    }
    options.setdefault("references", {"ref": [" ".join(words) for words in reference]})
    return make_test_set(systems=systems, **options)


def noisy_judgments(names=("alpha", "beta", "gamma"), size=40, people=PEOPLE):
    """Two people an item, who mostly prefer the system named earlier."""
    dice = random.Random(2)
    return [
        (segment, first, second, person, dice.choice([1, 1, 1, 1, 0, -1]))
        for segment in range(1, size + 1)
        for first, second in combinations(names, 2)
        for person in dice.sample(people, 2)
    ]


def make_study(owner=None, names=("alpha", "beta", "gamma"), judgments=None, name="study", **options):
    test_set = make_texts(names, name=name, owner=owner, **options)
    judgments = noisy_judgments(names) if judgments is None else judgments
    campaign = make_judged_campaign(test_set, judgments, name, owner=owner)
    finish_scoring(test_set)
    return campaign


def report_of(campaign, **options):
    return current_report(campaign, Options(**options)).data


def findings_of(campaign):
    return " ".join(f"{row['headline']} {row['detail']}" for row in report_of(campaign)["findings"])
