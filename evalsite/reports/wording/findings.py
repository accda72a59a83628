"""What the people's verdicts show: who won, how surely, and whether the evaluators agree."""

from itertools import groupby

from .metric_answer import metric_answer
from .metric_findings import metric_findings
from .phrases import (
    Data,
    Finding,
    agreeing,
    ahead_by_ranking,
    by_items,
    count,
    finding,
    is_connected,
    listing,
    p_value,
    percent,
    reach,
    tests_documents,
)

PAIRS_TOLD_ONE_BY_ONE = 3
RIVALS_NAMED = 5
KAPPA_WORDS = (
    (0.8, "The evaluators can be relied on: they agree almost perfectly."),
    (0.6, "The evaluators can be relied on: they agree well."),
    (0.4, "Taken together the evaluators can be relied on: they agree moderately."),
    (0.2, "Taken together the evaluators can be relied on, though they often differ."),
    (0, "The evaluators agree only slightly, so rely on large totals alone."),
)


def list_findings(data: Data) -> list[Finding]:
    """The first three answer the lead's questions, and need no statistics to read."""
    if not data["counts"]["judgments"]:
        return [_nothing_judged(data)]
    return [_first_place(data), _agreement(data), metric_answer(data), *_pairs(data), *metric_findings(data)]


def _nothing_judged(data: Data) -> Finding:
    if domain := data["settings"]["domain"]:
        advice = "Choose another domain, or all of them."
        return finding("winner", f"No judgment counts in the domain “{domain}”.", advice)
    advice = (
        "Count an evaluator again, and this report fills in."
        if data["counts"]["left_out"]
        else "Send the evaluators their links, or import judgments, and this report fills in."
    )
    return finding("winner", "There are no judgments to count yet.", advice)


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
            reach(data),
        )
    return _open_race(data, ranked)


def _open_race(data: Data, ranked: list[Data]) -> Finding:
    leader = ranked[0]["system"]
    unbeaten = [row for row in ranked[1:] if row["system"] not in ranked[0]["surely_above"]] or ranked[1:2]
    rivals = [row["system"] for row in [r for r in unbeaten if r["rank_range"][0] == 1] or unbeaten]
    pairs = {frozenset((pair["system1"], pair["system2"])): pair for pair in data["pairs"]}
    duels = [pair if (pair := pairs.get(frozenset((leader, r)))) and pair["test"] else None for r in rivals]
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
        sides = _leader_first(duel)
        outlook = f"Head to head, {duel[sides[0]]} against {duel[sides[1]]} stands at {_score(duel, sides)}."
    else:
        outlook = ""
    level = [row["system"] for row in ranked if abs(row["strength"] - ranked[0]["strength"]) < 1e-9]
    return finding(
        "winner",
        f"First place is too close to call between {listing([leader, *rivals], most=RIVALS_NAMED)}.",
        f"{listing(level)} are exactly level."
        if len(level) > 1
        else f"{leader} is ranked first by all its results, but not surely.",
        outlook,
        _outlook(data, duel) if duel and outlook and duel[_leader_first(duel)[0]] == leader else "",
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
    indirect = any(
        data["winner"] in (pair["system1"], pair["system2"]) and ahead_by_ranking(data, pair)
        for pair in data["pairs"]
    )
    return "That rests on all results together, and not only on its direct comparisons." if indirect else ""


def _pairs(data: Data) -> list[Finding]:
    judged = [pair for pair in data["pairs"] if pair["test"]]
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


def _pair(data: Data, pair: Data, kind: str) -> Finding:
    ahead, p = ahead_by_ranking(data, pair), pair["test"]["p_holm"]
    sides = (ahead, "system2" if ahead == "system1" else "system1") if ahead else _leader_first(pair)
    first, second = (pair[side] for side in sides)
    evidence = f"The judgments stand at {_score(pair, sides)}" + (
        "." if kind == "winner" else f" ({p_value(data, p)})."
    )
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


def _leader_first(pair: Data) -> tuple[str, str]:
    """By items, as the test counts, and then by judgments."""
    first, second = sorted(("system1", "system2"), key=lambda s: (-pair["test"]["items"][s], -pair["all"][s]))
    return first, second


def _score(pair: Data, sides: tuple[str, str]) -> str:
    wins, losses = (pair["all"][side] for side in sides)
    won, lost = (pair["test"]["items"][side] for side in sides)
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
    where = " from other documents" if tests_documents(data) else ""
    return (
        f"If the lead is real, about {test['more_judgments']:,} more judgments of this pair would settle it, "
        f"on {count(test['more_segments'], 'new segment')}{where}{beyond}."
    )


def _agreement(data: Data) -> Finding:
    agreement = data["evaluator_agreement"]
    biased = [row["evaluator"] for row in data["evaluators"] if row["side_biased"]]
    bias = (
        f"{listing(biased)} {agreeing(biased, 'favours', 'favour')} one side of the screen." if biased else ""
    )
    if not agreement["shared_items"]:
        alone = data["counts"]["evaluators"] == 1
        why = "There is one evaluator." if alone else "No two of them have judged the same translations."
        return finding("agreement", "Agreement between evaluators cannot be measured.", why, bias)
    if agreement["kappa"] is None:
        return finding("agreement", "The evaluators always agree.", "Every verdict is a tie.")
    interval = agreement["kappa_interval"]
    if not interval:
        headline = "Too little was judged twice to say whether evaluators agree."
    elif interval[1] < 0:
        headline = "The evaluators agree less often than chance would have it."
    elif interval[0] <= 0:
        headline = "The evaluators cannot be shown to agree more than chance would have it."
    else:
        headline = next(words for least, words in KAPPA_WORDS if agreement["kappa"] > least)
    return finding(
        "agreement",
        headline,
        f"Two of them give the same verdict {percent(agreement['observed'])} of the time, where chance "
        f"gives {percent(agreement['by_chance'])}.",
        bias,
    )
