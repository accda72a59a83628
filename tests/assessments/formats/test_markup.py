import pytest

from assessments.formats.files import File, load
from assessments.formats.languages import Languages
from assessments.formats.markup.wmt_sgml import read_wmt_sgml
from assessments.formats.markup.wmt_xml import read_wmt_xml
from assessments.formats.plain.lines import read_lines

from .samples import REFERENCE, SOURCE, WMT_XML, corpus, read, sgml, text, tmx, xliff


def test_the_sgml_samples_equal_the_plain_files(shared_data):
    reading = read(*(load(str(path)) for path in sorted(shared_data.glob("formats/*.sgm"))), languages="")
    found = reading.result()
    names = ["source", "reference", "systems/onlineC", "systems/uedin-wmt12"]
    plain = [read_lines(load(f"{shared_data}/wmt12-en-de/{name}.txt")) for name in names]
    assert [found.source, *(each.lines for each in found.translations)] == plain
    assert (len(set(found.documents)), set(found.domains)) == (99, {"news"})
    assert reading.languages == ("en", "de")


def test_the_xml_sample_takes_its_language_from_the_reference(shared_data):
    found = corpus(load(f"{shared_data}/formats/wmttest2022.en-liv.all.xml"), languages="")
    assert (len(found.source), len(found.systems), found.target_language) == (420, 5, "liv")


def documents(kind, *contents):
    docs = (
        f'<doc docid="{name}" sysid="x">' + "".join(f"<seg id={n}>{name}{n}</seg>" for n in ids) + "</doc>"
        for name, ids in contents
    )
    return text(f"{kind}.sgm", [f"<{kind}>", *docs, f"</{kind}>"])


def test_segments_align_by_document_and_id():
    source = documents("srcset", ("a", [1, 2]), ("b", [1]))
    found = corpus(source, documents("tstset", ("b", [1]), ("a", [2, 1])), documents("refset", ("b", [1])))
    assert (found.systems[0].lines, found.references[0].lines) == (["a1", "a2", "b1"], ["", "", "b1"])


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([1], "1 of 2 segments are missing, the first being segment '2' of 'a'"),
        ([1, 2, 3], "line 2: the test set has no segment '3' of 'a'"),
        ([1, 1, 2], "line 2: segment '1' of 'a' comes a second time"),
    ],
)
def test_a_system_must_have_each_segment_once(ids, message):
    assert message in read(documents("srcset", ("a", [1, 2])), documents("tstset", ("a", ids))).errors[0]


def test_sgml_entities_are_decoded_and_other_text_kept():
    found = corpus(text("a.sgm", [sgml("srcset", ["R&amp;D &copy=1 <b>x</b>", "two\nlines"])]))
    assert found.source == ["R&D &copy=1 <b>x</b>", "two\nlines"]


def test_an_unclosed_sgml_segment_is_refused():
    broken = sgml("srcset", ["a", "b"]).replace("</seg>", "", 1)
    assert "a.sgm, line 3: this <seg> is never closed" in read(text("a.sgm", [broken])).errors[0]


INLINE = {
    "a.tmx": """<tmx><header srclang="en"/><body>
<tu><prop type="x-domain">ui</prop><tuv xml:lang="en"><seg>Press
<bpt i="1">&lt;a t="<sub>x</sub>"&gt;</bpt><hi>OK</hi><ept i="1">&lt;/a&gt;</ept><ph>{0}</ph> now</seg></tuv>
<tuv xml:lang="de"><seg>OK<it pos="end">&lt;/i&gt;</it>!</seg></tuv></tu></body></tmx>""",
    "a.xlf": """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="ui" source-language="en" target-language="de"><body><group><trans-unit id="1"><source>Press
<g id="1"><mrk mtype="term">OK</mrk></g><x id="2"/><ph id="3">{0}</ph><!-- c --> now</source>
<target><bpt id="1">&lt;b&gt;</bpt>OK<ept id="1">&lt;/b&gt;</ept>!</target><note>n</note>
<alt-trans><target>old</target></alt-trans></trans-unit>
<trans-unit id="2" translate="no"><source>code</source></trans-unit></group></body></file></xliff>""",
    "b.xlf": """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">
<file id="ui"><unit id="1"><originalData><data id="d">&lt;br/&gt;</data></originalData><segment>
<source>Press<cp hex="A"/><pc id="1">OK</pc><ph id="2" dataRef="d"/> now</source>
<target><sc id="1"/>OK<ec startRef="1"/>!</target></segment><ignorable><source> </source></ignorable>
</unit></file></xliff>""",
}


@pytest.mark.parametrize(
    ("name", "source", "reference"),
    [
        ("a.tmx", 'Press\n<a t="x">OK</a>{0} now', "OK</i>!"),
        ("a.xlf", "Press <1>OK</1><2/>{0} now", "<b>OK</b>!"),
        ("b.xlf", "Press\n<1>OK</1><br/> now", "<1>OK</1>!"),
    ],
)
def test_a_bilingual_file_with_inline_codes(name, source, reference):
    found = corpus(text(name, [INLINE[name]]), languages="")
    assert (found.source, found.references[0].lines) == ([source], [reference])
    assert (found.source_language, found.target_language) == ("en", "de")
    assert "ui" in found.documents + found.domains


def wmt_document(name, parts):
    texts = (f"<{tag}><p><seg id='1'>{words}</seg></p></{tag.split()[0]}>" for tag, words in parts.items())
    return f'<doc id="{name}">{"".join(texts)}</doc>'


def wmt(*documents):
    return text("set.xml", ["<dataset>", *documents, "</dataset>"])


@pytest.mark.parametrize("step", [1, -1])
def test_a_document_translated_in_reverse_continues_the_reference(step):
    forward = {'src lang="en"': "one", 'ref translator="A"': "eins", 'ref translator="B"': "Eins"}
    reverse = {'src lang="en" translator="A"': "two", 'ref lang="de"': "zwei"}
    found = corpus(wmt(*[wmt_document("a", forward), wmt_document("b", reverse)][::step]))
    references = {reference.name: reference.lines[::step] for reference in found.references}
    assert references == {"refA": ["eins", "zwei"], "refB": ["Eins", ""]}


def test_an_unnamed_reference_beside_a_named_one_stays_apart():
    found = corpus(wmt(wmt_document("a", {"src": "one", "ref": "eins", 'ref translator="B"': "Eins"})))
    assert [reference.lines for reference in found.references] == [["eins"], ["Eins"]]


def test_languages_are_never_mixed_in_a_column():
    first = wmt_document("a", {'src lang="en"': "one", 'ref lang="de"': "eins"})
    file = wmt(first, wmt_document("b", {'src lang="en"': "two", 'ref lang="fr"': "deux"}))
    columns = read_wmt_xml(file, Languages("en", "fr"))
    assert [(c.language, c.texts) for c in columns] == [("en", ["two"]), ("fr", ["deux"])]
    [error] = read(wmt(first, wmt_document("b", {'src lang="de"': "zwei"}))).errors
    assert "line 3: this source is in de, but the first is in en" in error


def test_tags_left_unescaped_in_wmt_xml_are_text():
    words = 'Open<br/>the <a href="x">door</a>'
    assert corpus(wmt(wmt_document("a", {"src": words}))).source == [words]


@pytest.mark.parametrize(("stated", "language"), [("any", ""), ("English", "en"), ("en", "en")])
def test_the_language_that_sgml_states(stated, language):
    body = sgml("srcset", ["a"]).replace("<srcset", f'<srcset srclang="{stated}"')
    assert read_wmt_sgml(text("a.sgm", [body]))[0].language == language


def test_a_bilingual_file_given_as_a_system_is_one():
    found = corpus(text("source.txt", SOURCE), text("a.xlf", [xliff(REFERENCE)], role="system", label="x"))
    assert [(system.name, system.lines) for system in found.systems] == [("x", REFERENCE)]


def test_a_bilingual_file_of_another_source_is_refused():
    [error] = read(text("source.txt", SOURCE[::-1]), text("a.xlf", [xliff(REFERENCE)])).errors
    assert "A test set has one source" in error


def test_a_memory_of_three_languages_needs_the_pair():
    body = tmx(REFERENCE).replace("</tu>", '<tuv xml:lang="fr"><seg>oui</seg></tuv></tu>')
    assert "its languages are EN, de, fr" in read(text("a.tmx", [body]), languages="").errors[0]
    assert corpus(text("a.tmx", [body]), languages="en-fr").references[0].lines == ["oui"] * 5


def test_a_declared_encoding_is_used():
    body = (
        '<?xml version="1.0" encoding="ISO-8859-2"?><dataset><doc><src><seg>večer</seg></src></doc></dataset>'
    )
    assert corpus(File("a.xml", body.encode("iso-8859-2"))).source == ["večer"]


@pytest.mark.parametrize("doctype", ['[<!ENTITY x SYSTEM "{}/secret">]', 'SYSTEM "{}/entities.dtd"'])
def test_no_entity_is_loaded(tmp_path, doctype):
    (tmp_path / "secret").write_text("hunter2")
    (tmp_path / "entities.dtd").write_text('<!ENTITY x "hunter2">')
    body = f"<!DOCTYPE dataset {doctype.format(tmp_path.as_uri())}>"
    body += "<dataset><doc><src><seg>&x;</seg></src></doc></dataset>"
    assert "never loaded" in read(text("a.xml", [body])).errors[0]


def test_broken_xml_is_refused_with_its_line():
    broken = WMT_XML.replace("&amp;", "&", 1)
    assert "a.xml, line 5: not well-formed XML" in read(text("a.xml", [broken])).errors[0]
