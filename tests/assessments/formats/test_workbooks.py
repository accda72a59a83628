"""Workbooks as teams keep them: with titles, several sheets and headings of their own."""

import io

import pytest
import xlsxwriter

from assessments.formats.files import File
from assessments.formats.test_sets.preview import preview

from .samples import contents, corpus, read, text

HEADER = ["Source", "Reference", "Engine A", "Engine B"]
ROWS = [
    ["The lift is broken.", "Der Aufzug ist kaputt.", "Der Lift ist gebrochen.", "Der Aufzug ist defekt."],
    ["Take the stairs.", "Nimm die Treppe.", "Nehmen die Stufen.", "Nehmen Sie die Treppe."],
    ["It is not far.", "Es ist nicht weit.", "Es ist nicht fern.", "Das ist nicht weit."],
]
SOURCE, REFERENCE, FIRST, SECOND = map(list, zip(*ROWS, strict=True))
EXPECTED = (SOURCE, [REFERENCE], {"Engine A": FIRST, "Engine B": SECOND})


def book(name="set.xlsx", **sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as workbook:
        for title, rows in sheets.items():
            sheet = workbook.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return File(name, stream.getvalue())


@pytest.mark.parametrize(
    "top",
    [
        [["Source language", "Target language", *HEADER[2:]]],
        [["Source (English)", "Human translation (DE)", *HEADER[2:]]],
        [
            ["Client", "Lifts"],
            ["Source language", "English"],
            ["Target", "German"],
            [],
            ["English", "German", *HEADER[2:]],
        ],
        [["Source", "Reference", "MT output"], ["", "", *HEADER[2:]]],
        [["Spring round"], ["Source", "Reference", "Systems"], ["Source", "Reference", *HEADER[2:]]],
        [["", "", "MT output"], HEADER],
    ],
)
def test_the_header_is_found_and_understood(top):
    assert contents(corpus(book(Texts=[*top, *ROWS]))) == EXPECTED


@pytest.mark.parametrize(
    "sheets",
    [
        {
            "One": [HEADER, ROWS[0]],
            "Two": [["Title"], [*HEADER[::-1], "Comment"], *(row[::-1] for row in ROWS[1:])],
        },
        {
            "Try": [["ID", "Source", "Reference", "MT", "Notes"], [1, "Hi.", "Hallo.", "Hi.", "x"]],
            "Data": [HEADER, *ROWS],
        },
        {"Example": [HEADER, ["Hi.", "Hallo.", "Hi.", "He."]], "Data": [HEADER, *ROWS]},
        {"Data": [HEADER, *ROWS], "Data (2)": [HEADER, *ROWS]},
        {"FR": [HEADER, *([source, "a.", "b.", "c."] for source in SOURCE)], "DE": [HEADER, *ROWS]},
    ],
)
def test_sheets_are_joined_or_left_out_by_name(sheets):
    shown = preview(reading := read(book(**sheets)))
    assert contents(reading.result()) == EXPECTED
    assert shown["tables"][0]["sheets"] == list(sheets)
    assert all(name in shown["warnings"][0] for name in sheets)


def test_sheets_that_repeat_the_source_each_hold_a_system():
    sheets = {
        name: [["Source", "Target"], *zip(SOURCE, lines, strict=True)] for name, lines in EXPECTED[2].items()
    }
    assert contents(corpus(book(**sheets))) == (SOURCE, [], EXPECTED[2])


def test_sheets_that_number_their_own_rows_are_documents():
    found = corpus(book(p=[["id", *HEADER], [1, *ROWS[0]]], q=[["id", *HEADER], [1, *ROWS[1]]]))
    assert (found.documents, found.ids) == (["p", "q"], ["1", "1"])


def test_the_user_picks_sheets_and_the_header_row():
    file = book(One=[HEADER, ["Eins", "Zwei", "Drei", "Vier"], *ROWS[:2]], Two=[HEADER, ROWS[2]])
    assert corpus(file, sheets={"": ["Two"]}).source == SOURCE[2:]
    chosen = {"sheets": {"set.xlsx": ["One"]}, "header_rows": {"set.xlsx": 2}, "roles": {"Eins": "source"}}
    assert contents(corpus(file, **chosen)) == (
        SOURCE[:2],
        [],
        {"Zwei": REFERENCE[:2], "Drei": FIRST[:2], "Vier": SECOND[:2]},
    )
    assert (
        corpus(file, sheets={"": ["Two"]}, header_rows={"": 0}, roles={"Column 1": "source"}).source[0]
        == "Source"
    )


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"sheets": {"": ["Three"]}}, "no sheet is called 'Three'"),
        ({"header_rows": {"": 9}}, "row 9 is empty"),
    ],
)
def test_a_wrong_choice_can_be_taken_back(choices, message):
    shown = preview(read(book(One=[HEADER, *ROWS], Two=[["x"]]), **choices))
    assert message in shown["errors"][0]
    assert shown["tables"][0]["sheets"] == ["One", "Two"]


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ([["Spring round"], [], ["Tuned"], [FIRST[0]], [], [FIRST[2]]], [FIRST[0], "", FIRST[2]]),
        ([["Tuned"], [], *([line] for line in FIRST[1:])], ["", *FIRST[1:]]),
        ([["Tuned"], [FIRST[0]], [], [FIRST[1]], [], [FIRST[2]]], FIRST),
    ],
)
def test_in_a_single_column_an_empty_row_is_an_empty_translation(rows, lines):
    assert contents(corpus(text("source.txt", SOURCE), book("new.xlsx", Texts=rows)))[2] == {"Tuned": lines}


def test_cells_that_are_only_formatted_do_not_count_towards_the_limits():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["Source", *SOURCE])
        sheet.write_blank("XFD1048576", None, workbook.add_format({"bold": True}))
    assert corpus(File("set.xlsx", stream.getvalue())).source == SOURCE


MANY = [[f"{number}. {cell}" for cell in row] for number in range(2) for row in ROWS]


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Data", [["English", "German"], *([f"lift {n}", f"Aufzug {n}"] for n in range(20))]),
        ("Data", [["ID", "System", "Score"], *([n, "Engine A", 3] for n in range(20))]),
        ("Data", [HEADER[:2], *(row[:2] for row in MANY)]),
        ("Data", [[*HEADER, "Comment"], *([*row, "Too stiff."] for row in MANY[:5])]),
        ("Samples", [["System", "BLEU"], ["Engine A", 31]]),
    ],
)
def test_glossaries_ratings_and_extracts_do_not_displace_the_texts(name, other):
    found = corpus(book(Other=other, **{name: [HEADER, *MANY]}))
    assert contents(found) == contents(corpus(book(Data=[HEADER, *MANY])))
