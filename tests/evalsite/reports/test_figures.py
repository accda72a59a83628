import json

import pytest
import sacrebleu

from assessments import jobs
from assessments.campaigns import evaluators
from assessments.errors import InputError
from assessments.models import Campaign
from assessments.texts.deletion import delete_test_set
from evalsite.reports.models import StoredReport
from evalsite.reports.store import current_report
from metrics.runs.custom import save_combination, save_scores
from metrics.runs.scores import finish_scoring
from tests.assessments.judging.people import people_of, start_campaign
from tests.factories import make_judged_campaign, make_test_set

from .studies import findings_of, make_study, make_texts, noisy_judgments, report_of

pytestmark = pytest.mark.django_db


def lines(campaign, name):
    return list(
        campaign.test_set.translations.get(name=name).lines.order_by("number").values_list("text", flat=True)
    )


def test_the_same_study_stored_in_another_order_gives_the_same_report():
    texts = {name: lines(make_study(name=f"texts {name}"), name) for name in ("alpha", "beta", "gamma")}
    reports = []
    for step in (1, -1):
        test_set = make_test_set("same", systems=dict(list(texts.items())[::step]))
        campaign = make_judged_campaign(test_set, noisy_judgments()[::step], "same")
        finish_scoring(test_set)
        reports.append(json.dumps(report_of(campaign)))
        test_set.delete()
    assert reports[0] == reports[1]


def test_renaming_the_systems_changes_no_result():
    def results(names):
        report = report_of(make_study(names=names, name=names[0]))
        ranking = [
            (names.index(r["system"]), r["rank_range"], round(r["strength"], 9)) for r in report["ranking"]
        ]
        metrics = [
            (m["coincidence"]["all"]["hits"], m["calibrated"]["all"] | {"table": None}, m["spearman"])
            for m in report["metrics"].values()
        ]
        return ranking, metrics, report["evaluator_agreement"], report["metric_search"]["held_out"]

    assert results(("a", "b", "c")) == results(("z", "x", "y"))


def test_judged_scores_are_corpus_scores_of_the_segments_with_a_counted_judgment():
    campaign = make_study(
        judgments=[(n, "alpha", "beta", "Ann", 1) for n in (2, 5)] + [(9, "alpha", "beta", "Bob", 1)]
    )
    evaluators.set_left_out(campaign.evaluators.get(name="Bob"), True)
    beta, reference = ([lines(campaign, name)[at] for at in (1, 4)] for name in ("beta", "ref"))
    expected = sacrebleu.corpus_bleu(beta, [reference]).score
    assert report_of(campaign)["scores"]["judged"]["beta"]["bleu"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("key", "metric", "sign"), [("chrf", sacrebleu.CHRF(), 1), ("ter", sacrebleu.TER(), -1)]
)
def test_headroom_is_the_score_of_the_hybrid_that_a_metric_would_pick(study, key, metric, sign):
    alpha, beta, reference = (lines(study, name) for name in ("alpha", "beta", "ref"))
    hybrid = [
        max(texts, key=lambda text: sign * metric.sentence_score(text, [wanted]).score)
        for *texts, wanted in zip(alpha, beta, reference, strict=True)
    ]
    best, alone, other = (metric.corpus_score(texts, [reference]).score for texts in (hybrid, alpha, beta))
    found = report_of(study)["pairs"][0]["headroom"]["metrics"][key]
    assert found == pytest.approx(
        {"lead": sign * (alone - other), "score": best, "gain": sign * (best - alone)}
    )
    assert found["gain"] > 0


def test_headroom_by_the_people_is_what_the_better_system_loses():
    verdicts = [-1] * 5 + [0] * 3 + [1] * 2
    campaign = make_study(judgments=[(n, "alpha", "beta", "Ann", v) for n, v in enumerate(verdicts, 1)])
    expected = {"better": "system2", "improved": 2, "total": 10, "share": 0.2}
    assert report_of(campaign)["pairs"][0]["headroom"]["people"] == expected


def test_a_domain_gives_the_report_of_its_segments_alone(study):
    chat = report_of(study, domain="chat")
    even = [row for row in noisy_judgments() if row[0] % 2 == 0]
    alone = report_of(make_judged_campaign(study.test_set, even, "even"))
    assert chat["ranking"] == alone["ranking"]
    assert chat["scores"]["full"] == alone["scores"]["judged"]
    assert chat["metrics"]["bleu"]["coincidence"] == alone["metrics"]["bleu"]["coincidence"]
    with pytest.raises(InputError, match="no domain “law”"):
        report_of(study, domain="law")


def test_a_wider_margin_makes_more_metric_ties(study):
    def ties(margin):
        return sum(
            row[1]
            for row in report_of(study, margin=margin)["metrics"]["chrf"]["coincidence"]["all"]["table"]
        )

    assert ties(0) < ties(0.1) < ties(0.5)


def test_leaving_an_evaluator_out_is_said_and_can_be_undone(study):
    before, bob = report_of(study), study.evaluators.get(name="Bob")
    evaluators.set_left_out(bob, True)
    without = report_of(study)
    assert without["counts"]["judgments"] == 240 - bob.judged
    assert f"Bob is left out, which takes {bob.judged} judgments out of every figure." in without["notes"]
    evaluators.set_left_out(bob, False)
    assert report_of(study) == before


def test_an_erased_name_is_gone_even_from_a_stored_report(study):
    stored = current_report(study).stored
    evaluators.erase_name(study.evaluators.get(name="Bob"))
    assert "Bob" not in stored.figures + json.dumps(report_of(study))


def test_the_papers_surprise_is_called_out():
    findings = findings_of(make_study(names=("smt", "rules"), judgments=noisy_judgments(("rules", "smt"))))
    assert "People prefer rules to smt." in findings
    assert "BLEU, chrF, chrF++, TER and WER prefer smt, but people significantly prefer rules." in findings


def test_a_few_judgments_pass_no_verdict_on_a_metric():
    findings = findings_of(make_study(names="abcde", judgments=noisy_judgments("abcde", size=3)))
    assert "No metric can be recommended" in findings


def test_a_campaign_of_too_many_systems_is_refused_at_once():
    test_set = make_test_set(size=1, systems=[f"s{n}" for n in range(121)])
    with pytest.raises(InputError, match="up to 120 systems"):
        report_of(make_judged_campaign(test_set, []))


def test_a_close_pair_says_how_many_more_judgments_it_needs():
    verdicts = [1] * 20 + [-1] * 12
    campaign = make_study(
        names=("a", "b"), judgments=[(n, "a", "b", "Ann", v) for n, v in enumerate(verdicts, 1)]
    )
    findings = findings_of(campaign)
    assert "a against b is too close to call" in findings
    assert "about 110 more judgments" in findings
    assert "more than the test set has left" in findings


def test_outside_scores_and_combinations_stand_beside_the_built_in_metrics(study):
    save_scores(study.test_set, "errors", {"alpha": [1] * 40, "beta": [2] * 20 + [None] * 20}, False)
    save_combination(study.test_set, "mine", ["bleu", "ter"])
    finish_scoring(study.test_set)
    report = report_of(study)
    covered = [v for segment, *pair, _, v in noisy_judgments() if pair == ["alpha", "beta"] and segment <= 20]
    errors = report["metrics"]["errors"]["coincidence"]["all"]
    assert (errors["hits"], errors["total"]) == (covered.count(1), 40)
    assert report["metrics"]["mine"]["coincidence"]["all"]["total"] == 240
    assert report["metric_comparison"]["sentences"]["total"] == 240
    assert "errors" not in report["metric_search"]["parts"]


def test_scores_that_are_still_to_come_are_null_and_said():
    campaign = make_judged_campaign(make_texts(), noisy_judgments())
    early = report_of(campaign)
    assert early["scores"]["full"]["alpha"]["bleu"] is None
    assert any(note.startswith("Not scored yet for BLEU") for note in early["notes"])
    finish_scoring(campaign.test_set)
    assert report_of(campaign)["scores"]["full"]["alpha"]["bleu"] > 50


def test_a_live_campaign_with_remarks_and_identical_items():
    systems = {
        "zeta": ["gleich", *(f"Fassung 0 {n}" for n in range(19))],
        "eta": ["gleich", *["Fassung 1"] * 19],
    }
    campaign = start_campaign(make_test_set(systems=systems), reasons="grammar\nstyle", evaluators=2)
    careful, lefty = people_of(campaign)
    careful.put(careful.pairs()[0], skip="garbled")
    careful.judge(limit=2, comment="clumsy", reasons=["style"], seconds=4)
    lefty.judge(lambda pair: "left")

    report = report_of(campaign)
    (pair,), remarks = report["pairs"], report["remarks"]
    assert (sum(pair["all"].values()), pair["all"]["tied"], pair["identical"]) == (21, 0, 1)
    assert [row["text"] for row in remarks["comments"] + remarks["skips"]] == ["clumsy", "clumsy", "garbled"]
    assert remarks["reasons"][1] == {"reason": "style", "count": 2, "against": {"eta": 2, "zeta": 0}}
    first, second = report["evaluators"]
    assert (first["side_biased"], second["side_biased"], second["left"]) == (
        False,
        True,
        {"hits": 19, "total": 19},
    )
    assert any("provisional" in note for note in report["notes"])
    assert "(seed 1)" in report["methods"]


def test_a_campaign_that_stops_by_itself_gets_anytime_valid_statistics(study):
    fixed = report_of(study)
    Campaign.objects.update(auto_stop=True)
    anytime = report_of(Campaign.objects.get())
    assert all(a["test"]["p"] > b["test"]["p"] for a, b in zip(anytime["pairs"], fixed["pairs"], strict=True))
    assert "anytime-valid" in anytime["methods"]
    assert any("anytime-valid" in note for note in anytime["notes"])


def test_an_adaptive_campaign_reports_the_winner_that_it_stopped_for():
    campaign = start_campaign(make_test_set(size=60), adaptive=True, auto_stop=True, overlap=1, evaluators=1)
    assert report_of(campaign)["winner"] is None
    people_of(campaign)[0].judge()
    jobs.run_pending()
    report = report_of(Campaign.objects.get())
    assert report["winner"] == "alpha"
    assert any("chooses its pairs" in note for note in report["notes"])


def test_a_campaign_with_a_stored_report_can_be_deleted(study):
    report_of(study)
    study.share_links.create()
    delete_test_set(study.test_set)
    assert not StoredReport.objects.exists()
