import csv
import io
from collections import Counter
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessments.errors import InputError
from assessments.formats.files import File, load
from assessments.formats.judgments.reading import Judged, read_judgments
from assessments.formats.judgments.writing import write_judgments, write_rankings
from assessments.formats.languages import Languages
from assessments.formats.matching.mentions import StoredTestSet

from .samples import as_xlsx, text

SUBJECT = StoredTestSet(["a", "b", "c", "a+c"], {"ref": "ref"}, 3, Languages("en", "de"))
HEADER = "segment,system1,system2,evaluator,verdict"
PAIRWISE = "srclang,trglang,srcIndex,judgeID,system1Id,system1rank,system2Id,system2rank,rankingID"


def verdicts(*lines, subject=SUBJECT):
    return [judged[:5] for judged in read_judgments(text("j.csv", lines), subject).judgments]


def test_an_untidy_table_is_read():
    lines = [
        "Round 1",
        "",
        "Verdict;Segment;System 1;System 2;EVALUATOR;Seconds",
        "TIED;1;A;b; Ane ;1,5",
        ";;;;;",
    ]
    [judged] = read_judgments(text("j.csv", lines), SUBJECT).judgments
    assert judged == Judged(1, "a", "b", "Ane", 0, seconds=1.5)


def test_a_workbook_is_read():
    file = File("j.xlsx", as_xlsx([HEADER.split(","), [2, "b", "a", 7, "system2"]]))
    assert list(read_judgments(file, SUBJECT).judgments) == [Judged(2, "b", "a", "7", -1)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0,a,b,x,tied", "segments count from 1"),
        ("4,a,b,x,tied", "the test set has 3 segments"),
        ("1.5,a,b,x,tied", "whole number"),
        ("1,a,z,x,tied", "no system 'z'"),
        ("1,a,a,x,tied", "compared with itself"),
        ("1,a,b,,tied", "evaluator has no name"),
        ("1,a,b,x,left", "system1, tied or system2, not 'left'"),
        ("1,a,b,x", "system1, tied or system2, not ''"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, message):
    with pytest.raises(InputError, match=rf"j\.csv, line 3: .*{message}"):
        verdicts(HEADER, "1,a,b,x,tied", row)


def test_a_ranking_becomes_its_pairs_without_the_unanswered_and_the_reference():
    header = "srcIndex,judgeId," + ",".join(f"system{n}Id,system{n}rank" for n in range(1, 6))
    assert verdicts(header, "2,x,a,2,b,1,c,2,a+c,-1,_ref,1") == [
        (2, "a", "b", "x", -1),
        (2, "a", "c", "x", 0),
        (2, "b", "c", "x", 1),
    ]


def test_collapsed_names_tie_once_a_ranking_unless_they_are_one_system():
    found = verdicts(PAIRWISE, "eng,deu,1,x,a+b,1,c,2,9", "eng,deu,1,x,a+b,1,a+c,2,9")
    pairs = [("a", "b", 0), ("a", "c", 1), ("b", "c", 1), ("a", "a+c", 1), ("b", "a+c", 1)]
    assert found == [(1, first, second, "x", verdict) for first, second, verdict in pairs]


def test_without_texts_a_plus_in_a_name_is_kept():
    assert verdicts(PAIRWISE, "eng,deu,1,x,base+bt,1,base,2,9", subject=StoredTestSet(has_texts=False)) == [
        (1, "base+bt", "base", "x", 1)
    ]


def test_only_the_test_sets_language_pair_is_taken():
    rows = ["English,German,1,x,a,1,b,2,1", "German,English,1,x,a,2,b,1,2"]
    assert verdicts(PAIRWISE, *rows) == [(1, "a", "b", "x", 1)]
    with pytest.raises(InputError, match="are for de-en, not en-de"):
        verdicts(PAIRWISE, rows[1])
    with pytest.raises(InputError, match="Give the languages"):
        verdicts(PAIRWISE, *rows, subject=StoredTestSet(has_texts=False))


def test_the_collapsed_file_holds_the_same_judgments_as_the_full_one(shared_data):
    def tally(name):
        found = read_judgments(
            load(f"{shared_data}/wmt16-rankings/{name}"), StoredTestSet(has_texts=False)
        ).judgments
        return Counter(
            (
                j.segment,
                j.evaluator,
                *min((j.system1, j.system2, j.verdict), (j.system2, j.system1, -j.verdict)),
            )
            for j in found
        )

    assert tally("tur-eng.collapsed.csv") == tally("tur-eng.csv")


WORDS = st.text("=+-@'\";,[ \t\naé", max_size=6)
NAMES = WORDS.map(lambda name: " ".join(name.split())).filter(bool)


@given(NAMES, NAMES, WORDS, st.lists(NAMES, max_size=2), st.sampled_from([1, 0, -1]), st.booleans())
def test_an_export_reads_back_and_holds_no_formula(system, person, comment, reasons, verdict, flag):
    time = datetime(2026, 3, 1, 9, 30, 0, 12, UTC)
    judged = Judged(
        2, system, "b", person, verdict, flag, 0.1, comment, tuple(reasons), 1, flag, not flag, time
    )
    subject = StoredTestSet([system, "b"], {}, 3)
    ours, wmt = (
        "".join(write_judgments([judged])),
        "".join(write_rankings([Judged(*judged[:5])], Languages("en", "de"))),
    )
    assert list(read_judgments(File("j.csv", ours.encode()), subject).judgments) == [judged]
    assert list(read_judgments(File("j.csv", wmt.encode()), subject).judgments) == [Judged(*judged[:5])]
    cells = [cell for row in csv.reader(io.StringIO(ours + wmt)) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def times(*cells):
    lines = [f"{HEADER},judged_at", *(f'1,a,b,x,tied,"{cell}"' for cell in cells)]
    found = read_judgments(text("j.csv", lines), SUBJECT)
    return [judged.time and f"{judged.time:%Y-%m-%d %H:%M}" for judged in found.judgments], found.notes


@pytest.mark.parametrize(
    "cells",
    [
        ["04.03.2026 15:15"],
        ["2026/03/04 15:15:00"],
        ["46085,635417"],
        ["March 4, 2026 3:15 PM"],
        ["2026-03-04 16:15 +0100"],
        ["3/4/26 3:15 PM", "3/14/26 9:00 AM"],
        ["04/03/2026 15:15", "14/03/2026 09:00"],
    ],
)
def test_times_are_read_as_spreadsheets_save_them(cells):
    found, notes = times(*cells)
    assert (found[0], notes) == ("2026-03-04 15:15", [])


@pytest.mark.parametrize("cell", ["1899-12-30", "15:32.1", "03/04/2026 15:15", "soon"])
def test_an_unclear_time_costs_no_judgment(cell):
    found, [note] = times(cell)
    assert found == [None]
    assert f"line 2: judged_at is '{cell}'" in note


def test_without_texts_ids_of_any_kind_are_numbered():
    lines = [HEADER, "07_2,a,b,x,tied", "07_1,a,b,x,tied", "07_2,a,b,y,tied"]
    found = read_judgments(text("j.csv", lines), StoredTestSet(has_texts=False))
    assert [judged.segment for judged in found.judgments] == [1, 2, 1]
    assert found.new_segments == {("", "07_2"): 1, ("", "07_1"): 2}


def test_without_texts_equal_numbers_in_two_documents_are_two_segments():
    lines = [f"document,{HEADER}", "p,1,a,b,x,tied", "q,1,a,b,x,tied"]
    assert [row[0] for row in verdicts(*lines, subject=StoredTestSet(has_texts=False))] == [1, 2]
