"""The pairwise protocol's own figures, and what follows from its tests."""

from typing import cast

from assessments.analysis.figures import Habits, PairSide

from ..figures import OTHER_SIDE, Data, EvaluatorFigures, JudgedPair, PairFigures


class EvaluatorHabits(EvaluatorFigures, Habits):
    side_biased: bool


def habits_in(data: Data) -> list[EvaluatorHabits]:
    return cast(list[EvaluatorHabits], data["evaluators"])


def ahead_by_ranking(data: Data, pair: PairFigures | JudgedPair) -> PairSide | None:
    """The side of an unsettled pair that the results against third systems put surely ahead."""
    if pair["test"] and pair["test"]["winner"]:
        return None
    above = {row["system"]: row["surely_above"] for row in data["ranking"]}
    return next((side for side, other in OTHER_SIDE.items() if pair[other] in above[pair[side]]), None)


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
