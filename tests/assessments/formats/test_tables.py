import io
import json

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from assessments.formats.files import File
from assessments.formats.test_sets.preview import preview

from .samples import (
    ALPHA,
    EXPECTED,
    LONG,
    REFERENCE,
    ROWS,
    SOURCE,
    as_csv,
    as_xlsx,
    contents,
    corpus,
    read,
    text,
)


def table(rows, **dialect):
    return File("set.csv", as_csv(rows, **dialect).encode())


UNTIDY = [
    ["Outputs, as of May; draft"],
    [],
    ["SOURCE ", "Reference", "alpha", "beta"],
    ROWS[1],
    [""] * 4,
    *ROWS[2:],
]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_titles_empty_rows_and_the_case_of_headers_do_not_matter(delimiter):
    assert contents(corpus(table(UNTIDY, delimiter=delimiter))) == EXPECTED


def test_the_sheet_with_the_texts_is_found():
    assert contents(corpus(File("set.xlsx", as_xlsx([["Notes", "by Ane"]], UNTIDY)))) == EXPECTED


def test_numbers_in_a_workbook_read_as_they_show():
    found = corpus(File("set.xlsx", as_xlsx([["id", "source"], [1, 2024], [2, 0.1 + 0.2]])))
    assert (found.ids, found.source) == (["1", "2"], ["2024", "0.3"])


def test_a_merged_cell_is_in_each_of_its_rows():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["document", "source"])
        sheet.merge_range("B3:B4", "d1")
        sheet.write_column("C3", ["a", "b"])
    assert corpus(File("set.xlsx", stream.getvalue())).documents == ["d1", "d1"]


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "source")
        sheet.write("XFD1048576", "stray")
    assert "limit of 500 columns" in read(File("set.xlsx", stream.getvalue())).errors[0]


def test_tsv_cells_in_quotation_marks_stay_as_written():
    found = corpus(text("set.tsv", ["source\tx", '"Hi"\t"Hallo', 'b\tdu"']))
    assert contents(found) == (['"Hi"', "b"], [], {"x": ['"Hallo', 'du"']})


def test_spaces_after_commas_are_text_unless_the_header_has_them():
    assert corpus(text("set.csv", ["source, x", "a, b"])).systems[0].lines == ["b"]
    assert corpus(text("set.csv", ["source,x", "a, b"])).systems[0].lines == [" b"]


CELL = st.text(st.characters(exclude_categories=["Cs", "Mn"], exclude_characters="\0\r"), max_size=12)


@given(st.lists(st.tuples(CELL.filter(str.strip), CELL), min_size=1, max_size=5), st.sampled_from(",;"))
def test_any_text_survives_csv_and_json_lines(rows, delimiter):
    records = text("set.jsonl", [json.dumps({"source": source, "ref": other}) for source, other in rows])
    for file in (table([("source", "ref"), *rows], delimiter=delimiter), records):
        found = corpus(file, normalize=False)
        assert list(zip(found.source, found.references[0].lines, strict=True)) == rows


@pytest.mark.parametrize(
    ("header", "references", "systems"),
    [
        ("src,refA,mt", ["refA"], ["set"]),
        ("Source text,Reference 1,GPT-4", ["Reference 1"], ["GPT-4"]),
        ("Source (en),ref_de,system", ["ref_de"], ["set"]),
        ("source,target,refine", ["target"], ["refine"]),
        ("English (source),Human reference,model.v2", ["Human reference"], ["model.v2"]),
        ("en,de,model 2", ["de"], ["model 2"]),
        ("English,German,Tower", ["German"], ["Tower"]),
        ("text,system1,system2", [], ["system1", "system2"]),
    ],
)
def test_columns_are_guessed_from_headers(header, references, systems):
    found = corpus(table([header.split(","), *zip(SOURCE, REFERENCE, ALPHA, strict=True)]))
    assert found.source == SOURCE
    assert [[each.name for each in group] for group in (found.references, found.systems)] == [
        references,
        systems,
    ]


def test_guesses_can_be_corrected_and_a_table_without_a_header_loses_no_row():
    file = table(ROWS[1:])
    assert "no source" in read(file).errors[0]
    roles = {"Column 1": "source", "set.csv#Column 2": "reference"}
    assert contents(corpus(file, roles=roles, names={"Column 3": "alpha", "Column 4": "beta"})) == EXPECTED


def test_documents_domains_and_tags_are_kept_and_scores_left_out():
    header = ["doc_id", "Domain", "id", "source", "x", "x tags", "COMET"]
    found = corpus(
        table([header, ["d", "news", 7, "a", "b", "DET", 0.5], ["e", "chat", 7, "c", "d", "X", 0.7]])
    )
    assert (found.documents, found.domains, found.ids) == (["d", "e"], ["news", "chat"], ["7", "7"])
    assert [(system.name, system.tags) for system in found.systems] == [("x", ["DET", "X"])]


def test_tables_align_by_document_and_id():
    source = text("a.csv", ["doc,id,source", "d,1,one", "d,2,two", "e,1,three"])
    system = text("x.csv", ["doc,id,mt", "e,1,drei", "d,2.0,zwei", "d,1,eins"])
    tags = text("x.pos", ["C", "B", "A"])
    [found] = corpus(source, system, tags).systems
    assert (found.lines, found.tags) == (["eins", "zwei", "drei"], ["A", "B", "C"])


def test_ids_are_line_numbers_beside_a_plain_source():
    found = corpus(text("source.txt", ["one", "two"]), text("x.csv", ["id,mt", "2,zwei", "1,eins"]))
    assert (found.systems[0].lines, found.ids) == (["eins", "zwei"], ["1", "2"])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("source,x\na,b\nc,d,e\n", "set.csv, line 3: 3 cells under a header of 2"),
        ('source,x\n"a\nb",c\nd\n', "set.csv, line 4: 1 cell"),
        ('source,x\na,b\n"Go" he said,c\n', "set.csv, line 3: a cell opens a quotation mark"),
        (as_csv(LONG[:-1]), "1 of 5 segments are missing, the first being segment '5'"),
        (as_csv([*LONG, LONG[1]]), "line 12: a second row of 'alpha' for segment '1'"),
        (as_csv([*LONG[:-1], [5, "beta", "other", "", "x"]]), "line 11: differs from an earlier row"),
        (as_csv(row[:-1] for row in LONG), "needs one column of translations"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(body, message):
    assert message in read(File("set.csv", body.encode())).errors[0]


def test_bad_json_is_refused_with_its_line():
    assert "set.jsonl, line 2: not valid JSON" in read(text("set.jsonl", ['{"source": "a"}', "{"])).errors[0]
    assert "line 1: holds a NUL or half" in read(text("set.jsonl", ['{"source": "\\ud800"}'])).errors[0]


@pytest.mark.parametrize("header", ["article_id", "talkId", "source_id", "Ticket no", "category"])
def test_labels_are_no_systems(header):
    rows = [
        [header, "src", "human", "mt"],
        ["a.1", "It is late now.", "b", "c"],
        ["b.2", "We go home.", "d", "e"],
    ]
    found = corpus(File("study.csv", as_csv(rows).encode()))
    assert contents(found) == (["It is late now.", "We go home."], [["b", "d"]], {"mt": ["c", "e"]})


def test_a_single_column_of_csv_loses_its_quoting():
    found = corpus(text("source.txt", "ab"), text("x.csv", ["mt", '"Ja, gut."', "Nein."]))
    assert found.systems[0].lines == ["Ja, gut.", "Nein."]


@pytest.mark.parametrize("row", ["c,d,e", "c", '"c" d,e'])
def test_the_columns_are_listed_though_a_row_cannot_be_read(row):
    shown = preview(read(text("set.csv", ["source,x", "a,b", row])))
    assert [part["label"] for part in shown["parts"]] == ["source", "x"]
    assert [error[:16] for error in shown["errors"]] == ["set.csv, line 3:"]


def test_a_few_labels_of_several_words_are_no_system():
    rows = [[f"It is {n} now.", f"Es ist {n}.", ("user guide", "legal text")[n % 2]] for n in range(8)]
    assert [system.name for system in corpus(table([["source", "Bing", "Kind"], *rows])).systems] == ["Bing"]
