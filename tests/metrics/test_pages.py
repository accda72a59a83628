import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import etree
from playwright.sync_api import expect
from sacrebleu import BLEU

from assessments import jobs
from metrics.models import Score
from metrics.results.leaderboard import leaderboard
from metrics.runs.scores import finish_scoring
from tests.factories import accessibility_violations, log_in, make_test_set
from tests.metrics.studies import damaged, sentences, upload_tags
from tests.snapshots import built_once

pytestmark = pytest.mark.django_db

TABS = ["test_set", "test_set_segments", "test_set_versions", "test_set_metrics"]
REFERENCE = sentences(120)
SYSTEMS = {
    "base": damaged(REFERENCE, 0.3),
    "<b>$v2$": damaged(REFERENCE, 0.1),
    "twin": damaged(REFERENCE, 0.3, 2),
}
SYSTEMS["base"][6] = "<script>Ärger</script>"
SYSTEMS["twin"][6] = REFERENCE[6]


def make_unscored(lead):
    domains = ["news"] * 115 + ["chat"] * 5
    found = make_test_set(systems=SYSTEMS, references={"ref": REFERENCE}, domains=domains, owner=lead)
    upload_tags(*found.translations.all())
    return found


@built_once
def make_scored(lead):
    finish_scoring(found := make_unscored(lead))
    return found


@pytest.fixture
def unscored(lead):
    return make_unscored(lead)


@pytest.fixture
def test_set(lead):
    return make_scored(lead)


def get(client, name, test_set, **query):
    response = client.get(reverse(name, args=[test_set.pk]), query)
    assert response.status_code == 200
    return response


def test_a_domain_is_scored_on_its_own_segments(test_set):
    board = leaderboard(test_set, "twin", "chat")
    expected = BLEU().corpus_score(SYSTEMS["base"][115:], [REFERENCE[115:]]).score
    assert board.cells["bleu"]["base"].estimate.score == pytest.approx(expected)
    assert "5 scored segments, this domain is too small" in board.warning("bleu")


def test_the_warning_depends_on_whether_systems_can_be_told_apart(test_set):
    assert "too small to tell 1 of the other systems from base" in leaderboard(test_set).warning("bleu")
    assert leaderboard(test_set, "<b>$v2$").warning("bleu") == ""


@pytest.mark.parametrize(
    ("query", "first"), [({"metric": "ter"}, "<b>$v2$"), ({"by": "name", "reverse": 1}, "twin")]
)
def test_the_leaderboard_sorts(lead_client, test_set, query, first):
    assert get(lead_client, "test_set", test_set, **query).context["rows"][0][0] == first


def numbers(client, test_set, **query):
    return [row.segment.number for row in get(client, "test_set_segments", test_set, **query).context["rows"]]


@pytest.mark.parametrize("metric", ["bleu", "ter", "comb_all"])
def test_segments_sort_by_the_gap_in_the_metrics_direction(lead_client, test_set, metric):
    pair = {"first": "base", "second": "twin", "metric": metric}
    assert numbers(lead_client, test_set, order="second", **pair)[0] == 7
    assert numbers(lead_client, test_set, order="gap", **pair)[0] == 7
    assert numbers(lead_client, test_set, order="first", page=6, **pair)[-1] == 7


def test_segments_are_found_by_text_in_any_case_and_by_domain(lead_client, test_set):
    assert numbers(lead_client, test_set, q="ärger") == [7]
    assert numbers(lead_client, test_set, q="SENTENCE 12 ") == [12, 120]
    assert numbers(lead_client, test_set, q="%") == []
    assert numbers(lead_client, test_set, domain="chat") == [116, 117, 118, 119, 120]


def test_the_chart_follows_a_series_and_shows_names_as_text(lead_client, test_set):
    test_set.systems.filter(name="<b>$v2$").update(series="base")
    svg = get(lead_client, "versions_chart", test_set, series="base", theme="dark").content
    texts = [text.strip() for text in etree.fromstring(svg).itertext()]
    assert [name for name in texts if name in SYSTEMS] == ["base", "<b>$v2$"]
    assert b"style=" not in svg
    assert get(lead_client, "versions_chart", test_set, download="pdf").content.startswith(b"%PDF")


@pytest.mark.parametrize("tab", TABS)
def test_queries_do_not_grow_with_the_systems(lead_client, lead, tab):
    counts = []
    for size in (2, 6):
        found = make_test_set(str(size), systems=map(str, range(size)), owner=lead)
        finish_scoring(found)
        with CaptureQueriesContext(connection) as queries:
            get(lead_client, tab, found)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("fields", [{"references": {}}, {"has_texts": False}, {"systems": ["only"]}])
def test_bare_test_sets_have_every_page(lead_client, lead, fields):
    found = make_test_set("bare", owner=lead, **fields)
    finish_scoring(found)
    assert all("bare" in get(lead_client, tab, found).text for tab in TABS)
    assert "pending" not in get(lead_client, "test_set", found).text


def test_a_failure_shows_its_reason_and_can_be_retried(lead_client, test_set):
    Score.objects.filter(metric="ter").update(error="The disk is full.")
    assert "TER, comb_all failed.</strong> The disk is full." in get(lead_client, "test_set", test_set).text
    lead_client.post(reverse("retry_scoring", args=[test_set.pk]))
    jobs.run_pending()
    assert "failed" not in get(lead_client, "test_set", test_set).text


@pytest.mark.django_db(transaction=True)
def test_a_lead_watches_scores_arrive_adds_metrics_and_browses(page, live_server, lead, unscored):
    log_in(page, live_server, lead)
    page.goto(live_server.url + unscored.get_absolute_url())
    expect(page.get_by_role("progressbar")).to_be_visible()
    jobs.run_pending()
    expect(page.get_by_label("Domain")).to_be_visible(timeout=15_000)
    assert accessibility_violations(page) == []

    page.get_by_role("link", name="Metrics").click()
    form = page.locator("form", has_text="Import segment scores")
    form.get_by_label("Name").fill("comet")
    table = b"system;segment;score\r\nbase;1;0,5\r\nbase;2;0,75\r\n"
    form.get_by_label("File").set_input_files({"name": "s.csv", "mimeType": "text/csv", "buffer": table})
    form.get_by_role("button", name="Import the scores").click()
    expect(page.get_by_text("Imported comet for base; higher is better.")).to_be_visible()
    jobs.run_pending()
    expect(page.get_by_role("cell", name="0.6250")).to_contain_text("on 2", timeout=15_000)

    page.get_by_role("link", name="Metrics").click()
    form = page.locator("form", has_text="Define a combination")
    form.get_by_label("Name").fill("mix_of_word_errors_and_characters")
    for label in ("WER", "chrF++"):
        form.get_by_label(label, exact=True).check()
    form.get_by_role("button").click()
    expect(page.get_by_role("columnheader", name="mix")).to_be_visible()
    assert page.get_by_role("region", name="Scores").evaluate("box => box.scrollWidth <= box.clientWidth")

    page.get_by_role("link", name="Segments").click()
    page.get_by_label("Search", exact=True).fill("script")
    page.get_by_role("checkbox", name="Tags").check()
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("article")).to_contain_text("<script>Ärger</script>")
    expect(page.get_by_role("article")).to_contain_text("NOUN")
    assert accessibility_violations(page) == []
