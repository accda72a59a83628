"""A paragraph for a paper's methods section, with the counts, seeds and signatures of this study."""

from assessments.analysis.weights import Weights
from assessments.models import Campaign
from assessments.protocols.rating.planning import RUN_LENGTH
from assessments.words import count

from ..figures import Data, Design, given
from ..wording import methods
from ..wording.metric_findings import metric_methods, metric_signatures
from ..wording.phrases import agreeing, listing
from .evaluators import evaluator_methods
from .score_figures import scores_in, totals_in

ASKED = {
    "da": "direct assessment (DA): evaluators scored each translation from 0 to 100",
    "esa": "error span annotation (ESA): evaluators marked minor and major errors, and then scored each "
    "translation from 0 to 100",
    "mqm": "MQM: evaluators marked errors, each with a severity and a category",
}


def describe_methods(data: Data, campaign: Campaign) -> str:
    if not given(data):
        return "There is nothing to describe until a rating counts."
    compared = data["counts"]["judgments"]
    sentences = [
        *_collection(data, campaign),
        *_scores(data, campaign),
        *(_comparison(data) if compared else []),
        evaluator_methods(data),
        *methods.resampling(data),
        *(metric_methods(data) if compared else metric_signatures(data)),
    ]
    return " ".join(filter(None, sentences))


def _collection(data: Data, campaign: Campaign) -> list[str]:
    counts, design = data["counts"], data["campaign"]["design"]
    totals, scoring = totals_in(data), scores_in(data)["scoring"]
    references = scoring["references"]
    rated = [count(len(data["systems"]) - len(references), "system")]
    rated += [f"the {agreeing(references, 'reference', 'references')} {listing(references)}"] * bool(
        references
    )
    return [
        f"We evaluated {' and '.join(rated)} on {methods.the_test_set(data)} by {ASKED[campaign.protocol]}.",
        methods.simulated(data),
        _tasks(data, design, campaign) if design else methods.imported(data),
        f"We count {count(totals['ratings'], 'rating')} by {count(counts['evaluators'], 'evaluator')} on "
        f"{count(counts['judged_segments'], 'segment')}"
        + (f" from {count(counts['judged_documents'], 'document')}" if counts["judged_documents"] else "")
        + ", analysed with evalsite.",
        "Some were imported from elsewhere, which this design does not describe."
        if design and scoring["has_imports"]
        else "",
        "Identical translations of a segment were rated once, and the rating counts for each system."
        if totals["copies"]
        else "",
        methods.reuse(data),
        *methods.not_counted(data),
    ]


def _tasks(data: Data, design: Design, campaign: Campaign) -> str:
    width, has_runs = min(campaign.side_by_side, len(data["systems"])), data["counts"]["judged_documents"]
    shown = f"up to {width} unnamed translations in random order" if width > 1 else "the system unnamed"
    task = f"up to {RUN_LENGTH} consecutive segments of a document" if has_runs else "one segment"
    how = ", in runs of consecutive segments" if has_runs and design["sampling"] != "documents" else ""
    return (
        f"{methods.sample(data, design, how)} Each task ({task}, with {shown}) was assigned to "
        f"{count(design['overlap'], 'evaluator')}."
    )


def _scores(data: Data, campaign: Campaign) -> list[str]:
    weights = listing(
        (f"{key} {weight:g}" for key, weight in Weights(campaign.weights).in_force.items()), most=1000
    )
    return [
        ""
        if data["terms"]["higher_is_better"]
        else f"A translation's score is the sum of its errors' weights ({weights}), so lower is better.",
        "Scores were averaged over the evaluators of a segment, without standardising them, and "
        + (
            "since systems were rated on different segments, a system's score is its mean over all rated "
            "segments under a least-squares fit of additive system and segment effects."
            if scores_in(data)["scoring"]["fitted"]
            else "then over segments."
        ),
    ]


def _comparison(data: Data) -> list[str]:
    settings, agreement = data["settings"], methods.kappa_and_alpha(data)
    return [
        "Each pair of systems was tested on the segments that both have, with a two-sided permutation test "
        f"that flips the signs of the score differences by {settings['unit']}, {methods.level(data)}.",
        "The 95% rank ranges rest on those tests, and on a simultaneous bootstrap test of each system's "
        "differences from all others."
        if len(data["systems"]) > 2
        else "",
        f"The ratings imply {count(data['counts']['judgments'], 'pairwise verdict')}: one from each "
        "evaluator who rated both systems on a segment, or else one from the two mean scores.",
        f"On these, agreement between evaluators was {agreement}." if agreement else "",
    ]
