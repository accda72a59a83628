import json
import subprocess
import sys

import pytest

from assessments.errors import InputError
from metrics.scoring import MeanMetric, Scorer
from metrics.scoring.command import main
from metrics.scoring.registry import installed_metrics

SOURCE = [f"We have {number} new <b>books</b>." for number in range(20, 40)]
GOOD = [f"Wir haben {number} neue <b>Bücher</b>." for number in range(20, 40)]
BAD = ["", "Wir haben 99 neue Bücher.", *GOOD[2:]]
FILES = "--languages en-de --source source.txt --system good.txt bad.txt"
XLIFF = """<xliff version="1.2"><file source-language="en" target-language="de"><body><trans-unit id="a">
<source>Press <x id="1"/> now</source><target>Jetzt drücken</target></trans-unit></body></file></xliff>"""


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    def write(name, lines):
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")

    monkeypatch.chdir(tmp_path)
    for name, lines in {"source.txt": SOURCE, "good.txt": GOOD, "bad.txt": BAD, "job.xlf": [XLIFF]}.items():
        write(name, lines)
    return write


@pytest.fixture
def score(capsys):
    def run(arguments, status=0):
        assert main([*arguments.split(), "--format", "json"]) == status
        return json.loads(capsys.readouterr().out)["systems"]

    return run


def test_checks_need_no_reference_and_say_what_failed(score, capsys):
    found = score(f"{FILES} --metrics checks --segments")["bad"]["checks"]
    assert (found["score"], found["segments"][:3]) == (90, [0, 0, 100])
    assert found["failed"][:3] == [["empty"], ["numbers", "tags"], []]
    main(FILES.split())
    header, _, bad = (line.split() for line in capsys.readouterr().out.split("\n\n")[1].splitlines())
    assert dict(zip(header[2:], map(int, bad[1:]), strict=True)) == found["counts"]
    main([*FILES.split(), "--segments"])
    assert "bad\t2\t0.0000\tnumbers,tags\n" in capsys.readouterr().out


def test_checks_are_compared_combined_and_required(score):
    options = "--reference good.txt --metrics chrf checks --combine mix=chrf,checks --baseline good"
    found = score(f"{FILES} {options} --require checks=95", status=3)["bad"]
    assert found["checks"]["difference"] == pytest.approx(-10)
    assert found["mix"]["score"] == pytest.approx((90 + found["chrf"]["score"]) / 2)


def test_an_nbest_list_is_checked_against_a_source_in_markup(score, write):
    write("list.txt", ["0 ||| Jetzt drücken", "0 ||| Jetzt <1/> drücken"])
    found = score("--languages en-de --source job.xlf --system list.txt --nbest")["list"]["checks"]
    assert (found["score"], found["oracle"], found["failed"]) == (0, 100, [[["tags"], []]])
    assert found["counts"]["tags"] == 1


def test_markup_brings_its_own_source(score, write):
    write("plain.txt", ["Jetzt <1/> drücken"])
    assert score("--languages en-de --system job.xlf")["job"]["checks"]["counts"]["tags"] == 1
    assert score("--languages en-de --source job.xlf --system plain.txt")["plain"]["checks"]["score"] == 100


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--system bad.txt", "Give --reference, --source or both"),
        ("--system bad.txt --reference good.txt --metrics checks", "checks needs the source"),
        ("--system bad.txt --source source.txt --metrics bleu", "bleu needs a reference"),
        ("--system bad.txt --source other.txt", "differ in length"),
        ("--system job.xlf --source other.txt", "has one source"),
    ],
)
def test_what_is_missing_is_named(arguments, said, write):
    write("other.txt", ["Another source"])
    with pytest.raises(InputError, match=said):
        main(["--languages", "en-de", *arguments.split()])


class Picky(MeanMetric):
    key = label = "picky"
    uses_references = False

    def score(self, hypothesis, references):
        return 1 / len(hypothesis)


def test_a_failure_on_one_segment_is_told_and_never_wins(write, capsys, monkeypatch):
    monkeypatch.setitem(installed_metrics(), "picky", Picky())
    main([*FILES.split(), "--metrics", "picky"])
    assert capsys.readouterr().err.startswith("bad, picky: It failed on 1 segment. ZeroDivisionError")
    write("list.txt", ["0 ||| ", "0 ||| Jetzt"])
    arguments = "--source job.xlf --system list.txt --nbest --metrics picky --require picky=0 --format json"
    assert main(["--languages", "en-de", *arguments.split()]) == 3
    out, err = capsys.readouterr()
    found = json.loads(out)["systems"]["list"]["picky"]
    assert (found["score"], found["best"]) == (None, [1])
    assert "list, picky: It failed on 1 segment." in err


def test_checks_start_without_the_other_metrics_libraries():
    script = "import sys; from metrics.scoring.command import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, *FILES.split()], text=True).split()
    assert {"babel", "numba", "sacrebleu", "scipy", "django"} & set(loaded) == {"babel"}


def test_a_glossary_adds_the_terms_check_and_its_digest(score, write):
    write("terms.csv", ["Buch;book"])
    write("bad.txt", [GOOD[0].replace("Bücher", "Hefte"), *GOOD[1:]])
    found = score(f"{FILES} --metrics checks --glossary terms.csv --segments")
    assert (found["good"]["checks"]["score"], found["bad"]["checks"]["failed"][:2]) == (100, [["terms"], []])
    assert "|glossary:" in found["bad"]["checks"]["signature"]
    with pytest.raises(InputError, match="needs the source"):
        score("--languages en-de --reference good.txt --system bad.txt --glossary terms.csv")


def test_a_mean_metric_may_prepare_for_itself(monkeypatch):
    class Prepared(Picky):
        def prepare(self, references, language):
            self.score = lambda hypothesis, references: len(language)
            return super().prepare(references, language)

    monkeypatch.setitem(installed_metrics(), "picky", Prepared())
    assert Scorer([GOOD], "de", ["picky"]).score(GOOD)["picky"].score == 2
