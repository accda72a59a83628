"""Pieces of the paragraph for a paper's methods section."""

from assessments.words import count

from ..figures import Data, Design, given
from .phrases import listing
from .systems import reach

SAMPLING = {
    "segments": "at random",
    "documents": "at random by whole documents",
    "domains": "at random and evenly over the domains",
}


def the_test_set(data: Data) -> str:
    campaign, domain = data["campaign"], data["settings"]["domain"]
    details = [
        "" if "und" in campaign["languages"] else "–".join(campaign["languages"]),
        f"domain {domain}" if domain else "",
        count(data["counts"]["segments"], "segment") if campaign["has_texts"] else "texts not available",
    ]
    return f"the test set {campaign['test_set']} ({', '.join(filter(None, details))})"


def sample(data: Data, design: Design, how: str = "") -> str:
    drawn = "was taken from earlier campaigns, with any further ones" if design["earlier_sample"] else "was"
    return (
        f"A sample of {count(data['counts']['sampled_segments'], 'segment')} {drawn} drawn "
        f"{SAMPLING[design['sampling']]}{how} (seed {design['seed']})."
    )


def simulated(data: Data) -> str:
    return f"The {data['terms']['given']}s are simulated." if data["campaign"]["simulated"] else ""


def imported(data: Data) -> str:
    return f"The {data['terms']['given']}s were collected elsewhere and imported."


def level(data: Data) -> str:
    return f"at the {data['settings']['alpha']:.0%} level with Holm's correction over the pairs"


def reuse(data: Data) -> str:
    counts, noun = data["counts"], data["terms"]["given"]
    if not (reused := counts["reused"]):
        return ""
    text = (
        f"Of the {count(given(data), noun)}, {reused:,} {'was' if reused == 1 else 'were'} reused from "
        "earlier campaigns that asked the same about the same source and translations. Evaluators with the "
        "same name in several campaigns count as one."
    )
    if again := counts["reused_again"]:
        text += (
            f" That includes {count(again, 'further use')} of the same {noun}s for systems with identical "
            "translations, which the agreement between evaluators leaves out."
        )
    return text


def not_counted(data: Data) -> list[str]:
    counts, noun = data["counts"], data["terms"]["given"]
    left_out = sum(row["left_out"] for row in data["evaluators"])
    return [
        f"We used {count(counts['repeats'], f'repeated {noun}')} only for self-consistency."
        if counts["repeats"]
        else "",
        f"We did not show {count(counts['identical'], 'item')} with identical translations."
        if counts["identical"]
        else "",
        f"We left out {count(left_out, 'evaluator')} with {count(counts['left_out'], noun)}."
        if left_out
        else "",
    ]


def kappa_and_alpha(data: Data) -> str:
    agreement = data["evaluator_agreement"]
    measures = {"kappa": agreement["kappa"], "Krippendorff’s alpha": agreement["alpha"]}
    return listing(f"{name} {value:z.2f}" for name, value in measures.items() if value is not None)


def resampling(data: Data) -> list[str]:
    settings = data["settings"]
    return [
        f"Bootstrap intervals use {settings['resamples']:,} resamples of the {settings['unit']}s (seed "
        f"{settings['resampling_seed']}).",
        reach(data).replace("This holds", "The tests hold"),
    ]
