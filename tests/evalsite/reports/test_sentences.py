"""The sentences page: its cross-table, its list and its filters tell one story."""

import pytest

from metrics.runs.custom import save_scores

from .studies import make_study, noisy_judgments, report_of
from .test_pages import home, read, words

pytestmark = pytest.mark.django_db


def sentences(client, campaign, query):
    return read(client, f"{home(campaign)}sentences/?{query}")


def total(page):
    return int(words(page.get_element_by_id("total")).split()[0])


def counts(page, cells="td"):
    return [int(words(cell)) for cell in page.xpath(f"//details//tbody//{cells}")]


def test_the_cross_table_agrees_with_the_list_under_every_filter(study, lead_client):
    for query in (
        "evaluator=Ann",
        "evaluator=Ann&other=Bob&show=disputed",
        "system1=gamma&system2=alpha&verdict=system2",
        "system2=beta&ties=calibrated&view=agreement&show=matches",
        "system1=beta&view=net&preference=system1&domain=chat",
        "show=against&margin=25",
        "segment=3",
    ):
        page = sentences(lead_client, study, f"metric=chrf&{query}")
        assert sum(counts(page, "td[contains(@class, 'listed')]")) == total(page) > 0, query
        for link in page.xpath("//details//td/a")[::4]:
            assert total(read(lead_client, link.get("href"))) == int(words(link)), (query, link.get("href"))


def test_unfiltered_it_is_the_reports_own_table(study, lead_client):
    metric = report_of(study)["metrics"]["bleu"]
    for ties, figures in (("margin", metric["coincidence"]), ("calibrated", metric["calibrated"])):
        rows = zip(figures["agreement"]["table"], figures["all"]["table"], strict=True)
        page = sentences(lead_client, study, f"metric=bleu&ties={ties}")
        assert counts(page) == [n for agreed, every in rows for n in (*agreed, *every)]


def test_system_1_is_the_filters_in_the_table_and_on_the_cards(study, lead_client):
    forward = sentences(lead_client, study, "metric=bleu&system1=alpha&system2=gamma")
    turned = sentences(lead_client, study, "metric=bleu&system1=gamma&system2=alpha")
    assert counts(turned)[3:6] == counts(forward)[15:18][::-1] != counts(forward)[3:6]
    assert "System 1 is gamma, and System 2 is alpha." in words(turned)
    for first, second in zip(forward.xpath("//article"), turned.xpath("//article"), strict=True):
        assert [words(h) for h in second.xpath(".//h3")] == [words(h) for h in first.xpath(".//h3")][::-1]
        scores = [card.xpath(".//*[@class='chosen']/dd")[0] for card in (first, second)]
        assert words(scores[1]).split() == words(scores[0]).split()[::-1]
        assert scores[1].xpath("strong/text()") == scores[0].xpath("strong/text()")
    assert total(sentences(lead_client, study, "system1=beta&system2=beta")) == 0


def test_the_page_says_which_ties_it_shows_and_marks_them(lead, lead_client):
    judgments = [(n, "alpha", "beta", "Ann", n % 2) for n in range(1, 41)]
    campaign = make_study(lead, names=("alpha", "beta"), judgments=judgments)
    save_scores(campaign.test_set, "narrow", {"alpha": [0.87, 0.851] * 20, "beta": [0.85] * 40})
    for ties, rule, tied in (("", "within 10% of each other", 20), ("calibrated", "its own threshold", 10)):
        page = sentences(lead_client, campaign, f"metric=narrow&ties={ties}")
        assert rule in words(page.get_element_by_id("ties"))
        assert sum("≈" in words(score) for score in page.xpath("//*[@class='chosen']/dd")) == tied


def test_a_list_of_remarks_has_no_cross_table(study, lead_client):
    study.judgments.filter(item__segment=1).update(comment="odd")
    page = sentences(lead_client, study, "show=comments&metric=bleu")
    assert (total(page), counts(page)) == (6, [])


def test_a_domain_without_judgments_is_an_empty_list(lead, lead_client):
    judgments = noisy_judgments(size=20)
    campaign = make_study(lead, judgments=judgments, domains=["news"] * 20 + ["chat"] * 20)
    for query in ("", "metric=bleu&ties=calibrated", "metric=ter&show=against", "evaluator=Ann&other=Bob"):
        page = sentences(lead_client, campaign, f"domain=chat&{query}")
        assert total(page) == 0
        assert "Nothing in the domain “chat” has been judged" in words(page)
    # The form keeps the choice, so that another domain can be tried with it.
    assert page.xpath("//select[@name='evaluator']/option[@selected]/@value") == ["Ann"]
