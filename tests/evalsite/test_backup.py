import json
import zipfile

import pytest
from django.apps import apps
from django.core import serializers
from django.core.management import call_command

from assessments import jobs
from assessments.errors import InputError
from assessments.models import Judgment, TestSet
from evalsite.backup import TRANSIENT
from tests.factories import make_judged_campaign, make_test_set

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(tmp_path, lead):
    systems = {"alpha": ["Zeile\nzwei\u2028 \\N", "", "%s 語"], "beta": ["null", "007", "'"]}
    test_set = make_test_set(systems=systems, owner=lead)
    test_set.shared_with.add(lead)
    make_judged_campaign(test_set, [(1, "alpha", "beta", "e1", 1), (2, "beta", "alpha", "e2", 0)])
    Judgment.objects.update(seconds=0.1 + 0.2, reasons=["grammar", "null"])
    jobs.enqueue(print, test_set, text="{}")
    return call_command("backup", tmp_path)


def contents():
    kept = [model for model in apps.get_models() if model._meta.label_lower not in TRANSIENT]
    return [serializers.serialize("python", model._base_manager.order_by("pk")) for model in kept]


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)


def test_every_value_comes_back_and_new_rows_get_new_ids(backup):
    before = contents()
    call_command("flush", interactive=False)
    call_command("restore", backup)
    assert contents() == before
    assert make_test_set("later").pk > TestSet.objects.get(name="news").pk


def test_restoring_over_a_site_says_what_would_go_and_asks(backup):
    before = contents()
    make_test_set("later")
    with pytest.raises(InputError, match=r"judgments \(2\), test sets \(2\).*--replace"):
        call_command("restore", backup)
    assert TestSet.objects.count() == 2
    call_command("restore", backup, "--replace")
    assert contents() == before


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("assessments.judgment.jsonl", lambda rows: rows[:-9], "damaged"),
        ("assessments.judgment.jsonl", lambda rows: rows.splitlines(True)[0], "damaged"),
        ("manifest.json", lambda text: text.replace(b"0001_initial", b"9999_future"), "newer evalsite"),
        ("manifest.json", lambda _: json.dumps({"name": "another program"}), "not an evalsite backup"),
    ],
)
def test_an_unusable_backup_changes_nothing(backup, member, change, message):
    make_test_set("later")
    before = contents()
    rewrite(backup, member, change)
    with pytest.raises(InputError, match=message):
        call_command("restore", backup, "--replace")
    assert contents() == before


def test_an_empty_site_does_not_overwrite_a_backup(backup):
    call_command("flush", interactive=False)
    with pytest.raises(InputError, match="This site is empty"):
        call_command("backup", backup)


def test_a_backup_from_before_a_migration_is_brought_up_to_date(backup):
    before = contents()
    latest, earlier = b"0012_alter_user_first_name_max_length", b"0011_update_proxy_permissions"
    rewrite(backup, "manifest.json", lambda text: text.replace(latest, earlier))
    with pytest.raises(InputError, match="only into an empty site"):
        call_command("restore", backup, "--replace")
    call_command("flush", interactive=False)
    call_command("restore", backup)
    assert contents() == before
    assert call_command("migrate", "--check") is None
