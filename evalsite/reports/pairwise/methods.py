"""A paragraph for a paper's methods section, with the counts, seeds and signatures of this study."""

from math import comb

from ..figures import Data
from ..wording.metric_findings import metric_methods
from ..wording.phrases import count, listing
from .figures import reach

SAMPLING = {
    "segments": "at random",
    "documents": "at random by whole documents",
    "domains": "at random and evenly over the domains",
}


def describe_methods(data: Data) -> str:
    return " ".join(filter(None, [*_collection(data), *_statistics(data), *metric_methods(data)]))


def _collection(data: Data) -> list[str]:
    campaign, counts, domain = data["campaign"], data["counts"], data["settings"]["domain"]
    design = campaign["design"]
    details = [
        "" if "und" in campaign["languages"] else "–".join(campaign["languages"]),
        f"domain {domain}" if domain else "",
        count(counts["segments"], "segment") if campaign["has_texts"] else "texts not available",
    ]
    about = ", ".join(filter(None, details))
    left_out = sum(row["left_out"] for row in data["evaluators"])
    judged, possible = sum(bool(pair["test"]) for pair in data["pairs"]), comb(len(data["systems"]), 2)
    return [
        f"We compared {count(len(data['systems']), 'system')} on the test set {campaign['test_set']} "
        f"({about}) by pairwise judgments with ties allowed, analysed with evalsite.",
        f"The judgments cover {judged:,} of the {possible:,} pairs of systems."
        if 0 < judged < possible
        else "",
        "The judgments are simulated." if campaign["simulated"] else "",
        f"A sample of {count(counts['sampled_segments'], 'segment')} was drawn "
        f"{SAMPLING[design['sampling']]} (seed {design['seed']}). Each item (a segment and a pair of "
        f"systems) was assigned to {count(design['overlap'], 'evaluator')}, with the systems unnamed and on "
        "random sides."
        if design
        else "The judgments were collected elsewhere and imported.",
        "Pairs were chosen adaptively from the verdicts so far." if campaign["adaptive"] else "",
        "Judging was set to stop once the best system was settled." if campaign["auto_stop"] else "",
        f"We count {count(counts['judgments'], 'judgment')} by {count(counts['evaluators'], 'evaluator')} on "
        f"{count(counts['items'], 'item')} from {count(counts['judged_segments'], 'segment')}; on "
        f"{count(counts['agreed_items'], 'item')}, two or more evaluators all agreed.",
        f"The count includes {count(counts['sides_unknown'], 'judgment')} imported from elsewhere, which "
        "this design does not describe."
        if design and counts["sides_unknown"]
        else "",
        f"We used {count(counts['repeats'], 'repeated judgment')} only for self-consistency."
        if counts["repeats"]
        else "",
        f"We did not show {count(counts['identical'], 'item')} with identical translations."
        if counts["identical"]
        else "",
        f"We left out {count(left_out, 'evaluator')} with {count(counts['left_out'], 'judgment')}."
        if left_out
        else "",
    ]


def _statistics(data: Data) -> list[str]:
    settings, agreement = data["settings"], data["evaluator_agreement"]
    if settings["anytime_valid"]:
        test = "an anytime-valid sign test (a Beta-mixture e-value)"
        ranking = "with each pair's weight capped; rank ranges follow from the pairs that are decided"
    else:
        test = "a two-sided exact sign test"
        if settings["unit"] == "document":
            test = "a two-sided exact test that flips signs by document,"
        ranking = "with a tie as half a win, and 95% rank ranges"
    measures = {"kappa": agreement["kappa"], "Krippendorff’s alpha": agreement["alpha"]}
    measured = listing(f"{name} {value:z.2f}" for name, value in measures.items() if value is not None)
    return [
        f"Agreement between evaluators was {measured}." if measured else "",
        f"Each pair was tested with {test} on the items' net verdicts, at the {settings['alpha']:.0%} level "
        "with Holm's correction over the pairs.",
        f"Systems were ranked by Bradley-Terry strength, {ranking}.",
        f"Bootstrap intervals use {settings['resamples']:,} resamples of the {settings['unit']}s (seed "
        f"{settings['resampling_seed']}).",
        reach(data).replace("This holds", "The tests hold"),
    ]
