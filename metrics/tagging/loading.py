"""A tagger for the Python API."""

from pathlib import Path

from metrics.scoring.scorer import Tagger
from metrics.tagging.engines import load_engine
from metrics.tagging.files import read_model


def load_tagger(location: str | Path) -> Tagger:
    """Tags in this process, so that a script needs no `__main__` guard."""
    model = read_model(location)
    with model.unpacked() as path:
        return Tagger(model.signature, load_engine(path), model.language)
