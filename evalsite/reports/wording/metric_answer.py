"""Which metric to use, for a reader who knows no statistics."""

from .phrases import POOR_CORRELATION, Data, Finding, count, finding, is_connected, label, listing, percent

RIVALS_NAMED = 3
POS = " PoS"


def metric_answer(data: Data) -> Finding:
    systems, sentences = (data["recommendation"][use] for use in ("systems", "sentences"))
    if not any(
        metric["systems"] or metric["calibrated"]["all"]["total"] for metric in data["metrics"].values()
    ):
        if any(row["status"] == "pending" for row in data["missing_scores"]):
            return finding("metrics", "The metrics are still being computed.")
        reason = next((row["reason"] for row in data["missing_scores"]), "")
        return finding("metrics", "No metric can be compared with the people.", reason)
    compare = f"to compare systems{' roughly' if systems and _is_rough(data) else ''}"
    if systems and systems == sentences:
        headline = f"Use {_name(data, systems)}, both {compare} and for single sentences."
    elif systems and sentences:
        headline = f"Use {_name(data, systems)} {compare}, and {_name(data, sentences)} for single sentences."
    elif systems:
        headline = f"Use {_name(data, systems)} {compare}, but trust no metric on single sentences."
    elif sentences:
        headline = f"Use {_name(data, sentences)} for single sentences, but not yet to compare systems."
    else:
        headline = "No metric can be recommended on these judgments."
    return finding("metrics", headline, _for_systems(data), _for_sentences(data))


def _is_rough(data: Data) -> bool:
    return bool(data["recommendation_details"]["systems"]["value"] < POOR_CORRELATION)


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
    leader = data["recommendation_details"]["systems"]
    if not leader:
        lacking = "a clear preference between systems" if is_connected(data) else "one ranking of all systems"
        return f"The people have not yet shown {lacking} that metrics can be tested against."
    if not leader["recommended"]:
        return "No metric is shown to order the systems as people do."
    name, metric = _introduced(data, leader["metric"]), data["metrics"][leader["metric"]]
    if leader["measure"] == "settled_pairs":
        return (
            f"{name} sides with the people wherever they clearly prefer a system, though "
            f"{count(metric['systems'], 'system')} are a weak test{_rivals(data, leader)}."
        )
    return (
        f"{name} matches the people's order of the systems at {leader['value']:.2f}, where 1 is perfect"
        f"{_rivals(data, leader)}."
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


def _rivals(data: Data, leader: Data) -> str:
    if rivals := [_name(data, key) for key in leader["as_good"]]:
        return f"; {listing(rivals, most=RIVALS_NAMED)} may be as good"
    return "; no other is shown to be as good" if len(leader["values"]) > 1 else ""
