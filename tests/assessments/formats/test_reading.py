import gzip
import unicodedata

import pytest

from assessments.errors import InputError
from assessments.formats.files import File, load
from assessments.formats.languages import parse_languages
from assessments.formats.test_sets.preview import preview
from assessments.formats.test_sets.reading import read_test_set

from .samples import (
    ALPHA,
    EXPECTED,
    FORMATS,
    LOOSE,
    REFERENCE,
    SOURCE,
    TEXT_FORMATS,
    as_zip,
    contents,
    corpus,
    read,
    text,
)

WAYS_TO_SAVE = {
    "byte-order mark": lambda body: body.encode("utf-8-sig"),
    "UTF-16": lambda body: body.encode("utf-16"),
    "Windows-1252": lambda body: body.encode("cp1252"),
    "CRLF": lambda body: body.replace("\n", "\r\n").encode(),
    "CR CR LF": lambda body: body.replace("\n", "\r\r\n").encode(),
    "no final newline": lambda body: body.removesuffix("\n").encode(),
    "blank lines at the end": lambda body: f"{body}\n \n\n".encode(),
    "gzip": lambda body: gzip.compress(body.encode()),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_test_set(name):
    assert contents(corpus(*FORMATS[name])) == EXPECTED


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_how_a_file_was_saved_makes_no_difference(name, way):
    *others, (last, body) = TEXT_FORMATS[name].items()
    files = [File(other, content.encode()) for other, content in others]
    assert contents(corpus(*files, File(last, WAYS_TO_SAVE[way](body)))) == EXPECTED


def test_only_line_feeds_end_lines():
    lines = ["a\rb", "c\u2028d\x85e\x0cf", "", " g "]
    assert corpus(text("source.txt", lines)).source == lines


def test_an_empty_last_translation_keeps_its_place():
    found = corpus(text("source.txt", ["a", "b", "", ""]), text("x.txt", ["A", ""]))
    assert (found.source, found.systems[0].lines) == (["a", "b"], ["A", ""])


@pytest.mark.parametrize(("source", "system"), [("abc", "ab"), ("ab", "abc"), (["a", "b", "", ""], "abc")])
def test_unequal_files_are_refused_with_each_name_and_count(source, system):
    [error] = read(text("source.txt", source), text("x.txt", system)).errors
    assert f"source.txt has {len(source)} lines" in error
    assert f"x.txt has {len(system)} lines" in error


CODE_PAGES = {
    "cp1250": "Wczoraj kupiłem świeże bułki i żółty ser.",
    "cp1251": "Вчера я купил свежий хлеб и немного сыра.",
    "cp1254": "Dün akşam çarşıdan ekmek ve yoğurt aldım.",
    "shift_jis": "昨日は新しいパンとチーズを買いました。",
    "utf-16-le": "Without a byte-order mark.",
}


@pytest.mark.parametrize(("encoding", "line"), CODE_PAGES.items())
def test_the_encoding_is_detected(encoding, line):
    assert corpus(File("source.txt", f"{line}\n".encode(encoding))).source == [line]


def test_an_accent_at_the_end_of_a_long_file_is_found():
    assert corpus(File("source.txt", ("plain words\n" * 30_000 + "schön\n").encode())).source[-1] == "schön"


def test_the_preview_shows_what_a_code_page_gives_which_can_be_corrected():
    file = File("source.txt", f"{CODE_PAGES['cp1250']}\n".encode("cp1250"))
    shown = preview(read(file))
    assert shown["parts"][0]["encoding"] == "Windows-1250"
    assert "read as Windows-1250, which gives: kupiłem, świeże" in shown["warnings"][0]
    assert corpus(file, encodings={"source.txt": "Windows-1252"}).source[0].startswith("Wczoraj kupi³em")


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("utf-8", "line 2: not text in utf-8"), ("unicode_escape", "line 1: holds a NUL")],
)
def test_a_named_encoding_must_give_text(encoding, message):
    assert message in read(File("source.txt", b"\\ud800\nb\xe9b\n", encoding=encoding)).errors[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"a\rb\rc\r", "CR alone"),
        (b"", "no text"),
    ],
)
def test_text_that_would_be_misread_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        corpus(File("source.txt", data))


def test_mixed_accents_are_named_and_normalised_on_request():
    decomposed = [unicodedata.normalize("NFD", line) for line in ALPHA]
    files = *LOOSE[:2], text("alpha.txt", decomposed)
    assert "decomposed (Unicode NFD) in alpha" in read(*files).errors[0]
    assert corpus(*files, normalize=True).systems[0].lines == ALPHA
    assert corpus(*files, normalize=False).systems[0].lines == decomposed


@pytest.mark.parametrize(
    "paths",
    [
        ["txt/sources/{}.txt", "txt/references/{}.refA.txt", "txt/system-outputs/{}/Claude-3.5.txt"],
        ["sources/test22.{}.src.en", "references/test22.{}.ref.refA.de", "outs/test22.{}.hyp.Claude-3.5.de"],
    ],
)
def test_one_language_pair_is_taken_from_a_wmt_archive(paths):
    files = [text("README.md", ["x"]), text("__MACOSX/._x", ["\0"]), text("txt/.DS_Store", ["\0"])]
    files += [text("documents/en-de.docs", ["news\td1"] * 3 + ["social\td2"] * 2)]
    for path, lines in zip(paths, (SOURCE, REFERENCE, ALPHA), strict=True):
        files += [text(path.format("en-de"), lines), text(path.format("cs-uk"), ["jiný"])]
    archive = File("wmt.zip", as_zip(files))
    found = corpus(archive)
    assert contents(found) == (SOURCE, [REFERENCE], {"Claude-3.5": ALPHA})
    assert found.references[0].name == "refA"
    assert (found.domains[2:4], found.documents[2:4]) == (["news", "social"], ["d1", "d2"])
    assert "several language pairs: cs-uk, en-de" in read(archive, languages="").errors[0]


def test_languages_are_taken_from_the_name_of_an_archive():
    assert read(File("news-en-de.zip", as_zip(LOOSE)), languages="").languages == ("en", "de")


def test_language_extensions_tell_source_from_reference():
    found = corpus(text("test.en", SOURCE), text("test.de", REFERENCE), text("alpha.de", ALPHA))
    assert contents(found) == (SOURCE, [REFERENCE], {"alpha": ALPHA})


def test_tags_follow_their_text_when_it_is_renamed():
    conllu = ["# text = x", "1-2\tim\t_\t_\t_\t_\t_\t_\t_\t_", "1\tin\t_\tADP\t_\t_\t0\tx\t_\t_", ""]
    found = corpus(
        text("source.txt", ["a", "b"]),
        text("x.txt", ["im", ""]),
        text("x.conllu", [*conllu, "# text =", ""]),
        text("ref.txt", ["A", "B"]),
        text("ref.pos", ["DET  NOUN ", "X"]),
        names={"x.txt": "mine"},
    )
    assert [(t.name, t.tags) for t in found.translations] == [
        ("ref", ["DET NOUN", "X"]),
        ("mine", ["ADP", ""]),
    ]


def test_tags_of_no_text_are_refused():
    assert "gamma.pos: these tags belong to no" in read(*LOOSE, text("gamma.pos", "XXXXX")).errors[0]


def test_systems_of_one_file_name_are_named_after_their_folders_unless_the_user_named_them():
    files = [LOOSE[0], text("a/out.txt", ALPHA), text("b/out.txt", REFERENCE)]
    assert [system.name for system in corpus(*files).systems] == ["a", "b"]
    named = [text("a.txt", ALPHA, label="x"), text("b.txt", REFERENCE, label="x")]
    assert "both named 'x'" in read(LOOSE[0], *named).errors[0]


def test_a_reference_may_also_be_a_system():
    found = corpus(*LOOSE[:2], text("systems/reference.txt", REFERENCE))
    assert [each.name for each in found.translations] == ["reference (reference)", "reference"]


def test_chinese_is_not_imported_without_its_language():
    files = text("source.txt", ["Hello"]), text("x.txt", ["你好世界"])
    assert "Give the languages" in read(*files, languages="").errors[0]
    assert corpus(*LOOSE, languages="").target_language == "und"


@pytest.mark.parametrize(
    "pair",
    [("en", "de"), ("en", "zh-Hans"), ("zh-Hans", "en"), ("pt_BR", "eus"), ("pt-BR", "en"), ("en", "pt-BR")],
)
def test_language_pairs_split_in_the_right_place(pair):
    assert parse_languages("-".join(pair)) == pair


@pytest.mark.parametrize("pair", ["en", "english-german", "en-", "en-pt-br", "en-<b>"])
def test_unclear_language_pairs_are_refused(pair):
    with pytest.raises(InputError, match="pair of language codes"):
        parse_languages(pair)


def test_a_name_can_be_given_and_a_file_can_have_an_equals_sign(tmp_path):
    path = tmp_path / "beam=5.txt"
    path.write_text("a\n")
    assert (load(str(path)).title, load(f"mine={path}").title) == ("beam=5", "mine")


@pytest.mark.parametrize(
    ("folder", "languages", "sizes", "warned"),
    [
        ("wmt12-en-de", "en-de", (3003, 1, 15), {"dfki-berlin"}),
        ("wmt24-en-de", "en-de", (998, 2, 10), {"Occiglot"}),
        ("wmt24-en-ja", "en-ja", (998, 1, 2), set()),
        ("wmt24-en-zh", "en-zh", (998, 1, 2), set()),
    ],
)
def test_real_folders_need_no_corrections(shared_data, folder, languages, sizes, warned):
    reading = read_test_set([load(str(path)) for path in (shared_data / folder).rglob("*.*")])
    found = reading.result()
    assert (len(found.source), len(found.references), len(found.systems)) == sizes
    assert "-".join(reading.languages) == languages
    assert {warning.split()[0] for warning in reading.warnings if "left out" not in warning} == warned
