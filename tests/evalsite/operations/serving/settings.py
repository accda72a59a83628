from evalsite.settings import *  # noqa: F403

ROOT_URLCONF = "tests.evalsite.operations.serving.urls"
