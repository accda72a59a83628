"""Removing and replacing texts."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assessments.campaigns import plans
from assessments.errors import InputError, NotConfirmed
from assessments.formats.columns import Text
from assessments.models import Campaign
from assessments.protocols.pairwise import adaptive, planning
from assessments.texts import changes
from evalsite.api.models import Token
from evalsite.reports.options import Options
from evalsite.reports.store import current_report, latest_report
from metrics.runs.custom import restore_scores
from tests.assessments.judging.people import judgments_per_item, people_of, start_campaign
from tests.factories import accessibility_violations, log_in, make_test_set

from .changing import NEW, bring, finish, judged, lines, scores, text, totals, travelled

pytestmark = pytest.mark.django_db


def test_removing_a_system_asks_first_and_takes_only_its_judgments(news, run):
    campaign = judged(news)
    current_report(campaign)
    with pytest.raises(InputError, match="would delete: 16") as refusal:
        run("remove_system news gamma")
    assert "--judgments 16" in refusal.value.command_hint
    assert totals(campaign) == (24, 24, 0)
    run("remove_system news gamma --judgments 16")
    assert totals(campaign) == (8, 8, 0)
    assert latest_report(Campaign.objects.get(), Options(), None, limit=0) is None
    assert current_report(campaign).data["systems"] == scores(news).systems == ["alpha", "beta"]


@pytest.mark.parametrize("design", ["two systems", "baseline", "adaptive"])
def test_a_campaign_left_without_a_pair_is_closed_and_can_be_widened(news, design, lead_client):
    alpha, beta, gamma = news.systems
    options = {"baseline": alpha.pk} if design == "baseline" else {"systems": [alpha.pk, beta.pk]}
    campaign = judged(news, adaptive=design == "adaptive", **options)
    changes.remove(alpha, campaign.judgments.count())
    campaign.refresh_from_db()
    assert (campaign.state, totals(campaign)) == ("closed", (0, 0, 0))
    for page in ("", "report/", "settings/"):
        assert lead_client.get(f"/campaigns/{campaign.pk}/{page}").status_code == 200
    assert travelled(news).campaigns.get().evaluators.count() == 2
    plans.set_state(campaign, "open")
    assert people_of(campaign)[0].pairs() == []
    plans.widen(campaign, [beta, gamma], None)
    plans.set_state(campaign, "open")
    finish(campaign)
    assert totals(campaign) == (8, 8, 0)


def test_a_standing_forgets_a_removed_leader(news):
    campaign = judged(news, auto_stop=True)
    adaptive.recount_standings()
    changes.remove(text(news, "alpha"), 16)
    assert {tuple(row[:2]) for row in campaign.standing.counts} == {tuple(s.pk for s in news.systems)}
    assert adaptive.outlook(campaign).leader == "beta"


def test_replacing_keeps_verdicts_on_unchanged_texts_and_asks_about_the_rest_again(news):
    campaign = judged(news)
    restore_scores(news, "comet", {"alpha": [1, 2, 3, 4]}, higher_is_better=True)
    before = scores(news).segments("alpha", "bleu")
    old = lines(news, "alpha")
    new = Text("alpha", [lines(news, "ref")[0], lines(news, "beta")[1], old[2] + " ", old[3]])
    with pytest.raises(NotConfirmed):
        changes.replace(text(news, "alpha"), new)
    assert lines(news, "alpha") == old
    changes.replace(text(news, "alpha"), new, 8)
    assert totals(campaign) == (16, 22, 0)
    assert planning.hidden_identical_count(campaign) == 1
    after = scores(news)
    assert after.segments("alpha", "bleu")[[0, 3]] == pytest.approx([100, before[3]])
    assert after.corpus("alpha", "comet") == 3.5
    changes.replace(text(news, "alpha"), Text("alpha", old))
    finish(campaign)
    assert (totals(campaign), judgments_per_item(campaign)) == ((24, 24, 0), {2})


def test_an_adaptive_campaign_goes_on_after_a_replacement(news):
    campaign = judged(news, adaptive=True, sample_size=3)
    changes.replace(text(news, "alpha"), Text("alpha", NEW), 12)
    finish(campaign)
    assert (totals(campaign), judgments_per_item(campaign)) == ((18, 18, 0), {2})


def test_an_answer_on_its_way_does_not_reach_the_new_text(news):
    campaign = start_campaign(news, systems=[system.pk for system in news.systems[:2]])
    person = people_of(campaign)[0]
    held = person.pairs()[0]
    changes.replace(text(news, "alpha"), Text("alpha", NEW))
    assert person.put(held, "left").status_code == 404
    assert totals(campaign) == (0, 8, 0)
    assert all({pair["left"], pair["right"]} & {*NEW} for pair in person.pairs())


def test_a_reference_takes_along_the_verdicts_that_were_given_under_it():
    news = make_test_set(size=4, references={"ref": ["Eins", "Zwei", "", "Vier"], "refB": NEW})
    blind, shown = judged(news, name="blind"), judged(news, prompt="reference")
    with pytest.raises(InputError, match="none to show for segment 3"):
        changes.remove(text(news, "refB"), 6)
    assert totals(shown) == (24, 24, 0)
    assert changes.Loss(text(travelled(news), "ref")).judgments == 18
    changes.remove(text(news, "ref"), 18)
    assert (totals(blind), totals(shown)) == ((24, 24, 0), (6, 24, 0))
    assert "nrefs:1" in scores(news).metrics["bleu"].signature


def test_the_pages_say_how_many_judgments_go(news, lead_client):
    campaign = judged(news)
    undo = f"/imports/{bring(campaign, '1,alpha,beta,carl,tied').pk}/undo/"
    assert undo in lead_client.get(campaign.get_absolute_url()).text
    lead_client.post(undo, {"judgments": 1})
    file = SimpleUploadedFile("other.txt", "\n".join(NEW).encode())
    preview = lead_client.post(f"/translations/{text(news, 'alpha').pk}/replace/", {"files": file}).url
    assert "16 judgments" in lead_client.get(preview).text
    lead_client.post(preview, {"action": "import", "judgments": 15})
    assert campaign.judgments.count() == 24
    lead_client.post(preview, {"action": "import", "judgments": 16})
    assert (lines(news, "alpha"), campaign.judgments.count()) == (NEW, 8)
    remove = f"/translations/{text(news, 'beta').pk}/remove/"
    assert "8 judgments" in lead_client.post(remove, {"judgments": 0}).text
    lead_client.post(remove, {"judgments": 8})
    assert totals(campaign) == (0, 8, 0)


@pytest.mark.django_db(transaction=True)
def test_in_a_browser_a_reference_is_added_and_a_system_replaced_and_removed(page, live_server, lead):
    def drop(name):
        page.wait_for_load_state()  # for the script that sends it
        page.set_input_files("#files", {"name": name, "mimeType": "", "buffer": "\n".join(NEW).encode()})
        page.wait_for_url("**/uploads/*/")

    news = make_test_set(size=4, references={}, owner=lead)
    campaign = judged(news)
    log_in(page, live_server, lead)
    page.goto(live_server.url + news.get_absolute_url())
    page.get_by_role("link", name="Add a reference").click()
    drop("ref.txt")
    page.get_by_role("button", name="Import").first.click()
    page.get_by_text("Added the reference ref.").wait_for()
    page.get_by_role("link", name="Manage").click()
    page.get_by_role("link", name="Replace alpha").click()
    drop("fixed.txt")
    assert "16 judgments" in page.inner_text("main")
    page.get_by_role("button", name="Replace", exact=True).first.click()
    page.get_by_text("Replaced alpha.").wait_for()
    page.get_by_role("link", name="Manage").click()
    page.get_by_role("link", name="Remove beta").click()
    assert accessibility_violations(page) == []
    page.get_by_role("button", name="Remove it").click()
    page.get_by_text("Removed 'beta'.").wait_for()
    assert (lines(news, "ref"), lines(news, "alpha"), totals(campaign)) == (NEW, NEW, (0, 8, 0))


def test_the_api_says_how_many_judgments_go(news, client):
    campaign = judged(news)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {Token(user=news.owner, name='t').issue()}"
    bring(campaign, "1,alpha,beta,carl,tied")
    [record] = client.get(f"/api/v1/campaigns/{campaign.pk}/imports/").json()["results"]
    for method, path, body, lost in [
        ("DELETE", f"imports/{record['id']}/", "", 1),
        ("POST", f"translations/{text(news, 'alpha').pk}/texts/", json.dumps({"lines": NEW}), 16),
        ("DELETE", f"translations/{text(news, 'beta').pk}/", "", 8),
    ]:
        refused = client.generic(method, f"/api/v1/{path}", body, "application/json")
        assert (refused.status_code, refused.json()["error"]["fields"]) == (409, {"judgments": [str(lost)]})
        assert (
            client.generic(method, f"/api/v1/{path}?judgments={lost}", body, "application/json").status_code
            < 300
        )
    assert (lines(news, "alpha"), totals(campaign)) == (NEW, (0, 8, 0))
