import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from xlsxwriter import Workbook

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.languages import pair_of
from assessments.formats.test_sets.choices import Choices
from assessments.formats.test_sets.releases import read_release, remarks
from assessments.models import Campaign, Rating, TestSet
from evalsite.projects.members import members_of
from evalsite.projects.models import Project

TEXTS = {
    "en": ["The shop opens at nine.", "Please close the window."],
    "de": ["Der Laden öffnet um neun.", "Bitte schließe das Fenster."],
    "fr": ["Le magasin ouvre à neuf heures.", "Ferme la fenêtre, je te prie."],
}
TARGETS = ("de", "fr")


def book(**sheets):
    with Workbook(data := io.BytesIO()) as workbook:
        for name, columns in sheets.items():
            sheet = workbook.add_worksheet(name.replace("_", "-"))
            for place, (header, code) in enumerate(columns.items()):
                sheet.write_column(0, place, [header, *TEXTS[code]])
    return File("book.xlsx", data.getvalue())


def tmx(*codes):
    units = (
        "".join(f'<tuv xml:lang="{code}"><seg>{TEXTS[code][n]}</seg></tuv>' for code in codes or TEXTS)
        for n in range(2)
    )
    body = "".join(f"<tu>{unit}</tu>" for unit in units)
    return File(
        f"memory{''.join(codes)}.tmx", f'<tmx><header srclang="en"/><body>{body}</body></tmx>'.encode()
    )


def wmt_xml(*pairs):
    def part(kind, code):
        segments = "".join(f'<seg id="{n}">{text}</seg>' for n, text in enumerate(TEXTS[code], 1))
        return f'<{kind} lang="{code}"><p>{segments}</p></{kind}>'

    documents = "".join(f'<doc id="d">{part("src", one)}{part("ref", other)}</doc>' for one, other in pairs)
    return File("all.xml", f"<dataset>{documents}</dataset>".encode())


def xliff():
    files = "".join(
        f'<file original="a" source-language="en" target-language="{code}"><body>'
        + "".join(
            f'<trans-unit id="{n}"><source>{TEXTS["en"][n]}</source><target>{text}</target></trans-unit>'
            for n, text in enumerate(TEXTS[code])
        )
        + "</body></file>"
        for code in TARGETS
    )
    return File("job.xlf", f'<xliff version="1.2">{files}</xliff>'.encode())


def long_table():
    rows = [f"en-{code}\t{TEXTS['en'][n]}\t{TEXTS[code][n]}" for code in TARGETS for n in range(2)]
    return File("rows.tsv", "\n".join(["lp\tsource\treference", *rows]).encode())


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for file in files:
            archive.writestr(file.name, file.data)
    return File("all.zip", data.getvalue())


def table(code):
    rows = map("\t".join, [("source", "reference"), *zip(TEXTS["en"], TEXTS[code], strict=True)])
    return File(f"en-{code}.tsv", "\n".join(rows).encode())


def plain(names):
    return zipped(File(name, "\n".join(TEXTS[code]).encode()) for name, code in names.items())


def release(rated="alpha"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for code in TARGETS:
            archive.writestr(f"sources/en-{code}.txt", "\n".join(TEXTS["en"]))
            archive.writestr(f"references/en-{code}.refA.txt", "\n".join(TEXTS[code]))
            for system in ("alpha", "beta"):
                lines = (f"{text} {system}" for text in TEXTS[code])
                archive.writestr(f"system-outputs/en-{code}/{system}.txt", "\n".join(lines))
        rows = [("alpha", "deu", 70), ("beta", "deu", 60), (rated, "fra", 50)]
        lines = (
            f"ana,{name},1,TGT,eng,{code},{score},d,False,[],1724108643,1724108643"
            for name, code, score in rows
        )
        archive.writestr("ratings.csv", "\n".join(lines))
    return File("release.zip", data.getvalue())


LAYOUTS = {
    "language columns": lambda: book(All={"en": "en", "de": "de", "fr": "fr"}),
    "named columns": lambda: book(All={"English": "en", "German": "de", "French": "fr"}),
    "headed columns": lambda: book(All={"Source (en)": "en", "ref_de": "de", "ref_fr": "fr"}),
    "pair sheets": lambda: book(**{f"en_{c}": {"source": "en", "reference": c} for c in TARGETS}),
    "pair sheets with their own headers": lambda: book(**{f"en_{c}": {"en": "en", c: c} for c in TARGETS}),
    "language sheets": lambda: book(**{c: {"Source (en)": "en", "reference": c} for c in TARGETS}),
    "sheets with different systems": lambda: book(
        **{f"en_{c}": {"source": "en", "reference": c, f"system {n}": c} for n, c in enumerate(TARGETS)}
    ),
    "systems named with a language": lambda: book(
        All={"en": "en", **{f"{name}_{c}": c for name in ("ref", "deepl") for c in TARGETS}}
    ),
    "a table for each": lambda: zipped(map(table, TARGETS)),
    "one source": lambda: plain({"source.txt": "en", **{f"en-{c}/reference.txt": c for c in TARGETS}}),
    "systems further below": lambda: plain(
        {f"en-{c}/{name}.txt": c for c in TARGETS for name in ("ref", "systems/deepl")} | {"source.txt": "en"}
    ),
    "tmx": tmx,
    "wmt xml": lambda: wmt_xml(("en", "de"), ("en", "fr")),
    "xliff": xliff,
    "long table": long_table,
    "release": release,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_pair_gets_its_own_texts_and_no_note_on_the_others(layout):
    readings = read_release([LAYOUTS[layout]()], Choices())
    assert [str(reading.languages) for reading in readings] == ["en-de", "en-fr"]
    for reading, code in zip(readings, TARGETS, strict=True):
        assert reading.result().source == TEXTS["en"]
        assert [text.lines for text in reading.result().references] == [TEXTS[code]]
        assert all(text.lines[0].startswith(TEXTS[code][0]) for text in reading.result().systems)
    assert "left out" not in " ".join(remarks(readings, "warnings"))
    [single] = read_release([LAYOUTS[layout]()], Choices("en-fr"))
    assert single.result().translations == readings[1].result().translations


@pytest.mark.parametrize("name", ["{0}_{1}", "{0}-{0}", "en-US_{0}-{1}", "English to {0}-{1}"])
def test_a_sheet_may_be_named_for_a_locale(name):
    sheets = {name.format(c, c.upper()): {"Source (en)": "en", "reference": c} for c in TARGETS}
    readings = read_release([book(**sheets)], Choices())
    found = [(reading.languages.target, reading.result().references[0].lines) for reading in readings]
    assert found == [("de-DE", TEXTS["de"]), ("fr-FR", TEXTS["fr"])]
    assert {reading.languages.source for reading in readings} == {"en-US" if "US" in name else "en"}


@pytest.mark.parametrize("name", ["Jan to Mar", "How_to_use", "zh_Hant_TW", "sr_Latn_BA", "en_de_ref"])
def test_other_names_are_no_pair(name):
    assert not any(pair_of(name))


@pytest.mark.parametrize("source", ["source.txt", "en/source.txt", "{}/source.txt"])
def test_folders_named_for_a_language_keep_their_texts_apart(source):
    names = {source: "en", "{}/ref.txt": "{}", "{}/systems/deepl.txt": "{}"}
    file = plain({name.format(c): code.format(c) for name, code in names.items() for c in TARGETS})
    for languages, expected in (
        ("", TARGETS),
        ("en-de, en-fr", TARGETS),
        ("en-fr", ["fr"]),
        ("fr-en", ["fr"]),
    ):
        readings = read_release([file], Choices(languages))
        found = [[(text.name, text.lines) for text in one.result().translations] for one in readings]
        assert found == [[("ref", TEXTS[code]), ("deepl", TEXTS[code])] for code in expected]
    [japanese] = read_release([file], Choices("en-ja"))
    assert japanese.errors == ["The folders are named for several languages: de, fr. Give the languages."]


def test_the_source_names_its_language_beside_such_folders():
    file = plain({"source.en": "en"} | {f"{code}/ref.txt": code for code in TARGETS})
    assert [str(reading.languages) for reading in read_release([file], Choices())] == ["en-de", "en-fr"]


def test_a_folder_of_the_source_language_stays_until_it_has_that_role():
    files = [File(f"{code}/texts.tsv", "\n".join(TEXTS[code]).encode()) for code in ("en", "de")]
    [reading] = read_release(files, Choices("en-de"))
    assert {column.file for column in reading.columns} == {"en/texts.tsv", "de/texts.tsv"}


def test_mqm_files_are_told_apart_by_their_names_or_refused_with_the_cause():
    def mqm(name, code):
        rows = [
            f"{system}\td\t{n}\t{n}\tana\t{TEXTS['en'][n - 1]}\t{text} {system}\tNo-error\tNo-error"
            for system in ("alpha", "beta")
            for n, text in enumerate(TEXTS[code], 1)
        ]
        header = "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity"
        return File(name, "\n".join([header, *rows]).encode())

    readings = read_release([mqm(f"mqm_ted_en{code}.tsv", code) for code in TARGETS], Choices())
    assert [(str(one.languages), one.ratings) for one in readings] == [("en-de", 4), ("en-fr", 4)]
    [reading] = read_release([mqm("a.tsv", "de"), mqm("b.tsv", "fr")], Choices())
    assert reading.errors[0].startswith("a.tsv and b.tsv rate the same systems. If they are for different")


def test_each_pair_may_have_its_own_tmx():
    readings = read_release([tmx("en", code) for code in TARGETS], Choices())
    assert [reading.result().references[0].lines for reading in readings] == [TEXTS[c] for c in TARGETS]


@pytest.mark.parametrize(
    "layout", ["pair sheets", "language sheets", "a table for each", "tmx", "language columns"]
)
def test_a_pair_that_the_files_lack_gets_no_other_texts(layout):
    german, japanese = read_release([LAYOUTS[layout]()], Choices("en-de, en-ja"))
    assert (bool(german.errors), bool(japanese.errors)) == (False, True)


def test_a_pair_whose_sheet_is_unticked_does_not_get_the_other():
    choices = Choices("en-de, en-fr", sheets={"book.xlsx": ["en-fr"]})
    readings = read_release([LAYOUTS["pair sheets"]()], choices)
    assert remarks(readings, "errors") == ["en-de: book.xlsx: no chosen sheet is for this pair."]


def test_a_source_language_that_no_file_names_is_asked_for():
    readings = read_release([book(All={"source": "en", "ref_de": "de", "ref_fr": "fr"})], Choices())
    assert "do not name the source language" in " ".join(remarks(readings, "warnings"))


def test_no_file_is_left_out_of_every_pair_unsaid():
    names = {"references/ref.cs.txt": "de"}
    for pair in ("en-de_DE", "en-sr_Latn_RS"):
        names |= {f"sources/{pair}.txt": "en", f"references/{pair}.refA.txt": "de"}
    readings = read_release([plain(names)], Choices())
    assert [reading.result().target_language for reading in readings] == ["de-DE", "sr-Latn-RS"]
    assert "none of these pairs: all.zip/references/ref.cs.txt" in " ".join(remarks(readings, "warnings"))


def test_one_variant_of_a_language_is_taken_alone():
    names = {"en-pt_BR/source.txt": "en", "en-pt_BR/ref.txt": "de"}
    names |= {"en-pt_PT/source.txt": "en", "en-pt_PT/ref.txt": "fr"}
    [reading] = read_release([plain(names)], Choices("en-pt_PT"))
    assert [text.lines for text in reading.result().translations] == [TEXTS["fr"]]


def test_wmt_xml_may_have_several_sources():
    readings = read_release([wmt_xml(("en", "de"), ("de", "fr"))], Choices())
    assert [reading.result().source for reading in readings] == [TEXTS["en"], TEXTS["de"]]


def test_a_corrected_role_stays_in_its_own_pair():
    roles = {"book.xlsx#de": "system"}
    german, french = read_release([LAYOUTS["language columns"]()], Choices("en-de, en-fr", roles))
    assert [text.lines for text in german.result().systems] == [TEXTS["de"]]
    assert [text.lines for text in french.result().translations] == [TEXTS["fr"]]


def test_the_page_previews_corrects_and_imports_a_release_with_its_ratings(lead_client, lead):
    file = SimpleUploadedFile("release.zip", release().data)
    address = lead_client.post("/test-sets/new/", {"files": [file]}).url
    assert "A project of 2 language pairs" in lead_client.get(address).text
    folder = "release.zip/system-outputs/en-de"
    sent = {"name": "wmt", "languages": "en-de, en-fr"}
    changes = {f"name:{folder}/alpha.txt": "first", f"role:{folder}/beta.txt": "ignore"}
    lead_client.post(address, sent | changes | {"action": "update"})
    page = lead_client.post(address, sent | {"action": "import"}, follow=True)
    project = Project.objects.get(name="wmt", owner=lead)
    assert page.redirect_chain[-1][0] == project.get_absolute_url()
    assert "other language pairs" not in page.text
    assert [one.people.name for one in members_of(project)] == ["wmt en-de ratings", "wmt en-fr ratings"]
    rated = Rating.objects.values_list("system__test_set__name", "system__name", "score")
    assert set(rated) == {("wmt en-de", "first", 70), ("wmt en-fr", "alpha", 50)}


def test_a_release_is_imported_whole_or_not_at_all(db, tmp_path):
    (path := tmp_path / "release.zip").write_bytes(release(rated="unknown").data)
    with pytest.raises(InputError, match=r"en-fr: .*no system 'unknown'"):
        call_command("create_project", "wmt", str(path))
    assert TestSet.including_unready.count() == Campaign.including_deleted.count() == 0
    Project.objects.create(name="taken")
    with pytest.raises(InputError, match="already a project"):
        call_command("import_test_set", "taken", str(path), "--texts-only")
    assert not TestSet.including_unready.exists()
    call_command("import_test_set", "wmt", str(path), "--texts-only")
    assert Project.objects.get(name="wmt").members.count() == 2
    call_command("create_project", "one", str(path), "--languages", "en-de")
    assert Rating.objects.count() == 2
