import json

import pytest

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.judged import Subject
from assessments.formats.scores import read_scores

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
    assert read_scores(file, Subject(["A-3.5", "b", "c"], [], 2)) == SCORES


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("z,1,0.5", "line 3: the test set has no system 'z'"),
        ("b.big,2,0.5", "line 3: the test set has no system 'b.big'"),
        ("b,0,0.5", "line 3: there is no segment 0"),
        ("b,3,0.5", "line 3: segment 3, but the test set has 2"),
        ("b,1,0.7", "line 3: a second, different score"),
        ("b,2,inf", "line 3: the score must be a number"),
        ('b,2,"1,250"', "line 3: '1,250' has a comma"),
    ],
)
def test_a_bad_row_is_refused(row, message):
    with pytest.raises(InputError, match=message):
        read_scores(text("m.csv", ["system,segment,score", "b,1,0.5", row]), Subject(["b"], [], 2))


def test_scores_in_order_must_cover_the_test_set():
    with pytest.raises(InputError, match="1 scores for 'b', but the test set has 2"):
        read_scores(text("m.seg.score", ["b 0.5"]), Subject(["b"], [], 2))
