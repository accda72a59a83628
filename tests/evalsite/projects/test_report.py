import io
import json

import pytest
from django.core.management import call_command
from django.test import Client
from python_calamine import CalamineWorkbook

from assessments import jobs
from assessments.errors import InputError
from assessments.models import Campaign
from evalsite.projects.models import Project, ReportLink
from evalsite.projects.report import store
from evalsite.projects.report.advice import advise
from evalsite.projects.report.subject import Subject
from evalsite.projects.report.units import shared_units
from evalsite.reports.exports import write
from metrics.results.leaderboard import leaderboard
from metrics.runs.scores import finish_scoring
from tests.evalsite.reports.studies import make_study, make_texts, report_of
from tests.evalsite.reports.test_exports import NAMES, compile_latex
from tests.factories import make_rated_campaign, make_test_set
from tests.snapshots import built_once

pytestmark = pytest.mark.django_db


@pytest.fixture
def project(lead):
    return mixed_project(lead)


@built_once
def mixed_project(lead):
    """Alpha is best: by verdicts, by MQM, and on a test set that nobody judged."""
    errors = {"alpha": 0, "beta": 3, "delta": 6, "ref": 0}
    ratings = [
        (n, name, "Ann", least + (n * len(name)) % 3) for n in range(1, 41) for name, least in errors.items()
    ]
    rated = make_rated_campaign(
        make_texts(["alpha", "beta", "delta"], name="rated", owner=lead), ratings, "mqm", "mqm", owner=lead
    )
    project = Project.objects.create(name="all", owner=lead)
    for campaign in (make_study(lead, name="judged"), rated):
        project.members.create(test_set=campaign.test_set, campaign=campaign)
    project.members.create(test_set=make_texts(["alpha", "beta"], name="plain", owner=lead))
    for member in project.members.all():
        finish_scoring(member.test_set)
    return project


def report(*arguments):
    call_command("report", *arguments, "--format", "json", stdout=(printed := io.StringIO()))
    return json.loads(printed.getvalue())


def test_every_number_is_the_campaigns_or_the_leaderboards(project):
    data = report("--project", "all")
    for member, standing in zip(project.members.all(), ("expected_wins", "score", None), strict=True):
        own = data["test_sets"][member.test_set.name]
        for row in report_of(member.campaign)["ranking"] if standing else ():
            assert own["systems"][row["system"]]["human"] == row[standing]
            assert own["details"][row["system"]]["human"]["interval"] == row[f"{standing}_interval"]
        for name, cell in leaderboard(member.test_set).cells["ter"].items():
            assert own["systems"][name]["ter"] == cell.estimate.score
            assert own["details"][name]["ter"]["interval"] == list(cell.estimate.interval)
        assert own["details"]["alpha"]["ter"]["mark"] == "best"
    assert (data["overall_by"], data["winner"]) == ("human", "alpha")
    assert [row["system"] for row in data["overall"]][:2] == ["alpha", "beta"]
    assert "ref" not in [row["system"] for row in data["overall"]]
    assert data["rankings"]["ter"][0]["system"] == "alpha"
    assert "on 2 of the 3 test sets" in data["findings"][0]["detail"]


def test_a_test_set_needs_no_campaign_and_its_scoring_is_finished_first():
    make_texts(name="plain")
    data = report("--test-set", "plain")
    assert (data["overall_by"], data["winner"], data["recommendation"]["systems"]) == ("chrf", "alpha", None)
    assert "BLEU: nrefs:1|" in data["methods"]
    for wrong in ([], ["--test-set", "plain", "--project", "all"], ["--test-set", "plain", "--margin", "5"]):
        with pytest.raises(InputError):
            report(*wrong)


def test_a_test_set_with_one_system_is_no_part_of_the_ranking(project, lead):
    project.members.create(test_set=make_texts(["omega"], name="alone", owner=lead))
    project.members.filter(test_set__name__in=["judged", "rated"]).delete()
    winner = report("--project", "all")["findings"][0]
    assert winner["headline"] == "alpha is best, and surely ahead of every other that was compared."
    assert "on 1 of the 2 test sets" in winner["detail"]


def test_a_test_set_that_only_one_rival_entered_counts_against_the_other(project, lead):
    project.members.create(test_set=make_texts(["beta"], name="hard", owner=lead))
    project.members.filter(test_set__name__in=["judged", "rated"]).delete()
    winner = report("--project", "all")["findings"][0]
    assert winner["headline"] == "beta leads overall, but alpha could still be best."
    assert "on 2 test sets" in winner["detail"]
    assert "alpha missed some" in winner["detail"]


def test_a_pending_score_is_shown_as_that(client, lead):
    client.force_login(lead)
    page = client.get(f"/test-sets/{make_texts(owner=lead).pk}/report/").text
    assert "still being computed" in page
    assert ">pending<" in page


def test_a_lead_corrects_a_match_or_leaves_a_system_out(project):
    judged, rated, _ = project.members.all()
    report("--project", "all")
    rated.matches.create(system=rated.test_set.systems.get(name="delta"), name="gamma")
    judged.matches.create(system=judged.test_set.systems.get(name="alpha"), name="")
    data = report("--project", "all")
    assert [*data["test_sets"]["judged"]["systems"]] == ["beta", "gamma"]
    assert data["test_sets"]["judged"]["details"]["beta"]["bleu"]["mark"] == "best"
    assert [(row["system"], row["test_sets"]) for row in data["overall"]] == [
        ("beta", 2),
        ("gamma", 2),
        ("alpha", 1),
    ]


def test_documents_that_test_sets_share_are_one_unit():
    source = [f"Sentence {n}." for n in range(20)]
    first = make_test_set("a", 20, source=source, documents=[f"d{n // 2}" for n in range(20)], references={})
    reversed_ = make_test_set("b", 20, source=source[::-1], references={})
    other = make_test_set("c", 20, references={})
    a, b, c = shared_units([first, reversed_, other])
    assert (len(set(a)), list(a), len(set(c) - set(a))) == (10, list(b[::-1]), 20)
    assert list(shared_units([other, reversed_, first])[0]) == list(c)


def test_the_advice_follows_the_campaigns_and_says_where_they_differ():
    def leader(metric, *as_good):
        values = {"bleu": 0.6, "chrf": 0.7, "ter": 0.5, metric: 0.8}
        return {"metric": metric, "recommended": True, "value": 0.8, "values": values, "as_good": as_good}

    advice = advise({"a": leader("chrf"), "b": leader("bleu", "chrf"), "c": leader("ter")})
    assert (advice["metric"], advice["holds_on"], advice["differs"]) == ("chrf", ["a", "b"], {"c": "ter"})
    assert advise({"a": leader("chrf"), "b": leader("bleu"), "c": leader("ter")})["metric"] is None


def test_the_worker_computes_it_and_an_old_one_says_so(project, client, lead):
    client.force_login(lead)
    home = f"/projects/{project.pk}/report/"
    assert "is being computed" in client.get(home).text
    jobs.run_pending()
    assert "Loading the new figures" in client.get(f"{home}status/?computing").text
    page = client.get(home)
    assert "alpha is best overall" in page.text
    for _, _, path in page.context["tabs"]:
        assert client.get(home + path).status_code == 200
    Campaign.objects.filter(name="mqm").update(revision=99)
    assert "are out of date" in client.get(home).text
    assert "out of date" in client.get(f"{home}files/results.tex?{page.context['query']}").text


def test_a_page_that_lacks_scores_goes_on_until_it_has_them(lead_client, lead):
    test_set = make_texts(["alpha", "beta"], owner=lead)
    early = store.current_report(Subject.visible(lead, "test_set", test_set.pk))
    finish_scoring(test_set)
    page = lead_client.get(f"/test-sets/{test_set.pk}/report/?version={early.stored.pk}")
    assert page.context["state"] == "computing"


def test_a_link_shows_it_until_it_is_revoked(project, client, lead):
    report("--project", "all")
    client.force_login(lead)
    client.post(f"/projects/{project.pk}/report/share/")
    link = ReportLink.objects.get()
    assert "alpha is best overall" in Client().get(link.get_absolute_url()).text
    client.post(f"/projects/{project.pk}/report/links/{link.pk}/revoke/")
    assert Client().get(link.get_absolute_url()).status_code == 404


def test_a_link_shows_no_older_report_with_a_system_that_was_left_out(project):
    version = store.current_report(Subject.of_project(project)).stored.pk
    member, home = project.members.first(), ReportLink.objects.create(project=project).get_absolute_url()
    assert "gamma" in Client().get(f"{home}?version={version}").text
    member.matches.create(system=member.test_set.systems.get(name="gamma"), name="")
    assert "gamma" not in Client().get(f"{home}?version={version}").text


def test_an_admins_link_publishes_a_leads_campaign_only_if_it_was_chosen(project, admin_client, admin_user):
    member = project.members.first()
    member.test_set.owner = project.owner = admin_user
    for changed in (member.test_set, project):
        changed.save()
    links = ReportLink(project=project), ReportLink(test_set=member.test_set)
    assert [Subject.linked(link).members[0].people for link in links] == [member.campaign, None]
    project.members.update(campaign=None)
    assert Subject.linked(links[0]).members[0].people is None
    page = admin_client.get(f"/test-sets/{member.test_set_id}/report/export/").text
    assert f"belongs to others ({member.campaign.name})" in page


def test_a_test_sets_report_shows_no_campaign_that_its_reader_may_not_see(project, django_user_model, lead):
    test_set, other = project.members.first().test_set, django_user_model.objects.create_user("other")
    test_set.shared_with.add(other)
    seen = [
        store.current_report(Subject.visible(user, "test_set", test_set.pk)).data for user in (lead, other)
    ]
    assert [data["overall_by"] for data in seen] == ["human", "chrf"]


def test_every_export_holds_odd_names_and_each_table_fits_a_paper(project, tmp_path):
    for member in project.members.all():
        for system, name in zip(member.test_set.systems, NAMES[member.pk % 3 :], strict=False):
            member.matches.create(system=system, name=name)
    made = store.current_report(Subject.of_project(project))
    tables = "\\clearpage\n".join(write(made, "latex", table.key).decode() for table in made.tables())
    log = compile_latex(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}",
        tmp_path,
    )
    assert "too wide" not in log
    assert "chrF: nrefs:1" in write(made, "latex", "results").decode()
    book = CalamineWorkbook.from_filelike(io.BytesIO(write(made, "xlsx")))
    assert book.sheet_names == ["findings", *(table.key for table in made.tables())]
    assert b"&lt;script&gt;" in write(made, "svg", "chart-human")
