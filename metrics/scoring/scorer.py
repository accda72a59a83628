"""The Python API: prepare the references once, then score any number of systems or candidates."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from assessments.errors import InputError
from assessments.formats.glossaries.terms import Glossary
from metrics.scoring.arrays import Floats, Ints
from metrics.scoring.base import Context, Metric
from metrics.scoring.measuring import PreparedMetric, Statistics, by_segment
from metrics.scoring.registry import (
    MetricInfo,
    check_combination,
    check_known,
    check_new_name,
    describe,
    installed_metrics,
)
from metrics.scoring.table import Scores, State
from metrics.scoring.tokenizers import check_model_language

Lines = Sequence[str]
References = Sequence[Sequence[str | None]]
Combinations = Mapping[str, Sequence[str] | Mapping[str, float]]  # the parts, or each one's weight


@dataclass(frozen=True)
class Tagger:
    signature: str
    tag: Callable[[Lines], list[str]]
    language: str = ""


@dataclass(frozen=True)
class Score:
    score: float
    segments: Floats  # NaN where a segment has no score
    signature: str
    details: dict[str, Any]


@dataclass(frozen=True)
class NBest:
    """The scores of each segment's candidates."""

    table: Scores  # one system, with a row for each candidate
    starts: Ints

    def scores(self, key: str) -> list[Floats]:
        return np.split(self.table.segments("", key), self.starts[1:])

    def best(self, key: str) -> list[int]:
        """For each segment, the index of its best candidate; the first among equals."""
        sign = 1 if self.table.metrics[key].higher_is_better else -1
        return [int(np.argmax(np.nan_to_num(sign * scores, nan=-np.inf))) for scores in self.scores(key)]

    def corpus(self, key: str, choice: Sequence[int]) -> float:
        """The corpus score of one chosen candidate a segment. It only adds up stored statistics."""
        counts = np.diff(self.starts, append=self.table.segment_count)
        if len(choice) != len(counts) or min(choice) < 0 or (counts <= choice).any():
            raise InputError("A choice is the index of one candidate for each segment.")
        return self.table.corpus("", key, self.starts + choice)


class Scorer:
    """`references` has one list of segments for each reference, where "" or None is a missing one.

    It may be empty if there are `sources`, which the metrics that need no reference take.
    A `glossary`, for the checks, is each term's translations or what `read_glossary` gives.
    PoS metrics need either a `tagger`, or `reference_tags` here and `tags` with each call.
    """

    def __init__(
        self,
        references: References,
        language: str,
        metrics: Sequence[str] | None = None,
        *,
        sources: Lines = (),
        source_language: str = "",
        glossary: Glossary | Mapping[str, str | Sequence[str]] | None = None,
        reference_tags: References | None = None,
        tagger: Tagger | None = None,
        combinations: Combinations | None = None,
        threads: int = 0,
    ) -> None:
        if not (references or sources) or any(isinstance(lines, str) for lines in references):
            raise InputError("References are a list of lists: one list of segments for each reference.")
        if tagger and reference_tags:
            raise InputError("Give tags or a tagger, not both: all tags must come from one tagger.")
        if tagger:
            check_model_language(tagger.signature, tagger.language, language)
        self.size, self.tagger, self.threads = len(references[0] if references else sources), tagger, threads
        self._first = "the first reference" if references else "the source"
        if sources:
            self._check_length(sources, "The source")
        for lines in [*references, *(reference_tags or [])]:
            self._check_length(lines, "A reference")
        installed = installed_metrics()
        given = _Given(bool(sources), bool(references), bool(tagger or reference_tags))
        # Raises for a metric that is unknown, or needs what was not given.
        self.choose = partial(_choose, combinations=combinations or {}, given=given)
        chosen = self.choose(metrics)
        needed = [installed[key] for key in dict.fromkeys(key for info in chosen for key in info.leaves)]
        self.needs_tags = any(metric.uses_tags for metric in needed)
        if tagger and self.needs_tags:
            reference_tags = [tagger.tag([text or "" for text in lines]) for lines in references]
        if glossary is not None and not sources:
            raise InputError("A glossary needs the source, in which the checks look for its terms.")
        terms = Glossary.of(glossary) if isinstance(glossary, Mapping) else glossary
        texts = Context(language, by_segment(references), sources, source_language, glossary=terms)
        origin = tagger.signature if tagger else "uploaded"
        tags = replace(texts, references=by_segment(reference_tags or []), tagged_by=origin)
        self._prepared = {one.key: PreparedMetric(one, tags if one.uses_tags else texts) for one in needed}
        signed = _describe({key: one.signature for key, one in self._prepared.items()}, combinations or {})
        self.metrics = {info.key: signed[info.key] for info in chosen}

    def score(self, translations: Lines, tags: Lines | None = None) -> dict[str, Score]:
        table = self.score_systems({"": translations}, None if tags is None else {"": tags})
        return {
            key: Score(table.corpus("", key), table.segments("", key), info.signature, table.details("", key))
            for key, info in self.metrics.items()
        }

    def score_systems(self, systems: Mapping[str, Lines], tags: Mapping[str, Lines] | None = None) -> Scores:
        """Faster than one by one, since what several systems say alike is scored once."""
        for name, lines in [*systems.items(), *(tags or {}).items()]:
            self._check_length(lines, name or "The translation")
        texts = [text for same in zip(*systems.values(), strict=True) for text in same]
        given = None
        if tags is not None and set(systems) <= set(tags):
            given = [line for same in zip(*(tags[name] for name in systems), strict=True) for line in same]
        measured = self._measure(texts, given, np.arange(self.size).repeat(len(systems)))
        statistics = {
            (name, key): own
            for key, found in measured.items()
            for name, own in zip(systems, found.deal(len(systems)), strict=True)
        }
        states = {cell: State("done", self._prepared[cell[1]].gaps(own)) for cell, own in statistics.items()}
        return Scores(self.size, list(systems), self.metrics, statistics, states)

    def score_nbest(self, candidates: Sequence[Lines], tags: Sequence[Lines] | None = None) -> NBest:
        """`candidates` has a list of one or more translations for each segment; `tags` likewise."""
        self._check_length(candidates, "The n-best list")
        if any(isinstance(texts, str) or not texts for texts in candidates):
            raise InputError("An n-best list has a list of one or more candidates for each segment.")
        counts = [len(texts) for texts in candidates]
        if tags is not None and [len(lines) for lines in tags] != counts:
            raise InputError("The tags of an n-best list need one entry for each candidate.")
        texts = [text for texts in candidates for text in texts]
        given = None if tags is None else [line for lines in tags for line in lines]
        segments = np.arange(self.size).repeat(counts)
        measured = {("", key): found for key, found in self._measure(texts, given, segments).items()}
        states = {
            at: State("done", self._prepared[at[1]].gaps(own, segments)) for at, own in measured.items()
        }
        table = Scores(len(texts), [""], self.metrics, measured, states)
        return NBest(table, np.cumsum([0, *counts[:-1]]))

    def _measure(self, texts: Lines, tags: Lines | None, segments: Ints) -> dict[str, Statistics]:
        if self.needs_tags and (tags is None) == (self.tagger is None):
            raise InputError("Translations need tags from the same source as their references.")
        if self.needs_tags and self.tagger:
            tags = self.tagger.tag(texts)
        return {
            key: one.measure(tags if tags and one.metric.uses_tags else texts, segments, self.threads)
            for key, one in self._prepared.items()
        }

    def _check_length(self, lines: Sequence[Any], what: str) -> None:
        if isinstance(lines, str):
            raise InputError(f"{what} must be a list of segments, not one string.")
        if len(lines) != self.size:
            raise InputError(f"{what} has {len(lines)} segments, but {self._first} has {self.size}.")


def _describe(signatures: Mapping[str, str], combinations: Combinations) -> dict[str, MetricInfo]:
    found = describe(installed_metrics(), signatures)
    for name, parts in combinations.items():
        key = check_new_name(name, found)
        weights = list(parts.values()) if isinstance(parts, Mapping) else []
        check_combination(list(parts), weights, found)
        found[key] = MetricInfo.mean_of(key, [found[part] for part in parts], weights)
    return found


@dataclass(frozen=True)
class _Given:
    source: bool
    references: bool
    tags: bool

    def lacks(self, metric: Metric) -> str:
        if metric.uses_source and not self.source:
            return "the source."
        if metric.uses_references and not self.references:
            return "a reference."
        if metric.uses_tags and not self.tags:
            return (
                "part-of-speech tags. Give tags for every text, or a tagger: a spaCy "
                "pipeline or a UDPipe model, which “evalsite install_tagger LANGUAGE” can fetch."
            )
        return ""


def _choose(keys: Sequence[str] | None, combinations: Combinations, given: _Given) -> list[MetricInfo]:
    """The metrics asked for, or else all that are possible."""
    known, installed = _describe({}, combinations), installed_metrics()
    lacking = {key: max(given.lacks(installed[leaf]) for leaf in info.leaves) for key, info in known.items()}
    wanted = [*(keys or (key for key in known if not lacking[key])), *map(str.strip, combinations)]
    check_known(wanted, known)
    if impossible := [key for key in wanted if lacking[key]]:
        raise InputError(f"{impossible[0]} needs {lacking[impossible[0]]}")
    return [known[key] for key in dict.fromkeys(wanted)]
