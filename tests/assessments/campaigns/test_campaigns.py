import io
from collections import Counter

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from assessments import jobs
from assessments.campaigns import configuring, evaluators, plans
from assessments.errors import InputError
from assessments.formats.files import File
from assessments.forms.campaigns import CampaignForm, SettingsForm
from assessments.forms.evaluators import AddEvaluatorsForm, EvaluatorForm
from assessments.forms.probes import ProbeForm
from assessments.imports.importing import import_judgments
from assessments.models import Campaign, Evaluator, Probe
from assessments.texts import naming
from tests.assessments.judging.people import judgments_per_item, people_of, start_campaign
from tests.factories import accessibility_violations, log_in, make_test_set

pytestmark = pytest.mark.django_db


def test_the_seed_decides_the_sample_which_every_pair_shares():
    test_set = make_test_set(size=50)
    first, same, other = (
        start_campaign(test_set, name=str(index), seed=seed, sample_size=10)
        for index, seed in enumerate([1, 1, 2])
    )
    assert first.sample() == same.sample() != other.sample()
    assert Counter(first.items.values_list("segment", flat=True)) == dict.fromkeys(first.sample(), 3)


def test_a_baseline_meets_each_system_and_no_others_meet():
    test_set = make_test_set()
    campaign = start_campaign(test_set, baseline=test_set.systems[1].pk)
    pairs = set(campaign.items.values_list("system1__name", "system2__name"))
    assert (pairs, campaign.planned) == ({("alpha", "beta"), ("beta", "gamma")}, 40)


def test_sampling_by_whole_documents_or_evenly_over_domains():
    test_set = make_test_set(size=12, documents=list("aaabbbcccddd"), domains=["news"] * 9 + ["talk"] * 3)
    whole = start_campaign(test_set, sampling="documents", sample_size=4).sample()
    assert list(Counter((number - 1) // 3 for number in whole).values()) == [3, 3]
    even = start_campaign(test_set, name="even", sampling="domains", sample_size=6).sample()
    assert sum(number > 9 for number in even) == 3


def test_a_running_campaign_takes_more_systems_and_segments():
    test_set = make_test_set()
    *first_two, gamma = (system.pk for system in test_set.systems)
    campaign = start_campaign(test_set, systems=first_two, sample_size=4)
    before = campaign.sample()
    people_of(campaign)[0].judge()
    configuring.widen(campaign, test_set.systems.filter(pk=gamma), 6)
    assert [len(person.judge()) for person in people_of(campaign)] == [14, 18]
    assert (campaign.sample()[:4], judgments_per_item(campaign)) == (before, {2})


def test_widening_over_imported_judgments_still_fills_the_overlap():
    campaign = start_campaign(make_test_set(systems=["a", "b"]), sample_size=1)
    rows = "".join(f"{number},a,b,Ane,tied\n" for number in range(1, 11))
    import_judgments(campaign, File("old.csv", f"segment,system1,system2,evaluator,verdict\n{rows}".encode()))
    configuring.widen(campaign, sample_size=10)
    assert [len(person.judge()) for person in people_of(campaign)[:2]] == [10, 0]
    campaign.refresh_from_db()
    assert (campaign.planned, judgments_per_item(campaign)) == (20, {2})


def test_the_page_says_when_nobody_can_finish_and_when_all_is_in(admin_client):
    campaign = start_campaign(make_test_set(size=2))

    def notices():
        text = admin_client.get(campaign.get_absolute_url()).text
        return [words for words in ("cannot finish", "All the planned") if words in text]

    first, second = people_of(campaign)
    first.put(first.pairs()[0], skip="Not my field")
    first.judge()
    assert notices() == ["cannot finish"]
    second.judge()
    assert notices() == ["cannot finish"]
    [newcomer] = evaluators.add(campaign, 1)
    assert notices() == []
    evaluators.revoke(newcomer)
    assert notices() == ["cannot finish"]
    evaluators.reissue(newcomer)
    people_of(campaign)[2].judge()
    assert notices() == ["All the planned"]


def test_the_cost_says_how_many_people_a_quota_takes():
    campaign = Campaign(test_set=make_test_set(), quota=10, check_rate=25)
    assert "at least 8 evaluators" in configuring.cost(campaign, campaign.test_set.systems, None, 2)


def test_the_estimate_passes_over_rates_that_are_out_of_range(admin_client):
    test_set = make_test_set()
    typed = {"systems": [one.pk for one in test_set.systems], "overlap": 2, "quota": 10, "check_rate": 100}
    estimate = admin_client.post(f"/test-sets/{test_set.pk}/campaigns/new/?estimate", typed).text
    assert "60 judgments. That needs at least 6 evaluators" in estimate


def test_two_leads_who_take_one_name_at_once_get_a_message(monkeypatch):
    test_set = make_test_set()
    monkeypatch.setattr(naming, "is_taken", lambda *_: False)  # Both looked before either saved.
    start_campaign(test_set)
    with pytest.raises(InputError, match="already a campaign"):
        start_campaign(test_set)


NAMES = ["", "--5", "²", "1e9", "nan", "http://["]  # Odd, but good enough for new evaluators.


@pytest.mark.parametrize(
    "odd", [*NAMES, "-1", "9" * 5000, "\0", "a\na", "2" * 19], ids=lambda odd: ascii(odd[:9])
)
def test_odd_input_in_every_field_is_refused_and_stores_nothing(admin_client, odd):
    campaign = start_campaign(make_test_set(size=2))
    base, evaluator = campaign.get_absolute_url(), campaign.evaluators.first()
    new = f"/test-sets/{campaign.test_set_id}/campaigns/new/"
    forms = {
        new: CampaignForm(test_set=campaign.test_set),
        base: AddEvaluatorsForm(),
        f"{base}settings/": SettingsForm(instance=campaign),
        f"{base}quality/": ProbeForm(campaign=campaign),
        f"/evaluators/{evaluator.pk}/": EvaluatorForm(instance=evaluator),
    }

    def stored():
        return [list(model.objects.order_by("pk").values()) for model in (Campaign, Evaluator, Probe)]

    admin_client.get(base)  # Deals the shares, which the first look at this page does.
    assert admin_client.post(f"{new}?estimate", dict.fromkeys(forms[new].fields, odd)).status_code == 200
    for address, form in forms.items():
        before = stored()
        response = admin_client.post(address, dict.fromkeys(form.fields, odd))
        if address == base and odd in NAMES:
            assert response.status_code == 302
            added = campaign.evaluators.order_by("pk")[2:]
            assert [person.name for person in added] == odd.split()
        else:
            assert (response.status_code, stored()) == (200, before)
            assert response.context["form"].errors


def test_a_large_plan_is_finished_by_a_job_that_can_run_twice(monkeypatch):
    monkeypatch.setattr(plans, "ITEMS_PER_TRANSACTION", 7)
    campaign = start_campaign()
    assert plans.planning(campaign).is_pending
    jobs.run_pending()
    plans.plan(None, campaign.pk)
    campaign.refresh_from_db()
    assert (campaign.items.count(), campaign.planned, plans.planning(campaign)) == (30, 60, None)


def test_changing_settings_keeps_what_verdicts_changed_meanwhile():
    campaign = start_campaign()
    plans.set_state(Campaign.objects.get(), "paused")
    configuring.change(campaign, quota=5)
    assert Campaign.objects.values_list("quota", "state").get() == (5, "paused")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--systems", "alpha"], "at least two systems"),
        (["--systems", "alpha", "delta"], "no system or reference 'delta'. It has: ref, alpha, beta, gamma"),
        (["--sample", "11"], "only 10 segments"),
        (["--overlap", "0"], "overlap"),
        (["--evaluators", "20000"], "at most 10,000"),
        (["--sampling", "domains"], "no domains"),
        (["--baseline", "alpha", "--adaptive"], "every system against every other"),
        (["--completion-url", "javascript://x.example/%0aalert(1)"], "valid URL"),
    ],
)
def test_the_command_refuses_bad_options_and_stores_nothing(options, message):
    make_test_set()
    with pytest.raises(InputError, match=message):
        call_command("create_campaign", "study", "--test-set", "news", *options)
    assert not Campaign.objects.exists()


def test_the_commands_create_a_campaign_and_print_its_links(settings):
    make_test_set()
    call_command("create_campaign", "study", "--test-set", "news", "--evaluators", "3", "--seed", "0")
    out = io.StringIO()
    call_command("links", "study", stdout=out)
    links = [f"{one.name},{settings.SITE_URL}/judge/{one.token}/" for one in Evaluator.objects.order_by("pk")]
    assert out.getvalue().splitlines() == ["evaluator,url", *links]
    assert (len(links), *Campaign.objects.values_list("planned", "seed").get()) == (3, 60, 0)


def test_a_lead_sees_a_campaign_only_once_it_is_shared(lead, lead_client, admin_user):
    campaign = start_campaign(owner=admin_user, name="in-domain")
    assert "in-domain" not in lead_client.get("/").text
    campaign.shared_with.add(lead)
    assert "in-domain" in lead_client.get("/").text
    assert lead_client.get(f"/campaigns/{campaign.pk}/delete/").status_code == 404


def test_deleting_says_how_many_judgments_and_stops_if_more_came(admin_client):
    campaign = start_campaign()
    people_of(campaign)[0].judge(limit=3)
    address = f"/campaigns/{campaign.pk}/delete/"
    assert "3 judgments" in admin_client.post(address, {"judgments": 2}).text
    admin_client.post(address, {"judgments": 3})
    assert not Campaign.objects.filter(name="study").exists()


@pytest.mark.django_db(transaction=True)
def test_a_lead_creates_and_runs_a_campaign_in_the_browser(page, live_server, lead):
    make_test_set(owner=lead)
    log_in(page, live_server, lead)
    page.goto(live_server.url)
    assert accessibility_violations(page) == []
    page.get_by_role("link", name="Start a campaign").click()
    page.get_by_label("Name").fill("pilot")
    page.get_by_label("Sample size").fill("5")
    expect(page.locator("#cost-mqm")).to_contain_text("30 ratings in at most 20 tasks")
    for protocol, shown, hidden in (("DA.", "side by side", "Pairs"), ("Pairwise.", "Pairs", "side by side")):
        page.get_by_role("radio", name=protocol).check()
        expect(page.get_by_role("combobox", name=shown)).to_be_visible()
        expect(page.get_by_role("combobox", name=hidden)).to_be_hidden()
    expect(page.locator("output")).to_contain_text("3 pairs × 5 segments × 2 = 30 judgments")
    assert accessibility_violations(page) == []
    page.get_by_role("button", name="Create the campaign").click()
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("h1")).to_contain_text("Paused")
    for link in ("Practice and checks", "Settings", "Progress", "Evaluator 2"):
        page.get_by_role("link", name=link, exact=True).click()
        page.wait_for_load_state()
        assert accessibility_violations(page) == []
    page.get_by_role("button", name="Leave out").click()
    expect(page.locator("h1")).to_contain_text("Left out")
