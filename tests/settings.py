"""The real settings, on a scratch data folder, with jobs left for the test to run."""

import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(50_000)  # Look for garbage less often.
os.environ["EVALSITE_DATA_DIR"] = tempfile.mkdtemp(prefix="evalsite-test-")
atexit.register(shutil.rmtree, os.environ["EVALSITE_DATA_DIR"], ignore_errors=True)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `evalsite` command does.
# Playwright keeps an event loop running in the thread that also uses the ORM.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from evalsite.settings import *  # noqa: F403
from evalsite.settings import DATA_DIR, DATABASE

if DATABASE["ENGINE"] == "evalsite.operations.sqlite":
    DATABASE["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    # Durability is tested on real sites, which do not have these settings.
    DATABASE["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
WAKE_WORKER = None
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each test client would list every static file.
