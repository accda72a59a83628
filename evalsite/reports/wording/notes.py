"""What a reader must know before trusting the figures: what is missing, left out or unfinished."""

from collections import defaultdict
from collections.abc import Iterator

from assessments.words import count

from ..figures import Data, given, scored_metrics
from .methods import reuse
from .phrases import agreeing, labels, listing

STATUS_WORDS = {"pending": "Not scored yet", "failed": "Scoring failed", "impossible": "No score"}


def list_notes(data: Data, own: list[str]) -> list[str]:
    of_metrics = [*_about_scores(data), *_about_gaps(data), *_about_uncompared(data)]
    return [*_about_collection(data), *_about_counting(data), *own, *of_metrics]


def _about_collection(data: Data) -> Iterator[str]:
    campaign, noun = data["campaign"], data["terms"]["given"]
    if data["out_of_date"]:
        yield f"This report is out of date: {noun}s or scores have changed since it was computed."
    if campaign["simulated"]:
        yield f"The {noun}s of this campaign are simulated, so its findings say nothing about real systems."
    if data["settings"]["anytime_valid"]:
        how = "chooses its pairs from the verdicts so far" if campaign["adaptive"] else "stops by itself"
        yield (
            f"This campaign {how}, so the pair tests, their intervals and the rank ranges are anytime-valid: "
            "they hold however often you look. The other intervals only describe the data."
        )
        if campaign["adaptive"]:
            yield "Weak systems are judged little, so expected wins and all system-level figures are rough."
    elif campaign["provisional"]:
        planned = count(campaign["planned_judgments"], data["terms"]["planned"])
        yield (
            f"Judging is not finished ({planned} are planned), so "
            "the figures are provisional. Stopping as soon as a result looks significant makes it less "
            "sure than it says."
        )
    if documents := data["settings"]["holds_for_documents"]:
        yield (
            f"The {noun}s cover {documents} documents, too few to speak for others. Every result holds for "
            "these documents only."
        )
    if domain := data["settings"]["domain"]:
        yield (
            f"Everything is limited to the domain “{domain}”, which has "
            f"{count(data['counts']['segments'], 'segment')}."
        )


def _about_counting(data: Data) -> Iterator[str]:
    counts, noun = data["counts"], data["terms"]["given"]
    if names := [row["evaluator"] for row in data["evaluators"] if row["left_out"]]:
        yield (
            f"{listing(names)} {agreeing(names, 'is', 'are')} left out, which takes "
            f"{count(counts['left_out'], noun)} out of every figure."
        )
    if counts["reused"]:
        yield reuse(data)
    if counts["identical"]:
        yield (
            f"Not shown to anyone, and not counted as ties: {count(counts['identical'], 'item')} with "
            "identical translations."
        )
    if counts["late"]:
        yield (
            f"Kept but not counted: {count(counts['late'], f'late {noun}')} on items that others had "
            "already completed."
        )
    unjudged = [row["system"] for row in data["ranking"] if not row["rank_range"]]
    if unjudged and given(data):
        yield f"{listing(unjudged)} {agreeing(unjudged, 'has', 'have')} no {noun}s, and so no rank."


def _about_scores(data: Data) -> Iterator[str]:
    systems: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for row in data["missing_scores"]:
        systems[row["status"], row["reason"], row["metric"]].append(row["system"])
    metrics: dict[tuple[str, str, tuple[str, ...]], list[str]] = defaultdict(list)
    for (status, reason, metric), names in systems.items():
        metrics[status, reason, tuple(names)].append(metric)
    # One that has no score at all, as a reference, has a note of its own.
    unscored = {
        name for (*_, names), keys in metrics.items() if len(keys) == len(data["metrics"]) for name in names
    }
    for (status, reason, affected), keys in metrics.items():
        which = "any metric" if len(keys) == len(data["metrics"]) else labels(data, keys)
        named = {*affected, *(unscored if len(keys) < len(data["metrics"]) else ())}
        what = which if len(named) == len(data["systems"]) else f"{listing(affected)} by {which}"
        yield f"{STATUS_WORDS[status]} for {what}. {reason}"


def _about_gaps(data: Data) -> Iterator[str]:
    metrics: dict[tuple[int, bool], list[str]] = defaultdict(list)
    for row in data["partial_scores"]:
        metrics[row["segments"], row["same_segments"]].append(row["metric"])
    whole = count(data["counts"]["segments"], "segment")
    for (segments, same), keys in metrics.items():
        cover = f"{labels(data, keys)} {agreeing(keys, 'covers', 'cover')}"
        shared = (
            "Two systems are compared on those that both have, and the system-level correlations use the "
            f"{segments:,} that all have."
            if segments
            else "No segment has a score for every system."
        )
        yield (
            f"{cover} {segments:,} of the {whole}. The others count in no score and no coincidence."
            if same
            else f"{cover} other segments for one system than for another, so those corpus scores do not "
            f"compare. {shared}"
        )


def _about_uncompared(data: Data) -> Iterator[str]:
    """A recommendation must not seem to have beaten a metric that had nothing to say."""
    if keys := [key for key, metric in data["metrics"].items() if metric["always_ties"]]:
        yield f"By {labels(data, keys)}, every two translations that people compared have the same score."
    missing: dict[tuple[str, ...], list[str]] = defaultdict(list)
    uses = {"systems": "comparing systems", "sentences": "single sentences"}
    for key in scored_metrics(data):
        contests = data["recommendation_details"].items()
        if absent := tuple(uses[use] for use, leader in contests if leader and key not in leader["values"]):
            missing[absent].append(key)
    for absent, keys in missing.items():
        yield (
            f"{labels(data, keys)} {agreeing(keys, 'takes', 'take')} no part in the choice of a metric for "
            f"{listing(absent)}, since too much of what people {data['terms']['judged']} has no score."
        )
