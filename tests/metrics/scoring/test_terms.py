import pytest

from assessments.formats.glossaries.terms import Glossary, Term
from metrics.scoring.checks.terms import terms_rule

# A language, a term, texts that have it, and texts that do not.
TRANSLATIONS = """
de | Vertrag | Vertrags, Verträgen, Kaufvertrag, Vertragsende, Miet-Vertrag | Vortrag, Vertrauen, Betrag
de | Haus | Häuser, im Hause, Krankenhäusern, Haustür | hausieren, Maus, Hase
de | Rechnung | Rechnungen, Rechnungsnummer, Stromrechnung | Berechnung, Rechner, Quittung
de | Auto | Autos, Autobahn | Autor, automatisch, Automat
de | Karte | Karten, Kreditkarte, Kartenleser | Kartoffel, Karton
de | Miete | Mietpreise | Miene
de | Geld | Bargeld | Gelb
de | Preis | Ölpreise | Kreis
de | Tür | Türen, Haustür | natürlich, Türke, Turm
de | Straße | Strassen | Strafe
de | Konto | Konten, Benutzerkontos | Kontakt, Kontrolle
de | Datei | Dateien, Dateityp | Daten, Datum
de | Drucker | Druckern | drucken
de | Angestellter | den Angestellten | Anstellung
de | Kunde | Kundinnen | Sekunde
de | Firma | Firmenname | Firmware
de | speichern | speichert, gespeichert, zu speichern | sichern
de | herunterladen | heruntergeladen, herunterzuladen, Laden Sie es herunter | hochladen, Laden Sie es hoch
de | künstliche Intelligenz | der künstlichen Intelligenz | künstliche Blumen, Intelligenz
de | Onlineshop | Online-Shops | Shop
de | E-Mail | E-Mails, Email, E-Mail-Adresse | Mail
en | policy | policies, the policy's end | police, politics
en | car | cars | care, card, caring, carpet, scar
en | save | saved, saving | safe
nl | boom | bomen, appelboom | bom
sv | land | länderna, landet | lamm
fr | cheval | les chevaux | cheveux, chevalier
fr | carte de crédit | cartes de crédit | carte de visite
fr | ordinateur | l’ordinateur | coordinateur
es | acción | acciones | accidente, reacción
es | casa | casas | caso, casi, casado
es | guardar | guardó, guardado | guante
pt | informação | informações | informática
it | banca | banche | banco
ru | книга | книги, книгой, книг, книгах | князь, кинга
ru | стол | столом, на столе | столица, столб, стул
ru | жёсткий диск | жесткого диска | жёсткая дискуссия
ru | ошибка | ошибок, ошибке | обшивка
ru | день | дня, днём | деньги
uk | стіл | столу | стиль
pl | książka | książce, książek, książkami | książę
pl | plik | pliku, plików, plikiem | aplikacja
cs | dům | domu | duch
cs | smlouva | smlouvě, smlouvou, smluv | omluva
lt | sutartis | sutarties, sutarčių | sutartinai
el | πρόγραμμα | προγράμματος | πρόβλημα
fi | kauppa | kaupassa, kauppojen, kauppaan, verkkokaupoissa | kaupunki, kauha
fi | asiakas | asiakkaan, asiakkaille, asiakasta | asia, asiakirja
fi | sopimus | sopimuksen, sopimuksissa | sopiva
fi | käsi | kädessä, kättä | käsky
hu | alma | almát, almákkal | alom
tr | kitap | kitabı, kitaplarımızdan, KİTAP | kitle, katip
tr | ev | evlerde, evinden | evet, evren
eu | etxe | etxea, etxeetan, etxearen, etxetik | etsai, etorri
eu | hizkuntza | hizkuntzen, hizkuntzarekin | hezkuntza
eu | lur | lurrean | lurrin
ar | كتاب | والكتاب, بكتابه, الكِتَاب, الكتب | مكتب, كاتب
ar | الشركة | للشركات, شركتنا | الشرطة
ar | قرص صلب | بالقرص الصلب | قرص مرن
he | מחשב | והמחשבים, במחשב | חשבון
he | תוכנה | התוכנות, תוכנת | תכונה
hi | लड़का | लड़कों, लड़के | लड़ाई
ko | 파일 | 파일을 여세요, 파일에서는 | 과일을
ko | 책 | 책을, 책에서 | 정책을, 책상
ko | 인공 지능 | 인공지능은 | 인공 위성
ko | 저장하다 | 저장했습니다 | 저항했다
zh | 数据库 | 打开数据库文件 | 打开数据文件
ja | サーバー | サーバに接続, ファイルサーバーです | サービス
ja | バス | バスに乗る | バスケット
ja | 保存する | 保存しました | 保証しました
ja | 開く | 開きます, 開いて | 開発, 公開する
th | ไฟล์ | เปิดไฟล์นี้ | เปิดไฟ
ta | கணினி | கணினியில் | கணக்கு
und | dokument | dokumentoj | doktoro
"""
SOURCES = """
en | cat | Cats sleep, the cat's bowl, (cat) | category, concatenate, cater, cat-o-nine
en | mail | Mail it - now, mail - now | e-mail, email, mailbox
en | e-mail | emails, E-Mail | mail
en | book | books | booking, booked
en | to book | booking, booked | bookish
en | new | New | news, knew
en | hard disk | hard disks, a hard-disk, Hard  Disk | hard. Disk, hard, a hard old disk
en | IT | the IT team | it is, its
en | PC | two PCs | pc
en | C++ | in C++. | in C, C#
en | company | companies | accompany
de | Haus | Häuser, des Hauses | Rathaus, Haustür, hausieren
ru | стол | на столах | столица, престол
fi | kauppa | kaupassa | kaupunki
tr | kitap | kitabı | kitapçık
ar | كتاب | وبالكتاب | كتابخانه
he | מחשב | במחשבים | חשב
ko | 파일 | 파일을 | 파일럿이, 프로파일
zh | 中国 | 我来自中国。 | 发展中国家
zh | 水 | 我要喝一杯冷的水 | 他的水平很高
zh | 数据库 | 打开数据库文件 | 数据
ja | 京都 | 京都に行く | 東京都に行く
ja | バス | バスに乗る | バスケットをする
th | ไฟล์ | เปิดไฟล์นี้ | เปิดไฟ
"""


def cases(table):
    rows = (line.split(" | ") for line in table.strip().splitlines())
    return [pytest.param(a, b, c.split(", "), d.split(", "), id=f"{a} {b}") for a, b, c, d in rows]


@pytest.mark.parametrize(("language", "term", "forms", "others"), cases(TRANSLATIONS))
def test_a_translation_may_be_inflected_but_not_another_word(language, term, forms, others):
    rule = terms_rule(Glossary.of({"thing": term}), "en", language)
    assert [text for text in [term, *forms, *others] if not rule("A thing.", text)] == [term, *forms]


@pytest.mark.parametrize(("language", "term", "forms", "others"), cases(SOURCES))
def test_a_source_term_may_be_inflected_but_not_inside_another_word(language, term, forms, others):
    rule = terms_rule(Glossary.of({term: "Ding"}), language, "de")
    assert [text for text in [*forms, *others] if rule(text, "Nichts.")] == forms


def marked(terms, source, translation, languages=("en", "de")):
    glossary = Glossary.of(terms) if isinstance(terms, dict) else Glossary(terms)
    found = terms_rule(glossary, *languages)(source, translation)
    return found and (
        [source[a:b] for a, b in found.source],
        [translation[a:b] for a, b in found.translation],
    )


def test_the_longest_source_term_wins():
    terms = {"disk": "Scheibe", "hard disk": "Festplatte", "glass": "Glas", "glasses": "Brille"}
    assert marked(terms, "A hard disk and glasses.", "Eine Festplatte und eine Brille.") is None
    assert marked(terms, "Hard disks, a disk, glasses", "Scheibe, Glas") == (["Hard disks", "glasses"], [])


def test_any_of_several_translations_will_do():
    terms = {"car": ["Auto", "Wagen"]}
    assert [bool(marked(terms, "a car", text)) for text in ("Auto", "Wagen", "Karre")] == [False, False, True]


def test_a_verb_shows_by_its_translation():
    assert marked({"install": "installieren"}, "It is installed.", "Es ist da.") == (["installed"], [])


def test_a_name_needs_its_capital():
    terms = {"Windows": "Windows", "door": "Tür"}
    assert marked(terms, "Open the windows.", "Öffne die Fenster.") is None
    assert marked(terms, "Open Windows.", "Öffne Fenster.") == (["Windows"], [])


def test_a_forbidden_translation_is_marked_and_never_required():
    terms = [Term("computer", ("Rechner",), ("Heimrechner",)), Term("phone", (), ("Handy",))]
    assert marked(terms, "A computer and a phone", "Ein Rechner und ein Telefon") is None
    found = marked(terms, "😀 A computer and a phone", "Zwei Heimrechner und Handys")
    assert found == (["computer", "phone"], ["Heimrechner", "Handys"])


def test_places_hold_where_accents_are_decomposed_or_spaces_are_missing():
    assert marked({"café": "Café"}, "Un the\u0301 au cafe\u0301.", "Tee", ("fr", "de")) == (
        ["cafe\u0301"],
        [],
    )
    terms = [Term("数据库", ("データベース",), ("資料庫",))]
    assert marked(terms, "打开 5 个数据库。", "5 つの資料庫を開く", ("zh", "ja")) == (["数据库"], ["資料庫"])
