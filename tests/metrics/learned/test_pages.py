"""The admins' Metrics page, and a lead's pages for runs. A stand-in endpoint gives simulated scores."""

import re
from html import unescape

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from assessments import jobs
from assessments.models import Line, Translation
from metrics.learned import adding, runs
from metrics.learned.engines import engine_of
from metrics.learned.engines.llm.asking import PROMPT
from metrics.models import LearnedMetric, Run
from metrics.runs.custom import save_combination
from tests.factories import accessibility_violations, log_in, make_judged_campaign, make_test_set
from tests.metrics.learned.endpoint import error

pytestmark = pytest.mark.django_db(transaction=True)

KEY = "sk-0123456789abcdefghij"


@pytest.fixture(autouse=True)
def without_the_hub(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def test_set(lead):
    return make_test_set(size=4, systems=["alpha", "beta"], owner=lead)


def text_of(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def value_of(response, name):
    return unescape(re.search(f'name="{name}" value="([^"]*)"', response.text)[1])


def quote_page(test_set, query=""):
    return f"{reverse('new_run', args=[test_set.pk])}?metric=judge{query}"


def add_system(test_set, name):
    system = Translation.objects.create(test_set=test_set, name=name, ready=True)
    Line.objects.bulk_create(Line(translation=system, number=n, text=f"{name} {n}") for n in range(1, 5))


def run_learned_jobs():
    jobs.run_pending(name__in=jobs.names_in(jobs.LEARNED_QUEUE))


def test_an_admin_adds_a_judge_and_runs_it_in_two_parts(page, live_server, admin_user, test_set, endpoint):
    jobs.run_pending()
    log_in(page, live_server, admin_user)
    page.goto(live_server.url + reverse("test_set_metrics", args=[test_set.pk]))
    page.get_by_role("link", name="Add COMET, an embedding model or an LLM judge").click()
    page.get_by_role("link", name="Add COMET").click()
    page.get_by_role("button", name="See size and licence").click()
    expect(page.get_by_role("heading", name="Unbabel/wmt22-comet-da")).to_be_visible()
    page.goto(live_server.url + reverse("learned_metrics"))
    page.get_by_role("link", name="Add an LLM judge").click()
    page.get_by_label("URL").fill(endpoint.url)
    page.get_by_label("Model").fill("stand-in")
    page.get_by_role("button", name="Check the settings").click()
    expect(page.get_by_text("Nothing is downloaded")).to_be_visible()
    assert accessibility_violations(page) == []
    page.get_by_role("button", name="Add it").click()

    page.goto(live_server.url + quote_page(test_set))
    page.get_by_label("Cap on calls").fill("3")
    page.get_by_role("button", name="Start").dblclick()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    assert accessibility_violations(page) == []
    run_learned_jobs()
    expect(page.get_by_text("Stopped at the cap of 3 calls. 3 of 8")).to_be_visible()
    page.get_by_role("link", name="Go on with the rest").click()
    expect(page.locator(".figures")).to_have_text(re.compile(r"Calls\s*5.*Already scored\s*3", re.S))
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    run_learned_jobs()
    assert len(endpoint.requests) == 3


def test_a_model_is_added_only_with_the_facts_that_were_seen(admin_client):
    url, form = reverse("add_learned_metric", args=["comet"]), {"name": "comet"}
    first = admin_client.post(url, form | {"published": "Unbabel/wmt22-comet-da"})
    assert "Licence Apache-2.0" in text_of(first)
    form |= {"published": "Unbabel/wmt22-cometkiwi-da"}
    second = admin_client.post(url, form | {"seen": value_of(first, "seen")})
    assert "It is gated" in text_of(second)
    assert "It is not for commercial use" in text_of(second)
    assert not LearnedMetric.objects.exists()
    added = admin_client.post(url, form | {"seen": value_of(second, "seen")}, follow=True)
    assert "Waiting for a worker" in text_of(added)
    assert LearnedMetric.objects.get().engine.model == "Unbabel/wmt22-cometkiwi-da"


def test_a_failed_installation_says_why_and_can_be_tried_again_or_removed(admin_client, tmp_path):
    metric = adding.add("gone", "embedding", {"model": str(tmp_path)})
    run_learned_jobs()
    assert "is no sentence-transformers model" in text_of(admin_client.get(reverse("learned_metrics")))
    again = admin_client.post(reverse("retry_learned_metric", args=[metric.pk]), follow=True)
    assert "Waiting for a worker" in text_of(again)
    removed = admin_client.post(reverse("remove_learned_metric", args=[metric.pk]), follow=True)
    assert "None yet" in text_of(removed)


@pytest.mark.parametrize(
    "slip", [{"key_env": KEY}, {"url": f"http://judge.invalid/v1?key={KEY}", "name": ""}]
)
def test_a_key_in_the_wrong_field_is_not_shown_again(admin_client, slip):
    form = {"name": "judge", "url": "http://judge.invalid/v1", "model": "any", "prompt": "Judge."}
    page = admin_client.post(reverse("add_learned_metric", args=["llm"]), form | slip)
    assert "environment variable" in text_of(page)
    assert KEY not in page.text


def test_a_judge_is_edited_and_its_prompt_reset(admin_client, judge):
    url, form = reverse("edit_judge", args=[judge.pk]), {k: v for k, v in judge.settings.items() if v}
    as_a_browser = {"prompt": PROMPT.replace("\n", "\r\n"), "concurrency": 2}
    assert "still hold" in text_of(admin_client.post(url, form | as_a_browser, follow=True))
    assert "replaces the scores" in text_of(
        admin_client.post(url, form | {"prompt": "Be strict."}, follow=True)
    )
    reset = admin_client.post(url, form | {"prompt": "Be strict.", "reset": ""})
    assert PROMPT.strip() in unescape(reset.text)
    assert LearnedMetric.objects.get().engine.prompt == "Be strict."


def test_a_command_is_listed_and_only_admins_see_its_line(admin_client, lead_client, test_set):
    metric = adding.store("judge", "command", engine_of("command", {"command": "/opt/private/score"}))
    assert "/opt/private/score" in admin_client.get(reverse("learned_metrics")).text
    for url in (reverse("add_learned_metric", args=["command"]), reverse("edit_judge", args=[metric.pk])):
        assert admin_client.post(url, {"name": "other", "command": "true"}).status_code == 404
    for url in (reverse("test_set_metrics", args=[test_set.pk]), quote_page(test_set)):
        page = lead_client.get(url)
        assert "this site's workers" in text_of(page)
        assert "private" not in page.text


@pytest.mark.parametrize("change", ["system", "endpoint"])
def test_a_start_is_refused_if_the_page_no_longer_holds(lead_client, judge, test_set, change):
    form = {"terms": value_of(lead_client.get(quote_page(test_set)), "terms"), "cap": 9}
    if change == "system":
        add_system(test_set, "gamma")
    else:
        adding.change(judge, {"url": "http://judge.invalid/v1"})
    assert "Nothing was started" in text_of(lead_client.post(quote_page(test_set), form))
    assert not Run.objects.exists()
    # More text is harmless within the calls that were agreed to. Another endpoint never is.
    lead_client.post(quote_page(test_set), form | {"cap": 8})
    assert Run.objects.count() == (change == "system")


def test_repeated_calls_stay_within_the_cap_on_the_page(lead_client, judge, test_set, endpoint):
    endpoint.reply = lambda request: (
        error(429, headers={"retry-after-ms": 1}) if request.attempt < 2 else None
    )
    page = lead_client.get(quote_page(test_set))
    lead_client.post(quote_page(test_set), {name: value_of(page, name) for name in ("terms", "cap")})
    run_learned_jobs()
    assert len(endpoint.requests) == int(value_of(page, "cap")) == 18


def test_a_lead_learns_why_a_run_failed_but_no_setting(lead_client, judge, test_set):
    adding.change(judge, {"key_env": "UNSET_VARIABLE"})
    runs.start(runs.quote(judge, test_set))
    run_learned_jobs()
    page = text_of(lead_client.get(reverse("test_set_metrics", args=[test_set.pk])))
    assert re.search("It failed. The key is not set.* Start again", page)
    assert "UNSET_VARIABLE" not in page


def test_texts_that_change_after_the_start_add_no_calls(judge, test_set, endpoint):
    Line.objects.update(text="Gleich")
    runs.start(runs.quote(judge, test_set))
    Line.objects.filter(translation__name="beta").update(text="Anders")
    run_learned_jobs()
    assert len(endpoint.requests) == 4


def test_the_leaderboard_follows_a_run_and_offers_it_for_a_later_system(lead_client, judge, test_set):
    runs.start(runs.quote(judge, test_set))
    poll = unescape(
        re.search(r'id="runs" hx-get="(\S+)"', lead_client.get(test_set.get_absolute_url()).text)[1]
    )
    assert "Waiting for a worker" in lead_client.get(poll).text
    run_learned_jobs()
    assert lead_client.get(poll)["HX-Refresh"] == "true"
    add_system(test_set, "gamma")
    board = lead_client.get(test_set.get_absolute_url())
    assert "judge has not been run on gamma." in board.text
    assert quote_page(test_set) in board.text
    assert "Calls 4 Translations 12 Already scored 8" in text_of(lead_client.get(quote_page(test_set)))


def test_a_combination_that_lacks_only_a_run_is_not_said_to_lack_a_reference(lead_client, lead, judge):
    test_set = make_test_set(size=4, systems=["alpha"], references={}, owner=lead)
    runs.start(runs.quote(judge, test_set))
    run_learned_jobs()
    save_combination(test_set, "mix", ["judge", "checks"])
    add_system(test_set, "gamma")
    page = text_of(lead_client.get(test_set.get_absolute_url()))
    assert "judge has not been run on gamma." in page
    assert ("No mix" in page, page.count("Add a reference")) == (False, 1)


def test_a_campaign_has_its_judged_segments_scored_and_keeps_its_name_private(
    lead_client, judge, test_set, django_user_model
):
    other = django_user_model.objects.create_user("other")
    campaign = make_judged_campaign(test_set, [(2, "alpha", "beta", "ann", 1)], "hidden", owner=other)
    url, tab = (
        quote_page(test_set, f"&campaign={campaign.pk}"),
        reverse("campaign_metrics", args=[campaign.pk]),
    )
    runs.start(runs.quote(judge, test_set, campaign), other)
    assert lead_client.get(url).status_code == 404
    page = text_of(lead_client.get(reverse("run_progress", args=[test_set.pk])))
    assert "the judged segments of a campaign" in page
    assert "hidden" not in page

    lead_client.force_login(other)
    assert "has not been shared with you" in text_of(lead_client.get(tab))
    assert lead_client.post(reverse("cancel_run", args=[Run.objects.get().pk])).status_code == 404
    test_set.shared_with.add(other)
    assert lead_client.post(reverse("cancel_run", args=[Run.objects.get().pk])).status_code == 302
    assert "Calls 2" in text_of(lead_client.get(url))
    assert lead_client.get(quote_page(test_set, "&campaign=x")).status_code == 404
