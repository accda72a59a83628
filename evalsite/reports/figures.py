"""The figures that every protocol has, since each yields verdicts on pairs. They are the report's JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict, TypeVar, cast

from assessments.analysis.figures import (
    Agreement,
    EvaluatorPair,
    Interval,
    OverallRank,
    PairSide,
    PairTest,
    Rank,
)
from metrics.meta import figures as meta

Row = TypeVar("Row", Rank, OverallRank)
View = Literal["agreement", "all"]
OTHER_SIDE: dict[PairSide, PairSide] = {"system1": "system2", "system2": "system1"}


class Settings(TypedDict):
    margin: float
    domain: str | None
    anytime_valid: bool
    unit: str
    holds_for_documents: int
    alpha: float
    resamples: int
    resampling_seed: int
    folds: int
    fewest_systems_for_correlation: int


class Totals(TypedDict):
    """A protocol adds its own."""

    judgments: int  # verdicts on pairs, whether given or implied
    items: int
    agreed_items: int
    disputed_items: int
    judged_segments: int
    judged_documents: int
    segments: int
    test_set_segments: int
    sampled_segments: int
    evaluators: int
    repeats: int
    late: int
    left_out: int
    identical: int
    reused: int  # of the judgments or ratings that count
    reused_again: int  # those of them that already count for other systems with the same texts


class Headroom(TypedDict):
    people: meta.PeopleHeadroom | None
    metrics: dict[str, meta.MetricHeadroom]


class PairNames(TypedDict):
    system1: str
    system2: str


class PairVotes(PairNames):
    agreement: dict[str, int]
    all: dict[str, int]
    identical: int
    headroom: Headroom


class PairFigures(PairVotes):
    test: PairTest | None
    coincidence: dict[str, dict[str, meta.CrossTable]] | None  # by metric and view


class JudgedPair(PairVotes):
    test: PairTest
    coincidence: dict[str, dict[str, meta.CrossTable]]


class SettledPair(TypedDict):
    preferred: str
    other: str
    wins: int
    losses: int
    items_won: int
    items_lost: int
    p_holm: float
    lead: NotRequired[float]  # in points of the people's score, where they give one
    sides: dict[str, int]  # by metric: 1 if it picks the people's winner, -1 the loser, 0 neither
    metrics: list[str]  # those that pick the loser


class EvaluatorFigures(TypedDict):
    """A protocol adds what it knows of their habits."""

    evaluator: str
    left_out: bool
    judgments_left_out: int


class Quote(TypedDict):
    """A protocol adds which systems it is about."""

    segment: int
    evaluator: str
    id: NotRequired[int]  # Stored in place of the text, which `Report` looks up on each reading.
    text: NotRequired[str]


class Reason(TypedDict):
    reason: str
    count: int
    against: NotRequired[dict[str, int]]  # by system, where a verdict has a loser


class Remarks(TypedDict):
    comment_count: int
    comments: list[Quote]
    skip_count: int
    skips: list[Quote]
    reasons: list[Reason]


class Figures(TypedDict):
    """What is stored. There, each evaluator's id stands in place of their name."""

    settings: Settings
    counts: Totals
    domains: list[str]
    systems: list[str]
    winner: str | None
    ranking: list[Rank]
    pairs: list[PairFigures]
    evaluator_agreement: Agreement
    evaluators: Sequence[EvaluatorFigures]
    evaluator_pairs: list[EvaluatorPair]
    evaluator_pair_count: int
    scores: dict[str, meta.SystemScores]  # "full" and "judged"
    missing_scores: list[meta.MissingScore]
    partial_scores: list[meta.PartialScore]
    metrics: dict[str, meta.MetricFigures]
    metric_comparison: meta.Comparisons
    metric_search: meta.Search | None
    remarks: Remarks
    contradictions: list[SettledPair]
    recommendation: dict[meta.Use, str | None]
    recommendation_details: dict[meta.Use, meta.Leader | None]


class Design(TypedDict):
    sampling: str
    seed: int
    overlap: int
    earlier_sample: bool


class CampaignFacts(TypedDict):
    name: str
    protocol: str
    test_set: str
    languages: list[str]
    has_texts: bool  # Without texts, the number of segments is only the highest that was judged.
    state: str
    provisional: bool
    planned_judgments: int
    simulated: bool
    adaptive: bool
    auto_stop: bool
    design: Design | None  # Imported judgments were drawn by none.


class Finding(TypedDict):
    kind: str
    section: str
    headline: str
    detail: str


class Terms(TypedDict):
    """What a protocol calls things, so that shared words are true of it. Nouns are singular."""

    given: str  # What an evaluator gives. `counts` has their number under the plural.
    judged: str  # What an evaluator has done to a segment.
    verdict: str  # One of the All view.
    verdict_rule: str  # Where verdicts come from, if that needs saying.
    planned: str  # What a plan counts.
    standing: Literal["expected_wins", "score"]  # The key in `ranking` that metrics should follow.
    standings: str  # Those figures, in a sentence.
    are_shares: bool
    higher_is_better: bool


class Data(Figures):
    """The stored figures with today's names, and the words."""

    campaign: CampaignFacts
    terms: Terms
    out_of_date: bool
    findings: list[Finding]
    notes: list[str]
    methods: str


def given(data: Data) -> int:
    """How many counted judgments or ratings there are."""
    return cast(dict[str, int], data["counts"])[f"{data['terms']['given']}s"]


def standing(data: Data, row: Rank) -> tuple[float | None, Interval]:
    """The people's figure for a system."""
    key = data["terms"]["standing"]
    return row[key], cast(dict[str, Interval], row)[f"{key}_interval"]


def ahead_by_ranking(data: Data, pair: PairFigures | JudgedPair) -> PairSide | None:
    """The side of an unsettled pair that the ranking puts surely ahead."""
    if pair["test"] and pair["test"]["winner"]:
        return None
    above = {row["system"]: row["surely_above"] for row in data["ranking"]}
    return next((side for side, other in OTHER_SIDE.items() if pair[other] in above[pair[side]]), None)


def judged_pairs(pairs: list[PairFigures]) -> list[JudgedPair]:
    return [cast(JudgedPair, pair) for pair in pairs if pair["test"]]


def ranked(ranking: Sequence[Row]) -> list[tuple[Row, int, int]]:
    """The systems that were judged, each with its best and its worst possible rank."""
    return [(row, span[0], span[1]) for row in ranking if (span := row["rank_range"])]


def scored_metrics(data: Figures) -> dict[str, meta.MetricFigures]:
    return {key: metric for key, metric in data["metrics"].items() if metric["coincidence"]["all"]["total"]}


def possible_metrics(data: Figures) -> dict[str, meta.MetricFigures]:
    """A metric that no system can have is explained in the notes, and stands in no table."""
    impossible = Counter(row["metric"] for row in data["missing_scores"] if row["status"] == "impossible")
    return {key: metric for key, metric in data["metrics"].items() if impossible[key] < len(data["systems"])}


def gaps_in(data: Figures) -> dict[str, meta.PartialScore]:
    """By key, the metrics that leave segments out."""
    return {row["metric"]: row for row in data["partial_scores"]}


def is_connected(ranking: Sequence[Row]) -> bool:
    return all(row["group"] in (1, None) for row in ranking)
