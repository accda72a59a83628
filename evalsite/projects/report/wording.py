"""The findings, the notes and the paragraph on methods."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from assessments.words import count
from evalsite.reports.figures import Finding, ranked
from evalsite.reports.wording.notes import STATUS_WORDS
from evalsite.reports.wording.phrases import agreeing, finding, listing
from metrics.meta.figures import Use

from .figures import HUMAN, Data, TestSetFigures, compared, groups_in, measured

PURPOSES: dict[Use, str] = {"systems": "to compare systems", "sentences": "for single sentences"}


def judge(data: Data, key: str) -> str:
    return "human judgments" if key == HUMAN else data["labels"].get(key, key)


def over_test_sets(data: Data, key: str) -> str:
    """What a ranking by this measure covers."""
    used, every = len(compared(data, key)), len(data["test_sets"])
    some = f"{used} of the " * (used < every)
    return f" on {some}{every} test sets{', weighted equally' * (used > 1)}" * (every > 1)


def list_findings(data: Data) -> list[Finding]:
    return [_best_system(data), _best_metric(data)]


def _best_system(data: Data) -> Finding:
    if not (key := data["overall_by"]):
        if is_scoring(data):
            return finding("winner", "The scores are still being computed.")
        advice = "That takes two systems on one test set, with a reference or with people's judgments."
        return finding("winner", "There is nothing to rank yet.", advice)
    rows, used = ranked(data["overall"]), len(compared(data, key))
    (first, _, _), overall = rows[0], " overall" * (used > 1)
    rivals = [row["system"] for row, best, _ in rows[1:] if best == 1]
    level = [row["system"] for row, _, _ in rows if row["rank"] == 1]
    if (groups := groups_in(data["overall"])) > 1:
        headline = f"No system can be called best: they form {groups} unconnected groups, which never met."
    elif data["winner"]:
        others = "every other" + " that was compared" * (len(rows) < len(data["overall"]))
        headline = f"{data['winner']} is best{overall}, and surely ahead of {others}."
    elif len(level) > 1:
        headline = f"{listing(level, 4)} are level{overall}."
    elif len(rivals) == len(rows) - 1 > 1:
        headline = f"{first['system']} leads{overall}, but any of the others could still be best."
    else:
        doubt = f"{listing(rivals, 4)} could still be best" if rivals else "not surely"
        headline = f"{first['system']} leads{overall}, but {doubt}."
    absent = [row["system"] for row, _, _ in rows if groups == 1 and row["test_sets"] < used]
    return finding(
        "winner",
        headline,
        f"This rests on {judge(data, key)}{over_test_sets(data, key)}.",
        "" if key == HUMAN else "No people have compared these systems, and they might disagree.",
        f"{listing(absent, 4)} missed some, which counts as coming last there." if absent else "",
    )


def _best_metric(data: Data) -> Finding:
    chosen = {use: judge(data, key) for use, key in data["recommendation"].items() if key}
    if not any(data["recommendation_details"].values()):
        if HUMAN in data["labels"]:
            waiting = "The metrics are still being computed."
            return finding("metrics", waiting if is_scoring(data) else "No metric can be tested yet.")
        advice = "Start a campaign or import judgments, and this report tests each metric against them."
        return finding("metrics", "Only people's judgments can say which metric to trust.", advice)
    if not chosen:
        headline = "No one metric can be recommended."
    elif len(chosen) == 2 and len(set(chosen.values())) == 1:
        headline = f"Use {chosen['systems']}, both {listing(PURPOSES.values())}."
    else:
        headline = f"Use {', and '.join(f'{name} {PURPOSES[use]}' for use, name in chosen.items())}."
    return finding("metrics", headline, *(_where(data, use) for use in PURPOSES))


def _where(data: Data, use: Use) -> str:
    if not (advice := data["recommendation_details"][use]):
        return ""
    others: dict[str | None, list[str]] = defaultdict(list)
    for name, key in advice["differs"].items():
        others[key].append(name)
    exceptions = [
        f"on {listing(names, 3)} " + (f"use {judge(data, key)}" if key else "none is shown to beat guessing")
        for key, names in others.items()
    ]
    if key := advice["metric"]:
        tested, holds = len(advice["tested_on"]), advice["holds_on"]
        where = f"{len(holds)} of {tested} test sets" if exceptions else f"all {tested} judged test sets"
        exceptions.insert(
            0, f"none is shown to beat {judge(data, key)} on {listing(holds) if tested < 3 else where}"
        )
    return f"{PURPOSES[use].capitalize()}, {'; '.join(exceptions)}."


def is_scoring(data: Data) -> bool:
    rows = (row for own in data["test_sets"].values() for row in own["details"].values())
    return any(detail["status"] == "pending" for row in rows for detail in row.values())


def warnings(data: Data, people: bool = True) -> Iterator[str]:
    """What must go with a table wherever it goes."""
    if data["out_of_date"]:
        yield "This report is out of date: judgments or scores have changed since it was computed."
    campaigns = {
        name: found for name, own in data["test_sets"].items() if people and (found := own["campaign"])
    }
    if names := [name for name, campaign in campaigns.items() if campaign["simulated"]]:
        yield f"The judgments on {listing(names)} are simulated, and say nothing about real systems."
    if names := [name for name, campaign in campaigns.items() if campaign["provisional"]]:
        yield f"Judging is not finished on {listing(names)}, so the people's figures are provisional."


def list_notes(data: Data) -> list[str]:
    return [*warnings(data), *_about_ranking(data), *_about_scores(data)]


def _about_ranking(data: Data) -> Iterator[str]:
    rows, key, test_sets = data["overall"], data["overall_by"], data["test_sets"]
    if not key:
        return
    used = compared(data, key)
    if names := [name for name in test_sets if name not in used]:
        yield f"The overall ranking leaves out {listing(names)}: no comparison by {judge(data, key)}."
    if names := [row["system"] for row in rows if not row["rank"]]:
        has = agreeing(names, "has", "have")
        yield f"{listing(names)} {has} no rank, for want of a comparison by {judge(data, key)}."
    if (groups := groups_in(rows)) > 1:
        members = ([row["system"] for row in rows if row["group"] == at] for at in range(1, groups + 1))
        yield f"Unconnected groups are ranked apart: {'; '.join(map(listing, members))}."
    if names := [name for name, own in used.items() if own["holds_for_documents"]]:
        yield f"The results on {listing(names)} rest on too few documents to speak for others."
    for name, own in test_sets.items():
        if (campaign := own["campaign"]) and not campaign["connected"]:
            yield f"On {name}, people judged the systems in groups that never met, so none is marked as best."
        if campaign and campaign["sequential"]:
            yield f"The campaign on {name} adapts or stops by itself, so only settled pairs are sure."


def _about_scores(data: Data) -> Iterator[str]:
    # Each sentence's test sets and metrics, as ordered sets.
    found: dict[str, tuple[dict[str, None], dict[str, None]]] = defaultdict(lambda: ({}, {}))

    def add(words: str, name: str, key: str) -> None:
        found[words][0][name] = found[words][1][judge(data, key)] = None

    for name, own in data["test_sets"].items():
        for key, measure in own["measures"].items():
            details = [row[key] for row in own["details"].values() if key in row]
            for status in sorted({detail["status"] for detail in details} & {"pending", "failed"}):
                add(f"{STATUS_WORDS[status]} for some systems", name, key)
            if not measure["same_segments"]:
                add(
                    "Systems were scored on different segments, and are ranked on the shared ones,", name, key
                )
            elif any("segments" in detail for detail in details):
                add("Some scores rest on only part of the segments", name, key)
    yield from (f"{words} by {listing(keys)} on {listing(names)}." for words, (names, keys) in found.items())


def describe_methods(data: Data) -> str:
    from assessments.analysis.bootstrap import RESAMPLES, SEED  # SciPy would slow every command's start.

    test_sets = data["test_sets"]
    described = [f"{name} ({', '.join(_sizes(own))})" for name, own in test_sets.items()]
    systems = count(len(data["overall"]), "system")
    sentences = [
        f"We evaluated {systems} on {listing(described, len(described)) or 'no test set'}.",
        f"Intervals are at 95%, from {RESAMPLES:,} bootstrap resamples (seed {SEED}) of documents, or of "
        "segments where there are fewer than 10 documents.",
        "On each test set, a system's metric score is compared with the best by a paired bootstrap test at "
        "0.05, with Holm's correction.",
    ]
    if HUMAN in data["labels"]:
        sentences.append("Human judgments are compared by the test behind each campaign's 95% rank ranges.")
    if len(test_sets) > 1 and (key := data["overall_by"]):
        sentences += [
            f"The overall ranking rests on {judge(data, key)}. Scores are never averaged over test sets: "
            "each has one vote on every two systems that it has, or part of one where their difference is "
            "within the noise. A system that is absent from one loses its votes there. "
            "The votes are ranked by Schulze's method.",
            "A rank range holds at 95%, by a bootstrap test of those votes in which a test set that a system "
            "skipped counts against it.",
            "Documents that test sets share were resampled together." if data["share_texts"] else "",
        ]
    return " ".join(filter(None, [*sentences, *(f"{line}." for line in signatures(data, data["labels"]))]))


def _sizes(test_set: TestSetFigures) -> Iterator[str]:
    yield count(test_set["segments"], "segment")
    if campaign := test_set["campaign"]:
        yield campaign["given"] + " (simulated)" * campaign["simulated"]


def signatures(data: Data, keys: Iterable[str]) -> Iterator[str]:
    """Of a metric that has several, the commonest needs no list of test sets."""
    for key in keys:
        users: dict[str, list[str]] = defaultdict(list)
        for name, own in measured(data, key).items():
            users[own["measures"][key]["signature"]].append(name)
        for left, (signature, names) in enumerate(
            sorted(users.items(), key=lambda x: len(x[1])), -len(users)
        ):
            where = " elsewhere" if left == -1 and len(names) > 3 else f" on {listing(names, len(names))}"
            if signature:
                yield f"{data['labels'][key]}{where * (len(users) > 1)}: {signature}"
