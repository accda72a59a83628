"""No finding, note or caption may claim more than the data shows."""

import pytest
from django.urls import reverse

from assessments.formats.files import File
from assessments.imports.importing import import_judgments
from evalsite.reports.exports import export
from evalsite.reports.options import Options
from evalsite.reports.store import current_report
from metrics.runs.custom import save_scores
from tests.assessments.judging.people import start_campaign

from .studies import findings_of, make_study, report_of

pytestmark = pytest.mark.django_db


def duels(pairs, verdicts, people=("Ann",)):
    """Each pair is two letters, and gets the same verdicts."""
    return [(n, *pair, who, v) for pair in pairs for n, v in enumerate(verdicts, 1) for who in people]


def table_of(campaign, key, file_format="text", **options):
    return export([current_report(campaign, Options(**options))], file_format, key).decode()


def test_a_p_value_stands_beside_the_items_that_it_counts():
    judgments = duels(["ba", "ca", "cb"], [1] * 12 + [-1], ("Ann", "Bob"))
    findings = findings_of(make_study(names="abc", judgments=judgments))
    assert "24 to 2, with 0 ties; counting each sentence once, it is 12 to 1 (Holm's p = 0.010)" in findings
    assert "24 to 2; counting each sentence once, it is 12 to 1 (Holm's p = 0.010)" in findings


def test_a_dead_heat_has_no_leader_and_no_order_for_a_metric_to_miss():
    findings = findings_of(make_study(names="abc", judgments=duels(["ab", "ac", "bc"], [1, -1])))
    assert "a, b and c are exactly level." in findings
    assert "The people have not yet shown a clear preference between systems" in findings
    assert "no telling how many more judgments" in findings


def test_a_winner_is_not_said_to_beat_a_system_that_nobody_judged():
    findings = findings_of(make_study(names="abcd", judgments=duels(["ab", "ac", "bc"], [1] * 30)))
    assert "a is the best of the systems that were judged." in findings


def test_a_winner_is_never_too_close_to_call_against_a_rival():
    judgments = duels(["ac"], [1] * 40) + duels(["ab"], [1, 1, -1] * 4) + duels(["bc"], [1, -1] * 20)
    campaign = make_study(names="abc", judgments=judgments)
    assert "a is the best system." in (findings := findings_of(campaign))
    assert "All results together put a above b." in findings
    assert "a against b is too close" not in findings
    assert "a, by the ranking" in table_of(campaign, "significance")


def test_preferences_that_run_in_a_circle_are_not_called_close():
    findings = findings_of(make_study(names="abc", judgments=duels(["ab", "bc", "ca"], [1] * 20)))
    assert "run in a circle" in findings
    assert "too close" not in findings


def test_a_leader_that_lost_a_pair_is_no_circle():
    judgments = duels(["ab"], [1, 1, 1, 1, -1] * 8) + duels(["bc", "bd"], [1] * 40)
    judgments += duels(["ac", "ad", "cd"], [1, -1] * 20)
    answer = report_of(make_study(names="abcd", judgments=judgments))["findings"][0]
    assert answer["headline"] == "No system is surely the best."
    assert answer["detail"] == "b is ranked first by all its results, but head to head people prefer a."


def test_a_domain_without_judgments_does_not_ask_for_evaluators():
    campaign = make_study(names="ab", judgments=duels(["ab"], [1]), domains=["news"] * 20 + ["chat"] * 20)
    (finding,) = report_of(campaign, domain="chat")["findings"]
    assert finding["headline"] == "No judgment counts in the domain “chat”."


def test_groups_that_never_met_test_a_metric_on_their_own_pairs():
    findings = findings_of(make_study(names="abcdef", judgments=duels(["ab", "cd", "ef"], [1] * 30 + [-1])))
    assert "Over 3 pairs of 6 systems and 31 segments" in findings
    assert "only the pairs that met count, and the correlations mean little" in findings


def test_a_baseline_design_is_named_in_the_notes_and_the_methods():
    report = report_of(make_study(names="abcd", judgments=duels(["ab", "ac", "ad"], [1, 1, -1])))
    assert any(note.startswith("Only 3 of the 6 possible pairs") for note in report["notes"])
    assert "The judgments cover 3 of the 6 pairs of systems." in report["methods"]


def test_evaluators_who_oppose_each_other_are_said_to():
    judgments = duels(["ab"], [1] * 20) + duels(["ab"], [-1] * 20, ["Bob"])
    assert "agree less often than chance" in findings_of(make_study(names="ab", judgments=judgments))


def test_segments_without_a_reference_are_said_to_be_missing():
    campaign = make_study(references={"ref": ["der Hund"] * 30 + [""] * 10})
    assert any("cover 30 of the 40 segments" in note for note in report_of(campaign)["notes"])
    assert "of 180 judgments that all compared metrics have scored" in findings_of(campaign)
    rows = [line.split(",") for line in table_of(campaign, "coincidence-by-pair", "csv").splitlines()]
    assert [row[3] for row in rows if row[2] == "All"] == ["80"] * 3  # The checks need no reference.


def test_scores_of_different_segments_contradict_nobody():
    campaign = make_study(names="ab", judgments=duels(["ab"], [1] * 20))
    save_scores(campaign.test_set, "errors", {"a": [1] * 20 + [9] * 20, "b": [2] * 20 + [None] * 20}, False)
    report = report_of(campaign)
    assert report["contradictions"] == []
    assert any(note.startswith("errors covers other segments for one system") for note in report["notes"])


def test_scores_from_0_to_1_keep_the_digits_that_tell_them_apart():
    campaign = make_study(names="ab", judgments=duels(["ab"], [1] * 20))
    save_scores(campaign.test_set, "comet", {"a": [0.8, 0.9022] * 20, "b": [0.804, 0.902] * 20})
    assert "0.8511" in table_of(campaign, "scores-full")
    assert "+0.0001" in table_of(campaign, "headroom")


def test_a_table_of_one_domain_says_so_on_its_own(study, lead_client):
    table = table_of(study, "scores-full", "latex", domain="chat")
    assert "Only the domain ``chat'' is counted." in table
    assert "full test set" not in table
    file = lead_client.get(reverse("report_file", args=[study.pk, "ranking", "csv"]), {"domain": "chat"})
    assert "study-chat-ranking.csv" in file.headers["Content-Disposition"]


def test_the_methods_do_not_claim_the_campaigns_design_for_imported_judgments():
    campaign = start_campaign()
    assert "imported" not in report_of(campaign)["methods"]
    rows = b"segment,system1,system2,evaluator,verdict\n1,alpha,beta,Ann,tied\n"
    import_judgments(campaign, File("more.csv", rows))
    assert "includes 1 judgment imported from elsewhere" in report_of(campaign)["methods"]
