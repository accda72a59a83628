import numpy as np
import pytest
from sacrebleu.tokenizers import tokenizer_ja_mecab

from assessments.errors import InputError
from metrics.scoring import Scorer
from metrics.scoring.tokenizers import base_language, scheme
from tests.metrics.studies import damaged, sentences, tags_of

REFERENCE = sentences(30)


def test_the_papers_combinations_follow_their_formulas():
    system = damaged(REFERENCE, 0.3)
    scorer = Scorer([REFERENCE], "de", reference_tags=[list(map(tags_of, REFERENCE))])
    scores = scorer.score(system, list(map(tags_of, system)))
    for part in ("score", "segments"):
        s = {key: getattr(score, part) for key, score in scores.items()}
        assert s["comb_bleu"] == pytest.approx((s["bleu"] + s["bleu_pos"]) / 2)
        assert s["comb_all"] == pytest.approx((s["bleu"] + s["bleu_pos"] + 200 - s["ter"] - s["ter_pos"]) / 4)


def test_tags_that_differ_in_case_differ():
    scorer = Scorer([["a b"]], "cs", ["ter_pos"], reference_tags=[["Vs NN"]])
    assert scorer.score(["a b"], ["VS NN"])["ter_pos"].score == 50


def test_candidates_score_as_whole_systems_do():
    systems = [damaged(REFERENCE, share) for share in (0.6, 0.1)]
    scorer = Scorer([REFERENCE], "de", ["bleu", "ter"])
    nbest = scorer.score_nbest(
        [[one, other, one][: 2 + at % 2] for at, (one, other) in enumerate(zip(*systems, strict=True))]
    )
    for key in scorer.metrics:
        whole = scorer.score(systems[1])[key]
        assert [scores[1] for scores in nbest.scores(key)] == pytest.approx(whole.segments)
        assert nbest.corpus(key, [1] * 30) == pytest.approx(whole.score)
    assert nbest.corpus("ter", nbest.best("ter")) <= nbest.corpus("ter", [1] * 30)
    with pytest.raises(InputError, match="one candidate for each segment"):
        nbest.corpus("ter", [2] * 30)


def test_threads_and_batches_change_nothing():
    reference = [""] * 600 + sentences(900)
    system = damaged(sentences(600) + reference[600:], 0.3)
    whole = Scorer([reference], "de", threads=3).score(system)
    for key, score in Scorer([reference[600:]], "de", threads=1).score(system[600:]).items():
        assert whole[key].score == score.score
        np.testing.assert_array_equal(whole[key].segments, [*[np.nan] * 600, *score.segments])


@pytest.mark.parametrize(
    ("code", "expected"),
    {
        "zh-Hans": "zh", "zh_TW": "zh", "zho": "zh", "cmn": "zh", "yue": "zh", "ZH": "zh", "zh-Latn": "13a",
        "jpn_Jpan": "ja-mecab", "ja-JP": "ja-mecab", "kor": "ko-mecab", "th": "char", "km": "char",
        "pt_BR": "13a", "eus": "13a", "und": "13a",
    }.items(),
)  # fmt: skip
def test_the_language_picks_the_tokenizer(code, expected):
    assert scheme(code) == expected


def test_spellings_of_a_language_share_a_tagger():
    assert [base_language(code) for code in ("eus", "baq", "pt_BR", "no")] == ["eu", "eu", "pt", "nb"]


def test_a_missing_tokenizer_is_named_and_not_replaced(monkeypatch):
    monkeypatch.setattr(tokenizer_ja_mecab, "MeCab", None)
    with pytest.raises(InputError, match=r"sacrebleu\[ja\]"):
        Scorer([["今日は晴れです。"]], "ja", ["bleu"])


@pytest.mark.parametrize("key", ["bleu", "ter"])
def test_unspaced_text_is_not_split_at_spaces(key):
    with pytest.raises(InputError, match="no spaces between words"):
        Scorer([["今天的天气非常好，我们一起去公园散步吧。"] * 20], "en", [key])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Scorer(["a b"], "de"), "list of lists"),
        (lambda: Scorer([["a"], ["a", "b"]], "de"), "2 segments"),
        (lambda: Scorer([["a"]], "de").score(["a", "b"]), "2 segments"),
        (lambda: Scorer([["a"]], "de").score("a"), "not one string"),
        (lambda: Scorer([["", None]], "de").score(["a", "b"]), "every reference is empty"),
        (lambda: Scorer([["a"]], "de", ["meteor"]), "no metric called"),
        (lambda: Scorer([["a"]], "de", ["comb_bleu"]), "install_tagger"),
        (lambda: Scorer([["a"]], "de", reference_tags=[["X"]]).score(["a"]), "need tags"),
        (lambda: Scorer([["a"]], "de", combinations={"BLEU": ["chrf", "ter"]}), "already a metric"),
        (lambda: Scorer([["a"]], "de").score_nbest([[]]), "one or more candidates"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
