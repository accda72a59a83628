import shutil
from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.release.store_folder import CAMPAIGN, STORED
from tests.servers import Site
from tests.services import Postgres, pgbouncer

# PgBouncer itself sets the four settings, for each client.
LEFT_IN_A_SESSION = """
    SELECT (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory')
         + (SELECT count(*) FROM pg_cursors) + (SELECT count(*) FROM pg_prepared_statements)
         + (SELECT count(*) FROM pg_settings WHERE source = 'session' AND setting != reset_val
            AND name NOT IN ('application_name', 'client_encoding', 'DateStyle', 'TimeZone'))"""


def test_sqlite_waits_for_the_drive_on_macos_too(tmp_path):
    code = """from django.db import connection
for name in ('synchronous', 'fullfsync'): print(*connection.cursor().execute(f'PRAGMA {name}').fetchone())"""
    assert Site(tmp_path).run("shell", "-v0", "-c", code).split() == ["2", "1"]


def test_the_site_works_behind_pgbouncer_and_leaves_nothing_in_its_sessions(tmp_path):
    shutil.unpack_archive(STORED / "0.1.0.zip", tmp_path)
    with (
        Postgres() as server,
        pgbouncer(server.url) as url,
        Site(tmp_path, EVALSITE_DATABASE_URL=url) as site,
        ThreadPoolExecutor() as threads,
    ):

        def ask_every_session(query):
            def ask(_):
                with psycopg.connect(url) as client:
                    client.execute("SELECT pg_sleep(0.2)")
                    return client.execute(query).fetchone()[0]

            return list(threads.map(ask, range(3)))

        assert ask_every_session(LEFT_IN_A_SESSION) == [0, 0, 0]
        list(threads.map(lambda name: site.run("create_account", name), "ab"))
        assert ask_every_session(LEFT_IN_A_SESSION) == [0, 0, 0]

        site.run("restore", "--replace", "backup.zip")
        code = "print(len(list(Segment.objects.iterator(2))) == Segment.objects.count() > 2)"
        assert site.run("shell", "-v0", "-c", code).strip() == "True"
        site.start_small()
        token = site.tokens(CAMPAIGN)["You"]
        for done in range(2, 10):
            pair = site.request("GET", "/api/v1/judging/", token=token)[1]["pairs"][0]
            answer = site.request("PUT", f"/api/v1/judging/{pair['id']}/", {"choice": "tied"}, token)
            assert answer[1]["done"] == done
        assert ask_every_session(LEFT_IN_A_SESSION) == [0, 0, 0]
