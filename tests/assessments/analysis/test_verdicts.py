import numpy as np
import pytest

from assessments.analysis.verdicts import SYSTEM1, SYSTEM2, TIED, find, positions

from .examples import items_of

VOTES = {1: [SYSTEM1], 2: [TIED, TIED], 3: [SYSTEM2] * 3, 4: [SYSTEM1, SYSTEM1, TIED], 5: [SYSTEM1, SYSTEM2]}
ITEMS = items_of([(s, 0, 1, who, verdict) for s, votes in VOTES.items() for who, verdict in enumerate(votes)])


def test_all_counts_every_judgment():
    assert ITEMS.by_pair(ITEMS.views["all"]).tolist() == [[4, 3, 4]]


def test_agreement_counts_an_item_once_and_only_if_several_people_all_agree():
    assert ITEMS.by_pair(ITEMS.views["agreement"]).tolist() == [[0, 1, 1]]


def test_the_net_verdict_goes_to_the_side_with_more_votes():
    assert ITEMS.net.tolist() == [SYSTEM1, TIED, SYSTEM2, SYSTEM1, TIED]


def test_a_lookup_never_gives_a_neighbour():
    among = np.array([7, 3])
    assert find(np.array([3, 5, 7, 9]), among).tolist() == [1, -1, 0, -1]
    with pytest.raises(KeyError, match="5"):
        positions(np.array([3, 5]), among)
