"""Each section is a page, and the margin and each campaign's domain come along everywhere."""

import csv
import io

import pytest
from django.test import Client
from django.urls import reverse
from python_calamine import CalamineWorkbook

from assessments import evaluators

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


def test_part_of_speech_is_said_wherever_a_label_says_pos(study, lead_client):
    for tab in read(lead_client, home(study)).xpath("//a[@data-section]/@href"):
        text = words(read(lead_client, tab))
        assert "PoS" not in text or "part of speech" in text, tab
    assert "part of speech" in lead_client.get(f"{home(study)}files/coincidence.tex").text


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
