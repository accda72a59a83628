"""The one object behind the report's page, its JSON and every export."""

import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import urlencode

from django.db.models import QuerySet, Sum

from assessments.models import Campaign

from .figures import CampaignFacts, Data, Figures, Finding, Quote, Remarks, Terms, given, possible_metrics
from .layout.pictures import Picture
from .listed import listed_judgments, listed_skips
from .models import StoredReport
from .options import Options
from .sentences.listing import Listing
from .tables.table import Link
from .wording.notes import list_notes
from .wording.phrases import natural_order

if TYPE_CHECKING:
    from .building.verdicts import Verdicts


def gloss_for(text: str) -> str:
    """Plain words for what the metrics' labels abbreviate, if the text needs them."""
    needed = "PoS" in text and "part of speech" not in text
    return "PoS means part of speech: noun, verb and so on." if needed else ""


@dataclass(frozen=True)
class Report(ABC):
    """A protocol's subclass supplies its verdicts, its words and its own tables, by section."""

    own_tables: ClassVar[dict[str, list[Callable[["Report"], Any]]]]
    # Those of them that give a row of charts instead, with their sections.
    own_charts: ClassVar[dict[Callable[["Report"], Any], str]] = {}
    shows: ClassVar[dict[str, str]]  # The titles of what its sentences pages can list.
    campaign: Campaign
    stored: StoredReport
    out_of_date: bool = False
    anonymous: bool = False
    # The address of the report's page. Without one, as in an export, counts are not links.
    home: str = ""
    has_namesake: bool = False

    @staticmethod
    @abstractmethod
    def read(campaign: Campaign, domain: str) -> "Verdicts": ...

    @abstractmethod
    def words(self, data: Data) -> tuple[list[Finding], list[str], str]:
        """The findings, its own notes, and the paragraph on methods."""

    @property
    @abstractmethod
    def terms(self) -> Terms: ...

    @abstractmethod
    def picture_systems(self) -> Picture:
        """For the first screen, once something is judged."""

    @abstractmethod
    def picture_agreement(self) -> list[Picture]:
        """None where it cannot be measured."""

    @classmethod
    @abstractmethod
    def has_section(cls, campaign: Campaign, key: str) -> bool: ...

    def offered_shows(self) -> dict[str, str]:
        return self.shows

    @abstractmethod
    def listing(self, query: Mapping[str, Any]) -> Listing:
        """The sentences that a link or a filter asks for."""

    @staticmethod
    def count_verdicts(campaign: Campaign) -> int:
        """Roughly and at once, to tell how much work its report is."""
        return int(campaign.evaluators.aggregate(total=Sum("judged", default=0))["total"])

    @property
    def given(self) -> int:
        return given(self.data)

    @property
    def options(self) -> Options:
        return Options(self.stored.margin, self.stored.domain)

    @property
    def campaign_name(self) -> str:
        owner = self.has_namesake and self.campaign.owner
        return f"{owner}/{self.campaign.name}" if owner else self.campaign.name

    @property
    def name(self) -> str:
        """Tells it from the others, side by side."""
        return f"{self.campaign_name} ({self.stored.domain})" if self.stored.domain else self.campaign_name

    @cached_property
    def data(self) -> Data:
        figures: Figures = json.loads(self.stored.figures)
        self._quote_remarks(figures["remarks"])
        self._name_evaluators(figures)
        data: Data = {
            "campaign": self._describe_campaign(),
            "terms": self.terms,
            "out_of_date": self.out_of_date,
            "findings": [],
            "notes": [],
            **figures,
            "methods": "",
        }
        data["findings"], own_notes, data["methods"] = self.words(data)
        data["notes"] = list_notes(data, own_notes)
        return data

    @property
    def gloss(self) -> str:
        return gloss_for(" ".join(metric["label"] for metric in possible_metrics(self.data).values()))

    @property
    def notes(self) -> list[str]:
        return [f"{note} {gloss_for(note)}".rstrip() for note in self.data["notes"]]

    @cached_property
    def evaluator_names(self) -> dict[int, str]:
        """By id. Names are looked up on each reading, so an erased one is gone from old reports too."""
        people = enumerate(self._evaluators, 1)
        return {pk: f"Evaluator {place}" if self.anonymous else name for place, (pk, name, _, _) in people}

    @cached_property
    def evaluator_ids(self) -> dict[str, int]:
        return {name: pk for pk, name in self.evaluator_names.items()}

    @cached_property
    def query(self) -> dict[str, Any]:
        """Leads back to this very report, even after a newer one is made."""
        return {**self.options.query(), "version": self.stored.pk}

    @property
    def discovery(self) -> dict[str, Any] | None:
        """The combination that Find my metric offers, and how it could be saved."""
        search = self.data["metric_search"]
        if not (search and search["real_gain"]):
            return None
        metrics = self.data["metrics"]
        name = next(name for n in count(1) if (name := f"comb_found{n if n > 1 else ''}") not in metrics)
        return {**search, "name": name, "query": urlencode(self.options.query())}

    def link(self, **query: Any) -> Link | None:
        return Link(self._sentences_page, query) if self.home else None

    @property
    def against_metric(self) -> Link | None:
        """Where people oppose the metric that leads on sentences, with the ties under which it leads."""
        leading = self.data["recommendation_details"]["sentences"]
        return leading and self.link(show="against", metric=leading["metric"], ties="calibrated")

    @cached_property
    def _sentences_page(self) -> str:
        return f"{self.home}sentences/?{urlencode(self.query)}"

    @cached_property
    def _evaluators(self) -> list[tuple[int, str, int, bool]]:
        return list(self.campaign.evaluators.order_by("pk").values_list("pk", "name", "judged", "left_out"))

    def _describe_campaign(self) -> CampaignFacts:
        campaign, test_set = self.campaign, self.campaign.test_set
        judged = sum(judged for _, _, judged, left_out in self._evaluators if not left_out)
        unfinished = campaign.planned > judged - campaign.surplus or campaign.adaptive
        return {
            "name": self.campaign_name,
            "protocol": campaign.protocol,
            "test_set": test_set.name,
            "languages": [test_set.source_language, test_set.target_language],
            "has_texts": test_set.has_texts,
            "state": campaign.state,
            "provisional": campaign.state != Campaign.State.CLOSED and unfinished,
            "planned_judgments": campaign.planned,
            "simulated": campaign.simulated,
            "adaptive": campaign.adaptive,
            "auto_stop": campaign.auto_stop,
            "design": {
                "sampling": campaign.sampling,
                "seed": campaign.seed,
                "overlap": campaign.overlap,
                "earlier_sample": campaign.earlier_sample,
            }
            if campaign.planned
            else None,
        }

    def _quote_remarks(self, remarks: Remarks) -> None:
        comments = listed_judgments(self.campaign).exclude(comment="").values_list("pk", "comment")
        skips = listed_skips(self.campaign).values_list("pk", "text")
        remarks["comment_count"] -= _add_texts(remarks["comments"], comments)
        remarks["skip_count"] -= _add_texts(remarks["skips"], skips)

    def _name_evaluators(self, data: Figures) -> None:
        def name(pk: str) -> str:
            return self.evaluator_names.get(int(pk), "(deleted)")

        for row in (*data["evaluators"], *data["remarks"]["comments"], *data["remarks"]["skips"]):
            row["evaluator"] = name(row["evaluator"])
        for pair in data["evaluator_pairs"]:
            names = name(pair["evaluator1"]), name(pair["evaluator2"])
            pair["evaluator1"], pair["evaluator2"] = sorted(names, key=natural_order)
        data["evaluators"] = sorted(data["evaluators"], key=lambda row: natural_order(row["evaluator"]))


def _add_texts(quotes: list[Quote], listed: QuerySet[Any, tuple[int, str]]) -> int:
    """Drops the quotes that are no longer listed, and says how many those are."""
    stored = {quote.pop("id"): quote for quote in quotes}
    texts = dict(listed.filter(pk__in=stored))
    quotes[:] = [quote | {"text": texts[pk]} for pk, quote in stored.items() if pk in texts]
    return len(stored) - len(texts)


def side_by_side(reports: Iterable[Report]) -> list[Report]:
    """Campaigns that have the same name are told apart by their owners."""
    reports = list(reports)
    uses = Counter(report.campaign.name for report in reports)
    return [replace(report, has_namesake=uses[report.campaign.name] > 1) for report in reports]
