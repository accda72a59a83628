"""Which metric follows the people, and where one contradicts them.

No finding may rest on a metric's scale, so none quotes a score or the relative margin.
"""

from collections import Counter

from assessments.words import count
from metrics.meta.figures import Comparison, Leader

from ..figures import Data, Finding, SettledPair, gaps_in, is_connected
from .phrases import agreeing, by_items, finding, label, labels, listing, p_value, percent, points

# A metric is poor if it gets less than this far from knowing nothing to perfect.
POOR = 1 / 3
CONTRADICTIONS_TOLD_ONE_BY_ONE = 3


def metric_findings(data: Data) -> list[Finding]:
    found = [_system_level(data), *_contradictions(data), _sentence_level(data), _search(data)]
    return [one for one in found if one]


def is_poor(leader: Leader, key: str) -> bool:
    return leader["values"][key] - leader["baseline"] < POOR * (1 - leader["baseline"])


def is_weak_test(data: Data) -> bool:
    compared = data["metric_comparison"]["systems"]
    return bool(compared and compared["systems"] < data["settings"]["fewest_systems_for_correlation"])


def _system_level(data: Data) -> Finding | None:
    compared, leader = data["metric_comparison"]["systems"], data["recommendation_details"]["systems"]
    if not (compared and leader):
        return None
    best, values, ends = leader["metric"], leader["values"], leader["interval"]
    if is_poor(leader, best):
        caveat = ", but only poorly"
    elif "bleu" in values and "bleu" not in compared["as_good"] and is_poor(leader, "bleu"):
        caveat = ", and BLEU follows it poorly"
    else:
        caveat = ""
    name, systems = label(data, best), count(compared["systems"], "system")
    interval = f" (95% interval {percent(ends[0], 1)} to {percent(ends[1], 1)})" if ends else ""
    return finding(
        "system_level",
        f"{name} follows the human ranking best{caveat}."
        if leader["recommended"]
        else "No metric is shown to follow the human ranking.",
        f"Over {count(compared['pairs'], 'pair')} of {systems} and {count(compared['segments'], 'segment')}, "
        f"{name} has a soft pairwise accuracy of {percent(leader['value'], 1)}{interval}"
        + (f", and BLEU {percent(values['bleu'], 1)}." if best != "bleu" in values else "."),
        f"Knowing nothing would score {percent(leader['baseline'], 1)}.",
        _lead(data, leader, compared),
        _how_sure(data, leader),
        _unproven(data, leader, compared),
        f"{systems} are a weak test: with others, another metric may lead." if is_weak_test(data) else "",
        ""
        if is_connected(data["ranking"])
        else "There is no one ranking of all systems, so only the pairs that met count, and the "
        "correlations mean little.",
    )


def _lead(data: Data, leader: Leader, compared: Comparison) -> str:
    gap = next((row for row in compared["differences"] if row["metric1"] == leader["metric"]), None)
    if not (leader["recommended"] and gap and (ends := gap["interval"])):
        return ""
    return (
        f"The lead of {label(data, gap['metric1'])} over {label(data, gap['metric2'])} is "
        f"{100 * gap['difference']:z.1f} points (95% interval {100 * ends[0]:+z.1f} to "
        f"{100 * ends[1]:+z.1f}, resampling {data['settings']['unit']}s)."
    )


def _unproven(data: Data, leader: Leader, compared: Comparison) -> str:
    keys = [key for key in compared["as_good"] if key not in compared["above_baseline"]]
    if not (leader["recommended"] and keys):
        return ""
    return f"{labels(data, keys)} {agreeing(keys, 'is', 'are')} not shown to be worse, nor to beat chance."


def _contradictions(data: Data) -> list[Finding]:
    found = data["contradictions"]
    if len(found) <= CONTRADICTIONS_TOLD_ONE_BY_ONE:
        return [finding("contradiction", *_contradiction(data, row)) for row in found]
    times = Counter(key for row in found for key in row["metrics"]).most_common()
    settled = [pair for pair in data["pairs"] if pair["test"] and pair["test"]["winner"]]
    scored = sum(any(m["score"] is not None for m in p["headroom"]["metrics"].values()) for p in settled)
    pairs = "settled pairs" if scored == len(settled) else "settled pairs that have scores"
    headline, evidence = _contradiction(data, found[0])
    return [
        finding(
            "contradiction",
            f"In {len(found)} of the {scored} {pairs}, a metric prefers the system that people reject.",
            "That happens to "
            f"{listing((f'{label(data, key)} in {n}' for key, n in times), most=len(times))}.",
            f"The clearest case: {headline}",
            evidence,
        )
    ]


def _contradiction(data: Data, row: SettledPair) -> tuple[str, str]:
    items = by_items((row["wins"], row["losses"]), (row["items_won"], row["items_lost"]))
    stand = f"The judgments stand at {row['wins']:,} to {row['losses']:,}{items}"
    evidence = f"They rate it {points(row['lead'])} points better" if "lead" in row else stand
    return (
        f"{labels(data, row['metrics'])} {agreeing(row['metrics'], 'prefers', 'prefer')} {row['other']}, "
        f"but people significantly prefer {row['preferred']}.",
        f"{evidence} ({p_value(data, row['p_holm'])}).",
    )


def _sentence_level(data: Data) -> Finding | None:
    compared, leader = data["metric_comparison"]["sentences"], data["recommendation_details"]["sentences"]
    if not (compared and leader):
        return None
    name, shares, total = label(data, leader["metric"]), leader["values"], compared["total"]
    bleu = f", and BLEU {percent(shares['bleu'], 1)}" if leader["metric"] != "bleu" in shares else ""
    scored = " that all compared metrics have scored" if total < data["counts"]["judgments"] else ""
    return finding(
        "sentence_level",
        f"On single sentences, {name} gives the people's verdict most often."
        if leader["recommended"]
        else "On single sentences, no metric is shown to do better than the commonest answer.",
        f"With the tie threshold that suits each metric, {name} matches {percent(leader['value'], 1)} of "
        f"{count(total, data['terms']['verdict'])}{scored}{bleu}. Always giving the commonest answer "
        f"would match {percent(leader['baseline'], 1)}.",
        _how_sure(data, leader),
    )


def _how_sure(data: Data, leader: Leader) -> str:
    if not leader["recommended"] or leader["leads_in"] is None or len(leader["values"]) < 2:
        return ""
    rivals = labels(data, leader["as_good"])
    return (
        f"{label(data, leader['metric'])} is unbeaten in {percent(leader['leads_in'])} of the resamples"
        + (f", and {rivals} cannot be told apart from it." if rivals else ".")
    )


def _search(data: Data) -> Finding | None:
    if not (search := data["metric_search"]) or not search["gain_interval"]:
        return None
    low, high = search["gain_interval"]
    name, saved = label(data, search["baseline"]), data["metrics"][search["baseline"]]["parts"]
    rival = f"{name}, which the test set already has" if saved else "the best single metric"
    fitted = len(set(data["metrics"][search["baseline"]]["weights"])) > 1
    return finding(
        "search",
        f"A weighted combination gains {100 * search['gain']:.1f} points on {rival}."
        if search["real_gain"]
        else f"No {'new' if saved else 'weighted'} combination is shown to beat {rival}.",
        f"Weights for {count(len(search['parts']), 'metric')} were fitted to the "
        f"{count(search['total'], 'verdict')} that are not ties. On {data['settings']['unit']}s that played "
        f"no part in the fit, they get {percent(search['held_out'], 1)} of those right, and {name} "
        f"{'' if saved else 'alone '}{percent(search['baseline_share'], 1)}: a difference of "
        f"{100 * search['gain']:+z.1f} points (95% interval {100 * low:+z.1f} to {100 * high:+z.1f}).",
        f"If the weights of {name} came from these verdicts, its own figures flatter it." if fitted else "",
    )


def _coverage(data: Data, key: str) -> str:
    if not (gaps := gaps_in(data).get(key)):
        return ""
    counts = [*filter(None, gaps["scored"]["full"].values())]
    some = " to ".join(f"{count:,}" for count in dict.fromkeys((min(counts), max(counts))))
    return f" (on {some} of {count(data['counts']['segments'], 'segment')})"


def metric_signatures(data: Data) -> list[str]:
    full = data["scores"]["full"]
    scored = {k: m for k, m in data["metrics"].items() if any(row[k] is not None for row in full.values())}
    # A combination's own signature goes on to repeat those of its parts.
    signatures = [
        f"{m['label']}{_coverage(data, key)}: "
        + (m["signature"].split(" [")[0] if m["parts"] else m["signature"])
        for key, m in scored.items()
    ]
    return [f"Metric signatures: {'; '.join(signatures)}."] if scored else []


def metric_methods(data: Data) -> list[str]:
    settings = data["settings"]
    if not (signatures := metric_signatures(data)):
        return []
    return [
        "A metric was taken to call a tie when two segment scores differed by at most "
        f"{settings['margin'] * 100:g}% of the smaller; calibrated accuracy fits an absolute threshold by "
        f"{settings['folds']}-fold cross-validation over {settings['unit']}s.",
        "Soft pairwise accuracy (Thompson et al. 2024) compares one-sided paired permutation tests over the "
        "segments, taking each pair of systems both ways round; acc_eq (Deutsch et al. 2023) is averaged "
        "over segments, with the tie threshold that is best on the same data."
        if data["metric_comparison"]["systems"]
        else "",
        *signatures,
    ]
