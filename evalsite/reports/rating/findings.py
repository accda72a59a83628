"""What the people's ratings show: who won, and how surely."""

from collections.abc import Iterator

from assessments.analysis.figures import PairSide, Rank
from assessments.words import count

from ..figures import (
    OTHER_SIDE,
    Data,
    Finding,
    JudgedPair,
    ahead_by_ranking,
    given,
    is_connected,
    judged_pairs,
)
from ..wording import systems
from ..wording.answers import metric_answer, nothing_judged
from ..wording.metric_findings import metric_findings
from ..wording.phrases import finding, p_value, points
from ..wording.systems import PAIRS_TOLD_ONE_BY_ONE, reach
from .errors import error_findings
from .evaluators import agreement_answer
from .score_figures import scores_in, totals_in


def list_findings(data: Data) -> list[Finding]:
    """The first three answer the lead's questions, and need no statistics to read."""
    if not given(data):
        return [nothing_judged(data)]
    answers = _with_references(data, _first_place(data)), agreement_answer(data), metric_answer(data)
    return [*answers, *_pairs(data), *error_findings(data), *metric_findings(data)]


def list_notes(data: Data) -> Iterator[str]:
    totals = totals_in(data)
    if scores_in(data)["scoring"]["fitted"]:
        yield (
            "The systems were not all rated on the same segments, so their scores come from a fit that "
            "allows for how hard each segment is. Two systems are tested on the segments that both have."
        )
    if totals["copies"]:
        yield (
            f"Identical translations were rated once, which gives {count(totals['copies'], 'rating')} of the "
            f"{totals['ratings']:,}. Two such translations count as a tie."
        )
    if apart := totals["verdicts_from_means"]:
        yield (
            f"In {apart:,} of the {count(data['counts']['items'], 'comparison')} of two translations, nobody "
            "rated both. A difference there may be one between evaluators, which no interval allows for."
        )


def _first_place(data: Data) -> Finding:
    ranked = [row for row in data["ranking"] if row["rank_range"]]
    if len(ranked) == 1:
        return _alone(data, ranked[0])
    if not is_connected(data["ranking"]):
        return systems.not_connected(
            data, ranked, "Rate systems of two groups on the same segments to join them."
        )
    judged = judged_pairs(data["pairs"])
    if not any(
        pair["all"]["system1"] or pair["all"]["system2"] or pair["test"]["difference"] for pair in judged
    ):
        same = "On every segment, they have the same score."
        return systems.no_difference(same)
    if len(ranked) == 2:
        return _pair(data, judged[0], "winner")
    first, second = ranked[:2]
    scores = f"{_scores(data, first['score'])}, and {second['system']} {points(second['score'] or 0)}"
    if data["winner"]:
        return systems.sure_winner(data, ranked, f"It {scores}.")
    duel = next(
        (p for p in judged if {p["system1"], p["system2"]} == {first["system"], second["system"]}), None
    )
    is_open = duel and not duel["test"]["winner"] and duel[_leading(data, duel)] == first["system"]
    return systems.upset(data, ranked) or systems.too_close(
        ranked,
        f"{first['system']} {scores}.",
        _outlook(data, duel) if duel and is_open and len(data["pairs"]) > PAIRS_TOLD_ONE_BY_ONE else "",
    )


def _with_references(data: Data, found: Finding) -> Finding:
    """A reference is ranked like a system, but the reader asks which system to use."""
    references = scores_in(data)["scoring"]["references"]
    ranked = [row for row in data["ranking"] if row["rank_range"]]
    own = [row for row in ranked if row["system"] not in references]
    if ranked[0]["system"] not in references or not own or not is_connected(data["ranking"]):
        return found
    name, first = ranked[0]["system"], own[0]
    is_sure = all(row["system"] in first["surely_above"] for row in own[1:])
    lead = "is surely the best" if is_sure else "leads, but not surely"
    said = f"{name} is a reference." + f" Of the systems, {first['system']} {lead}." * (len(own) > 1)
    headline = f"People rate {name} best." if data["winner"] and len(ranked) > 2 else found["headline"]
    return finding("winner", headline, found["detail"], said)


def _alone(data: Data, row: Rank) -> Finding:
    ends = row["score_interval"]
    return finding(
        "winner",
        f"{row['system']} {_scores(data, row['score'])}.",
        f"With 95% confidence its score lies between {points(ends[0])} and {points(ends[1])}."
        if ends
        else "Too little is rated to say how sure that is.",
        reach(data),
        "No other system is rated, so there is nothing to compare it with.",
    )


def _scores(data: Data, score: float | None) -> str:
    if data["terms"]["higher_is_better"]:
        return f"scores {points(score or 0)} out of 100"
    return f"has {points(score or 0)} error points a segment"


def _pairs(data: Data) -> list[Finding]:
    judged = judged_pairs(data["pairs"])
    if len(judged) < 2 or not any(pair["test"]["difference"] for pair in judged):
        return []
    return systems.pairs(data, _pair, "goes by all scores and allows only for each system's own comparisons")


def _pair(data: Data, pair: JudgedPair, kind: str) -> Finding:
    ahead, test, side = ahead_by_ranking(data, pair), pair["test"], _leading(data, pair)
    first, second = pair[side], pair[OTHER_SIDE[side]]
    surely = "" if kind == "winner" else f" ({p_value(data, test['p_holm'])})"
    lead = (
        f"{first} is {points(abs(test['difference']))} points better"
        if test["difference"]
        else "They are level"
    )
    evidence = f"{lead} on average, over {count(test['segments'], 'segment')}{surely}."
    if test["winner"]:
        chance = systems.by_chance(test["p_holm"]) if kind == "winner" else ""
        return finding(kind, f"People rate {first} better than {second}.", evidence, chance, reach(data))
    if ahead:
        why = "That alone would not decide it."
        return systems.ranked_above(kind, pair[ahead], pair[OTHER_SIDE[ahead]], evidence, why, reach(data))
    return systems.open_pair(kind, first, second, evidence, _outlook(data, pair))


def _leading(data: Data, pair: JudgedPair) -> PairSide:
    lead = pair["test"]["difference"] * (1 if data["terms"]["higher_is_better"] else -1)
    return "system1" if lead >= 0 else "system2"


def _outlook(data: Data, pair: JudgedPair) -> str:
    if (more := pair["test"]["more_segments"]) is None:
        return ""
    segments = systems.new_segments(data, more, pair["test"]["segments"])
    return f"If the lead is real, settling it would take ratings of both on about {segments}."
