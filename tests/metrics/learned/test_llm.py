from pathlib import Path

from metrics.learned.engines import engine_of
from metrics.learned.engines.base import Host
from metrics.scoring.base import Input
from tests.metrics.learned.endpoint import Endpoint, score_of


def test_each_translation_gets_its_own_score_and_errors():
    inputs = [Input(f"Source {n}", f"Ziel {n}", (), "en", "de") for n in range(40)]
    with Endpoint() as endpoint:
        judge = engine_of("llm", {"url": endpoint.url, "model": "stand-in"})
        answers = dict(judge.answers(inputs, Host(Path())))
    assert [answers[given].score for given in inputs] == [score_of(given.hypothesis) for given in inputs]
    assert answers[inputs[0]].spans == [
        {"start": 0, "end": 4, "severity": "major", "category": "Accuracy/Mistranslation"}
    ]
