import os
import subprocess
import sys
from pathlib import Path

import pytest

MANAGE = Path(__file__).resolve().parents[2] / "manage.py"


@pytest.fixture(scope="session")
def spacy_model():
    if not (folder := os.environ.get("EVALSITE_TEST_SPACY_MODEL")):
        pytest.skip("needs EVALSITE_TEST_SPACY_MODEL, the folder of spaCy's de_core_news_sm")
    return Path(folder)


@pytest.fixture
def evalsite(tmp_path):
    """Runs the real command in tmp_path."""

    def run(*arguments, **environment):
        environment = os.environ | {"EVALSITE_DATA_DIR": str(tmp_path / "data")} | environment
        command = [sys.executable, MANAGE, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run
