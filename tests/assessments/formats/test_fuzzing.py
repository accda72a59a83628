"""Damaged files give a result or an InputError. Set EVALSITE_FUZZ_RUNS for a longer run."""

import gzip
import json
import os
import random
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from io import BytesIO

import pytest

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.judgments.reading import Judged, read_judgments
from assessments.formats.judgments.writing import write_judgments
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.scores.reading import read_scores
from assessments.formats.test_sets.preview import preview

from . import rated, test_scores
from .samples import FORMATS, LOOSE, as_zip, read, text
from .test_judgments import PAIRWISE, SUBJECT
from .test_markup import INLINE

RUNS = int(os.environ.get("EVALSITE_FUZZ_RUNS", "150"))
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\r\n\t\"',;<>&[]{}+-=.# \xff\xc3"),
    *(b"\\ud800", b"\\u0000", b"&#0;", b"&#xD800;", b"&x;", b"9" * 5000, b"1e999", b"null", b"[]", b"{}"),
    *(b"id", b"system", b"source", b"doc", b"domain", b"en", b"\xc2\xb2", b"<seg>", b"</doc>", b"\xff\xfe"),
]
TEST_SETS = {
    **FORMATS,
    "mqm": [rated.MQM],
    "wmt25": [rated.WMT25],
    **{name: [text(name, [body])] for name, body in INLINE.items()},
    "documents": [*LOOSE[:1], text("documents.tsv", ["news\td1"] * 5)],
    "conllu": [*LOOSE, text("alpha.conllu", ["# text = a", "1\ta\t_\tX\t_\t_\t0\tx\t_\t_", ""] * 5)],
}
OURS = "".join(write_judgments([Judged(1, "a", "b", "x", 1, True, 2.5, "hm", ("a;", "b"))] * 3))
JUDGMENTS = [text("ours.csv", [OURS]), text("wmt.csv", [PAIRWISE, *["eng,deu,1,x,a+b,1,c,2,9"] * 3])]


def damage(file, chance):
    if file.extension == ".xlsx" and chance.random() < 0.8:
        with zipfile.ZipFile(BytesIO(file.data)) as book:
            parts = [File(name, book.read(name)) for name in book.namelist()]
        return replace(file, data=as_zip(damage_one(parts, chance)))
    if file.data.startswith(b"\x1f\x8b") and chance.random() < 0.8:  # Its checksum would refuse every change.
        inner = damage(File("inner", gzip.decompress(file.data)), chance)
        return replace(file, data=gzip.compress(inner.data, mtime=0))
    data = file.data
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 1, 1, 5, 40, len(data)])
        if chance.random() < 0.5 and (word := re.compile(rb"\w+").search(data, start)):
            start, end = word.span()
        other = chance.randrange(len(data) + 1)
        pieces = [
            b"",
            chance.choice(SPLINTERS),
            chance.randbytes(min(end - start, 9)),
            data[other : other + 30],
        ]
        data = data[:start] + chance.choices(pieces, [1, 4, 1, 1])[0] + data[end:]
    return replace(file, data=data)


def damage_one(files, chance):
    place = chance.randrange(len(files))
    return [*files[:place], damage(files[place], chance), *files[place + 1 :]]


def assert_storable(value):
    """Neither database takes a lone surrogate, and PostgreSQL takes no NUL."""
    assert b"\\u0000" not in json.dumps(value, ensure_ascii=False, default=vars).encode().replace(
        b"\\\\", b""
    )


def assert_both_happened(read_count):
    """A reader that refuses everything, or notices nothing, would pass the other checks."""
    assert 0 < read_count < RUNS


@pytest.mark.parametrize("name", TEST_SETS)
def test_damaged_test_sets(name):
    chance, read_count = random.Random(name), 0
    assert read(*TEST_SETS[name], languages="en-de").corpus
    for _ in range(RUNS):
        reading = read(*damage_one(TEST_SETS[name], chance), languages=chance.choice(["", "en-de"]))
        assert_storable([preview(reading), reading.corpus])
        if found := reading.corpus:
            read_count += 1
            assert {len(each.lines) for each in found.translations} <= {len(found.source)}
        else:
            assert reading.errors
            assert all(len(error) < 2000 for error in reading.errors)
    assert_both_happened(read_count)


@pytest.mark.parametrize("file", JUDGMENTS, ids=lambda file: file.name)
def test_damaged_judgments(file):
    chance, read_count = random.Random(file.name), 0
    assert read_judgments(file, StoredTestSet(has_texts=False)).judgments
    for _ in range(RUNS):
        with suppress(InputError):
            subject = chance.choice([SUBJECT, StoredTestSet(has_texts=False)])
            judgments = read_judgments(damage(file, chance), subject).judgments
            read_count += bool(judgments)
            for judged in judgments:
                assert judged.segment > 0
                assert judged.system1 != judged.system2
                assert_storable(judged[:-1])
    assert_both_happened(read_count)


@pytest.mark.parametrize("file", rated.FILES, ids=lambda file: file.name)
def test_damaged_ratings(file):
    chance, read_count = random.Random(file.name), 0
    assert read_judgments(file, rated.subject()).judgments
    for _ in range(RUNS):
        with suppress(InputError):
            subject = chance.choice([rated.subject(), StoredTestSet(has_texts=False)])
            found = read_judgments(damage(file, chance), subject)
            read_count += 1
            assert_storable([found.notes, found.settings])
            for rating in found.judgments:
                assert rating.segment > 0
                assert rating.score is None if found.protocol == "mqm" else 0 <= rating.score <= 100
                assert_storable([rating._replace(time=None), json.loads(rating.spans)])
                if subject.has_texts:
                    assert all(rated.words(rating))
    assert_both_happened(read_count)


@pytest.mark.parametrize("file", test_scores.FILES, ids=lambda file: file.name)
def test_damaged_scores(file):
    chance, read_count, subject = random.Random(file.name), 0, StoredTestSet(["A-3.5", "b"], {}, 2)
    assert read_scores(file, subject).scores
    for _ in range(RUNS):
        with suppress(InputError):
            assert {len(each) for each in read_scores(damage(file, chance), subject).scores.values()} == {2}
            read_count += 1
    assert_both_happened(read_count)
