"""Each section is a page, and the margin and each campaign's domain come along everywhere."""

import csv
import io

import pytest
from django.test import Client
from django.urls import reverse
from python_calamine import CalamineWorkbook

from assessments.campaigns import evaluators
from assessments.models import Campaign
from evalsite.example.study import load_example
from metrics.runs.custom import save_scores
from metrics.runs.scores import finish_scoring

from .studies import make_study, report_of
from .test_pages import check_counts_open_their_items, home, read, read_all, words

pytestmark = pytest.mark.django_db


def test_each_finding_is_on_the_page_of_its_section_and_the_first_has_three(study, lead_client):
    findings = report_of(study)["findings"]
    first = read(lead_client, home(study))
    assert first.xpath("//*[@class='headline']/text()") == [row["headline"] for row in findings[:3]]
    assert not first.xpath("//table | //img[contains(@src, 'charts')]")
    shown = read_all(lead_client, home(study)).xpath("//*[@class='findings']//strong")
    found = [(one.xpath("ancestor::section/@id")[0], one.text) for one in shown]
    assert sorted(found) == sorted((row["section"], row["headline"]) for row in findings)
    assert lead_client.get(f"{home(study)}nothing/").status_code == 404


def test_under_a_domain_every_page_gives_the_size_of_the_test_set(study, lead_client):
    pages = read_all(lead_client, f"{home(study)}?domain=chat&margin=25")
    (line,) = {words(line) for line in pages.find_class("study")}
    assert "20 segments of study, which has 40 Only chat" in line
    assert set(pages.xpath("//input[@name='margin']/@value")) == {"25"}


def test_part_of_speech_is_said_wherever_a_label_says_pos_and_only_there(study, admin_client):
    load_example()
    tagged = Campaign.objects.get(simulated=True)
    finish_scoring(tagged.test_set)
    for campaign in (study, tagged):
        tabs = read(admin_client, home(campaign)).xpath("//a[@data-section]/@href")
        for address in (*tabs, f"{home(campaign)}sentences/", f"{home(campaign)}files/coincidence.tex"):
            text = words(read(admin_client, address))
            labelled = "PoS" in text.replace("PoS means", "")
            assert labelled == ("part of speech" in text), address


def test_side_by_side_each_campaign_has_its_own_domain(study, lead, lead_client):
    legal = make_study(lead, name="legal", domains=["law"] * 10 + ["tax"] * 30)
    plain = make_study(lead, name="plain")
    evaluators.set_left_out(plain.evaluators.get(name="Bob"), True)
    query = f"campaign={study.pk}&campaign={legal.pk}&campaign={plain.pk}&domain-{legal.pk}=law"
    page = read(lead_client, f"/reports/?{query}")
    controls = {one.name: (one.value, one.value_options) for one in page.xpath("//select")}
    assert controls == {
        f"domain-{study.pk}": ("", ["", "chat", "news"]),
        f"domain-{legal.pk}": ("law", ["", "law", "tax"]),
    }
    assert [words(line).split()[1] for line in page.find_class("study")[:2]] == ["240", "60"]
    assert "plain: Bob is left out" in words(page)
    assert check_counts_open_their_items(lead_client, f"/reports/?{query}") > 100
    rows = csv.DictReader(io.StringIO(lead_client.get(f"/reports/files/ranking.csv?{query}").text))
    domains = {row["Campaign"]: row["Domain"] for row in rows}
    assert domains == {"study": "(all)", "legal (law)": "law", "plain": "(all)"}


def test_an_exported_table_says_its_margin_and_domain(study, lead_client):
    def download(name):
        return lead_client.get(f"{home(study)}files/{name}?margin=2.5&domain=chat")

    for name in ("cross-tables.txt", "cross-tables.tex"):
        text = " ".join(download(name).text.replace("\\", "").split())
        assert "chat" in text
        assert "tie margin is 2.5%" in text
    row = next(csv.DictReader(io.StringIO(download("cross-tables.csv").text)))
    assert (row["Tie margin (%)"], row["Domain"]) == ("2.5", "chat")
    book = CalamineWorkbook.from_filelike(io.BytesIO(download("report.xlsx").content))
    for name in book.sheet_names[1:]:
        assert book.get_sheet_by_name(name, load_merged_cells=False).to_python()[-1][-2:] == [2.5, "chat"]


def test_a_new_link_opens_on_what_its_maker_saw(study, lead_client):
    seen = f"{home(study)}export/?margin=25&domain=chat"
    (create,) = read(lead_client, seen).xpath("//form[button='Create a link']/@action")
    assert lead_client.post(create).url == seen
    (link,) = read(lead_client, f"{home(study)}export/").xpath("//*[@id='share']//code/text()")
    page = read(Client(), link)
    assert "120 judgments" in words(page)
    assert page.xpath("//input[@name='margin']/@value") == ["25"]
    assert lead_client.post(f"{reverse('report_share', args=[study.pk])}?margin=x").status_code == 400
    assert study.share_links.count() == 1


@pytest.mark.parametrize("key", ["ranking-chart", "verdicts-chart", "scatter-bleu", "margin-chart"])
def test_an_exported_chart_says_its_margin_and_domain(study, lead_client, key):
    chart = f"{home(study)}files/{key}.svg"
    assert "Domain: chat. Tie margin: 2.5%." in lead_client.get(f"{chart}?margin=2.5&domain=chat").text
    assert "All domains. Tie margin: 10%." in lead_client.get(chart).text


def test_side_by_side_every_file_can_be_had(study, lead, lead_client):
    pair = make_study(lead, ("alpha", "beta"), [(n, "alpha", "beta", "Ann", 1) for n in (1, 2)], name="pair")
    pages = read_all(lead_client, f"/reports/?campaign={study.pk}&campaign={pair.pk}&domain-{study.pk}=chat")
    files = pages.xpath("//a[text()='CSV']/@href")
    assert len(files) > 15
    assert [file for file in files if lead_client.get(file).status_code != 200] == []


def test_people_are_set_against_the_metric_that_leads_on_sentences(lead, lead_client):
    names = ("alpha", "beta")
    # People prefer the worse text in every other segment, which only the outside metric knows.
    verdicts = [1, -1] * 20
    judgments = [(n, *names, "Ann", verdict) for n, verdict in enumerate(verdicts, 1)]
    campaign = make_study(lead, names, judgments)
    # It is wrong about the first segment, and all its scores are within the margin of each other.
    scores = {"alpha": [0.8 + v / 100 for v in [-1, *verdicts[1:]]], "beta": [0.8] * 40}
    save_scores(campaign.test_set, "narrow", scores)
    assert report_of(campaign)["recommendation"]["sentences"] == "narrow"
    (link,) = read(lead_client, home(campaign)).xpath("//a[text()='People against the metric']/@href")
    total = words(read(lead_client, link).get_element_by_id("total"))
    assert total == "1 judgment on 1 item, the largest gap in narrow first"


def test_without_judgments_the_sentences_page_blames_no_filter(lead, lead_client):
    page = read(lead_client, f"{home(make_study(lead, judgments=[]))}sentences/")
    assert words(page.find_class("empty")[0]).startswith("Nothing has been judged yet.")
