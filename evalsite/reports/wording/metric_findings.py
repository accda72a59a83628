"""Which metric follows the people, and where one contradicts them."""

from collections import Counter

from .phrases import (
    Data,
    Finding,
    agreeing,
    by_items,
    count,
    finding,
    is_connected,
    label,
    labels,
    listing,
    mean_of,
    p_value,
    percent,
    sentence_case,
    told_apart,
    with_interval,
)

CONTRADICTIONS_TOLD_ONE_BY_ONE = 3
POS_METRICS = {"bleu_pos", "ter_pos"}
CORRELATION_WORDS = ((0.8, "closely"), (0.5, "moderately"), (-2, "poorly"))


def metric_findings(data: Data) -> list[Finding]:
    if not any(
        metric["systems"] or metric["coincidence"]["all"]["total"] for metric in data["metrics"].values()
    ):
        reason = next((row["reason"] for row in data["missing_scores"]), "")
        return [finding("metrics", "No metric can be compared with the people.", reason)]
    found = [
        _system_level(data),
        *_contradictions(data),
        _sentence_level(data),
        _calibrated(data),
        search_finding(data),
    ]
    return [one for one in found if one]


def _system_level(data: Data) -> Finding | None:
    comparison = data["metric_comparison"]["systems"]
    if not is_connected(data):
        return finding(
            "system_level",
            "There is no one human ranking to test the metrics against.",
            "Expected wins of groups that never met do not compare, so the system-level figures mean little.",
        )
    if not comparison:
        return _too_few_systems(data)
    best, *as_good = comparison["as_good"]
    subject = "bleu" if "bleu" in comparison["order"] else best
    value = comparison["values"][subject]
    headline = f"{label(data, subject)} follows the human ranking "
    headline += next(words for least, words in CORRELATION_WORDS if value >= least)
    better = [d["metric1"] for d in comparison["differences"] if d["metric2"] == subject and d["significant"]]
    if set(better) >= POS_METRICS and best in POS_METRICS:
        headline += ", and the PoS metrics follow it better"
    elif better:
        headline += f", and {label(data, better[0])} follows it better"
    metric = data["metrics"][subject]
    judged = metric["judged"]["spearman"]
    low, high = metric["spearman_interval"] or (-1, 1)
    if high - low > 1 and not better:
        headline = f"It is too early to say how well {label(data, subject)} follows the human ranking"
    ahead = [key for key in comparison["order"][:3] if comparison["values"][key] > value + 1e-9]
    others = listing(f"{comparison['values'][key]:z.2f} for {label(data, key)}" for key in ahead)
    return finding(
        "system_level",
        f"{headline}.",
        f"Over {metric['systems']} systems and all segments, its Spearman correlation with the people is "
        f"{with_interval(value, metric['spearman_interval'])}{f', against {others}' if ahead else ''}.",
        "" if judged in (None, value) else f"On the judged segments alone it is {judged:z.2f}.",
        _not_told_apart(data, best, as_good),
    )


def _too_few_systems(data: Data) -> Finding | None:
    systems = max(metric["systems"] for metric in data["metrics"].values())
    if systems < 2 or systems >= data["settings"]["fewest_systems_for_correlation"]:
        return None
    widest = {key: metric for key, metric in data["metrics"].items() if metric["systems"] == systems}
    full = _who_orders(data, widest)
    judged = _who_orders(data, {key: metric["judged"] for key, metric in widest.items()})
    verdict = f"By the scores on all segments, {full} them in the order of their expected wins."
    if judged != full:
        verdict += f" On the judged segments alone, {judged} them in that order."
    clusters = [row["cluster"] for row in data["ranking"] if row["cluster"]]
    settled = len(set(clusters)) == len(clusters)
    return finding(
        "system_level",
        f"{systems} systems are too few for a correlation to say which metric ranks best.",
        verdict if settled else "The people's own order of them is not settled either.",
    )


def _who_orders(data: Data, levels: Data) -> str:
    right = [key for key, level in levels.items() if level["pairwise_accuracy"] == 1]
    who = "every metric" if len(right) == len(levels) else labels(data, right) or "no metric"
    return f"{who} {'put' if 1 < len(right) < len(levels) else 'puts'}"


def _contradictions(data: Data) -> list[Finding]:
    found = data["contradictions"]
    if len(found) <= CONTRADICTIONS_TOLD_ONE_BY_ONE:
        return [finding("contradiction", *_contradiction(data, row)) for row in found]
    times = Counter(key for row in found for key in row["metrics"]).most_common()
    settled = sum(bool(pair["test"] and pair["test"]["winner"]) for pair in data["pairs"])
    headline, evidence = _contradiction(data, found[0])
    return [
        finding(
            "contradiction",
            f"In {len(found)} of the {settled} settled pairs, a metric prefers the system that people "
            "reject.",
            "That happens to "
            f"{listing((f'{label(data, key)} in {n}' for key, n in times), most=len(times))}.",
            f"The clearest case: {headline}",
            evidence,
        )
    ]


def _contradiction(data: Data, row: Data) -> tuple[str, str]:
    key, scores = row["metrics"][0], data["scores"]["full"]
    lower = "" if data["metrics"][key]["higher_is_better"] else " (lower is better)"
    items = by_items((row["wins"], row["losses"]), (row["items_won"], row["items_lost"]))
    return (
        f"{labels(data, row['metrics'])} {agreeing(row['metrics'], 'prefers', 'prefer')} {row['other']}, "
        f"but people significantly prefer {row['preferred']}.",
        f"The judgments stand at {row['wins']:,} to {row['losses']:,}{items} "
        f"({p_value(data, row['p_holm'])}). {label(data, key)} gives {row['preferred']} "
        f"{told_apart(scores[row['preferred']][key], scores[row['other']][key])}{lower}.",
    )


def _sentence_level(data: Data) -> Finding | None:
    sentences = data["metric_comparison"]["sentences"]
    if not sentences:
        return None
    best, *as_good = sentences["coincidence"]["as_good"]
    name, shares = label(data, best), sentences["coincidence"]["values"]
    if not sentences["beats_baseline"]:
        headline = "On single sentences, no metric is shown to do better than the commonest answer."
    elif as_good:
        headline = f"On single sentences, {name} coincides most with the people, but it is no clear winner."
    else:
        headline = f"On single sentences, {name} coincides most with the people."
    bleu = f", and BLEU {percent(shares['bleu'], 1)}" if best != "bleu" and "bleu" in shares else ""
    scored = " that all metrics have scored" if sentences["total"] < data["counts"]["judgments"] else ""
    return finding(
        "sentence_level",
        headline,
        f"At a tie margin of {_margin(data)}, {name} matches {percent(shares[best], 1)} of "
        f"{count(sentences['total'], 'judgment')}{scored}{bleu}. Always giving the commonest answer would "
        f"match {percent(sentences['baseline'], 1)}.",
        _not_told_apart(data, best, as_good),
    )


def _calibrated(data: Data) -> Finding | None:
    """One margin suits some metrics' scales better than others', so it can hide the best metric."""
    sentences = data["metric_comparison"]["sentences"]
    if not sentences or sentences["coincidence"]["order"][0] in sentences["calibrated"]["as_good"]:
        return None
    best, *as_good = sentences["calibrated"]["as_good"]
    shares, displaced = sentences["calibrated"]["values"], sentences["coincidence"]["order"][0]
    return finding(
        "calibrated",
        f"When each metric gets the tie threshold that suits it, {label(data, best)} leads instead.",
        f"It then matches {percent(shares[best], 1)} of the judgments, and {label(data, displaced)} "
        f"{percent(shares[displaced], 1)}.",
        _not_told_apart(data, best, as_good),
    )


def _not_told_apart(data: Data, best: str, as_good: list[str]) -> str:
    return f"{labels(data, as_good)} cannot be told apart from {label(data, best)}." if as_good else ""


def _margin(data: Data) -> str:
    return f"{data['settings']['margin'] * 100:g}%"


def search_finding(data: Data) -> Finding | None:
    search = data["metric_search"]
    if not search:
        return None
    low, high = search["gain_interval"]
    evidence = (
        f"The best of {search['candidates']} plain means was chosen by cross-validation. On segments that "
        f"played no part in the choice, it matches {percent(search['held_out'], 1)} of the judgments and "
        f"BLEU {percent(search['baseline_share'], 1)}: a difference of {100 * search['gain']:+z.1f} points "
        f"(95% interval {100 * low:+z.1f} to {100 * high:+z.1f})."
    )
    if not search["real_gain"]:
        return finding(
            "search", "No mean of the metrics brings a real gain over BLEU on single sentences.", evidence
        )
    found = mean_of(data, search["parts"])
    subject = sentence_case(found) if len(search["parts"]) > 1 else found
    weak = search["held_out"] <= search["commonest_answer"]
    caveat = "Even so, it does no better than always giving the commonest answer." if weak else ""
    return finding(
        "search", f"{subject} does better than BLEU at a tie margin of {_margin(data)}.", evidence, caveat
    )
