import pytest

from evalsite.reports.store import current_report
from tests.assessments.protocols.pairwise.test_adaptive import judge, start


@pytest.mark.django_db
def test_the_report_names_the_winner_that_closed_the_campaign():
    campaign = start({"a": 0, "b": 1, "c": 0.5, "d": -1}, auto_stop=True)
    judge(campaign)
    first, second, *_ = current_report(campaign).data["ranking"]
    assert campaign.state == "closed"
    assert (first["system"], first["rank_range"], second["rank_range"][0]) == ("b", [1, 1], 2)
