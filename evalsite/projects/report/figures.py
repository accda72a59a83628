"""The figures of a project's report. They are its JSON. Test sets and systems go by name, metrics by key."""

from typing import NotRequired, TypedDict

from assessments.analysis.figures import Interval, OverallRank
from evalsite.reports.figures import Finding
from metrics.meta.figures import Leader, Use

HUMAN = "human"  # The people's result is a measure, beside the metrics.


class Measure(TypedDict):
    label: str
    higher_is_better: bool
    decimals: int
    is_share: bool
    signature: str
    same_segments: bool  # for every system. Otherwise its scores do not compare


class Detail(TypedDict):
    status: str  # done, pending, failed or impossible
    reason: NotRequired[str]
    interval: NotRequired[Interval]
    mark: NotRequired[str]  # "best", or "close" if not significantly worse than that
    segments: NotRequired[int]  # where a score rests on only some
    rank_range: NotRequired[list[int] | None]  # in the campaign's report


class People(TypedDict):
    name: str
    protocol: str
    given: str  # such as "8,242 ratings"
    simulated: bool
    provisional: bool
    connected: bool
    sequential: bool
    recommendation: dict[Use, str | None]
    recommendation_details: dict[Use, Leader | None]


class TestSetFigures(TypedDict):
    languages: list[str]
    segments: int
    holds_for_documents: int
    campaign: People | None
    references: list[str]  # those that people judged
    measures: dict[str, Measure]
    systems: dict[str, dict[str, float | None]]  # by system and measure
    details: dict[str, dict[str, Detail]]


class Advice(TypedDict):
    metric: str | None  # none unless one holds on at least half of the test sets
    tested_on: list[str]
    holds_on: list[str]  # where the campaign recommends it, or cannot tell it from what it recommends
    differs: dict[str, str | None]  # what is recommended on the others
    order: list[str]  # every metric that was tested, the most trusted first


class Figures(TypedDict):
    overall: list[OverallRank]
    overall_by: str | None  # the measure that it rests on
    winner: str | None
    rankings: dict[str, list[OverallRank]]  # by measure
    labels: dict[str, str]
    test_sets: dict[str, TestSetFigures]
    share_texts: bool
    recommendation: dict[Use, str | None]
    recommendation_details: dict[Use, Advice | None]


class Data(Figures):
    name: str
    out_of_date: bool
    findings: list[Finding]
    notes: list[str]
    methods: str


def measured(data: Figures, key: str) -> dict[str, TestSetFigures]:
    """The test sets on which some system has a score."""
    return {name: own for name, own in data["test_sets"].items() if _scored(own, key)}


def compared(data: Figures, key: str) -> dict[str, TestSetFigures]:
    """Those with a score of a ranked system, which are all that a ranking rests on."""
    systems = {row["system"] for row in data["rankings"].get(key, ()) if row["rank"]}
    return {name: own for name, own in data["test_sets"].items() if _scored(own, key) & systems}


def _scored(test_set: TestSetFigures, key: str) -> set[str]:
    return {name for name, row in test_set["systems"].items() if row.get(key) is not None}


def groups_in(ranking: list[OverallRank]) -> int:
    return max((row["group"] or 0 for row in ranking), default=0)
