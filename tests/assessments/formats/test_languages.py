"""What files say about their languages, against the pair that the user gave."""

import json
from dataclasses import replace

import pytest

from assessments.formats.files import File
from assessments.formats.test_sets.preview import preview

from .samples import ALPHA, BETA, REFERENCE, SOURCE, contents, corpus, read, text, xliff


def named(*names):
    """Files whose one line is their name."""
    return [text(name, [name]) for name in names]


def bilingual(name, language, targets=REFERENCE):
    return File(name, xliff(targets).replace('"de"', f'"{language}"').encode())


@pytest.mark.parametrize(
    ("languages", "source", "reference", "others"),
    [
        ("en-de", "t-src.eng.txt", "t-ref.deu.txt", ["t-ref.fra.txt", "t-ref.fuc.txt", "t-ref.eng-GB.txt"]),
        ("en-pt", "t-src.eng.txt", "t-ref.por.txt", ["t-ref.por-BR.txt"]),
        ("en-pt-BR", "t-src.eng.txt", "t-ref.por-BR.txt", ["t-ref.por.txt"]),
        ("en-zh", "t-src.eng.txt", "t-ref.zho-CN.txt", ["t-ref.zho-TW.txt"]),
        ("eng_Latn-deu_Latn", "eng_Latn.devtest", "deu_Latn.devtest", ["fra_Latn.devtest"]),
        ("en-ar", "eng_Latn.dev", "arb_Arab.dev", ["arb_Latn.dev", "arz_Arab.dev"]),
        ("en-de", "eng.devtest", "deu.devtest", ["ast.devtest"]),
        ("en-de", "en.txt", "de.txt", ["fr.txt"]),
        ("en-de", "test.en", "test.de", ["test.fr", "out.fr"]),
        ("en-de", "source.txt", "ref_de.txt", ["ref_fr.txt"]),
        ("en-de", "source.txt", "en-de.refA.txt", ["en-fr.refB.txt"]),
    ],
)
def test_a_language_in_a_file_s_name_decides_its_role(languages, source, reference, others):
    reading = read(*named(*others, source, reference, "mt.txt", "new.txt"), languages=languages)
    assert contents(reading.result()) == ([source], [[reference]], {"mt": ["mt.txt"], "new": ["new.txt"]})
    assert all(name in reading.warnings[0] for name in others)


def test_words_that_look_like_codes_leave_nothing_out():
    files = named("src.txt", "ref.de", "ref.old.txt", "ref.alt", "test.mt", "base.big", "out.en")
    found = corpus(replace(files[0], role="source"), *files[1:])
    assert (len(found.references), len(found.systems)) == (3, 3)


def test_a_file_that_the_user_gave_a_role_is_only_warned_about_for_its_name():
    reading = read(*named("source.txt"), text("ref.fr", ["x"], role="reference"))
    assert len(reading.result().references) == 1
    assert "ref.fr is in fr" in reading.warnings[0]


def test_references_in_several_languages_need_the_pair():
    reading = read(*named("src.eng.txt", "ref.deu.txt", "ref.fra.txt"), languages="")
    assert "several languages: deu, fra" in reading.errors[0]


def test_a_bilingual_file_of_another_pair_is_refused_unless_the_user_overrules_it():
    file = bilingual("app.xlf", "ja")
    assert "app.xlf (target) is in ja" in read(file).errors[0]
    assert (
        "is in ja"
        in read(text("source.txt", SOURCE), text("a.txt", ALPHA), replace(file, role="system")).errors[0]
    )
    found = corpus(file, roles={"source": "source", "target": "reference"})
    assert contents(found) == (SOURCE, [REFERENCE], {})


def test_of_a_folder_of_bilingual_files_the_pair_s_is_taken():
    files = bilingual("ja.xlf", "ja", ALPHA), bilingual("de.xlf", "de-DE")
    assert contents(corpus(*files)) == (SOURCE, [REFERENCE], {})


def test_systems_may_spell_one_language_differently_but_not_be_in_another_script():
    files = [bilingual("a.xlf", "zh", ALPHA), bilingual("b.xlf", "zh-CN", BETA), bilingual("c.xlf", "zh-TW")]
    assert contents(corpus(*files, languages="en-zh"))[2] == {"a": ALPHA, "b": BETA}


def test_a_bilingual_file_serves_the_other_direction():
    reading = read(bilingual("app.xlf", "de"), languages="de-en")
    assert contents(reading.result()) == (REFERENCE, [SOURCE], {})
    assert "sides are swapped" in reading.warnings[0]


@pytest.mark.parametrize(
    "header",
    [
        "en,de,fr",
        "source,de,fr",
        "eng,deu,fra",
        "Source,German,French",
        "English (United States),German (Germany),French (Canada)",
        "Source (en),Reference (de),Reference (fr)",
        "src,ref_de,ref_fr",
        "English source,German reference,French reference",
        "source,target_de,target_fr",
        "source,reference,Engine (French)",
    ],
)
def test_a_column_in_another_language_is_left_out(header):
    reading = read(text("set.csv", [header, "Good day.,Guten Tag.,Bonne journée."]))
    assert contents(reading.result()) == (["Good day."], [["Guten Tag."]], {})
    assert "That is left out" in reading.warnings[0]


def test_indonesian_is_no_column_of_ids():
    found = corpus(text("set.csv", ["en,id", "Good day.,Selamat siang."]), languages="en-id")
    assert contents(found) == (["Good day."], [["Selamat siang."]], {})


def test_a_table_that_is_all_in_another_pair_is_refused():
    assert "is in fr" in read(text("set.csv", ["lp,src,ref", "en-fr,a,b"])).errors[0]


def test_wmt_s_document_ids_name_the_pair():
    rows = [
        {"doc_id": f"en-{code}_#_news_#_d", "src_text": "a", "hypothesis": code}
        for code in ("fr_FR", "de_DE")
    ]
    file = text("team.jsonl", map(json.dumps, rows))
    assert contents(corpus(file))[2] == {"team": ["de_DE"]}
    shown = preview(read(file, languages=""))
    assert "its rows are for en-de_DE, en-fr_FR" in shown["errors"][0]
    assert [part["label"] for part in shown["parts"]] == ["doc_id", "src_text", "hypothesis"]


def test_files_of_several_pairs_are_listed_until_one_is_chosen():
    shown = preview(read(*named("sources/en-de.txt", "sources/en-fr.txt"), languages=""))
    assert (len(shown["errors"]), len(shown["parts"])) == (1, 2)


@pytest.mark.parametrize("languages", ["en-de", ""])
@pytest.mark.parametrize("name", ["model.en-de.txt", "systems/en-de.txt"])
def test_a_pair_in_a_name_is_not_english_as_spoken_in_germany(name, languages):
    found = corpus(*named("source.txt", "ref.de", name), languages=languages)
    assert (found.source, found.target_language) == (["source.txt"], "de")
    assert [system.lines for system in found.systems] == [[name]]


def test_a_region_in_small_letters_is_no_pair():
    found = corpus(*named("test.en", "test.fr-ca", "test.pt-br", "mt.txt"), languages="en-fr")
    assert contents(found) == (["test.en"], [["test.fr-ca"]], {"mt": ["mt.txt"]})


def test_a_code_that_is_written_unlike_the_pair_s_is_part_of_a_name():
    files = named("src.en.txt", "ref.de.txt", "ref.pro.txt", "ms.txt", "ben.txt", "out.fin")
    found = corpus(*files)
    assert (len(found.references), len(found.systems)) == (2, 3)


@pytest.mark.parametrize(
    "header",
    [
        "source,reference,Bing,German (DeepL)",
        "source,reference,Bing,DeepL (en-de)",
        "source,reference,Gemma (IT),mt_ms",
        "source,de,GT,MS",
        "English,German,DeepL,MS",
    ],
)
def test_systems_whose_headers_look_like_languages_stay_systems(header):
    found = corpus(text("set.csv", [header, "Good day.,Guten Tag.,Gut Tag.,Schönen Tag."]))
    assert [system.name for system in found.systems] == header.split(",")[2:]


def test_a_column_of_languages_may_name_the_source_s():
    assert corpus(text("set.csv", ["language,src,ref", "en,a,b"])).source == ["a"]
