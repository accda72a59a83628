"""XLIFF and TMX, as the specifications have them and as CAT tools write them."""

import pytest

from .samples import corpus, read, text

TRADOS = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'
VENDORS = 'xmlns:mq="MQXliff" xmlns:m="http://www.memsource.com/mxlf/2.0"'


def unit(source, target, *, name="1", on_unit="", on_target="", more=""):
    texts = f"<source>{source}</source><target {on_target}>{target}</target>"
    return f'<trans-unit id="{name}" {on_unit}>{texts}{more}</trans-unit>\n'


def part(*units, language="de", original="app", header="", on_file=""):
    return (
        f'<file original="{original}" source-language="en" target-language="{language}" {on_file}>'
        f"<header>{header}</header><body>\n{''.join(units)}</body></file>"
    )


def job(*parts, namespaces=VENDORS):
    return text("a.xlf", [f'<xliff version="1.2" {namespaces}>{"".join(parts)}</xliff>'])


def version_2(*units):
    root = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de">'
    body = "".join(f'<unit id="{number}">{content}</unit>\n' for number, content in enumerate(units, 1))
    return text("a.xlf", [f'{root}<file id="app">\n{body}</file></xliff>'])


def segment(source, target, attributes=""):
    return f"<segment {attributes}><source>{source}</source><target>{target}</target></segment>"


def memory(*units, source="en"):
    rows = ("".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in each.items()) for each in units)
    return text(
        "a.tmx",
        [f'<tmx><header srclang="{source}"/><body>', *(f"<tu>{r}</tu>" for r in rows), "</body></tmx>"],
    )


def pairs(file, **choices):
    found = corpus(file, **choices)
    return list(zip(found.source, found.references[0].lines, strict=True))


def notes(file, **choices):
    return " ".join(read(file, **choices).warnings)


def marks(*sentences):
    return " ".join(f'<mrk mtype="seg" mid="{mid}">{words}</mrk>' for mid, words in sentences)


def paragraph(sources, target, more=""):
    whole = " ".join(words for _, words in sources)
    return unit(whole, target, more=f"<seg-source>{marks(*sources)}</seg-source>{more}")


@pytest.mark.parametrize(
    ("deleted", "inserted"),
    [
        ('mtype="x-sdl-deleted"', 'mtype="x-sdl-added"'),
        ('mtype="x-sdl-feedback-deleted"', 'mtype="x-sdl-feedback-added"'),
        ('mtype="x-mq-tc" mq:tctype="del"', 'mtype="x-mq-tc" mq:tctype="ins"'),
    ],
)
def test_tracked_changes_are_accepted(deleted, inserted):
    file = job(part(unit("a cat", f'eine <mrk {deleted}>Maus<x id="1"/></mrk><mrk {inserted}>Katze</mrk>')))
    assert pairs(file) == [("a cat", "eine Katze")]
    assert "Tracked deletions are left out (line 2)" in notes(file)


SENTENCES = [(4, "Sit."), (5, "Eat."), (6, "Go.")]


def test_sentence_marks_are_segments_matched_by_mid():
    file = job(part(paragraph(SENTENCES, f'<g id="1">{marks((6, "Geh."), (4, "Sitz."))}</g>')))
    assert pairs(file) == [("Sit.", "Sitz."), ("Eat.", ""), ("Go.", "Geh.")]
    assert corpus(file).ids == ["1/4", "1/5", "1/6"]


@pytest.mark.parametrize(
    "target", ["Sitz. Iss.", marks((1, "Sitz."), (4, "Iss.")), marks((4, "Sitz."), (4, "Iss."))]
)
def test_a_target_without_the_marks_of_its_source_keeps_the_unit_whole(target):
    file = job(part(paragraph(SENTENCES, target)))
    assert pairs(file) == [("Sit. Eat. Go.", "Sitz. Iss.")]
    assert "kept whole" in notes(file)


@pytest.mark.parametrize(
    ("file", "note"),
    [
        (job(part(paragraph([(1, "Go")], marks((1, "Geh")) + " weg"))), "Text between segments"),
        (version_2(segment("Go", "Geh") + "<ignorable><source>§ 2</source></ignorable>"), "Text between"),
        (job(part(unit("Go", "Geh", more="<alt-trans><target>Los</target></alt-trans>"))), "Suggestions"),
        (job(part(unit("Go", "Geh"), unit('<x id="1"/>', "", name="2"))), "only inline codes"),
        (
            job(
                part(
                    '<group translate="no">',
                    unit("Go", "Geh", on_unit='translate="yes"'),
                    unit("a", "b"),
                    "</group>",
                )
            ),
            'translate="no" are left out (line 3)',
        ),
    ],
)
def test_what_is_left_out_is_noted(file, note):
    assert pairs(file) == [("Go", "Geh")]
    assert note in notes(file)


@pytest.mark.parametrize(
    "state",
    [
        {"on_target": 'state="new"'},
        {"on_target": 'state="needs-translation"'},
        {"on_unit": 'mq:status="NotStarted"'},
        {"on_unit": 'm:confirmed="0" m:trans-origin="null"'},
    ],
)
def test_an_untranslated_copy_is_no_translation(state):
    file = job(
        part(unit("Save", "Save", **state), unit("Go", "Geh", name="2", **state), unit("OK", "OK", name="3"))
    )
    assert pairs(file) == [("Save", ""), ("Go", "Geh"), ("OK", "OK")]
    assert "only copy the source" in notes(file)


def test_untranslated_copies_in_xliff_2_and_trados():
    file = version_2(segment("Go", "Go", 'state="initial"') + segment("OK", "OK"))
    assert pairs(file) == [("Go", ""), ("OK", "OK")]
    sentences = [(1, "Go"), (2, "OK")]
    states = '<sdl:seg id="1" origin="source"/><sdl:seg id="2" origin="source" conf="Translated"/>'
    body = paragraph(sentences, marks(*sentences), f"<sdl:seg-defs>{states}</sdl:seg-defs>")
    assert pairs(job(part(body), namespaces=TRADOS)) == [("Go", ""), ("OK", "OK")]


def test_a_copy_that_an_engine_made_is_its_output():
    output = [unit(f"Page {n}", f"Seite {n}", name=n, on_target='state="new"') for n in "2345"]
    assert pairs(job(part(unit("OK", "OK", on_target='state="new"'), *output)))[0] == ("OK", "OK")
    marked = unit("OK", "OK", on_target='state="new" state-qualifier="mt-suggestion"')
    assert pairs(job(part(marked))) == [("OK", "OK")]


def test_whitespace_is_collapsed_unless_it_is_to_be_preserved():
    spaced, preserve = "\n  a  <x id='1'/>\n b\u00a0", 'xml:space="preserve"'
    collapsed, kept = "a <1/> b\u00a0", "\n  a  <1/>\n b\u00a0"
    assert pairs(job(part(unit(spaced, spaced, on_target=preserve)))) == [(collapsed, kept)]
    inherited = job(part(unit(spaced, spaced, on_target='xml:space="default"'), on_file=preserve))
    assert pairs(inherited) == [(kept, collapsed)]
    assert "Whitespace" in notes(inherited)
    assert pairs(job(part(unit(spaced, spaced)), namespaces=TRADOS)) == [(kept, kept)]
    assert pairs(job(part(unit(spaced, spaced), header='<tool tool-id="com.apple.dt.xcode"/>'))) == [
        (kept, kept)
    ]
    assert pairs(memory({"en": spaced, "de": spaced})) == [(kept, kept)]
    assert pairs(version_2(segment('a<cp hex="A"/> ', "b"))) == [("a\n", "b")]


def test_repeated_ids_still_name_one_segment_each():
    file = job(
        part(unit("a", "A"), unit("b", "B")), part(unit("c", "C")), part(unit("d", "D"), original="help")
    )
    found = corpus(file)
    assert (found.ids, found.documents) == (["1", "1 (2)", "1 (3)", "1"], ["app", "app", "app", "help"])
    assert "Repeated ids are numbered" in notes(file)


def test_one_pair_is_taken_from_an_xliff_of_several():
    languages = {"de": "ja", "pt-BR": "sim", "pt-PT": "pois"}
    parts = [part(unit("yes", word), language=code) for code, word in languages.items()]
    file = job(*parts, part(unit("no", "nein"), language="de-DE", original="help"))
    assert pairs(file) == [("yes", "ja"), ("no", "nein")]
    assert "Files in en:pt-BR are left out" in notes(file)
    assert pairs(file, languages="en-pt_PT") == [("yes", "pois")]
    for unclear in ("", "en-pt", "en-fr"):
        assert "en:de, en:pt-BR, en:pt-PT, en:de-DE" in read(file, languages=unclear).errors[0]


def both(words):
    return job(part(unit(words, words)))


NATIVE = {
    "tmx": '<bpt i="1">&lt;b></bpt>Hi<ept i="1">&lt;/b></ept><ph>{name}</ph>there',
    "xliff": '<bpt id="1">&lt;b></bpt>Hi<ept id="1">&lt;/b></ept><ph id="2">{name}</ph>there',
    "typed": '<g id="1" ctype="bold">Hi</g><x id="2" equiv-text="{name}"/>there',
    "memoq": '<bpt id="1" ctype="bold">{}</bpt>Hi<ept id="1">{}</ept>'
    '<ph id="2">&lt;mq:rxt displaytext="name" val="{name}" /></ph>there',
    "disp": '<pc id="1" dispStart="&lt;b>" dispEnd="&lt;/b>">Hi</pc>'
    '<ph id="2" equiv="N" disp="{name}"/>there',
    "data": '<pc id="1" dataRefStart="a" dataRefEnd="b">Hi</pc><ph id="2" dataRef="c"/>there',
    "trados": '<g id="7">Hi</g><x id="8"/>there',
}
DATA = """<originalData><data id="a">&lt;b></data><data id="b">&lt;/b></data>
<data id="c">{name}</data></originalData>"""
TAGS = """<tag-defs><tag id="7"><bpt>&lt;b></bpt><ept>&lt;/b></ept></tag>
<tag id="8"><ph>{name}</ph></tag></tag-defs>"""


@pytest.mark.parametrize(
    "file",
    [
        memory({"en": NATIVE["tmx"], "de": NATIVE["tmx"]}),
        *(both(NATIVE[kind]) for kind in ("xliff", "typed", "memoq")),
        version_2(segment(NATIVE["disp"], NATIVE["disp"])),
        version_2(DATA + segment(NATIVE["data"], NATIVE["data"])),
        job(part(unit(NATIVE["trados"], NATIVE["trados"]), header=TAGS)),
        job(part(unit(NATIVE["typed"], '<g id="1">Hi</g><x id="2"/>there'))),
    ],
)
def test_a_code_reads_as_what_it_stands_for(file):
    assert pairs(file) == [("<b>Hi</b>{name}there",) * 2]


@pytest.mark.parametrize(
    "file",
    [
        job(part(unit('<g id="p9">a</g><x id="p3"/>', '<x id="p3"/><g id="p9">b</g>'))),
        job(part(unit('<bx id="5" rid="r"/>a<ex id="6" rid="r"/><x id="7"/>', '<x id="7"/><g id="5">b</g>'))),
        version_2(segment('<pc id="4">a</pc><ph id="5"/>', '<ph id="5"/><sc id="4"/>b<ec startRef="4"/>')),
        memory(
            {
                "de": '<ph x="8"/><bpt i="2" x="7"/>b<ept i="2"/>',
                "en": '<bpt i="1" x="7"/>a<ept i="1"/><ph x="8"/>',
            }
        ),
    ],
)
def test_other_codes_are_numbered_in_the_order_of_the_source(file):
    assert pairs(file) == [("<1>a</1><2/>", "<2/><1>b</1>")]


def test_texts_that_differ_in_a_code_differ():
    links = [f'<ph id="1">&lt;a href="{"/docs" * 20}/{page}"></ph>' for page in "ab"]
    others = [
        '<x id="1"/>',
        '<x id="2"/>',
        '<x id="3"/>',
        '<x id="1" ctype="lb"/>',
        '<x id="4" equiv-text=" "/>',
    ]
    targets = [pairs(job(part(unit('a<x id="1"/>', f"b{code}"))))[0][1] for code in ("", *links, *others)]
    assert len({target.strip() for target in targets}) == len(targets)
    assert max(map(len, targets)) < 15


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('a<x id="1" equiv-text="name"/>b', "a{name}b"),
        ('a <ph id="1">%1$s</ph> b', "a %1$s b"),
        ('a<ph id="1">&lt;mq:ch val="\t" /></ph>b', "a\tb"),
        ('<ph id="1">&lt;img alt="<sub>A cat</sub>"/></ph>', '<img alt="A cat"/>'),
        ('a <mrk mtype="term">b</mrk>', "a b"),
        ("{1>a&lt;1}{2}", "{1>a<1}{2}"),
    ],
)
def test_how_a_code_is_shown(written, shown):
    assert pairs(both(written)) == [(shown, shown)]


def test_words_locked_in_trados_are_shown_in_their_place():
    locked = [unit("Acme", "", name=f"lockTU_{n}", on_unit='translate="no"') for n in "12"]
    use = unit('Buy <x id="locked1" xid="lockTU_1"/>', 'Kauf <x id="locked2" xid="lockTU_2"/>')
    assert pairs(job(part(*locked, use))) == [("Buy {Acme}", "Kauf {Acme}")]


def test_a_memory_unit_without_the_source_is_left_out():
    file = memory({"fr": "non", "de": "nein"}, {"en": "yes", "de": "ja"})
    assert pairs(file) == [("yes", "ja")]
    assert "Units without a text in en are left out (line 2)" in notes(file)


@pytest.mark.parametrize("languages", ["", "en-de", "en_US-de_DE"])
def test_variants_of_a_language_are_one_text(languages):
    file = memory({"en": "1", "de": "eins"}, {"en-US": "2", "de-DE": "zwei"}, {"EN": "3", "de": "drei"})
    assert pairs(file, languages=languages) == [("1", "eins"), ("2", "zwei"), ("3", "drei")]


def test_variants_stay_apart_where_they_compete():
    in_turn = memory({"en": "bus", "pt-BR": "ônibus"}, {"en": "train", "pt-PT": "comboio"})
    assert pairs(in_turn, languages="en-pt_BR") == [("bus", "ônibus"), ("train", "")]
    together = memory({"en": "bus", "pt-BR": "ônibus", "pt-PT": "autocarro"})
    assert pairs(together, languages="en-pt_PT") == [("bus", "autocarro")]
    assert "its languages are en, pt-BR, pt-PT" in read(together, languages="en-pt").errors[0]
    scripts = memory({"en": "car", "zh-CN": "车"}, {"en": "horse", "zh-TW": "馬"})
    assert pairs(scripts, languages="en-zh_Hant") == [("car", ""), ("horse", "馬")]
    assert pairs(scripts, languages="en-zh") == [("car", "车"), ("horse", "")]


def test_the_header_says_which_variant_is_the_source():
    file = memory({"en-GB": "lift", "en-US": "elevator", "de": "Aufzug"}, source="en-US")
    assert pairs(file) == [("elevator", "Aufzug")]
    assert "Texts in 'en-gb' are left out" in notes(file)


def test_a_memory_keeps_its_documents_and_domains():
    properties = '<prop type="x-document">help</prop><prop type="x-domain">ui</prop>'
    body = (
        memory({"de": "nein"}, {"en": "yes", "de": "ja"}).data.decode().replace("<tu>", f"<tu>{properties}")
    )
    found = corpus(text("a.tmx", [body]))
    assert (found.documents, found.domains) == (["help"], ["ui"])
