import io

import pytest
import xlsxwriter

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.glossaries.reading import read_glossary
from assessments.formats.glossaries.sides import Texts
from assessments.formats.glossaries.terms import Term
from assessments.formats.glossaries.writing import write_glossary
from assessments.formats.languages import parse_languages

TERMS = [Term("file", ("Datei",)), Term("key", ("Schlüssel",))]
RULED = [Term("car", ("Auto", "Wagen"), ("Karre",))]


def read(data, name="terms.csv", languages="en-de"):
    texts = Texts(["Open the file with a key."], ["Öffne die Datei mit einem Schlüssel."])
    file = File(name, data.encode() if isinstance(data, str) else data)
    return read_glossary(file, parse_languages(languages), texts)


@pytest.mark.parametrize(
    "text",
    [
        "en,de\nfile,Datei\nkey,Schlüssel\n",
        "de-DE;en_US\nDatei;file\nSchlüssel;key\n",
        "Deutsch\tEnglisch\nDatei\tfile\nSchlüssel\tkey\n",
        "Source term,Target term,Comment\nfile,Datei,a noun\nkey,Schlüssel,\n",
        "Translation,Term\nDatei,file\nSchlüssel,key\n",
        "source,target\nDatei,file\nSchlüssel,key\n",
        "Term,German\nfile,Datei\nkey,Schlüssel\n",
        "Our terms\n\nID,French,English (US),Definition (de),German,Source\n"
        "1,fichier,file,Daten,Datei,ISO\n2,clé,key,,Schlüssel,ISO\n",
        "en,de-CH,de-DE,de\nfile,File,Akte,Datei\nkey,Key,Taste,Schlüssel\n",
        "file,Datei\nkey,Schlüssel\n",
        "Datei,file\nSchlüssel,key\n",
        "Our terms\nfichier,file,Datei,a noun\nclé,key,Schlüssel,for doors\n",
        "source,target,target language\nfile,Datei,de\nfile,fichier,fr\nkey,Schlüssel,de\n",
        "E_ID|L_CODE|T_TERM\n1|en|file\n1|de|Datei\n1|fr|fichier\n2|de|Schlüssel\n2|en|key\n",
        "file,Datei,EN,DE\nfile,fichier,EN,FR\nkey,Schlüssel,EN,DE\n",
        "file,Datei,en,de,0.9\nkey,Schlüssel,en,de,0.4\n",
        "file;Datei\nfile;Datei;\nkey;Schlüssel\n",
        "file;Datei, die\nkey;Schlüssel, der\n",
        "Lemma,Expected,Approved\nfile,Datei,true\nkey,Schlüssel,true\n",
        'en;de\nfile;Datei, die, -en\nfile;Datei f.\nkey;"Schlüssel {m}; Schlüssel, der"\n',
        "en,de\nfile (noun),Datei (f.)\n key ,Schlu\u0308ssel\nfile,Datei\nunfinished,\n",
    ],
)
def test_tables_as_people_have_them(text):
    assert read(text).terms == TERMS


def test_terms_that_look_like_headings_are_terms():
    terms = read(
        "note,Notiz\nsource,Quelle\nstatus,Status\nit,es\nis,en\nEnglish,Englisch\nfile,Datei\n"
    ).terms
    assert [term.source for term in terms] == ["note", "source", "status", "it", "is", "English", "file"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert read("en;de\r\nfile;Datei\r\nkey;Schlüssel\r\n".encode(encoding)).terms == TERMS


@pytest.mark.parametrize(
    "text",
    [
        "en,de,status\ncar,Auto,preferred\ncar,Wagen,\ncar,Karre,Deprecated\n",
        "en,de,forbidden\ncar,Auto,no\ncar,Wagen,FALSE\ncar,Karre,TRUE\n",
        "en,de,Do not use\ncar,Auto|Wagen,Karre\n",
        'en,de\ncar,"Auto, Wagen; Karre (deprecated)"\n',
        "Term,Translation 1,Translation 2,Forbidden (de),Forbidden (fr)\ncar,Auto,Wagen,Karre,bagnole\n",
        "en,de,Synonyms,Avoid\ncar,Auto,Wagen,Karre\n",
        "en,forbidden,de,forbidden,de,forbidden\ncar,true,Auto / Wagen,false,Karre,true\n",
        "Entry_ID,English_United_States_Def,English_United_States,Term_Info,German_Germany_Def,German_Germany,"
        "Term_Info,German_Germany,Term_Info\n"
        "0,It drives,car,HalfPrefix,Es fährt,Auto|Wagen,,Karre,Exact;NonTerm\n",
        "CID,en,forbidden,de,forbidden,usage\na1,car,false,Auto,false,Avoid it\n"
        "a1,,,Wagen,false,\na1,,,Karre,true,\nb2,,,Rad,false,\n",
        "E_ID|L_CODE|T_TERM|T_EVALUATION\n1|en|car|\n1|de|Auto|\n1|de|Wagen|Admitted\n1|de|Karre|Deprecated\n",
        "car,Auto,\ncar,Wagen,\ncar,Karre,forbidden\n",
    ],
)
def test_several_and_forbidden_translations(text):
    assert read(text).terms == RULED


def test_signs_within_terms_part_nothing():
    text = "en,de,DNT\nI/O,Ein-/Ausgabe,\nkph,km/h,\nEuropean Union (EU),Europäische Union,\niPhone,,yes\n"
    assert {term.source: term.allowed for term in read(text).terms} == {
        "I/O": ("Ein-/Ausgabe",),
        "kph": ("km/h",),
        "European Union": ("Europäische Union",),
        "EU": ("Europäische Union",),
        "iPhone": ("iPhone",),
    }


def test_an_entity_is_its_character():
    assert read("en,de\nR&amp;D,F&amp;E\n").terms == [Term("R&D", ("F&E",))]


def test_of_a_workbook_the_sheet_in_our_languages_is_read():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for rows in (
            [["English", "French"], ["file", "fichier"], ["key", "clé"], ["car", "auto"]],
            [["Glossary"], [], ["English", "German"], ["file", "Datei"], ["key", "Schlüssel"]],
        ):
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    assert read(data.getvalue(), "terms.xlsx").terms == TERMS


TBX2 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry>
<langSet xml:lang="fr"><tig><term>voiture</term></tig></langSet>
<langSet xml:lang="en-US"><descrip type="definition">Not a term</descrip><tig><term>car</term></tig></langSet>
<langSet xml:lang="de-DE">
<tig><term><hi>Au</hi>to</term><termNote type="forbidden">false</termNote></tig>
<ntig><termGrp><term>Wagen</term></termGrp><note>Deprecated in 1990, now fine</note></ntig>
<ntig><termGrp><term>Karre</term>{}</termGrp></ntig>
</langSet></termEntry></body></text></martif>"""
TBX3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min" style="dct">
<text><body><conceptEntry id="1">
<langSec xml:lang="de"><termSec><term>Auto</term></termSec><termSec><term>Wagen</term></termSec>
<termSec><term>Karre</term>{}</termSec></langSec>
<langSec xml:lang="en"><termSec><term>car</term></termSec></langSec>
</conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize(
    ("layout", "status"),
    [
        (TBX2, '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'),
        (TBX2, '<termNote type="normativeAuthorization">supersededTerm</termNote>'),
        (TBX2, '<termNote type="forbidden">true</termNote>'),
        (TBX3, '<termNote type="usageStatus">deprecated</termNote>'),
        (TBX3, "<min:administrativeStatus>notRecommended</min:administrativeStatus>"),
    ],
)
def test_tbx(layout, status):
    assert read(layout.format(status), "terms.tbx").terms == RULED
    assert read(layout.format(status).encode("utf-16"), "terms.xml").terms == RULED


def test_a_concept_without_our_region_takes_the_plain_language():
    text = "id,language,term\n1,en,file\n1,de,Datei\n2,en,bike\n2,de,Fahrrad\n2,de-CH,Velo\n"
    assert read(text, languages="en-de_CH").terms == [TERMS[0], Term("bike", ("Velo",))]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "en,fr\nfile,fichier\n", "languages are en, fr, but terms in en-de"),
        ("a.csv", "Term,French\nfile,fichier\n", "languages are fr"),
        ("a.csv", "file\nkey\n", "needs a column of terms and a column"),
        ("a.csv", "cat,Katze,chat\ndog,Hund,chien\n", "unclear which columns"),
        ("a.csv", "en,de\nfile,Datei\nkey,Taste,Schlüssel\n", "line 3: 3 cells"),
        ("a.csv", "en,de\nfile,\n", "no term in it has a translation"),
        ("a.csv", "", "empty"),
        ("a.csv", f"en,de\nfile,{'x' * 1001}\n", "line 2: more than the limit of 1,000 characters"),
        ("a.tbx", TBX3.replace('"de"', '"es"'), "languages are es, en"),
        ("a.tbx", TBX3[:-30], "not well-formed"),
        ("a.tbx", "<martif></martif>", "no termEntry"),
        ("a.tmx", "<tmx></tmx>", "not TBX"),
        ("a.xls", "x", "Save it as CSV"),
    ],
)
def test_a_refusal_names_the_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


def test_the_number_of_terms_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "TERMS", 2)
    with pytest.raises(limits.TooLarge, match="line 3"):
        read("en,de\na,b|c\nd,e\n")


def test_guesses_and_omissions_are_told():
    assert "swapped" in read("source,target\nDatei,file\n").notes[0]
    assert "from column 2, and their translations from column 1" in read("Datei,file\n").notes[0]
    assert "left out: 1, the first at terms.csv, line 3" in read("en,de\nfile,Datei\nkey,\n").notes[0]


def test_its_csv_reads_back_the_same_and_holds_no_formula():
    glossary = read('en,de,avoid\n=sum,@Summe,\ncar,Auto|Wagen,Karre\n"yes, sir","ja, Herr",\n')
    text = "".join(write_glossary(glossary))
    assert "'=sum,'@Summe" in text
    assert (read(text).terms, read(text).digest) == (glossary.terms, glossary.digest)
    assert glossary.digest != read(text.replace("forbidden", "allowed")).digest
