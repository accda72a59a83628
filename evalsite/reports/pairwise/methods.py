"""A paragraph for a paper's methods section, with the counts, seeds and signatures of this study."""

from math import comb

from assessments.words import count

from ..figures import Data
from ..wording import methods
from ..wording.metric_findings import metric_methods
from .figures import sides_unknown


def describe_methods(data: Data) -> str:
    return " ".join(filter(None, [*_collection(data), *_statistics(data), *metric_methods(data)]))


def _collection(data: Data) -> list[str]:
    campaign, counts, design = data["campaign"], data["counts"], data["campaign"]["design"]
    judged, possible = sum(bool(pair["test"]) for pair in data["pairs"]), comb(len(data["systems"]), 2)
    return [
        f"We compared {count(len(data['systems']), 'system')} on {methods.the_test_set(data)} "
        "by pairwise judgments with ties allowed, analysed with evalsite.",
        f"The judgments cover {judged:,} of the {possible:,} pairs of systems."
        if 0 < judged < possible
        else "",
        methods.simulated(data),
        f"{methods.sample(data, design)} Each item (a segment and a pair of systems) was assigned to "
        f"{count(design['overlap'], 'evaluator')}, with the systems unnamed and on random sides."
        if design
        else methods.imported(data),
        "Pairs were chosen adaptively from the verdicts so far." if campaign["adaptive"] else "",
        "Judging was set to stop once the best system was settled." if campaign["auto_stop"] else "",
        f"We count {count(counts['judgments'], 'judgment')} by {count(counts['evaluators'], 'evaluator')} on "
        f"{count(counts['items'], 'item')} from {count(counts['judged_segments'], 'segment')}; on "
        f"{count(counts['agreed_items'], 'item')}, two or more evaluators all agreed.",
        f"The count includes {count(sides_unknown(data), 'judgment')} imported from elsewhere, which "
        "this design does not describe."
        if design and sides_unknown(data)
        else "",
        methods.reuse(data),
        *methods.not_counted(data),
    ]


def _statistics(data: Data) -> list[str]:
    settings, measured = data["settings"], methods.kappa_and_alpha(data)
    if settings["anytime_valid"]:
        test = "an anytime-valid sign test (a Beta-mixture e-value)"
        ranking = "with each pair's weight capped; rank ranges follow from the pairs that are decided"
    else:
        test = "a two-sided exact sign test"
        if settings["unit"] == "document":
            test = "a two-sided exact test that flips signs by document,"
        ranking = "with a tie as half a win, and 95% rank ranges"
    return [
        f"Agreement between evaluators was {measured}." if measured else "",
        f"Each pair was tested with {test} on the items' net verdicts, {methods.level(data)}.",
        f"Systems were ranked by Bradley-Terry strength, {ranking}.",
        *methods.resampling(data),
    ]
