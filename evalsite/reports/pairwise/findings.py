"""What the people's verdicts show: who won, and how surely."""

from math import comb

from assessments.analysis.figures import PairSide, Rank
from assessments.words import count

from ..figures import OTHER_SIDE, Data, Finding, JudgedPair, ahead_by_ranking, is_connected, judged_pairs
from ..wording import systems
from ..wording.answers import agreement_answer, metric_answer, nothing_judged
from ..wording.metric_findings import metric_findings
from ..wording.phrases import agreeing, by_items, finding, listing, p_value, percent
from ..wording.systems import PAIRS_TOLD_ONE_BY_ONE, reach
from .figures import habits_in


def list_findings(data: Data) -> list[Finding]:
    """The first three answer the lead's questions, and need no statistics to read."""
    if not data["counts"]["judgments"]:
        return [nothing_judged(data)]
    answers = _first_place(data), agreement_answer(data, _side_bias(data)), metric_answer(data)
    return [*answers, *_pairs(data), *metric_findings(data)]


def list_notes(data: Data) -> list[str]:
    judged = len(judged_pairs(data["pairs"]))
    possible = comb(sum(bool(row["rank_range"]) for row in data["ranking"]), 2)
    uneven = (
        f"Only {judged:,} of the {possible:,} possible pairs have judgments, so the systems have met "
        "different opponents. Expected wins, and the correlations with them, depend on that."
    )
    return [uneven] if judged < possible else []


def _first_place(data: Data) -> Finding:
    ranked = [row for row in data["ranking"] if row["rank_range"]]
    judged = judged_pairs(data["pairs"])
    if not any(pair["all"]["system1"] or pair["all"]["system2"] for pair in judged):
        ties = f"Every verdict is a tie, in {count(data['counts']['judgments'], 'judgment')}."
        return systems.no_difference(ties)
    if len(judged) == 1:
        return _pair(data, judged[0], "winner")
    if not is_connected(data["ranking"]):
        return systems.not_connected(data, ranked, "Judge a pair from two groups to join them.")
    if data["winner"]:
        return systems.sure_winner(data, ranked, _expected_wins(ranked[0]))
    return systems.upset(data, ranked) or _open_race(data, ranked)


def _open_race(data: Data, ranked: list[Rank]) -> Finding:
    leader, rival = ranked[0]["system"], systems.rivals_of_first(ranked)[0]
    pairs = {frozenset((pair["system1"], pair["system2"])): pair for pair in judged_pairs(data["pairs"])}
    if not (duel := pairs.get(frozenset((leader, rival)))):
        outlook = f"{leader} and {rival} have not been compared directly: that pair would tell most."
    elif len(data["pairs"]) > PAIRS_TOLD_ONE_BY_ONE:
        side = _leading(duel)
        first, second = duel[side], duel[OTHER_SIDE[side]]
        outlook = f"Head to head, {first} against {second} stands at {_score(duel, side)}."
    else:
        outlook = ""
    strengths = {row["system"]: row["strength"] for row in ranked if row["strength"] is not None}
    level = [system for system, strength in strengths.items() if abs(strength - strengths[leader]) < 1e-9]
    return systems.too_close(
        ranked,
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


def _pairs(data: Data) -> list[Finding]:
    judged = judged_pairs(data["pairs"])
    if len(judged) == 1 or not any(pair["all"]["system1"] or pair["all"]["system2"] for pair in judged):
        return []
    return systems.pairs(data, _pair, "also uses results against third systems")


def _pair(data: Data, pair: JudgedPair, kind: str) -> Finding:
    ahead, p = ahead_by_ranking(data, pair), pair["test"]["p_holm"]
    side = ahead or _leading(pair)
    first, second = pair[side], pair[OTHER_SIDE[side]]
    surely = "" if kind == "winner" else f" ({p_value(data, p)})"
    evidence = f"The judgments stand at {_score(pair, side)}{surely}."
    if pair["test"]["winner"]:
        chance = systems.by_chance(p) if kind == "winner" else ""
        return finding(kind, f"People prefer {first} to {second}.", evidence, chance, reach(data))
    if ahead:
        why = "That alone would not decide it, but their results against the other systems do."
        return systems.ranked_above(kind, first, second, evidence, why, reach(data))
    return systems.open_pair(kind, first, second, evidence, _outlook(data, pair))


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
    segments = systems.new_segments(data, test["more_segments"], sum(test["items"].values()))
    return (
        f"If the lead is real, about {test['more_judgments']:,} more judgments of this pair would settle it, "
        f"on {segments}."
    )


def _side_bias(data: Data) -> str:
    names = [row["evaluator"] for row in habits_in(data) if row["side_biased"]]
    return f"{listing(names)} {agreeing(names, 'favours', 'favour')} one side of the screen." if names else ""
