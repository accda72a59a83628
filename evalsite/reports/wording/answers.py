"""Whether to rely on the evaluators, and which metric to use, for a reader who knows no statistics."""

from assessments.analysis.figures import Interval
from assessments.words import count
from metrics.meta.figures import Leader

from ..figures import Data, Finding
from .metric_findings import is_poor, is_weak_test
from .phrases import finding, label, listing, percent

RIVALS_NAMED = 3
POS = " PoS"
KAPPA_WORDS = (
    (0.8, "The evaluators can be relied on: they agree almost perfectly."),
    (0.6, "The evaluators can be relied on: they agree well."),
    (0.4, "Taken together the evaluators can be relied on: they agree moderately."),
    (0.2, "Taken together the evaluators can be relied on, though they often differ."),
    (0, "The evaluators agree only slightly, so rely on large totals alone."),
)


def nothing_judged(data: Data) -> Finding:
    noun = data["terms"]["given"]
    if domain := data["settings"]["domain"]:
        advice = "Choose another domain, or all of them."
        return finding("winner", f"No {noun} counts in the domain “{domain}”.", advice)
    advice = (
        "Count an evaluator again, and this report fills in."
        if data["counts"]["left_out"]
        else f"Send the evaluators their links, or import {noun}s, and this report fills in."
    )
    return finding("winner", f"There are no {noun}s to count yet.", advice)


def agreement_answer(data: Data, caveat: str) -> Finding:
    agreement = data["evaluator_agreement"]
    if agreement["observed"] is None or agreement["by_chance"] is None:
        return unmeasured(data["counts"]["evaluators"], "judged the same translations", caveat)
    if agreement["kappa"] is None:
        return finding("agreement", "The evaluators always agree.", "Every verdict is a tie.")
    return finding(
        "agreement",
        reliance(data, agreement["kappa"], agreement["kappa_interval"]),
        f"Two of them give the same verdict {percent(agreement['observed'])} of the time, where chance "
        f"gives {percent(agreement['by_chance'])}.",
        caveat,
    )


def unmeasured(evaluators: int, needed: str, *caveats: str) -> Finding:
    why = "There is one evaluator." if evaluators == 1 else f"No two of them have {needed}."
    return finding("agreement", "Agreement between evaluators cannot be measured.", why, *caveats)


def reliance(data: Data, agreement: float, interval: Interval) -> str:
    """From a kappa or an alpha."""
    if not interval:
        return f"Too little was {data['terms']['judged']} twice to say whether evaluators agree."
    if interval[1] < 0:
        return "The evaluators agree less often than chance would have it."
    if interval[0] <= 0:
        return "The evaluators cannot be shown to agree more than chance would have it."
    return next(words for least, words in KAPPA_WORDS if agreement > least)


def metric_answer(data: Data) -> Finding:
    systems, sentences = data["recommendation"]["systems"], data["recommendation"]["sentences"]
    if not any(
        metric["systems"] or metric["calibrated"]["all"]["total"] for metric in data["metrics"].values()
    ):
        if any(row["status"] == "pending" for row in data["missing_scores"]):
            return finding("metrics", "The metrics are still being computed.")
        reason = next((row["reason"] for row in data["missing_scores"]), "")
        return finding("metrics", "No metric can be compared with the people.", reason)
    if not data["counts"]["judgments"]:
        why = f"That takes two systems that people have {data['terms']['judged']} on the same segments."
        return finding("metrics", "No metric can be compared with the people.", why)
    leader = data["recommendation_details"]["systems"]
    compare = f"to compare systems{' roughly' if leader and is_poor(leader, leader['metric']) else ''}"
    if systems and systems == sentences:
        headline = f"Use {_name(data, systems)}, both {compare} and for single sentences."
    elif systems and sentences:
        headline = f"Use {_name(data, systems)} {compare}, and {_name(data, sentences)} for single sentences."
    elif systems:
        headline = f"Use {_name(data, systems)} {compare}, but trust no metric on single sentences."
    elif sentences:
        headline = f"Use {_name(data, sentences)} for single sentences, but not yet to compare systems."
    else:
        headline = f"No metric can be recommended on these {data['terms']['given']}s."
    return finding("metrics", headline, _for_systems(data), _for_sentences(data))


def _name(data: Data, key: str) -> str:
    return label(data, key).replace(POS, " on parts of speech")


def _introduced(data: Data, key: str) -> str:
    """The name that the tables use, with its meaning where it has a code in it."""
    if parts := data["metrics"][key]["parts"]:
        return f"{label(data, key)}, which combines {listing(_name(data, part) for part in parts)},"
    if POS in label(data, key):
        return f"{label(data, key)}, which sees only each word's part of speech,"
    return label(data, key)


def _for_systems(data: Data) -> str:
    leader, compared = data["recommendation_details"]["systems"], data["metric_comparison"]["systems"]
    if not (leader and compared):
        return "No metric can be tested on whole systems yet."
    if not leader["recommended"]:
        if not any(pair["test"] and pair["test"]["winner"] for pair in data["pairs"]):
            return "The people have not yet shown a clear preference between systems to test metrics against."
        return "On systems, no metric is shown to do better than guessing."
    weak = f", though {count(compared['systems'], 'system')} are a weak test" if is_weak_test(data) else ""
    return (
        f"On pairs of systems, {_introduced(data, leader['metric'])} is "
        f"{percent(leader['value'])} in line with the people, and guessing {percent(leader['baseline'])}"
        f"{weak}{_rivals(data, leader)}."
    )


def _for_sentences(data: Data) -> str:
    if not (leader := data["recommendation_details"]["sentences"]):
        return ""
    if not leader["recommended"]:
        return "On sentences, none is shown to do better than guessing."
    key = leader["metric"]
    name = label(data, key) if key == data["recommendation"]["systems"] else _introduced(data, key)
    return (
        f"On sentences, {name} gives the people's verdict {percent(leader['value'])} of the time, and "
        f"guessing {percent(leader['baseline'])}{_rivals(data, leader)}."
    )


def _rivals(data: Data, leader: Leader) -> str:
    if rivals := [_name(data, key) for key in leader["as_good"]]:
        return f"; {listing(rivals, most=RIVALS_NAMED)} may be as good"
    return "; no other is shown to be as good" if len(leader["values"]) > 1 else ""
