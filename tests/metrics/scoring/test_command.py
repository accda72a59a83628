import json
import subprocess
import sys
import unicodedata

import pytest
from sacrebleu import BLEU

from assessments.errors import InputError
from metrics.scoring.command import main
from tests.metrics.conftest import MANAGE
from tests.metrics.studies import damaged, sentences, tags_of

REFERENCE = sentences(20)
TEXTS = {"ref": REFERENCE, "old": damaged(REFERENCE, 0.5), "new-1.5": damaged(REFERENCE, 0.1)}
FILES = "--languages en-de --reference ref.txt --system old.txt new-1.5.txt"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in TEXTS.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines) + "\n", "utf-8")
        (tmp_path / f"{name}.pos").write_text("\n".join(map(tags_of, lines)) + "\n", "utf-8")


@pytest.fixture
def score(capsys):
    def run(arguments):
        assert main([*arguments.split(), "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)["systems"]

    return run


def test_json_has_scores_signatures_and_segments(score):
    found = score(f"{FILES} --segments --tags old.pos new-1.5.pos ref.pos")["new-1.5"]
    metric = BLEU()
    assert found["bleu"]["score"] == pytest.approx(metric.corpus_score(TEXTS["new-1.5"], [REFERENCE]).score)
    assert found["bleu"]["signature"] == str(metric.get_signature())
    assert len(found["comb_all"]["segments"]) == 20


def test_a_combination_takes_weights(score):
    found = score(f"{FILES} --metrics bleu chrf --combine mix=bleu:-3,chrf")["old"]
    assert found["mix"]["score"] == pytest.approx((found["chrf"]["score"] - 3 * found["bleu"]["score"]) / 4)


@pytest.mark.parametrize(
    ("length", "said"),
    [(2, "resample documents"), (5, "segments.\nIntervals and tests hold for these 4 documents")],
)
def test_documents_are_the_unit_if_there_are_enough(tmp_path, capsys, length, said):
    (tmp_path / "docs.tsv").write_text("".join(f"news\td{at // length}\n" for at in range(20)))
    main(f"{FILES} --metrics bleu --baseline old --documents docs.tsv".split())
    assert said in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "lines", "message"), [("docs", 19, "docs has 19 lines"), ("domains", 20, "names no documents")]
)
def test_a_file_without_each_segments_document_is_refused(tmp_path, name, lines, message):
    (tmp_path / name).write_text("news\n" * lines)
    with pytest.raises(InputError, match=message):
        main(f"{FILES} --documents {name}".split())


def test_documents_that_the_files_state_count_in_any_order(tmp_path, score):
    for name, lines in TEXTS.items():
        kind, order = ("refset", 1) if name == "ref" else ("tstset", -1)
        documents = [
            f'<doc docid="d{at}"><seg id="1">{lines[at]}</seg><seg id="2">{lines[at + 1]}</seg></doc>'
            for at in range(0, 20, 2)
        ]
        (tmp_path / f"{name}.sgm").write_text(f"<{kind}>{''.join(documents[::order])}</{kind}>", "utf-8")
    (tmp_path / "docs").write_text("".join(f"d{at // 2}\n" for at in range(20)))
    options = f"{FILES} --metrics bleu --baseline old"
    found = score(options.replace(".txt", ".sgm"))
    assert found == score(f"{options} --documents docs")
    assert found["old"]["bleu"]["unit"] == "document"


def test_tags_of_systems_that_are_not_scored_are_passed_over(score):
    tags = "--tags old.pos new-1.5.pos ref.pos"
    assert score(f"{FILES.removesuffix('new-1.5.txt')} {tags}") == {"old": score(f"{FILES} {tags}")["old"]}


def test_text_shows_what_json_holds(score, capsys):
    bleu = score(f"{FILES} --baseline old")["new-1.5"]["bleu"]
    main(f"{FILES} --baseline old --metrics bleu".split())
    text = capsys.readouterr().out
    assert "{:.2f} [{:.2f}, {:.2f}] p<0.001*".format(bleu["score"], *bleu["interval"]) in text
    assert f"brevity penalty {bleu['brevity_penalty']:.3f}" in text
    assert bleu["signature"] in text


def test_a_windows_file_scores_like_a_clean_one(score, tmp_path):
    clean = score(FILES)
    (tmp_path / "old.txt").write_bytes(("\r\n".join(TEXTS["old"]) + "\r\n\r\n").encode("utf-16"))
    assert score(FILES) == clean


def test_decomposed_accents_are_refused_until_normalized(score, tmp_path):
    clean = score(FILES)
    (tmp_path / "old.txt").write_text(unicodedata.normalize("NFD", "\n".join(TEXTS["old"])), "utf-8")
    with pytest.raises(InputError, match="decomposed"):
        score(FILES)
    assert score(f"{FILES} --normalize") == clean


def test_an_nbest_list_gives_first_and_best_scores(score, tmp_path):
    lines = [
        f"{at} ||| {text} ||| lm=-3 ||| -1" for at in range(20) for text in (TEXTS["old"][at], REFERENCE[at])
    ]
    (tmp_path / "run.nbest").write_text("\n".join(lines), "utf-8")
    found = score("--languages en-de --reference ref.txt --system run.nbest --nbest")["run"]["ter"]
    assert (found["score"], found["oracle"]) == (score(FILES)["old"]["ter"]["score"], 0)
    assert [scores[1] for scores in found["candidates"]] == [0] * 20


@pytest.mark.parametrize(("gate", "status"), [("bleu=1", 0), ("bleu=60", 3), ("ter=90", 0), ("ter=20", 3)])
def test_a_gate_follows_the_metrics_direction(gate, status):
    assert main(f"{FILES} --metrics chrf --require {gate}".split()) == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--system old=new-1.5.txt", "Two systems are called old"),
        ("--tags ref.pos old.pos", "no tags for new-1.5.txt"),
        ("--baseline best", "one of the systems"),
        ("--require bleu=high", "needs a number"),
        ("--nbest", "old.txt, line 1: expected"),
        ("--tagger old.txt", "not a UDPipe model"),
    ],
)
def test_mistakes_are_named(score, arguments, message):
    with pytest.raises(InputError, match=message):
        score(f"{FILES} {arguments}")


def test_references_joined_by_tabs_are_not_scored_as_one(score, tmp_path):
    (tmp_path / "ref.txt").write_text("".join(f"{line}\t{line}\n" for line in REFERENCE))
    with pytest.raises(InputError, match="tabs split each of its lines into 2 columns"):
        score(FILES)


def test_unequal_files_end_with_a_message_and_no_traceback(evalsite, tmp_path):
    (tmp_path / "old.txt").write_text("one line\n")
    done = evalsite("score", *FILES.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert "ref.txt has 20 lines" in done.stderr
    assert "old.txt has 1 line" in done.stderr
    assert "Traceback" not in done.stderr


def test_it_runs_without_django_or_pandas():
    command = [sys.executable, "-X", "importtime", MANAGE, "score", *FILES.split(), "--metrics", "chrf"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numba" in imports
    assert "django" not in imports
    assert "pandas" not in imports
