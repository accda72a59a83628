"""A real model's similarities, against the library's own."""

import json
import subprocess

import pytest

from metrics.learned.engines import engine_of
from metrics.learned.engines.base import Failed, Host
from metrics.scoring.base import Input

pytestmark = pytest.mark.real_models

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # with a window of 128 tokens
SHORT = [
    ("The cat sleeps on the sofa.", "Die Katze schläft auf dem Sofa."),
    ("The cat sleeps on the sofa.", "Die Aktienkurse fielen am Montag."),
    ("Where is the station?", "车站在哪里？"),
]
OPENING = " ".join(f"On day {day} the ship sailed further north." for day in range(20))
TRANSLATED = " ".join(f"Am Tag {day} segelte das Schiff weiter nach Norden." for day in range(20))
SOURCE = f"{OPENING} Then the cook fell ill. The doctor gave him tea with honey, and his fever went away."
WHOLE = f"{TRANSLATED} Dann wurde der Koch krank. Der Arzt gab ihm Tee mit Honig, und sein Fieber verschwand."
LONG = [(SOURCE, WHOLE), (SOURCE, TRANSLATED), (SOURCE, "船" * 2000)]
EMPTY = [("A word", " "), ("", "Wort"), ("", "")]
LIBRARY = """
import json, sys
from huggingface_hub import hf_hub_download
from sentence_transformers import SentenceTransformer
name, revision, pairs = json.load(sys.stdin)
model = SentenceTransformer(hf_hub_download(name, "modules.json", revision=revision).rpartition("/")[0])
print([model.similarity(model.encode(one), model.encode(other)).item() for one, other in pairs])
"""


def test_scores(environments, monkeypatch):
    engine = engine_of("embedding", {"model": MODEL}).install(host := Host(environments))
    assert f"model:{MODEL}|revision:{engine.revision[:12]}|" in engine.signature
    assert len(engine.revision) == 40

    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    answers = engine.answers([Input(*pair) for pair in SHORT + LONG + EMPTY], host)
    ours = {one[:2]: answer.score for one, answer in answers}
    with engine.environment.python(host) as python:
        given = json.dumps([MODEL, engine.revision, SHORT + LONG[:2]]).encode()
        *theirs, whole, dropped = json.loads(subprocess.check_output([python, "-c", LIBRARY], input=given))
    assert [ours[pair] for pair in SHORT] == pytest.approx(theirs, abs=1e-5)
    assert whole == dropped
    assert ours[LONG[0]] > ours[LONG[1]] + 0.02 > ours[LONG[2]]
    assert [ours[pair] for pair in EMPTY] == [0, 0, 1]


def test_a_models_own_code_is_not_run(environments, tmp_path):
    (tmp_path / "modules.json").write_text(
        json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Model"}])
    )
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(Failed, match="code of its own"):
        engine_of("embedding", {"model": str(tmp_path)}).install(Host(environments))
    assert not (tmp_path / "ran").exists()
