import json
from dataclasses import replace

import pytest

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.languages import Languages
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.scores.reading import read_scores

from .samples import as_xlsx, text

SCORES = {"A-3.5": [0.5, None], "b": [-1.25, 2.0]}
COMET = {
    "out/A-3.5.de": [{"src": "x", "COMET": 0.5}, {"src": "y", "COMET": None}],
    "C:\\out\\b.txt": [{"COMET": -1.25, "errors": []}, {"COMET": 2}],
}
ROWS = [("b", 2, 2), ("A-3.5", 1, 0.5), ("b", 1, -1.25)]
FILES = [
    text("comet.json", [json.dumps(COMET, indent=4)]),
    text("m.seg.score", ["A-3.5\t0.5", "A-3.5\tNone", "refB\t1", "refB\t1", "b -1.25", "b 2"]),
    text("m.seg.score", ["m\ten-de\tset\tnews\tdoc\trefA\t" + "\t".join(map(str, row)) for row in ROWS]),
    text("m.csv", ["My scores", "", "SYSTEM;Segment;BLEURT", "a-3.5;1;0,5", ";;", "b;1;-1,25", "b;2;2"]),
    text(
        "m.jsonl", [json.dumps(dict(zip(("system", "segment", "score"), row, strict=True))) for row in ROWS]
    ),
    File("m.xlsx", as_xlsx([("system", "segment", "score"), *ROWS])),
]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_every_format_gives_the_same_scores(file):
    assert read_scores(file, StoredTestSet(["A-3.5", "b", "c"], {}, 2)).scores == SCORES


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("z,1,0.5", "line 3: the test set has no system 'z'"),
        ("b.big,2,0.5", "line 3: the test set has no system 'b.big'"),
        ("b,0,0.5\nb,2,0.5", "line 3: there is no segment 0"),
        ("b,3,0.5", "line 3: segment 3, but the test set has 2"),
        ("b,1,0.7", "line 3: a second, different score"),
        ("b,2,inf", "line 3: the score must be a number"),
        ('b,2,"1,250"', "line 3: '1,250' has a comma"),
    ],
)
def test_a_bad_row_is_refused(row, message):
    with pytest.raises(InputError, match=message):
        read_scores(text("m.csv", ["system,segment,score", "b,1,0.5", row]), StoredTestSet(["b"], {}, 2))


def test_scores_in_order_must_cover_the_test_set():
    with pytest.raises(InputError, match="1 scores for 'b', but the test set has 2"):
        read_scores(text("m.seg.score", ["b 0.5"]), StoredTestSet(["b"], {}, 2))


SOURCE = ["Good night.", "See you."]
LINES = {"a": ["Gute Nacht.", "Bis dann."], "b": ["Gute Nacht.", "Sehe dich."]}
WITH_TEXTS = StoredTestSet(
    list(LINES), {"ref": "ref"}, 2, stored=lambda field: SOURCE if field == "source" else (), lines=LINES.get
)


def comet(name, lines, order=(0, 1)):
    records = [{"src": SOURCE[n], "mt": f" {lines[n]}", "COMET": n + 1} for n in order]
    return text("comet.json", [json.dumps({name: records}, indent=4)])


def metricx(*systems):
    rows = [(source, line) for name in systems for source, line in zip(SOURCE, LINES[name], strict=True)]
    records = (
        {"source": s, "hypothesis": h, "reference": "", "prediction": n} for n, (s, h) in enumerate(rows, 1)
    )
    return text("output.jsonl", map(json.dumps, records))


COMPARED = {
    "model": "m",
    "source": SOURCE,
    "translations": [{"name": "b.txt", "mt": LINES["b"], "scores": [1, 2]}],
}
PRINTED = [
    "Seed set to 1",
    "o/b.de\tSegment 0\tscore: 1.0000",
    "o/b.de\tSegment 1\tscore: 2.0",
    "o/b.de\tscore: 1.5",
]


@pytest.mark.parametrize(
    "file",
    [
        comet("b.txt", LINES["b"], order=(1, 0)),
        comet("run7/hyp.out", LINES["b"]),
        text("compare.json", [json.dumps(COMPARED, indent=4)]),
        text("compare.json", [json.dumps(COMPARED)]),
        text("stdout.txt", PRINTED),
        metricx("b"),
        text("human.csv", ["SYS SID SCORE", "b 2 2", "b 1 1", "ref 1 9"]),
        text("mqm.tsv", ["system avg_score seg_id", "b\t1 1", "b\t2 2"]),
        text("b.txt", ["1", "2", ""]),
        text("wide.csv", ["id,b", "2,2", "1,1"]),
        text("several.csv", ["system,segment,raw,mine", "b,1,9,1", "b,2,9,2"]),
        text("pairs.csv", ["lp,system,segment,score", "en-de,b,1,1", "en-de,b,2,2", "en-fr,b,1,9"]),
    ],
    ids=lambda file: file.name,
)
def test_what_other_tools_write_is_read(file):
    subject = replace(WITH_TEXTS, languages=Languages("en", "de"))
    assert read_scores(file, subject, "mine").scores == {"b": [1, 2]}


def test_metricx_is_told_apart_by_its_texts_and_counts_errors():
    found = read_scores(metricx("a", "b"), WITH_TEXTS)
    assert (found.scores, found.lower_is_better) == ({"a": [1, 2], "b": [1, 4]}, True)
    assert not read_scores(comet("b.txt", LINES["b"]), WITH_TEXTS).lower_is_better


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (comet("b/step9.txt", LINES["a"]), "Bis dann.*other texts than those of 'b'"),
        (comet("new.txt", ["Nacht.", "Tschüss."]), "no system 'new.txt'"),
        (text("stdout.txt", PRINTED[:2]), "1 scores for 'b', but the test set has 2"),
        (text("stdout.txt", PRINTED * 2), "line 6: expected Segment 2"),
        (text("m.csv", ["system,segment,raw,z", "b,1,9,1"]), "could be raw, z. Name the metric after one"),
        (text("m.txt", ["1", "2"]), "names no system"),
    ],
    ids=range(6),
)
def test_scores_of_something_else_are_refused(file, message):
    with pytest.raises(InputError, match=message):
        read_scores(file, WITH_TEXTS)
