"""Seeded texts for tests of scores."""

import random

from assessments.models import Line

WORDS = [
    "der",
    "die",
    "Hund",
    "Katze",
    "Haus",
    "Garten",
    "sieht",
    "findet",
    "mag",
    "heute",
    "nie",
    "sehr",
    "alte",
    "kleine",
    "über",
    "Übung",
]


def sentences(count, seed=0):
    draw = random.Random(seed)
    return [" ".join(draw.choices(WORDS, k=draw.randint(8, 16))) for _ in range(count)]


def damaged(lines, share, seed=1):
    """A system that gets this share of the words wrong."""
    draw = random.Random(seed)
    return [" ".join("falsch" if draw.random() < share else w for w in line.split()) for line in lines]


def tags_of(text):
    return " ".join("NOUN" if word[0].isupper() else f"T{len(word)}" for word in text.split())


def upload_tags(*translations, tagged_by=""):
    for translation in translations:
        lines = list(translation.lines.all())
        for line in lines:
            line.tags = tags_of(line.text)
        Line.objects.bulk_update(lines, ["tags"])
        translation.has_tags, translation.tagged_by = True, tagged_by
        translation.save()
