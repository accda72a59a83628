"""Equality with sacrebleu on WMT data: a sample, or with EVALSITE_TEST_ALL_SEGMENTS=1 all (an hour)."""

import json
import os

import pytest

from metrics.scoring import Scorer
from tests.metrics.oracle import assert_equals_sacrebleu, read_lines

EVERYTHING = bool(os.environ.get("EVALSITE_TEST_ALL_SEGMENTS"))


def sample(path, key):
    step = 1 if EVERYTHING else 251 if key.startswith("ter") else 41
    return read_lines(path)[step // 2 :: step]


@pytest.mark.parametrize("folder", ["wmt12-en-de", "wmt24-en-de", "wmt24-en-zh", "wmt24-en-ja"])
@pytest.mark.parametrize("key", ["bleu", "chrf", "chrf++", "ter"])
def test_word_metrics_equal_sacrebleu(shared_data, folder, key):
    references = [sample(path, key) for path in sorted((shared_data / folder).glob("ref*.txt"))]
    systems = [sample(path, key) for path in sorted((shared_data / folder / "systems").iterdir())]
    assert_equals_sacrebleu(key, folder[-2:], systems, references)


@pytest.mark.parametrize("key", ["bleu_pos", "ter_pos"])
def test_tag_metrics_equal_sacrebleu(shared_data, key):
    tags = {path.stem: sample(path, key) for path in sorted((shared_data / "wmt12-en-de/tags").iterdir())}
    reference = tags.pop("reference")
    assert_equals_sacrebleu(key, "de", list(tags.values())[:: 1 if EVERYTHING else 5], [reference])


@pytest.mark.parametrize("system", ["onlineC", "uedin-wmt12"])
def test_a_whole_system_gets_the_expected_scores(shared_data, system):
    folder = shared_data / "wmt12-en-de"
    wanted = json.loads((folder / "expected.json").read_text())["scores"][system]
    tags = [read_lines(folder / "tags/reference.pos")]
    scorer = Scorer([read_lines(folder / "reference.txt")], "de", list(wanted), reference_tags=tags)
    found = scorer.score(
        read_lines(folder / f"systems/{system}.txt"), read_lines(folder / f"tags/{system}.pos")
    )
    assert {key: score.score for key, score in found.items()} == pytest.approx(wanted, abs=1e-6)
