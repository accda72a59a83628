import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metrics.scoring import Context, Scorer
from metrics.scoring.checks.checker import Checker
from tests.metrics.conftest import MANAGE

LONG = "The committee met on a rainy morning and agreed to postpone the vote until the report was ready."
FILES = "{n, plural, one {# file in {dir}} other {# files in {dir}}}"


def marked(languages, source, translation):
    """For each failed check, the text at its places in the source and in the translation."""
    source_language, target_language = languages.split()
    findings = Checker(Context(target_language, source_language=source_language)).findings(
        source, translation
    )
    return {
        one.check: ([source[a:b] for a, b in one.source], [translation[a:b] for a, b in one.translation])
        for one in findings
    }


@pytest.mark.parametrize(
    ("languages", "source", "translation"),
    [
        ("en de", "", ""),
        ("en de", "(C)", "©"),
        # What may be copied.
        *[
            ("en de", line, line)
            for line in [
                "Leonardo da Vinci, Angela Merkel",
                "@anna https://example.org/a #news",
                "New York",
                "Bank of America",
                "Download",
                "3.14 km",
                "iPhone 15 Pro",
                "for i in range(10): print(i)",
                "git commit --amend",
                "{name} %s",
                "🙌",
            ]
        ],
        ("en-US en-GB", LONG, LONG),
        ("es pt", "Está perfecto, amigo.", "Está perfecto, amigo."),
        ("zh ja", "東京大学", "東京大学"),
        (
            "en de",
            'She sang "we all want to live by the open sea" all night, to the joy of her many guests.',
            "Sie sang zur Freude ihrer vielen Gäste die ganze Nacht „we all want to live by the open sea“.",
        ),
        # Repetition and length.
        ("en de", "No, no, no, no, no!", "Nein, nein, nein, nein, nein!"),
        ("en zh", "That is so funny lol", "太好笑了哈哈哈哈哈"),
        ("en zh", LONG, "委员会在一个雨天的早晨开会，同意推迟表决，等报告完成。"),
        ("zh en", "委员会在一个雨天的早晨开会，同意推迟表决，等报告完成。", LONG),
        ("en th", "It rains a lot in the south.", "ภาคใต้ฝนตกชุก"),
        ("en th", "The meeting will take place in the year 2025.", "การประชุมจะจัดขึ้นในปี 2025"),
        ("de en", "Bitte versuchen Sie es später erneut.", "Please try again later"),
        # Numbers.
        ("en de", "It costs 1,234.50 euros.", "Es kostet 1.234,5 Euro."),
        ("en fr", "It costs 12,000 euros.", "Cela coûte 12\u202f000 euros."),
        ("en hi", "1,500,000 people", "15,00,000 लोग"),
        ("en hi", "1.5 million people", "१५ लाख लोग"),
        ("en ar", "It rose by 12.5% in 2020.", "ارتفع بنسبة ١٢٫٥٪ في عام ٢٠٢٠."),
        ("en de", "He is 37 years old.", "Er ist siebenunddreißig."),
        ("en ru", "with 25 friends of hers", "с двадцатью пятью друзьями"),
        ("en zh", "He bought 25 books.", "他买了二十五本书。"),
        ("en zh", "in 2020", "二〇二〇年"),
        ("en de", "half a million", "500.000"),
        ("en ja", "three cats and a dog", "猫3匹と犬1匹"),
        ("en zh", "$2.5 billion", "25亿美元"),
        ("ja en", "5億8千5百万円", "585 million yen"),
        ("en ko", "12,500 people", "1만 2500명"),
        ("en es", "$3bn in aid", "3.000 millones en ayudas"),
        ("en zh", "2 to 3 million people", "200万至300万人"),
        ("en de", "from 7-9 pm", "von 19 bis 21 Uhr"),
        ("en fr", "at 8:30 p.m.", "à 20 h 30"),
        ("en de", "at 3 pm", "um 15:00"),
        ("en de", "at 8.45 pm", "um 20.45 Uhr"),
        ("en de", "at noon or 3 pm", "mittags oder um 15.00 Uhr"),
        ("en zh", "at 5:30", "5点半"),
        ("de en", "am 5.3. und am 5.5.", "on 5 March and 5 May"),
        ("en de", "$45,000", "45 Tausend Dollar"),
        ("en sw", "45,000 people", "watu elfu 45"),
        ("en hi", "45,000 people", "45 हजार लोग"),
        ("en it", "between 20,000 and 30,000", "tra le 20 e le 30mila"),
        ("en de", "It costs €0.99.", "Es kostet 99 Cent."),
        ("zh en", "2023年5月1日至2023年5月7日", "from May 1 to 7, 2023"),
        ("ja en", "10代の歌手", "a teenage singer"),
        ("en de", "on March 5, 2021", "am 05.03.2021"),
        ("zh en", "2021年11月5日", "5 Nov. 2021"),
        ("en zh", "in the 1990s", "20世纪90年代"),
        ("en ru", "in the 19th century", "в XIX веке"),
        ("en th", "in 2024", "ในปี 2567"),
        ("en de", "50 miles away", "80 km entfernt"),
        ("en zh", "COVID-19 spread", "新冠疫情蔓延"),
        ("en ar", "2 books", "كتابان"),
        ("de en", "vor 1 Jahr", "a year ago"),
        ("en liv", "He has 20 boats.", "Tämmõn um kakškimdõ lōjõ."),
        # Placeholders, tags and addresses.
        ("en de", "%s has %d files", "%2$d Dateien hat %1$s"),
        ("en de", "Hello {{ name }}", "Hallo {{name}}"),
        ("en de", "a 5% solution", "eine 5%ige Lösung"),
        ("en tr", "It rose by 5%.", "%5 arttı."),
        ("eu en", "%25ean jaitsi da", "It fell by 25%"),
        (
            "en pl",
            FILES,
            "{n, plural, one {# plik w {dir}} few {# pliki w {dir}} "
            "many {# plików w {dir}} other {# pliku w {dir}}}",
        ),
        ("en de", "{g, select, male {he} other {they}} left", "{g, select, male {er} other {sie}} ging"),
        ("en de", '<img alt="a dog" src="a.png"><br>', "<img alt='ein Hund' src='a.png'><br />"),
        ("en de", "<1>red</1> and <2>blue</2>", "<2>blau</2> und <1>rot</1>"),
        ("en de", "if a<b and c>d holds", "wenn a < b und c > d gilt"),
        ("en de", "Tom &amp; Jerry&#39;s house", "Das Haus von Tom und Jerry"),
        ("en zh", "See https://example.org/a.", "请见https://example.org/a。"),
        ("en de", "the page (www.example.org/shop)", "die www.example.org/shop-Seite"),
        ("en ko", "Ask @anna today", "오늘 @anna에게 물어보세요"),
    ],
)
def test_a_good_translation_passes(languages, source, translation):
    assert marked(languages, source, translation) == {}


@pytest.mark.parametrize(
    ("languages", "source", "translation", "check", "in_source", "in_translation"),
    [
        ("en de", "Pay 5 euros to %s.", " \u200b", "empty", [], []),
        ("en de", "Thank you.", ".", "empty", [], []),
        ("en de", "Save the file.", "save the file", "untranslated", [], ["save the file"]),
        ("und und", LONG, LONG, "untranslated", [], [LONG]),
        ("en de", "Save As", "Save As", "untranslated", [], ["Save As"]),
        ("en ja", "Settings", "Settings", "untranslated", [], ["Settings"]),
        ("en de", "Good Morning!", "Good Morning!", "untranslated", [], ["Good Morning!"]),
        ("ja zh", "ありがとう", "ありがとう", "untranslated", [], ["ありがとう"]),
        ("zh en", "谢谢", "谢谢", "untranslated", [], ["谢谢"]),
        (
            "ar fa",
            "ذهب الولد إلى المدرسة",
            "ذهب الولد إلى المدرسة",
            "untranslated",
            [],
            ["ذهب الولد إلى المدرسة"],
        ),
        ("en de", f"Yes! {LONG}", f"Ja, das stimmt wohl:{LONG}", "untranslated", [], [LONG]),
        (
            "en de",
            "It is in the town.",
            "Es ist in der der der der Stadt.",
            "looping",
            [],
            [" der der der der "],
        ),
        ("en zh", "We are all going home now.", "我们我们我们我们回家", "looping", [], ["我们我们我们我们"]),
        ("en de", "It is", "ist ist ist", "looping", [], ["ist ist ist"]),
        ("en zh", "He got away with it.", "他逍遥法外外外外外外", "looping", [], ["外外外外外外"]),
        ("en de", "Check your inbox", "Prüf", "length", [], []),
        ("en de", LONG, "Der Ausschuss tagte.", "length", [], []),
        (
            "en de",
            "An hour has gone by and it is still offline.",
            "Eine Stunde ist schon um",
            "length",
            [],
            [],
        ),
        ("zh en", "下雨了。", LONG, "length", [], []),
        ("en de", "", "Hier ist die Übersetzung:", "length", [], []),
        ("en de", "İ paid 15 of 300.", "İch zahlte 51 von 300.", "numbers", ["15"], ["51"]),
        ("en de", "It is 3.5 km long.", "Es ist 5,3 km lang.", "numbers", ["3.5"], ["5,3"]),
        ("en de", "1,500 people", "1,5 Leute", "numbers", ["1,500"], ["1,5"]),
        ("en de", "over $45,000", "über 45 Dollar", "numbers", ["45,000"], ["45"]),
        ("en de", "It costs 5 euros.", "Es kostet 5.000 Euro.", "numbers", ["5"], ["5.000"]),
        ("en de", "0.5 percent", "5 Prozent", "numbers", ["0.5"], ["5"]),
        ("en de", "5.28 percent", "5 Prozent", "numbers", ["5.28"], ["5"]),
        ("en de", "5 percent", "5,5 Prozent", "numbers", ["5"], ["5,5"]),
        ("en de", "at 5:45 pm", "um 17 Uhr", "numbers", ["45"], []),
        ("en de", "Take 0.25 mg.", "Nehmen Sie 25 mg.", "numbers", ["0.25"], ["25"]),
        ("en de", "Take 1.05 mg.", "Nehmen Sie 1,5 mg.", "numbers", ["1.05"], ["1,5"]),
        ("en de", "It costs 9.30 euros.", "Es kostet 9,00 Euro.", "numbers", ["9.30"], ["9,00"]),
        ("zh en", "围栏埋到了地下8英寸深。", "The fence is sunk inches underground.", "numbers", ["8"], []),
        ("en de", "100 people", "1000 Leute", "numbers", ["100"], ["1000"]),
        ("en de", "18 billion", "18 Billionen", "numbers", ["18 billion"], ["18 Billionen"]),
        ("en de", "$2bn", "2 Mio. $", "numbers", ["2bn"], ["2 Mio"]),
        ("en zh", "2.5 billion", "2.5亿", "numbers", ["2.5 billion"], ["2.5亿"]),
        ("en ja", "seven cats", "猫8匹", "numbers", ["seven"], ["8"]),
        ("en de", "on 05/03/2021", "am 06.03.2021", "numbers", ["05"], ["06"]),
        ("en fa", "in 2020", "در سال ۲۰۲۱", "numbers", ["2020"], ["۲۰۲۱"]),
        ("en de", "I often see 10 birds.", "Ich sehe oft Vögel.", "numbers", ["10"], []),
        ("de en", "Ich sehe oft 10 Vögel.", "I often see birds.", "numbers", ["10"], []),
        ("en de", "Page 1 of 2", "Seite von", "numbers", ["1", "2"], []),
        ("en de", "an ESP32 board", "ein ESP-Board", "numbers", ["32"], []),
        ("und und", "He has 20 boats.", "Tämmõn um 30 lōjõ.", "numbers", ["20"], ["30"]),
        ("en de", "Hello {name}", "Hallo {Name}", "placeholders", ["{name}"], ["{Name}"]),
        ("en de", "Hello {name}", "Hallo { name }", "placeholders", ["{name}"], ["{ name }"]),
        ("en de", "Hello __NAME__", "Hallo __name__", "placeholders", ["__NAME__"], []),
        ("en de", "%s has %d", "%d hat %s", "placeholders", ["%s", "%d"], ["%d", "%s"]),
        ("en de", "${a} or ${a}", "${a} oder so", "placeholders", ["${a}"], []),
        ("en tr", "Copy %1 to %2", "%1 kopyala", "placeholders", ["%2"], []),
        (
            "en de",
            "{g, select, other {x}}",
            "{g, select, andere {x}}",
            "placeholders",
            [" other {"],
            [" andere {"],
        ),
        ("en de", "Press <1/> now", "Jetzt <+7/> drücken", "tags", ["<1/>"], ["<+7/>"]),
        ("en de", "<a …0a1b2c>Help</a>", "Hilfe</a>", "tags", ["<a …0a1b2c>"], []),
        (
            "en de",
            '<a href="/x">Help</a>',
            '<a href="/y">Hilfe</a>',
            "tags",
            ['<a href="/x">'],
            ['<a href="/y">'],
        ),
        ("en de", "<b>Help</b>", "</b>Hilfe<b>", "tags", [], ["</b>"]),
        ("en de", "See x.org/help.", "Siehe x.org/hilfe.", "addresses", ["x.org/help"], ["x.org/hilfe"]),
        ("en ja", "Write to a1@b.org", "メールを書いてください", "addresses", ["a1@b.org"], []),
        ("en de", "Thanks @user12", "Danke @user21", "addresses", ["@user12"], ["@user21"]),
    ],
)
def test_a_fault_fails_its_own_check_and_is_marked(
    languages, source, translation, check, in_source, in_translation
):
    assert marked(languages, source, translation) == {check: (in_source, in_translation)}


PIECES = [
    *"{}<>%$#@.,:/ \n\x1aİ万½²٣0",
    "12",
    "9" * 40,
    "{n, plural,",
    "other {",
    "million",
    "pm",
    "word ",
    "miles",
]
lines = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(["en", "zh", "ru", "und"]), lines, lines)
def test_any_text_gets_places_within_it_and_nothing_carried_over_whole_is_lost(language, source, translation):
    checker = Checker(Context(language, source_language=language))
    for finding in checker.findings(source, translation):
        for text, places in ((source, finding.source), (translation, finding.translation)):
            assert all(0 <= start < end <= len(text) for start, end in places)
    assert {finding.check for finding in checker.findings(source, source)} <= {"untranslated"}


def test_the_score_is_the_share_of_clean_segments_and_a_segment_can_fail_several_checks():
    sources = ["Good morning.", "Send 15 files to %s.", "Thank you.", "See you."]
    found = Scorer([], "de", sources=sources, source_language="en").score(
        ["Guten Morgen.", "Sende 16 Dateien.", "", "Bis dann."]
    )
    assert list(found) == ["checks"]
    assert (found["checks"].score, list(found["checks"].segments)) == (50, [100, 0, 0, 100])
    counts = found["checks"].details["counts"]
    assert {key: count for key, count in counts.items() if count} == {
        "empty": 1,
        "numbers": 1,
        "placeholders": 1,
    }


def test_the_documented_example():
    page = (MANAGE.parent / "docs/checks.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["finding"].check == "numbers"
