"""What the people's verdicts show: who won, how surely, and whether the evaluators agree."""

from itertools import groupby

from .metric_findings import metric_findings
from .phrases import (
    Data,
    Finding,
    agreeing,
    by_items,
    count,
    finding,
    is_connected,
    listing,
    p_value,
    percent,
    with_interval,
)

PAIRS_TOLD_ONE_BY_ONE = 3
KAPPA_WORDS = (
    (0.8, "agree almost perfectly"),
    (0.6, "agree well"),
    (0.4, "agree moderately"),
    (0.2, "agree more than by chance, but often differ"),
    (0, "agree only slightly"),
)


def list_findings(data: Data) -> list[Finding]:
    if not data["counts"]["judgments"]:
        advice = "Send the evaluators their links, or import judgments, and this report fills in."
        return [finding("winner", "There are no judgments to count yet.", advice)]
    return [_first_place(data), *_pairs(data), _agreement(data), *metric_findings(data)]


def _first_place(data: Data) -> Finding:
    ranked = [row for row in data["ranking"] if row["rank_range"]]
    judged = [pair for pair in data["pairs"] if pair["test"]]
    if not any(pair["all"]["system1"] or pair["all"]["system2"] for pair in judged):
        ties = f"Every verdict is a tie, in {count(data['counts']['judgments'], 'judgment')}."
        return finding("winner", "People see no difference between the systems.", ties)
    if len(judged) == 1:
        return _pair(data, judged[0], "winner")
    if not is_connected(data):
        groups = [listing(row["system"] for row in rows) for _, rows in groupby(ranked, lambda r: r["group"])]
        return finding(
            "winner",
            "The systems are not connected, so there is no overall winner.",
            f"No judgment compares these groups with each other: {'; '.join(groups)}.",
            "Each group is ranked on its own. Judge a pair from two groups to join them.",
        )
    if data["winner"]:
        best = "system" if len(ranked) == len(data["ranking"]) else "of the systems that were judged"
        return finding(
            "winner",
            f"{data['winner']} is the best {best}.",
            "It is ahead of every other with 95% confidence.",
            _expected_wins(ranked[0]),
            _unconfirmed(data),
        )
    return _open_race(data, ranked)


def _open_race(data: Data, ranked: list[Data]) -> Finding:
    leader = ranked[0]["system"]
    rivals = [row["system"] for row in ranked[1:] if row["rank_range"][0] == 1] or [ranked[1]["system"]]
    pairs = {frozenset((pair["system1"], pair["system2"])): pair for pair in data["pairs"]}
    duels = [(rival, pairs.get(frozenset((leader, rival)))) for rival in rivals]
    rival, duel = next(
        ((r, p) for r, p in duels if not (p and p["test"] and p["test"]["winner"])), ("", None)
    )
    if not rival:
        outlook = f"{leader}'s direct comparisons are settled, but no system is surely above all the others."
    elif not (duel and duel["test"]):
        outlook = f"{leader} and {rival} have not been compared directly: that pair would tell most."
    elif len(data["pairs"]) > PAIRS_TOLD_ONE_BY_ONE:
        first, second = _leader_first(duel)
        outlook = (
            f"Head to head, {duel[first]} against {duel[second]} stands at {_score(duel)}. "
            f"{_outlook(data, duel)}"
        )
    else:
        outlook = ""
    level = [row["system"] for row in ranked if abs(row["strength"] - ranked[0]["strength"]) < 1e-9]
    return finding(
        "winner",
        f"First place is too close to call between {listing([leader, *rivals])}.",
        f"{listing(level)} are exactly level."
        if len(level) > 1
        else f"{leader} is ranked first, but not surely.",
        outlook,
    )


def _expected_wins(row: Data) -> str:
    if row["expected_wins"] is None:
        return ""
    return (
        f"Averaged over its opponents, it wins {percent(row['expected_wins'])} of the verdicts that are not "
        "ties."
    )


def _unconfirmed(data: Data) -> str:
    """The ranking also uses results against third systems, so it can be surer than a direct comparison."""
    rivals = [
        pair[other]
        for pair in data["pairs"]
        for side, other in (("system1", "system2"), ("system2", "system1"))
        if pair[side] == data["winner"] and pair["test"] and pair["test"]["winner"] != side
    ]
    if not rivals:
        return ""
    return f"That rests on all results together: head to head, it has not surely beaten {listing(rivals)}."


def _pairs(data: Data) -> list[Finding]:
    judged = [pair for pair in data["pairs"] if pair["test"]]
    if len(judged) == 1 or not any(pair["all"]["system1"] or pair["all"]["system2"] for pair in judged):
        return []
    if len(data["pairs"]) <= PAIRS_TOLD_ONE_BY_ONE:
        return [_pair(data, pair, "pair") for pair in sorted(judged, key=lambda pair: pair["test"]["p"])]
    settled = sum(bool(pair["test"]["winner"]) for pair in judged)
    ranked = [row for row in data["ranking"] if row["cluster"]]
    clusters = [[row["system"] for row in rows] for _, rows in groupby(ranked, lambda row: row["cluster"])]
    last = f"{listing(clusters[-1])} {agreeing(clusters[-1], 'is', 'are')} surely behind all the others."
    return [
        finding(
            "pairs",
            f"{settled or 'None'} of the {len(judged)} judged pairs {'is' if settled < 2 else 'are'} "
            "settled head to head.",
            f"{'Each other pair' if settled else 'Each'} is too close to call; the significance table says "
            "what it would take."
            if settled < len(judged)
            else "",
            f"The ranking falls into {len(clusters)} clusters, and {last}"
            if len(clusters) > 1
            else "The rank ranges overlap from top to bottom, so the systems form one cluster.",
        )
    ]


def _pair(data: Data, pair: Data, kind: str) -> Finding:
    first, second = (pair[side] for side in _leader_first(pair))
    evidence = f"{_score(pair)} ({p_value(data, pair['test']['p_holm'])})."
    if pair["test"]["winner"]:
        return finding(kind, f"People prefer {first} to {second}.", f"The judgments stand at {evidence}")
    headline = f"{first} against {second} is too close to call."
    return finding(kind, headline, f"The judgments stand at {evidence}", _outlook(data, pair))


def _leader_first(pair: Data) -> tuple[str, str]:
    """By items, as the test counts, and then by judgments."""
    first, second = sorted(("system1", "system2"), key=lambda s: (-pair["test"]["items"][s], -pair["all"][s]))
    return first, second


def _score(pair: Data) -> str:
    wins, losses = (pair["all"][side] for side in _leader_first(pair))
    won, lost = (pair["test"]["items"][side] for side in _leader_first(pair))
    items = by_items((wins, losses), (won, lost))
    return f"{wins:,} to {losses:,}, with {count(pair['all']['tied'], 'tie')}{items}"


def _outlook(data: Data, pair: Data) -> str:
    test = pair["test"]
    if test["more_judgments"] is None:
        return (
            "Neither has a lead to speak of, so there is no telling how many more judgments would settle it."
        )
    unjudged = data["counts"]["segments"] - sum(test["items"].values())
    too_many = data["campaign"]["has_texts"] and test["more_segments"] > unjudged
    beyond = ", which is more than the test set has left" if too_many else ""
    return (
        f"If the lead is real, about {test['more_judgments']:,} more judgments of this pair would settle it, "
        f"on {count(test['more_segments'], 'new segment')}{beyond}."
    )


def _agreement(data: Data) -> Finding:
    agreement = data["evaluator_agreement"]
    biased = [row["evaluator"] for row in data["evaluators"] if row["side_biased"]]
    bias = (
        f"{listing(biased)} {agreeing(biased, 'favours', 'favour')} one side of the screen." if biased else ""
    )
    if not agreement["shared_items"]:
        why = "There is one evaluator" if data["counts"]["evaluators"] == 1 else "No item has two judgments"
        detail = f"{why}, so the Agreement view is empty."
        return finding("agreement", "Agreement between evaluators cannot be measured.", detail, bias)
    if agreement["kappa"] is None:
        detail = "Kappa and alpha are not defined when every verdict is a tie."
        return finding("agreement", "The evaluators always agree.", detail)
    interval = agreement["kappa_interval"]
    if not interval:
        headline = "Too few items have two judgments to say whether evaluators agree."
    elif interval[1] < 0:
        headline = "The evaluators agree less often than chance would have it."
    elif interval[0] <= 0:
        headline = "The evaluators cannot be shown to agree more than chance would have it."
    else:
        headline = (
            f"The evaluators {next(words for least, words in KAPPA_WORDS if agreement['kappa'] > least)}."
        )
    return finding(
        "agreement",
        headline,
        f"Two of them give an item the same verdict {percent(agreement['observed'])} of the time, where "
        f"chance gives {percent(agreement['by_chance'])}: kappa is "
        f"{with_interval(agreement['kappa'], interval)}.",
        bias,
    )
