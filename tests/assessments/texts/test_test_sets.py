import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from assessments import jobs
from assessments.errors import InputError
from assessments.formats.columns import Corpus, Text
from assessments.models import Campaign, Item, Job, Judgment, Line, Segment, TestSet, Translation
from assessments.signals import translations_added
from assessments.texts import deletion
from assessments.texts.storing import add_systems, import_test_set
from evalsite.reports.models import ShareLink
from tests.assessments.formats.samples import ALPHA, BETA, LOOSE, REFERENCE, SOURCE
from tests.factories import make_judged_campaign, make_test_set

pytestmark = pytest.mark.django_db
CORPUS = Corpus(["a", "b"], [Text("ref", ["A", "B"])], [Text("x", ["1", "2"]), Text("y", ["3", "4"])])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in LOOSE:
        (tmp_path / file.name).write_bytes(file.data)
    return tmp_path


def run(line):
    call_command(*line.split())


def stored(field="text"):
    return {
        translation.name: list(translation.lines.order_by("number").values_list(field, flat=True))
        for translation in Translation.objects.all()
    }


def rows():
    return [model._base_manager.count() for model in (TestSet, Segment, Translation, Line)]


def test_the_command_stores_texts_tags_and_documents(folder):
    (folder / "alpha.pos").write_text("A B\nC\n\nD\nE\n")
    (folder / "docs.tsv").write_text("news\td1\n" * 5)
    run(
        "import_test_set news --languages en-de --source source.txt --reference reference.txt "
        "--system alpha.txt B-3.5=beta.txt --tags alpha.pos --documents docs.tsv"
    )
    test_set = TestSet.objects.get(name="news", source_language="en", target_language="de", segment_count=5)
    segments = test_set.segments.order_by("number").values_list("source", "document", "domain")
    assert list(segments) == [(source, "d1", "news") for source in SOURCE]
    assert stored() == {"reference": REFERENCE, "alpha": ALPHA, "B-3.5": BETA}
    assert stored("tags")["alpha"] == ["A B", "C", "", "D", "E"]
    assert [(system.name, system.has_tags) for system in test_set.systems] == [
        ("alpha", True),
        ("B-3.5", False),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "source.txt short.txt",
            "short.txt has 1 line; source.txt has 5 lines|5 lines; short.txt has 1 line",
        ),
        ("source.txt missing.txt", "missing.txt: No such file"),
        ("source.txt alpha.txt --role gamma=system", "No file or column is called 'gamma'"),
        ("source.txt alpha.txt --role alpha.txt=boss", "'boss' is not a role"),
        ("source.txt alpha.txt --encoding klingon", "cannot be read as 'klingon'"),
    ],
)
def test_bad_input_stores_nothing(folder, arguments, message):
    (folder / "short.txt").write_text("a\n")
    with pytest.raises(InputError, match=message):
        run(f"import_test_set news {arguments}")
    assert rows() == [0, 0, 0, 0]


def test_a_preview_reports_mistakes_and_stores_nothing(folder, capsys):
    run("import_test_set news --languages en-de --source source.txt --system copy=source.txt --preview")
    assert "copy is identical to the source" in capsys.readouterr().err
    assert rows() == [0, 0, 0, 0]


def test_a_name_is_used_once():
    import_test_set("news", CORPUS)
    with pytest.raises(InputError, match="already a test set named 'news'"):
        import_test_set(" news ", CORPUS)


def test_a_system_added_later_aligns_by_id_and_is_checked_against_the_rest(folder, capsys):
    (folder / "set.csv").write_text("id,source,old\nk1,one,eins\nk2,two,zwei\n")
    (folder / "new.csv").write_text("id,mt\nk2,zwei\nk1,eins\n")
    run("import_test_set news set.csv --languages en-de")
    run("add_system news step-2=new.csv --series mine")
    assert stored()["step-2"] == ["eins", "zwei"]
    assert Translation.objects.get(series="mine").name == "step-2"
    assert "step-2 is identical to old" in capsys.readouterr().err
    with pytest.raises(InputError, match="already has step-2"):
        run("add_system news step-2=new.csv")
    with pytest.raises(InputError, match=r"the test set has 2 segments; .*alpha\.txt has 5 lines"):
        run("add_system news alpha.txt")


def test_an_added_system_takes_the_stored_form_of_accents(folder):
    decomposed = [unicodedata.normalize("NFD", line) for line in BETA]
    import_test_set("news", Corpus(SOURCE, [Text("ref", decomposed)]))
    run("add_system news beta.txt --normalize")
    assert stored()["beta"] == decomposed


def test_an_import_is_unseen_until_it_is_whole_and_then_announced():
    seen = []

    def announced(test_set, **_):
        seen.append([system.name for system in test_set.systems])

    translations_added.connect(announced)
    import_test_set("news", CORPUS, progress=lambda *_: seen.append(TestSet.objects.count() + len(stored())))
    assert seen == [0, 0, 0, ["x", "y"]]


def interrupt(done, total):
    if done == 2:
        raise KeyboardInterrupt


def test_an_interrupted_import_leaves_nothing():
    with pytest.raises(KeyboardInterrupt):
        import_test_set("news", CORPUS, progress=interrupt)
    assert rows() == [0, 0, 0, 0]
    test_set = make_test_set(size=2)
    before = rows()
    with pytest.raises(KeyboardInterrupt):
        add_systems(test_set, Corpus(CORPUS.source, systems=CORPUS.systems), progress=interrupt)
    assert rows() == before


def test_an_import_that_the_sweep_may_have_reached_is_given_up(monkeypatch):
    monkeypatch.setattr(deletion, "ABANDONED_AFTER", timedelta(0))
    with pytest.raises(InputError, match="given up"):
        import_test_set("news", CORPUS)
    assert rows() == [0, 0, 0, 0]


def test_the_sweep_clears_what_a_killed_import_left_but_not_a_running_one():
    kept, killed, running = (make_test_set(name, size=2) for name in ("kept", "killed", "running"))
    long_ago = timezone.now() - timedelta(hours=3)
    TestSet.objects.filter(pk=killed.pk).update(ready=False, created=long_ago)
    TestSet.objects.filter(pk=running.pk).update(ready=False)
    kept.translations.filter(name="gamma").update(ready=False, created=long_ago)
    jobs.sweep()
    jobs.run_pending()
    assert rows() == [2, 4, 7, 14]


@pytest.mark.parametrize("at_once", [0, 1000])
def test_deleting_takes_everything_of_its_own_and_nothing_else(monkeypatch, at_once):
    monkeypatch.setattr(deletion, "PURGE_AT_ONCE_ROWS", at_once)
    kept, doomed = make_test_set("kept"), make_test_set("doomed")
    judged = [(1, "alpha", "beta", "ane", 1)]
    make_judged_campaign(doomed, judged, "one")
    make_judged_campaign(kept, judged, "two")
    deletion.delete_campaign(make_judged_campaign(kept, judged, "three"))
    deletion.delete_test_set(doomed)
    assert not Campaign.objects.filter(name__in=["one", "three"]).exists()
    assert list(TestSet.objects.all()) == [kept]
    jobs.run_pending()
    assert rows() == [1, 10, 4, 40]
    assert (Campaign.objects.get().name, Item.objects.count(), Judgment.objects.count()) == ("two", 1, 1)


def test_a_deleted_campaign_is_seen_nowhere_and_is_purged_even_if_its_job_is_lost(monkeypatch, admin_client):
    monkeypatch.setattr(deletion, "PURGE_AT_ONCE_ROWS", 0)
    test_set = make_test_set()
    campaign = make_judged_campaign(test_set, [(1, "alpha", "beta", "ane", 1)])
    shared = ShareLink.objects.create(campaign=campaign).get_absolute_url()
    deletion.delete_campaign(campaign)
    assert (Judgment.objects.count(), TestSet.including_unready.count()) == (1, 1)
    assert (test_set.campaigns.count(), deletion.count_judgments(test_set)) == (0, 0)
    assert {admin_client.get(url).status_code for url in (campaign.get_absolute_url(), shared)} == {404}
    assert "hidden-" not in admin_client.get("/").text + admin_client.get(test_set.get_absolute_url()).text
    Job.objects.all().delete()
    jobs.sweep()
    jobs.run_pending()
    assert (Campaign.including_deleted.count(), Judgment.objects.count()) == (0, 0)


@pytest.mark.django_db(transaction=True)
def test_a_request_and_the_sweep_may_purge_a_campaign_together(monkeypatch):
    monkeypatch.setattr(deletion, "ROWS_PER_TRANSACTION", 5)
    judged = [(number, "alpha", "beta", f"p{n}", 1) for number in range(1, 11) for n in range(20)]
    campaign = make_judged_campaign(make_test_set(), judged)
    Campaign.objects.update(deleted=True)

    def purge(pk):
        with closing(connection):
            deletion.purge_campaign(None, pk)

    with ThreadPoolExecutor() as threads:
        list(threads.map(purge, [campaign.pk] * 2))
    assert (Campaign.including_deleted.count(), Judgment.objects.count()) == (0, 0)


def test_files_may_come_after_an_option(folder):
    run("import_test_set news --languages en-de source.txt alpha.txt")
    run("add_system news --series nightly beta.txt")
    assert stored() == {"alpha": ALPHA, "beta": BETA}
