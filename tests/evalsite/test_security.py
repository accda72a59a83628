import io
import json
import logging
import shutil
import stat

import pytest
from django.test import Client

from assessments.models.campaigns import new_token
from evalsite.operations.logs import RedactingFormatter
from tests.release.store_folder import STORED
from tests.servers import Site
from tests.services import wait_until


def settings_of(site, *names):
    values = ", ".join(f"settings.{name}" for name in names)
    code = f"import json; from django.conf import settings; print(json.dumps([{values}]))"
    return json.loads(site.run("shell", "-v0", "-c", code))


def test_a_new_site_has_debug_off_and_a_private_key_of_its_own(new_site, settings):
    debug, key = settings_of(new_site, "DEBUG", "SECRET_KEY")
    assert not debug
    assert key == (new_site.data / "secret_key").read_text() != settings.SECRET_KEY
    assert stat.S_IMODE((new_site.data / "secret_key").stat().st_mode) == 0o600


@pytest.mark.parametrize("existing", [False, True])
def test_all_that_the_site_writes_in_an_open_folder_is_private(tmp_path, existing):
    with Site(tmp_path) as site:
        del site.environment["EVALSITE_URL"]
        site.data.mkdir()
        if existing:
            shutil.unpack_archive(STORED / "0.1.0.zip", tmp_path)
            (site.data / "taggers").mkdir()
            for name in ("evalsite.sqlite3-wal", "evalsite.sqlite3.lock", "broker.sqlite3", "address"):
                (site.data / name).touch()
        for path in (site.data, *site.data.iterdir()):
            path.chmod(0o755)
        site.start("--processes", "1")
        wait_until(lambda: site.health()["workers"], "the worker")
        lasting = [path for path in site.data.iterdir() if not path.name.endswith("-journal")]
        modes = {path.name: path.stat().st_mode & 0o077 for path in lasting}
    assert {"evalsite.sqlite3-wal", "broker.sqlite3", "address", "migrate.lock"} <= modes.keys()
    assert [name for name, mode in modes.items() if mode] == []


def test_the_deployment_check_is_clean_over_https(idle_site):
    assert idle_site.attempt("check", "--deploy", "--fail-level=WARNING").returncode == 1
    idle_site.environment["EVALSITE_URL"] = "https://eval.example.org"
    assert "no issues (0 silenced)" in idle_site.run("check", "--deploy", "--fail-level=WARNING")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("EVALSITE_URL", "eval.example.org"),
        ("EVALSITE_URL", "https://example.org/evalsite"),
        ("EVALSITE_DATABASE_URL", "sqlite:///without-our-locks.db"),
        ("EVALSITE_DATABASE_URL", "postgresql://user:pass/word@localhost/database"),
        ("EVALSITE_REDIS_URL", "localhost:6379"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_by_name(idle_site, name, value):
    idle_site.environment[name] = value
    assert idle_site.attempt("check").stderr.startswith(f"Error: {name} must be like")


def test_pages_allow_no_inline_or_foreign_code(client, db):
    for path in ("/login/", "/nothing-here/"):
        policy = client.get(path).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'self';")
        assert "unsafe" not in policy


@pytest.mark.parametrize(
    "message",
    ["Not Found: /judge/{}/", "Not Found: /jduge/{}", "Bearer {}", "Cannot reach redis://:{}@broker/0"],
)
def test_secrets_are_kept_out_of_messages_and_tracebacks(message):
    token = new_token()
    error = ValueError(message.format(token))
    record = logging.LogRecord("test", logging.ERROR, "", 0, "%s", (error,), (ValueError, error, None))
    line = RedactingFormatter().format(record)
    assert token not in line
    assert line.count(message.format("[secret]")) == 2


def test_a_refusal_is_logged_without_a_traceback(lead_client, monkeypatch):
    [handler] = [h for h in logging.root.handlers if isinstance(h.formatter, RedactingFormatter)]
    monkeypatch.setattr(handler, "stream", log := io.StringIO())
    assert lead_client.get("/accounts/").status_code == 403
    assert lead_client.get("/", HTTP_HOST="elsewhere.example").status_code == 400
    assert lead_client.generic("POST", "/login/", b"x", "multipart/form-data").status_code == 400
    assert len(log.getvalue().splitlines()) == 3


def test_an_oversized_body_is_refused_unread(lead_client):
    response = lead_client.post("/password/", CONTENT_LENGTH=str(3 * 2**30))
    assert (response.status_code, response.text) == (413, "The upload is larger than the limit of 2,048 MB.")
    assert Client().post("/login/", CONTENT_LENGTH=str(2**21)).url.startswith("/login/")
