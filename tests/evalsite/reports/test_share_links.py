"""What a visitor can read, carry away and make the site do."""

import io
import re
import zipfile

import pytest
from django.test import Client
from django.urls import reverse

from assessments import jobs
from assessments.campaigns import evaluators
from assessments.models import Evaluator, Job, Showing
from evalsite.reports import store
from evalsite.reports.models import StoredReport
from evalsite.reports.outline import all_tables
from tests.evalsite.api.conftest import Caller

from .studies import make_study
from .test_pages import home, read, words

pytestmark = pytest.mark.django_db

FILES = [f"files/report.{extension}" for extension in ("html", "json", "txt", "tex", "xlsx")]


def content(client, url):
    response = client.get(url)
    assert response.status_code == 200, url
    if ".xlsx" not in url:
        return response.text
    with zipfile.ZipFile(io.BytesIO(response.content)) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


@pytest.fixture
def remarked(lead):
    """Each remark says what kind it is."""
    people = ("Annika", "Annika", "Bertil", "Cyrano")
    judgments = [(1, "alpha", "beta", person, 1) for person in people]
    campaign = make_study(lead, ("alpha", "beta"), judgments, references={})
    for judgment, kind in zip(
        campaign.judgments.order_by("pk"), ("Kept", "Repeat", "Late", "Out"), strict=True
    ):
        judgment.comment = f"said{kind}"
        judgment.reasons = [f"ticked{kind}"] if kind != "Out" else []
        judgment.save()
    for name, kind in (("Dorrit", "Kept"), ("Cyrano", "Out")):
        person, _ = campaign.evaluators.get_or_create(name=name)
        skip = {"state": Showing.State.SKIPPED, "skip_reason": f"skipped{kind}"}
        person.showings.create(key=1, item=campaign.items.get(), swapped=False, **skip)
    return campaign


@pytest.mark.parametrize("earlier", [False, True])
def test_a_link_shows_just_the_remarks_that_the_lead_can_review(remarked, lead_client, earlier):
    late = remarked.judgments.filter(comment="saidLate")
    late.update(spare=True)
    query = f"version={store.current_report(remarked).stored.pk}" if earlier else ""
    evaluators.set_left_out(remarked.evaluators.get(name="Cyrano"), True)
    late.update(spare=True)  # Leaving someone out gave it their seat.
    shared = remarked.share_links.create().get_absolute_url()
    pages = [
        "",
        "evaluators/",
        "remarks/",
        "tables/comments/",
        "files/comments.csv",
        "files/skips.csv",
        *FILES,
    ]
    paths = [f"{path}?" for path in pages] + [
        f"sentences/?show={s}&" for s in ("", "comments", "skips", "repeats")
    ]
    for client, start in ((Client(), shared), (lead_client, home(remarked))):
        text = "".join(content(client, start + path + query) for path in paths)
        said = set(re.findall(r"(?:said|ticked|skipped)[A-Z][a-z]+", text))
        assert said == {"saidKept", "tickedKept", "skippedKept"}
        assert bool(re.search("Annika|Bertil|Cyrano|Dorrit", text)) == (client is lead_client)


def test_an_earlier_report_does_not_keep_a_comment_that_was_taken_back(remarked, client):
    version = store.current_report(remarked).stored.pk
    remarked.judgments.update(comment="")
    shared = remarked.share_links.create().get_absolute_url()
    remarks = client.get(f"{shared}files/report.json?version={version}").json()["remarks"]
    assert (remarks["comments"], remarks["comment_count"]) == ([], 0)


def test_no_download_holds_the_link(remarked, client):
    link = remarked.share_links.create()
    tables = [table.key for table in all_tables([store.current_report(remarked)])]
    parts = [f"files/{key}.{extension}" for key in tables for extension in ("csv", "tex")]
    for path in (*FILES, *parts, "files/ranking-chart.svg"):
        assert link.token not in content(client, link.get_absolute_url() + path), path


def test_a_visitors_reports_are_few_and_displace_none_of_the_leads(remarked, lead_client):
    for query in ("", "?margin=5"):
        lead_client.get(home(remarked) + query)
    theirs = set(StoredReport.objects.values_list("pk", flat=True))
    shared = remarked.share_links.create().get_absolute_url()
    for margin in range(20, 30):
        assert Client().get(f"{shared}?margin={margin}").status_code == 200
    assert StoredReport.objects.filter(pk__in=theirs).count() == 2
    assert StoredReport.objects.count() == 2 + store.KEPT_PER_CAMPAIGN


def test_other_margins_do_not_displace_the_usual_report(remarked, lead_client):
    usual = store.current_report(remarked).stored
    for margin in range(20, 30):
        lead_client.get(f"{home(remarked)}?margin={margin}")
    assert store.current_report(remarked).stored == usual


class TestLargeReports:
    @pytest.fixture(autouse=True)
    def make_it_large(self, study):
        Evaluator.objects.filter(name="Ann").update(judged=store.PATIENT)

    def waiting(self):
        return [job.arguments["margin"] for job in Job.objects.filter(state="waiting").order_by("pk")]

    def test_visitors_queue_one_and_keep_nobody_from_theirs(self, study, client, lead_client):
        links = [study.share_links.create().get_absolute_url() for _ in range(2)]
        for margin in range(20, 26):
            for path in ("", "status/", "sentences/", "tables/ranking/", "charts/x/", "files/report.json"):
                domain = ("", "news", "chat")[margin % 3]
                client.get(f"{links[margin % 2]}{path}?margin={margin}&domain={domain}&computing")
        client.get(links[0])
        lead_client.get(f"{home(study)}?margin=30")
        assert self.waiting() == [0.2, 0.1, 0.3]

    def test_an_account_queues_two_by_page_and_api_together(self, study, lead, lead_client):
        api = Caller(lead)
        for margin in range(20, 26):
            api("GET", f"campaigns/{study.pk}/report/?margin={margin}", status=202)
            lead_client.get(f"{reverse('compare_reports')}?campaign={study.pk}&margin={margin + 10}")
        assert self.waiting() == [0.2, 0.3]

    def test_a_page_that_had_to_wait_its_turn_fills_in(self, study, client):
        shared = study.share_links.create().get_absolute_url()
        client.get(f"{shared}?margin=20")
        (poll,) = read(client, f"{shared}?margin=30").xpath("//@hx-get")
        for margin in (0.2, 0.3):
            assert client.get(poll).status_code == 204
            assert self.waiting() == [margin]
            jobs.run_pending()
        (ready,) = read(client, poll).xpath("//@hx-get")
        assert "within 30% of each other" in words(read(client, f"{shared}metrics/{ready}"))
