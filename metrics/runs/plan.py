"""Which scores a test set should have, and how far along each one is."""

import hashlib
from functools import cached_property

import numpy as np
from django.db.models import Exists, OuterRef

from assessments.formats.languages import UNKNOWN, base_language
from assessments.models import Job, TestSet, Translation
from assessments.texts.glossaries import glossary_of
from metrics.models import CustomMetric, Score, Summary, Tagger
from metrics.scoring.arrays import from_bytes
from metrics.scoring.base import ImportedMetric
from metrics.scoring.measuring import Statistics
from metrics.scoring.registry import MetricInfo, describe, installed_metrics
from metrics.scoring.table import State, worst_state

OUTSIDE = "outside"


class Plan:
    """A snapshot, taken in a fixed number of light queries."""

    def __init__(self, test_set: TestSet) -> None:
        self.test_set = test_set
        # Read before the scores: a job that ends in between must not look as if it left work undone.
        jobs = list(test_set.jobs.filter(name="score_test_set").order_by("-pk")[:2])
        running = [job for job in jobs if job.state == Job.State.RUNNING]
        self.job = next(iter(running or jobs), None)
        translations = list(test_set.translations.order_by("pk"))
        self.references = [text for text in translations if text.is_reference]
        self.systems = [text for text in translations if not text.is_reference]
        self.custom = list(CustomMetric.objects.filter(test_set=test_set).order_by("pk"))
        self.added = {metric.key: metric for metric in self.custom}
        self.installed = {key: metric for key, metric in installed_metrics().items() if key not in self.added}
        glossary = glossary_of(test_set)
        self.glossary = glossary.digest if glossary and glossary.in_use else ""
        self.tagger = self._choose_tagger(translations)
        stored = Score.objects.filter(system__test_set=test_set).defer("statistics")
        stored = stored.annotate(summarised=Exists(Summary.objects.filter(score=OuterRef("pk"))))
        systems = {system.pk: system for system in self.systems}
        self.scores = {
            (system.name, score.metric): score
            for score in stored.order_by("pk")
            if (system := systems.get(score.system_id)) and score.basis == self.basis(system, score.metric)
        }

    def _choose_tagger(self, translations: list[Translation]) -> Tagger | None:
        """Scores compare only if all tags have one origin: uploads if complete, else the tagger."""
        language = base_language(self.test_set.target_language)
        tagger = Tagger.objects.filter(language=language).order_by("pk").last()
        origins = {text.tagged_by if text.has_tags else None for text in translations}
        return tagger if None in origins or len(origins) > 1 else None

    @property
    def tag_source(self) -> str:
        if self.tagger:
            return self.tagger.signature
        return (self.references[0].tagged_by if self.references else "") or "uploaded"

    @property
    def series(self) -> dict[str, list[str]]:
        """Each series' systems, oldest first. A system that bears a series' name belongs to it."""
        names = dict.fromkeys(system.series for system in self.systems if system.series)
        return {name: [s.name for s in self.systems if name == (s.series or s.name)] for name in names}

    def basis(self, system: Translation, key: str) -> str:
        if key not in self.installed:
            if key in self.added and self.added[key].uses_references:
                return OUTSIDE + _digest([(text.pk, text.revision) for text in self.references])
            return OUTSIDE
        metric = self.installed[key]
        tags = self.tag_source if metric.uses_tags else ""
        references = self.references if metric.uses_references else []
        revised = [(text.pk, text.revision) for text in (*references, system) if text.revision]
        source = [self.test_set.source_language] if metric.uses_source else []
        language = self.test_set.target_language
        version = [metric.version] if metric.version else []
        terms = [self.glossary] if metric.uses_glossary and self.glossary else []
        texts = [text.pk for text in references]
        return _digest(texts, language, tags, metric.package, *revised, *source, *version, *terms)

    def statistics(self, key: str, stored: bytes | memoryview) -> Statistics:
        rows = from_bytes(stored)
        if key in self.installed:
            return Statistics(self.installed[key], rows)
        # A test set without texts may have grown since.
        rows = np.pad(rows, [(0, max(self.test_set.segment_count - len(rows), 0)), (0, 0)])
        # An archive or an earlier release may have stored a score too large to sum. It counts as none.
        return Statistics(ImportedMetric(key), rows * (abs(rows[:, :1]) <= ImportedMetric.LARGEST))

    @cached_property
    def metrics(self) -> dict[str, MetricInfo]:
        signatures = {score.metric: score.signature for score in self.scores.values() if score.signature}
        found = describe(self.installed, signatures)
        for custom in self.custom:
            if custom.parts:
                parts = [found.get(part) or MetricInfo(part, part) for part in custom.parts]
                found[custom.key] = MetricInfo.mean_of(custom.key, parts, custom.weights)
            else:
                metric = ImportedMetric(custom.key, custom.higher_is_better)
                metric.description = custom.description or metric.description
                found[custom.key] = MetricInfo.of(metric, f"{custom.signature or 'imported'}|corpus:mean")
        return found

    @cached_property
    def states(self) -> dict[tuple[str, str], State]:
        """By system name and key, for every metric that is not a combination."""
        keys = dict.fromkeys(key for metric in self.metrics.values() for key in metric.leaves)
        return {(system.name, key): self._state(system, key) for system in self.systems for key in keys}

    def state(self, system: str, key: str) -> State:
        return worst_state(self.states, system, self.metrics[key])

    def _state(self, system: Translation, key: str) -> State:
        if obstacle := self._obstacle(system, key):
            return State("impossible", obstacle)
        if score := self.scores.get((system.name, key)):
            return State("failed", score.error) if score.error else State("done", score.gaps)
        return self.unfinished

    @property
    def unfinished(self) -> State:
        if self.job and self.job.state == Job.State.FAILED:
            return State("failed", self.job.message)
        return State("pending", "It is being computed.")

    def _obstacle(self, system: Translation, key: str) -> str:
        if key not in self.metrics:
            return f"The plug-in that computes {key} is no longer installed."
        if key not in self.installed:
            if (system.name, key) in self.scores:
                return ""
            learned = key in self.added and self.added[key].signature
            return f"{key} has not been run on it." if learned else f"No {key} scores were imported for it."
        if not self.test_set.has_texts:
            return "The test set has no texts."
        if self.installed[key].uses_references and not self.references:
            return "The test set has no reference."
        return self._tag_obstacle(system) if self.installed[key].uses_tags and not self.tagger else ""

    def _tag_obstacle(self, system: Translation) -> str:
        if not all(text.has_tags for text in self.references):
            problem = "The references have no PoS tags."
        elif not system.has_tags:
            problem = "The system has no PoS tags."
        elif len({text.tagged_by for text in [*self.references, system]}) > 1:
            problem = "The system's tags and the references' come from different taggers."
        else:
            return ""
        if self.test_set.target_language == UNKNOWN:
            return f"{problem} To use a tagger, its owner can set the languages under Manage. Or upload tags."
        return f"{problem} An admin can install a tagger. Tags can be uploaded too, under Manage."

    def missing(self, key: str) -> list[Translation]:
        """The systems that the worker still has to score with an installed metric."""
        unscored = [system for system in self.systems if (system.name, key) not in self.scores]
        return [system for system in unscored if not self._obstacle(system, key)]

    @property
    def unsummarised(self) -> list[Score]:
        return [score for score in self.scores.values() if not (score.error or score.summarised)]

    @property
    def has_work(self) -> bool:
        return any(self.missing(key) for key in self.installed) or bool(self.unsummarised)

    @property
    def version(self) -> str:
        return _digest([score.pk for score in self.scores.values()], self.metrics, self.states)


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]
