"""Systems, scores and judgments land on the segment that their file means."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessments.errors import InputError
from assessments.formats.columns import Corpus
from assessments.formats.judgments.reading import read_judgments
from assessments.formats.matching.mentions import StoredTestSet
from assessments.formats.scores.reading import read_scores
from assessments.formats.test_sets.reading import Choices, read_test_set

from .samples import corpus, text

SOURCE = ["It rains.", "Yes.", "We stay in.", "Yes."]
OUTPUT = ["Es regnet.", "Ja.", "Wir bleiben drin.", "Doch."]
DOCUMENTS = ["p", "p", "q", "q"]
SHUFFLED = ["4", "1", "3", "2"]


def subject(ids=(), documents=()):
    fields = {"source": SOURCE, "label": list(ids), "document": list(documents)}
    return StoredTestSet(["a"], {}, 4, stored=fields.get, lines=lambda system: OUTPUT)


def by_system(header, cells, ids=(), documents=()):
    """The order of the rows, once each is with its segment."""
    stored = Corpus(
        SOURCE, ids=list(ids), documents=list(documents), source_language="en", target_language="de"
    )
    file = text("new.csv", [f"{header},mt", *(f"{cell},row {row}" for row, cell in enumerate(cells))])
    [system] = read_test_set([file], Choices(), stored).result().systems
    return [int(line.split()[1]) for line in system.lines]


def by_scores(header, cells, ids=(), documents=()):
    file = text("m.csv", [f"{header},system,score", *(f"{cell},a,{row}" for row, cell in enumerate(cells))])
    return read_scores(file, subject(ids, documents)).scores["a"]


def by_judgments(header, cells, ids=(), documents=()):
    rows = (f"{cell},a,b,{row},tied" for row, cell in enumerate(cells))
    about = subject(ids, documents)
    about.systems.append("b")
    found = read_judgments(text("j.csv", [f"{header},system1,system2,evaluator,verdict", *rows]), about)
    return [int(judged.evaluator) for judged in sorted(found.judgments)]


EVERY_IMPORT = pytest.mark.parametrize("place", [by_system, by_scores, by_judgments])


@EVERY_IMPORT
@pytest.mark.parametrize(
    ("header", "cells", "test_set", "rows"),
    [
        ("id", "1234", {"ids": SHUFFLED}, [3, 0, 2, 1]),
        ("seg_id", "dcba", {"ids": "abcd"}, [3, 2, 1, 0]),
        ("segment", SHUFFLED, {"ids": SHUFFLED}, [0, 1, 2, 3]),
        ("segment", ["40", "10", "30", "20"], {"ids": ["10", "20", "30", "40"]}, [1, 3, 2, 0]),
        ("id", "1234", {"ids": ["004", "001", "003", "002"]}, [3, 0, 2, 1]),
        ("id", "3210", {}, [3, 2, 1, 0]),
        ("id", "2134", {"ids": "abcd"}, [1, 0, 2, 3]),
        ("doc_id,id", ["q,2", "q,1", "p,1", "p,2"], {"ids": "1212", "documents": DOCUMENTS}, [2, 3, 1, 0]),
        ("doc_id,id", ["q,2", "q,1", "p,1", "p,2"], {"documents": DOCUMENTS}, [2, 3, 1, 0]),
        ("doc_id,id", ["q,4", "q,3", "p,1", "p,2"], {"documents": DOCUMENTS}, [2, 3, 1, 0]),
        ("id,source", ["4,Yes.", "1,It rains.", "3,We stay in.", "2,Yes."], {"ids": SHUFFLED}, [1, 3, 2, 0]),
    ],
)
def test_rows_go_where_their_ids_say(place, header, cells, test_set, rows):
    assert place(header, cells, **test_set) == rows


@pytest.mark.parametrize("place", [by_system, by_scores])
@pytest.mark.parametrize(
    ("header", "cells"), [("source", ["We  stay in.", "Yes.", "It rains.", "Yes."]), ("document", "qppq")]
)
def test_rows_without_ids_go_by_their_source_or_document(place, header, cells):
    rows = [2, 1, 0, 3] if header == "source" else [1, 2, 0, 3]
    assert place(header, cells, documents=DOCUMENTS) == rows


@pytest.mark.parametrize("place", [by_scores, by_judgments])
def test_a_column_headed_segment_counts_from_1_though_the_ids_are_numbers_too(place):
    assert place("segment", "1234", ids=SHUFFLED) == [0, 1, 2, 3]


def test_the_import_says_how_it_read_numbers_that_could_be_ids():
    file = text("m.csv", ["system,segment,score", "a,1,0.5"])
    [note] = read_scores(file, subject(SHUFFLED)).notes
    assert "numbers counted from 1, not the test set's own ids" in note


def test_without_a_header_to_go_by_the_import_asks():
    with pytest.raises(InputError, match="Head the column `id`"):
        read_scores(text("m.txt", ["a 1 0.5", "a 2 0.7"]), subject(SHUFFLED))


@EVERY_IMPORT
@pytest.mark.parametrize(
    ("header", "cells", "test_set", "message"),
    [
        ("id", "1234", {"ids": "2345"}, "line 2: the test set has no segment '1'"),
        ("id", "abcx", {"ids": "abcd"}, "line 5: the test set has no segment 'x'"),
        ("id", "2112", {"ids": "1212", "documents": DOCUMENTS}, "several documents have a segment '2'"),
        (
            "id,source",
            ["1,It rains.", "2,Yes.", "3,We go out.", "4,Yes."],
            {},
            "line 4: the source here is 'We go",
        ),
        ("doc_id,id", ["p,1", "p,2", "p,3", "q,1"], {"documents": DOCUMENTS}, "no segment '3' of 'p'"),
    ],
)
def test_rows_that_fit_no_segment_are_refused(place, header, cells, test_set, message):
    with pytest.raises(InputError, match=message):
        place(header, cells, **test_set)


@pytest.mark.parametrize("place", [by_scores, by_judgments])
def test_numbers_within_documents_that_the_test_set_lacks_are_refused(place):
    with pytest.raises(InputError, match="numbers segments within documents"):
        place("doc_id,id", ["p,1", "q,1"])


def test_a_judgment_of_a_source_that_comes_twice_needs_an_id():
    assert by_judgments("source", ["We stay in.", "It rains."]) == [1, 0]
    with pytest.raises(InputError, match="several segments have the source 'Yes"):
        by_judgments("source", ["Yes."])


def test_a_source_column_that_says_where_judgments_came_from_is_not_the_source():
    assert by_judgments("segment,source", [f"{n},crowd" for n in "2134"]) == [1, 0, 2, 3]


def test_tags_follow_a_table_that_is_put_in_order_by_its_source():
    table = text("x.csv", ["source,mt", "two,zwei", "one,eins"])
    [system] = corpus(text("set.csv", ["id,source", "7,one", "8,two"]), table, text("x.pos", "BA")).systems
    assert (system.lines, system.tags) == (["eins", "zwei"], ["A", "B"])


@given(st.permutations(range(4)), st.permutations(SHUFFLED), st.booleans())
def test_the_order_of_a_file_with_texts_never_matters(order, ids, with_ids):
    records = [
        {
            "source": SOURCE[n],
            "hypothesis": OUTPUT[n],
            "prediction": n,
            **({"id": ids[n]} if with_ids else {}),
        }
        for n in order
    ]
    assert read_scores(text("m.jsonl", map(json.dumps, records)), subject(ids)).scores == {"a": [0, 1, 2, 3]}


@EVERY_IMPORT
@pytest.mark.parametrize(
    ("header", "cells", "test_set"),
    [
        ("string_id", "dcba", {"ids": "abcd"}),
        ("example_id", "dcba", {"ids": "abcd"}),
        ("No.", "4321", {}),
        ("idx", "3210", {}),
        ("article_id,id", ["q,2", "q,1", "p,2", "p,1"], {"ids": "1212", "documents": DOCUMENTS}),
        ("Original,doc", ["Yes.,q", "We stay in.,q", "Yes.,p", "It rains.,p"], {"documents": DOCUMENTS}),
    ],
)
def test_every_import_knows_the_same_headers(place, header, cells, test_set):
    assert place(header, cells, **test_set) == [3, 2, 1, 0]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("", "3210"),
        ("Unnamed: 0", "3210"),
        ("example_id", "4321"),
        ("target", OUTPUT[::-1]),
        ("German", OUTPUT[::-1]),
        ("sentence,doc", ["Yes.,q", "We stay in.,q", "Yes.,p", "It rains.,p"]),
    ],
)
def test_scores_in_another_order_are_placed_by_what_a_column_holds_whatever_heads_it(header, cells):
    assert by_scores(header, cells, documents=DOCUMENTS) == [3, 2, 1, 0]


@pytest.mark.parametrize("place", [by_scores, by_judgments])
def test_an_id_that_only_counts_the_rows_yields_to_another(place):
    assert place("id,item_id", ["1,4", "2,3", "3,2", "4,1"]) == [3, 2, 1, 0]
    assert place("key,id", ["w,1", "x,2", "y,3", "z,4"]) == [0, 1, 2, 3]


def test_an_index_through_all_systems_rows_names_no_segment():
    about = subject()
    about.systems.append("b")
    file = text("m.csv", ["index,system,score", *(f"{n},{'ab'[n // 4]},{n}" for n in range(8))])
    assert read_scores(file, about).scores == {"a": [0, 1, 2, 3], "b": [4, 5, 6, 7]}
