"""What findings on the systems say in the same words, whatever the people were asked."""

from collections.abc import Callable
from itertools import groupby

from assessments.analysis.figures import Rank
from assessments.words import count

from ..figures import Data, Finding, JudgedPair, ahead_by_ranking, judged_pairs
from .phrases import agreeing, finding, listing

PAIRS_TOLD_ONE_BY_ONE = 3
RIVALS_NAMED = 5


def tests_documents(data: Data) -> bool:
    """Whether a pair's test takes documents whole. The anytime-valid one never does."""
    return data["settings"]["unit"] == "document" and not data["settings"]["anytime_valid"]


def reach(data: Data) -> str:
    """What a result on the systems holds for, where that is less than texts of this kind."""
    settings, design = data["settings"], data["campaign"]["design"]
    if documents := settings["holds_for_documents"]:
        return f"This holds for these {documents} documents only."
    if not settings["anytime_valid"]:
        return ""
    sampled = design and design["sampling"] == "documents"
    return f"This holds for {'the sampled documents' if sampled else 'this test set'} only."


def not_connected(data: Data, ranked: list[Rank], advice: str) -> Finding:
    groups = [listing(row["system"] for row in rows) for _, rows in groupby(ranked, lambda r: r["group"])]
    return finding(
        "winner",
        "The systems are not connected, so there is no overall winner.",
        f"No {data['terms']['given']} compares these groups with each other: {'; '.join(groups)}.",
        f"Each group is ranked on its own. {advice}",
    )


def sure_winner(data: Data, ranked: list[Rank], evidence: str) -> Finding:
    everyone = len(ranked) == len(data["ranking"])
    best = "system" if everyone else f"of the systems that were {data['terms']['judged']}"
    # The ranking goes by all results, so it can be surer than a direct comparison.
    indirect = any(
        data["winner"] in (pair["system1"], pair["system2"]) and ahead_by_ranking(data, pair)
        for pair in data["pairs"]
    )
    return finding(
        "winner",
        f"{data['winner']} is the best {best}.",
        "It is ahead of every other with 95% confidence.",
        evidence,
        "That rests on all results together, and not only on its direct comparisons." if indirect else "",
        reach(data),
    )


def rivals_of_first(ranked: list[Rank]) -> list[str]:
    unbeaten = [row for row in ranked[1:] if row["system"] not in ranked[0]["surely_above"]] or ranked[1:2]
    return [row["system"] for row in [r for r in unbeaten if 1 in (r["rank_range"] or [])] or unbeaten]


def upset(data: Data, ranked: list[Rank]) -> Finding | None:
    """Where settled pairs go against the system that stands first."""
    leader, rivals = ranked[0]["system"], rivals_of_first(ranked)
    if victors := [row["system"] for row in ranked if leader in row["surely_above"]]:
        why = (
            f"{leader} is ranked first by all its results, but head to head people prefer {listing(victors)}."
        )
        return finding("winner", "No system is surely the best.", why, reach(data))
    settled = [{p["system1"], p["system2"]} for p in judged_pairs(data["pairs"]) if p["test"]["winner"]]
    if not any({leader, rival} in settled for rival in rivals):
        return None
    return finding(
        "winner",
        "No system is surely the best: the people's preferences run in a circle.",
        f"Among {listing([leader, *rivals])}, a system that beats one loses to another.",
        reach(data),
    )


def too_close(ranked: list[Rank], *sentences: str) -> Finding:
    names = listing([ranked[0]["system"], *rivals_of_first(ranked)], most=RIVALS_NAMED)
    return finding("winner", f"First place is too close to call between {names}.", *sentences)


def no_difference(evidence: str) -> Finding:
    return finding("winner", "People see no difference between the systems.", evidence)


def open_pair(kind: str, first: str, second: str, *sentences: str) -> Finding:
    return finding(kind, f"{first} against {second} is too close to call.", *sentences)


def ranked_above(kind: str, first: str, second: str, *sentences: str) -> Finding:
    return finding(kind, f"All results together put {first} above {second}.", *sentences)


def pairs(data: Data, tell: Callable[[Data, JudgedPair, str], Finding], why_surer: str) -> list[Finding]:
    """`tell` words one pair. `why_surer` says what the ranking does that a pair's test does not."""
    if len(data["pairs"]) > PAIRS_TOLD_ONE_BY_ONE:
        return [_many_pairs(data, why_surer)]
    surest_first = sorted(judged_pairs(data["pairs"]), key=lambda pair: pair["test"]["p"])
    return [tell(data, pair, "pair") for pair in surest_first]


def _many_pairs(data: Data, why_surer: str) -> Finding:
    judged = judged_pairs(data["pairs"])
    settled = sum(bool(pair["test"]["winner"]) for pair in judged)
    indirect = sum(bool(ahead_by_ranking(data, pair)) for pair in judged)
    still_open = len(judged) - settled - indirect
    ranked = [row for row in data["ranking"] if row["cluster"]]
    clusters = [[row["system"] for row in rows] for _, rows in groupby(ranked, lambda row: row["cluster"])]
    last = f"{listing(clusters[-1])} {agreeing(clusters[-1], 'is', 'are')} surely behind all the others."
    pairs = "pairs of systems" if len(judged) == len(data["pairs"]) else "pairs of systems that met"
    return finding(
        "pairs",
        f"{settled or 'None'} of the {len(judged)} {pairs} {'is' if settled < 2 else 'are'} "
        "settled head to head.",
        f"The ranking, which {why_surer}, decides {indirect:,} more." if indirect else "",
        f"{count(still_open, 'pair')} {'is' if still_open == 1 else 'are'} too close to call; the "
        "significance table says what it would take."
        if still_open
        else "",
        f"The ranking falls into {len(clusters)} clusters, and {last}"
        if len(clusters) > 1
        else "The rank ranges overlap from top to bottom, so the systems form one cluster.",
        reach(data),
    )


def by_chance(p: float) -> str:
    studies = next(n for n in (1000, 100, 20) if p <= 1 / n)
    return f"Equal systems would show such a lead in at most 1 study in {studies:,}."


def new_segments(data: Data, more: int, judged: int) -> str:
    """So many, for a pair that has been judged on `judged`."""
    too_many = data["campaign"]["has_texts"] and more > data["counts"]["segments"] - judged
    beyond = ", which is more than the test set has left" if too_many else ""
    return f"{count(more, 'new segment')}{' from other documents' if tests_documents(data) else ''}{beyond}"
