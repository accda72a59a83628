"""What the people's verdicts show: who won, and how surely."""

from itertools import groupby

from assessments.analysis.figures import PairSide, Rank

from ..figures import OTHER_SIDE, Data, Finding, JudgedPair, is_connected, judged_pairs
from ..wording.answers import agreement_answer, metric_answer, nothing_judged
from ..wording.metric_findings import metric_findings
from ..wording.phrases import agreeing, by_items, count, finding, listing, p_value, percent
from .figures import ahead_by_ranking, habits_in, reach, tests_documents

PAIRS_TOLD_ONE_BY_ONE = 3
RIVALS_NAMED = 5


def list_findings(data: Data) -> list[Finding]:
    """The first three answer the lead's questions, and need no statistics to read."""
    if not data["counts"]["judgments"]:
        return [nothing_judged(data)]
    answers = _first_place(data), agreement_answer(data, _side_bias(data)), metric_answer(data)
    return [*answers, *_pairs(data), *metric_findings(data)]


def _first_place(data: Data) -> Finding:
    ranked = [row for row in data["ranking"] if row["rank_range"]]
    judged = judged_pairs(data["pairs"])
    if not any(pair["all"]["system1"] or pair["all"]["system2"] for pair in judged):
        ties = f"Every verdict is a tie, in {count(data['counts']['judgments'], 'judgment')}."
        return finding("winner", "People see no difference between the systems.", ties)
    if len(judged) == 1:
        return _pair(data, judged[0], "winner")
    if not is_connected(data["ranking"]):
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
            reach(data),
        )
    return _open_race(data, ranked)


def _open_race(data: Data, ranked: list[Rank]) -> Finding:
    leader = ranked[0]["system"]
    unbeaten = [row for row in ranked[1:] if row["system"] not in ranked[0]["surely_above"]] or ranked[1:2]
    rivals = [row["system"] for row in [r for r in unbeaten if 1 in (r["rank_range"] or [])] or unbeaten]
    pairs = {frozenset((pair["system1"], pair["system2"])): pair for pair in judged_pairs(data["pairs"])}
    duels = [pairs.get(frozenset((leader, rival))) for rival in rivals]
    if victors := [row["system"] for row in ranked if leader in row["surely_above"]]:
        upset = (
            f"{leader} is ranked first by all its results, but head to head people prefer {listing(victors)}."
        )
        return finding("winner", "No system is surely the best.", upset, reach(data))
    if any(duel and duel["test"]["winner"] for duel in duels):
        return finding(
            "winner",
            "No system is surely the best: the people's preferences run in a circle.",
            f"Among {listing([leader, *rivals])}, a system that beats one loses to another.",
            reach(data),
        )
    if not (duel := duels[0]):
        outlook = f"{leader} and {rivals[0]} have not been compared directly: that pair would tell most."
    elif len(data["pairs"]) > PAIRS_TOLD_ONE_BY_ONE:
        side = _leading(duel)
        first, second = duel[side], duel[OTHER_SIDE[side]]
        outlook = f"Head to head, {first} against {second} stands at {_score(duel, side)}."
    else:
        outlook = ""
    strengths = {row["system"]: row["strength"] for row in ranked if row["strength"] is not None}
    level = [system for system, strength in strengths.items() if abs(strength - strengths[leader]) < 1e-9]
    return finding(
        "winner",
        f"First place is too close to call between {listing([leader, *rivals], most=RIVALS_NAMED)}.",
        f"{listing(level)} are exactly level."
        if len(level) > 1
        else f"{leader} is ranked first by all its results, but not surely.",
        outlook,
        _outlook(data, duel) if duel and outlook and duel[_leading(duel)] == leader else "",
    )


def _expected_wins(row: Rank) -> str:
    if row["expected_wins"] is None:
        return ""
    return (
        f"Averaged over its opponents, it wins {percent(row['expected_wins'])} of the verdicts that are not "
        "ties."
    )


def _unconfirmed(data: Data) -> str:
    """The ranking also uses results against third systems, so it can be surer than a direct comparison."""
    indirect = any(
        data["winner"] in (pair["system1"], pair["system2"]) and ahead_by_ranking(data, pair)
        for pair in data["pairs"]
    )
    return "That rests on all results together, and not only on its direct comparisons." if indirect else ""


def _pairs(data: Data) -> list[Finding]:
    judged = judged_pairs(data["pairs"])
    if len(judged) == 1 or not any(pair["all"]["system1"] or pair["all"]["system2"] for pair in judged):
        return []
    if len(data["pairs"]) <= PAIRS_TOLD_ONE_BY_ONE:
        return [_pair(data, pair, "pair") for pair in sorted(judged, key=lambda pair: pair["test"]["p"])]
    settled = sum(bool(pair["test"]["winner"]) for pair in judged)
    indirect = sum(bool(ahead_by_ranking(data, pair)) for pair in judged)
    still_open = len(judged) - settled - indirect
    ranked = [row for row in data["ranking"] if row["cluster"]]
    clusters = [[row["system"] for row in rows] for _, rows in groupby(ranked, lambda row: row["cluster"])]
    last = f"{listing(clusters[-1])} {agreeing(clusters[-1], 'is', 'are')} surely behind all the others."
    return [
        finding(
            "pairs",
            f"{settled or 'None'} of the {len(judged)} judged pairs {'is' if settled < 2 else 'are'} "
            "settled head to head.",
            f"The ranking, which also uses results against third systems, decides {indirect:,} more."
            if indirect
            else "",
            f"{count(still_open, 'pair')} {'is' if still_open == 1 else 'are'} too close to call; the "
            "significance table says what it would take."
            if still_open
            else "",
            f"The ranking falls into {len(clusters)} clusters, and {last}"
            if len(clusters) > 1
            else "The rank ranges overlap from top to bottom, so the systems form one cluster.",
            reach(data),
        )
    ]


def _pair(data: Data, pair: JudgedPair, kind: str) -> Finding:
    ahead, p = ahead_by_ranking(data, pair), pair["test"]["p_holm"]
    side = ahead or _leading(pair)
    first, second = pair[side], pair[OTHER_SIDE[side]]
    surely = "" if kind == "winner" else f" ({p_value(data, p)})"
    evidence = f"The judgments stand at {_score(pair, side)}{surely}."
    if pair["test"]["winner"]:
        chance = _by_chance(p) if kind == "winner" else ""
        return finding(kind, f"People prefer {first} to {second}.", evidence, chance, reach(data))
    if ahead:
        why = "That alone would not decide it, but their results against the other systems do."
        return finding(kind, f"All results together put {first} above {second}.", evidence, why, reach(data))
    return finding(kind, f"{first} against {second} is too close to call.", evidence, _outlook(data, pair))


def _by_chance(p: float) -> str:
    studies = next(n for n in (1000, 100, 20) if p <= 1 / n)
    return f"Equal systems would show such a lead in at most 1 study in {studies:,}."


def _leading(pair: JudgedPair) -> PairSide:
    """By items, as the test counts, and then by judgments."""
    return max(OTHER_SIDE, key=lambda side: (pair["test"]["items"][side], pair["all"][side]))


def _score(pair: JudgedPair, side: PairSide) -> str:
    votes, items = ((tally[side], tally[OTHER_SIDE[side]]) for tally in (pair["all"], pair["test"]["items"]))
    return f"{votes[0]:,} to {votes[1]:,}, with {count(pair['all']['tied'], 'tie')}{by_items(votes, items)}"


def _outlook(data: Data, pair: JudgedPair) -> str:
    test = pair["test"]
    if test["more_judgments"] is None or test["more_segments"] is None:
        return (
            "Neither has a lead to speak of, so there is no telling how many more judgments would settle it."
        )
    unjudged = data["counts"]["segments"] - sum(test["items"].values())
    too_many = data["campaign"]["has_texts"] and test["more_segments"] > unjudged
    beyond = ", which is more than the test set has left" if too_many else ""
    where = " from other documents" if tests_documents(data) else ""
    return (
        f"If the lead is real, about {test['more_judgments']:,} more judgments of this pair would settle it, "
        f"on {count(test['more_segments'], 'new segment')}{where}{beyond}."
    )


def _side_bias(data: Data) -> str:
    names = [row["evaluator"] for row in habits_in(data) if row["side_biased"]]
    return f"{listing(names)} {agreeing(names, 'favours', 'favour')} one side of the screen." if names else ""
