"""Quoting, running and publishing a learned metric, with a stand-in endpoint's simulated scores."""

import html

import numpy as np
import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from assessments import jobs
from assessments.errors import InputError
from assessments.models import Line, Translation
from assessments.signals import lines_replaced
from evalsite.operations.backup import restore_backup, write_backup
from metrics.learned import adding, runs
from metrics.learned.asking import LOOK_FOR_CANCEL_SECONDS
from metrics.learned.engines.llm import pace
from metrics.learned.wording import describe_outcome
from metrics.models import MarkedLine, StoredAnswer
from metrics.runs.custom import save_scores
from metrics.runs.scores import finish_scoring, load_scores
from tests.factories import make_judged_campaign, make_test_set
from tests.metrics.learned.endpoint import HANG, Endpoint, error, says, score_of
from tests.services import wait_until

pytestmark = pytest.mark.django_db(transaction=True)

OLD = [f"Alter Satz {n}" for n in range(10)]
NEW = ["Neuer Satz", *OLD[1:]]


@pytest.fixture
def test_set():
    return make_test_set(systems={"old": OLD, "new": NEW})


def run(metric, test_set, campaign=None, **options):
    started = runs.start(runs.quote(metric, test_set, campaign, options.get("user")), **options)
    jobs.run(started.job_id)
    return runs.runs_of(test_set).get(pk=started.pk)


def scores(test_set, system):
    return [None if np.isnan(score) else score for score in load_scores(test_set).segments(system, "judge")]


def expected(lines):
    return [*map(score_of, lines)]


def replace_line(test_set, name, number, text):
    own = test_set.translation_named(name)
    Line.objects.filter(translation=own, number=number).update(text=text)
    Translation.objects.filter(pk=own.pk).update(revision=own.revision + 1)
    lines_replaced.send(Translation, translation=own, numbers=[number])


def test_nothing_is_sent_until_a_run_starts_and_a_report_does_not_wait_for_one(judge, test_set, endpoint):
    quote = runs.quote(judge, test_set)
    assert (quote.segments, quote.translations, quote.calls) == (10, 20, 11)
    started = runs.start(quote)
    with pytest.raises(InputError, match="already running"):
        runs.start(quote)
    finish_scoring(test_set)
    runs.cancel(started)
    jobs.run_pending()
    assert (endpoint.requests, runs.runs_of(test_set).get().state) == ([], "cancelled")
    assert "judge" not in load_scores(test_set).metrics


def test_each_distinct_input_is_asked_once_across_systems_and_test_sets(judge, test_set, endpoint):
    assert run(judge, test_set).state == "done"
    assert (scores(test_set, "old"), scores(test_set, "new")) == (expected(OLD), expected(NEW))
    assert "llm:stand-in|prompt:" in load_scores(test_set).metrics["judge"].signature
    assert MarkedLine.objects.get(translation__name="new", number=1).spans[0]["end"] == len("Neuer")

    other = make_test_set("other", systems={"newest": [*NEW[:9], "Letzter Satz"]})
    assert run(judge, other).calls == 1
    assert len(endpoint.requests) == 12
    assert scores(other, "newest") == expected([*NEW[:9], "Letzter Satz"])


def test_a_campaign_asks_for_its_judged_segments_and_keeps_other_scores(judge, test_set):
    judgments = [(1, "old", "new", "ann", 1), (4, "old", "new", "ann", 0), (7, "old", "new", "out", 0)]
    campaign = make_judged_campaign(test_set, judgments)
    campaign.evaluators.filter(name="out").update(left_out=True)
    assert run(judge, test_set, campaign).calls == 3
    assert [n for n, score in enumerate(scores(test_set, "new"), 1) if score] == [1, 4]
    assert run(judge, test_set).calls == 8
    run(judge, test_set, campaign)
    assert scores(test_set, "new") == expected(NEW)


def test_a_cap_stops_the_calls_and_the_next_run_asks_for_the_rest(judge, test_set, endpoint):
    assert (run(judge, test_set, cap=4).state, len(endpoint.requests)) == ("capped", 4)
    assert 3 <= sum(map(bool, scores(test_set, "old"))) <= 4
    assert (run(judge, test_set).state, len(endpoint.requests)) == ("done", 11)
    assert scores(test_set, "old") == expected(OLD)


def test_cancelling_keeps_the_answer_under_way(judge, test_set, endpoint):
    def cancel_at_the_third(request):
        if request.number == 2:
            runs.cancel(runs.runs_of(test_set).get())
            connection.close()
            endpoint.closing.wait(4 * LOOK_FOR_CANCEL_SECONDS)

    endpoint.reply = cancel_at_the_third
    adding.change(judge, {"concurrency": 1})
    done = run(judge, test_set)
    assert (done.state, done.scored) == ("cancelled", len(endpoint.requests))
    assert 3 <= done.scored < 11
    assert any(scores(test_set, "old"))


def test_a_segment_that_fails_has_no_score_and_is_asked_again(judge, test_set, endpoint, admin_client):
    endpoint.reply = lambda request: says("No.") if request.translation == NEW[0] else None
    done = run(judge, test_set)
    assert (done.state, done.scored, done.failed) == ("done", 10, 1)
    assert scores(test_set, "new") == [None, *expected(NEW[1:])]
    finish_scoring(test_set)
    page = admin_client.get(test_set.get_absolute_url()).text
    assert f"new: It failed on 1 segment. {done.problem}" in html.unescape(page)
    assert ("Run judge on the rest" in page, "Try those again" in page) == (True, False)
    endpoint.reply = lambda request: None
    assert run(judge, test_set).calls == 1
    assert scores(test_set, "new") == expected(NEW)
    assert not load_scores(test_set).state("new", "judge").reason


@pytest.mark.parametrize(("failure", "tries"), [(says("No."), 3), (error(500), 5)])
def test_segments_that_always_fail_keep_no_later_run_from_the_rest(
    judge, endpoint, monkeypatch, failure, tries
):
    monkeypatch.setattr(pace, "FIRST_WAIT", 0)
    adding.change(judge, {"concurrency": 1})
    lines = [f"Satz {n}" for n in range(30)]
    test_set, kinds = make_test_set(size=30, systems={"only": lines}), {}

    def fail_every_other_of_the_first(request):
        number = kinds.setdefault(request.translation, len(kinds))
        return failure if number < 12 and number % 2 else None

    endpoint.reply = fail_every_other_of_the_first
    first = run(judge, test_set, cap=6 + 6 * tries)
    assert (first.state, first.scored, first.failed) == ("capped", 6, 6)
    assert run(judge, test_set, cap=18).scored == 18
    last = run(judge, test_set)
    assert (last.state, last.scored, last.failed) == ("done", 0, 6)
    assert scores(test_set, "only").count(None) == 6


def test_one_failures_reason_is_not_given_for_all(judge, test_set, endpoint):
    adding.change(judge, {"concurrency": 1})
    endpoint.reply = lambda request: {3: error(413), 6: says("", "content_filter")}.get(request.number)
    outcome = describe_outcome(run(judge, test_set))
    assert outcome.endswith("2 got no score. The latest: The endpoint's content filter blocked it.")


def test_one_name_never_mixes_two_prompts(judge, test_set, endpoint, lead):
    run(judge, test_set)
    adding.change(judge, {"prompt": "Be strict."})
    assert scores(test_set, "old") == expected(OLD)
    with pytest.raises(PermissionDenied):
        runs.quote(judge, test_set, user=lead)
    assert runs.quote(judge, test_set).replaces
    endpoint.reply = lambda request: says({"errors": [], "score": 7})
    run(judge, test_set, cap=2)
    assert {*scores(test_set, "old"), *scores(test_set, "new")} == {7, None}
    assert not MarkedLine.objects.exists()


def test_one_name_never_mixes_two_endpoints(judge, test_set):
    run(judge, test_set)
    with Endpoint(lambda request: says({"errors": [], "score": 7})) as other:
        adding.change(judge, {"url": other.url})
        assert runs.quote(judge, test_set).replaces
        run(judge, test_set, cap=2)
    assert {*scores(test_set, "old"), *scores(test_set, "new")} == {7, None}


def test_a_metric_added_again_with_the_other_direction_takes_it(test_set):
    for higher in (True, False):
        given = {"command": "sed s/.*/1/", "higher_is_better": higher}
        metric = adding.store("ones", "command", adding.propose("ones", "command", given, from_shell=True))
        run(metric, test_set)
        adding.remove(metric)
        assert load_scores(test_set).metrics["ones"].higher_is_better == higher


def test_runs_of_one_metric_take_turns_and_so_share_their_answers(judge, test_set, endpoint):
    other = make_test_set("other", systems={"old": OLD})
    first, second = (runs.start(runs.quote(judge, one)) for one in (test_set, other))
    claimed = jobs.claim(first.job_id)
    assert jobs.claim(second.job_id) is None
    jobs.perform(claimed)
    jobs.run(second.job_id)
    assert (len(endpoint.requests), scores(other, "old")) == (11, expected(OLD))
    assert runs.runs_of(other).get().planned == 0


def test_a_restored_run_sends_nothing_unasked(judge, test_set, endpoint, tmp_path):
    runs.start(runs.quote(judge, test_set))
    write_backup(tmp_path / "site.zip")
    restore_backup(tmp_path / "site.zip", before=lambda: None)
    jobs.run_pending(name="run_metric")
    assert (endpoint.requests, runs.runs_of(test_set).get().state) == ([], "cancelled")


def test_a_run_that_waits_sends_nothing_to_an_endpoint_set_since(judge, test_set):
    started = runs.start(runs.quote(judge, test_set))
    with Endpoint() as other:
        adding.change(judge, {"url": other.url})
        jobs.run(started.job_id)
    assert (other.requests, runs.runs_of(test_set).get().state) == ([], "failed")


def test_scores_go_with_the_texts_that_they_were_given_for(judge, test_set):
    adding.change(judge, {"uses_references": True})
    run(judge, test_set)
    replace_line(test_set, "new", 2, "Anderer Satz")
    assert scores(test_set, "new") == [score_of(NEW[0]), None, *expected(NEW[2:])]
    assert not MarkedLine.objects.filter(translation__name="new", number=2).exists()
    replace_line(test_set, "ref", 3, "Andere Referenz")
    assert not load_scores(test_set).state("old", "judge").done
    assert run(judge, test_set).calls == 2
    assert scores(test_set, "old") == expected(OLD)


def test_a_run_whose_texts_changed_meanwhile_does_not_say_that_it_is_done(judge, test_set):
    started = runs.start(runs.quote(judge, test_set))
    replace_line(test_set, "new", 2, "Anderer Satz")
    jobs.run(started.job_id)
    ended = runs.runs_of(test_set).get()
    assert (ended.state, ended.calls) == ("failed", 11)
    assert "Texts changed meanwhile" in ended.job.message


def test_imported_and_learned_scores_do_not_share_a_name(judge, test_set):
    other = make_test_set("other", systems={"old": OLD})
    save_scores(other, "judge", {"old": [1] * 10})
    with pytest.raises(InputError, match="another metric called judge"):
        runs.quote(judge, other)
    run(judge, test_set)
    with pytest.raises(InputError, match="learned metric"):
        save_scores(test_set, "judge", {"old": [1] * 10}, replace=True)


def test_removing_a_metric_keeps_its_scores_and_forgets_its_answers(judge, test_set):
    run(judge, test_set)
    adding.remove(judge)
    assert scores(test_set, "old") == expected(OLD)
    assert not StoredAnswer.objects.exists()


def test_a_command_comes_only_from_the_shell():
    with pytest.raises(InputError, match="shell"):
        adding.add("mine", "command", {"command": "true"})


def test_a_worker_of_the_learned_queue_resumes_a_killed_run(idle_site, endpoint):
    site = idle_site
    for name, lines in (("source", [f"Sentence {n}" for n in range(10)]), ("old", OLD)):
        (site.folder / f"{name}.txt").write_text("\n".join(lines))
    site.run(
        "import_test_set", "news", "--languages", "en-de", "--source", "source.txt", "--system", "old.txt"
    )
    site.run("add_metric", "judge", "--llm", endpoint.url, "--model", "stand-in", "--concurrency", "1")
    asking = ("run_metric", "judge", "--test-set", "news")
    refused = site.attempt(*asking)
    assert (refused.returncode, endpoint.requests) == (1, [])
    assert "10 calls" in refused.stderr
    assert f"127.0.0.1:{endpoint.server_port}" in refused.stderr

    endpoint.reply = lambda request: HANG if request.number == 6 else None
    first = site.spawn(*asking, "--yes")
    wait_until(lambda: "6 of 10" in site.log, "six answers")
    first.kill()
    first.wait()
    # Its lock must show the kill, since this heartbeat never goes stale.
    future = "import datetime as d; Job.objects.update(updated=d.datetime(2999, 1, 1, tzinfo=d.UTC))"
    site.run("shell", "-c", future)
    site.spawn("worker", "--queue", "learned")
    assert "Done. 10 of 10" in site.run(*asking, "--yes", "--on-worker")
    assert len(endpoint.requests) == 11
    states = site.run(
        "shell", "-v", "0", "-c", "print(*Job.objects.filter(name='score_test_set').values_list('state'))"
    )
    assert states.strip() == "('waiting',)"
