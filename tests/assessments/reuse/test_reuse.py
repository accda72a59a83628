import csv
import io
from collections import Counter

import pytest
from django.core.management import call_command

from assessments.campaigns import configuring, evaluators, plans, undoing
from assessments.campaigns.exporting import export_judgments
from assessments.errors import InputError
from assessments.formats.files import File
from assessments.imports.importing import import_judgments
from assessments.models import Campaign, Rating, Showing
from assessments.models.campaigns import with_progress
from assessments.texts import changes
from assessments.texts.deletion import delete_campaign
from evalsite.api.models import Token
from evalsite.archive.exporting import export_study
from evalsite.archive.importing import import_study
from evalsite.reports.store import current_report
from metrics.results.leaderboard import leaderboard
from metrics.results.people import people
from tests.assessments.judging.people import Person, join
from tests.factories import make_test_set

from .checkpoints import SIZE, judge, lines, make_checkpoints, results, send, start

pytestmark = pytest.mark.django_db
both = pytest.mark.parametrize("protocol", ["pairwise", "esa"])


def judged(test_set, name="first", *systems, **options):
    campaign = start(test_set, name, *(systems or ["old"]), **options)
    judge(campaign)
    return campaign


def exported(campaign):
    return "".join(export_judgments(campaign))


def rows(campaign):
    return list(csv.DictReader(io.StringIO(exported(campaign))))


def as_file(text):
    return File("judgments.csv", text.encode())


def progress(campaign):
    now = with_progress(Campaign.objects.all()).get(pk=campaign.pk)
    assert now.planned - now.judged == sum(now.items.values_list("vacancies", flat=True))
    return now.judged, now.planned


def imported(test_set, name="file", people=("Ana", "Bo"), verdict="system1", into=None, **options):
    text = "".join(f"{n},old,base,{who},{verdict}\n" for n in range(1, SIZE + 1) for who in people)
    file = as_file(f"segment,system1,system2,evaluator,verdict\n{text}")
    return import_judgments(into or name, file, test_set, **options).campaign


@pytest.mark.parametrize("protocol", ["pairwise", "da", "mqm"])
def test_a_tenth_of_the_lines_costs_a_tenth_and_gives_the_same_results(protocol):
    test_set = make_checkpoints()
    first = judged(test_set, protocol=protocol)
    second = start(test_set, "second", "new", protocol=protocol, reuse=[first])
    afresh = start(test_set, "afresh", "new", protocol=protocol)
    saving = configuring.saving(second, second.systems.all(), None, [first])

    assert judge(second) == {"Ana": 2, "Bo": 2}
    assert judge(afresh) == dict.fromkeys(["Ana", "Bo"], 20 if protocol == "pairwise" else 40)
    assert results(second) == results(afresh)
    taken, total = (36, 40) if protocol == "pairwise" else (76, 80)
    assert saving == (f"{taken} of {total} are already judged", 4)
    data = current_report(second).data
    assert f"Of the {total} {data['terms']['given']}s, {taken} were reused" in data["methods"]
    assert "imported" not in data["methods"]
    assert sum(row["reused"] == "yes" and not row["seconds"] for row in rows(second)) == taken
    paid = next(csv.DictReader(io.StringIO(evaluators.active_time_csv(second))))
    assert paid["judgments"] == "2"


@both
def test_they_follow_their_evaluator_through_a_chain_and_outlive_their_campaign(protocol):
    test_set = make_checkpoints()
    first = judged(test_set, protocol=protocol)
    second = judged(test_set, "second", "new", protocol=protocol, reuse=[first])
    third = start(test_set, "third", "new", protocol=protocol, reuse=[second, first], evaluators=["Cy"])
    whole, (done, planned), ana = results(second), progress(third), first.evaluators.get(name="Ana")
    assert done == planned
    assert results(third) == whole

    evaluators.set_left_out(ana, True)
    for later in (second, third):
        assert sum(row["counted"] == "yes" and "Ana" in row["evaluator"] for row in rows(later)) == 2
        assert progress(later)[0] < progress(later)[1]
    assert "We left out 1 evaluator" in current_report(third).data["methods"]
    with pytest.raises(InputError, match="Count them again there"):
        evaluators.set_left_out(third.evaluators.get(left_out=True), False)
    evaluators.set_left_out(ana, False)
    assert results(second) == results(third) == whole
    assert progress(third) == (planned, planned)

    evaluators.erase_name(ana)
    assert "Ana" not in exported(second) + exported(third)
    evaluators.set_left_out(ana, True)
    delete_campaign(first)
    evaluators.set_left_out(third.evaluators.get(left_out=True), False)
    assert results(third) == whole


@both
def test_those_who_only_share_a_number_do_not_share_a_fate(protocol):
    test_set, options = make_checkpoints(), {"protocol": protocol, "evaluators": 2}
    first = judged(test_set, **options)
    second = judged(test_set, "second", "new", reuse=[first], **options)
    text, taken, (done, planned) = exported(second), len(rows(second)) // 2 - 2, progress(second)
    earlier, later = (list(one.evaluators.order_by("pk")) for one in (first, second))

    def counted():
        return Counter((row["evaluator"], row["reused"]) for row in rows(second) if row["counted"] == "yes")

    evaluators.set_left_out(later[0], True)
    assert (counted()["Evaluator 1 (earlier)", "yes"], counted()["Evaluator 1", "no"]) == (taken, 0)
    assert progress(second) == (done - later[0].judged, planned)
    evaluators.set_left_out(later[0], False)
    assert exported(second) == text

    evaluators.set_left_out(earlier[0], True)
    evaluators.change(later[0], name="Quinn")
    for one in earlier:
        evaluators.erase_name(one)
    assert counted() == {("Quinn", "no"): 2, ("Evaluator 2", "no"): 2, ("Anonymous 3", "yes"): taken}
    evaluators.set_left_out(later[0], True)
    evaluators.set_left_out(earlier[0], False)
    assert sorted(counted().values()) == [2, taken, taken]


def test_someone_who_judged_anew_while_left_out_elsewhere_counts_once():
    test_set = make_checkpoints()
    first = imported(test_set)
    second, ana = start(test_set, "second", "twin", reuse=[first]), first.evaluators.get(name="Ana")
    assert judge(second) == {"Ana": 0, "Bo": 0}
    evaluators.set_left_out(ana, True)
    assert judge(second) == {"Ana": 20, "Bo": 0}
    evaluators.set_left_out(ana, False)
    assert len(rows(second)) == 40
    assert progress(second) == (40, 40)


@both
def test_a_correction_reaches_the_copies(protocol):
    test_set = make_checkpoints()
    first = judged(test_set, protocol=protocol)
    second = start(test_set, "second", "twin", protocol=protocol, reuse=[first])
    before, ana = results(second), Person(first.evaluators.get(name="Ana"))
    for shown in Showing.objects.filter(evaluator=ana.evaluator):
        body = ana.get(f"{shown.key}/stored/").json()["stored"]
        if protocol == "pairwise":
            body["choice"] = "right" if shown.swapped else "left"
        else:
            error = {"start": 5, "end": 6, "severity": "major"}
            body["ratings"] = [[{"score": 7, "spans": [error]} for _ in row] for row in body["ratings"]]
        send(ana, {"id": shown.key}, body | {"correction": True})

    assert before != results(second)
    assert repr(results(second)) == repr(results(first)).replace("old", "twin")
    if protocol == "esa":  # Its line starts with two spaces.
        own = Rating.objects.get(system__name="twin", segment=1, judgment__evaluator__name="Ana")
        assert own.spans == [{"start": 7, "end": 8, "severity": "major"}]


def test_an_undone_import_takes_its_copies_along_unless_a_corrected_file_takes_its_place():
    test_set = make_checkpoints()
    first = imported(test_set)
    second = start(test_set, "second", "twin", reuse=[first])
    imported(test_set, people=["Ana"], verdict="system2", into=first)
    undoing.undo_import(first.imports.first(), 40)
    assert results(second)[0][0][2] == {"system1": 20, "tied": 0, "system2": 0}
    assert progress(second) == (20, 40)
    assert judge(second) == {"Ana": 0, "Bo": 20}


@both
def test_only_missing_overlap_is_asked_for_and_not_of_those_who_count_already(protocol):
    test_set = make_checkpoints()
    first = judged(test_set, protocol=protocol, overlap=1, evaluators=["Ana"])
    second = start(test_set, "second", "new", protocol=protocol, reuse=[first])
    assert judge(second) == {"Ana": 2, "Bo": 20 if protocol == "pairwise" else 40}


@both
def test_a_judgment_counts_once_however_it_travelled(protocol):
    test_set = make_checkpoints()
    first = judged(test_set, protocol=protocol, overlap=1, evaluators=["Ana"])
    renamed = import_judgments("file", as_file(exported(first).replace("Ana", "A. N.")), test_set).campaign
    second = start(test_set, "second", "old", "twin", protocol=protocol, reuse=[first, renamed])
    done, planned = progress(second)
    assert 2 * done == planned
    counts = current_report(second).data["counts"]
    assert (counts["reused"], counts["reused_again"]) == (40 if protocol == "pairwise" else 60, 20)


def test_twins_add_nothing_to_the_agreement():
    test_set = make_checkpoints()
    first = judged(test_set)
    second = start(test_set, "second", "old", "twin", reuse=[first])
    ours, theirs = (current_report(one).data["evaluator_agreement"] for one in (second, first))
    assert ours == theirs


@both
def test_exports_and_archives_keep_the_marks_and_add_nothing_twice(protocol):
    test_set = make_checkpoints()
    first = judged(test_set, protocol=protocol)
    second = judged(test_set, "second", "new", protocol=protocol, reuse=[first])
    text, whole = exported(second), results(second)
    assert import_judgments(second, as_file(text)).added == 0
    copy = import_judgments("copy", as_file(text), test_set).campaign
    assert [row["reused"] for row in rows(copy)] == [row["reused"] for row in rows(second)]

    evaluators.set_left_out(first.evaluators.get(name="Ana"), True)
    assert import_judgments(second, as_file(text)).added == 0
    archive = b"".join(export_study(test_set, Campaign.objects.all()))
    earlier, later, _ = import_study(File("study.zip", archive), "moved").campaigns.order_by("pk")
    assert rows(later) == rows(second)
    assert list(later.reuses.all()) == [earlier]
    evaluators.set_left_out(earlier.evaluators.get(name="Ana"), False)
    assert results(later) == whole != results(second)


def test_another_test_set_matches_by_source_and_shown_reference_and_a_repeated_sentence_only_once():
    first = judged(make_checkpoints(), prompt="both")
    order = [5, 5, 2, 7, 9]
    other = make_test_set(
        "other",
        systems={
            name: [lines(word)[n - 1] for n in order] for name, word in (("x", "alt"), ("base", "Basis"))
        },
        source=[*(f"This is sentence {n} of the text . " for n in order[:-1]), "Another source."],
        references={"ref": [f"Das ist Satz {n} in diesem Text ." for n in (5, 5, 2, 8, 9)]},
    )
    second = start(other, "second", "x", prompt="both", reuse=[first])
    assert {row["segment"] for row in rows(second)} == {"1", "3"}
    assert len(second.sample()) == 5


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"protocol": "da"}, "Its protocol is Pairwise, not DA"),
        ({"instructions": "Judge fluency only.", "show_context": True}, "instructions and whether context"),
        ({"prompt": "both"}, "whether the reference is shown"),
        ({"adaptive": True}, "adaptive or self-stopping"),
    ],
)
def test_another_question_is_refused_with_the_reason(options, why):
    test_set = make_checkpoints()
    with pytest.raises(InputError, match=why):
        start(test_set, "second", "new", reuse=[start(test_set, "first", "old")], **options)
    assert Campaign.objects.count() == 1


def test_the_earlier_sample_comes_first_also_for_what_is_added_later(monkeypatch, capsys):
    test_set = make_checkpoints()
    first = judged(test_set, sample_size=8, seed=4)
    Campaign.objects.update(simulated=True)
    monkeypatch.setattr(plans, "ITEMS_PER_TRANSACTION", 3)  # So in the background, in pieces.
    command = ["--test-set", "news", "--systems", "base", "twin", "--reuse", "first"]
    call_command("create_campaign", "same", *command)
    assert "16 of 16 are already judged, so nobody needs to be asked" in capsys.readouterr().err
    monkeypatch.undo()
    call_command("create_campaign", "small", *command, "--sample", "5", "--seed", "9")
    same, small = Campaign.objects.get(name="same"), Campaign.objects.get(name="small")
    assert (same.sample(), same.seed, same.simulated, progress(same)) == (first.sample(), 4, True, (16, 16))
    assert small.sample() == first.sample()[:5]

    configuring.widen(small, [test_set.translation_named("old")], 10)
    assert small.sample()[:8] == first.sample()
    assert progress(small) == (32, 40)
    changes.remove(test_set.translation_named("old"), 32)
    assert progress(same) == (16, 16)
    giver = first.evaluators.first()
    with pytest.raises(InputError, match="has judgments"):
        evaluators.delete(giver)
    evaluators.set_left_out(giver, True)
    assert progress(same) == (8, 16)


def test_those_who_judged_before_can_still_be_invited_or_join():
    test_set = make_checkpoints()
    second = start(test_set, "second", "new", reuse=[imported(test_set)], evaluators=0, max_participants=2)
    assert evaluators.active_time_csv(second).count("\n") == 1
    assert join(second, "Bo").get().json()["share"] == 2
    evaluators.add(second, ["Ana"])
    assert judge(second) == {"Ana": 2, "Bo": 2}


def test_a_lead_reuses_only_what_they_see_and_passes_on_no_names(lead, lead_client, django_user_model):
    test_set = make_checkpoints(owner=lead)
    first = imported(test_set, "theirs", owner=django_user_model.objects.create_user("other"))
    address = f"/test-sets/{test_set.pk}/campaigns/new/"
    form = {"name": "second", "overlap": 2, "seed": 1, "sampling": "segments", "prompt": "source"}
    form |= {"check_rate": 0, "repeat_rate": 0, "max_participants": 0, "evaluators": "Ana", "reuse": first.pk}
    form["systems"] = [test_set.translation_named(name).pk for name in ("base", "new")]
    assert "theirs" not in lead_client.post(address, form).text
    with pytest.raises(InputError, match="lead may not see"):
        start(test_set, "second", "new", owner=lead, reuse=[first])

    first.shared_with.add(lead)
    assert "36 of 40 are already judged. That leaves 4" in lead_client.post(f"{address}?estimate", form).text
    assert (
        "Its protocol is"
        in lead_client.post(f"{address}?estimate", form | {"protocol": "da", "reuse": []}).text
    )
    lead_client.post(address, form)
    second = Campaign.objects.get(name="second")
    assert {row["evaluator"] for row in rows(second)} == {"Ana", "Anonymous 1"}
    first.shared_with.clear()
    configuring.widen(second, [test_set.translation_named("old")])
    assert len(rows(second)) == 36
    assert "theirs" not in lead_client.get(second.get_absolute_url()).text


@both
def test_a_series_has_the_peoples_result_of_each_version(protocol, lead, lead_client):
    test_set = make_checkpoints(owner=lead)
    first = judged(test_set, protocol=protocol, owner=lead)
    second = judged(test_set, "second", "new", protocol=protocol, reuse=[first])
    [result] = people(leaderboard(test_set, "base"), ["old", "new", "twin"], [first, second])
    for name, campaign in (("old", first), ("new", second)):
        [(_, _, votes, _)], ranking, *_ = results(campaign)
        net = 100 * (votes["system2"] - votes["system1"]) / 40
        expected = net if protocol == "pairwise" else next(row[2] for row in ranking if row[0] == name)
        low, high = result.points[name].interval
        assert low < result.points[name].score == pytest.approx(expected)
        assert high > expected
    assert "twin" not in result.points

    page = lead_client.get(f"/test-sets/{test_set.pk}/versions/?baseline=base")
    assert [one.campaigns for one in page.context["people"]] == [[first]]
    assert (page.context["people"][0].points["base"].score == 0) == (protocol == "pairwise")


def test_the_api_reuses_and_marks(lead, client):
    test_set = make_checkpoints(owner=lead)
    first = imported(test_set, owner=lead)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {Token(user=lead, name='nightly').issue()}"
    body = {"name": "second", "test_set": test_set.pk, "systems": ["base", "new"], "reuse": [first.pk]}
    made = client.post("/api/v1/campaigns/", body, content_type="application/json").json()
    assert (made["judged"], made["reused"], made["planned"]) == (36, 36, 40)
    assert client.get(f"/api/v1/campaigns/{made['id']}/judgments/").json()["results"][0]["reused"] is True
